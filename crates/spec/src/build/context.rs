//! What a table is built under: one setting of the inputs and exclusions.

use super::amounts::Amounts;
use crate::expression::Formula;
use crate::file::Input;
use crate::keys::{Chance, Name, Term};
use crate::text::advice;
use fairdraw::{Count, Error, Ratio, Setting, Table};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

pub(crate) struct Context<'a> {
    pub inputs: &'a BTreeMap<String, Input>,
    /// The inputs in name order, as formulas take them.
    pub input_names: Vec<String>,
    pub input_values: Vec<i64>,
    /// The table being built, as it is under the default setting. `None` under that setting itself.
    pub by_default: Option<&'a Table<String>>,
    /// Whether the spec is being loaded. What must hold under every setting is checked only then.
    pub is_first: bool,
    /// The entries of the table being built that stand for a quantity of something, and of what.
    pub(super) gives: Vec<(String, String, Count)>,
    excluded: &'a BTreeSet<String>,
    /// Every entry so far, in the file's order.
    entries: Vec<String>,
    /// Those read since the last call of `attribute_to`.
    formulas: RefCell<Vec<Formula>>,
    uses: RefCell<Vec<InputUse>>,
}

/// One place where inputs come into a spec. They have no effect but through these.
#[derive(Clone, Debug)]
pub(crate) struct InputUse {
    pub formula: Formula,
    /// The table that it is in, or what its roll gives. `None` in a spawner.
    pub subject: Option<String>,
}

impl<'a> Context<'a> {
    pub(super) fn new(inputs: &'a BTreeMap<String, Input>, setting: &'a Setting) -> Self {
        Self {
            inputs,
            input_names: setting.inputs.keys().cloned().collect(),
            input_values: setting.inputs.values().copied().collect(),
            by_default: None,
            is_first: false,
            gives: Vec::new(),
            excluded: &setting.excluded,
            entries: Vec::new(),
            formulas: RefCell::default(),
            uses: RefCell::default(),
        }
    }

    /// Every formula that may use an input must pass through here.
    pub fn noted(&self, formula: Formula) -> Formula {
        if formula.has(&|part| matches!(part, Formula::Variable(_))) {
            self.formulas.borrow_mut().push(formula.clone());
        }
        formula
    }

    /// Says what the formulas that were last noted are about.
    pub(super) fn attribute_to(&self, subject: Option<&str>) {
        let attributed = |formula| InputUse { formula, subject: subject.map(Into::into) };
        self.uses.borrow_mut().extend(self.formulas.take().into_iter().map(attributed));
    }

    pub(super) fn take_uses(&self) -> Vec<InputUse> {
        self.uses.take()
    }

    fn parse(&self, text: &str) -> Result<Formula, Error> {
        Formula::parse(text, &self.input_names).map(|formula| self.noted(formula))
    }

    pub(super) fn entries(&self) -> &[String] {
        &self.entries
    }

    pub(super) fn into_entries(self) -> Vec<String> {
        self.entries
    }

    pub fn excludes(&self, name: &str) -> bool {
        self.excluded.contains(name)
    }

    pub fn has_exclusions(&self) -> bool {
        !self.excluded.is_empty()
    }

    /// Notes an entry's place in the file, which reports keep to. Every entry must pass through here.
    pub fn entry(&mut self, name: String) -> String {
        self.entries.push(name.clone());
        name
    }

    /// A number, or an expression over the inputs.
    pub fn value(&self, text: &str) -> Result<Ratio, Error> {
        text.parse().or_else(|_| self.parse(text)?.value(&self.input_values))
    }

    /// Whether the key `when` holds, or is left out.
    pub fn holds(&self, when: Option<&str>) -> Result<bool, Error> {
        let Some(when) = when else { return Ok(true) };
        Ok(self.value(when).map_err(|error| error.under("when"))? != Ratio::ZERO)
    }

    /// Behind a gate that is shut, a number is 0. It is only read, as working it out might fail.
    pub fn gated(
        &self,
        is_open: bool,
        number: &Term,
        work_out: impl FnOnce(&Term) -> Result<Ratio, Error>,
    ) -> Result<Ratio, Error> {
        if is_open {
            return work_out(number);
        }
        self.parse(&number.text()).map(|_| Ratio::ZERO)
    }

    pub fn chance(&self, chance: &Chance) -> Result<Ratio, Error> {
        self.value(&chance.text()?)
    }

    /// The entries that the key `first` allows as the very first draw. With none, any may open.
    pub fn first(&self, first: Option<&[Name]>, amounts: &Amounts) -> Result<Vec<String>, Error> {
        let Some(first) = first else { return Ok(Vec::new()) };
        if first.is_empty() {
            let problem = "this allows nothing; list an item, or leave first out";
            return Err(Error::at("first", problem));
        }
        let entries = amounts.iter().map(|(name, _)| name).collect();
        let mut first = entries_among("first", first, &entries)?;
        first.retain(|name| !self.excludes(name));
        Ok(first)
    }
}

/// The names listed under `key`, each of which must be one of `entries`.
pub fn entries_among(
    key: &str,
    names: &[Name],
    entries: &BTreeSet<&String>,
) -> Result<Vec<String>, Error> {
    let check = |(place, name): (usize, String)| {
        if entries.contains(&name) {
            return Ok(name);
        }
        let problem = format!("{name:?} is not an item of this table; {}", advice(&name, entries));
        Err(Error::at(place, problem).under(key))
    };
    names.iter().map(Name::text).enumerate().map(check).collect()
}
