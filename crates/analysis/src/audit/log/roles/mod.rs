//! What a row holds, and how many draws or drops it stands for.

mod counted;
mod named;
mod names;
mod tries;

use super::options::{Expect, LogOptions};
use super::table::Table;
use super::{Role, Shape, Vocabulary};
use crate::Error;

/// Where a row's things are.
pub enum Things {
    /// All along it.
    AlongLines,
    /// Named in these columns, with how many in another.
    Named { columns: Vec<usize>, count: Option<usize> },
    /// Counted in a column for each, which is headed by its name.
    Counted(Vec<(String, usize)>),
    /// Nowhere: each row is one `prize`, unless a column of `names` says that it was a miss.
    Implied { prize: String, names: Option<usize> },
}

/// What makes one draw or drop.
#[derive(Clone, Copy)]
pub enum Unit {
    /// Each thing.
    Thing,
    /// Each row.
    Row,
    /// The rows with one number in this column.
    Number(usize),
    /// Likewise, but only successes have rows. The column may count from the last of those.
    Success { column: usize, since_last: bool },
    /// Nothing: the rows give totals.
    Tally { tries: Option<usize> },
}

impl Things {
    pub fn columns(&self) -> Vec<(Role, usize)> {
        match self {
            Self::AlongLines => Vec::new(),
            Self::Implied { names, .. } => {
                Vec::from_iter(names.map(|column| (Role::Items, column)))
            }
            Self::Named { columns, count } => {
                let named = columns.iter().map(|&column| (Role::Items, column));
                named.chain(count.map(|column| (Role::Counts, column))).collect()
            }
            Self::Counted(items) => {
                items.iter().map(|&(_, column)| (Role::Counts, column)).collect()
            }
        }
    }
}

impl Unit {
    pub fn column(self) -> Option<(Role, usize)> {
        match self {
            Self::Thing | Self::Row => None,
            Self::Number(column) | Self::Success { column, .. } => Some((Role::Tries, column)),
            Self::Tally { tries } => tries.map(|column| (Role::Tries, column)),
        }
    }

    pub fn shape(self) -> Shape {
        match self {
            Self::Thing => Shape::Draws,
            Self::Row | Self::Number(_) => Shape::Drops,
            Self::Success { since_last, .. } => Shape::Successes { since_last },
            Self::Tally { .. } => Shape::Tally,
        }
    }
}

/// Gives roles to the columns that have none yet.
pub struct Casting<'a> {
    pub table: &'a Table<'a>,
    pub free: Vec<usize>,
    pub by: &'a [usize],
    /// The columns of runs and of inputs, within which a tally lists each item once.
    pub groups: Vec<usize>,
    pub options: &'a LogOptions,
    pub expect: &'a Expect,
    pub vocabulary: &'a Vocabulary<'a>,
}

/// The flag says whether the values are the vocabulary's.
type Cast = (Things, Unit, bool);

impl Casting<'_> {
    /// `given` are the columns of draws that the user named. `record` is one that numbers the drops.
    pub fn roles(mut self, given: Vec<usize>, record: Option<usize>) -> Result<Cast, Error> {
        let count = self.chosen(&self.options.count)?;
        let tries = self.chosen(&self.options.tries)?;
        self.free.retain(|&column| Some(column) != count && Some(column) != tries);
        let tries = if self.options.tries.is_some() {
            tries
        } else {
            record.or_else(|| self.tries_column())
        };
        if given.is_empty()
            && let Some(cast) = self.without_names(count, tries)?
        {
            return Ok(cast);
        }

        let (columns, are_known) = match given[..] {
            [] => self
                .name_column(&self.candidates(tries))
                .map(|(column, known)| (vec![column], known))?,
            [first, ..] => (given, self.name_column(&[first])?.1),
        };
        self.free.retain(|column| !columns.contains(column));
        let tries = tries.filter(|column| !columns.contains(column));
        let count =
            if self.options.count.is_some() { count } else { self.count_column(&columns, tries)? };
        let tries = tries.filter(|&column| Some(column) != count);
        let (count, unit) = self.unit_of_names(&columns, count, tries)?;
        Ok((Things::Named { columns, count }, unit, are_known))
    }

    fn chosen(&self, option: &Option<String>) -> Result<Option<usize>, Error> {
        option
            .as_deref()
            .filter(|&name| name != "none")
            .map(|name| self.table.find(name))
            .transpose()
    }

    fn drop_name(&self) -> Option<&str> {
        self.expect.drop.as_ref().map(|drop| &*drop.name)
    }

    fn wholes(&self) -> impl Iterator<Item = usize> {
        self.free.iter().copied().filter(|&column| self.table.holds_wholes(column))
    }
}
