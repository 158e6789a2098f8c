//! Builds a log from rows, by a plan.

use super::header::is_comment;
use super::lines::pieces;
use super::numbered::{Numbered, Numbering};
use super::options::Expect;
use super::plan::Plan;
use super::roles::{Things, Unit};
use super::tallies::{Line, Sums, Tallies};
use super::{Form, Log, Map, Vocabulary, in_row, words};
use crate::Error;
use fairdraw_spec::grid::{Record, cell};
use unicode_normalization::UnicodeNormalization;

const MISSING: &str = "the draw is missing; write what came, such as \"nothing\" for a miss, and \
                       delete the row only if there was no draw";

pub struct Filler<'a> {
    log: Log,
    plan: &'a Plan,
    expect: &'a Expect,
    /// `None` if any value will do.
    vocabulary: Option<&'a Vocabulary<'a>>,
    /// Each spelling of a value is looked up once, and so is each of a run's name.
    spellings: Map<u32>,
    run_spellings: Map<usize>,
    /// The cells that named the latest run, and its number.
    latest_run: (String, usize),
    /// By run.
    numbered: Vec<Vec<Numbered>>,
    tallies: Tallies,
    sums: Sums,
    /// Those of the row at hand.
    things: Vec<(u32, u64)>,
    drawn: u64,
}

impl<'a> Filler<'a> {
    pub fn new(
        mut log: Log,
        plan: &'a Plan,
        expect: &'a Expect,
        vocabulary: &'a Vocabulary<'a>,
    ) -> Self {
        log.inputs = plan.inputs.iter().map(|(name, _)| name.clone()).collect();
        log.form = match plan.unit {
            Unit::Thing => Form::Draws,
            Unit::Row | Unit::Number(_) | Unit::Success { .. } => Form::Hauls,
            Unit::Tally { .. } => Form::Tallies,
        };
        let is_counted = matches!(plan.things, Things::Counted(_));
        log.is_partial = matches!(plan.unit, Unit::Success { .. })
            || (is_counted && (expect.drop.is_some() || log.form == Form::Hauls));
        Self {
            log,
            plan,
            expect,
            vocabulary: (plan.knows_values || expect.is_strict).then_some(vocabulary),
            spellings: Map::default(),
            run_spellings: Map::default(),
            latest_run: (String::new(), usize::MAX),
            numbered: Vec::new(),
            tallies: Tallies::default(),
            sums: Sums::default(),
            things: Vec::new(),
            drawn: 0,
        }
    }

    #[inline]
    pub fn add(&mut self, row: u64, record: &Record) -> Result<(), Error> {
        if is_comment(record, self.vocabulary) {
            return Ok(());
        }
        let is_kept = self.plan.keeps(record);
        let is_summary = is_kept && self.log.form != Form::Draws && self.is_summary(record);
        if let Some(reading) = &mut self.log.reading {
            match (is_kept, is_summary) {
                (false, _) => reading.rows_left_out += 1,
                (_, true) => reading.summary_rows += 1,
                _ => reading.rows += 1,
            }
        }
        if !is_kept || is_summary {
            return Ok(());
        }
        let run = self.run(row, record)?;
        let setting = self.setting(row, record)?;
        match self.plan.unit {
            Unit::Thing => self.add_draws(row, record, run, setting)?,
            Unit::Row => {
                self.read_things(row, record)?;
                let haul = self.log.add_haul(&self.things)?;
                self.log.runs[run].push(haul, row, setting);
            }
            Unit::Number(column) | Unit::Success { column, .. } => {
                let number =
                    words::count(cell(record, column)).map_err(|problem| in_row(row, problem))?;
                let is_start =
                    record.iter().any(|text| words::is_start(text) && !self.is_known(text));
                if !is_start {
                    self.read_things(row, record)?;
                }
                let things = (!is_start).then(|| self.things.clone());
                self.numbered.resize_with(self.log.runs.len(), Vec::new);
                self.numbered[run].push(Numbered { number, row, setting, things });
            }
            Unit::Tally { tries } => self.add_to_tally(row, record, run, setting, tries)?,
        }
        Ok(())
    }

