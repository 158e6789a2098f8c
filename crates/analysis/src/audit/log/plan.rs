//! How to read a file's rows: where they begin, which count, and what each column is for.

use super::dates::runs_backwards;
use super::header::{find_header, header_of_items, is_comment};
use super::lines::Lines;
use super::options::{Expect, LogOptions};
use super::roles::{Casting, Things, Unit};
use super::rows::{Each, Origin, Rows};
use super::table::Table;
use super::{Reading, Role, Shape, Vocabulary, words};
use crate::Error;
use fairdraw_spec::grid::{Record, cell};
use std::collections::HashSet;

pub struct Plan {
    /// A place in the sample.
    pub first_row: usize,
    pub things: Things,
    pub unit: Unit,
    /// The columns that together tell runs apart.
    pub by: Vec<usize>,
    /// The inputs that columns set.
    pub inputs: Vec<(String, usize)>,
    filters: Vec<Filter>,
    /// Whether the values are the vocabulary's.
    pub knows_values: bool,
    pub reading: Reading,
}

struct Filter {
    column: usize,
    values: Vec<String>,
}

impl Filter {
    #[inline]
    fn passes(&self, record: &Record) -> bool {
        self.values.iter().any(|value| value.eq_ignore_ascii_case(cell(record, self.column)))
    }
}

impl LogOptions {
    /// The name and the values of each filter.
    fn filter_pairs(&self) -> Result<Vec<(&str, &str)>, Error> {
        let unreadable = |filter| Error::new(format!("write the filter {filter:?} as NAME=VALUE"));
        let pairs = self
            .filters
            .iter()
            .map(|filter| filter.split_once('=').ok_or_else(|| unreadable(filter)));
        pairs.collect()
    }

    fn named_columns(&self) -> Result<Vec<&str>, Error> {
        let singles = [&self.by, &self.count, &self.tries].into_iter().flatten();
        let named = self.columns.iter().chain(singles.filter(|&name| name != "none"));
        let filtered = self.filter_pairs()?.into_iter().map(|(name, _)| name);
        Ok(named.map(String::as_str).chain(filtered).collect())
    }
}

impl Plan {
    pub fn new(
        rows: &Rows,
        options: &LogOptions,
        expect: &Expect,
        vocabulary: &Vocabulary,
    ) -> Result<Self, Error> {
        let records = rows.sample.iter().map(|(_, record)| record).enumerate();
        let sample =
            Vec::from_iter(records.filter(|(_, record)| !is_comment(record, Some(vocabulary))));
        let no_draws = || Error::new("there are no draws");
        if sample.is_empty() {
            return Err(no_draws());
        }
        let named = options.named_columns()?;
        let header = match rows.origin {
            Origin::Records(_) | Origin::Lines => Some(0),
            Origin::Cells => match header_of_items(&sample, vocabulary) {
                Some(header) => Some(header),
                None => match Lines::of(&sample, vocabulary, expect.is_strict) {
                    Some(lines)
                        if named.is_empty()
                            && expect.drop.as_ref().is_none_or(|drop| drop.size.is_some()) =>
                    {
                        return Ok(Self::of_lines(sample[lines.skipped].0, lines.are_known));
                    }
                    _ => find_header(&sample, &named, vocabulary),
                },
            },
        };

        let titles = header.map(|header| sample[header].1);
        let body = &sample[header.map_or(0, |header| header + 1)..];
        let &(first_row, first) = body.first().ok_or_else(no_draws)?;
        let width = titles.map_or(0, Record::len).max(first.len());
        let table = Table { titles, body: body.iter().map(|&(_, record)| record).collect(), width };
        Self::of_table(table, first_row, rows.origin, options, expect, vocabulary)
    }

    fn of_lines(first_row: usize, knows_values: bool) -> Self {
        Self {
            first_row,
            things: Things::AlongLines,
            unit: Unit::Thing,
            by: Vec::new(),
            inputs: Vec::new(),
            filters: Vec::new(),
            knows_values,
            reading: Reading { shape: Shape::Lines, ..Reading::default() },
        }
    }

