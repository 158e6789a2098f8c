//! Rows that name no item: each has a column of counts, or there is only one prize.

use super::{Cast, Casting, Things, Unit};
use crate::Error;
use crate::audit::log::table::looks_drawn;
use crate::audit::log::words::{self, marked};
use fairdraw_spec::flags::flag;
use fairdraw_spec::grid::{Record, cell};
use fairdraw_spec::text::and_list;
use std::collections::{BTreeSet, HashSet};

/// Columns of counts, each with its item.
type Items = Vec<(String, usize)>;

impl Casting<'_> {
    /// `None` if the rows seem to name their items.
    pub(super) fn without_names(
        &self,
        count: Option<usize>,
        tries: Option<usize>,
    ) -> Result<Option<Cast>, Error> {
        let mut items = if count.is_none() { self.known_columns() } else { Vec::new() };
        let are_known = self.expect.is_strict || items.len() > 1;
        if !are_known && count.is_none() {
            items = self.unknown_columns(tries)?;
        }
        let holds_names = |&column: &usize| {
            2 * self.known_cells(column)
                > self
                    .table
                    .cells(column)
                    .filter(|text| !words::is_miss(text) && !text.is_empty())
                    .count()
        };
        let prize = self
            .expect
            .prize
            .as_ref()
            .filter(|_| items.is_empty() && !self.free.iter().any(holds_names));
        if let Some(prize) = prize {
            match count.map_or_else(|| self.successes_column(tries), |column| Ok(Some(column)))? {
                Some(column) => items.push((prize.clone(), column)),
                None => return self.bare_successes(prize, tries),
            }
        }
        if items.is_empty() {
            return Ok(None);
        }
        let unit = self.unit_of_counts(&items, tries)?;
        Ok(Some((Things::Counted(items), unit, are_known)))
    }

    fn titled(&self, column: usize) -> (String, usize) {
        (self.table.title(column).to_owned(), column)
    }

    /// Those that are headed by the vocabulary's names.
    fn known_columns(&self) -> Items {
        let table = self.table;
        let is_known = |&column: &usize| {
            self.vocabulary.place(table.title(column)).is_some()
                && !self.groups.contains(&column)
                && (table.holds(column, marked) || table.is_empty(column))
        };
        (0..table.width).filter(is_known).map(|column| self.titled(column)).collect()
    }

    /// With no spec, counts show by coming to the same total in every row.
    fn unknown_columns(&self, tries: Option<usize>) -> Result<Items, Error> {
        let table = self.table;
        let is_count = |&column: &usize| {
            let title = table.title(column);
            Some(column) != tries
                && !title.is_empty()
                && !words::names_counts(title)
                && !table.is_index(column, self.by)
        };
        let items =
            Items::from_iter(self.wholes().filter(is_count).map(|column| self.titled(column)));
        let is_text = |&column: &usize| {
            !table.holds_wholes(column) && looks_drawn(&Vec::from_iter(table.cells(column)))
        };
        if items.len() < 2 || self.free.iter().any(is_text) {
            return Ok(Vec::new());
        }
        if HashSet::<u64>::from_iter(table.body.iter().map(|record| total(&items, record))).len()
            == 1
        {
            return Ok(items);
        }
        if items.iter().any(|&(_, column)| table.cells(column).any(str::is_empty)) {
            return Err(Error::new(format!(
                "if each row is a drop, with a column for each item, audit it against its spec; if \
                 the columns hold draws, pick one with {}",
                flag("--column")
            )));
        }
        Ok(Vec::new())
    }

    /// The column that says how many of the one prize came.
    fn successes_column(&self, tries: Option<usize>) -> Result<Option<usize>, Error> {
        let table = self.table;
        let is_open = |&column: &usize| {
            Some(column) != tries && self.options.count.is_none() && table.holds(column, marked)
        };
        let is_plain =
            |&column: &usize| table.cells(column).filter_map(marked).all(|count| count <= 1);
        let is_count = |column: &usize| {
            is_plain(column) || !(table.is_index(*column, self.by) || table.holds_times(*column))
        };
        let open = Vec::from_iter(self.free.iter().copied().filter(is_open).filter(is_count));
        let is_headed =
            |&column: &usize| tries.is_some() && words::names_counts(table.title(column));
        match (
            &Vec::from_iter(
                open.iter().copied().filter(|column| is_headed(column) || is_plain(column)),
            )[..],
            tries,
        ) {
            (&[column], _) => Ok(Some(column)),
            (_, Some(_)) if !open.is_empty() => {
                Err(self.ask_for_count(&open, "how many successes there were"))
            }
            _ => Ok(None),
        }
    }

    /// Tries at which the one prize came. A column may call that by one name of its own.
    fn bare_successes(&self, prize: &str, tries: Option<usize>) -> Result<Option<Cast>, Error> {
        let table = self.table;
        let Some(tries) = tries else { return Ok(None) };
        let tells_what_came = |&column: &usize| {
            let is_headed = words::names_draws(table.title(column)) > 0;
            !table.holds_wholes(column) && (is_headed || table.cells(column).any(words::is_miss))
        };
        let names = self.free.iter().copied().find(tells_what_came);
        // With nothing else in a row, it is a success however lucky the log is.
        let has_gaps =
            table.cells(tries).filter_map(words::whole).max() > Some(table.body.len() as u64);
        let is_alone = self.free == [tries] && has_gaps;
        let unit = if is_alone { Some(self.success(tries)) } else { self.successes(tries) };
        let Some(unit) = unit else { return Ok(None) };
        let is_a_success =
            |text: &&str| !text.is_empty() && !words::is_miss(text) && !words::is_start(text);
        let cells = names.into_iter().flat_map(|column| table.cells(column)).filter(is_a_success);
        let successes = BTreeSet::from_iter(cells.map(str::to_lowercase));
        match names {
            Some(_) if !successes.is_empty() && !words::is_any_success(prize) => Ok(None),
            Some(column) if successes.len() > 1 => {
                let first = successes.first().map_or("", |name| name);
                let only_first = format!("{}={first}|nothing", table.title(column));
                Err(Error::new(format!(
                    "column {} holds {}; say which is the success, as in {}",
                    table.name(column),
                    and_list(&successes),
                    flag(&format!("--where {only_first:?}"))
                )))
            }
            _ => Ok(Some((Things::Implied { prize: prize.into(), names }, unit, true))),
        }
    }

    fn unit_of_counts(&self, items: &Items, tries: Option<usize>) -> Result<Unit, Error> {
        let table = self.table;
        let is_total = |&column: &usize| {
            words::key(table.title(column)) == "total" && self.expect.drop.is_none()
        };
        let tries = tries.filter(|&column| !table.is_index(column, self.by));
        let is_one_try =
            self.expect.drop.is_some() || table.body.iter().all(|record| total(items, record) <= 1);
        let Some(column) = tries.or_else(|| self.wholes().find(is_total)) else {
            return Ok(if is_one_try { Unit::Row } else { Unit::Tally { tries: None } });
        };
        if self.options.tries.is_some() || tries.is_none() {
            return Ok(Unit::Tally { tries: Some(column) });
        }
        if !words::names_tries(table.title(column), self.drop_name()) && is_one_try {
            return Ok(self.successes(column).unwrap_or(Unit::Number(column)));
        }
        let steps = table.steps(column, self.by);
        if steps.len() < 3 || steps.iter().any(|&step| step <= 0) {
            return Ok(Unit::Tally { tries: Some(column) });
        }
        let name = table.name(column);
        let never_falls = |&(_, column): &(String, usize)| {
            table.steps(column, self.by).iter().all(|&step| step >= 0)
        };
        let other = match items.iter().all(never_falls) {
            true => "the rows may be running totals; if so, keep only the last",
            false => "it may number the tries; if so, head it \"try\"",
        };
        Err(Error::new(format!(
            "column {name} only grows, so {other}. If each row is a stretch of its own, add {}",
            flag(&format!("--tries {name}"))
        )))
    }
}

fn total(items: &Items, record: &Record) -> u64 {
    items
        .iter()
        .filter_map(|&(_, column)| marked(cell(record, column)))
        .fold(0, u64::saturating_add)
}
