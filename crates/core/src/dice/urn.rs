use super::weights::check_amounts;
use super::{Dice, Played, shuffle};
use crate::Error;
use crate::reduce::add_repeats;
use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt::Debug;
use core::iter::repeat_n;
use rand_core::Rng;

const UNSETTLED: usize = shuffle::MAX_SLOTS;

/// What a full urn holds: a count for each entry.
#[derive(Clone, Debug)]
pub struct Stock {
    /// A binary tree in heap order. The leaves are the counts, and node 1 is their total.
    sums: Box<[u64]>,
    entries: usize,
/// An urn is refilled when this many are left.
pub(crate) refill_at: u64, }

/// What is left of a [`Stock`]. Refilling it takes constant time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Urn {
    left: u64,
    layout: Layout,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Layout {
    /// One slot for each thing, those left first: a Fisher-Yates shuffle, one swap at a time.
    Words(Box<[u32]>),
    /// The same for a small urn, a batch of swaps at a time. The slots from `ready` up are settled.
    Bytes { slots: Box<[u8]>, ready: usize },
    /// How much has been taken under each node of the stock's tree. Whatever lies below a 0 is
    /// stale, and is cleared on the way down, so a refill only has to zero the root.
    Taken(Box<[u64]>),
}

impl Stock {
    /// Splits pairs of an item and its count. Repeats add up. Refuses all 0, and a total past 2^63.
    pub fn split<T: Ord + Debug>(
        items: impl IntoIterator<Item = (T, u64)>,
    ) -> Result<(Vec<T>, Self), Error> {
        let (items, counts): (Vec<T>, Vec<u64>) = items.into_iter().unzip();
        check_amounts(&items, |entry| counts[entry].cmp(&0))?;
        if counts.iter().map(|&count| u128::from(count)).sum::<u128>() >= 1 << 63 {
            return Err(Error::at("items", "the counts add up to 2^63 or more; use smaller ones"));
        }
        let (items, counts) = add_repeats(items, counts);
        Ok((items, Self::from_counts(&counts)))
    }

    pub(crate) fn from_counts(counts: &[u64]) -> Self {
        Self { sums: tree_of(counts), entries: counts.len(), refill_at: 0 }
    }

    /// The count of each entry.
    pub fn counts(&self) -> &[u64] {
        &self.sums[self.sums.len() / 2..][..self.entries]
    }

    /// How many things there are in all.
    #[inline]
    pub fn total(&self) -> u64 {
        self.sums[1]
    }

    /// A full urn, in the layout that is fastest for its size.
    pub fn urn(&self) -> Urn {
        self.urn_without(&vec![0; self.entries])
    }

    /// An urn from which `taken` of each entry are gone.
    pub(crate) fn urn_without(&self, taken: &[u64]) -> Urn {
        let left = self.counts().iter().zip(taken).map(|(count, taken)| count - taken);
        let runs = left.clone().enumerate().chain(taken.iter().copied().enumerate());
        let slots = runs.flat_map(|(entry, count)| repeat_n(entry as u32, count as usize));
        let layout = if self.total().max(self.entries as u64) <= shuffle::MAX_SLOTS as u64 {
            Layout::Bytes { slots: slots.map(|entry| entry as u8).collect(), ready: UNSETTLED }
        } else if self.total() <= 8 * self.entries as u64 {
            Layout::Words(slots.collect())
        } else {
            return self.settled_without(taken);
        };
        Urn { left: left.sum(), layout }
    }

    pub(crate) fn settled_without(&self, taken: &[u64]) -> Urn {
        let taken = tree_of(taken);
        Urn { left: self.total() - taken[1], layout: Layout::Taken(taken) }
    }
}

fn tree_of(leaves: &[u64]) -> Box<[u64]> {
    let width = leaves.len().next_power_of_two();
    let mut tree = vec![0; 2 * width];
    tree[width..][..leaves.len()].copy_from_slice(leaves);
    for node in (1..width).rev() {
        tree[node] = tree[2 * node] + tree[2 * node + 1];
    }
    tree.into()
}

impl Urn {
    /// How many things are left.
    #[inline]
    pub fn left(&self) -> u64 {
        self.left
    }

    /// Counts one thing as taken, and puts everything back if that was the last.
    #[inline(always)]
    fn count_down(&mut self, stock: &Stock) {
        self.left -= 1;
        if self.left == stock.refill_at {
            self.left = stock.total();
            match &mut self.layout {
                Layout::Words(_) => {}
                Layout::Bytes { ready, .. } => *ready = UNSETTLED,
                Layout::Taken(taken) => taken[1] = 0,
            }
        }
    }

    /// Forgets the order of the slots, so that urns with the same contents are equal.
    pub fn settle(&mut self, stock: &Stock) {
        if let Layout::Taken(taken) = &mut self.layout {
            for node in 2..taken.len() {
                if taken[node / 2] == 0 {
                    taken[node] = 0;
                }
            }
            return;
        }
        let mut taken = vec![0; stock.entries];
        self.slots()[self.left as usize..].iter().for_each(|&entry| taken[entry as usize] += 1);
        *self = stock.settled_without(&taken);
    }