    fn of_table(
        mut table: Table,
        first_row: usize,
        origin: Origin,
        options: &LogOptions,
        expect: &Expect,
        vocabulary: &Vocabulary,
    ) -> Result<Self, Error> {
        let mut filters = Vec::new();
        for (name, values) in options.filter_pairs()? {
            let values = values.split('|').map(|value| value.trim().into()).collect();
            filters.push(Filter { column: table.find(name)?, values });
        }
        let is_summary =
            |text: &str| words::names_a_summary(text) && vocabulary.place(text).is_none();
        let is_kept = |record: &&Record| {
            filters.iter().all(|filter| filter.passes(record)) && !is_summary(cell(record, 0))
        };
        if table.body.iter().any(is_kept) {
            table.body.retain(is_kept);
        }

        let given = options.columns.iter().map(|name| table.find(name));
        let given: Vec<usize> = given.collect::<Result<_, _>>()?;
        // Rows that were not cut from cells begin with a column of our own.
        let mut free = Vec::from_iter(usize::from(origin != Origin::Cells)..table.width);
        free.retain(|column| !given.contains(column) && !table.is_empty(*column));
        let inputs = input_columns(&table, &free, expect);
        free.retain(|column| inputs.iter().all(|(_, input)| input != column));
        let by = match options.by.as_deref() {
            Some("none") => Vec::new(),
            Some(name) => vec![table.find(name)?],
            None => run_columns(&table, &free, origin, vocabulary),
        };
        free.retain(|column| !by.contains(column));

        let groups =
            Vec::from_iter(by.iter().chain(inputs.iter().map(|(_, column)| column)).copied());
        let casting = Casting {
            table: &table,
            free: free.clone(),
            by: &by,
            groups,
            options,
            expect,
            vocabulary,
        };
        let (things, unit, knows_values) =
            casting.roles(given, (origin == Origin::Records(Each::Drop)).then_some(0))?;
        let mut plan = Self {
            first_row,
            things,
            unit,
            by,
            inputs,
            filters,
            knows_values,
            reading: Reading::default(),
        };
        plan.reading = plan.described(&table, &free, origin, options);
        Ok(plan)
    }

    fn described(
        &self,
        table: &Table,
        free: &[usize],
        origin: Origin,
        options: &LogOptions,
    ) -> Reading {
        let mut roles = self.things.columns();
        roles.extend(self.unit.column());
        roles.extend(self.by.iter().map(|&column| (Role::Runs, column)));
        roles.extend(self.inputs.iter().map(|&(_, column)| (Role::Input, column)));
        let is_used = |column: usize| {
            roles.iter().any(|&(_, used)| used == column)
                || self.filters.iter().any(|filter| filter.column == column)
        };
        let ignored = Vec::from_iter(free.iter().copied().filter(|&column| !is_used(column)));
        let is_shown = |&&(_, column): &&(Role, usize)| match origin {
            Origin::Cells => table.width > 1 || table.titles.is_some(),
            Origin::Records(_) => column > 0,
            Origin::Lines => false,
        };
        let has_order = !matches!(self.unit, Unit::Tally { .. });
        let is_order_open = has_order && !options.reverse && !options.no_reverse;
        let like_runs = ignored.iter().copied().filter(|&column| table.looks_like_runs(column));
        Reading {
            shape: self.unit.shape(),
            columns: roles
                .iter()
                .filter(is_shown)
                .map(|&(role, column)| (role, table.name(column)))
                .collect(),
            ignored: ignored.iter().map(|&column| table.name(column)).collect(),
            could_be_runs: like_runs.map(|column| table.name(column)).collect(),
            chose_runs: options.by.is_none()
                && roles.iter().filter(is_shown).any(|(role, _)| *role == Role::Runs),
            newest_first: is_order_open && runs_backwards(&table.body, &self.by),
            ..Reading::default()
        }
    }

    #[inline]
    pub fn keeps(&self, record: &Record) -> bool {
        self.filters.iter().all(|filter| filter.passes(record))
    }
}

fn input_columns(table: &Table, free: &[usize], expect: &Expect) -> Vec<(String, usize)> {
    let column_of = |input: &String| {
        let is_named = |column: &&usize| words::key(table.title(**column)) == words::key(input);
        Some((input.clone(), *free.iter().find(is_named)?))
    };
    expect.inputs.iter().filter_map(column_of).collect()
}

/// Those that are headed as such, and hold neither draws nor a number for each row.
fn run_columns(
    table: &Table,
    free: &[usize],
    origin: Origin,
    vocabulary: &Vocabulary,
) -> Vec<usize> {
    let tells_runs = |&column: &usize| {
        let values: HashSet<&str> = table.cells(column).collect();
        let is_draw =
            |value: &&str| value.parse::<f64>().is_err() && vocabulary.place(value).is_some();
        // Each row of a tally may be a player of its own, but players have no running number.
        let is_name = |value: &&str| words::whole(value).is_none();
        let repeats = values.len() < table.body.len();
        let beside_counts = || {
            values.iter().all(is_name)
                && free.iter().all(|&other| other == column || table.holds_wholes(other))
                && free.len() > 2
        };
        (repeats || beside_counts()) && !values.contains("") && !values.iter().all(is_draw)
    };
    let headed = free.iter().copied().filter(|&column| words::names_runs(table.title(column)));
    let records = (origin == Origin::Records(Each::Run)).then_some(0);
    records.into_iter().chain(headed.filter(|_| table.width > 1).filter(tells_runs)).collect()
}
