//! A loot table is a drop, with a roll of a `weighted` table for each of its pools.

use super::conditions::{Inputs, Odds};
use super::functions::{self, Stack};
use super::numbers::{as_key, constant, whole};
use super::{BLANK, Cause, Files, Section, id, list, short};
use serde_json::{Value, json};

/// How deep loot tables may lie inside one another, and how many tables one may come to.
const MAX_DEPTH: usize = 32;
const MAX_TABLES: usize = 10_000;

/// The keys of a spec that has just this loot table, and all that it leads to.
pub fn translate(name: &str, files: &Files, inputs: &mut Inputs) -> Result<Value, Cause> {
    let mut translator =
        Translator { files, inputs, tables: Section::new(), depth: 0, has_blank: false };
    let rolls = translator.file(name).and_then(|table| translator.rolls(name, table, &[]));
    let mut keys =
        json!({ "inputs": translator.inputs.take_used(), "drops": { name: { "rolls": rolls? } } });
    keys["tables"] = json!(translator.tables);
    if translator.has_blank {
        keys["blank"] = BLANK.into();
    }
    Ok(keys)
}

struct Translator<'a, 'b> {
    files: &'a Files,
    inputs: &'b mut Inputs,
    tables: Section,
    depth: usize,
    has_blank: bool,
}

/// An entry that gives something, and the chance that it is in the running.
type Candidate<'a> = (&'a Value, Odds);

