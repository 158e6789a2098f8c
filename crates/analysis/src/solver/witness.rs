//! A shortest sequence of draws that breaks a worst-case promise.

use crate::solver::chain::{Walk, successors};
use crate::solver::sampled::{Meter, Reading};
use crate::{Budget, Model};
use fairdraw::dice::Explorer;
use fairdraw_spec::question::{Claim, Quantity, Question, Relation, Statistic};
use indexmap::IndexMap;
use std::collections::HashSet;

/// The longest sequence that is worth showing.
const MAX_DRAWS: usize = 100_000;

/// The values of a quantity that a claim rules out.
enum Breach {
    Above(f64),
    Below(f64),
}

impl Breach {
    fn of(claim: &Claim, value: f64) -> Option<(Self, Quantity)> {
        use Relation::{AtLeast, AtMost, Equal, Less, More};
        let is_never = claim.target == 0.0 && matches!(claim.relation, AtMost | Equal);
        let (statistic, quantity) = match &claim.question {
            Question::Of(statistic, quantity) => (*statistic, quantity.clone()),
            Question::Rate(set, after) if after.is_empty() && is_never => {
                return Some((Self::Above(0.0), Quantity::Streak(set.clone())));
            }
            Question::Repeat if is_never => {
                return Some((Self::Above(1.0), Quantity::LongestStreak(None, MAX_DRAWS as u64)));
            }
            _ => return None,
        };
        let (relation, bound) = match (statistic, claim.relation, claim.target) {
            (Statistic::Max, Less | AtMost | Equal, _) if value >= claim.target => {
                (claim.relation, claim.target)
            }
            (Statistic::Min, More | AtLeast | Equal, _) if value <= claim.target => {
                (claim.relation, claim.target)
            }
            (Statistic::Chance(event, bound), AtLeast | Equal, 1.0) if event != Equal => {
                (event, bound)
            }
            (Statistic::Chance(event, bound), AtMost | Equal, 0.0) if event != Equal => {
                (opposite(event), bound)
            }
            _ => return None,
        };
        let breach = match relation {
            Less => Self::Above(bound.ceil() - 1.0),
            More => Self::Below(bound.floor() + 1.0),
            AtLeast => Self::Below(bound),
            Equal if statistic == Statistic::Min => Self::Below(bound),
            AtMost | Equal => Self::Above(bound),
        };
        Some((breach, quantity))
    }
}

/// The relation that holds just where one other than `=` does not.
fn opposite(relation: Relation) -> Relation {
    match relation {
        Relation::Less => Relation::AtLeast,
        Relation::AtMost => Relation::More,
        Relation::AtLeast => Relation::Less,
        Relation::More | Relation::Equal => Relation::AtMost,
    }
}

/// How the search came to a point.
#[derive(Clone, Copy, Default)]
struct Way {
    from: usize,
    label: u32,
    draws: usize,
}

/// What one more roll does to a search.
enum Prospect {
    Breached,
    Open,
    Hopeless,
}

impl Breach {
    fn after_roll(&self, meter: &Meter, reading: &mut Reading, label: u32) -> Prospect {
        let extreme = |(least, most)| if matches!(self, Self::Above(_)) { most } else { least };
        let value = meter.feed(reading, label, extreme).map(|value| value as f64);
        let is_over = value.is_some() && !meter.is_long_run();
        let so_far = meter.at_least(reading).filter(|_| !is_over).map(|value| value as f64);
        match *self {
            Self::Above(bound) if value > Some(bound) || so_far > Some(bound) => Prospect::Breached,
            Self::Below(bound) if value.is_some_and(|value| value < bound) => Prospect::Breached,
            Self::Below(bound) if so_far >= Some(bound) && !meter.is_long_run() => {
                Prospect::Hopeless
            }
            _ if is_over => Prospect::Hopeless,
            _ => Prospect::Open,
        }
    }
}

impl Model {
    /// The items of a shortest sequence that breaks `claim`, whose question came to `value`.
    pub(crate) fn witness(&self, claim: &Claim, value: f64) -> Option<Vec<String>> {
        let (breach, quantity) = Breach::of(claim, value)?;
        let meter = Meter::new(self, &quantity).ok()?;
        let wanted = self.shortest_breach(&meter, &breach)?;

        // The search only knew labels, so real items that carry them are found afterwards.
        let mut labels = self.labels(&meter.labelling);
        let shift = 32 - labels.of.iter().fold(0, |all, label| all | label).leading_zeros();
        if shift + self.item_count().ilog2() >= 32 {
            return None;
        }
        for (item, label) in (0..).zip(&mut labels.of[..self.item_count()]) {
            *label |= item << shift;
        }
        let found = self.source.realise(&labels, (1 << shift) - 1, &wanted, &self.budget)?;
        let name = |label: &u32| self.names.items()[(label >> shift) as usize].clone();
        Some(found.iter().map(name).collect())
    }

    /// Searches the chain and the meter together, nearest first.
    fn shortest_breach(&self, meter: &Meter, breach: &Breach) -> Option<Vec<u32>> {
        let chain = self.roll_chain(&meter.labelling).ok()?;
        let mut points = IndexMap::from([((0, Reading::default()), Way::default())]);
        for here in 0..self.budget.states() {
            let (point, &Way { draws, .. }) = points.get_index(here)?;
            let (state, reading) = point.clone();
            if draws == MAX_DRAWS {
                break;
            }
            for edge in chain.graph.row(state) {
                let mut reading = reading.clone();
                let way = Way { from: here, label: edge.label, draws: draws + 1 };
                match breach.after_roll(meter, &mut reading, edge.label) {
                    Prospect::Hopeless => {}
                    Prospect::Open => _ = points.entry((edge.to, reading)).or_insert(way),
                    Prospect::Breached => {
                        let back = std::iter::successors(Some(way), |way| Some(points[way.from]));
                        let mut labels: Vec<u32> =
                            back.take(way.draws).map(|way| way.label).collect();
                        labels.reverse();
                        return Some(labels);
                    }
                }
            }
        }
        None
    }
}

/// Full labels that `walk` can draw, and that agree with `wanted` on `mask`. Likelier ones go first.
pub fn realise<W: Walk>(walk: &W, mask: u32, wanted: &[u32], budget: &Budget) -> Option<Vec<u32>> {
    let mut dice = Explorer::default();
    let mut work = budget.work();
    let mut tried = HashSet::new();
    // Each is a number of draws, the label of the last, and the state after it.
    let mut open = vec![(0, 0, walk.start())];
    let mut path = Vec::new();
    while let Some((draws, label, state)) = open.pop() {
        path.truncate(draws);
        path.push(label);
        let Some(&next_label) = wanted.get(draws) else { return Some(path.split_off(1)) };
        let mut options = Vec::new();
        let visit = |next: W::State, label: u32, chance: f64| {
            if label & mask == next_label && tried.insert((draws, next.clone())) {
                options.push((chance, (draws + 1, label, next)));
            }
        };
        successors(walk, &state, &mut dice, &mut work, visit).ok()?;
        options.sort_by(|a, b| b.0.total_cmp(&a.0));
        open.extend(options.into_iter().rev().map(|(_, option)| option));
    }
    None
}
