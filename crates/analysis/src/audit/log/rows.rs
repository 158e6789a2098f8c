//! A file of any format, as rows of cells.

use super::printed::Printed;
use super::seen::Seen;
use super::spaced::Cut;
use super::{Expect, Log, Vocabulary};
use crate::Error;
use fairdraw_spec::grid::{Record, Row, TextRows, cell, decoded, is_workbook, workbook};
use std::io::{BufRead, BufReader, Read};

/// The bytes from which a file's format is judged.
const OPENING_BYTES: u64 = 1 << 16;
/// The rows from which a file's layout is judged.
pub const SAMPLE_ROWS: usize = 2000;
/// The largest file that has to be held whole.
pub const MAX_WHOLE_BYTES: u64 = 100 << 20;

type Reader<'a> = Box<dyn FnMut(&mut Record) -> Result<Option<u64>, Error> + 'a>;

/// What rows were made from. But for cells, the first row is a header and the first column is ours.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Cells,
    /// JSON's, which that column numbers.
    Records(Each),
    /// Each whole in the second column.
    Lines,
}

/// What one of JSON's records is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Each {
    Row,
    Drop,
    Run,
}

/// The rows of a text file, or of one sheet or list. All but a sample are still to be read.
pub struct Rows<'a> {
    pub name: String,
    pub sample: Vec<(u64, Record)>,
    pub origin: Origin,
    rest: Reader<'a>,
}

pub enum Opened<'a> {
    Sheets(Vec<Rows<'a>>),
    /// A few words that are the whole log.
    Seen(Box<Log>),
}

pub fn is_blank(record: &Record) -> bool {
    record.as_slice().trim_start().is_empty()
}

impl<'a> Rows<'a> {
    pub fn new(name: &str, mut rest: Reader<'a>) -> Result<Self, Error> {
        let mut sample = Vec::new();
        let mut record = Record::new();
        while sample.len() < SAMPLE_ROWS
            && let Some(row) = rest(&mut record)?
        {
            sample.extend((!is_blank(&record)).then(|| (row, record.clone())));
        }
        Ok(Self { name: name.into(), sample, origin: Origin::Cells, rest })
    }

    pub fn of(
        name: &str,
        mut rows: impl Iterator<Item = Result<(u64, Record), Error>> + 'a,
    ) -> Result<Self, Error> {
        let read = move |out: &mut Record| {
            Ok(rows.next().transpose()?.map(|(row, record)| {
                *out = record;
                row
            }))
        };
        Self::new(name, Box::new(read))
    }

    /// `lines` gives records of two cells, of which the second is a line.
    pub fn of_lines(lines: Reader<'a>) -> Result<Self, Error> {
        let mut rows = Self::new("", lines)?;
        rows.sample.insert(0, (0, vec!["line", "item"].into()));
        Ok(rows.made_from(Origin::Lines))
    }

    pub fn made_from(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    pub fn has_empty_lines(&self) -> bool {
        self.origin == Origin::Lines && self.sample.iter().any(|(_, line)| cell(line, 1).is_empty())
    }

    fn recut(mut self, cut: Cut) -> Self {
        self.sample.iter_mut().for_each(|(_, record)| cut.apply(record));
        let mut rest = self.rest;
        let read = move |record: &mut Record| Ok(rest(record)?.inspect(|_| cut.apply(record)));
        Self { rest: Box::new(read), ..self }
    }

    /// Visits every row that holds anything, from this place in the sample on.
    pub fn for_each(
        &mut self,
        first: usize,
        mut visit: impl FnMut(u64, &Record) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.sample[first..].iter().try_for_each(|(row, record)| visit(*row, record))?;
        let mut record = Record::new();
        while let Some(row) = (self.rest)(&mut record)? {
            if !is_blank(&record) {
                visit(row, &record)?;
            }
        }
        Ok(())
    }
}

/// Tells the format from the first bytes.
pub fn open<'a>(
    input: impl Read + 'a,
    expect: &Expect,
    vocabulary: &'a Vocabulary,
) -> Result<Opened<'a>, Error> {
    let mut input = BufReader::with_capacity(1 << 16, input);
    if is_workbook(input.fill_buf().map_err(Error::new)?) {
        return open_workbook(input).map(Opened::Sheets);
    }
    let mut text = decoded(input);
    let mut opening = Vec::new();
    text.by_ref().take(OPENING_BYTES).read_to_end(&mut opening).map_err(Error::new)?;
    let start = String::from_utf8_lossy(&opening).into_owned();
    if let Some(seen) = Seen::parse(&start).filter(|_| vocabulary.place(&start).is_none()) {
        return Ok(Opened::Seen(seen.log(expect)?.into()));
    }
    let is_json = opens_like_json(&opening[..opening.len().min(256)]);
    let text = BufReader::with_capacity(1 << 16, std::io::Cursor::new(opening).chain(text));
    if let Some(printed) = Printed::of(&start, expect, vocabulary) {
        return Ok(Opened::Sheets(vec![printed.rows(text, vocabulary)?]));
    }
    if is_json {
        return super::json::open(text, expect).map(Opened::Sheets);
    }
    let mut cells = TextRows::new(text)?;
    let rows = Rows::new("", Box::new(move |record| cells.read(record)))?;
    Ok(Opened::Sheets(vec![match Cut::of(&rows.sample, vocabulary, expect.is_strict) {
        Some(cut) => rows.recut(cut),
        None => rows,
    }]))
}

fn open_workbook<'a>(input: impl Read) -> Result<Vec<Rows<'a>>, Error> {
    let mut bytes = Vec::new();
    input.take(MAX_WHOLE_BYTES).read_to_end(&mut bytes).map_err(Error::new)?;
    let record = |row: Row| Ok((row.number, row.cells.iter().map(|cell| &cell.text).collect()));
    let sheets = workbook(&bytes)?.into_iter();
    sheets.map(|sheet| Rows::of(&sheet.name, sheet.rows.into_iter().map(record))).collect()
}

/// A line of chat may open with a bracket too, as in "[12:00:05] 3".
fn opens_like_json(opening: &[u8]) -> bool {
    let mut values =
        serde_json::Deserializer::from_slice(opening).into_iter::<serde::de::IgnoredAny>();
    match opening.trim_ascii_start().first() {
        Some(b'[') => values.find_map(Result::err).is_none_or(|error| error.is_eof()),
        first => first == Some(&b'{'),
    }
}
