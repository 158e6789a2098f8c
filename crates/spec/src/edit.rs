//! Changing a spec's numbers in its own text, so that comments and layout stay.

use crate::document::{Content, Node};
use crate::text::advice;
use crate::{Error, Spec};
use Key::{Name, Place};
use fairdraw::Ratio;
use serde::Serialize;
use serde_json::Value;
use std::ops::Range;

/// One number in a spec.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Knob {
    /// Its keys, joined by dots: `tiers.0.chance`.
    pub path: String,
    /// Its value. A chance is from 0 to 1.
    pub value: f64,
    /// What kind of number it is.
    pub unit: Unit,
    #[serde(skip)]
    span: Range<usize>,
    /// For one of a table's chances with no "rest" beside it, where those chances begin.
    #[serde(skip)]
    needs_rest: Option<usize>,
}

/// What kind of number a [`Knob`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    /// Written as a percentage.
    Chance,
    /// Any number from 0 up.
    Weight,
    /// A whole number.
    Whole,
}

impl Knob {
    /// A value as it is shown, to so many significant digits.
    pub fn format(&self, value: f64, digits: usize) -> String {
        let rounded = |value: f64| format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
        match self.unit {
            Unit::Chance => format!("{}%", rounded(value * 100.0)),
            Unit::Weight if value >= 1e15 => format!("{:e}", rounded(value)),
            Unit::Weight => rounded(value).to_string(),
            Unit::Whole => (value.round() as i64).to_string(),
        }
    }
}

impl Spec {
    /// Every number that can be varied, in the file's order.
    pub fn knobs(&self) -> Vec<Knob> {
        let mut knobs = Vec::new();
        gather(&self.source.root, &self.source.root, &mut Vec::new(), &mut knobs);
        knobs
    }

    /// The numbers at these dotted paths.
    pub fn knobs_at(&self, paths: &[impl AsRef<str>]) -> Result<Vec<Knob>, Error> {
        let all = self.knobs();
        let find = |(place, path): (usize, &str)| {
            let problem = match all.iter().find(|knob| knob.path == path) {
                _ if paths[..place].iter().any(|p| p.as_ref() == path) => {
                    format!("{path:?} is given twice")
                }
                Some(knob) => return Ok(knob.clone()),
                None => format!(
                    "no number is written at {path:?}; {}",
                    advice(path, all.iter().map(|k| &k.path))
                ),
            };
            Err(Error::new(problem).in_file(self.name()))
        };
        paths.iter().map(AsRef::as_ref).enumerate().map(find).collect()
    }

    /// A copy in which these numbers can vary, and those that are left to vary. Chances must total
    /// 100%, so in each table with no "rest", the largest that is not among them becomes the rest.
    pub fn freed(&self, paths: &[impl AsRef<str>]) -> Result<(Self, Vec<Knob>), Error> {
        let (all, mut varied) = (self.knobs(), self.knobs_at(paths)?);
        let mut rests: Vec<&Knob> = Vec::new();
        for knob in varied.iter().filter(|knob| knob.needs_rest.is_some()) {
            let siblings = all.iter().filter(|other| other.needs_rest == knob.needs_rest);
            let rank = |other: &Knob| (!varied.contains(other), other.value.to_bits());
            rests.extend(
                siblings.max_by_key(|other| rank(other)).filter(|rest| !rests.contains(rest)),
            );
        }
        let rests: Vec<Knob> = rests.into_iter().cloned().collect();
        varied.retain(|knob| !rests.contains(knob));
        let spec = self.with(&rests, &vec!["rest".into(); rests.len()])?;
        let knobs = spec.knobs_at(&varied.iter().map(|knob| &knob.path).collect::<Vec<_>>())?;
        Ok((spec, knobs))
    }

