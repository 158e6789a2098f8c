//! The hooks by which a rule makes its own chain smaller. Games do not need this module.

use crate::{Dice, Step, Table, TableState};
use alloc::collections::BTreeMap;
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
    /// Whether entries that come to the same label may be treated as one.
    pub lump: bool,
    /// Whether states rarer than 1e-320 may be left out.
    pub cut_tails: bool,
}

impl Labels {
    /// Labels that combine as sets of bits.
    pub fn new(of: Vec<u32>) -> Self {
        Self { of, combine: |a, b| a | b, drop: None, lump: true, cut_tails: true }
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
    /// Items with the same number can swap names without changing any answer.
    pub symmetry: Option<Vec<u32>>,
    /// The longest possible waits.
    pub worst: Option<Vec<Option<Worst>>>,
    /// How many past draws settle the odds.
    pub memory: Option<Memory>,
    /// At least this many states can be reached.
    pub states: f64,
}

/// The longest that an item can stay away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Worst {
    /// Other draws between two of it.
    pub drought: u64,
    /// Draws up to and including the first.
    pub wait: u64,
}

/// What the odds of the next draw depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// This many of the latest draws, and nothing else. With 0, even the first draw has the same odds.
    Draws(usize),
    /// Something that no short history reveals.
    Long,
}

/// Where an entry of a lumped table leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target {
    /// The label that it adds.
    pub label: u32,
    /// The table drawn from next, if the draw goes on.
    pub table: Option<usize>,
    /// Keeps it apart from other entries, where they are not to be lumped.
    pub(crate) entry: u32,
}

impl Target {
    pub(crate) fn new(label: u32, table: Option<usize>) -> Self {
        Self { label, table, entry: 0 }
    }
}

/// A rule cut down to what bears on some [`Labels`]. It draws labels.
#[derive(Clone, Debug)]
pub struct Lumped {
    /// Each table comes after all those that it draws from.
    pub tables: Vec<Table<Target>>,
    /// The state of each table.
    pub start: Vec<TableState>,
    /// Where each roll of a drop begins, and how many times it is made. A plain draw is one roll.
    pub rolls: Vec<(Target, u64)>,
    /// As in [`Labels`].
    pub combine: fn(u32, u32) -> u32,
}

impl Lumped {
    /// One table by itself.
    pub fn of_table<T>(table: &Table<T>, state: &TableState, labels: &Labels) -> Self {
        Self::single(table, state, labels).expect("every table can be lumped")
    }

    pub(crate) fn single<M: Lump>(rule: &M, state: &M::State, labels: &Labels) -> Option<Self> {
        let targets = labels.entries(labels.of.iter().map(|&label| Target::new(label, None)));
        let (table, state) = rule.lump(state, &targets);
        Some(Self::new(vec![table], vec![state], vec![(Target::new(0, Some(0)), 1)], labels))
    }

    pub(crate) fn new(
        mut tables: Vec<Table<Target>>,
        start: Vec<TableState>,
        rolls: Vec<(Target, u64)>,
        labels: &Labels,
    ) -> Self {
        for table in tables.iter_mut().zip(&start).filter(|_| labels.cut_tails) {
            if let (Table::Prd(prd), &TableState::Prd(misses)) = table {
                prd.cut_tail(misses);
            }
        }
        Self { tables, start, rolls, combine: labels.combine }
    }

    /// Whether states rarer than 1e-320 were left out, so that worst cases cannot be read from it.
    pub fn is_cut(&self) -> bool {
        self.tables.iter().any(|table| matches!(table, Table::Prd(prd) if prd.is_cut()))
    }

    /// Makes one roll, and returns its label.
    #[inline]
    pub fn roll(&self, from: Target, states: &mut [TableState], dice: &mut impl Dice) -> u32 {
        let Target { mut label, mut table, .. } = from;
        while let Some(number) = table {
            let rule = &self.tables[number];
            let target = rule.items()[rule.step(&mut states[number], dice)];
            label = (self.combine)(label, target.label);
            table = target.table;
        }
        label
    }
}

/// A mechanism that can forget the difference between entries with the same target.
pub(crate) trait Lump: Step {
    fn lump(&self, state: &Self::State, targets: &[Target]) -> (Table<Target>, TableState);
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
