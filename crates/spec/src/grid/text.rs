//! Rows of separated text, read one at a time.

use crate::Error;
use csv::StringRecord as Record;
use std::io::{BufRead, BufReader, Cursor, Read};

/// How much of a file its separator is judged from.
const SAMPLE_BYTES: u64 = 1 << 16;
/// The longest row of text, in bytes.
const MAX_ROW_BYTES: u64 = 16 << 20;

/// UTF-8, from UTF-8 or from whatever a byte-order mark announces.
pub fn decoded(bytes: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// Reads rows of separated text, one at a time.
pub struct TextRows<'a> {
    reader: csv::Reader<std::io::Take<Box<dyn Read + 'a>>>,
    /// What stands between cells.
    pub separator: u8,
    /// Rows that the reader's own count of lines leaves out.
    uncounted: u64,
    ends_with_return: bool,
}

impl<'a> TextRows<'a> {
    /// Finds the separator. `text` is UTF-8.
    pub fn new(text: impl Read + 'a) -> Result<Self, Error> {
        let mut text = BufReader::new(text);
        let mut sample = Vec::new();
        text.by_ref().take(SAMPLE_BYTES).read_to_end(&mut sample).map_err(Error::new)?;
        let ends_with_return = !sample.contains(&b'\n');
        let end = if ends_with_return { b'\r' } else { b'\n' };
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).terminator(csv::Terminator::Any(end));

        // Excel's own hint.
        let declared = sample.strip_prefix(b"sep=").and_then(|rest| rest.first().copied());
        let mut sample = Cursor::new(sample);
        if declared.is_some() {
            sample.skip_until(end).map_err(Error::new)?;
        }
        let separator = declared.unwrap_or_else(|| separator(sample.get_ref(), &mut builder));
        let all: Box<dyn Read> = Box::new(sample.chain(text).chain(Cursor::new([end])));
        let reader = builder.delimiter(separator).from_reader(all.take(MAX_ROW_BYTES));
        Ok(Self { reader, separator, uncounted: declared.is_some().into(), ends_with_return })
    }

    /// Reads the next row into `record`, and returns its number. Cells are not trimmed.
    #[inline]
    pub fn read(&mut self, record: &mut Record) -> Result<Option<u64>, Error> {
        self.reader.get_mut().set_limit(MAX_ROW_BYTES);
        let found = self.reader.read_record(record);
        self.uncounted += u64::from(self.ends_with_return);
        let row = self.reader.position().line() + self.uncounted - 1;
        match found {
            _ if self.reader.get_ref().limit() == 0 => {
                Err(Error::new(format!("row {} is over {} MB long", row + 1, MAX_ROW_BYTES >> 20)))
            }
            Ok(found) => Ok(found.then_some(row)),
            Err(error) if error.is_io_error() => Err(Error::new(error)),
            Err(_) => {
                Err(Error::new(format!("row {row} is not UTF-8 text; save the file as UTF-8")))
            }
        }
    }
}

/// The separator that splits the most rows into the same number of cells.
fn separator(sample: &[u8], builder: &mut csv::ReaderBuilder) -> u8 {
    let agreement = |separator: u8| {
        let rows = builder.delimiter(separator).from_reader(sample).into_byte_records().flatten();
        let data = rows.filter(|row| !row.as_slice().starts_with(b"#"));
        let mut widths: Vec<usize> = data.map(|row| row.len()).filter(|&width| width > 1).collect();
        widths.sort_unstable();
        Some((widths.chunk_by(|a, b| a == b).map(<[usize]>::len).max()?, separator))
    };
    // The last of equals wins.
    let best = b"|,;\t".iter().copied().filter_map(agreement).max_by_key(|&(rows, _)| rows);
    best.map_or(b',', |(_, separator)| separator)
}

/// A cell without the space around it. A row that is too short has empty ones.
#[inline]
pub fn cell(record: &Record, column: usize) -> &str {
    record.get(column).unwrap_or("").trim()
}
