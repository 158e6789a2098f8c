//! Changing a spec's numbers in its own text, so that comments and layout stay.

use crate::document::{Content, Node};
use crate::keys::Role;
use crate::labels::number_label;
use crate::source::Source;
use crate::text::advice;
use crate::{Error, Spec};
use fairdraw::Ratio;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::ops::Range;

/// One number in a spec.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Knob {
    /// Its keys, joined by dots: `tiers.0.chance`.
    pub path: String,
    /// What a designer would call it: `5: chance`.
    pub label: String,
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
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    /// Written as a percentage.
    Chance,
    /// Any number from 0 up.
    Weight,
    /// Any number, such as what an item is worth.
    Value,
    /// A whole number.
    Whole,
}

impl Knob {
    /// A value as it is shown, to so many significant digits.
    pub fn format(&self, value: f64, digits: usize) -> String {
        self.unit.format(value, digits)
    }
}

impl Unit {
    pub(crate) fn format(self, value: f64, digits: usize) -> String {
        let rounded = |value: f64| format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
        match self {
            Unit::Chance => format!("{}%", rounded(value * 100.0)),
            Unit::Weight | Unit::Value if value.abs() >= 1e15 => format!("{:e}", rounded(value)),
            Unit::Weight | Unit::Value => (rounded(value) + 0.0).to_string(),
            Unit::Whole => (value.round() as i64).to_string(),
        }
    }
}

impl Spec {
    /// Every number that can be varied, in the file's order.
    pub fn knobs(&self) -> Vec<Knob> {
        let mut knobs = Vec::new();
        let root = &self.source.root;
        gather(root, &self.file().outline(), &root.value(), &mut Vec::new(), &mut knobs);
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
                None => self.no_knob(path, &all),
            };
            Err(Error::new(problem).in_file(self.name()))
        };
        paths.iter().map(AsRef::as_ref).enumerate().map(find).collect()
    }

    fn no_knob(&self, path: &str, all: &[Knob]) -> String {
        let holds = |source: &&Source| {
            path.split('.').try_fold(&source.root, |node, key| node.child(key)).is_some()
        };
        if let Some(Source { name, .. }) = self.source.included.iter().find(holds) {
            return format!("{path:?} is in {name}, and only a spec's own numbers can be varied");
        }
        let node = path.split('.').try_fold(&self.source.root, |node, key| node.child(key));
        if let Some(Content::Scalar(Value::String(text))) = node.map(|node| &node.content) {
            return format!(
                "{path:?} is {text:?}, and only plain numbers can be varied; write a number there to tune it"
            );
        }
        // A short form has its number in place of the keys.
        let short = all.iter().filter(|knob| path.starts_with(&format!("{}.", knob.path)));
        let near = Vec::from_iter(short.map(|knob| &knob.path));
        let advice = match near[..] {
            [short] => format!("did you mean {short:?}?"),
            _ => advice(path, all.iter().map(|knob| &knob.path)),
        };
        format!("no number is written at {path:?}; {advice}")
    }

    /// A copy in which these numbers can vary, and those that are left to vary. Chances must total
    /// 100%, so in each table with no "rest", the largest that is not among them becomes the rest.
    pub fn freed(&self, paths: &[impl AsRef<str>]) -> Result<(Self, Vec<Knob>), Error> {
        let all = self.knobs();
        let mut varied = self.knobs_at(paths)?;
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
        let edited = Source::parse(self.name(), &self.text_with(knobs, values))?;
        Self::of_source(Source { included: self.source.included.clone(), ..edited })
    }
}

/// Adds the numbers under `node`. `outline` is the same part of the file's outline.
fn gather(
    node: &Node,
    outline: &Value,
    root: &Value,
    path: &mut Vec<String>,
    knobs: &mut Vec<Knob>,
) {
    let children = node.children();
    let is_rest = |node: &Node| matches!(&node.content, Content::Scalar(value) if value == "rest");
    let has_rest = children.iter().any(|(_, child)| is_rest(child));
    let first = knobs.len();
    for (place, (key, child)) in children.into_iter().enumerate() {
        let outline = if outline.is_array() { &outline[place] } else { &outline[&key] };
        path.push(key);
        match number(child, outline) {
            Some((value, role)) => knobs.push(Knob {
                path: path.join("."),
                label: number_label(root, path, unit_name(role, path)),
                value,
                unit: role.into(),
                span: child.span.clone(),
                needs_rest: (role == Role::Share && !has_rest).then_some(first),
            }),
            None => gather(child, outline, root, path, knobs),
        }
        path.pop();
    }
}

/// What a number with no key of its own is.
fn unit_name(role: Role, path: &[String]) -> &'static str {
    match role {
        Role::Chance | Role::Share => "chance",
        Role::Weight => "weight",
        Role::Value => "value",
        Role::Whole if path.iter().any(|key| key == "rolls") => "times",
        Role::Whole => "count",
    }
}

/// The number that is written at `node`, unless it is a name or an expression.
fn number(node: &Node, outline: &Value) -> Option<(f64, Role)> {
    let Content::Scalar(value) = &node.content else { return None };
    let role = if outline.is_number() { Role::Whole } else { Role::deserialize(outline).ok()? };
    let number = match value.as_str() {
        Some(text) if role != Role::Whole => text.parse::<Ratio>().ok()?.to_f64(),
        _ => value.as_f64()?,
    };
    Some((number, role))
}

impl From<Role> for Unit {
    fn from(role: Role) -> Self {
        match role {
            Role::Chance | Role::Share => Self::Chance,
            Role::Weight => Self::Weight,
            Role::Value => Self::Value,
            Role::Whole => Self::Whole,
        }
    }
}
