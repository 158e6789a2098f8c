use alloc::format;
use alloc::string::{String, ToString};
use core::fmt::{self, Display};
use serde::Serialize;

/// One way in which a save did not fit the rule that loaded it. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Change {
    /// What happened.
    pub kind: ChangeKind,
    /// The table in which it happened, if any.
    pub table: Option<String>,
    /// The item, counter, input or drop, unless the change is to a whole table or level.
    pub name: Option<String>,
    /// How much of a count no longer counts in play.
    pub lost: u64,
    /// The same in words.
    pub text: String,
}

/// What a [`Change`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ChangeKind {
    /// Its definition is not the one that the save was made under.
    Edited,
    /// The save has nothing for it, so it starts afresh.
    Added,
    /// The rule has no place for it, so the save carries it along.
    Removed,
    /// The same, for a name that is listed as retired.
    Retired,
    /// It has the state of a former name.
    Renamed,
    /// It has the state that the save had been carrying along.
    Restored,
    /// It cannot have its value, and has the nearest that it can.
    Moved,
    /// A count is past its cap, so the prize comes next.
    Due,
}

impl ChangeKind {
    /// Its name in lower case, as in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Edited => "edited",
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Retired => "retired",
            Self::Renamed => "renamed",
            Self::Restored => "restored",
            Self::Moved => "moved",
            Self::Due => "due",
        }
    }
}

impl Change {
    pub(crate) fn new(kind: ChangeKind, text: impl Display) -> Self {
        Self { kind, table: None, name: None, lost: 0, text: text.to_string() }
    }

    /// A change whose sentence opens with a name.
    pub(crate) fn of(name: impl Display, kind: ChangeKind, text: impl Display) -> Self {
        let name = name.to_string();
        let change = Self::new(kind, format!("{name:?} {text}"));
        Self { name: Some(name), ..change }
    }

    /// A change to a whole table.
    pub(crate) fn of_table(table: &str, kind: ChangeKind, text: impl Display) -> Self {
        Self { table: Some(table.into()), ..Self::new(kind, format!("table {table:?} {text}")) }
    }

    /// Says what the name is: an input, say.
    pub(crate) fn called(self, noun: &str) -> Self {
        Self { text: format!("the {noun} {}", self.text), ..self }
    }

    pub(crate) fn in_table(self, table: &str) -> Self {
        Self {
            table: Some(table.into()),
            text: format!("in table {table:?}, {}", self.text),
            ..self
        }
    }

    pub(crate) fn losing(self, lost: u64) -> Self {
        Self { lost, ..self }
    }
}

impl Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
