//! Finding the header and the column of draws.

use super::dates::runs_backwards;
use super::rows::Rows;
use super::{LogOptions, Note, Vocabulary, runs};
use crate::Error;
use fairdraw_spec::grid::{Record, cell};
use fairdraw_spec::text::advice;
use std::collections::HashSet;

/// How far down the header may be.
const TITLE_ROWS: usize = 50;

/// How to read the rows.
pub struct Plan {
    /// A place in the sample.
    pub first_row: usize,
    /// `None` if the draws run along the lines, as in a pasted string.
    pub column: Option<usize>,
    /// The columns that together tell runs apart.
    pub by: Vec<usize>,
    filters: Vec<(usize, Vec<String>)>,
    /// Whether the values are the vocabulary's.
    pub knows_values: bool,
    /// Whether the dates run backwards.
    pub newest_first: bool,
}

fn filled(record: &Record) -> usize {
    record.iter().filter(|cell| !cell.trim().is_empty()).count()
}

#[inline]
fn is_comment(record: &Record, vocabulary: Option<&Vocabulary>) -> bool {
    let first = cell(record, 0);
    if !first.starts_with('#') {
        return false;
    }
    // A name such as "#1 fan" may open a row of data.
    let holds_draw =
        |vocabulary: &Vocabulary| record.iter().any(|text| vocabulary.place(text).is_some());
    match vocabulary {
        Some(vocabulary) if vocabulary.place(first).is_some() => false,
        _ if filled(record) == 1 || first.starts_with("# ") => true,
        _ => first.contains(' ') && vocabulary.is_some_and(|vocabulary| !holds_draw(vocabulary)),
    }
}

/// The sampled rows that are not comments, with their places.
type Sample<'a> = [(usize, &'a Record)];

impl Plan {
    pub fn new(
        rows: &Rows,
        options: &LogOptions,
        vocabulary: &Vocabulary,
        strict: bool,
    ) -> Result<Self, Error> {
        let records = rows.sample.iter().map(|(_, record)| record).enumerate();
        let sample: Vec<_> =
            records.filter(|(_, record)| !is_comment(record, Some(vocabulary))).collect();
        let filters = filters(options)?;
        let by = options.by.as_deref().filter(|&by| by != "none");
        let mut named: Vec<&str> = options.column.as_deref().into_iter().chain(by).collect();
        named.extend(filters.iter().map(|&(name, _)| name));
        let mut plan = Self {
            first_row: 0,
            column: None,
            by: Vec::new(),
            filters: Vec::new(),
            knows_values: false,
            newest_first: false,
        };
        if named.is_empty()
            && !rows.from_records
            && let Some(known) = runs_along_lines(&sample, vocabulary, strict)
        {
            return Ok(Self { knows_values: known, ..plan });
        }

        let header =
            if rows.from_records { Some(0) } else { find_header(&sample, &named, vocabulary) };
        let titles = header.map(|header| sample[header].1);
        let body = &sample[header.map_or(0, |header| header + 1)..];
        let (first_row, first) = *body.first().ok_or(Error::new("there are no draws"))?;
        let width = titles.map_or(0, Record::len).max(first.len());
        let find = |name: &str| find_column(name, titles, width);
        plan.first_row = first_row;
        for (name, values) in filters {
            plan.filters
                .push((find(name)?, values.split('|').map(|value| value.trim().into()).collect()));
        }
        let kept: Vec<&Record> =
            body.iter().map(|&(_, record)| record).filter(|r| plan.keeps(r, None)).collect();
        let body: Vec<&Record> =
            if kept.is_empty() { body.iter().map(|&(_, record)| record).collect() } else { kept };
        let given = options.column.as_deref().map(find).transpose()?;
        plan.by.extend(by.map(find).transpose()?);
        if options.by.is_none() {
            plan.by.extend(rows.has_runs.then_some(0));
            let headed = titles.map(|titles| runs::columns(titles, &body, vocabulary));
            plan.by.extend(
                headed.into_iter().flatten().filter(|&column| Some(column) != given && width > 1),
            );
        }
        let others =
            (usize::from(rows.from_records)..width).filter(|column| !plan.by.contains(column));
        let candidates = given.map_or_else(|| others.collect(), |column| vec![column]);
        let (column, known) = pick(&candidates, &body, titles, vocabulary, strict)?;
        if plan.by.is_empty() {
            refuse_tally(&body, column, titles)?;
        }
        Ok(Self {
            column: Some(column),
            knows_values: known,
            newest_first: runs_backwards(&body, &plan.by),
            ..plan
        })
    }

