use super::{Cell, Document, Table};
use crate::Error;
use fairdraw_spec::text::{advice, printable};
use serde_json::{Map, Value};

/// A spreadsheet would run a cell that starts like a formula, so such text gets a leading quote.
pub fn inert(text: &str) -> String {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err();
    format!("{}{}", if is_formula { "'" } else { "" }, printable(text))
}

impl Document {
    /// Each table as a data frame takes it: a list of values under each column's name.
    /// JSON has no infinity and "inf" could be an item, so `true` stands for it.
    pub fn tables(&self) -> Map<String, Value> {
        let value = |cell: &Cell| match cell.value {
            _ if !cell.is_number => cell.text.clone().into(),
            Some(f64::INFINITY) => true.into(),
            number => Value::from(number),
        };
        let frame = |table: &Table| {
            let mut columns = Map::new();
            for column in table.written_columns() {
                let name = &table.columns[column];
                let name = if name.is_empty() { "what" } else { name };
                let unique = if columns.contains_key(name) {
                    format!("{name} {column}")
                } else {
                    name.into()
                };
                columns.insert(unique, table.rows.iter().map(|row| value(&row[column])).collect());
            }
            (table.id.clone(), columns.into())
        };
        self.each_table().map(frame).collect()
    }

    /// One of the tables, or else the first. Numbers are unrounded, and chances are from 0 to 1. If any
    /// is simulated, a last column says which.
    pub fn csv(&self, id: Option<&str>) -> Result<String, Error> {
        let tables = || self.each_table();
        let table = tables().find(|table| id.is_none_or(|id| id == table.id)).ok_or_else(|| {
            let id = id.unwrap_or("");
            Error::new(format!(
                "this report has no table {id:?}; {}",
                advice(id, tables().map(|table| &table.id))
            ))
        })?;
        let columns = table.written_columns();
        let field = |cell: &Cell| {
            if cell.is_number { cell.value.map_or(String::new(), exact) } else { inert(&cell.text) }
        };
        let mut writer = csv::Writer::from_writer(Vec::new());
        let has_simulated = table.rows.iter().flatten().any(Cell::is_simulated);
        let headers = columns.iter().map(|&column| inert(&table.columns[column]));
        writer
            .write_record(headers.chain(has_simulated.then(|| "simulated".into())))
            .map_err(Error::new)?;
        for row in &table.rows {
            let simulated = columns.iter().filter(|&&column| row[column].is_simulated());
            let simulated = Vec::from_iter(simulated.map(|&column| &table.columns[column][..]));
            let fields = columns.iter().map(|&column| field(&row[column]));
            writer
                .write_record(fields.chain(has_simulated.then(|| inert(&simulated.join("; ")))))
                .map_err(Error::new)?;
        }
        String::from_utf8(writer.into_inner().map_err(Error::new)?).map_err(Error::new)
    }
}

fn exact(value: f64) -> String {
    super::words::significant(value, 12)
}
