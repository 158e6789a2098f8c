use crate::Named;
use crate::dice::NONE;
use crate::save::{Change, ChangeKind, SavedTable, entries_by_name};
use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

/// The longest `window` or `gap`.
pub(super) const MAX_WINDOW: usize = 100_000;

/// A window up to this long is quicker to search than to index.
const SHORT: usize = 32;

/// The latest draws of a table.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Recent {
    /// Oldest first, with `NONE` in the places not yet filled.
    pub(super) entries: Box<[u32]>,
    /// Nothing has been drawn yet.
    pub(super) fresh: bool,
}

impl Clone for Recent {
    fn clone(&self) -> Self {
        Self { entries: self.entries.clone(), fresh: self.fresh }
    }

    fn clone_from(&mut self, source: &Self) {
        self.entries.clone_from(&source.entries);
        self.fresh = source.fresh;
    }
}

impl Recent {
    /// The last `window` of `past`.
    pub(super) fn new(window: usize, past: &[u32], fresh: bool) -> Self {
        let mut entries = vec![NONE; window];
        for (place, &entry) in entries.iter_mut().rev().zip(past.iter().rev()) {
            *place = entry;
        }
        let mut recent = Self { entries: entries.into(), fresh };
        recent.forget_repeats();
        recent
    }

    #[inline(always)]
    pub(super) fn push(&mut self, entry: usize) {
        push(&mut self.entries, entry);
    }

    pub(super) fn forget(&mut self, entry: usize) {
        for e in self.entries.iter_mut().filter(|e| **e == entry as u32) {
            *e = NONE;
        }
    }

    /// An older mention of an entry changes nothing, since the newer one outlasts it.
    pub(super) fn forget_repeats(&mut self) {
        if self.entries.len() <= SHORT {
            for place in 0..self.entries.len() {
                if self.entries[place + 1..].contains(&self.entries[place]) {
                    self.entries[place] = NONE;
                }
            }
            return;
        }
        let mut seen = BTreeSet::new();
        for e in self.entries.iter_mut().rev().filter(|e| !seen.insert(**e)) {
            *e = NONE;
        }
    }

    /// For each of `entries` entries, the draws until it leaves the window; 0 if it is not in it.
    pub(super) fn cooldowns(&self, entries: usize) -> Vec<u32> {
        let mut cooldowns = vec![0; entries];
        let filled = self.entries.iter().zip(1..).filter(|&(&entry, _)| entry != NONE);
        for (&entry, wait) in filled {
            cooldowns[entry as usize] = wait;
        }
        cooldowns
    }

    pub(super) fn save(&self, items: &[impl Named], saved: &mut SavedTable) {
        let name = |&entry: &u32| items.get(entry as usize).map(Named::name);
        saved.recent = self.entries.iter().map(name).collect();
        saved.fresh = self.fresh;
    }

    pub(super) fn load(
        window: usize,
        items: &[impl Named],
        saved: &SavedTable,
        changes: &mut Vec<Change>,
    ) -> Self {
        if saved.recent.is_empty() {
            return Self::new(window, &[], saved.fresh);
        }
        let known = entries_by_name(items);
        let entry = |name: &Option<String>| {
            let Some(name) = name else { return NONE };
            known.get(name).copied().unwrap_or_else(|| {
                let change = Change::of(name, ChangeKind::Removed, "is no longer an item");
                changes.push(change.called("recent draw"));
                NONE
            })
        };
        let past: Vec<u32> = saved.recent.iter().map(entry).collect();
        Self::new(window, &past, saved.fresh)
    }
}

/// Avoiding the last `window` draws makes entries come round in an order. This is about how many
/// laps it takes to forget that order: for ever, if there is no entry to spare.
pub(super) fn laps_to_reorder(shares: &[f64], window: usize) -> f64 {
    let mut shares = shares.to_vec();
    shares.sort_by(|a, b| b.total_cmp(a));
    match shares.get(window..) {
        Some([last_in_lap, spare @ ..]) if *last_in_lap > 0.0 => {
            let stiffness = 1.0 + (window + 1) as f64 * last_in_lap / spare.iter().sum::<f64>();
            stiffness * stiffness
        }
        _ => f64::INFINITY,
    }
}

#[inline(always)]
pub(super) fn push(window: &mut [u32], entry: usize) {
    let entry = entry as u32;
    // Short windows are spelled out to save a call to memmove.
    match window {
        [] => {}
        [a] => *a = entry,
        [a, b] => (*a, *b) = (*b, entry),
        [a, b, c] => (*a, *b, *c) = (*b, *c, entry),
        [a, b, c, d] => (*a, *b, *c, *d) = (*b, *c, *d, entry),
        _ => {
            window.copy_within(1.., 0);
            window[window.len() - 1] = entry;
        }
    }
}
