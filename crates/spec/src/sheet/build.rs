//! A sheet's tables, as the keys of a spec.

use super::amounts::Amount;
use super::entries::{Entry, Gate, NOTHING};
use super::tables::{Meaning, Table};
use crate::text::near_miss;
use crate::{Error, ReadOptions, Reading};
use fairdraw::{MAIN, Ratio};
use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value, json};
use std::collections::{HashMap, HashSet};

/// How high a gate's input may be set, unless the sheet goes higher.
const HIGHEST_INPUT: i64 = 1000;
/// What sheets call the blank.
const BLANKS: [&str; 5] = [NOTHING, "none", "empty", "no drop", "nodrop"];

pub fn keys(
    tables: &[Table],
    options: &ReadOptions,
    reading: &mut Reading,
) -> Result<Value, Error> {
    let entries = || tables.iter().flat_map(|table| &table.entries);
    let listed: IndexSet<&str> = entries().map(|entry| entry.item.as_str()).collect();
    let (inner, tops): (Vec<&Table>, Vec<&Table>) = tables
        .iter()
        .partition(|table| listed.contains(table.name.as_str()) && table.can_be_listed());
    check_tops(&tops, &listed, options)?;
    let rows: HashSet<_> = entries().map(|entry| std::ptr::from_ref(entry.row)).collect();
    (reading.rows, reading.tables, reading.items) =
        (rows.len(), tables.len(), listed.len() - inner.len());

    let own_blank = listed.iter().find(|item| BLANKS.contains(&item.to_lowercase().as_str()));
    let mut taken: HashSet<String> = listed.iter().map(|&item| item.into()).collect();
    taken.insert(MAIN.into());
    let mut builder = Builder {
        keys: json!({}),
        taken,
        blank: own_blank.unwrap_or(&NOTHING),
        origins: HashMap::new(),
    };
    if let [top] = tops[..]
        && (top.name.is_empty() || top.name == MAIN || !has_several_rolls(top))
    {
        builder.add_table(&[], top)?;
    } else {
        for top in &tops {
            builder.add_drop(top)?;
        }
    }
    for table in &inner {
        builder.add_table(&["tables", &table.name], table)?;
    }

    let Builder { mut keys, blank, origins, .. } = builder;
    let gives_drops = tops.len() > 1 || tables.iter().any(gives_several);
    if tables.iter().any(can_be_empty)
        || (own_blank.is_some() && (gives_drops || options.pick.is_some()))
    {
        keys["blank"] = blank.into();
    }
    for (input, range) in inputs(entries().flat_map(|entry| &entry.gates)) {
        keys["inputs"][input] = range;
    }
    for (item, tags) in tags(entries()) {
        keys["catalog"][item] = json!({ "tags": Vec::from_iter(tags) });
    }
    reading.origins = origins;
    Ok(keys)
}

/// Several tops are a drop each, unless a slip of the pen has cut one tree in two.
fn check_tops(
    tops: &[&Table],
    listed: &IndexSet<&str>,
    options: &ReadOptions,
) -> Result<(), Error> {
    if listed.is_empty() {
        return Err(Error::new("the sheet lists no items"));
    }
    if tops.is_empty() {
        return Err(Error::new("every table is an item of another, so none is the top one"));
    }
    let has_unnamed = tops.iter().any(|top| top.name.is_empty() || top.name == MAIN);
    let may_be_slip = tops.len() == 2 && options.table.is_none();
    if tops.len() == 1 || !(has_unnamed || may_be_slip) {
        return Ok(());
    }
    let items: Vec<&str> = listed.iter().copied().collect();
    for top in tops.iter().filter(|top| !top.name.is_empty() && top.name != MAIN) {
        let column = top.listing.columns.tables().filter(|_| top.can_be_listed());
        let problem = format!("no row has the table {:?} as its item", top.name);
        let fault = top.entries[0].place.fault(problem);
        return Err(match (near_miss(&top.name, &items), column) {
            (Some(item), _) if has_unnamed => fault.advising(format!("did you mean {item:?}?"), []),
            (None, _) if has_unnamed => {
                fault.advising("list it, or name the table of every row", [])
            }
            (Some(item), Some(column)) => {
                let alone = column.option("table");
                fault.advising(
                    format!("did you mean {item:?}? If it stands alone, add {alone}"),
                    [alone],
                )
            }
            _ => continue,
        });
    }
    Ok(())
}

