use super::{Bag, BagState};
use crate::digest::Digest;
use crate::kinds::recent::Recent;
use crate::save::{Change, ChangeKind, Persist, SavedTable, entries_by_name};
use crate::{Error, Named, Step};
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

impl<T> Bag<T> {
    /// Whether the rest of a bagful can be drawn by this bag's rule.
    fn can_go_on(&self, state: &BagState) -> bool {
        match &self.even {
            _ if state.urn.left() <= self.stock.refill_at => false,
            Some(even) => even.can_finish(self.counts(), &self.drawn(state)),
            None => self.gap == 0 || self.playable(state).iter().any(|&count| count > 0),
        }
    }
}

impl<T: Named> Persist for Bag<T> {
    fn kind(&self) -> &'static str {
        "bag"
    }

    fn fingerprint(&self, digest: &mut Digest) {
        digest.numbers(self.stock.counts().iter().copied());
        digest.number(self.stock.refill_at).number(self.gap as u64);
        if let Some(first) = &self.first {
            first.fingerprint(digest);
        }
        if !self.resets.is_empty() {
            digest.text("reset_by").numbers(self.resets.iter().map(|&resets| resets.into()));
        }
        if self.even.is_some() {
            digest.text("even");
        }
    }

    /// Each item's counter is how many of it this bagful has given.
    fn save(&self, state: &BagState, saved: &mut SavedTable) {
        let names = self.items.iter().map(Named::name);
        saved.counters = names.zip(self.drawn(state).into_iter().map(u64::cast_signed)).collect();
        saved.layout = state.urn.order();
        state.recent.save(&self.items, saved);
    }

    fn load(&self, saved: &SavedTable, changes: &mut Vec<Change>) -> Result<BagState, Error> {
        let drawn = saved.counts(&self.items).into_iter().zip(self.stock.counts());
        let drawn: Vec<u64> = drawn.map(|(drawn, &count)| drawn.min(count)).collect();
        let mut recent = Recent::load(self.gap, &self.items, saved, changes);
        recent.fresh &= self.first.is_some() && drawn.iter().all(|&count| count == 0);
        if recent.fresh {
            return Ok(self.start());
        }
        let mut state = self.state(&drawn, recent);
        if !self.can_go_on(&state) {
            let text = "the bagful cannot go on, so a new one starts";
            changes.push(Change::new(ChangeKind::Moved, text));
            let mut state = self.state(&vec![0; drawn.len()], state.recent);
            state.urn.refilled = true;
            return Ok(state);
        }
        if !saved.layout.is_empty() {
            let wrong = || Error::at("layout", "this does not match the counters");
            state.urn = state.urn.in_order(&self.stock, &saved.layout).ok_or_else(wrong)?;
        }
        Ok(state)
    }

    /// What was drawn beyond what this bag holds stays drawn until the bagful ends.
    fn still_carried(
        &self,
        state: &BagState,
        _: &SavedTable,
        mut carried: BTreeMap<String, i64>,
    ) -> BTreeMap<String, i64> {
        let entries = entries_by_name(&self.items);
        carried.retain(|name, drawn| {
            let held = entries.get(name).map_or(0, |&entry| self.counts()[entry as usize]);
            !state.urn.refilled && *drawn > held.cast_signed()
        });
        carried
    }
}