    pub fn notes(&self, rows: &Rows, options: &LogOptions) -> Vec<Note> {
        let header =
            rows.sample[..self.first_row].iter().rfind(|(_, record)| !is_comment(record, None));
        // A lone column's header is named too, since it may have been meant as a draw.
        let guessed = options.column.is_none()
            && (header.is_some() || rows.sample[self.first_row].1.len() > 1);
        let mut notes = Vec::new();
        if guessed && let Some(column) = self.column {
            notes.push(Note::Column {
                number: column + 1,
                header: header.map(|(_, header)| cell(header, column).into()),
                sheet: (!rows.name.is_empty()).then(|| rows.name.clone()),
            });
        }
        let headed = self.by.iter().filter(|&&column| column > 0 || !rows.from_records);
        if let (None, Some((_, header)), Some(_)) = (&options.by, header, headed.clone().next()) {
            notes.push(Note::Runs(headed.map(|&column| cell(header, column).into()).collect()));
        }
        if self.newest_first && !options.reverse {
            notes.push(Note::NewestFirst);
        }
        notes
    }

    #[inline]
    pub fn keeps(&self, record: &Record, vocabulary: Option<&Vocabulary>) -> bool {
        let passes = |(column, values): &(usize, Vec<String>)| {
            values.iter().any(|v| v.eq_ignore_ascii_case(cell(record, *column)))
        };
        !is_comment(record, vocabulary) && self.filters.iter().all(passes)
    }

    #[inline]
    pub fn for_each_value(
        &self,
        record: &Record,
        vocabulary: Option<&Vocabulary>,
        mut visit: impl FnMut(&str) -> Result<(), Error>,
    ) -> Result<(), Error> {
        match self.column {
            Some(column) => visit(cell(record, column)),
            None => pieces(record, vocabulary).into_iter().try_for_each(visit),
        }
    }
}

/// The name and the values of each filter.
fn filters(options: &LogOptions) -> Result<Vec<(&str, &str)>, Error> {
    let mut filters = Vec::new();
    for filter in &options.filters {
        let unreadable = || Error::new(format!("write the filter {filter:?} as NAME=VALUE"));
        filters.push(filter.split_once('=').ok_or_else(unreadable)?);
    }
    Ok(filters)
}

/// The row that has one of the `named` columns, or else the one that looks like a header.
fn find_header(sample: &Sample, named: &[&str], vocabulary: &Vocabulary) -> Option<usize> {
    let row_with = |name: &&str| {
        sample.iter().take(TITLE_ROWS).position(|(_, record)| position(record, name).is_some())
    };
    named.iter().find_map(row_with).or_else(|| header(sample, vocabulary))
}

/// By its title, or by its number from 1.
fn find_column(name: &str, titles: Option<&Record>, width: usize) -> Result<usize, Error> {
    if let Some(column) = titles.and_then(|titles| position(titles, name)) {
        return Ok(column);
    }
    match name.parse::<usize>() {
        Ok(number) if (1..=width).contains(&number) => Ok(number - 1),
        _ => {
            let advice = advice(name, titles.into_iter().flatten().map(str::trim));
            Err(Error::new(format!("there is no column {name:?}; {advice}")))
        }
    }
}

