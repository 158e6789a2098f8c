//! Rows that name what came: is each a draw, a drop, a part of one, or a line of a tally?

use super::{Casting, Unit};
use crate::Error;
use crate::audit::log::words;
use fairdraw_spec::flags::flag;
use std::collections::HashSet;

impl Casting<'_> {
    /// Whether each name is there once in each run, as in a tally.
    fn is_listing(&self, names: &[usize]) -> bool {
        names.len() == 1 && self.table.is_distinct(&[&self.groups[..], names].concat())
    }

    fn is_all_ones(&self, column: usize) -> bool {
        self.table.cells(column).all(|text| text == "1")
    }

    pub(super) fn ask_for_count(&self, columns: &[usize], what: &str) -> Error {
        Error::new(format!(
            "{} may say {what}; if so, add {}, or else {}",
            match columns {
                [only] => format!("column {}", self.table.name(*only)),
                _ => format!("one of the columns {}", self.table.names(columns)),
            },
            flag(&format!("--count {}", self.table.name(columns[0]))),
            flag("--count none")
        ))
    }

    /// One that is headed so, or the only other column beside a listing.
    pub(super) fn count_column(
        &self,
        names: &[usize],
        tries: Option<usize>,
    ) -> Result<Option<usize>, Error> {
        let table = self.table;
        let counts =
            Vec::from_iter(self.wholes().filter(|&column| !table.is_index(column, self.by)));
        let headed = |test: fn(&str) -> bool| {
            counts.iter().copied().find(|&column| test(table.title(column)))
        };
        if let Some(column) =
            headed(words::names_counts).or_else(|| headed(words::names_quantities))
        {
            return Ok(Some(column));
        }
        // "Rolls" may be how often each face came, unless it runs on from row to row.
        let is_tries = |column: usize| {
            Some(column) == tries
                && (self.is_running(column)
                    || table.body.len() == 1
                    || !words::names_tries(table.title(column), None))
        };
        let could_count = |&column: &usize| {
            !is_tries(column) && !table.holds_times(column) && !self.is_all_ones(column)
        };
        let has_one_try_a_row = tries.is_some_and(is_tries);
        match &Vec::from_iter(counts.iter().copied().filter(could_count))[..] {
            _ if !self.is_listing(names) || has_one_try_a_row => Ok(None),
            &[column] if self.free.len() == 1 || words::key(table.title(column)) == "n" => {
                Ok(Some(column))
            }
            open if open.is_empty() || table.body.len() < 2 => Ok(None),
            open => Err(self.ask_for_count(open, "how often each came")),
        }
    }

    /// Also gives back the column of counts, unless it has no part to play.
    pub(super) fn unit_of_names(
        &self,
        names: &[usize],
        count: Option<usize>,
        tries: Option<usize>,
    ) -> Result<(Option<usize>, Unit), Error> {
        if let Some(tally) = count.and_then(|count| self.tally(names, count, tries)) {
            return Ok((count, tally));
        }
        let successes = tries.and_then(|column| self.successes(column));
        let successes =
            successes.filter(|_| self.options.tries.is_some() || self.lacks_misses(names[0]));
        if let Some(Unit::Success { column, since_last: true }) = successes {
            self.check_one_count(names[0], column)?;
        }
        let Some(drop) = &self.expect.drop else {
            return match count.filter(|&column| self.could_be_tallied(column)) {
                Some(column) => Err(self.ask_for_count(
                    &[column],
                    "how often each came, rather than the size of one draw",
                )),
                None => Ok((None, successes.unwrap_or(Unit::Thing))),
            };
        };

        let is_lone =
            |text: &str| self.vocabulary.place(text).is_some() || !text.contains([',', ' ']);
        let are_lone = names.iter().all(|&column| self.table.cells(column).all(is_lone));
        let count = count.filter(|&column| drop.has_quantities || !self.is_all_ones(column));
        let has_only_names = count.is_none() || (tries.is_none() && drop.size != Some(1));
        Ok(match (successes, tries) {
            (Some(successes), _) => (count, successes),
            _ if drop.size.is_some() && are_lone && has_only_names => (None, Unit::Thing),
            (None, Some(column)) => (count, Unit::Number(column)),
            (None, None) => (count, Unit::Row),
        })
    }

    /// `None` unless `count` says how often each name came.
    fn tally(&self, names: &[usize], count: usize, tries: Option<usize>) -> Option<Unit> {
        let title = self.table.title(count);
        let is_listing = self.is_listing(names);
        let numbers_tries = tries.is_some_and(|column| {
            !words::names_tries(self.table.title(column), self.drop_name())
                || (self.is_running(column) && !(is_listing && words::names_counts(title)))
                || (self.table.body.len() == 1 && words::names_quantities(title))
        });
        let is_said = self.options.count.is_some() && self.expect.drop.is_none();
        let is_shown =
            !numbers_tries && !self.is_all_ones(count) && (is_listing || tries.is_some());
        (is_said || is_shown).then_some(Unit::Tally { tries: tries.filter(|_| !numbers_tries) })
    }

    /// Unlike a quantity, or a pity count, which mostly goes up by one.
    fn could_be_tallied(&self, column: usize) -> bool {
        let steps = self.table.steps(column, self.by);
        let is_counter = 2 * steps.iter().filter(|&&step| step == 1).count() > steps.len();
        !is_counter
            && !self.is_all_ones(column)
            && !words::names_quantities(self.table.title(column))
    }

    /// Several rarities may each have a pity count of their own.
    fn check_one_count(&self, names: usize, since_last: usize) -> Result<(), Error> {
        let table = self.table;
        let successes = table.cells(names).filter(|text| !self.vocabulary.is_miss(text));
        if self.options.tries.is_some()
            || HashSet::<String>::from_iter(successes.map(str::to_lowercase)).len() < 2
        {
            return Ok(());
        }
        Err(Error::new(format!(
            "does column {} count from the row before, or from the last of the same item? For the \
             first, add {}. For the second, keep one item with {}",
            table.name(since_last),
            flag(&format!("--tries {}", table.name(since_last))),
            flag("--where")
        )))
    }

    /// Whether a column of names leaves out what comes when nothing much does.
    fn lacks_misses(&self, column: usize) -> bool {
        let names = &self.expect.names;
        let cells = self.table.cells(column);
        let misses = cells.clone().filter(|text| self.vocabulary.is_miss(text)).count();
        let places: HashSet<usize> = cells.filter_map(|text| self.vocabulary.place(text)).collect();
        let has_a_miss = names.items().iter().any(|item| self.vocabulary.is_miss(item));
        if self.expect.is_strict && self.expect.drop.is_none() && !has_a_miss {
            return places.len() < names.items().len();
        }
        misses <= 1 || misses == self.table.body.len() || 4 * misses < self.table.body.len()
    }
}
