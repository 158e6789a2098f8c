//! A sheet of items and amounts, turned into TOML.

mod columns;
mod doubts;
mod numbers;

use crate::grid::{self, Record, Sheet, TextRows, decoded, is_workbook, workbook};
use crate::source::in_spec;
use crate::text::{advice, toml_key};
use crate::{Error, Spec};
use columns::Columns;
use fairdraw::MAIN;
use indexmap::IndexMap;
use numbers::{Amount, Notation};
use std::collections::{BTreeSet, HashMap, HashSet};

const TOTALS: [&str; 7] =
    ["total", "totals", "sum", "grand total", "sub total", "total weight", "total chance"];

/// One row of a sheet.
struct Entry {
    row: u64,
    table: String,
    item: String,
    amount: Amount,
}

pub(crate) fn load(name: &str, bytes: &[u8], sheet: Option<&str>) -> Result<Spec, Error> {
    let lines = entries(bytes, sheet).and_then(lines).map_err(|error| in_spec(name, error))?;
    let text: String = lines.iter().flat_map(|(_, line)| [line, "\n"]).collect();
    // The TOML is ours, so a fault is shown at the sheet's row.
    Spec::named(name, &text).map_err(|error| match error.place {
        Some(place) => in_spec(name, at_row(lines[place.line - 1].0, error.message)),
        None => error,
    })
}

fn at_row(row: u64, message: impl std::fmt::Display) -> Error {
    Error::new(format!("row {row}: {message}"))
}

fn entries(bytes: &[u8], wanted: Option<&str>) -> Result<Vec<Entry>, Error> {
    if !is_workbook(bytes) {
        let mut reader = TextRows::new(decoded(bytes))?;
        let mut rows = Vec::new();
        let mut record = Record::new();
        while let Some(row) = reader.read(&mut record)? {
            rows.push((row, record.clone()));
        }
        return read_rows(&rows, Some(reader.separator));
    }
    let mut sheets = workbook(bytes)?;
    if let Some(wanted) = wanted {
        let advice = advice(wanted, sheets.iter().map(|sheet| &sheet.name));
        let sheet = sheets.iter().find(|sheet| sheet.name == wanted);
        return read_rows(
            &sheet.ok_or(Error::new(format!("there is no sheet {wanted:?}; {advice}")))?.rows,
            None,
        );
    }
    sheets.retain(|sheet| !sheet.rows.is_empty());
    let usable: Vec<&Sheet> =
        sheets.iter().filter(|sheet| Columns::by_header(&sheet.rows).is_some()).collect();
    match usable[..] {
        [] => read_rows(sheets.first().map_or(&[], |sheet| &sheet.rows), None),
        [sheet] => read_rows(&sheet.rows, None),
        _ => {
            let names: Vec<&str> = usable.iter().map(|sheet| sheet.name.as_str()).collect();
            Err(Error::new(format!(
                "the sheets {names:?} all hold tables; pick one with `fairdraw convert --sheet NAME`"
            )))
        }
    }
}

fn read_rows(rows: &[(u64, Record)], separator: Option<u8>) -> Result<Vec<Entry>, Error> {
    let columns = Columns::find(rows)?;
    let cell = |record: &Record, column| grid::cell(record, column).to_owned();
    let body = || rows[columns.first_row..].iter().filter(|(_, record)| !columns.is_aside(record));
    let notation = Notation::of(body().map(|(_, record)| cell(record, columns.amount)), separator);
    let mut entries: Vec<Entry> = Vec::new();
    for (row, record) in body() {
        let item = cell(record, columns.item);
        let text = cell(record, columns.amount);
        let table = columns.table.map_or(String::new(), |table| cell(record, table));
        if text.is_empty() {
            return Err(at_row(
                *row,
                format!("{item:?} has no amount; write 0 for never, or start a note with #"),
            ));
        }
        let amount = notation.read(&text).map_err(|problem| at_row(*row, problem))?;
        let lower = item.to_lowercase();
        let words = || lower.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        let says_total = item.is_empty()
            || lower.starts_with("subtotal")
            || TOTALS.contains(&words().collect::<Vec<_>>().join(" ").as_str());
        if (says_total || words().any(|word| word == "total")) && is_total(&entries, &amount) {
            if says_total {
                continue;
            }
            let problem = "may be a total; if so start it with #, and if not, move it to the top";
            return Err(at_row(*row, format!("{item:?} {problem}")));
        }
        if item.is_empty() {
            return Err(at_row(*row, format!("the amount {text} has no item")));
        }
        entries.push(Entry { row: *row, table, item, amount });
    }
    match_case(&mut entries);
    fill_down(&mut entries);
    doubts::check(rows, &columns, &entries, separator)?;
    if columns.holds_chances {
        numbers::into_chances(&mut entries, columns.says_percent)?;
    }
    Ok(entries)
}

