//! A shortest sequence of draws that breaks a worst-case promise.

use crate::solver::chain::Brancher;
use crate::solver::sampled::{Meter, Reading};
use crate::solver::walk::Walk;
use crate::{Budget, Model, Per};
use fairdraw::{Amount, Gift};
use fairdraw_spec::question::{Claim, Quantity, Question, Relation, Statistic};
use foldhash::HashSet;
use indexmap::IndexMap;
use std::collections::VecDeque;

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
            Question::Of(_, Quantity::Worth(_)) => return None,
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
#[derive(Clone, Copy)]
struct Way {
    /// The point before, and what was given since. The start has none.
    step: Option<(usize, Gift)>,
    units: usize,
}

/// What one more step does to a search.
enum Prospect {
    Breached,
    Open,
    Hopeless,
}

impl Breach {
    /// The quantity that goes furthest towards it.
    fn extreme(&self, Amount { factor, range }: Amount) -> u64 {
        factor
            * range.map_or(
                1,
                |(least, most)| if matches!(self, Self::Above(_)) { most } else { least },
            )
    }

    fn after_step(&self, meter: &Meter, reading: &mut Reading, gift: Gift) -> Prospect {
        meter.add(reading, gift.label, self.extreme(gift.amount));
        if !gift.ends {
            return Prospect::Open;
        }
        let value = meter.end(reading).map(|value| value as f64);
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
    /// A shortest sequence that breaks `claim`, whose question came to `value`: the item of each
    /// draw or roll, or where drops vary in size, all that each drop gives.
    pub(crate) fn witness(&self, claim: &Claim, value: f64) -> Option<Vec<String>> {
        let (breach, quantity) = Breach::of(claim, value)?;
        let meter = Meter::new(self, &quantity).ok()?;
        let wanted = self.shortest_breach(&meter, &breach)?;

        // The search only knew labels, so real items that carry them are found afterwards.
        let mut labels = self.labels_for(&meter.lens);
        let shift = 32 - labels.of.iter().fold(0, |all, label| all | label).leading_zeros();
        if shift + self.item_count().ilog2() >= 32 {
            return None;
        }
        for (number, label) in (1..).zip(&mut labels.of[..self.item_count()]) {
            *label |= number << shift;
        }
        let mask = (1 << shift) - 1;
        let found = self.source.walk(labels).realise(mask, &wanted, &self.budget)?;

        let name = |gift: &Gift| self.names.items()[(gift.label >> shift) as usize - 1].clone();
        if self.witness_step() == Per::Draw {
            return Some(found.iter().map(name).collect());
        }
        let thing = |gift: &Gift| match breach.extreme(gift.amount) {
            quantity @ 2.. if gift.label & mask != 0 => format!("{} x{quantity}", name(gift)),
            _ => name(gift),
        };
        let whole_drop = |gifts: &[Gift]| {
            let things = Vec::from_iter(gifts.iter().filter(|gift| gift.label != 0).map(thing));
            format!("[{}]", things.join(", "))
        };
        Some(found.split_inclusive(|gift| gift.ends).map(whole_drop).collect())
    }

    /// Whether a witness lists each roll, or each whole drop.
    pub(crate) fn witness_step(&self) -> Per {
        if self.drop.as_ref().is_none_or(|(_, drop)| drop.is_fixed) { Per::Draw } else { Per::Drop }
    }

    /// Searches the chain and the meter together, by the fewest draws or drops.
    fn shortest_breach(&self, meter: &Meter, breach: &Breach) -> Option<Vec<Gift>> {
        let chain = self.steps(&meter.lens).ok()?;
        let mut points = IndexMap::from([((0, Reading::default()), Way { step: None, units: 0 })]);
        let mut open = VecDeque::from([0]);
        for _ in 0..self.budget.states() {
            let here = open.pop_front()?;
            let (point, &Way { units, .. }) = points.get_index(here)?;
            let (state, reading) = point.clone();
            if units * self.rolls() as usize >= MAX_DRAWS {
                break;
            }
            for edge in chain.graph.row(state) {
                let gift = chain.gift(edge.label);
                let mut reading = reading.clone();
                let way = Way { step: Some((here, gift)), units: units + usize::from(gift.ends) };
                match breach.after_step(meter, &mut reading, gift) {
                    Prospect::Hopeless => {}
                    Prospect::Open => {
                        let known = points.len();
                        points.entry((edge.to, reading)).or_insert(way);
                        match points.len() > known {
                            true if gift.ends => open.push_back(known),
                            true => open.push_front(known),
                            false => {}
                        }
                    }
                    Prospect::Breached => {
                        let back = std::iter::successors(way.step, |&(from, _)| points[from].step);
                        let mut gifts = Vec::from_iter(back.map(|(_, gift)| gift));
                        gifts.reverse();
                        return Some(gifts);
                    }
                }
            }
        }
        None
    }
}

/// What two lumpings of one rule agree on. The rolls in which nothing is seen may differ.
#[derive(PartialEq)]
enum Event {
    Given(u32, Amount),
    End,
}

fn events(gift: &Gift, mask: u32) -> impl Iterator<Item = Event> + use<> {
    let given = (gift.label & mask != 0).then_some(Event::Given(gift.label & mask, gift.amount));
    given.into_iter().chain(gift.ends.then_some(Event::End))
}

/// Steps that `walk` can take, and that agree with `wanted` on `mask`. Likelier ones go first.
pub fn realise<W: Walk>(
    walk: &W,
    mask: u32,
    wanted: &[Gift],
    budget: &Budget,
) -> Option<Vec<Gift>> {
    let wanted = Vec::from_iter(wanted.iter().flat_map(|gift| events(gift, mask)));
    let mut brancher = Brancher::new(walk, walk.size().cost);
    let mut work = budget.work();
    let mut tried = HashSet::default();
    // Each is a number of steps, what the last one gave, the events matched, and the state.
    let mut open = vec![(0, Gift::NOTHING, 0, walk.start())];
    let mut path = Vec::new();
    while let Some((steps, gift, matched, state)) = open.pop() {
        path.truncate(steps);
        path.push(gift);
        if matched == wanted.len() {
            return Some(path.split_off(1));
        }
        let mut options = Vec::new();
        let visit = |next: &W::State, gift: Gift, chance: f64| {
            let events = Vec::from_iter(events(&gift, mask));
            if wanted[matched..].starts_with(&events)
                && tried.insert((matched + events.len(), next.clone()))
            {
                options.push((chance, (steps + 1, gift, matched + events.len(), next.clone())));
            }
        };
        brancher.for_each_branch(&state, &mut work, visit).ok()?;
        options.sort_by(|a, b| b.0.total_cmp(&a.0));
        open.extend(options.into_iter().rev().map(|(_, option)| option));
    }
    None
}
