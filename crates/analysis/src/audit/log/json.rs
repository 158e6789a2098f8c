//! JSON and JSON Lines as rows. A record's keys are its columns, nested ones joined by dots.

use super::rows::{Each, MAX_WHOLE_BYTES, Origin, Rows, SAMPLE_ROWS};
use super::{Expect, printed};
use crate::Error;
use fairdraw_spec::grid::Record;
use indexmap::{IndexMap, IndexSet};
use serde_json::{Deserializer, Value};
use std::io::{BufRead, Read};

pub fn open<'a>(mut text: impl BufRead + 'a, expect: &Expect) -> Result<Vec<Rows<'a>>, Error> {
    // One value at a time, each with a limit of its own.
    let mut values = std::iter::from_fn(move || {
        let mut limited = text.by_ref().take(MAX_WHOLE_BYTES);
        let value = Deserializer::from_reader(&mut limited).into_iter::<Value>().next()?;
        Some(value.map_err(|error| match limited.limit() {
            0 => format!(
                "this JSON is over {} MB; save it as JSON Lines or CSV",
                MAX_WHOLE_BYTES >> 20
            ),
            _ => format!("this JSON cannot be read: {error}"),
        }))
    })
    .zip(1..)
    .map(|(value, record)| {
        value.map_err(|e| Error::new(if record > 1 { format!("record {record}: {e}") } else { e }))
    })
    .peekable();
    let first = values.next().transpose()?.unwrap_or_default();
    if values.peek().is_some() {
        return Ok(vec![table("", [Ok(first)].into_iter().chain(values), expect)?]);
    }
    if let Some(records) = tally(&first).or_else(|| expect.drop.as_ref().and(drops(&first))) {
        let rows = Rows::of("", (0..).zip(records).map(Ok))?;
        return Ok(vec![rows.made_from(Origin::Records(Each::Row))]);
    }
    let mut found = Vec::new();
    lists(String::new(), first, &mut found);
    found.into_iter().map(|(name, list)| table(&name, list.into_iter().map(Ok), expect)).collect()
}

/// The rows of an object that gives a number for each name.
fn tally(document: &Value) -> Option<Vec<Record>> {
    let row = |(name, count): (&String, &Value)| {
        Some(Record::from(vec!["record", name, &count.as_number()?.to_string()]))
    };
    let header = Some(vec!["record", "item", "count"].into());
    [header].into_iter().chain(document.as_object()?.iter().map(row)).collect()
}

/// The rows of a list of drops, each a list of items with their quantities, as `draw` prints them.
fn drops(document: &Value) -> Option<Vec<Record>> {
    fn thing(thing: &Value) -> Option<(&str, u64)> {
        Some((thing["item"].as_str()?, thing["quantity"].as_u64()?))
    }
    let row = |drop: &Value| {
        let things: Vec<_> = drop.as_array()?.iter().map(thing).collect::<Option<_>>()?;
        Some(Record::from(vec!["record", &printed::quoted(&things)]))
    };
    let header = Some(vec!["record", "item"].into());
    [header].into_iter().chain(document.as_array()?.iter().map(row)).collect()
}

/// The outermost lists in a document, under their keys.
fn lists(path: String, value: Value, found: &mut Vec<(String, Vec<Value>)>) {
    match value {
        Value::Array(list) => found.push((path, list)),
        Value::Object(map) => {
            map.into_iter().for_each(|(key, value)| lists(join(&path, &key), value, found))
        }
        _ => {}
    }
}

fn join(path: &str, key: &str) -> String {
    if path.is_empty() { key.into() } else { format!("{path}.{key}") }
}

type Cells = IndexMap<String, Vec<String>>;

/// A list inside a record gives its column several cells.
fn flatten(path: &str, value: Value, cells: &mut Cells) {
    let text = match value {
        Value::Object(map) => {
            return map.into_iter().for_each(|(key, v)| flatten(&join(path, &key), v, cells));
        }
        Value::Array(list) => {
            return flatten_list(path, list, cells);
        }
        Value::String(text) => text,
        Value::Null => String::new(),
        other => other.to_string(),
    };
    cells.entry(if path.is_empty() { "value" } else { path }.into()).or_default().push(text);
}

/// A key that an element lacks gets empty cells, so that the columns stay in step.
fn flatten_list(path: &str, list: Vec<Value>, cells: &mut Cells) {
    let mut own = Cells::new();
    let mut length = 0;
    for value in list {
        let mut element = Cells::new();
        flatten(path, value, &mut element);
        let depth = element.values().map(Vec::len).max().unwrap_or(0);
        for (key, texts) in element {
            let column = own.entry(key).or_default();
            column.resize(length, String::new());
            // What stands beside an inner list goes with all of it.
            column.extend(
                texts
                    .iter()
                    .cycle()
                    .take(if texts.len() == 1 { depth } else { texts.len() })
                    .cloned(),
            );
        }
        length += depth;
    }
    for (key, mut column) in own {
        column.resize(length, String::new());
        cells.insert(key, column);
    }
}

/// A record that is a list, or whose lists hold most of it, is a whole run. Where drops are expected,
/// one with a short list of things is a drop.
fn table<'a>(
    name: &str,
    records: impl Iterator<Item = Result<Value, Error>> + 'a,
    expect: &Expect,
) -> Result<Rows<'a>, Error> {
    let mut records = records.map(|record| {
        let mut cells = Cells::new();
        flatten("", record?, &mut cells);
        Ok(cells)
    });
    let sample: Vec<Cells> = records.by_ref().take(SAMPLE_ROWS).collect::<Result<_, Error>>()?;
    let keys: IndexSet<String> = sample.iter().flat_map(Cells::keys).cloned().collect();
    let depth = |cells: &Cells| cells.values().map(Vec::len).max().unwrap_or(1);
    let only_lists =
        sample.iter().all(|cells| cells.values().all(|column| column.len() == depth(cells)));
    let total: usize = sample.iter().map(depth).sum();
    let has_runs = total > sample.len() * if only_lists { 1 } else { 8 };

    let is_varied = expect.drop.as_ref().is_some_and(|drop| drop.has_quantities);
    let has_drops = is_varied && !only_lists && !has_runs && total > sample.len();
    let origin = Origin::Records(match (has_runs, has_drops) {
        (true, _) => Each::Run,
        (_, true) => Each::Drop,
        _ => Each::Row,
    });
    let is_spread = has_runs || has_drops;

    let header: Record = ["record"].into_iter().chain(keys.iter().map(String::as_str)).collect();
    let rows =
        sample.into_iter().map(Ok).chain(records).zip(1u64..).flat_map(move |(cells, number)| {
            let row = |cells: &Cells, place: usize| {
                let cell = |key: &String| match cells.get(key).map(Vec::as_slice) {
                    Some([only]) => only.clone(),
                    Some(several) if is_spread => several.get(place).cloned().unwrap_or_default(),
                    several => several.unwrap_or(&[]).join(" "),
                };
                Ok([number.to_string()]
                    .into_iter()
                    .chain(keys.iter().map(cell))
                    .collect::<Record>())
            };
            match cells {
                Ok(cells) => (0..if is_spread { depth(&cells) } else { 1 })
                    .map(|place| row(&cells, place))
                    .collect(),
                Err(error) => vec![Err(error)],
            }
        });
    let numbered =
        [Ok(header)].into_iter().chain(rows).zip(0..).map(|(record, row)| Ok((row, record?)));
    Ok(Rows::of(name, numbered)?.made_from(origin))
}
