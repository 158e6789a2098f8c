use super::weights::check_amounts;
use super::{Dice, Played};
use crate::Error;
use crate::reduce::add_repeats;
use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt::Debug;
use core::iter::repeat_n;
use rand_core::Rng;

/// What a full urn holds: a count for each entry.
#[derive(Clone, Debug)]
pub struct Stock {
    /// A binary tree in heap order. The leaves are the counts, and node 1 is their total.
    sums: Box<[u64]>,
    entries: usize,
}

/// What is left of a [`Stock`]. Refilling it takes constant time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Urn {
    left: u64,
    layout: Layout,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Layout {
    /// One slot for each thing, those left first: a Fisher-Yates shuffle, one swap at a time.
    Bytes(Box<[u8]>),
    /// The same, for over 256 entries.
    Words(Box<[u32]>),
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
        Self { sums: tree_of(counts), entries: counts.len() }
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
        let layout = if self.entries <= 256 && self.total() <= 256 {
            Layout::Bytes(slots.map(|entry| entry as u8).collect())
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

    /// Puts everything back.
    #[inline]
    pub fn refill(&mut self, stock: &Stock) {
        self.left = stock.total();
        if let Layout::Taken(taken) = &mut self.layout {
            taken[1] = 0;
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

    /// The order of the slots, for a save. Empty if the contents say it all.
    pub(crate) fn slots(&self) -> Vec<u32> {
        match &self.layout {
            Layout::Bytes(slots) => slots.iter().map(|&entry| entry.into()).collect(),
            Layout::Words(slots) => slots.to_vec(),
            Layout::Taken(_) => Vec::new(),
        }
    }

    /// The same contents in a saved order. `None` if that order holds something else.
    pub(crate) fn in_order(mut self, order: &[u32]) -> Option<Self> {
        let mut sorted = order.to_vec();
        let (left, taken) = sorted.split_at_mut(order.len().min(self.left as usize));
        left.sort_unstable();
        taken.sort_unstable();
        (sorted == self.slots()).then_some(())?;
        match &mut self.layout {
            Layout::Bytes(slots) => slots.iter_mut().zip(order).for_each(|(s, &e)| *s = e as u8),
            Layout::Words(slots) => slots.copy_from_slice(order),
            Layout::Taken(_) => {}
        }
        Some(self)
    }

    /// Takes out one `entry`, from an urn that is settled or has not been drawn from.
    pub(crate) fn remove(&mut self, stock: &Stock, entry: usize) {
        self.left -= 1;
        let last = self.left as usize;
        match &mut self.layout {
            Layout::Bytes(s) => s.swap(s.partition_point(|&e| usize::from(e) < entry), last),
            Layout::Words(s) => s.swap(s.partition_point(|&e| (e as usize) < entry), last),
            Layout::Taken(taken) => {
                let mut node = stock.sums.len() / 2 + entry;
                while node > 0 {
                    taken[node] += 1;
                    node /= 2;
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn play(&mut self, stock: &Stock, dice: &mut Played<impl Rng>) -> usize {
        let left = self.left;
        self.left -= 1;
        match &mut self.layout {
            Layout::Bytes(slots) => swap_out(slots, dice.below_from::<16>(left), left).into(),
            Layout::Words(slots) => swap_out(slots, dice.below(left), left) as usize,
            Layout::Taken(taken) => descend(&stock.sums, taken, dice.below(left)),
        }
    }
}

#[inline(always)]
fn swap_out<T: Copy>(slots: &mut [T], roll: u64, left: u64) -> T {
    let entry = slots[roll as usize];
    slots.swap(roll as usize, left as usize - 1);
    entry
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
