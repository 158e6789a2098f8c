use super::Urn;
use super::deck::{Deck, MAX_SLOTS, Pack, TINY, UNSETTLED};
use super::urn::Layout;
use super::weights::check_amounts;
use crate::Error;
use crate::reduce::add_repeats;
use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt::Debug;
use core::iter::repeat_n;

/// What a full urn holds: a count for each entry.
#[derive(Clone, Debug)]
pub struct Stock {
    /// A binary tree in heap order. The leaves are the counts, and node 1 is their total.
    pub(super) sums: Box<[u64]>,
    pub(super) entries: usize,
    /// A full deck, if the urn is small enough to be one.
    pub(super) full: Option<Layout>,
    total: u64,
    /// The largest count.
    pub(crate) most: u64,
    /// An urn is refilled when this many are left.
    pub(crate) refill_at: u64,
}

/// Each entry as often as its count says, in order.
fn laid_out(counts: impl Iterator<Item = u64>) -> impl Iterator<Item = u32> {
    counts.zip(0..).flat_map(|(count, entry)| repeat_n(entry, count as usize))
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
        let sums = tree_of(counts);
        let is_small = sums[1].max(counts.len() as u64) <= MAX_SLOTS as u64;
        let mut stock = Self {
            total: sums[1],
            most: counts.iter().copied().fold(0, u64::max),
            sums,
            entries: counts.len(),
            full: None,
            refill_at: 0,
        };
        stock.full =
            is_small.then(|| stock.deck(&Vec::from_iter(laid_out(counts.iter().copied()))));
        stock
    }

    #[inline(always)]
    pub(super) fn pack<'a, S: ?Sized>(&self, full: &'a Deck<S>) -> Pack<'a, S> {
        Pack { full, size: self.total as usize, floor: self.refill_at as usize }
    }

    /// The count of each entry.
    pub fn counts(&self) -> &[u64] {
        &self.sums[self.sums.len() / 2..][..self.entries]
    }

    /// How many things there are in all.
    #[inline]
    pub fn total(&self) -> u64 {
        self.total
    }

    /// A full urn, in the layout that is fastest for its size.
    pub fn urn(&self) -> Urn {
        self.urn_without(&vec![0; self.entries])
    }

    /// An urn from which `taken` of each entry are gone.
    pub(crate) fn urn_without(&self, taken: &[u64]) -> Urn {
        let left = self.counts().iter().zip(taken).map(|(count, taken)| count - taken);
        let layout = if self.full.is_some() {
            self.deck(&laid_out(left.clone()).collect::<Vec<_>>())
        } else if self.total() <= 8 * self.entries as u64 {
            Layout::Slots(laid_out(left.clone()).chain(laid_out(taken.iter().copied())).collect())
        } else {
            return self.settled_without(taken);
        };
        Urn::new(left.sum(), layout)
    }

    pub(super) fn deck(&self, order: &[u32]) -> Layout {
        if self.total <= TINY as u64 {
            Layout::Tiny(Deck::new(self.total as usize, order), UNSETTLED)
        } else {
            Layout::Small(Deck::new(self.total as usize, order), UNSETTLED)
        }
    }

    pub(crate) fn settled_without(&self, taken: &[u64]) -> Urn {
        let taken = tree_of(taken);
        Urn::new(self.total() - taken[1], Layout::Taken(taken))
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
