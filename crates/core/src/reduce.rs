//! The hooks by which a rule makes its own chain smaller. Games do not need this module.

use crate::{Dice, Step, Table, TableState};
use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::AddAssign;

/// What a question can tell apart. A draw's mark combines those of its item and of the tables that
/// it passed through.
#[derive(Clone, Debug)]
pub struct Marks {
    /// One mark for each of the rule's items, and then one for each of its groups.
    pub of: Vec<u32>,
    /// Associative, and 0 changes nothing.
    pub combine: fn(u32, u32) -> u32,
    /// The drop whose rolls are made, if not plain draws.
    pub drop: Option<usize>,
    /// Whether entries that come to the same mark may be treated as one.
    pub lump: bool,
    /// Whether states rarer than 1e-320 may be left out.
    pub cut_tails: bool,
}

impl Marks {
    /// Marks that combine as sets of bits.
    pub fn new(of: Vec<u32>) -> Self {
        Self { of, combine: |a, b| a | b, drop: None, lump: true, cut_tails: true }
    }

    /// What a table's entries lead to, as its merge should see them.
    pub(crate) fn entries(&self, outcomes: impl Iterator<Item = Outcome>) -> Vec<Outcome> {
        let apart =
            |(outcome, entry)| Outcome { entry: if self.lump { 0 } else { entry }, ..outcome };
        outcomes.zip(0..).map(apart).collect()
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
    pub twins: Option<Vec<u32>>,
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

/// Where an entry of a merged table leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Outcome {
    /// The mark that it adds.
    pub mark: u32,
    /// The table drawn from next, if the draw goes on.
    pub table: Option<usize>,
    /// Keeps it apart from other entries, where they are not to be lumped.
    pub(crate) entry: u32,
}

impl Outcome {
    pub(crate) fn new(mark: u32, table: Option<usize>) -> Self {
        Self { mark, table, entry: 0 }
    }
}

/// A rule cut down to what bears on some [`Marks`]. It draws marks.
#[derive(Clone, Debug)]
pub struct Merged {
    /// Each table comes after all those that it draws from.
    pub tables: Vec<Table<Outcome>>,
    /// The state of each table.
    pub start: Vec<TableState>,
    /// Where each roll of a drop begins, and how many times it is made. A plain draw is one roll.
    pub rolls: Vec<(Outcome, u64)>,
    /// As in [`Marks`].
    pub combine: fn(u32, u32) -> u32,
}

impl Merged {
    /// One table by itself.
    pub fn of_table<T>(table: &Table<T>, state: &TableState, marks: &Marks) -> Self {
        Self::single(table, state, marks).expect("every table can be merged")
    }

    pub(crate) fn single<M: Merge>(rule: &M, state: &M::State, marks: &Marks) -> Option<Self> {
        let outcomes = marks.entries(marks.of.iter().map(|&mark| Outcome::new(mark, None)));
        let (table, state) = rule.merge(state, &outcomes);
        Some(Self::new(vec![table], vec![state], vec![(Outcome::new(0, Some(0)), 1)], marks))
    }

    pub(crate) fn new(
        mut tables: Vec<Table<Outcome>>,
        start: Vec<TableState>,
        rolls: Vec<(Outcome, u64)>,
        marks: &Marks,
    ) -> Self {
        for table in tables.iter_mut().zip(&start).filter(|_| marks.cut_tails) {
            if let (Table::Prd(prd), &TableState::Prd(misses)) = table {
                prd.cut_tail(misses);
            }
        }
        Self { tables, start, rolls, combine: marks.combine }
    }

    /// Whether states rarer than 1e-320 were left out, so that worst cases cannot be read from it.
    pub fn is_cut(&self) -> bool {
        self.tables.iter().any(|table| matches!(table, Table::Prd(prd) if prd.is_cut()))
    }

    /// Makes one roll, and returns its mark.
    #[inline]
    pub fn roll(&self, from: Outcome, states: &mut [TableState], dice: &mut impl Dice) -> u32 {
        let Outcome { mut mark, mut table, .. } = from;
        while let Some(number) = table {
            let rule = &self.tables[number];
            let outcome = rule.items()[rule.step(&mut states[number], dice)];
            mark = (self.combine)(mark, outcome.mark);
            table = outcome.table;
        }
        mark
    }
}

/// A mechanism that can forget the difference between entries with the same outcome.
pub(crate) trait Merge: Step {
    fn merge(&self, state: &Self::State, outcomes: &[Outcome]) -> (Table<Outcome>, TableState);
}

/// Numbers the distinct keys in order of appearance. Returns each key's number, and the keys.
pub(crate) fn classes<K: Ord + Clone>(keys: impl IntoIterator<Item = K>) -> (Vec<u32>, Vec<K>) {
    let (mut numbers, mut distinct) = (BTreeMap::new(), Vec::new());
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
    class_of.iter().zip(amounts).for_each(|(&class, amount)| totals[class as usize] += amount);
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
    let (mut classes, mut next) = (class_of.iter(), 0);
    items.retain(|_| {
        let is_first = classes.next() == Some(&next);
        next += u32::from(is_first);
        is_first
    });
    (items, class_totals(&class_of, amounts))
}

/// Sets of entries that a question cannot tell apart, and that may therefore swap names.
#[derive(Clone, Debug)]
pub(crate) struct Twins {
    pub set_of: Vec<u32>,
    pub sets: Vec<Vec<u32>>,
}

impl Twins {
    /// Entries with equal keys are twins.
    pub fn new<K: Ord + Clone>(keys: impl IntoIterator<Item = K>) -> Self {
        let (set_of, distinct) = classes(keys);
        let mut sets = vec![Vec::new(); distinct.len()];
        set_of.iter().zip(0..).for_each(|(&set, entry)| sets[set as usize].push(entry));
        Self { set_of, sets }
    }
}