fn has_several_rolls(table: &Table) -> bool {
    table.meaning == Meaning::Each || table.rolls.is_some()
}

fn gives_several(table: &Table) -> bool {
    has_several_rolls(table) || table.entries.iter().any(|entry| entry.quantity.is_some())
}

/// Whether the inputs may shut every row of a table that picks one.
fn can_be_empty(table: &Table) -> bool {
    let is_open = |entry: &Entry| {
        entry.gates.is_empty()
            && (entry.amount.value() > 0.0 || matches!(entry.amount, Amount::Rest))
    };
    let is_gated = table.entries.iter().any(|entry| !entry.gates.is_empty());
    table.meaning != Meaning::Each && is_gated && !table.entries.iter().any(is_open)
}

/// An input starts at the least value that a gate names.
fn inputs<'a>(gates: impl Iterator<Item = &'a Gate>) -> impl Iterator<Item = (&'a str, Value)> {
    let mut ranges: IndexMap<&str, [i64; 2]> = IndexMap::new();
    for Gate { input, value, .. } in gates {
        let [least, most] = ranges.entry(input).or_insert([*value; 2]);
        (*least, *most) = (*value.min(least), *value.max(most));
    }
    ranges.into_iter().map(|(input, [least, most])| {
        (input, json!({ "default": least, "min": least.min(0), "max": most.max(HIGHEST_INPUT) }))
    })
}

fn tags<'a>(entries: impl Iterator<Item = &'a Entry<'a>>) -> IndexMap<&'a str, IndexSet<&'a str>> {
    let mut tags: IndexMap<&str, IndexSet<&str>> = IndexMap::new();
    for entry in entries.filter(|entry| !entry.tags.is_empty()) {
        tags.entry(&entry.item).or_default().extend(entry.tags.iter().map(String::as_str));
    }
    tags
}

struct Builder<'a> {
    keys: Value,
    /// The names of items and tables.
    taken: HashSet<String>,
    blank: &'a str,
    origins: HashMap<Vec<String>, String>,
}

/// `wanted`, with a number after it if that is not free.
fn free_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{wanted} {number}"));
    [wanted.to_owned()]
        .into_iter()
        .chain(numbered)
        .find(|name| !is_taken(name))
        .expect("there is no end of numbers")
}

