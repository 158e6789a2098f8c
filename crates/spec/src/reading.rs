//! How a sheet is to be read, and how it was.

use crate::Error;
use crate::keys::{keys, read};
use crate::text::{and_list, grouped};
use indexmap::IndexSet;
use serde::Serialize;
use serde_json::{Map, Value};
use std::collections::HashMap;
use std::fmt::{self, Display};

keys! {
    /// What a sheet leaves open. A column is named by its header, or by its number from 1.
    #[derive(Default, Eq)]
    #[serde(default)]
    pub struct ReadOptions {
        /// The one tab of a workbook to read.
        pub sheet: Option<String>,
        /// What chances mean where they do not total 100%.
        pub pick: Option<Pick>,
        /// The column of items.
        pub item: Option<String>,
        /// The column of weights.
        pub weight: Option<String>,
        /// The column of chances.
        pub chance: Option<String>,
        /// The column that says which table or monster a row belongs to.
        pub table: Option<String>,
        /// The column of how many of the item come.
        pub quantity: Option<String>,
        /// The column of the least quantity.
        pub min: Option<String>,
        /// The column of the greatest quantity.
        pub max: Option<String>,
        /// The column of how many times a table is rolled.
        pub rolls: Option<String>,
        /// Columns that gate a row by an input, from their value up; or down, if headed "max".
        #[serde(deserialize_with = "one_or_several")]
        #[cfg_attr(feature = "schema", schemars(with = "Columns"))]
        pub when: Vec<String>,
        /// Columns of tags.
        #[serde(deserialize_with = "one_or_several")]
        #[cfg_attr(feature = "schema", schemars(with = "Columns"))]
        pub tags: Vec<String>,
        /// Columns to pass over.
        #[serde(deserialize_with = "one_or_several")]
        #[cfg_attr(feature = "schema", schemars(with = "Columns"))]
        pub ignore: Vec<String>,
    }

    /// How the rows of a table of chances are rolled.
    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum Pick {
        /// One row comes, or else nothing does.
        One,
        /// Every row is rolled on its own.
        Each,
    }

    #[serde(untagged, expecting = "expected a column's name, or several in brackets")]
    enum Columns {
        One(String),
        Several(Vec<String>),
    }
}

fn one_or_several<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    Ok(match serde::Deserialize::deserialize(from)? {
        Columns::One(name) => vec![name],
        Columns::Several(names) => names,
    })
}

impl ReadOptions {
    /// From pairs such as `("pick", "each")`. The keys `when`, `tags` and `ignore` may be repeated.
    pub fn from_pairs<'a>(
        pairs: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self, Error> {
        let mut keys = Map::new();
        for (key, value) in pairs {
            if matches!(key, "when" | "tags" | "ignore") {
                let values = keys.entry(key).or_insert(Value::Array(Vec::new()));
                values.as_array_mut().expect("it is a list").push(value.into());
            } else if keys.insert(key.into(), value.into()).is_some_and(|earlier| earlier != value)
            {
                return Err(Error::new(format!("{key:?} is given twice; keep one value")));
            }
        }
        Ok(read(keys.into(), &[])?)
    }
}

/// What is unclear about a sheet, and the answers that would settle it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Doubt {
    /// In words, with its place.
    pub problem: String,
    /// Each is one way to read it.
    pub choices: Vec<Choice>,
}

/// One of the [`ReadOptions`]. It prints as it is typed in a shell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Choice {
    /// Such as `pick`.
    pub key: &'static str,
    /// Such as `each`.
    pub value: String,
    /// What it means, in a few words.
    pub label: String,
}

impl Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { key, value, .. } = self;
        let is_plain = value.chars().all(|c| c.is_alphanumeric() || c == '_');
        let quote = if is_plain { "" } else { "'" };
        write!(f, "--read {quote}{key}={value}{quote}")
    }
}

/// How a sheet was read. It prints as a sentence or two.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// The file's name.
    pub file: String,
    /// The tabs that were read.
    pub tabs: IndexSet<String>,
    /// Those that are hidden, or hold no table.
    pub tabs_passed_over: Vec<String>,
    /// The header of each column that was used, and what it was taken for.
    pub used: IndexSet<(String, &'static str)>,
    /// The headers of the other columns.
    pub ignored: IndexSet<String>,
    /// What bare chances were taken for, if there are any.
    pub bare_chances: Option<&'static str>,
    /// The rows that give entries.
    pub rows: usize,
    /// How many were found.
    pub tables: usize,
    /// How many different ones were found.
    pub items: usize,
    /// The place in the sheet of each table, drop and entry, by its keys in the spec.
    pub(crate) origins: HashMap<Vec<String>, String>,
}

impl Reading {
    /// Where in the sheet the value under these keys comes from.
    pub(crate) fn origin(&self, path: &[String]) -> Option<&String> {
        (0..=path.len()).rev().find_map(|length| self.origins.get(&path[..length]))
    }
}

fn quoted<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    and_list(names.into_iter().map(|name| format!("{name:?}")))
}

fn counted(count: usize, thing: &str) -> String {
    format!("{} {thing}{}", grouped(&count.to_string()), if count == 1 { "" } else { "s" })
}

impl Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Read {} of {}", counted(self.rows, "row"), self.file)?;
        if !self.tabs.is_empty() {
            write!(f, " ({})", quoted(&self.tabs))?;
        }
        let used: Vec<_> =
            self.used.iter().map(|(title, role)| format!("{title} as {role}")).collect();
        let found = format!("{} in {}", counted(self.items, "item"), counted(self.tables, "table"));
        write!(f, ": {found}, with {}.", used.join(", "))?;
        if let Some(unit) = self.bare_chances {
            write!(f, " Bare chances are {unit}.")?;
        }
        if !self.ignored.is_empty() {
            write!(f, " Columns ignored: {}.", and_list(&self.ignored))?;
        }
        if !self.tabs_passed_over.is_empty() {
            write!(f, " Tabs passed over: {}.", quoted(&self.tabs_passed_over))?;
        }
        Ok(())
    }
}
