//! What is possible comes from the graph, since a float cannot tell the very rare from the impossible.

use super::sides;
use crate::Model;
use crate::solver::chain::{Exact, TooBig};
use fairdraw::chance::{FAINTEST, NEARLY_SURE};
use fairdraw_spec::question::{Quantity, Question, Relation, SMALLEST, Statistic};

/// A mean this small beside its standard deviation cannot be told from 0.
const CANCELLED: f64 = 1e-13;

impl Model {
    /// A figure as it was worked out, unless rounding may have made more of it than is known.
    pub(super) fn vetted(
        &self,
        value: f64,
        statistic: Statistic,
        quantity: &Quantity,
    ) -> Exact<f64> {
        let range = || self.distribution(quantity)?.range();
        Ok(match statistic {
            _ if value.is_nan() => return Err(TooBig),
            Statistic::Chance(relation, bound) if value == 0.0 || value == 1.0 => {
                let is_ruled_out =
                    self.can_be(quantity, relation, bound, value == 0.0) == Ok(false);
                if is_ruled_out { value } else { value.clamp(FAINTEST, NEARLY_SURE) }
            }
            Statistic::Mean if self.cancels_out(value, quantity)? => 0.0,
            Statistic::Mean if value == 0.0 && range().is_err() => FAINTEST,
            // Where there are losses too, a mean can truly be 0.
            Statistic::Mean if value == 0.0 && matches!(range()?, (0.0, most) if most > 0.0) => {
                FAINTEST
            }
            Statistic::Sd if value * value < SMALLEST => {
                let (least, most) = range()?;
                if least < most {
                    return Err(TooBig);
                }
                0.0
            }
            _ => value,
        })
    }

    /// Whether a mean is only the rounding that is left of gains and losses.
    fn cancels_out(&self, mean: f64, quantity: &Quantity) -> Exact<bool> {
        if !matches!(quantity, Quantity::Worth(_)) || !self.values()?.has_losses() {
            return Ok(false);
        }
        let spread = self.solve(&Question::Of(Statistic::Sd, quantity.clone()))?;
        Ok(mean.abs() < CANCELLED * spread.unwrap_or(0.0))
    }

    /// Whether it is possible for a relation of `quantity` with `bound` to come out as `outcome`.
    pub(crate) fn can_be(
        &self,
        quantity: &Quantity,
        relation: Relation,
        bound: f64,
        outcome: bool,
    ) -> Exact<bool> {
        let bound = self.unit_of(quantity)?.inward(bound);
        let [below, at, above] = sides(relation, bound).map(|holds| holds == outcome);
        let value = bound.floor();
        let formula = self.closed_form(Statistic::Max, quantity);
        if formula.is_some_and(|most| (above && most > value) || (at && most == value)) {
            return Ok(true);
        }
        if formula.is_some_and(|most| !below && most <= value) {
            return Ok(false);
        }
        let distribution = self.distribution(quantity)?;
        let (least, most) = distribution.range()?;
        if (below && least < value) || (above && most > value) {
            return Ok(true);
        }
        if !at || !(least..=most).contains(&value) {
            return Ok(false);
        }
        Ok(value == least || value == most || distribution.can_be(value as i64)?)
    }
}
