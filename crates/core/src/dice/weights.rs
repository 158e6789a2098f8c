use super::Played;
use crate::digest::Digest;
use crate::ratio::exact_amounts;
use crate::ratio::{share, without_common_factor};
use crate::reduce::add_repeats;
use crate::{Error, Ratio};
use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::fmt::{Debug, Display};
use dashu_base::{BitTest, DivRem};
use dashu_int::UBig;
use rand_core::Rng;

/// The most entries in one table.
pub const MAX_ENTRIES: usize = 1 << 22;

/// Exact weights, ready to be drawn from in constant time.
///
/// The played form is an alias table: a roll picks a column, and the rest of its bits pick one of
/// the column's two entries. Where those bits tie with the column's cut, more are read.
#[derive(Clone, Debug)]
pub struct Weights {
    pub(super) columns: Box<[Column]>,
    roll_bits: u32,
    /// For each column, the part of `total` by which its true cut exceeds the rounded one.
    ties: Box<[UBig]>,
    pub(crate) exact: Box<[UBig]>,
    pub(super) total: UBig,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Column {
    /// Rolls below this give the first entry. Its low bits are the column's number.
    cut: u32,
    entries: [u32; 2],
}

impl Weights {
    /// Splits pairs of an item and its weight. Repeats add up. Refuses a negative weight, and all 0.
    pub fn split<T: Ord + Debug>(
        items: impl IntoIterator<Item = (T, impl TryInto<Ratio, Error: Display>)>,
    ) -> Result<(Vec<T>, Self), Error> {
        let (items, amounts): (Vec<T>, Vec<Ratio>) = exact_amounts(items)?.into_iter().unzip();
        check_amounts(&items, |entry| amounts[entry].cmp(&Ratio::ZERO))?;
        let exact = Ratio::lowest_terms(&amounts).map_err(|error| error.under("items"))?;
        let (items, exact) = add_repeats(items, exact);
        Ok((items, Self::from_whole(exact)))
    }

    /// Vose's construction, in whole numbers. At least one weight is positive.
    pub(crate) fn from_whole(exact: Vec<UBig>) -> Self {
        Self::with_columns(exact, 1)
    }

    pub(super) fn with_columns(exact: Vec<UBig>, at_least: usize) -> Self {
        let exact = without_common_factor(exact);
        let total: UBig = exact.iter().sum();
        let mut entries: Vec<u32> =
            (0..exact.len() as u32).filter(|&entry| !exact[entry as usize].is_zero()).collect();
        let width = entries.len().max(at_least).next_power_of_two();
        let column_bits = width.ilog2();
        // Ten bits beyond the column's number make a tie rare.
        let roll_bits = [16, 21, 32].into_iter().find(|&n| n >= column_bits + 10).unwrap_or(32);

        let mut heights: Vec<UBig> = entries.iter().map(|&e| &exact[e as usize] * width).collect();
        heights.resize(width, UBig::ZERO);
        entries.resize(width, entries[0]);
        let mut aliases = entries.clone();
        let (mut short, mut tall): (Vec<_>, Vec<_>) = (0..width).partition(|&c| heights[c] < total);
        while let (Some(column), Some(&donor)) = (short.pop(), tall.last()) {
            aliases[column] = entries[donor];
            heights[donor] = &heights[donor] + &heights[column] - &total;
            if heights[donor] < total {
                short.extend(tall.pop());
            }
        }

        let column = |(number, height): (usize, UBig)| {
            // A full column is its own alias, so any cut will do.
            let scaled = (height % &total) << (roll_bits - column_bits) as usize;
            let (cut, tie) = scaled.div_rem(&total);
            let cut = u32::try_from(cut).expect("below 2^32") << column_bits | number as u32;
            (Column { cut, entries: [entries[number], aliases[number]] }, tie)
        };
        let (columns, ties): (Vec<_>, Vec<_>) = heights.into_iter().enumerate().map(column).unzip();
        Self { columns: columns.into(), roll_bits, ties: ties.into(), exact: exact.into(), total }
    }

    /// Each entry's share of the total.
    pub fn shares(&self) -> Vec<f64> {
        self.exact.iter().map(|weight| share(weight, &self.total)).collect()
    }

    /// The same weights with only some entries left, if any of those can come.
    pub(crate) fn only(&self, keep: impl Fn(usize) -> bool) -> Option<Self> {
        let kept = |(entry, weight): (usize, &UBig)| weight * u8::from(keep(entry));
        let exact: Vec<UBig> = self.exact.iter().enumerate().map(kept).collect();
        exact.iter().any(|weight| !weight.is_zero()).then(|| Self::from_whole(exact))
    }

    /// The same draws from the same luck, with each entry given a `name` below `names`.
    pub(crate) fn renamed(&self, names: usize, name: impl Fn(usize) -> usize) -> Self {
        let mut exact = alloc::vec![UBig::ZERO; names];
        for (entry, weight) in self.exact.iter().enumerate() {
            exact[name(entry)] += weight;
        }
        let renamed = |&Column { cut, entries }: &Column| Column {
            cut,
            entries: entries.map(|entry| name(entry as usize) as u32),
        };
        Self {
            columns: self.columns.iter().map(renamed).collect(),
            roll_bits: self.roll_bits,
            ties: self.ties.clone(),
            exact: exact.into(),
            total: self.total.clone(),
        }
    }

