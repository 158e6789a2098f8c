//! Rows of text from CSV, TSV and xlsx files, for sheets of weights and for logs.

use crate::Error;
use calamine::{Data, Reader, Xlsx};
use fairdraw::Ratio;
use std::io::{BufRead, BufReader, Cursor, Read};

pub use csv::StringRecord as Record;

/// How much of a file its separator is judged from.
const SAMPLE_BYTES: u64 = 1 << 16;
/// The longest row of text, in bytes.
const MAX_ROW_BYTES: u64 = 16 << 20;
const MAX_CELLS: usize = 20_000_000;

/// Whether a file's name is that of a sheet.
pub fn is_sheet(name: &str) -> bool {
    let ending = name.rsplit('.').next().unwrap_or("").to_lowercase();
    matches!(ending.as_str(), "csv" | "tsv" | "tab" | "xlsx" | "xlsm")
}

/// Whether bytes open like an xlsx workbook.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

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

/// One sheet of a workbook.
pub struct Sheet {
    /// The name on its tab.
    pub name: String,
    /// The rows that hold anything, with their numbers.
    pub rows: Vec<(u64, Record)>,
}

/// Every sheet of an xlsx workbook. A cell shown as a percentage reads as one.
pub fn workbook(bytes: &[u8]) -> Result<Vec<Sheet>, Error> {
    let broken =
        |error: calamine::XlsxError| Error::new(format!("this xlsx file cannot be read: {error}"));
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(broken)?;
    let mut sheets = Vec::new();
    let mut cells = 0;
    for name in book.sheet_names() {
        let mut reader = match book.worksheet_cells_reader(&name) {
            Err(calamine::XlsxError::NotAWorksheet(_)) => continue,
            reader => reader.map_err(broken)?,
        };
        let mut rows: Vec<(u64, Record)> = Vec::new();
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(broken)? {
            let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
            let in_percent = format.is_some_and(|format| {
                format.format_code.ends_with('%') && !format.format_code.ends_with("\\%")
            });
            let text = match Data::from(cell.get_value().clone()) {
                Data::Empty => continue,
                Data::Float(number) if in_percent => percent(number),
                other => other.to_string(),
            };
            let row = u64::from(cell.get_position().0) + 1;
            let column = cell.get_position().1 as usize;
            if rows.last().is_none_or(|(last, _)| *last != row) {
                rows.push((row, Record::new()));
            }
            let record = &mut rows.last_mut().expect("just pushed").1;
            cells += 1 + column.saturating_sub(record.len());
            if cells > MAX_CELLS {
                return Err(Error::new(format!(
                    "this workbook has over {MAX_CELLS} cells; save it as CSV"
                )));
            }
            record.extend((record.len()..column).map(|_| "").chain([text.as_str()]));
        }
        sheets.push(Sheet { name, rows });
    }
    Ok(sheets)
}

/// Scaled in decimal, so that 0.07 is 7% and not 7.000000000000001%.
pub(crate) fn percent(fraction: f64) -> String {
    let exact = fraction.to_string().parse::<Ratio>().unwrap_or_default();
    format!("{}%", (&exact * &Ratio::from(100)).to_f64())
}

/// A cell without the space around it. A row that is too short has empty ones.
#[inline]
pub fn cell(record: &Record, column: usize) -> &str {
    record.get(column).unwrap_or("").trim()
}
