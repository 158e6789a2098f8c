//! Least and worst cases, from an argument that nothing goes further and a game that goes that far.

use crate::{Model, Shortcut};
use fairdraw::Gift;
use fairdraw_spec::question::{Collection, Quantity, Question, Statistic};

/// The longest game that is looked for.
const MAX_DRAWS: f64 = 10_000.0;
/// The share of the budget for finding it.
const SEARCH_SHARE: f64 = 0.1;

impl Model {
    /// An answer that the rule's own limits leave no room in.
    pub(super) fn settled_by_limits(&self, question: &Question) -> Option<f64> {
        self.bounds(question).filter(|[least, most]| least == most).map(|[least, _]| least)
    }

    pub(super) fn attained(&self, statistic: Statistic, quantity: &Quantity) -> Option<f64> {
        if self.drop.is_some() || !self.budget.takes(Shortcut::Formulas) {
            return None;
        }
        let end = match statistic {
            Statistic::Min => 0,
            Statistic::Max => 1,
            _ => return None,
        };
        if let (Statistic::Min, Quantity::Collect(collection)) = (statistic, quantity) {
            return self.collected_without_waste(collection);
        }
        let (Quantity::Drought(set) | Quantity::Wait(set, 1)) = quantity else { return None };
        let limit = self.bounds(&Question::Of(statistic, quantity.clone()))?[end];
        if limit > MAX_DRAWS {
            return None;
        }
        let game = match quantity {
            Quantity::Drought(_) => [vec![1], vec![0; limit as usize], vec![1]].concat(),
            _ => [vec![0; limit as usize - 1], vec![1]].concat(),
        };
        self.can_begin(&self.plain_labelling(set)?, &game).then_some(limit)
    }

    /// A draw gives one item, so a collection of different items takes at least as many as it has.
    fn collected_without_waste(&self, collection: &Collection) -> Option<f64> {
        let mut labelling = Vec::new();
        let mut game = Vec::new();
        for ((set, times), label) in self.members(collection).ok()?.into_iter().zip(1..) {
            let item = set.single().filter(|&name| name < self.item_count())?;
            if times as f64 + game.len() as f64 > MAX_DRAWS {
                return None;
            }
            labelling.push((item, label));
            game.extend(std::iter::repeat_n(label, times as usize));
        }
        (!game.is_empty() && self.can_begin(&labelling, &game)).then_some(game.len() as f64)
    }

    /// Whether a game has been found that begins with these labels.
    fn can_begin(&self, labelling: &[(usize, u32)], labels: &[u32]) -> bool {
        let wanted = Vec::from_iter(labels.iter().copied().map(Gift::draw));
        let walk = self.source.walk(self.labels(labelling));
        walk.realise(u32::MAX, &wanted, &self.budget.part(SEARCH_SHARE)).is_some()
    }
}