impl Builder<'_> {
    /// Sets the value under some keys, and notes the entry that it comes from.
    fn set(&mut self, path: &[&str], keys: &[&str], value: Value, entry: &Entry) {
        let path = [path, keys].concat();
        *path.iter().fold(&mut self.keys, |keys, key| &mut keys[key]) = value;
        self.origins.insert(path.into_iter().map(Into::into).collect(), entry.place.to_string());
    }

    fn add_drop(&mut self, table: &Table) -> Result<(), Error> {
        let path = ["drops", &table.name];
        if table.meaning == Meaning::Each && table.rolls.is_none() {
            self.add_rolls(&path, table);
            return Ok(());
        }
        self.add_rolls_of_once(&path, table, &table.name)
    }

    fn add_table(&mut self, path: &[&str], table: &Table) -> Result<(), Error> {
        if table.rolls.is_none() {
            return self.add_once(path, table);
        }
        self.set(path, &["kind"], "drop".into(), &table.entries[0]);
        self.add_rolls_of_once(path, table, format!("{} once", table.name).trim())
    }

    /// Has the drop at `path` roll the table as many times as it says, under a name like `wanted`.
    fn add_rolls_of_once(
        &mut self,
        path: &[&str],
        table: &Table,
        wanted: &str,
    ) -> Result<(), Error> {
        let name = free_name(wanted, |name| self.taken.contains(name));
        self.taken.insert(name.clone());
        let times = table.rolls.clone().unwrap_or(1.into());
        self.set(path, &["rolls", &name], times, &table.entries[0]);
        self.add_once(&["tables", &name], table)
    }

    /// The table, as it is for one roll.
    fn add_once(&mut self, path: &[&str], table: &Table) -> Result<(), Error> {
        let first = &table.entries[0];
        if table.meaning == Meaning::Each {
            self.set(path, &["kind"], "drop".into(), first);
            self.add_rolls(path, table);
            return Ok(());
        }
        self.set(path, &["kind"], "weighted".into(), first);
        if can_be_empty(table) {
            self.set(path, &["fallback"], self.blank.into(), first);
        }
        self.set(path, &["items"], json!({}), first);
        // Rows that give the same add up.
        let mut alike: IndexMap<_, Vec<&Entry>> = IndexMap::new();
        for entry in &table.entries {
            alike.entry((&entry.item, &entry.quantity, &entry.gates)).or_default().push(entry);
        }
        let mut names = EntryNames::of(table);
        for rows in alike.into_values() {
            let name = names.next(rows[0]);
            self.set(path, &["items", &name], entry_keys(&name, rows[0], sum(&rows)?), rows[0]);
        }
        Ok(())
    }

    fn add_rolls(&mut self, path: &[&str], table: &Table) {
        let mut names = EntryNames::of(table);
        for entry in &table.entries {
            let Amount::Chance(chance) = &entry.amount else {
                unreachable!("only chances are rolled each")
            };
            let name = names.next(entry);
            self.set(
                path,
                &["rolls", &name],
                entry_keys(&name, entry, chance.as_str().into()),
                entry,
            );
        }
    }
}

/// An entry is named after its item, with a number where one table gives the item in several ways.
struct EntryNames<'a> {
    items: HashSet<&'a str>,
    given: HashMap<&'a str, usize>,
}

impl<'a> EntryNames<'a> {
    fn of(table: &'a Table) -> Self {
        Self {
            items: table.entries.iter().map(|entry| entry.item.as_str()).collect(),
            given: HashMap::new(),
        }
    }

    fn next(&mut self, entry: &'a Entry) -> String {
        let times = self.given.entry(&entry.item).or_default();
        *times += 1;
        match *times {
            1 => entry.item.clone(),
            times => {
                free_name(&format!("{} ({times})", entry.item), |name| self.items.contains(name))
            }
        }
    }
}

/// A weight is a number, and a chance is a string.
fn sum(rows: &[&Entry]) -> Result<Value, Error> {
    let mut weights = Vec::new();
    let mut chances = Vec::new();
    for entry in rows {
        match &entry.amount {
            Amount::Bare(_) => weights.push(entry.amount.ratio()),
            Amount::Chance(text) => chances.push(text.as_str()),
            // The rest takes in whatever else the item has.
            Amount::Rest => return Ok("rest".into()),
        }
    }
    let weight: Ratio = weights.iter().sum();
    match (weights.is_empty(), chances.is_empty()) {
        (false, true) => Ok(weight.to_i64().map_or(weight.to_f64().into(), Value::from)),
        (true, false) => Ok(chances.join(" + ").into()),
        _ => Err(rows[0].place.fault(format!(
            "{:?} is listed twice, with amounts that cannot be added",
            rows[0].item
        ))),
    }
}

/// The amount alone, if that is all there is to say.
fn entry_keys(name: &str, entry: &Entry, amount: Value) -> Value {
    let mut keys = Map::new();
    if name != entry.item {
        keys.insert("item".into(), entry.item.as_str().into());
    }
    if let Some(quantity) = &entry.quantity {
        keys.insert("quantity".into(), quantity.clone());
    }
    if !entry.gates.is_empty() {
        let test = |gate: &Gate| {
            format!("{} {} {}", gate.input, if gate.is_upper { "<=" } else { ">=" }, gate.value)
        };
        keys.insert(
            "when".into(),
            Vec::from_iter(entry.gates.iter().map(test)).join(" and ").into(),
        );
    }
    if keys.is_empty() {
        return amount;
    }
    keys.shift_insert(0, if amount.is_number() { "weight" } else { "chance" }.into(), amount);
    keys.into()
}
