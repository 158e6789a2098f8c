//! The fields and rows that each sort of section has, and how its rows are written in a spec.

use super::Column;
use super::cells::{self, shown};
use crate::file::EXTRAS;
use fairdraw::Ratio;
use serde_json::{Map, Value, json};

/// Stands among the columns for a row's name, and for its weight, chance or count.
pub const NAME: &str = "name";
const AMOUNT: &str = "amount";
const AMOUNTS: [&str; 3] = ["weight", "chance", "count"];

pub struct Layout {
    pub title: &'static str,
    pub fields: &'static [&'static str],
    /// The key that holds its rows, unless the section is nothing but those.
    pub list: Option<&'static str>,
    pub columns: &'static [&'static str],
    shape: Shape,
}

/// How a row is written.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// Under its name: an amount, or keys. They may all be a list of names.
    Entries,
    /// The same, where an amount is a count.
    Counts,
    /// Under its name: a chance, a number of times, or keys.
    Rolls,
    /// Under its name: keys.
    Keys,
    /// Under its name: one number.
    Numbers,
    /// In a list: keys, with its name as `item`.
    Tiers,
    /// In a list: just its name.
    Names,
}

/// A row in its long form.
#[derive(Clone)]
pub struct Row {
    pub name: String,
    pub keys: Map<String, Value>,
    /// As it was written, until it is changed.
    written: Option<Value>,
}

impl Layout {
    pub fn of(kind: &str) -> Self {
        let table = |fields, list, columns, shape| Self {
            title: "",
            fields,
            list: Some(list),
            columns,
            shape,
        };
        let list = |title, columns, shape| Self { title, fields: &[], list: None, columns, shape };
        let gated = &[NAME, AMOUNT, "when"];
        let giving = &[NAME, AMOUNT, "quantity", "when"];
        match kind {
            "weighted" => table(&[], "items", giving, Shape::Entries),
            "bag" => table(&["copies", "gap", "refill_at", "even"], "items", giving, Shape::Counts),
            "history" => table(&["window", "rolls"], "items", gated, Shape::Entries),
            "recency" => table(&["cooldown", "grow", "cap"], "items", gated, Shape::Entries),
            "pity" => {
                let columns = &[NAME, "chance", "ramp.from", "ramp.step", "certain"];
                table(&["otherwise"], "tiers", columns, Shape::Tiers)
            }
            "prd" => table(&["chance", "hit", "miss"], "", &[], Shape::Names),
            "sequence" => table(&["then"], "order", &[NAME], Shape::Names),
            "drop" => {
                let columns = &[NAME, "chance", "quantity", "times", "when", "unique"];
                table(&[], "rolls", columns, Shape::Rolls)
            }
            "spawner" => {
                let fields = &["slots", "tick_ms", "lifetime", "draws"];
                Self {
                    title: "The level",
                    ..table(fields, "scores", &[NAME, "scores"], Shape::Numbers)
                }
            }
            "inputs" => {
                list("Inputs that the game sets", &[NAME, "default", "min", "max"], Shape::Keys)
            }
            "catalog" => {
                list("Labels, values and tags", &[NAME, "label", "value", "tags"], Shape::Keys)
            }
            "promises" => list("Promises", &[NAME], Shape::Names),
            _ => table(&[], "", &[], Shape::Names),
        }
    }

    pub fn column(&self, key: &'static str) -> Column {
        let label = match (key, self.shape) {
            (AMOUNT, Shape::Counts) => "count",
            (AMOUNT, _) => "weight or chance",
            _ => return Column::new(key),
        };
        Column { key, label, is_flag: false }
    }

    /// Of a section with these `keys`.
    pub fn rows(&self, keys: &Value) -> Vec<Row> {
        match self.list.map_or(keys, |list| &keys[list]) {
            Value::Object(named) => {
                named.iter().map(|(name, row)| self.named_row(name, row)).collect()
            }
            Value::Array(listed) => listed.iter().map(|row| self.listed_row(row)).collect(),
            _ => Vec::new(),
        }
    }

    fn named_row(&self, name: &str, written: &Value) -> Row {
        let key = match (self.shape, written) {
            (Shape::Counts, _) => "count",
            (Shape::Rolls, _) if is_plain_chance(written) => "chance",
            (Shape::Rolls, _) => "times",
            (Shape::Numbers, _) => "scores",
            (_, Value::String(_)) => "chance",
            _ => "weight",
        };
        let short = || Map::from_iter([(key.into(), written.clone())]);
        let keys = written.as_object().cloned().unwrap_or_else(short);
        Row { name: name.into(), keys, written: Some(written.clone()) }
    }

    fn listed_row(&self, written: &Value) -> Row {
        let mut keys = written.as_object().cloned().unwrap_or_default();
        let name = shown(("", keys.shift_remove("item").as_ref().unwrap_or(written)));
        let is_entry = matches!(self.shape, Shape::Entries | Shape::Counts);
        Row { name, keys, written: (!is_entry).then(|| written.clone()) }
    }

