//! Rows that say which try they came on. The tries in between had no row.

use super::{Log, in_row};
use crate::Error;

/// The most tries that a log's numbers may stand for.
const MAX_TRIES: u64 = 100_000_000;
const GOES_BACK: &str = "the count of tries goes back; sort the rows by it, or if it starts again \
                         at each success, head it \"since last\"";

pub struct Numbered {
    pub number: u64,
    pub row: u64,
    pub setting: u32,
    /// `None` for a row that only says where the count was first watched.
    pub things: Option<Vec<(u32, u64)>>,
}

/// What the numbers mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Numbering {
    /// They only gather rows into drops.
    Groups,
    /// A number that is skipped gave nothing.
    FromTheFirstRow,
    /// So did those before the first.
    FromOne,
    /// Each counts the tries since the row before.
    SinceLast,
}

impl Log {
    /// Makes hauls of each run's rows, which are in the order that the file has them.
    pub(super) fn add_numbered(
        &mut self,
        runs: Vec<Vec<Numbered>>,
        numbering: Numbering,
    ) -> Result<(), Error> {
        let is_newest_first = std::mem::take(&mut self.reversed);
        let mut tries = 0;
        for (run, mut rows) in runs.into_iter().enumerate() {
            let falls = rows.first().map(|row| row.number) > rows.last().map(|row| row.number);
            let is_running = numbering != Numbering::SinceLast;
            if (is_running && falls && rows.is_sorted_by(|a, b| a.number >= b.number))
                || (!is_running && is_newest_first)
            {
                rows.reverse();
            }
            let mut latest = (numbering == Numbering::FromOne).then_some(0);
            for drop in rows.chunk_by(|a, b| is_running && a.number == b.number) {
                let Numbered { number, row, setting, .. } = drop[0];
                let before = latest.replace(number);
                if drop.iter().all(|row| row.things.is_none()) {
                    continue;
                }
                let misses =
                    numbering.misses(before, number).ok_or_else(|| in_row(row, GOES_BACK))?;
                tries += misses + 1;
                if tries > MAX_TRIES {
                    let problem = format!("this makes over {MAX_TRIES} tries; use a tally instead");
                    return Err(in_row(row, problem));
                }
                let things = Vec::from_iter(
                    drop.iter().flat_map(|row| row.things.iter().flatten().copied()),
                );
                let hit = self.add_haul(&things)?;
                let miss = if misses > 0 { self.add_haul(&[])? } else { hit };
                for entry in std::iter::repeat_n(miss, misses as usize).chain([hit]) {
                    self.runs[run].push(entry, row, setting);
                }
            }
        }
        Ok(())
    }
}

impl Numbering {
    /// The tries with no row before the one with `number`. `None` if it is out of order.
    fn misses(self, before: Option<u64>, number: u64) -> Option<u64> {
        match (self, before) {
            (Self::Groups, _) | (Self::FromTheFirstRow, None) => Some(0),
            (Self::SinceLast, _) | (_, None | Some(0)) => Some(number.saturating_sub(1)),
            (_, Some(before)) => number.checked_sub(before + 1),
        }
    }
}
