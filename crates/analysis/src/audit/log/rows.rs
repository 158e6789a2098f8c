use crate::Error;
use fairdraw_spec::grid::{Record, Row, TextRows, decoded, is_workbook, workbook};
use std::io::{BufRead, BufReader, Read};

/// The rows from which a file's layout is judged.
pub const SAMPLE_ROWS: usize = 2000;
/// The largest file that has to be held whole.
pub const MAX_WHOLE_BYTES: u64 = 100 << 20;

type Reader<'a> = Box<dyn FnMut(&mut Record) -> Result<Option<u64>, Error> + 'a>;

/// The rows of a text file, or of one sheet or list. All but a sample are still to be read.
pub struct Rows<'a> {
    pub name: String,
    pub sample: Vec<(u64, Record)>,
    /// Whether these are JSON records: the first row is the header, and the first column their number.
    pub from_records: bool,
    /// Whether each such record is a run.
    pub has_runs: bool,
    rest: Reader<'a>,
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
        Ok(Self { name: name.into(), sample, from_records: false, has_runs: false, rest })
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

    pub fn with_header(self, has_runs: bool) -> Self {
        Self { from_records: true, has_runs, ..self }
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
pub fn open<'a>(input: impl Read + 'a) -> Result<Vec<Rows<'a>>, Error> {
    let mut input = BufReader::with_capacity(1 << 16, input);
    if is_workbook(input.fill_buf().map_err(Error::new)?) {
        let mut bytes = Vec::new();
        input.take(MAX_WHOLE_BYTES).read_to_end(&mut bytes).map_err(Error::new)?;
        let sheets = workbook(&bytes)?.into_iter();
        let rows = |row: Row| Ok((row.number, row.cells.iter().map(|cell| &cell.text).collect()));
        return sheets
            .map(|sheet| Rows::of(&sheet.name, sheet.rows.into_iter().map(rows)))
            .collect();
    }
    let mut text = decoded(input);
    let mut opening = Vec::new();
    text.by_ref().take(256).read_to_end(&mut opening).map_err(Error::new)?;
    let is_json = opens_like_json(&opening);
    let text = std::io::Cursor::new(opening).chain(text);
    if is_json {
        return super::json::open(BufReader::new(text));
    }
    let mut rows = TextRows::new(text)?;
    Ok(vec![Rows::new("", Box::new(move |record| rows.read(record)))?])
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
