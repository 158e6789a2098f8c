//! The droughts of TGM3, whose chain has 14 million states even when pieces go by their place in
//! its queue, and too many edges to list.
//!
//! The long run is found by dealing until no state's chance moves. A drought then follows the latest
//! piece up the queue, with one copy of the states for each place that it can be in.

mod deal;
mod pools;

use super::{Distribution, Split, moments_of};
use crate::solver::chain::{Exact, TooBig};
use crate::{Budget, Model, Shortcut};
use deal::{Outcomes, Shapes, Visits};
use fairdraw::{Step, Table};
use fairdraw_spec::question::Quantity;
use pools::Pools;
use std::sync::{Arc, Mutex};

/// The slots of each piece in a new pool.
const COPIES: usize = 5;
/// The steps that one deal takes for each pool.
const POOL_COST: usize = 25;
/// It is not begun unless the budget covers this many deals.
const DEALS_NEEDED: usize = 350;
/// The deals between two looks at whether the long run has been reached.
const SPAN: usize = 10;
/// No state's chance is further off than this, relatively.
const TOLERANCE: f64 = 2e-10;
/// The moments leave out droughts that are rarer than this.
const LEFT_OUT: f64 = 1e-13;

pub struct Droughts {
    pools: Pools,
    budget: Budget,
    /// It is taken out while it is worked on, and is `None` before the first question.
    progress: Mutex<Option<Progress>>,
}

/// A drought, as far as it has been followed.
struct Progress {
    /// By the place of the piece, from the end of the queue up: the chance of each state.
    open: Vec<Vec<Shapes>>,
    visits: Vec<Visits>,
    splits: Vec<Split>,
}

impl Model {
    /// `None` unless this is the drought of one piece of TGM3, and the budget is big enough.
    pub(super) fn tgm3_droughts(&self, quantity: &Quantity) -> Option<Arc<Droughts>> {
        let Quantity::Drought(set) = quantity else { return None };
        let lumped = self.lumped(&self.plain_labelling(set)?)?;
        let [table @ Table::Console(console)] = &lumped.tables[..] else { return None };
        let pieces = table.items().iter().filter(|target| target.label | lumped.root.label == 1);
        if !console.has_pool() || pieces.count() != 1 || self.drop.is_some() {
            return None;
        }
        self.exact.tgm3.get_or_init(|| Droughts::new(COPIES, &self.budget).map(Arc::new)).clone()
    }
}

impl Droughts {
    fn new(copies: usize, budget: &Budget) -> Option<Self> {
        let slots = 7 * copies;
        let pools = num_integer::binomial(slots + 6, 6);
        let is_affordable = budget.afford(pools.saturating_mul(POOL_COST * DEALS_NEEDED)).is_ok();
        (is_affordable && budget.takes(Shortcut::Queue)).then(|| Self {
            pools: Pools::new(slots),
            budget: budget.clone(),
            progress: Mutex::default(),
        })
    }

    /// Just after a draw, the piece that came is last in the queue, so a drought begins in the long run itself.
    fn begin(&self) -> Exact<Progress> {
        let mut work = self.budget.work();
        let mut mass = vec![Shapes::default(); self.pools.count];
        let mut visits = vec![Visits::default(); self.pools.count];
        mass[self.pools.number([self.pools.slots / 7; 7])][0] = 1.0;
        let mut last_change = 0.0;
        loop {
            work.add(SPAN * POOL_COST * self.pools.count)?;
            let before = mass.clone();
            for _ in 0..SPAN {
                self.pools.deal(&mut mass, &mut visits, Outcomes { watched: None, moved_up: None });
            }
            let pairs = mass.as_flattened().iter().zip(before.as_flattened());
            let change = pairs.map(|(now, then)| (now - then).abs() / now).fold(0.0, f64::max);
            // The changes to come shrink as this one did.
            let shrinks = change / last_change;
            if change == 0.0 || change * shrinks <= TOLERANCE * (1.0 - shrinks) {
                return Ok(Progress { open: vec![mass], visits, splits: Vec::new() });
            }
            last_change = change;
        }
    }

    /// The splits from 0 up, at least as far as the first that is `far_enough`.
    fn splits_until(&self, far_enough: impl Fn(usize, &Split) -> bool) -> Exact<Vec<Split>> {
        let kept = || self.progress.lock().expect("nothing panics while it is held");
        let known = kept().take();
        let mut progress = known.map_or_else(|| self.begin(), Ok)?;
        let mut work = self.budget.work();
        let is_done = |splits: &[Split]| {
            splits
                .last()
                .is_some_and(|last| last.above == 0.0 || far_enough(splits.len() - 1, last))
        };
        while !is_done(&progress.splits)
            && work.add(progress.open.len() * POOL_COST * self.pools.count).is_ok()
        {
            progress.draw(&self.pools);
        }
        let splits = progress.splits.clone();
        *kept() = Some(progress);
        if is_done(&splits) { Ok(splits) } else { Err(TooBig) }
    }
}