    pub(crate) fn fingerprint(&self, digest: &mut Digest) {
        digest.number(self.exact.len() as u64);
        for weight in &self.exact {
            digest.text(weight);
        }
    }

    pub(crate) fn possible(&self) -> impl Iterator<Item = usize> {
        (0..self.exact.len()).filter(|&entry| !self.exact[entry].is_zero())
    }

    pub(super) fn options(&self) -> impl Iterator<Item = (usize, f64)> {
        self.possible().map(|entry| (entry, share(&self.exact[entry], &self.total)))
    }

    fn total_among(&self, is_open: &dyn Fn(usize) -> bool) -> UBig {
        self.possible().filter(|&entry| is_open(entry)).map(|entry| &self.exact[entry]).sum()
    }

    /// The chance of an open entry.
    pub(crate) fn share_among(&self, entry: usize, is_open: &dyn Fn(usize) -> bool) -> Ratio {
        let total = Ratio::whole(self.total_among(is_open));
        Ratio::whole(self.exact[entry].clone())
            .checked_div(&total)
            .expect("some open entry has weight")
    }

    pub(super) fn options_among(
        &self,
        is_open: &dyn Fn(usize) -> bool,
    ) -> impl Iterator<Item = (usize, f64)> {
        let total = self.total_among(is_open);
        let open = self.possible().filter(|&entry| is_open(entry));
        open.map(move |entry| (entry, share(&self.exact[entry], &total)))
    }

    /// Rolls again a few times. If the open entries weigh too little for that, each in turn gets
    /// its share of what is left. Either way, their odds are in proportion to their weights.
    pub(super) fn play_among(
        &self,
        is_open: &dyn Fn(usize) -> bool,
        dice: &mut Played<impl Rng>,
    ) -> usize {
        const TRIES: usize = 16;
        if let Some(entry) = (0..TRIES).map(|_| self.play(dice)).find(|&entry| is_open(entry)) {
            return entry;
        }
        let mut left = self.total_among(is_open);
        let wins = |&entry: &usize| {
            let has_won = wins_tie(&self.exact[entry], &left, dice);
            left -= &self.exact[entry];
            has_won
        };
        self.possible()
            .filter(|&entry| is_open(entry))
            .find(wins)
            .expect("the last has all that is left")
    }

    #[inline(always)]
    pub(super) fn play(&self, dice: &mut Played<impl Rng>) -> usize {
        let roll = dice.bits(self.roll_bits) as u32;
        let number = roll as usize & (self.columns.len() - 1);
        self.columns[number].entry(roll, move || self.settle_tie(number, dice))
    }

    #[cold]
    pub(super) fn settle_tie(&self, column: usize, dice: &mut Played<impl Rng>) -> usize {
        let has_won = wins_tie(&self.ties[column], &self.total, dice);
        self.columns[column].entries[usize::from(!has_won)] as usize
    }
}

impl Column {
    #[inline(always)]
    pub fn entry(self, roll: u32, settle_tie: impl FnOnce() -> usize) -> usize {
        if roll == self.cut {
            core::hint::cold_path();
            return settle_tie();
        }
        core::hint::select_unpredictable(roll < self.cut, self.entries[0], self.entries[1]) as usize
    }
}

/// True `part` times in `total`. Rolls a number below `total` from its top bit down, only as far as
/// it takes to compare it with both.
#[inline(always)]
fn wins_tie(part: &UBig, total: &UBig, dice: &mut Played<impl Rng>) -> bool {
    loop {
        let mut to_part = Ordering::Equal;
        let mut to_total = Ordering::Equal;
        for place in (0..total.bit_len()).rev() {
            let bit = dice.bits(1) == 1;
            to_part = to_part.then(bit.cmp(&part.bit(place)));
            to_total = to_total.then(bit.cmp(&total.bit(place)));
            if to_part.is_ne() && to_total.is_ne() {
                break;
            }
        }
        if to_total.is_lt() {
            return to_part.is_lt();
        }
    }
}

/// Refuses a list of items from which nothing could be drawn, given the sign of each amount.
pub(super) fn check_amounts<T: Debug>(
    items: &[T],
    sign: impl Fn(usize) -> Ordering,
) -> Result<(), Error> {
    let problem = if items.is_empty() {
        "there are no items; list at least one".into()
    } else if items.len() > MAX_ENTRIES {
        format!("there are {} items, and the limit is {MAX_ENTRIES}", items.len())
    } else if let Some(entry) = (0..items.len()).find(|&entry| sign(entry).is_lt()) {
        format!("{:?} has a negative amount; use 0 for an item that never comes", items[entry])
    } else if (0..items.len()).all(|entry| sign(entry).is_eq()) {
        format!("every amount is 0, so nothing can come; give one to {:?}, say", items[0])
    } else {
        return Ok(());
    };
    Err(Error::at("items", problem))
}
