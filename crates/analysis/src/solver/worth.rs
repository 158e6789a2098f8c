//! What things are worth, in whole numbers of the largest unit that divides every value.

use super::chain::{Exact, TooBig};
use super::model::{Lens, Sight};
use crate::Model;
use fairdraw::Ratio;
use fairdraw_spec::question::{Quantity, Statistic};
use indexmap::IndexSet;

/// A bound this close to a whole number of units, relatively, is that number but for rounding.
const ROUNDING: f64 = 1e-14;

#[derive(Clone, Debug)]
pub struct Values {
    pub lens: Lens,
    /// For each label, in units.
    pub by_label: Vec<i64>,
    pub unit: Unit,
}

impl Values {
    pub fn has_losses(&self) -> bool {
        self.by_label.iter().any(|&value| value < 0)
    }
}

/// What 1 stands for in a distribution of whole numbers.
#[derive(Clone, Debug)]
pub struct Unit(Ratio);

fn gcd(mut a: Ratio, mut b: Ratio) -> Ratio {
    while let Some(quotient) = a.checked_div(&b) {
        let remainder = &a - &(&b * &quotient.floor());
        a = std::mem::replace(&mut b, remainder);
    }
    a.clone().max(-a)
}

impl Unit {
    /// A number as questions have it, in units.
    pub fn inward(&self, number: f64) -> f64 {
        let units = number / self.0.to_f64();
        let is_whole =
            self.0 != Ratio::ONE && (units - units.round()).abs() <= ROUNDING * units.abs();
        if is_whole { units.round() } else { units }
    }

    /// A whole number of units is converted exactly, so that it can equal a number as typed.
    pub fn outward(&self, units: f64) -> f64 {
        if units.fract() == 0.0 && units.abs() < 9e15 {
            return (&Ratio::from(units as i64) * &self.0).to_f64();
        }
        units * self.0.to_f64()
    }

    /// The same statistic of the units, and how to convert its answer.
    pub fn restate(&self, statistic: Statistic) -> (Statistic, impl Fn(f64) -> f64) {
        let is_chance = matches!(statistic, Statistic::Chance(..));
        let statistic = match statistic {
            Statistic::Chance(relation, bound) => Statistic::Chance(relation, self.inward(bound)),
            other => other,
        };
        (statistic, move |answer| if is_chance { answer } else { self.outward(answer) })
    }
}

impl Model {
    pub(crate) fn values(&self) -> Exact<&Values> {
        self.values.get_or_init(|| self.find_values()).as_ref().map_err(|&big| big)
    }

    fn find_values(&self) -> Exact<Values> {
        let value = |name: usize| {
            // The blank takes no value from its table.
            let nothing = (Some(name) == self.names.blank()).then_some(Ratio::ZERO);
            Some((name, self.names.value(name).or(nothing)?))
        };
        let valued = Vec::from_iter((0..self.names.all().len()).filter_map(value));
        let mut distinct = IndexSet::new();
        let label =
            |(name, value): (usize, Ratio)| (name, distinct.insert_full(value).0 as u32 + 1);
        let labelling = valued.into_iter().map(label).collect();

        let unit = distinct.iter().cloned().fold(Ratio::ZERO, gcd);
        let unit = if unit == Ratio::ZERO { Ratio::ONE } else { unit };
        let mut by_label = vec![0];
        for value in &distinct {
            by_label.push(value.checked_div(&unit).and_then(|units| units.to_i64()).ok_or(TooBig)?);
        }
        Ok(Values { lens: Lens { labelling, sight: Sight::Values }, by_label, unit: Unit(unit) })
    }

    /// The unit of a quantity's distribution.
    pub(crate) fn unit_of(&self, quantity: &Quantity) -> Exact<Unit> {
        match quantity {
            Quantity::Worth(_) => Ok(self.values()?.unit.clone()),
            _ => Ok(Unit(Ratio::ONE)),
        }
    }
}
