use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use serde::{Deserialize, Serialize};

/// What the game has set: the inputs, and the items it has excluded.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Setting {
    /// The value of each input.
    pub inputs: BTreeMap<String, i64>,
    /// The items that count as 0.
    pub excluded: BTreeSet<String>,
}

impl Setting {
    /// Whether there is no input and no exclusion.
    pub fn is_empty(&self) -> bool {
        self.inputs.is_empty() && self.excluded.is_empty()
    }

    /// Adds the exclusions of `more`, and takes its values for the inputs that it has.
    pub fn extend(&mut self, more: &Self) {
        self.inputs.extend(more.inputs.clone());
        self.excluded.extend(more.excluded.clone());
    }
}
