//! What a bag knows of itself, and how it makes its own chain smaller.

use super::{Bag, BagState, shares};
use crate::dice::{NONE, Stock, Weights};
use crate::kinds::recent::laps_to_reorder;
use crate::reduce::{Hints, Limits, Lump, Memory, Symmetry, Target, Worst, class_totals, classes};
use crate::{Table, TableState};
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

/// So few draws lie near the refills of a bag this big that no sample would show them.
const HUGE: u64 = 200_000;
/// Bagfuls of varying length soon hide where the first one began.
const RESETS_TO_SETTLE: f64 = 20.0;
/// The steps that an even draw takes for each entry.
const EVEN_COST: usize = 4;

impl<T> Bag<T> {
    /// Whether every bagful is a plain shuffle of the whole bag.
    #[doc(hidden)]
    pub fn is_shuffle(&self) -> bool {
        self.is_free && self.is_emptied() && self.first.is_none()
    }

    /// Whether every bagful has its exact counts.
    #[doc(hidden)]
    pub fn is_emptied(&self) -> bool {
        self.stock.refill_at == 0 && self.resets.is_empty()
    }

    /// Whether each place in a bagful has the same odds, so that the bag keeps no rhythm.
    #[doc(hidden)]
    pub fn has_steady_odds(&self) -> bool {
        self.is_free
    }

    /// Symmetric entries take their names in the order of what is left of them.
    pub(super) fn rename_symmetric(&self, state: &mut BagState) {
        let (Some(symmetry), false) = (&self.symmetry, state.recent.fresh) else { return };
        let old = self.drawn(state);
        let cooldowns = state.recent.cooldowns(self.items.len());
        let mut drawn = old.clone();
        let mut recent = vec![NONE; self.gap];
        for set in &symmetry.sets {
            let standing = |&entry: &u32| (old[entry as usize], cooldowns[entry as usize]);
            let mut standings: Vec<_> = set.iter().map(standing).collect();
            standings.sort_unstable();
            for (&entry, (count, cooldown)) in set.iter().zip(standings) {
                drawn[entry as usize] = count;
                if cooldown > 0 {
                    recent[cooldown as usize - 1] = entry;
                }
            }
        }
        state.urn = self.stock.settled_without(&drawn);
        state.recent.entries = recent.into();
    }

    pub(super) fn gather_hints(&self, state: &BagState) -> Hints {
        let counts = self.counts();
        let drawn = self.drawn(state);
        let cooldowns = state.recent.cooldowns(counts.len());
        let standing = |entry: usize| {
            let first = self.first.as_ref().is_some_and(|first| first.exact[entry].is_zero());
            (counts[entry], self.is_reset_by(entry), drawn[entry], cooldowns[entry], first)
        };
        let worst = |(&count, &drawn): (&u64, &u64)| {
            let others = self.stock.total() - count;
            let wait = state.urn.left() - (count - drawn) + if drawn == count { others } else { 0 };
            (count > 0).then_some(Worst { drought: 2 * others, wait: wait + 1 })
        };
        let limits = |&count: &u64| Limits {
            least: if self.even.is_none() { self.gap as u64 } else { 0 },
            most: (count > 0 && self.is_emptied()).then(|| 2 * (self.stock.total() - count)),
        };
        Hints {
            limits: Some(counts.iter().map(limits).collect()),
            shares: Some(shares(counts)),
            rates: (self.is_free || self.is_emptied()).then(|| shares(counts)),
            symmetry: Some(classes((0..counts.len()).map(standing)).0),
            worst: (self.is_plain(state) && self.is_emptied())
                .then(|| counts.iter().zip(&drawn).map(worst).collect()),
            memory: self.is_free.then(|| self.memory(state)),
            // A gap might force a reset before some item's turn.
            comes: (self.gap == 0 || self.resets.is_empty())
                .then(|| counts.iter().map(|&count| count > 0).collect()),
            settling: Some(self.settling(state)),
            states: self.fewest_states(),
            cost: self.cost(),
            ..Hints::default()
        }
    }

