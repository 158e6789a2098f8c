//! The cells of text files and workbooks, for sheets of loot and for logs.

mod text;
mod workbook;

pub use csv::StringRecord as Record;
pub use text::{TextRows, cell, decoded};
pub use workbook::{is_workbook, workbook};

use crate::Error;

/// What a spreadsheet shows in place of a formula that has failed.
const FAILURES: [&str; 7] = ["#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"];

/// Whether a file's name is that of a sheet.
pub fn is_sheet(name: &str) -> bool {
    let ending = name.rsplit('.').next().unwrap_or("").to_lowercase();
    matches!(ending.as_str(), "csv" | "tsv" | "tab" | "xlsx" | "xlsm" | "xlsb" | "xls" | "ods")
}

/// What kind of thing a cell holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Type {
    /// Whatever was typed, which may spell a number in any notation.
    #[default]
    Text,
    /// Written with a decimal point and no grouping, and with % if it is shown that way.
    Number,
    /// Written as in 2026-01-31 18:00:00.
    Date,
    /// A formula that has failed.
    Failure,
}

/// One cell, without the space around it.
#[derive(Clone, Debug, Default)]
pub struct Cell {
    /// Its value, written out.
    pub text: String,
    /// How that is to be read.
    pub kind: Type,
}

impl Cell {
    fn typed(text: &str) -> Self {
        let text = text.trim();
        let kind = if FAILURES.contains(&text) { Type::Failure } else { Type::Text };
        Self { text: text.into(), kind }
    }

    /// Whether it holds nothing.
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }
}

/// A row that holds something.
pub struct Row {
    /// From 1.
    pub number: u64,
    /// Up to the last that was given.
    pub cells: Vec<Cell>,
}

impl Row {
    /// A row that is too short has empty cells.
    pub fn cell(&self, column: usize) -> &Cell {
        static EMPTY: Cell = Cell { text: String::new(), kind: Type::Text };
        self.cells.get(column).unwrap_or(&EMPTY)
    }
}

/// One tab of a workbook, or a text file.
#[derive(Default)]
pub struct Sheet {
    /// The name on its tab. A text file has none.
    pub name: String,
    /// Whether the workbook hides it.
    pub is_hidden: bool,
    /// Whether a cell that is shown as 25% reads as a bare 0.25.
    pub loses_percent_signs: bool,
    /// What stands between the cells of a text file.
    pub separator: Option<u8>,
    /// Those that hold anything.
    pub rows: Vec<Row>,
}

/// The tabs of a workbook, or else the one sheet of a text file.
pub fn sheets(bytes: &[u8]) -> Result<Vec<Sheet>, Error> {
    if is_workbook(bytes) {
        return workbook(bytes);
    }
    let mut reader = TextRows::new(decoded(bytes))?;
    let mut rows = Vec::new();
    let mut record = Record::new();
    while let Some(number) = reader.read(&mut record)? {
        if !record.as_slice().trim().is_empty() {
            rows.push(Row { number, cells: record.iter().map(Cell::typed).collect() });
        }
    }
    Ok(vec![Sheet { separator: Some(reader.separator), rows, ..Sheet::default() }])
}