fn position(record: &Record, name: &str) -> Option<usize> {
    let plain = |text: &str| text.trim().to_lowercase().replace([' ', '-'], "_");
    let exact = record.iter().position(|cell| cell.trim() == name.trim());
    // A number is a column's place.
    exact
        .or_else(|| record.iter().position(|cell| plain(cell) == plain(name)))
        .or_else(|| {
            record.iter().position(|cell| plain(cell).ends_with(&format!(".{}", plain(name))))
        })
        .filter(|_| name.parse::<usize>().is_err())
}

/// A line split into draws: by its separators, then by spaces, and then into letters.
fn pieces<'a>(record: &'a Record, vocabulary: Option<&Vocabulary>) -> Vec<&'a str> {
    let known = |text: &str| vocabulary.is_some_and(|vocabulary| vocabulary.place(text).is_some());
    let letters = |word: &'a str| word.split_inclusive(|_: char| true).collect::<Vec<_>>();
    let alone = record.len() == 1 && !cell(record, 0).contains(' ');
    let split = |word: &'a str| {
        let mostly_letters = vocabulary.map_or(alone, |_| {
            2 * letters(word).into_iter().filter(|l| known(l)).count() > word.chars().count()
        });
        if !known(word) && mostly_letters { letters(word) } else { vec![word] }
    };
    let words = |text: &'a str| match known(text) || (record.len() > 1 && vocabulary.is_none()) {
        true => vec![text],
        false => text
            .split_whitespace()
            .take_while(|word| !word.starts_with('#'))
            .flat_map(split)
            .collect(),
    };
    record.iter().map(str::trim).filter(|text| !text.is_empty()).flat_map(words).collect()
}

/// Whether lines hold several draws each, and if so, whether they are the vocabulary's.
fn runs_along_lines(sample: &Sample, vocabulary: &Vocabulary, strict: bool) -> Option<bool> {
    let lines: Vec<Vec<&str>> =
        sample.iter().take(50).map(|(_, record)| pieces(record, Some(vocabulary))).collect();
    let is_known = |piece: &&&str| vocabulary.place(piece).is_some();
    let all = lines.iter().flatten().count();
    let known = lines.iter().flatten().filter(is_known).count();
    let opens_with_draws =
        lines.first().is_some_and(|line| 2 * line.iter().filter(is_known).count() > line.len());
    // A few columns of known values are more likely a table, such as a game's number and its roll.
    let is_table =
        sample.len() > 1 && sample.iter().all(|(_, record)| (2..5).contains(&record.len()));
    if opens_with_draws && 10 * known >= 8 * all && all >= 2 * lines.len() && !is_table {
        return Some(true);
    }
    let is_long = |record: &Record| pieces(record, None).len() >= 30 && record.len() == 1;
    (!strict && (sample.len() == 1 || sample.iter().take(2).all(|(_, record)| is_long(record))))
        .then_some(false)
}

/// The row above the draws, if there is one. It is the fullest of the rows that hold no data.
fn header(sample: &Sample, vocabulary: &Vocabulary) -> Option<usize> {
    let width = filled(sample.get(sample.len() / 2)?.1);
    let has_known = sample.iter().any(|(_, record)| vocabulary.place(cell(record, 0)).is_some());
    let is_title = |&place: &usize| {
        let is_data = |(column, text): (usize, &str)| {
            vocabulary.place(text).is_some()
                || text.parse::<f64>().is_ok()
                || sample[place + 1..].iter().any(|(_, later)| cell(later, column) == text)
                || (width == 1 && has_known && vocabulary.resembles(text))
        };
        !sample[place]
            .1
            .iter()
            .map(str::trim)
            .enumerate()
            .filter(|(_, text)| !text.is_empty())
            .any(is_data)
    };
    let is_above = |place: &usize| is_title(place) || filled(sample[*place].1) < width;
    let mut titles = (0..sample.len().min(TITLE_ROWS)).take_while(is_above).filter(is_title);
    match width {
        // With one column, only known values show where the titles end.
        1 if has_known => titles.last(),
        1 => titles.next().filter(|_| is_heading(sample)),
        _ => titles.min_by_key(|&place| std::cmp::Reverse(filled(sample[place].1))),
    }
}