    /// One bagful's order over and over never shows where bagfuls begin.
    fn memory(&self, state: &BagState) -> Memory {
        let is_varied = self.counts().iter().filter(|&&count| count > 0).count() > 1;
        if is_varied && self.bagful() > 1 {
            Memory::Long
        } else {
            Memory::Draws(state.recent.fresh.into())
        }
    }

    /// The share of a bagful in which a gap has to look ahead.
    fn cramped_share(&self) -> f64 {
        (self.stock.most as f64 * (self.gap + 1) as f64 / self.bagful() as f64).min(1.0)
    }

    fn cost(&self) -> usize {
        let entries = self.counts().len();
        match (&self.even, self.gap) {
            (Some(_), _) => EVEN_COST * entries,
            (None, 0) => 0,
            (None, gap) => {
                let looking_ahead = self.cramped_share() * (entries * (gap + EVEN_COST)) as f64;
                gap * entries.ilog2() as usize + looking_ahead as usize
            }
        }
    }

    /// The ways to have drawn some of each entry, where symmetric ones may swap names.
    fn spaced_contents(&self) -> f64 {
        let of_set = |set: &Vec<u32>| {
            let count = self.counts()[set[0] as usize] as f64;
            (1..=set.len()).map(|members| 1.0 + count / members as f64).product::<f64>()
        };
        match &self.symmetry {
            Some(symmetry) => symmetry.sets.iter().map(of_set).product(),
            None => self.counts().iter().map(|&count| count as f64 + 1.0).product(),
        }
    }

    fn fewest_states(&self) -> f64 {
        if !self.resets.is_empty() {
            return 0.0;
        }
        let counts = self.counts();
        let most = if self.is_emptied() { u64::MAX } else { self.bagful() / counts.len() as u64 };
        let contents = counts.iter().map(|&count| (count.min(most) + 1) as f64).product::<f64>();
        let places = self.bagful() as f64;
        match self.even {
            _ if self.is_free => places.max(contents - 1.0),
            // Half of all contents come before the middle of a bagful.
            None if self.is_emptied() && self.cramped_share() < 0.5 => {
                places.max(self.spaced_contents() / 2.0)
            }
            _ => places,
        }
    }

    fn settling(&self, state: &BagState) -> f64 {
        let is_full = state.urn.left() == self.stock.total();
        let bagfuls = if self.resets.is_empty() { 1.0 } else { RESETS_TO_SETTLE };
        let draws = bagfuls * self.bagful() as f64;
        match self.gap {
            0 if self.is_free && self.bagful() > HUGE && is_full => 1.0,
            0 => draws,
            gap => draws * libm::ceil(laps_to_reorder(&shares(self.counts()), gap)),
        }
    }
}

impl<T> Lump for Bag<T> {
    fn lump(&self, state: &BagState, targets: &[Target]) -> (Table<Target>, TableState) {
        let counts = self.counts();
        let role = |entry: usize| (targets[entry], self.is_reset_by(entry));
        // Spacing tells entries apart even where the question does not.
        let key = |entry: usize| (role(entry), self.is_spaced().then_some(entry));
        let (class_of, classes) = classes((0..counts.len()).map(key));
        let first = self.first.as_ref().map(|first| {
            Arc::new(Weights::from_whole(class_totals(&class_of, first.exact.iter().cloned())))
        });
        let mut stock = Stock::from_counts(&class_totals(&class_of, counts.iter().copied()));
        stock.refill_at = self.stock.refill_at;
        let (items, mut resets): (Vec<Target>, Vec<bool>) =
            classes.into_iter().map(|(role, _)| role).unzip();
        resets.truncate(self.resets.len());
        let bag = Bag {
            items,
            stock,
            is_free: self.is_free,
            gap: self.gap,
            even: self.even.clone(),
            resets: resets.into(),
            first,
            symmetry: self.is_spaced().then(|| Symmetry::new(counts.iter().zip((0..).map(role)))),
        };

        let state = bag.state(&class_totals(&class_of, self.drawn(state)), state.recent.clone());
        (bag.into(), TableState::Bag(state))
    }
}
