//! What holds by a rule's definition, however big its chain: a `gap`, a window, a cooldown, a cap.

use super::Presence;
use crate::{Model, Shortcut};
use fairdraw::reduce::Limits;
use fairdraw_spec::question::{Quantity, Question, Relation, Set, Statistic};

impl Model {
    /// The answer lies between these two, and is defined.
    pub(crate) fn bounds(&self, question: &Question) -> Option<[f64; 2]> {
        if !self.budget.takes(Shortcut::Formulas) {
            return None;
        }
        match question {
            Question::Repeat => self.never_repeats().then_some([0.0; 2]),
            Question::Rate(set, after) => {
                let is_again = matches!(&after[..], [Some(last)] if last == set);
                (is_again && self.limits(set)?.least > 0).then_some([0.0; 2])
            }
            Question::Of(Statistic::Chance(relation, bound), quantity) => {
                let ends = self.quantity_bounds(quantity)?;
                let is_outside = *bound < ends[0] || *bound > ends[1];
                let [low, high] = ends.map(|end| relation.holds(end, *bound));
                let is_settled = low == high && (*relation != Relation::Equal || low || is_outside);
                is_settled.then_some([f64::from(low); 2])
            }
            Question::Of(Statistic::Sd, _) | Question::Number(_) | Question::Arithmetic(..) => None,
            Question::Of(_, quantity) => self.quantity_bounds(quantity),
        }
    }

    fn quantity_bounds(&self, quantity: &Quantity) -> Option<[f64; 2]> {
        let droughts = |set: &Set| {
            let Limits { least, most } = self.limits(set)?;
            Some((least as f64, most.map_or(f64::INFINITY, |most| most as f64)))
        };
        Some(match quantity {
            Quantity::Drought(set) => droughts(set)?.into(),
            Quantity::Streak(set) if droughts(set)?.0 > 0.0 => [1.0; 2],
            Quantity::LongestStreak(Some(set), _) if droughts(set)?.0 > 0.0 => [0.0, 1.0],
            Quantity::LongestStreak(None, _) if self.never_repeats() => [1.0; 2],
            Quantity::LongestDrought(set, _) => [0.0, droughts(set)?.1],
            &Quantity::Wait(ref set, times) => {
                let (least, most) = droughts(set)?;
                [1.0 + (times - 1) as f64 * (least + 1.0), times as f64 * (most + 1.0)]
            }
            &Quantity::Count(ref set, draws) => {
                let (least, most) = droughts(set)?;
                [(draws as f64 / (most + 1.0)).floor(), (draws as f64 / (least + 1.0)).ceil()]
            }
            _ => return None,
        })
    }

    /// `None` unless it is one name, which is known to keep coming.
    fn limits(&self, set: &Set) -> Option<Limits> {
        let name = set.single()?;
        let limits = *self.hints.limits.as_ref()?.get(name)?;
        let keeps_coming =
            || name < self.item_count() && self.presence(name) == Presence::KeepsComing;
        (limits != Limits::default() && (limits.most.is_some() || keeps_coming())).then_some(limits)
    }

    fn never_repeats(&self) -> bool {
        let limits = self.hints.limits.as_ref().map(|limits| &limits[..self.item_count()]);
        limits.is_some_and(|limits| limits.iter().all(|item| item.least > 0))
    }
}