    /// The text with new values, as [`Knob::format`] gives them, for some of this spec's knobs.
    pub fn text_with(&self, knobs: &[Knob], values: &[String]) -> String {
        let mut edits: Vec<_> = knobs.iter().zip(values).collect();
        edits.sort_by_key(|(knob, _)| std::cmp::Reverse(knob.span.start));
        let mut text = self.text().to_owned();
        for (knob, value) in edits {
            let quote = if knob.unit == Unit::Chance { "\"" } else { "" };
            text.replace_range(knob.span.clone(), &format!("{quote}{value}{quote}"));
        }
        text
    }

    /// The spec with those new values.
    pub fn with(&self, knobs: &[Knob], values: &[String]) -> Result<Self, Error> {
        Self::named(self.name(), &self.text_with(knobs, values))
    }
}

fn gather<'a>(root: &Node, node: &'a Node, path: &mut Vec<Key<'a>>, knobs: &mut Vec<Knob>) {
    let children: Vec<(Key, &Node)> = match &node.content {
        Content::List(nodes) => (0..).map(Key::Place).zip(nodes).collect(),
        Content::Map(entries) => entries.iter().map(|(key, node)| (Key::Name(key), node)).collect(),
        Content::Scalar(value) => return knobs.extend(knob(root, path, value, node.span.clone())),
    };
    let first = knobs.len();
    let needs_rest = matches!(split(path).1, [Name("items")] | [Name("rows"), _, Name("items")])
        && !children.iter().any(|(_, child)| child.value() == "rest");
    for (key, child) in children {
        path.push(key);
        gather(root, child, path, knobs);
        path.pop();
    }
    for knob in knobs[first..].iter_mut().filter(|knob| needs_rest && knob.unit == Unit::Chance) {
        knob.needs_rest = Some(first);
    }
}

/// One step of a path.
#[derive(Clone, Copy)]
enum Key<'a> {
    Name(&'a str),
    Place(usize),
}

/// The named table that a path leads into, if any, and the rest of the path.
fn split<'a, 'b>(path: &'b [Key<'a>]) -> (Option<&'a str>, &'b [Key<'a>]) {
    match path {
        [Name("tables"), Name(table), rest @ ..] => (Some(table), rest),
        _ => (None, path),
    }
}

fn knob(root: &Node, path: &[Key], value: &Value, span: Range<usize>) -> Option<Knob> {
    let unit = unit(root, path, value)?;
    let value = value.as_f64().or_else(|| Some(value.as_str()?.parse::<Ratio>().ok()?.to_f64()))?;
    let text = |key: &Key| match *key {
        Name(name) => name.into(),
        Place(place) => place.to_string(),
    };
    let path = path.iter().map(text).collect::<Vec<String>>().join(".");
    Some(Knob { path, value, unit, span, needs_rest: None })
}

/// What kind of number belongs at a path. Names that users chose never decide it.
fn unit(root: &Node, path: &[Key], value: &Value) -> Option<Unit> {
    let (table, path) = split(path);
    let table = table.map_or(Some(root), |name| root.child("tables")?.child(name))?;
    let is_bag = || table.child("kind").is_some_and(|kind| kind.value() == "bag");
    let path = match path {
        [Name("rows"), _, within @ ..] => within,
        _ => path,
    };
    Some(match path {
        [Name("items"), Name(_)] if value.is_string() => Unit::Chance,
        [Name("items"), Name(_)] if is_bag() => Unit::Whole,
        [Name("items"), Name(_)] | [Name("items"), Name(_), Name("weight")] => Unit::Weight,
        [Name("chance")]
        | [Name("tiers" | "outcomes"), _, Name("chance")]
        | [Name("tiers"), _, Name("ramp"), Name("step")] => Unit::Chance,
        [Name("spawner"), Name("blank")] | [Name("drops"), _, Name("rolls"), _, Name("item")] => {
            return None;
        }
        [Name("copies" | "refill_at" | "gap" | "window" | "rolls")]
        | [Name("tiers"), _, Name("certain")]
        | [Name("tiers"), _, Name("ramp"), Name("from")]
        | [Name("outcomes"), _, Name("set"), _]
        | [Name("counters" | "inputs" | "drops" | "spawner"), ..]
            if value.is_number() =>
        {
            Unit::Whole
        }
        _ => return None,
    })
}
