//! Dice or a chance, typed in place of a spec's path.

use crate::expression::{Formula, is_dice};
use fairdraw::{Error, Ratio};
use serde_json::{Map, Value, json};

/// The keys of the spec that `text` stands for. `None` if it looks like neither dice nor a chance.
pub fn keys(text: &str) -> Option<Result<Value, Error>> {
    if let Some((part, whole)) = text.split_once('/')
        && let Some((first, last)) = whole.trim().split_once([',', '.'])
        && [part.trim(), first, last].iter().all(|digits| digits.parse::<u32>().is_ok())
        && last.len() == 3
        && (whole.contains(',') || last.ends_with("00"))
    {
        let problem =
            format!("write this with no mark between the thousands, as {part}/{first}{last}");
        return Some(Err(Error::new(problem)));
    }
    if text.contains(['%', '/'])
        && let Ok(chance) = text.parse::<Ratio>()
    {
        return Some(of_chance(text, &chance));
    }
    let is_arithmetic = |c: char| c.is_ascii_alphanumeric() || " +-*/(),".contains(c);
    let mut words = text.split(|c: char| !c.is_ascii_alphanumeric());
    (text.chars().all(is_arithmetic) && words.any(is_dice)).then(|| of_dice(text))
}

fn of_chance(text: &str, chance: &Ratio) -> Result<Value, Error> {
    if !(Ratio::ZERO..=Ratio::ONE).contains(chance) {
        return Err(Error::new("a chance is from 0% to 100%"));
    }
    Ok(json!({ "kind": "weighted", "items": { "hit": text.trim(), "miss": "rest" } }))
}

/// The items are the totals, and each is worth itself.
fn of_dice(text: &str) -> Result<Value, Error> {
    let mut items = Map::new();
    let mut catalog = Map::new();
    for (total, chance) in Formula::parse_with_dice(text, &[])?.whole_totals(&[], None)? {
        let value = total.to_i64().ok_or_else(|| Error::new("a total is past 2^63"))?;
        items.insert(value.to_string(), chance.to_string().into());
        catalog.insert(value.to_string(), json!({ "value": value }));
    }
    Ok(json!({ "kind": "weighted", "items": items, "catalog": catalog }))
}