impl<'a> Translator<'a, '_> {
    fn file(&self, name: &str) -> Result<&'a Value, Cause> {
        let file =
            self.files.get(name).ok_or_else(|| format!("the table {name} is not in this pack"))?;
        file.as_ref().map_err(Clone::clone)
    }

    fn blank(&mut self) -> &'static str {
        self.has_blank = true;
        BLANK
    }

    /// `outer` are the functions of the entry that leads to this table, and of all around that.
    fn rolls(
        &mut self,
        name: &str,
        table: &'a Value,
        outer: &[&'a Value],
    ) -> Result<Section, Cause> {
        let functions = with_functions(table, outer)?;
        let mut rolls = Section::new();
        for (pool, number) in list(table, "pools")?.iter().zip(1..) {
            let name = format!("{name} pool {number}");
            let items = self.items(&name, pool, &with_functions(pool, &functions)?)?;
            self.define(&name, items)?;
            rolls.insert(name, self.roll(pool)?);
        }
        if rolls.is_empty() {
            rolls.insert(self.blank().into(), 1.into());
        }
        Ok(rolls)
    }

    fn define(&mut self, name: &str, table: Value) -> Result<(), Cause> {
        self.tables.insert(name.into(), table);
        if self.tables.len() > MAX_TABLES {
            return Err(format!("it comes to over {MAX_TABLES} tables"));
        }
        Ok(())
    }

    fn roll(&mut self, pool: &Value) -> Result<Value, Cause> {
        let mut times = whole(&pool["rolls"])?;
        if let Some(bonus) =
            pool.get("bonus_rolls").map(constant).transpose()?.filter(|&bonus| bonus != 0.0)
        {
            times = format!("{times} + floor({bonus} * {})", self.inputs.luck());
        }
        let odds = self.inputs.all_of(pool, "conditions")?;
        let key = if odds.is_random { "chance" } else { "when" };
        Ok(if odds.is_certain() {
            json!({ "times": as_key(&times) })
        } else {
            json!({ "times": as_key(&times), key: odds.text() })
        })
    }

    /// A pool's table.
    fn items(
        &mut self,
        name: &str,
        pool: &'a Value,
        functions: &[&'a Value],
    ) -> Result<Value, Cause> {
        let entries = list(pool, "entries")?;
        let mut candidates = Vec::new();
        let mut any = Odds::default().not();
        for entry in entries {
            any = self.add_candidates(entry, &Odds::default(), &mut candidates)?;
        }
        // One entry has one candidate in the running at most, so its odds can stand for weights.
        let is_random = candidates.iter().any(|(_, odds)| odds.is_random);
        if is_random && entries.len() > 1 {
            return Err("an entry with a random condition shares its pool with others".into());
        }

        let mut items = Section::new();
        let mut may_be_empty = true;
        for (number, (entry, odds)) in candidates.into_iter().enumerate() {
            let weight = self.weight(entry)?;
            may_be_empty &=
                !odds.is_certain() || !weight.parse::<i64>().is_ok_and(|weight| weight > 0);
            if is_random && !weight.parse::<i64>().is_ok_and(|weight| weight > 0) {
                return Err("an entry with a random condition may have no weight".into());
            }
            let weight = if is_random { "1" } else { &weight };
            for stack in self.stacks(&format!("{name} entry {}", number + 1), entry, functions)? {
                add_item(&mut items, weight, Stack { odds: odds.and(&stack.odds), ..stack });
            }
        }
        if is_random || items.is_empty() {
            let odds = if is_random { any.not() } else { Odds::default() };
            add_item(&mut items, "1", Stack { odds, ..Stack::of(self.blank()) });
        }
        let mut table = json!({ "kind": "weighted", "items": items });
        if may_be_empty {
            table["fallback"] = self.blank().into();
        }
        Ok(table)
    }

    /// Adds those under an entry that is looked at with the odds `reached`, and returns the chance
    /// that it then puts one in the running.
    fn add_candidates(
        &mut self,
        entry: &'a Value,
        reached: &Odds,
        candidates: &mut Vec<Candidate<'a>>,
    ) -> Result<Odds, Cause> {
        let own = self.inputs.all_of(entry, "conditions")?;
        if id(entry, "type")? != "alternatives" {
            candidates.push((entry, reached.and(&own)));
            return Ok(own);
        }
        let mut none_yet = Odds::default();
        for child in list(entry, "children")? {
            let taken =
                self.add_candidates(child, &reached.and(&own).and(&none_yet), candidates)?;
            none_yet = none_yet.and(&taken.not());
        }
        Ok(own.and(&none_yet.not()))
    }

    fn weight(&mut self, entry: &Value) -> Result<String, Cause> {
        let weight = entry.get("weight").map_or(Ok(1.0), constant)?;
        Ok(match entry.get("quality").map_or(Ok(0.0), constant)? {
            0.0 => weight.to_string(),
            quality => format!("max(0, {weight} + {quality} * {})", self.inputs.luck()),
        })
    }

    /// `name` is for a table that only this entry leads to.
    fn stacks(
        &mut self,
        name: &str,
        entry: &'a Value,
        outer: &[&'a Value],
    ) -> Result<Vec<Stack>, Cause> {
        let functions = with_functions(entry, outer)?;
        match id(entry, "type")? {
            "item" => functions::stacks(id(entry, "name")?, &functions, self.inputs),
            "empty" => Ok(vec![Stack::of(self.blank())]),
            "loot_table" => Ok(vec![Stack::of(&self.inner_table(name, entry, &functions)?)]),
            kind => Err(format!("an entry of the type {kind} is not followed")),
        }
    }

    /// Defines the table that an entry leads to, and returns its name. Functions act on each stack
    /// that it gives, so with any, the entry needs a copy of its own.
    fn inner_table(
        &mut self,
        own_name: &str,
        entry: &'a Value,
        functions: &[&'a Value],
    ) -> Result<String, Cause> {
        let (name, table) = match entry.get("value").unwrap_or(&entry["name"]) {
            Value::String(id) if functions.is_empty() => (short(id), self.file(short(id))?),
            Value::String(id) => (own_name, self.file(short(id))?),
            inline => (own_name, inline),
        };
        if !self.tables.contains_key(name) {
            if self.depth == MAX_DEPTH {
                return Err(format!(
                    "the table {name} leads to itself, or lies over {MAX_DEPTH} deep"
                ));
            }
            self.depth += 1;
            let rolls = self.rolls(name, table, functions)?;
            self.depth -= 1;
            self.define(name, json!({ "kind": "drop", "rolls": rolls }))?;
        }
        Ok(name.into())
    }
}

/// The functions of `json` that change anything, and then those from `outer`, as the game applies them.
fn with_functions<'a>(json: &'a Value, outer: &[&'a Value]) -> Result<Vec<&'a Value>, Cause> {
    let own = list(json, "functions")?.iter().filter(|function| !functions::is_idle(function));
    Ok(own.chain(outer.iter().copied()).collect())
}

fn add_item(items: &mut Section, weight: &str, Stack { item, count, odds }: Stack) {
    let weight = match weight {
        _ if odds.is_certain() => as_key(weight),
        "1" => odds.text().into(),
        _ => format!("{weight} * {}", odds.text()).into(),
    };
    let name = if items.contains_key(&item) {
        format!("{item} ({})", items.len() + 1)
    } else {
        item.clone()
    };
    let mut keys = json!({ "weight": weight });
    if name != item {
        keys["item"] = item.into();
    }
    if count != "1" {
        keys["quantity"] = as_key(&count);
    }
    let is_plain = keys.as_object().is_some_and(|keys| keys.len() == 1) && weight.is_number();
    items.insert(name, if is_plain { weight } else { keys });
}