impl Progress {
    fn draw(&mut self, pools: &Pools) {
        let reached = self.open.len();
        if reached < 7 {
            self.open.push(vec![Shapes::default(); pools.count]);
        }
        let mut at = 0.0;
        // What moves up joins states that have had their turn.
        for from_end in (0..reached).rev() {
            let (behind, ahead) = self.open.split_at_mut(from_end + 1);
            let outcomes = Outcomes {
                watched: Some(6 - from_end),
                moved_up: ahead.first_mut().map(Vec::as_mut_slice),
            };
            at += pools.deal(&mut behind[from_end], &mut self.visits, outcomes);
        }
        let below = self.splits.last().map_or(0.0, |last| last.below + last.at);
        let in_all =
            |mass: &Vec<Shapes>| mass.iter().map(|shapes| shapes.iter().sum::<f64>()).sum::<f64>();
        self.splits.push(Split { below, at, above: self.open.iter().map(in_all).sum() });
    }
}

impl Distribution for Droughts {
    fn moments(&self, _: bool) -> Exact<(f64, f64)> {
        let splits = self.splits_until(|_, split| split.above < LEFT_OUT)?;
        Ok(moments_of((0..).zip(&splits).map(|(value, split)| (f64::from(value), split.at))))
    }

    /// Those take in how a game starts, which is not followed.
    fn extremes(&self) -> Exact<Option<(f64, f64)>> {
        Err(TooBig)
    }

    fn can_be(&self, _: i64) -> Exact<bool> {
        Err(TooBig)
    }

    fn split(&self, value: i64) -> Exact<Split> {
        let Ok(value) = usize::try_from(value) else {
            return Ok(Split { below: 0.0, at: 0.0, above: 1.0 });
        };
        let splits = self.splits_until(|reached, _| reached >= value)?;
        Ok(splits.get(value).copied().unwrap_or(Split { below: 1.0, at: 0.0, above: 0.0 }))
    }

    fn quantile(&self, reached: &dyn Fn(f64, f64) -> bool) -> Exact<f64> {
        let holds = |split: &Split| reached(split.below + split.at, split.above);
        let splits = self.splits_until(|_, split| holds(split))?;
        Ok(splits.iter().position(holds).ok_or(TooBig)? as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fairdraw::Dice;

    /// TGM3 with a slot for each piece, in the long run. The state has each place's slots and the
    /// draws since it came, up to four; the place of the watched piece; and the rolls that have failed.
    struct SmallPool;

    impl Step for SmallPool {
        type Item = &'static str;
        type State = ([(u8, u8); 7], usize, u8);

        fn items(&self) -> &[&'static str] {
            &["watched", "other", "failed"]
        }

        fn start(&self) -> Self::State {
            ([4, 4, 4, 3, 2, 1, 0].map(|age| (1, age)), 0, 0)
        }

        /// One roll, so that the explorer need not list every way through seven.
        fn step(
            &self,
            (queue, watched, failures): &mut Self::State,
            dice: &mut impl Dice,
        ) -> usize {
            let place = dice.pick(7, queue[..6].iter().map(|&(slots, _)| slots.into()));
            if queue[place].1 < 4 && *failures < 6 {
                queue[place].0 -= 1;
                queue[0].0 += 1;
                *failures += 1;
                return 2;
            }
            queue[place..].rotate_left(1);
            queue.iter_mut().for_each(|(_, age)| *age = 4.min(*age + 1));
            queue[6].1 = 0;
            if place > 0 || *failures == 0 {
                queue[6].0 -= 1;
                queue[0].0 += 1;
            }
            *failures = 0;
            let is_watched = place == *watched;
            *watched = if is_watched { 6 } else { *watched - usize::from(place < *watched) };
            usize::from(!is_watched)
        }
    }

    #[test]
    fn a_small_pool_has_the_droughts_of_its_chain() {
        let budget = Budget::of_seconds(20.0).unwrap();
        let model = Model::new(SmallPool).with_budget(&budget);
        let chain = model.chain(&model.identity()).unwrap();
        let total = |mass: &[f64]| mass.iter().sum::<f64>();
        let mut open = chain.push(&chain.long_run().unwrap().shares, |label| label == 0);
        let rate = total(&open);

        let droughts = Droughts::new(1, &budget).unwrap();
        for value in 0..20 {
            let mut rolling = open.clone();
            for _ in 0..6 {
                rolling = chain.push(&rolling, |label| label == 2);
                open.iter_mut().zip(&rolling).for_each(|(all, more)| *all += more);
            }
            let at = total(&chain.push(&open, |label| label == 0)) / rate;
            open = chain.push(&open, |label| label == 1);
            let split = droughts.split(value).unwrap();
            for (found, expected) in [(split.at, at), (split.above, total(&open) / rate)] {
                assert!(
                    (found - expected).abs() <= 1e-9 * expected,
                    "{value}: {found}, {expected}"
                );
            }
        }
        assert!((droughts.moments(false).unwrap().0 - 6.0).abs() < 1e-9);
    }
}