/// With nothing to go by, a first line is a header if the other values all repeat, or are numbers.
fn is_heading(sample: &Sample) -> bool {
    let values: HashSet<&str> = sample[1..].iter().map(|(_, record)| cell(record, 0)).collect();
    values.len() * 4 <= sample.len() || values.iter().all(|value| value.parse::<f64>().is_ok())
}

/// The one column that holds draws, and whether they are the vocabulary's.
fn pick(
    candidates: &[usize],
    body: &[&Record],
    titles: Option<&Record>,
    vocabulary: &Vocabulary,
    strict: bool,
) -> Result<(usize, bool), Error> {
    let cells = |column: usize| body.iter().map(move |record| cell(record, column));
    let shares: Vec<usize> = candidates
        .iter()
        .map(|&c| cells(c).filter(|v| vocabulary.place(v).is_some()).count())
        .collect();
    let best = shares.iter().copied().max().unwrap_or(0);
    let known = 10 * best > if strict { 5 } else { 9 } * body.len();
    let fitting = |&(&column, &share): &(&usize, &usize)| {
        if known {
            10 * share >= 9 * best
        } else {
            !strict && looks_drawn(&cells(column).collect::<Vec<_>>())
        }
    };
    let fits: Vec<usize> =
        candidates.iter().zip(&shares).filter(fitting).map(|(&column, _)| column).collect();
    let names = |columns: &[usize]| {
        let name = |&column: &usize| {
            titles.map_or((column + 1).to_string(), |titles| format!("{:?}", cell(titles, column)))
        };
        columns.iter().take(20).map(name).collect::<Vec<_>>().join(", ")
    };
    let problem = match (candidates, &fits[..]) {
        (&[column], _) | (_, &[column]) => return Ok((column, known)),
        (_, []) if strict => format!(
            "no column holds the spec's names ({}); the columns are {}",
            vocabulary.examples(),
            names(candidates)
        ),
        (_, []) => format!(
            "it is unclear which column holds the draws; pick one of {} with --column",
            names(candidates)
        ),
        _ => format!(
            "the columns {} could each hold the draws; pick one with --column, or if they all do, \
             put each draw on a line of its own",
            names(&fits)
        ),
    };
    Err(Error::new(problem))
}

/// Few values, which come back out of order: not a counter, a time or a game's number.
fn looks_drawn(cells: &[&str]) -> bool {
    let distinct = cells.iter().collect::<HashSet<_>>().len();
    let stretches = cells.chunk_by(|a, b| a == b).count();
    let number = |cell: &str| cell.parse::<i64>().ok();
    let counts_up = cells
        .windows(2)
        .filter(|pair| number(pair[0]).is_some_and(|n| number(pair[1]) == n.checked_add(1)));
    stretches >= 2 * distinct && 3 * counts_up.count() < 2 * stretches && !cells.contains(&"")
}

/// Refuses a row for each item with how often it came, which would pass for a log of a few draws.
fn refuse_tally(body: &[&Record], column: usize, titles: Option<&Record>) -> Result<(), Error> {
    const COUNTS: [&str; 7] = ["count", "times", "total", "tally", "frequency", "observed", "seen"];
    let holds_counts = |other: usize| {
        let title = titles.map_or("", |titles| cell(titles, other)).to_lowercase();
        let counts: Option<Vec<u64>> =
            body.iter().map(|row| cell(row, other).replace([',', ' '], "").parse().ok()).collect();
        counts.is_some_and(|counts| {
            let is_named = COUNTS.iter().any(|word| title.contains(word));
            counts.iter().any(|&count| count > 1)
                && (is_named || (body[0].len() == 2 && !counts.is_sorted()))
        })
    };
    let items: HashSet<&str> = body.iter().map(|row| cell(row, column)).collect();
    if items.len() == body.len() && (0..body[0].len()).any(|c| c != column && holds_counts(c)) {
        return Err(Error::new(
            "this is a tally of how often each item came, but a log lists every draw, in order",
        ));
    }
    Ok(())
}
