//! Users' text in our messages and files.

use std::borrow::Cow;
use toml_writer::{ToTomlKey, ToTomlValue, TomlKeyBuilder, TomlStringBuilder};

/// The most names that a message lists.
const LISTED: usize = 8;

/// The same text, with anything that a terminal would act on spelled out.
pub fn printable(text: &str) -> Cow<'_, str> {
    let acts =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(acts) {
        return text.into();
    }
    text.chars().map(|c| if acts(c) { c.escape_default().to_string() } else { c.into() }).collect()
}

/// The one of `valid` that `wrong` is probably a slip for.
pub fn near_miss<'a, S: AsRef<str>>(wrong: &str, valid: &'a [S]) -> Option<&'a str> {
    let head = |name: &str| name.chars().take(64).collect::<String>().to_lowercase();
    let wrong = head(wrong.trim());
    let distance = |name: &str| strsim::osa_distance(&wrong, &head(name));
    let nearest = valid.iter().map(S::as_ref).min_by_key(|name| distance(name))?;
    (distance(nearest) <= wrong.chars().count() / 3).then_some(nearest)
}

/// What to write instead of `wrong`: the near miss among `valid`, or else the first few of them.
pub fn advice<S: AsRef<str>>(wrong: &str, valid: impl IntoIterator<Item = S>) -> String {
    let valid: Vec<S> = valid.into_iter().collect();
    if valid.is_empty() {
        return "there are none".into();
    }
    if let Some(name) = near_miss(wrong, &valid) {
        return format!("did you mean {name:?}?");
    }
    let names: Vec<_> =
        valid.iter().take(LISTED).map(|name| format!("{:?}", name.as_ref())).collect();
    let more = if valid.len() > LISTED { ", ..." } else { "" };
    format!("the choices are {}{more}", names.join(", "))
}

/// Whether two names differ only in letter case, and in one letter or one swap of neighbours.
pub(crate) fn is_one_slip(a: &str, b: &str) -> bool {
    let could_be = a.chars().count().abs_diff(b.chars().count()) <= 1 && a.len() <= 256;
    could_be && strsim::osa_distance(&a.to_lowercase(), &b.to_lowercase()) <= 1
}

/// A string in TOML.
pub fn toml_string(text: &str) -> String {
    TomlStringBuilder::new(text).as_basic().to_toml_value()
}

/// A key in TOML, quoted only if it has to be.
pub fn toml_key(text: &str) -> String {
    let key = TomlKeyBuilder::new(text);
    key.as_unquoted().unwrap_or_else(|| key.as_basic()).to_toml_key()
}

/// A list of strings in TOML.
pub fn toml_list(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| toml_string(&item.to_string())).collect();
    format!("[{}]", items.join(", "))
}

/// A fraction as a percentage. It is scaled in decimal, so that 0.07 is 7% and not 7.000000000000001%.
#[cfg(feature = "sheets")]
pub(crate) fn percent(fraction: f64) -> String {
    let exact = fraction.to_string().parse::<fairdraw::Ratio>().unwrap_or_default();
    format!("{}%", (&exact * &100.into()).to_f64())
}

/// Commas between the thousands.
pub fn grouped(text: &str) -> String {
    let start = usize::from(text.starts_with('-'));
    let end = text[start..]
        .find(|c: char| !c.is_ascii_digit())
        .map_or(text.len(), |length| start + length);
    let mut text = text.to_owned();
    for place in (start + 1..end).rev().skip(2).step_by(3) {
        text.insert(place, ',');
    }
    text
}

/// "A, B and C", cut short if there are many.
pub fn and_list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    list(names, "and")
}

/// "A, B or C", cut short if there are many.
pub fn or_list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    list(names, "or")
}

fn list(names: impl IntoIterator<Item = impl AsRef<str>>, conjunction: &str) -> String {
    let mut names: Vec<String> = names.into_iter().map(|name| name.as_ref().into()).collect();
    if names.len() > LISTED {
        let others = names.split_off(LISTED - 3).len();
        names.push(format!("{} others", grouped(&others.to_string())));
    }
    match names.split_last() {
        Some((last, first)) if !first.is_empty() => {
            format!("{} {conjunction} {last}", first.join(", "))
        }
        _ => names.concat(),
    }
}