    #[inline]
    fn run(&mut self, row: u64, record: &Record) -> Result<usize, Error> {
        let (name, latest) = &mut self.latest_run;
        let by = &self.plan.by;
        let is_same = match by[..] {
            [] => true,
            [column] => cell(record, column) == name,
            _ => by.iter().map(|&column| cell(record, column)).eq(name.split(", ")),
        };
        if is_same && *latest != usize::MAX {
            return Ok(*latest);
        }
        name.clear();
        for &column in by {
            let text = cell(record, column);
            if text.is_empty() {
                return Err(in_row(row, "the column that tells runs apart is empty"));
            }
            name.extend([if name.is_empty() { "" } else { ", " }, text]);
        }
        *latest = match self.run_spellings.get(&**name) {
            _ if by.is_empty() => self.log.add_run("1"),
            _ if name.is_ascii() => self.log.add_run(name),
            Some(&run) => run,
            None => {
                let run = self.log.add_run(&name.nfkc().collect::<String>());
                *self.run_spellings.entry(name.as_str().into()).or_insert(run)
            }
        };
        Ok(*latest)
    }

    #[inline]
    fn setting(&mut self, row: u64, record: &Record) -> Result<u32, Error> {
        if self.plan.inputs.is_empty() {
            return Ok(0);
        }
        let value = |(name, column): &(String, usize)| {
            let text = cell(record, *column);
            let value = text.parse().ok().or(words::whole(text).map(u64::cast_signed));
            value.ok_or_else(|| {
                in_row(row, format!("the input {name:?} is a whole number, not {text:?}"))
            })
        };
        self.log.add_setting(self.plan.inputs.iter().map(value).collect::<Result<_, _>>()?)
    }

    /// The number of the value that is written so. `place` is what a fault calls `row`.
    #[inline]
    fn value(&mut self, text: &str, place: &str, row: u64) -> Result<u32, Error> {
        if let Some(&value) = self.spellings.get(text) {
            return Ok(value);
        }
        let name = match self.vocabulary {
            _ if text.trim().is_empty() => Err(MISSING.into()),
            Some(known) => known
                .place(text)
                .map(|place| known.name(place))
                .ok_or_else(|| known.complaint(text)),
            None => Ok(text.trim()),
        };
        let name = name.map_err(|problem| Error::new(format!("{place} {row}: {problem}")))?;
        let value = self.log.add_value(name, row)?;
        self.spellings.insert(text.into(), value);
        Ok(value)
    }

    #[inline]
    fn add_draws(
        &mut self,
        row: u64,
        record: &Record,
        run: usize,
        setting: u32,
    ) -> Result<(), Error> {
        if let Things::Named { columns, .. } = &self.plan.things {
            // The last row of several draws may stop short.
            let texts = columns.iter().map(|&column| record.get(column).unwrap_or(""));
            let filled =
                texts.clone().rposition(|text| !text.is_empty()).map_or(1, |last| last + 1);
            for text in texts.take(filled) {
                let value = self.value(text, "row", row)?;
                self.log.runs[run].push(value, row, setting);
            }
            return Ok(());
        }
        for text in pieces(record, self.vocabulary) {
            self.drawn += 1;
            let value = self.value(text, "draw", self.drawn)?;
            self.log.runs[run].push(value, self.drawn, setting);
        }
        Ok(())
    }

    /// Leaves the row's things in `self.things`.
    fn read_things(&mut self, row: u64, record: &Record) -> Result<(), Error> {
        let count = |column: usize, unless_given: u64| match cell(record, column) {
            "" | "-" => Ok(unless_given),
            text => words::count(text).map_err(|problem| in_row(row, problem)),
        };
        self.things.clear();
        match &self.plan.things {
            Things::AlongLines => {}
            Things::Implied { prize, names } => {
                let is_miss = names
                    .map(|column| cell(record, column))
                    .is_some_and(|text| text.is_empty() || words::is_miss(text));
                self.add_thing(prize, (!is_miss).into(), row)?;
            }
            Things::Counted(items) => {
                for (name, column) in items {
                    self.add_thing(name, count(*column, 0)?, row)?;
                }
            }
            Things::Named { columns, count: counts } => {
                let is_tally = self.log.form == Form::Tallies;
                let times = counts.map_or(Ok(1), |column| count(column, (!is_tally).into()))?;
                for text in columns.iter().map(|&column| record.get(column).unwrap_or("")) {
                    match self.vocabulary {
                        Some(known) if !is_tally => {
                            let things = known
                                .things(text)
                                .map_err(|part| in_row(row, known.complaint(part)))?;
                            for (place, amount) in things {
                                self.add_thing(
                                    known.name(place),
                                    amount.saturating_mul(times),
                                    row,
                                )?;
                            }
                        }
                        None if !is_tally && (text.trim().is_empty() || words::is_miss(text)) => {}
                        _ => self.add_thing(text, times, row)?,
                    }
                }
            }
        }
        Ok(())
    }

