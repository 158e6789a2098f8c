//! Signs, in the columns that are not read, that a sheet means something else.

use super::columns::Columns;
use super::numbers::{Notation, looks_like_amount};
use super::{Entry, at_row};
use crate::Error;
use crate::grid::{Record, cell};
use std::collections::HashMap;

type Row<'a> = (&'a Entry, &'a Record);

pub fn check(
    rows: &[(u64, Record)],
    columns: &Columns,
    entries: &[Entry],
    separator: Option<u8>,
) -> Result<(), Error> {
    let record = |entry: &Entry| &rows[rows.partition_point(|(row, _)| *row < entry.row)].1;
    let rows: Vec<Row> = entries.iter().map(|entry| (entry, record(entry))).collect();
    for column in (0..columns.item).filter(|&c| c != columns.amount && Some(c) != columns.table) {
        one_list(&rows, column)?;
    }
    columns.other_chances.map_or(Ok(()), |column| chances_agree(&rows, column, separator))
}

/// An item under two labels, such as two monsters, shows several lists in one sheet.
fn one_list(rows: &[Row], column: usize) -> Result<(), Error> {
    let mut labels = HashMap::new();
    let mut label = "";
    for (entry, record) in rows {
        label = Some(cell(record, column)).filter(|text| !text.is_empty()).unwrap_or(label);
        let first = *labels.entry((&entry.table, &entry.item)).or_insert(label);
        if first != label && !looks_like_amount(label) {
            let item = &entry.item;
            return Err(at_row(
                entry.row,
                format!(
                    "{item:?} is listed for both {first:?} and {label:?}; give each its own sheet, \
                     or delete that column to add them up"
                ),
            ));
        }
    }
    Ok(())
}

/// A heavier item with a smaller chance shows that the weights are something else, such as kilos.
fn chances_agree(rows: &[Row], column: usize, separator: Option<u8>) -> Result<(), Error> {
    let notation = Notation::of(rows.iter().map(|row| cell(row.1, column).to_owned()), separator);
    let chance = |record| notation.read(cell(record, column)).ok().map(|chance| chance.value());
    let mut pairs: Vec<(&Entry, f64)> =
        rows.iter().filter_map(|&(entry, record)| Some((entry, chance(record)?))).collect();
    // Odds of one in so many go down as weights go up, so only shares are compared.
    let total: f64 = pairs.iter().map(|pair| pair.1).sum();
    if pairs.iter().any(|pair| pair.1 > 1.0) && (total - 100.0).abs() > 1.0 {
        return Ok(());
    }
    pairs.sort_by(|(a, p), (b, q)| {
        let by_weight = a.amount.value().total_cmp(&b.amount.value());
        a.table.cmp(&b.table).then(by_weight).then(p.total_cmp(q))
    });
    let is_odd =
        |pair: &&[(&Entry, f64)]| pair[0].0.table == pair[1].0.table && pair[0].1 > pair[1].1;
    match pairs.windows(2).find(is_odd) {
        Some([(light, _), (heavy, _)]) => Err(at_row(
            heavy.row,
            format!(
                "{:?} has a greater weight than {:?} but a smaller chance; rename the column that \
                 does not decide the draws",
                heavy.item, light.item
            ),
        )),
        _ => Ok(()),
    }
}