/// Whether an amount is the sum of the latest rows, or of all of them.
fn is_total(entries: &[Entry], amount: &Amount) -> bool {
    let sums = entries.iter().rev().scan(0.0, |sum, entry| {
        *sum += entry.amount.value();
        Some(*sum)
    });
    sums.into_iter().any(|sum| (sum - amount.value()).abs() <= 1e-3 * sum)
}

/// Spells each table as an item or an earlier row does, where only the letter case differs.
fn match_case(entries: &mut [Entry]) {
    let items: HashSet<String> = entries.iter().map(|entry| entry.item.clone()).collect();
    let mut spellings: HashMap<String, String> =
        entries.iter().map(|e| (e.item.to_lowercase(), e.item.clone())).collect();
    for Entry { table, .. } in entries.iter_mut().filter(|entry| !items.contains(&entry.table)) {
        *table = spellings.entry(table.to_lowercase()).or_insert_with(|| table.clone()).clone();
    }
}

/// An empty table cell means the top table, unless the top one is named on the first row. Then it
/// means the same as above, as with merged cells.
fn fill_down(entries: &mut [Entry]) {
    let Some(first) = entries.first() else { return };
    if !first.table.is_empty() && entries.iter().all(|entry| entry.item != first.table) {
        for place in 1..entries.len() {
            if entries[place].table.is_empty() {
                entries[place].table = entries[place - 1].table.clone();
            }
        }
    }
}

/// Each line of the TOML, with the row that it comes from.
fn lines(entries: Vec<Entry>) -> Result<Vec<(u64, String)>, Error> {
    let items: HashSet<&str> = entries.iter().map(|entry| entry.item.as_str()).collect();
    let mut tables: IndexMap<&str, IndexMap<&str, Vec<&Entry>>> = IndexMap::new();
    for entry in &entries {
        tables.entry(&entry.table).or_default().entry(&entry.item).or_default().push(entry);
    }
    let tops: Vec<&str> = tables.keys().copied().filter(|name| !items.contains(name)).collect();
    let top = match tops[..] {
        [] if entries.is_empty() => return Err(Error::new("the sheet lists no items")),
        [] => return Err(Error::new("every table is an item of another, so none is the top one")),
        [top] => top,
        _ => tops.iter().copied().find(|&name| name.is_empty() || name == MAIN).unwrap_or(tops[0]),
    };
    tables.sort_by_cached_key(|&name, _| name != top);

    let mut lines = Vec::new();
    for (&name, table) in &tables {
        let row = table[0][0].row;
        if name != top && !items.contains(name) {
            return Err(at_row(
                row,
                format!(
                    "no row has the table {name:?} as its item; {} (a table that stands alone \
                     needs a sheet of its own)",
                    advice(name, items.iter().chain([&top]).collect::<BTreeSet<_>>())
                ),
            ));
        }
        let key = format!("tables.{}", toml_key(name));
        let heading = match name == top {
            true => vec!["kind = \"weighted\"".into(), String::new(), "[items]".into()],
            false => vec![
                String::new(),
                format!("[{key}]"),
                "kind = \"weighted\"".into(),
                String::new(),
                format!("[{key}.items]"),
            ],
        };
        lines.extend(heading.into_iter().map(|line| (row, line)));
        for (item, repeats) in table {
            let amount = Amount::sum_in_toml(repeats.iter().map(|entry| &entry.amount));
            let mixed = || {
                at_row(
                    repeats[0].row,
                    format!("{item:?} is listed twice, with amounts that cannot be added"),
                )
            };
            lines.push((
                repeats[0].row,
                format!("{} = {}", toml_key(item), amount.ok_or_else(mixed)?),
            ));
        }
    }
    Ok(lines)
}
