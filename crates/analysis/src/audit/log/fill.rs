//! Builds a log from rows, by a plan.

use super::header::is_comment;
use super::lines::pieces;
use super::numbered::{Numbered, Numbering};
use super::options::Expect;
use super::plan::Plan;
use super::roles::{Things, Unit};
use super::{Form, Log, Map, Tally, Vocabulary, in_row, words};
use crate::Error;
use fairdraw_spec::grid::{Record, cell};
use std::collections::{BTreeMap, HashMap};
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
    /// The tally under way for a run, a setting and any number of tries.
    tallies: HashMap<(usize, u32, Option<u64>), usize>,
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
        log.is_partial =
            matches!(plan.unit, Unit::Success { .. }) || (is_counted && expect.drop.is_some());
        Self {
            log,
            plan,
            expect,
            vocabulary: (plan.knows_values || expect.is_strict).then_some(vocabulary),
            spellings: Map::default(),
            run_spellings: Map::default(),
            latest_run: (String::new(), usize::MAX),
            numbered: Vec::new(),
            tallies: HashMap::new(),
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
        if let Some(reading) = &mut self.log.reading {
            *(if is_kept { &mut reading.rows } else { &mut reading.rows_left_out }) += 1;
        }
        if !is_kept {
            return Ok(());
        }
        let run = self.run(row, record)?;
        let setting = self.setting(row, record)?;
        let number = |column: usize| {
            words::count(cell(record, column)).map_err(|problem| in_row(row, problem))
        };
        match self.plan.unit {
            Unit::Thing => self.add_draws(row, record, run, setting)?,
            Unit::Row => {
                self.read_things(row, record)?;
                let haul = self.log.add_haul(&self.things)?;
                self.log.runs[run].push(haul, row, setting);
            }
            Unit::Number(column) | Unit::Success { column, .. } => {
                self.read_things(row, record)?;
                self.numbered.resize_with(self.log.runs.len(), Vec::new);
                let things = self.things.clone();
                self.numbered[run].push(Numbered { number: number(column)?, row, setting, things });
            }
            Unit::Tally { tries } => {
                self.add_to_tally(row, record, (run, setting, tries.map(number).transpose()?))?;
            }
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
            Things::Implied(prize) => self.add_thing(prize, 1, row)?,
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

    /// `key` is the row's run, its setting and the tries that it gives, if any.
    fn add_to_tally(
        &mut self,
        row: u64,
        record: &Record,
        key: (usize, u32, Option<u64>),
    ) -> Result<(), Error> {
        let (run, setting, tries) = key;
        let total = self.total_in(record).transpose().map_err(|problem| in_row(row, problem))?;
        self.things.clear();
        if total.is_none() {
            self.read_things(row, record)?;
        }
        let is_own = matches!(self.plan.things, Things::Counted(_));
        let is_sum = |text: &str| words::names_the_total(text, None);
        if is_own && record.iter().any(is_sum) {
            return Ok(());
        }
        let is_listed =
            |tally: &Tally| self.things.iter().any(|(value, _)| tally.amounts.contains_key(value));
        let goes_on =
            |place: &usize| !is_own && (tries.is_none() || !is_listed(&self.log.tallies[*place]));
        let place = self.tallies.get(&key).copied().filter(goes_on).unwrap_or_else(|| {
            let is_named = !self.plan.by.is_empty();
            let name = if is_named { self.latest_run.0.clone() } else { format!("row {row}") };
            let tally = Tally {
                name,
                setting: setting as usize,
                tries: tries.unwrap_or(0),
                amounts: BTreeMap::new(),
            };
            self.log.tallies.push(tally);
            self.log.tallies.len() - 1
        });
        self.tallies.insert((run, setting, tries), place);
        let tally = &mut self.log.tallies[place];
        tally.tries = total.unwrap_or(tally.tries);
        for &(value, amount) in &self.things {
            let sum = tally.amounts.entry(value).or_default();
            *sum = sum.saturating_add(amount);
        }
        Ok(())
    }

    /// The tries, if this is the row of a tally that gives them.
    fn total_in(&self, record: &Record) -> Option<Result<u64, String>> {
        let Things::Named { columns, count: Some(count) } = &self.plan.things else { return None };
        let name = cell(record, columns[0]);
        let drop = self.expect.drop.as_ref().map(|drop| &*drop.name);
        let is_item = self.vocabulary.is_some_and(|known| known.place(name).is_some());
        (!is_item && words::names_the_total(name, drop)).then(|| words::count(cell(record, *count)))
    }

    pub fn finish(mut self) -> Result<Log, Error> {
        let can_be_empty = self.expect.drop.as_ref().is_some_and(|drop| drop.can_be_empty);
        let numbering = match self.plan.unit {
            Unit::Thing | Unit::Row => return Ok(self.log),
            Unit::Tally { .. } => return self.log.with_tries(self.expect),
            Unit::Number(_) if can_be_empty => Numbering::FromTheFirstRow,
            Unit::Number(_) => Numbering::Groups,
            Unit::Success { since_last: false, .. } => Numbering::FromOne,
            Unit::Success { since_last: true, .. } => Numbering::SinceLast,
        };
        self.log.add_numbered(self.numbered, numbering)?;
        if self.expect.is_strict { Ok(self.log) } else { self.log.into_draws() }
    }
}
