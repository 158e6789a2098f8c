//! TOML and JSON, read into one tree that remembers where each value was written.

use crate::Error;
use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use serde_json::{Number, Value};
use std::collections::HashSet;
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Node {
    /// The bytes of the value, and of its key if it has one.
    pub span: Range<usize>,
    pub key_span: Range<usize>,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub enum Content {
    Scalar(Value),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

impl Node {
    /// JSON if the text opens like an object or a JSON comment, and otherwise TOML.
    pub fn parse(text: &str) -> Result<Self, Error> {
        #[cfg(feature = "toml")]
        if !text.trim_start().starts_with(['{', '/']) {
            let root = toml::de::DeTable::parse(text).map_err(|error| {
                let span = error.span().unwrap_or(0..0);
                crate::quoting::explain(text, span.start)
                    .unwrap_or_else(|| Error::at(text, span, error.message()))
            })?;
            let root = toml::Spanned::new(0..0, toml::de::DeValue::Table(root.into_inner()));
            return from_toml(text, "", &root);
        }
        let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default())
            .map_err(|e| Error::at(text, e.range().start..e.range().end, e.kind()))?;
        from_json(text, "", &parsed.value.ok_or(Error::new("the spec is empty"))?)
    }

    fn new(span: Range<usize>, content: Content) -> Self {
        Self { key_span: span.clone(), span, content }
    }

    pub fn child(&self, key: &str) -> Option<&Self> {
        match &self.content {
            Content::Scalar(_) => None,
            Content::List(nodes) => nodes.get(key.parse::<usize>().ok()?),
            Content::Map(entries) => entries.iter().find(|(k, _)| k == key).map(|(_, node)| node),
        }
    }

    /// Each with the key that [`child`](Self::child) finds it by.
    pub fn children(&self) -> Vec<(String, &Self)> {
        match &self.content {
            Content::Scalar(_) => Vec::new(),
            Content::List(nodes) => (0usize..).map(|place| place.to_string()).zip(nodes).collect(),
            Content::Map(entries) => {
                entries.iter().map(|(key, node)| (key.clone(), node)).collect()
            }
        }
    }

    /// The deepest node that exists on the way down `path`.
    pub fn nearest(&self, path: &[String]) -> &Self {
        let child = path.split_first().and_then(|(key, rest)| Some((self.child(key)?, rest)));
        child.map_or(self, |(child, rest)| child.nearest(rest))
    }

    pub fn value(&self) -> Value {
        match &self.content {
            Content::Scalar(value) => value.clone(),
            Content::List(nodes) => nodes.iter().map(Self::value).collect(),
            Content::Map(entries) => entries.iter().map(|(k, n)| (k.clone(), n.value())).collect(),
        }
    }
}

/// Decimals go through a float and back, as they would in JavaScript: up to 15 digits are exact.
fn number(key: &str, digits: &str, radix: u32) -> Result<Value, String> {
    let whole = i128::from_str_radix(digits, radix).ok();
    let number = match whole {
        Some(whole) => Number::from_i128(whole),
        None => digits.parse().ok().and_then(|float: f64| match float.fract() == 0.0 {
            true if float.abs() < 9e15 => Some((float as i64).into()),
            _ => Number::from_f64(float),
        }),
    };
    let problem = if whole.is_some() { "is past 2^64 - 1" } else { "is not a finite number" };
    number.map(Value::Number).ok_or_else(|| format!("{key} = {digits} {problem}"))
}

#[cfg(feature = "toml")]
fn from_toml(
    text: &str,
    key: &str,
    value: &toml::Spanned<toml::de::DeValue>,
) -> Result<Node, Error> {
    use toml::de::DeValue;
    let fault = |message: String| Error::at(text, value.span(), message);
    let content = match value.get_ref() {
        DeValue::String(string) => Content::Scalar(string.as_ref().into()),
        DeValue::Boolean(flag) => Content::Scalar((*flag).into()),
        DeValue::Integer(n) => Content::Scalar(number(key, n.as_str(), n.radix()).map_err(fault)?),
        DeValue::Float(n) => Content::Scalar(number(key, n.as_str(), 10).map_err(fault)?),
        DeValue::Datetime(_) => return Err(fault("this reads as a date; put it in quotes".into())),
        DeValue::Array(values) => {
            Content::List(values.iter().map(|v| from_toml(text, key, v)).collect::<Result<_, _>>()?)
        }
        DeValue::Table(table) => {
            let entries = table.iter().map(|(key, value)| {
                let node = from_toml(text, key.get_ref(), value)?;
                Ok((key.get_ref().to_string(), Node { key_span: key.span(), ..node }))
            });
            Content::Map(entries.collect::<Result<_, Error>>()?)
        }
    };
    Ok(Node::new(value.span(), content))
}

fn from_json(text: &str, key: &str, value: &ast::Value) -> Result<Node, Error> {
    let span = value.start()..value.end();
    let fault = |message: String| Error::at(text, span.clone(), message);
    let content = match value {
        ast::Value::StringLit(string) => Content::Scalar(string.value.as_ref().into()),
        ast::Value::BooleanLit(flag) => Content::Scalar(flag.value.into()),
        ast::Value::NullKeyword(_) => Content::Scalar(Value::Null),
        ast::Value::NumberLit(n) => Content::Scalar(number(key, n.value, 10).map_err(fault)?),
        ast::Value::Array(array) => {
            let nodes = array.elements.iter().map(|value| from_json(text, key, value));
            Content::List(nodes.collect::<Result<_, _>>()?)
        }
        ast::Value::Object(object) => {
            let mut seen = HashSet::new();
            let entries = object.properties.iter().map(|property| {
                let key = property.name.as_str();
                let key_span = property.name.start()..property.name.end();
                if !seen.insert(key) {
                    return Err(Error::at(text, key_span, format!("{key:?} is given twice")));
                }
                Ok((key.into(), Node { key_span, ..from_json(text, key, &property.value)? }))
            });
            Content::Map(entries.collect::<Result<_, _>>()?)
        }
    };
    Ok(Node::new(span, content))
}
