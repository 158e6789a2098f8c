//! What a row holds, and how many draws or drops it stands for.

use super::options::{Expect, LogOptions};
use super::table::{Table, looks_drawn};
use super::words::{self, whole};
use super::{Role, Shape, Vocabulary};
use crate::Error;
use fairdraw_spec::grid::cell;
use std::collections::HashSet;

/// Where a row's things are.
pub enum Things {
    /// All along it.
    AlongLines,
    /// Named in these columns, with how many in another.
    Named { columns: Vec<usize>, count: Option<usize> },
    /// Counted in a column for each, which is headed by its name.
    Counted(Vec<(String, usize)>),
    /// Nowhere: each row is one of this.
    Implied(String),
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
            Self::AlongLines | Self::Implied(_) => Vec::new(),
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

impl Casting<'_> {
    /// `given` are the columns of draws that the user named. The flag says whether the values are
    /// the vocabulary's.
    pub fn roles(mut self, given: Vec<usize>) -> Result<(Things, Unit, bool), Error> {
        let count = self.chosen(&self.options.count)?;
        let tries = self.chosen(&self.options.tries)?;
        self.free.retain(|&column| Some(column) != count && Some(column) != tries);
        let tries = tries.or_else(|| self.options.tries.is_none().then(|| self.tries_column())?);
        if given.is_empty() && count.is_none() {
            let (items, are_known) = self.item_columns(tries);
            if !items.is_empty() {
                let unit = self.unit_of_counts(&items, tries)?;
                return Ok((Things::Counted(items), unit, are_known));
            }
            if let Some((prize, unit)) = self.bare_successes(tries) {
                return Ok((Things::Implied(prize), unit, true));
            }
        }

        let (columns, are_known) = match given[..] {
            [] => self
                .draw_column(&self.candidates(tries))
                .map(|(column, known)| (vec![column], known))?,
            [first, ..] => (given, self.draw_column(&[first])?.1),
        };
        self.free.retain(|column| !columns.contains(column));
        let tries = tries.filter(|column| !columns.contains(column));
        let count = count.or_else(|| {
            self.options.count.is_none().then(|| self.count_column(&columns, tries))?
        });
        let (count, unit) =
            self.unit_of_names(&columns, count, tries.filter(|&column| Some(column) != count))?;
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

    /// A running count is preferred, and then one that says how many, to one that starts again.
    fn tries_column(&self) -> Option<usize> {
        let headed = |test: &dyn Fn(&str) -> bool| {
            let is_own = |title: &str| {
                test(title) && !words::names_counts(title) && self.vocabulary.place(title).is_none()
            };
            self.wholes().find(|&column| is_own(self.table.title(column)))
        };
        let drop = self.drop_name();
        let since_last = headed(&words::names_tries_since_last);
        since_last
            .filter(|&column| self.skips_tries(column, true))
            .or_else(|| headed(&|title| words::names_tries(title, drop)))
            .or_else(|| headed(&|title| words::names_a_try(title, drop)))
    }

    /// Whether most rows come after tries that have none.
    fn skips_tries(&self, column: usize, since_last: bool) -> bool {
        let numbers =
            Vec::from_iter(self.table.cells(column).filter_map(whole).map(|number| number as i64));
        let mut steps = self.table.steps(column, self.by);
        // A pity count that goes up row by row belongs to a full log.
        if since_last && self.table.is_index(column, self.by) {
            return false;
        }
        steps.retain(|&step| step != 0);
        let gaps = if since_last || steps.is_empty() { numbers } else { steps };
        2 * gaps.iter().filter(|gap| gap.abs() > 1).count() > gaps.len()
    }

    fn successes(&self, column: usize) -> Option<Unit> {
        let since_last = words::names_tries_since_last(self.table.title(column));
        self.skips_tries(column, since_last).then_some(Unit::Success { column, since_last })
    }

    /// Tries with no column of names beside them, and the one prize that they can be for.
    fn bare_successes(&self, tries: Option<usize>) -> Option<(String, Unit)> {
        let column = tries?;
        let holds_names = |&other: &usize| other != column && self.known_cells(other) > 0;
        let is_draws = 2 * self.known_cells(column) > self.table.body.len();
        let prize = self
            .expect
            .prize
            .clone()
            .filter(|_| !is_draws && !self.free.iter().any(holds_names))?;
        Some((prize, self.successes(column)?))
    }

    /// The columns that each count one item, and whether those are the vocabulary's.
    fn item_columns(&self, tries: Option<usize>) -> (Vec<(String, usize)>, bool) {
        let table = self.table;
        let named = |column: usize| (table.title(column).to_owned(), column);
        let is_known = |&column: &usize| {
            self.vocabulary.place(table.title(column)).is_some()
                && !self.groups.contains(&column)
                && (table.holds_wholes(column) || table.is_empty(column))
        };
        let known = Vec::from_iter((0..table.width).filter(is_known).map(named));
        if self.expect.is_strict || known.len() > 1 {
            return (known, true);
        }
        // With no spec, counts show by their gaps, or by coming to the same total in every row.
        let is_count = |&column: &usize| {
            let title = table.title(column);
            Some(column) != tries
                && !title.is_empty()
                && !words::names_counts(title)
                && !table.is_index(column, self.by)
        };
        let columns = Vec::from_iter(self.wholes().filter(is_count));
        let total = |record| columns.iter().filter_map(|&column| whole(cell(record, column))).sum();
        let totals: HashSet<u64> = table.body.iter().copied().map(total).collect();
        let has_gaps = columns.iter().any(|&column| table.cells(column).any(str::is_empty));
        let is_text = |column: &usize| {
            !table.holds_wholes(*column) && looks_drawn(&Vec::from_iter(table.cells(*column)))
        };
        let are_counts =
            columns.len() > 1 && (totals.len() == 1 || has_gaps) && !self.free.iter().any(is_text);
        (columns.into_iter().filter(|_| are_counts).map(named).collect(), false)
    }

    fn unit_of_counts(
        &self,
        items: &[(String, usize)],
        tries: Option<usize>,
    ) -> Result<Unit, Error> {
        let table = self.table;
        let is_total = |&column: &usize| {
            words::key(table.title(column)) == "total" && self.expect.drop.is_none()
        };
        let tries = tries.filter(|&column| !table.is_index(column, self.by));
        let Some(column) = tries.or_else(|| self.wholes().find(is_total)) else {
            return Ok(if self.expect.drop.is_some() {
                Unit::Row
            } else {
                Unit::Tally { tries: None }
            });
        };
        if !words::names_tries(table.title(column), self.drop_name())
            && self.options.tries.is_none()
            && tries.is_some()
        {
            return Ok(self.successes(column).unwrap_or(Unit::Number(column)));
        }
        let never_falls =
            |column: usize| table.steps(column, self.by).iter().all(|&step| step >= 0);
        let steps = table.steps(column, self.by);
        let only_grows = steps.len() >= 3 && steps.iter().all(|&step| step > 0);
        if only_grows && self.options.tries.is_none() {
            let name = table.name(column);
            let other = match items.iter().all(|&(_, column)| never_falls(column)) {
                true => "the rows may be running totals; if so, keep only the last",
                false => "it may number the tries; if so, head it \"try\"",
            };
            return Err(Error::new(format!(
                "column {name} only grows, so {other}. If each row is a stretch of its own, add --tries {name}"
            )));
        }
        Ok(Unit::Tally { tries: Some(column) })
    }

    /// With no spec to say otherwise, a column that skips tries holds no names.
    fn candidates(&self, tries: Option<usize>) -> Vec<usize> {
        let only_counts = |&column: &usize| {
            let cells = Vec::from_iter(self.table.cells(column));
            let rises = self.table.steps(column, self.by).iter().all(|&step| step >= 0);
            !self.expect.is_strict && self.free.len() > 1 && rises && !looks_drawn(&cells)
        };
        let passed_over = tries.filter(only_counts);
        self.free.iter().copied().filter(|&column| Some(column) != passed_over).collect()
    }

    fn known_cells(&self, column: usize) -> usize {
        let is_known = |text: &&str| match self.expect.drop {
            Some(_) => !text.is_empty() && self.vocabulary.things(text).is_ok(),
            None => self.vocabulary.place(text).is_some(),
        };
        self.table.cells(column).filter(is_known).count()
    }

    /// The one column that holds names, and whether they are the vocabulary's.
    fn draw_column(&self, candidates: &[usize]) -> Result<(usize, bool), Error> {
        let Self { table, expect, .. } = self;
        let shares = Vec::from_iter(candidates.iter().map(|&column| self.known_cells(column)));
        let best = shares.iter().copied().max().unwrap_or(0);
        let best_column = candidates.iter().zip(&shares).find(|&(_, &share)| share == best);
        // A drop that gave nothing may have an empty cell.
        let rows = match (&expect.drop, best_column) {
            (Some(_), Some((&column, _))) => {
                table.cells(column).filter(|text| !text.is_empty()).count()
            }
            _ => table.body.len(),
        };
        let are_known = 10 * best >= if expect.is_strict { 5 } else { 9 } * rows && best > 0;
        let fits = |&(&column, &share): &(&usize, &usize)| match are_known {
            true => 10 * share >= 9 * best,
            false => !expect.is_strict && looks_drawn(&Vec::from_iter(table.cells(column))),
        };
        let mut fitting =
            Vec::from_iter(candidates.iter().zip(&shares).filter(fits).map(|(&column, _)| column));
        if !expect.is_strict && !are_known {
            fitting = self.likeliest(candidates, fitting);
        }
        let is_count = |column: &usize| {
            words::names_counts(table.title(*column))
                || words::names_quantities(table.title(*column))
        };
        if !fitting.iter().all(is_count) {
            fitting.retain(|column| !is_count(column));
        }
        let problem = match (candidates, &fitting[..]) {
            (&[column], _) | (_, &[column]) => return Ok((column, are_known)),
            ([], _) => "there are no draws".into(),
            (_, []) if expect.is_strict => format!(
                "no column holds the spec's names ({}); the columns are {}",
                self.vocabulary.examples(),
                table.names(candidates)
            ),
            (_, []) => format!(
                "it is unclear which column holds the draws; pick one of {} with --column",
                table.names(candidates)
            ),
            _ => format!(
                "the columns {} could each hold the draws; pick one with --column, or repeat that \
                 if they all do, or use --count for one that says how often each came",
                table.names(&fitting)
            ),
        };
        Err(Error::new(problem))
    }

    /// With no spec to go by: the names of a tally, or else those of the `drawn` that are best headed.
    fn likeliest(&self, candidates: &[usize], mut drawn: Vec<usize>) -> Vec<usize> {
        let table = self.table;
        let is_listing =
            |&column: &usize| table.is_distinct(&[&self.groups[..], &[column]].concat());
        let is_count = |&column: &usize| {
            words::names_counts(table.title(column)) && table.holds_wholes(column)
        };
        let mut names = Vec::from_iter(
            candidates.iter().copied().filter(|column| is_listing(column) && !is_count(column)),
        );
        // Numbers are names only where there are no others.
        if names.iter().any(|&column| !table.holds_wholes(column)) {
            names.retain(|&column| !table.holds_wholes(column));
        }
        let is_pair =
            candidates.len() == 2 && candidates.iter().any(|&column| table.holds_wholes(column));
        let is_numbering =
            names.iter().all(|&column| table.is_index(column, self.by)) && !drawn.is_empty();
        if !names.is_empty()
            && !is_numbering
            && (candidates.iter().any(is_count) || (is_pair && drawn.is_empty()))
        {
            names.truncate(1);
            return names;
        }
        let sureness = |column: &usize| words::names_draws(table.title(*column));
        let surest = drawn.iter().map(sureness).max();
        drawn.retain(|column| Some(sureness(column)) == surest);
        drawn
    }

    /// One that is headed so, or the only other column beside a list of different names.
    fn count_column(&self, names: &[usize], tries: Option<usize>) -> Option<usize> {
        let table = self.table;
        let counts =
            Vec::from_iter(self.wholes().filter(|&column| !table.is_index(column, self.by)));
        let headed = |test: fn(&str) -> bool| {
            counts.iter().copied().find(|&column| test(table.title(column)))
        };
        let is_listing = names.len() == 1 && table.is_distinct(&[&self.groups[..], names].concat());
        let rises = |column: usize| table.steps(column, self.by).iter().all(|&step| step > 0);
        let only = match counts[..] {
            [column] if Some(column) == tries => Some(column)
                .filter(|&column| !rises(column) && words::names_tries(table.title(column), None)),
            [column] if self.free.len() == 1 || words::key(table.title(column)) == "n" => {
                Some(column)
            }
            _ => None,
        };
        let is_time = |column: &usize| {
            table.cells(*column).filter_map(whole).all(|number| number >= 1_000_000_000)
        };
        let is_one = |column: &usize| table.cells(*column).all(|text| text == "1");
        let unheaded = only.filter(|column| is_listing && !is_time(column) && !is_one(column));
        headed(words::names_counts).or_else(|| headed(words::names_quantities)).or(unheaded)
    }

    /// Also gives back the column of counts, unless it has no part to play.
    fn unit_of_names(
        &self,
        names: &[usize],
        count: Option<usize>,
        tries: Option<usize>,
    ) -> Result<(Option<usize>, Unit), Error> {
        let Self { table, options, expect, .. } = self;
        let is_quantity = count.is_some_and(|column| words::names_quantities(table.title(column)));
        let is_listing = table.is_distinct(&[&self.groups[..], names].concat());
        let numbers_tries = tries.is_some_and(|column| {
            is_quantity || !words::names_tries(table.title(column), self.drop_name())
        });
        let is_all_ones = count.is_some_and(|column| table.cells(column).all(|text| text == "1"));
        let is_said = options.count.is_some() && expect.drop.is_none();
        let has_own_tries = tries.is_some() && !is_quantity && !numbers_tries;
        if count.is_some()
            && (is_said || (!numbers_tries && !is_all_ones && (is_listing || has_own_tries)))
        {
            return Ok((count, Unit::Tally { tries: tries.filter(|_| !numbers_tries) }));
        }

        let successes = tries.and_then(|column| self.successes(column));
        let successes =
            successes.filter(|_| options.tries.is_some() || self.lacks_misses(names[0]));
        let Some(drop) = &expect.drop else {
            return match count {
                Some(column) if !is_quantity && !is_all_ones && !self.is_counter(column) => {
                    Err(Error::new(format!(
                        "column {0} may say how often each came, as in a tally, or the quantity of \
                     one draw; add --count {0} for the first, or --count none",
                        table.name(column)
                    )))
                }
                _ => Ok((None, successes.unwrap_or(Unit::Thing))),
            };
        };
        let is_lone =
            |text: &str| self.vocabulary.place(text).is_some() || !text.contains([',', ' ']);
        let are_lone = names.iter().all(|&column| table.cells(column).all(is_lone));
        let count = count.filter(|_| drop.has_quantities || !is_all_ones);
        let are_rolls = drop.size.is_some()
            && are_lone
            && (count.is_none() || (tries.is_none() && drop.size != Some(1)));
        Ok(match (successes, tries) {
            (Some(successes), _) => (count, successes),
            _ if are_rolls => (None, Unit::Thing),
            (None, Some(column)) => (count, Unit::Number(column)),
            (None, None) => (count, Unit::Row),
        })
    }

    /// Whether it mostly goes up by one, as a pity count does.
    fn is_counter(&self, column: usize) -> bool {
        let steps = self.table.steps(column, self.by);
        2 * steps.iter().filter(|&&step| step == 1).count() > steps.len()
    }

    /// Whether a column of names leaves out what comes when nothing much does.
    fn lacks_misses(&self, column: usize) -> bool {
        let names = &self.expect.names;
        let misses = self.table.cells(column).filter(|text| self.vocabulary.is_miss(text)).count();
        let places: HashSet<usize> =
            self.table.cells(column).filter_map(|text| self.vocabulary.place(text)).collect();
        match names.blank() {
            _ if !self.expect.is_strict || self.expect.drop.is_some() => {
                misses <= 1 || 4 * misses < self.table.body.len()
            }
            Some(_) => misses <= 1 || 4 * misses < self.table.body.len(),
            None => places.len() < names.items().len(),
        }
    }
}
