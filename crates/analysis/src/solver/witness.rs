//! A shortest sequence of draws that breaks a worst-case promise.

use crate::solver::chain::{Walk, successors};
use crate::solver::sampled::{Meter, Reading};
use crate::{Approach, Model};
use fairdraw::dice::Explorer;
use fairdraw_spec::question::{Claim, Comparison, Quantity, Question, Statistic};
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
        use Comparison::{AtLeast, AtMost, Equal, Less, More};
        let is_never = claim.target == 0.0 && matches!(claim.comparison, AtMost | Equal);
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
        let (comparison, bound) = match (statistic, claim.comparison, claim.target) {
            (Statistic::Max, Less | AtMost | Equal, _) if value >= claim.target => {
                (claim.comparison, claim.target)
            }
            (Statistic::Min, More | AtLeast | Equal, _) if value <= claim.target => {
                (claim.comparison, claim.target)
            }
            (Statistic::Chance(event, bound), AtLeast | Equal, 1.0) if event != Equal => {
                (event, bound)
            }
            (Statistic::Chance(event, bound), AtMost | Equal, 0.0) if event != Equal => {
                ([AtLeast, More, Equal, Less, AtMost][event as usize], bound)
            }
            _ => return None,
        };
        let breach = match comparison {
            Less => Self::Above(bound.ceil() - 1.0),
            More => Self::Below(bound.floor() + 1.0),
            AtLeast => Self::Below(bound),
            Equal if statistic == Statistic::Min => Self::Below(bound),
            AtMost | Equal => Self::Above(bound),
        };
        Some((breach, quantity))
    }
}

impl Model {
    /// The items of a shortest sequence that breaks `claim`, whose question came to `value`.
    pub(crate) fn witness(&self, claim: &Claim, value: f64) -> Option<Vec<String>> {
        let (breach, quantity) = Breach::of(claim, value)?;
        let meter = Meter::new(self, &quantity).ok()?;
        let wanted = self.shortest_breach(&meter, &breach)?;

        // The search only knew marks, so real items that carry them are found afterwards.
        let mut marks = self.marks(&meter.view);
        let shift = 32 - marks.of.iter().fold(0, |all, mark| all | mark).leading_zeros();
        (shift + self.names.items().len().ilog2() < 32).then_some(())?;
        (0..)
            .zip(&mut marks.of[..self.names.items().len()])
            .for_each(|(item, mark)| *mark |= item << shift);
        let found = self.source.realise(&marks, (1 << shift) - 1, &wanted)?;
        Some(
            found.iter().map(|mark| self.names.items()[(mark >> shift) as usize].clone()).collect(),
        )
    }

    /// Searches the chain and the meter together, nearest first.
    fn shortest_breach(&self, meter: &Meter, breach: &Breach) -> Option<Vec<u32>> {
        let chain = self.roll_chain(&meter.view).ok()?;
        // Each point, with the one before it, the mark between them, and its distance.
        let mut points = IndexMap::from([((0, Reading::default()), (0, 0, 0))]);
        for here in 0..self.approach.states() {
            let ((state, reading), &(.., draws)) =
                points.get_index(here).map(|(key, way)| (key.clone(), way))?;
            for edge in chain.graph.row(state).iter().filter(|_| draws < MAX_DRAWS) {
                let mut reading = reading.clone();
                let extreme =
                    |(least, most)| if matches!(breach, Breach::Above(_)) { most } else { least };
                let value = meter.feed(&mut reading, edge.mark, extreme).map(|value| value as f64);
                let over = value.is_some() && !meter.is_long_run();
                let so_far = meter.at_least(&reading).filter(|_| !over).map(|value| value as f64);
                let (broken, hopeless) = match *breach {
                    Breach::Above(bound) => (value > Some(bound) || so_far > Some(bound), false),
                    Breach::Below(bound) => (
                        value.is_some_and(|value| value < bound),
                        so_far >= Some(bound) && !meter.is_long_run(),
                    ),
                };
                if broken {
                    let back = std::iter::successors(Some(here), |&point| Some(points[point].0));
                    let mut marks: Vec<u32> =
                        back.take(draws).map(|point| points[point].1).collect();
                    marks.reverse();
                    marks.push(edge.mark);
                    return Some(marks);
                }
                if !over && !hopeless {
                    points.entry((edge.to, reading)).or_insert((here, edge.mark, draws + 1));
                }
            }
        }
        None
    }
}

/// Full marks that `walk` can draw, and that agree with `wanted` on `mask`. Likelier ones go first.
pub fn realise<W: Walk>(walk: &W, mask: u32, wanted: &[u32]) -> Option<Vec<u32>> {
    let (mut dice, mut spent, mut tried) = (Explorer::default(), 0, HashSet::new());
    let (mut open, mut path) = (vec![(0, 0, walk.start())], Vec::new());
    while let Some((draws, mark, state)) = open.pop() {
        path.truncate(draws);
        path.push(mark);
        let Some(&next_mark) = wanted.get(draws) else { return Some(path.split_off(1)) };
        let mut options = Vec::new();
        let visit = |next: W::State, mark: u32, chance: f64| {
            if mark & mask == next_mark && tried.insert((draws, next.clone())) {
                options.push((chance, (draws + 1, mark, next)));
            }
        };
        successors(walk, &state, &mut dice, &mut spent, Approach::default(), visit).ok()?;
        options.sort_by(|a, b| b.0.total_cmp(&a.0));
        open.extend(options.into_iter().rev().map(|(_, option)| option));
    }
    None
}