    /// What a row starts as. `others` are those before it.
    pub fn new_row(&self, name: String, others: &[Row]) -> Row {
        let has_chances = others.iter().any(|row| row.keys.contains_key("chance"));
        let keys = match self.shape {
            Shape::Entries if has_chances => json!({ "chance": "0%" }),
            Shape::Entries => json!({ "weight": 1 }),
            Shape::Counts => json!({ "count": 1 }),
            Shape::Rolls => json!({ "chance": "10%" }),
            Shape::Tiers => json!({ "chance": "1%" }),
            Shape::Numbers => json!({ "scores": 100 }),
            Shape::Keys if self.columns.contains(&"max") => {
                json!({ "default": 0, "min": 0, "max": 100 })
            }
            Shape::Keys | Shape::Names => json!({}),
        };
        Row { name, keys: keys.as_object().cloned().unwrap_or_default(), written: None }
    }

    /// Whether two rows may not have one name.
    pub fn has_distinct_names(&self) -> bool {
        self.shape != Shape::Names
    }

    /// `was_list` says that entries were a list of names, which they stay if they can.
    pub fn written(&self, rows: Vec<Row>, was_list: bool) -> Value {
        let is_bare = |row: &Row| row.keys.is_empty();
        match self.shape {
            Shape::Entries | Shape::Counts if was_list && rows.iter().all(is_bare) => {
                rows.into_iter().map(|row| row.name).collect()
            }
            Shape::Tiers | Shape::Names => {
                rows.into_iter().map(|row| self.written_row(row)).collect()
            }
            _ => rows.into_iter().map(|row| (row.name.clone(), self.written_row(row))).collect(),
        }
    }

    /// In its short form, if it has one.
    fn written_row(&self, Row { name, keys, written }: Row) -> Value {
        if let Some(written) = written {
            return written;
        }
        let only = keys.iter().next().filter(|_| keys.len() == 1);
        match (self.shape, only.map(|(key, value)| (key.as_str(), value))) {
            (Shape::Names, _) => name.into(),
            (Shape::Tiers, _) => [("item".into(), name.into())].into_iter().chain(keys).collect(),
            (Shape::Numbers, only) => only.map_or(0.into(), |(_, score)| score.clone()),
            (Shape::Entries | Shape::Counts | Shape::Rolls, _) if keys.is_empty() => 1.into(),
            (
                Shape::Entries,
                Some(("weight", short @ Value::Number(_)) | ("chance", short @ Value::String(_))),
            )
            | (Shape::Counts, Some(("count", short))) => short.clone(),
            (Shape::Rolls, Some((key @ ("chance" | "times"), short)))
                if is_plain_chance(short) == (key == "chance") =>
            {
                short.clone()
            }
            _ => keys.into(),
        }
    }

    pub fn set_cell(&self, row: &mut Row, column: &str, text: &str) {
        row.written = None;
        if column == AMOUNT {
            return self.set_amount(row, text);
        }
        cells::set(&mut row.keys, column, cells::read(column, text));
        // A ramp needs both of its cells, and they are typed one at a time.
        if let (Some(Value::Object(ramp)), false) = (row.keys.get_mut("ramp"), text.is_empty()) {
            ramp.entry("from").or_insert(1.into());
            ramp.entry("step").or_insert("0%".into());
        }
    }

    /// An empty cell is nought, as in a spreadsheet.
    fn set_amount(&self, row: &mut Row, text: &str) {
        let nought = if row.keys.contains_key("chance") { "0%" } else { "0" };
        let value = cells::read(AMOUNT, if text.trim().is_empty() { nought } else { text });
        let was_chance = row.keys.contains_key("chance") && value.is_string();
        let is_chance =
            was_chance || is_plain_chance(&value) || text.contains('%') || value == "rest";
        let key = match self.shape {
            Shape::Counts => "count",
            _ if is_chance => "chance",
            _ => "weight",
        };
        row.keys.retain(|other, _| other == key || !AMOUNTS.contains(&other.as_str()));
        cells::set(&mut row.keys, key, value);
    }

    pub fn hides_some_of(&self, keys: &Value, rows: &[Row]) -> bool {
        let is_among =
            |key: &str, shown: &[&str]| shown.iter().any(|own| own.split('.').next() == Some(key));
        let is_shown = |key: &String| {
            self.list.is_none_or(|list| key == list || key == "kind" || EXTRAS.contains(&&key[..]))
                || is_among(key, self.fields)
        };
        let is_column = |key: &String| is_among(key, self.columns) || AMOUNTS.contains(&&key[..]);
        keys.as_object().is_some_and(|keys| !keys.keys().all(is_shown))
            || !rows.iter().flat_map(|row| row.keys.keys()).all(is_column)
    }
}

impl Row {
    pub fn cell(&self, column: &str) -> String {
        let (outer, inner) = column.split_once('.').unwrap_or((column, ""));
        match self.keys.get(outer) {
            _ if column == NAME => self.name.clone(),
            _ if column == AMOUNT => {
                let amount = AMOUNTS.iter().find_map(|&key| self.keys.get(key));
                amount.map_or("1".into(), |amount| shown((column, amount)))
            }
            Some(value) if inner.is_empty() => shown((column, value)),
            Some(value) => shown((column, &value[inner])),
            None => String::new(),
        }
    }

    /// Its weight or chance, if that is a plain number and all that it has.
    pub fn plain_amount(&self) -> Option<f64> {
        let is_bare = self.keys.keys().all(|key| AMOUNTS.contains(&key.as_str()));
        Some(self.cell(AMOUNT).parse::<Ratio>().ok().filter(|_| is_bare)?.to_f64())
    }

    pub fn rename(&mut self, name: &str) {
        self.name = name.into();
        self.written = None;
    }
}

fn is_plain_chance(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.contains(['%', '/']) && text.parse::<Ratio>().is_ok())
}