    /// Hauls leave the blank out, and so does all that is per drop.
    fn add_thing(&mut self, text: &str, amount: u64, row: u64) -> Result<(), Error> {
        let leaves_blank_out = self.log.form == Form::Hauls || self.expect.drop.is_some();
        if !(leaves_blank_out && self.vocabulary.is_some_and(|known| known.is_miss(text))) {
            let value = self.value(text, "row", row)?;
            self.things.push((value, amount));
        }
        Ok(())
    }

    fn add_to_tally(
        &mut self,
        row: u64,
        record: &Record,
        run: usize,
        setting: u32,
        tries: Option<usize>,
    ) -> Result<(), Error> {
        let count = |column: usize| {
            words::count(cell(record, column)).map_err(|problem| in_row(row, problem))
        };
        let is_own = matches!(self.plan.things, Things::Counted(_));
        let given = tries.filter(|&column| is_own || !cell(record, column).is_empty());
        let tries = given.map(count).transpose()?;
        let name = || {
            if self.plan.by.is_empty() { format!("row {row}") } else { self.latest_run.0.clone() }
        };
        let line = Line { run, setting, tries, name: name(), is_own };
        if let Some(column) = self.tries_in(record) {
            self.tallies.set_tries(line, count(column)?);
        } else {
            self.read_things(row, record)?;
            self.tallies.add(line, &self.things);
        }
        Ok(())
    }

    /// The column with the tries, if this is the row of a tally that gives them. For draws, a sum does.
    fn tries_in(&self, record: &Record) -> Option<usize> {
        let Things::Named { columns, count } = &self.plan.things else { return None };
        let name = cell(record, columns[0]);
        let drop = self.expect.drop.as_ref().map(|drop| &*drop.name);
        let gives_tries =
            words::names_the_tries(name, drop) || (drop.is_none() && words::names_a_sum(name));
        count.filter(|_| gives_tries && !self.is_known(name))
    }

    fn is_known(&self, text: &str) -> bool {
        self.vocabulary.is_some_and(|known| known.place(text).is_some())
    }

    /// Whether a row is only worked out from the others. Rows of draws have no such row.
    fn is_summary(&mut self, record: &Record) -> bool {
        let is_labelled = |text: &str| words::names_a_summary(text) && !self.is_known(text);
        match (&self.plan.things, self.plan.unit) {
            (Things::Counted(items), unit) => {
                let tries = unit
                    .column()
                    .filter(|_| matches!(unit, Unit::Tally { .. }))
                    .map(|(_, column)| column);
                let columns = items.iter().map(|&(_, column)| column).chain(tries);
                record.iter().any(is_labelled)
                    || self.sums.is_total(record, columns, tries.is_some())
            }
            (Things::Named { columns, count: Some(count) }, Unit::Tally { .. }) => {
                match cell(record, columns[0]) {
                    _ if self.tries_in(record).is_some() => false,
                    name if is_labelled(name) => true,
                    name => self.sums.is_total(record, [*count], false) && name.is_empty(),
                }
            }
            _ => false,
        }
    }

    pub fn finish(mut self) -> Result<Log, Error> {
        let can_be_empty = self.expect.drop.as_ref().is_some_and(|drop| drop.can_be_empty);
        let numbering = match self.plan.unit {
            Unit::Thing => return Ok(self.log),
            Unit::Tally { .. } => return self.log.with_tallies(self.tallies.all, self.expect),
            Unit::Row => None,
            Unit::Number(_) if can_be_empty => Some(Numbering::FromTheFirstRow),
            Unit::Number(_) => Some(Numbering::Groups),
            Unit::Success { since_last: false, .. } => Some(Numbering::FromOne),
            Unit::Success { since_last: true, .. } => Some(Numbering::SinceLast),
        };
        if let Some(numbering) = numbering {
            self.log.add_numbered(self.numbered, numbering)?;
        }
        self.log.completed(self.expect)
    }
}
