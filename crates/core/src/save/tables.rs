use super::Hex;
use super::fields::Fields;
use super::renames::Pairs;
use crate::Named;
use crate::digest::Digest;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use serde::{Deserialize, Serialize, Serializer};

/// Each table's saved state, under its name.
pub type Tables = BTreeMap<String, SavedTable>;

/// One table's part of a [`Save`](crate::Save).
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedTable {
    pub(crate) kind: String,
    /// Of the table's definition. While it matches, `layout` is valid and the draws are the same.
    fingerprint: Hex<8>,
    #[serde(default)]
    pub(crate) counters: BTreeMap<String, i64>,
    /// The latest draws, oldest first.
    #[serde(default)]
    pub(crate) recent: Vec<Option<String>>,
    /// Whether the very first draw, where that is special, is still to come.
    #[serde(default)]
    pub(crate) fresh: bool,
    #[serde(default)]
    pub(crate) layout: Vec<u32>,
    /// Why it could not be loaded again.
    #[serde(skip)]
    pub(crate) fault: Option<&'static str>,
}

impl Serialize for SavedTable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = Fields::new(serializer, "SavedTable", 6)?;
        fields.add("kind", &self.kind)?;
        fields.add("fingerprint", &self.fingerprint)?;
        fields.add_unless(self.counters.is_empty(), "counters", &self.counters)?;
        fields.add_unless(self.recent.is_empty(), "recent", &self.recent)?;
        fields.add_unless(!self.fresh, "fresh", &self.fresh)?;
        fields.add_unless(self.layout.is_empty(), "layout", &self.layout)?;
        fields.end()
    }
}

impl SavedTable {
    pub(crate) fn new(kind: &str, fingerprint: u64) -> Self {
        Self { kind: kind.into(), fingerprint: fingerprint.into(), ..Self::default() }
    }

    pub(crate) fn was_made_under(&self, fingerprint: u64) -> bool {
        self.fingerprint == fingerprint.into()
    }

    /// The saved counter for each of `names`, where those start at 0 and only go up.
    pub(crate) fn counts(&self, names: &[impl Named]) -> Vec<u64> {
        let count = |name: String| self.counters.get(&name).copied().unwrap_or(0);
        let counts = names.iter().map(Named::name).map(count);
        counts.map(|count| count.clamp(0, 1 << 53).cast_unsigned()).collect()
    }

    pub(super) fn mentions(&self, name: &str) -> bool {
        self.counters.contains_key(name) || self.recent.iter().flatten().any(|draw| draw == name)
    }

    pub(super) fn rename(&mut self, pairs: &Pairs) {
        if pairs.0.is_empty() {
            return;
        }
        let renamed = pairs.exchanger();
        self.counters = self.counters.iter().map(|(name, &value)| (renamed(name), value)).collect();
        self.recent.iter_mut().flatten().for_each(|name| *name = renamed(name));
    }

    /// Whether draws leave no trace in it, as in a table of weights.
    pub(super) fn is_stateless(&self) -> bool {
        self.counters.is_empty() && self.recent.is_empty() && !self.fresh && self.layout.is_empty()
    }

    /// Whether this has all that `other` has.
    pub(crate) fn holds(&self, other: &Self) -> bool {
        other.counters.iter().all(|(name, value)| self.counters.get(name) == Some(value))
            && (&self.recent, self.fresh) == (&other.recent, other.fresh)
            // Comparing the slices calls `memcmp`, which is very slow on empty ones.
            && self.layout.iter().eq(&other.layout)
    }

    pub(super) fn digest(&self, digest: &mut Digest) {
        digest.bytes(self.kind.as_bytes()).number(u64::from_be_bytes(self.fingerprint.0));
        digest.named_numbers(&self.counters).number(self.recent.len() as u64);
        for name in &self.recent {
            match name {
                Some(name) => digest.bytes(name.as_bytes()),
                None => digest.number(u64::MAX),
            };
        }
        digest.number(self.fresh.into()).numbers(self.layout.iter().map(|&slot| slot.into()));
    }
}
