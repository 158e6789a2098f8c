//! Whether a bag with a `gap` can still be finished.
//!
//! Write the draws to come as `laps × (gap + 1) + tail`, with `tail` from 1 to `gap + 1`. An entry
//! can fill one place in each lap, and one in the tail if it is free in time. The bag can be
//! finished exactly when these places add up to the draws to come.

use crate::dice::NONE;

struct Laps {
    laps: u64,
    tail: u64,
}

impl Laps {
    fn new(draws: u64, gap: usize) -> Self {
        let laps = draws.saturating_sub(1) / (gap as u64 + 1);
        Self { laps, tail: draws - laps * (gap as u64 + 1) }
    }

    /// The places that `counts` can fill in the laps, and how many entries have more to give.
    fn supply(&self, counts: impl Iterator<Item = u64>) -> (u64, u64) {
        counts.fold((0, 0), |(filled, spare), count| {
            (filled + count.min(self.laps), spare + u64::from(count > self.laps))
        })
    }
}

/// What is left of each entry, or 0 if drawing it next would break the gap, now or later.
/// `draws` counts that next draw, and `recent` is the last `gap` draws.
pub(super) fn playable<'a>(
    left: impl Fn(usize) -> u64 + Clone + 'a,
    entries: usize,
    recent: &'a [u32],
    draws: u64,
) -> impl Iterator<Item = u64> + Clone + 'a {
    let after = Laps::new(draws - 1, recent.len());
    let (filled, spare) = after.supply((0..entries).map(&left));
    // The entries that would still be cooling down when the tail of the first lap is over.
    let late = recent.iter().skip(after.tail as usize).filter(|&&entry| entry != NONE);
    let spare = spare - late.filter(|&&entry| left(entry as usize) > after.laps).count() as u64;
    let drawn_is_late = recent.len() as u64 >= after.tail;
    (0..entries).map(move |entry| {
        let count = left(entry);
        if count == 0 || recent.contains(&(entry as u32)) {
            return 0;
        }
        let loses_spare = count == after.laps + 1 || (count > after.laps && drawn_is_late);
        let places = filled - u64::from(count <= after.laps)
            + after.tail.min(spare - u64::from(loses_spare));
        if places >= draws - 1 { count } else { 0 }
    })
}

/// Whether the laps after the next draw have a place for all `most` copies of any entry.
pub(super) fn has_room(most: u64, draws: u64, gap: usize) -> bool {
    most <= Laps::new(draws - 1, gap).laps
}

/// Whether a bagful of `draws` can be dealt from `counts`, however the one before it ended.
pub(super) fn always_finishes(counts: &[u64], draws: u64, gap: usize) -> bool {
    let laps = Laps::new(draws, gap);
    let (filled, spare) = laps.supply(counts.iter().copied());
    // At worst, the last bagful ended on entries that this one needs for its tail.
    let in_time = spare.saturating_sub(gap as u64 + 1 - laps.tail);
    filled + laps.tail.min(in_time) >= draws
}
