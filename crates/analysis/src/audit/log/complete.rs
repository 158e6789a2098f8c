//! Fills in what a log's rows only imply: its tries, and its misses.

use super::run::Run;
use super::{Expect, Form, Log, Tally};
use crate::Error;
use fairdraw_spec::flags::flag;

/// The most tries in all of a log's tallies.
const MAX_TRIES: u64 = 1_000_000_000_000_000;
/// What a try with no row is called, where no spec names it.
pub const MISS: &str = "miss";

impl Log {
    /// Works out the tries of each tally that did not give them. One that did may leave things out.
    pub(super) fn with_tallies(
        mut self,
        mut tallies: Vec<Tally>,
        expect: &Expect,
    ) -> Result<Self, Error> {
        let bare_drop = expect.drop.as_ref().filter(|drop| !drop.has_quantities);
        let size =
            if expect.drop.is_some() { bare_drop.and_then(|drop| drop.size) } else { Some(1) };
        for tally in &mut tallies {
            let total = tally.amounts.values().copied().fold(0, u64::saturating_add);
            match (size, tally.tries) {
                (Some(size), 0) if total.is_multiple_of(size) => tally.tries = total / size,
                (_, 0) if total > 0 => {
                    return Err(Error::new(
                        "this tally does not say how many drops it is of; add a row such as \
                         \"kills, 500\", or a column headed kills",
                    ));
                }
                (Some(1), tries) if total > tries => {
                    return Err(Error::new(format!(
                        "the counts come to {total}, which is more than the {tries} tries"
                    )));
                }
                (_, tries) if !expect.is_strict && total < tries => {
                    *tally.amounts.entry(self.add_value(MISS, 0)?).or_default() += tries - total;
                }
                (_, tries) => {
                    self.is_partial |= size.is_none_or(|size| total != size.saturating_mul(tries))
                }
            }
        }
        let tries = tallies.iter().map(|tally| tally.tries).fold(0, u64::saturating_add);
        if tries > MAX_TRIES.min(usize::MAX as u64) {
            return Err(Error::new("this tally has too many tries to count"));
        }
        tallies.retain(|tally| tally.tries > 0);
        Ok(Self { tallies, ..self })
    }

    /// For a log of hauls. One with no success at all is a log of the spec's one prize.
    pub(super) fn completed(mut self, expect: &Expect) -> Result<Self, Error> {
        if !expect.is_strict {
            return self.into_draws();
        }
        if self.is_partial && self.values.is_empty() {
            let unknown = || {
                Error::new(format!(
                    "no item came, so say which was hoped for with {}",
                    flag("--seen")
                ))
            };
            self.add_value(expect.prize.as_ref().ok_or_else(unknown)?, 0)?;
        }
        Ok(self)
    }

    /// A log of successes as plain draws, with a value for its misses.
    fn into_draws(mut self) -> Result<Self, Error> {
        let miss = self.add_value(MISS, 0)?;
        let hauls = std::mem::take(&mut self.hauls);
        for run in self.runs.values_mut() {
            let mut draws = Run::default();
            for (haul, row) in run.entries() {
                let first = hauls[haul as usize].first();
                draws.push(first.map_or(miss, |&(value, _)| value), row, 0);
            }
            *run = draws;
        }
        Ok(Self { form: Form::Draws, is_partial: false, ..self })
    }
}
