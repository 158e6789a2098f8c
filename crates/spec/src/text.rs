//! Users' text in our messages and files.

use std::borrow::Cow;
use std::fmt::Write;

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

/// What to write instead of `wrong`: the near miss among `valid`, or else the first few of them.
pub fn advice<S: AsRef<str>>(wrong: &str, valid: impl IntoIterator<Item = S>) -> String {
    let valid: Vec<S> = valid.into_iter().collect();
    let head = |name: &str| name.chars().take(64).collect::<String>().to_lowercase();
    let wrong = head(wrong.trim());
    let distances =
        valid.iter().map(|name| (strsim::osa_distance(&wrong, &head(name.as_ref())), name));
    match distances.min_by_key(|&(distance, _)| distance) {
        Some((distance, name)) if distance <= wrong.chars().count() / 3 => {
            format!("did you mean {:?}?", name.as_ref())
        }
        Some(_) => {
            let names: Vec<_> =
                valid.iter().take(LISTED).map(|n| format!("{:?}", n.as_ref())).collect();
            let more = if valid.len() > LISTED { ", ..." } else { "" };
            format!("the choices are {}{more}", names.join(", "))
        }
        None => "there are none".into(),
    }
}

/// Whether two names differ only in letter case, and in one letter or one swap of neighbours.
pub(crate) fn is_one_slip(a: &str, b: &str) -> bool {
    let could_be = a.chars().count().abs_diff(b.chars().count()) <= 1 && a.len() <= 256;
    could_be && strsim::osa_distance(&a.to_lowercase(), &b.to_lowercase()) <= 1
}

/// A string in TOML.
pub fn toml_string(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        _ = match c {
            '"' | '\\' => write!(quoted, "\\{c}"),
            _ if c.is_control() => write!(quoted, "\\u{:04X}", u32::from(c)),
            _ => quoted.write_char(c),
        };
    }
    quoted + "\""
}

/// A key in TOML, quoted only if it has to be.
pub fn toml_key(text: &str) -> String {
    let bare = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
    if !text.is_empty() && text.chars().all(bare) { text.into() } else { toml_string(text) }
}

/// A list of strings in TOML.
pub fn toml_list(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| toml_string(&item.to_string())).collect();
    format!("[{}]", items.join(", "))
}

/// Commas between the thousands.
pub fn grouped(text: &str) -> String {
    let start = usize::from(text.starts_with('-'));
    let end = text[start..]
        .find(|c: char| !c.is_ascii_digit())
        .map_or(text.len(), |length| start + length);
    let mut text = text.to_owned();
    (start + 1..end).rev().skip(2).step_by(3).for_each(|place| text.insert(place, ','));
    text
}

/// "A, B and C", cut short if there are many.
pub fn and_list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names: Vec<String> = names.into_iter().map(|name| name.as_ref().into()).collect();
    if names.len() > LISTED {
        let others = names.split_off(LISTED - 3).len();
        names.push(format!("{} others", grouped(&others.to_string())));
    }
    match names.split_last() {
        Some((last, first)) if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => names.concat(),
    }
}
