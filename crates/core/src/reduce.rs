//! The hooks by which a rule makes its own chain smaller. Games do not need this module.

pub(crate) use crate::lumped::{ANY_ITEM, Lump};
pub use crate::lumped::{Lumped, Target};

use crate::Catalog;
use crate::drops::LinkedDrop;
use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::AddAssign;

/// What a question can tell apart. A draw's label combines those of its item and of the tables that
/// it passed through.
#[derive(Clone, Debug)]
pub struct Labels {
    /// One label for each of the rule's items, and then one for each of its groups.
    pub of: Vec<u32>,
    /// Associative, and 0 changes nothing.
    pub combine: fn(u32, u32) -> u32,
    /// The drop whose rolls are made, if not plain draws.
    pub drop: Option<usize>,
    /// Whether the drop's quantities are counted, rather than only told from 0.
    pub counts: bool,
    /// Whether entries that come to the same label may be treated as one.
    pub lump: bool,
    /// Whether states rarer than 1e-320 may be left out.
    pub cut_tails: bool,
}

impl Labels {
    /// Labels that combine as sets of bits.
    pub fn new(of: Vec<u32>) -> Self {
        Self { of, combine: |a, b| a | b, drop: None, counts: false, lump: true, cut_tails: true }
    }

    /// What a table's entries lead to, as its lumping should see them.
    pub(crate) fn entries(&self, targets: impl Iterator<Item = Target>) -> Vec<Target> {
        let apart = |(target, entry)| Target { entry: if self.lump { 0 } else { entry }, ..target };
        targets.zip(0..).map(apart).collect()
    }
}

/// What a rule knows of itself without exploring. Lists have one value for each item.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// The shares as typed, against which bias is measured. Equal shares if absent.
    pub shares: Option<Vec<f64>>,
    /// The chances before any pity or rerolls, if those are not the shares.
    pub base: Option<Vec<f64>>,
    /// Whether it keeps coming. Those that do not never come at all.
    pub comes: Option<Vec<bool>>,
    /// The draws after which where the rule started no longer shows.
    pub settling: Option<f64>,
    /// The long-run rates.
    pub rates: Option<Vec<f64>>,
    /// Where draws follow the shares, but for never repeating one of the last so many: that number.
    pub never_within: Option<usize>,
    /// Where draws follow the shares, but are rolled again while among the last so many: that number,
    /// and the most rolls.
    pub rerolls_within: Option<(usize, u32)>,
    /// Items with the same number can swap names without changing any answer.
    pub symmetry: Option<Vec<u32>>,
    /// The longest possible waits.
    pub worst: Option<Vec<Option<Worst>>>,
    /// The limits that the rule sets to droughts, which need not be reached.
    pub limits: Option<Vec<Limits>>,
    /// What pity makes likelier than was typed.
    pub prizes: Vec<Prize>,
    /// How many past draws settle the odds.
    pub memory: Option<Memory>,
    /// At least this many states can be reached.
    pub states: f64,
    /// The steps of the analysis that one draw is worth, where that is far more than usual.
    pub cost: usize,
    /// The drop that the rule has to be played as, and its position.
    pub main_drop: Option<(usize, LinkedDrop)>,
}

/// What a rule's names stand for. A name is a position among its items and then its groups.
#[derive(Clone, Debug, Default)]
pub struct Glossary {
    /// For each group, the names that it leads straight to.
    pub contents: Vec<Vec<usize>>,
    /// The item that stands for no reward.
    pub blank: Option<usize>,
    /// Labels, tags and values.
    pub catalog: Arc<Catalog>,
}

/// The longest that an item can stay away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Worst {
    /// Other draws between two of it.
    pub drought: u64,
    /// Draws up to and including the first.
    pub wait: u64,
}

/// What is sure of an item's droughts, the one before its first coming included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// Between two of it lie at least so many other draws.
    pub least: u64,
    /// It is never away for more.
    pub most: Option<u64>,
}

/// An item whose chance depends on the tries since it last came.
#[derive(Clone, Debug, PartialEq)]
pub struct Prize {
    /// Its position among the items, and then the groups.
    pub name: usize,
    /// For a tier of a pity table, the tiers above it, which get their chances first.
    pub better: Option<Vec<usize>>,
    /// The chance on the first try.
    pub base: f64,
    /// The first try with a raised chance, and the rise on each.
    pub ramp: Option<(u64, f64)>,
    /// The try from which the chance is 100%.
    pub certain: Option<u64>,
}

impl Prize {
    /// The chance on a try, counted from 1.
    pub fn chance(&self, attempt: u64) -> f64 {
        match self.ramp {
            _ if self.certain.is_some_and(|certain| attempt >= certain) => 1.0,
            Some((from, step)) if attempt >= from => self.base + step * (attempt - from + 1) as f64,
            _ => self.base,
        }
    }
}

/// What the odds of the next draw depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// This many of the latest draws, and nothing else. With 0, even the first draw has the same odds.
    Draws(usize),
    /// Something that no short history reveals.
    Long,
}

/// Numbers the distinct keys in order of appearance. Returns each key's number, and the keys.
pub(crate) fn classes<K: Ord + Clone>(keys: impl IntoIterator<Item = K>) -> (Vec<u32>, Vec<K>) {
    let mut numbers = BTreeMap::new();
    let mut distinct = Vec::new();
    let number = |key: K| {
        *numbers.entry(key).or_insert_with_key(|key| {
            distinct.push(key.clone());
            distinct.len() as u32 - 1
        })
    };
    (keys.into_iter().map(number).collect(), distinct)
}

/// Adds up `amounts` within each class.
pub(crate) fn class_totals<A: Default + Clone + AddAssign>(
    class_of: &[u32],
    amounts: impl IntoIterator<Item = A>,
) -> Vec<A> {
    let count = class_of.iter().max().map_or(0, |&highest| highest as usize + 1);
    let mut totals = vec![A::default(); count];
    for (&class, amount) in class_of.iter().zip(amounts) {
        totals[class as usize] += amount;
    }
    totals
}

/// Keeps the first of equal items, with the sum of their amounts.
pub(crate) fn add_repeats<T: Ord, A: Default + Clone + AddAssign>(
    mut items: Vec<T>,
    amounts: Vec<A>,
) -> (Vec<T>, Vec<A>) {
    if items.is_sorted_by(|a, b| a < b) {
        return (items, amounts);
    }
    let class_of = classes(&items).0;
    let mut classes = class_of.iter();
    let mut next = 0;
    items.retain(|_| {
        let is_first = classes.next() == Some(&next);
        next += u32::from(is_first);
        is_first
    });
    (items, class_totals(&class_of, amounts))
}

/// Sets of entries that a question cannot tell apart, and that may therefore swap names.
#[derive(Clone, Debug)]
pub(crate) struct Symmetry {
    pub set_of: Vec<u32>,
    pub sets: Vec<Vec<u32>>,
}

impl Symmetry {
    /// Entries with equal keys are in one class.
    pub fn new<K: Ord + Clone>(keys: impl IntoIterator<Item = K>) -> Self {
        let (set_of, distinct) = classes(keys);
        let mut sets = vec![Vec::new(); distinct.len()];
        for (&set, entry) in set_of.iter().zip(0..) {
            sets[set as usize].push(entry);
        }
        Self { set_of, sets }
    }
}
