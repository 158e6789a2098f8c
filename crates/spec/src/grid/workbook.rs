//! The cells of xlsx, xlsb, xls and ods workbooks.

use super::{Cell, Row, Sheet, Type};
use crate::Error;
use crate::text::percent;
use calamine::{Data, Dimensions, Reader, SheetType, SheetVisible, Sheets, Xlsx, XlsxError};
use std::collections::HashSet;
use std::fmt::Display;
use std::io::Cursor;

const MAX_CELLS: usize = 20_000_000;

/// A row and a column, from 0.
type Position = (u32, u32);

/// Whether bytes open like a zip archive, or like the container of the older Excel.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// Every tab of a workbook that holds cells.
pub fn workbook(bytes: &[u8]) -> Result<Vec<Sheet>, Error> {
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let mut tabs = book.sheets_metadata().to_vec();
    tabs.retain(|tab| tab.typ == SheetType::WorkSheet);

    let mut sheets = Vec::new();
    let mut collector = Collector::default();
    for tab in tabs {
        match &mut book {
            Sheets::Xlsx(book) => collector.add_with_formats(book, &tab.name)?,
            book => collector.add_without_formats(book, &tab.name)?,
        }
        sheets.push(Sheet {
            name: tab.name,
            is_hidden: tab.visible != SheetVisible::Visible,
            loses_percent_signs: !matches!(book, Sheets::Xlsx(_)),
            separator: None,
            rows: std::mem::take(&mut collector.rows),
        });
    }
    Ok(sheets)
}

fn unreadable(error: impl Display) -> Error {
    Error::new(format!("this workbook cannot be read, and may be damaged or cut short: {error}"))
}

/// Gathers a tab's cells into rows, and counts those of all tabs.
#[derive(Default)]
struct Collector {
    rows: Vec<Row>,
    cells: usize,
}

impl Collector {
    fn add_with_formats(&mut self, book: &mut Xlsx<Cursor<&[u8]>>, tab: &str) -> Result<(), Error> {
        let mut reader = match book.worksheet_cells_reader(tab) {
            Err(XlsxError::NotAWorksheet(_)) => return Ok(()),
            reader => reader.map_err(unreadable)?,
        };
        let mut empty = HashSet::new();
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(unreadable)? {
            let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
            let in_percent = format.is_some_and(|format| shows_percent(&format.format_code));
            let data = Data::from(cell.get_value().clone());
            if data == Data::Empty && empty.len() < MAX_CELLS {
                empty.insert(cell.get_position());
            }
            self.add(cell.get_position(), typed(&data, in_percent))?;
        }
        drop(reader);
        if !empty.is_empty() {
            self.mark_unsaved_formulas(book, tab, &empty)?;
        }
        for Dimensions { start, end } in book.merge_cells_by_sheet_name(tab).map_err(unreadable)? {
            self.repeat_down(start, end.0)?;
        }
        Ok(())
    }

    /// A program that writes formulas leaves them with no value, until a spreadsheet saves the file.
    fn mark_unsaved_formulas(
        &mut self,
        book: &mut Xlsx<Cursor<&[u8]>>,
        tab: &str,
        empty: &HashSet<Position>,
    ) -> Result<(), Error> {
        let mut reader = book.worksheet_cells_reader(tab).map_err(unreadable)?;
        while let Some(formula) = reader.next_formula().map_err(unreadable)? {
            if !formula.get_value().is_empty() && empty.contains(&formula.get_position()) {
                let text = "no value until a spreadsheet saves the file".into();
                self.add(formula.get_position(), Cell { text, kind: Type::Failure })?;
            }
        }
        Ok(())
    }

    /// Gives a merged cell's value to each row that it spans, of those that hold anything.
    fn repeat_down(&mut self, (top, column): Position, bottom: u32) -> Result<(), Error> {
        let Ok(first) = self.find(top) else { return Ok(()) };
        let cell = self.rows[first].cell(column as usize).clone();
        let below = self.rows[first + 1..].iter().map(|row| (row.number - 1) as u32);
        for row in Vec::from_iter(below.take_while(|&row| row <= bottom)) {
            self.add((row, column), cell.clone())?;
        }
        Ok(())
    }

    fn add_without_formats(
        &mut self,
        book: &mut Sheets<Cursor<&[u8]>>,
        tab: &str,
    ) -> Result<(), Error> {
        let range = book.worksheet_range(tab).map_err(unreadable)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, data) in range.used_cells() {
            self.add((top + row as u32, left + column as u32), typed(data, false))?;
        }
        Ok(())
    }

    /// Where a row is among those so far, or else where it belongs.
    fn find(&self, row: u32) -> Result<usize, usize> {
        self.rows.binary_search_by_key(&(u64::from(row) + 1), |row| row.number)
    }

    fn add(&mut self, (row, column): Position, cell: Cell) -> Result<(), Error> {
        if cell.is_empty() {
            return Ok(());
        }
        let index = self.find(row).unwrap_or_else(|index| {
            self.rows.insert(index, Row { number: u64::from(row) + 1, cells: Vec::new() });
            index
        });
        let cells = &mut self.rows[index].cells;
        let column = column as usize;
        self.cells += 1 + column.saturating_sub(cells.len());
        if self.cells > MAX_CELLS {
            let problem = format!("this workbook has over {MAX_CELLS} cells; save it as CSV");
            return Err(Error::new(problem));
        }
        cells.resize(cells.len().max(column + 1), Cell::default());
        cells[column] = cell;
        Ok(())
    }
}

fn typed(data: &Data, in_percent: bool) -> Cell {
    let (text, kind) = match data {
        Data::Float(number) if in_percent => (percent(*number), Type::Number),
        Data::Float(_) | Data::Int(_) => (data.to_string(), Type::Number),
        Data::DateTime(moment) if moment.is_datetime() => {
            let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
            let time = format!("{hour:02}:{minute:02}:{second:02}");
            (format!("{year}-{month:02}-{day:02} {time}"), Type::Date)
        }
        Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => {
            (data.to_string(), Type::Date)
        }
        Data::Error(_) => (data.to_string(), Type::Failure),
        Data::String(_) | Data::Bool(_) | Data::Empty => return Cell::typed(&data.to_string()),
    };
    Cell { text, kind }
}

/// Whether a number format scales by 100. A % that is quoted or escaped is only printed.
fn shows_percent(format: &str) -> bool {
    let mut characters = format.chars();
    while let Some(character) = characters.next() {
        match character {
            '%' => return true,
            ';' => return false,
            '"' => _ = characters.find(|&closing| closing == '"'),
            '[' => _ = characters.find(|&closing| closing == ']'),
            '\\' | '_' | '*' => _ = characters.next(),
            _ => {}
        }
    }
    false
}