    /// What is left of each entry, in an urn that has been settled since its last refill.
    pub(crate) fn settled<'a>(&'a self, stock: &'a Stock) -> impl Fn(usize) -> u64 + Clone {
        let Layout::Taken(taken) = &self.layout else { unreachable!("the urn is settled") };
        let (counts, taken) = (stock.counts(), &taken[taken.len() / 2..]);
        move |entry| counts[entry] - taken[entry]
    }

    /// What is left of each entry.
    pub fn remaining(&self, stock: &Stock) -> Vec<u64> {
        let mut urn = self.clone();
        urn.settle(stock);
        (0..stock.entries).map(urn.settled(stock)).collect()
    }

    fn slots(&self) -> Vec<u32> {
        match &self.layout {
            Layout::Bytes { slots, .. } => slots.iter().map(|&entry| entry.into()).collect(),
            Layout::Words(slots) => slots.to_vec(),
            Layout::Taken(_) => Vec::new(),
        }
    }

    /// For a save: the slots in order, and then how many of those left are settled. Empty if the
    /// contents say it all.
    pub(crate) fn order(&self) -> Vec<u32> {
        let mut order = self.slots();
        if let Layout::Bytes { ready, .. } = self.layout {
            order.push((self.left as usize).saturating_sub(ready) as u32);
        }
        order
    }

    /// The same contents in a saved order. `None` if that order holds something else.
    pub(crate) fn in_order(mut self, order: &[u32]) -> Option<Self> {
        let (known, left) = (self.slots(), self.left as usize);
        let (order, extra) = order.split_at_checked(known.len())?;
        let mut sorted = order.to_vec();
        let (remaining, taken) = sorted.split_at_mut_checked(left)?;
        remaining.sort_unstable();
        taken.sort_unstable();
        (sorted == known).then_some(())?;
        match (&mut self.layout, extra) {
            (Layout::Words(slots), []) => slots.copy_from_slice(order),
            (Layout::Bytes { slots, ready }, &[settled]) => {
                slots.iter_mut().zip(order).for_each(|(slot, &entry)| *slot = entry as u8);
                *ready = if settled == 0 { UNSETTLED } else { left.checked_sub(settled as usize)? };
            }
            _ => return None,
        }
        Some(self)
    }

    /// Takes out one `entry`, from an urn that is settled or has not been drawn from.
    pub(crate) fn remove(&mut self, stock: &Stock, entry: usize) {
        let last = self.left as usize - 1;
        match &mut self.layout {
            Layout::Bytes { slots: s, .. } => s.swap(s.partition_point(|&e| usize::from(e) < entry), last),
            Layout::Words(s) => s.swap(s.partition_point(|&e| (e as usize) < entry), last),
            Layout::Taken(taken) => {
                let mut node = stock.sums.len() / 2 + entry;
                while node > 0 {
                    taken[node] += 1;
                    node /= 2;
                }
            }
        }
        self.count_down(stock);
    }

    #[inline(always)]
    pub(super) fn play(&mut self, stock: &Stock, dice: &mut Played<impl Rng>) -> usize {
        let last = (self.left - 1) as usize;
        let entry = match &self.layout {
            Layout::Bytes { slots, ready } if last >= *ready => slots[last].into(),
            _ => self.roll(stock, dice),
        };
        self.count_down(stock);
        entry
    }

    #[inline(never)]
    fn roll(&mut self, stock: &Stock, dice: &mut Played<impl Rng>) -> usize {
        let left = self.left as usize;
        match &mut self.layout {
            Layout::Bytes { slots, ready } => {
                let swaps = shuffle::batch(left).min(left - stock.refill_at as usize);
                shuffle::deal(&mut slots[..left], &mut dice.generator, &mut [(); UNSETTLED][..swaps], |_| ());
                *ready = left - swaps;
                slots[left - 1].into()
            }
            Layout::Words(slots) => {
                slots.swap(dice.index(left), left - 1);
                slots[left - 1] as usize
            }
            Layout::Taken(taken) => descend(&stock.sums, taken, dice.below(self.left)),
        }
    }

    #[inline]
    pub(super) fn play_many<O>(&mut self, stock: &Stock, dice: &mut Played<impl Rng>, mut out: &mut [O], convert: impl Fn(usize) -> O) {
        loop {
            if let Layout::Bytes { slots, ready } = &mut self.layout && self.left as usize <= *ready {
                let (left, floor) = (self.left as usize, stock.refill_at as usize);
                let (left, done) = deal_batches(slots, left, floor, &mut dice.generator, out, &convert);
                (self.left, *ready, out) = (left as u64, UNSETTLED, &mut out[done..]);
            }
            let Some(place) = out.split_off_first_mut() else { return };
            *place = convert(self.play(stock, dice));
        }
    }
}

/// Deals as many whole batches as fit in `out`. Returns the slots left, and the places filled.
/// A function of its own, so that the compiler can keep the generator in registers.
#[inline(never)]
fn deal_batches<O>(slots: &mut [u8], mut left: usize, floor: usize, generator: &mut impl Rng, out: &mut [O], convert: impl Fn(usize) -> O) -> (usize, usize) {
    let (all, mut rest) = (out.len(), out);
    while let Some(batch) = rest.split_off_mut(..shuffle::batch(left).min(left - floor)) {
        shuffle::deal(&mut slots[..left], generator, batch, &convert);
        left = if left - batch.len() == floor { slots.len() } else { left - batch.len() };
    }
    (left, all - rest.len())
}

fn descend(sums: &[u64], taken: &mut [u64], mut roll: u64) -> usize {
    let width = sums.len() / 2;
    let mut node = 1;
    while node < width {
        if taken[node] == 0 {
            taken[2 * node..][..2].fill(0);
        }
        taken[node] += 1;
        let on_left = sums[2 * node] - taken[2 * node];
        let right = roll >= on_left;
        roll -= on_left * u64::from(right);
        node = 2 * node + usize::from(right);
    }
    taken[node] += 1;
    node - width
}
