//! Conditions, as the chance that they hold. One on the world is an input of 0 or 1.

use super::numbers::constant;
use super::{Cause, id, list, short};
use crate::text::percent;
use indexmap::IndexMap;
use serde_json::{Value, json};

/// The highest level of Looting or Fortune that the game gives.
pub const HIGHEST_LEVEL: usize = 3;
const HIGHEST_LUCK: usize = 10;

/// The conditions that depend on the world alone.
const OF_THE_WORLD: [&str; 10] = [
    "block_state_property",
    "damage_source_properties",
    "enchantment_active_check",
    "entity_properties",
    "entity_scores",
    "killed_by_player",
    "location_check",
    "match_tool",
    "time_check",
    "weather_check",
];
/// Words of a condition that would only lengthen its input's name.
const FILLER: [&str; 11] = [
    "minecraft",
    "condition",
    "entity",
    "properties",
    "predicate",
    "predicates",
    "flags",
    "type",
    "true",
    "enchantments",
    "levels",
];
const MAX_NAME_WORDS: usize = 8;

/// The chance that something holds, as an expression over the inputs.
#[derive(Clone, Debug, Default)]
pub struct Odds {
    /// With none, it is certain.
    factors: Vec<String>,
    /// Whether it takes luck, and so may be neither 0 nor 1.
    pub is_random: bool,
}

impl Odds {
    fn of(expression: String, is_random: bool) -> Self {
        Self { factors: vec![expression], is_random }
    }

    pub fn is_certain(&self) -> bool {
        self.factors.is_empty()
    }

    /// The game rolls each condition anew, so they are independent.
    pub fn and(&self, other: &Self) -> Self {
        let factors = [&self.factors[..], &other.factors].concat();
        Self { factors, is_random: self.is_random || other.is_random }
    }

    pub fn not(&self) -> Self {
        Self::of(format!("(1 - {})", self.text()), self.is_random)
    }

    pub fn text(&self) -> String {
        if self.is_certain() { "1".into() } else { self.factors.join(" * ") }
    }
}

/// The inputs that a pack's tables have asked for.
#[derive(Default)]
pub struct Inputs {
    /// By name: the greatest value, and the condition that it stands for, if any.
    all: IndexMap<String, (usize, Value)>,
    /// Those of the table in hand.
    used: Vec<String>,
}

impl Inputs {
    /// The definitions of those that have been used since the last call.
    pub fn take_used(&mut self) -> super::Section {
        let defined = |name: String| {
            let most = self.all[&name].0;
            (name, json!({ "default": 0, "min": 0, "max": most }))
        };
        std::mem::take(&mut self.used).into_iter().map(defined).collect()
    }

    fn add(&mut self, wanted: &str, most: usize, meaning: &Value) -> String {
        let words = wanted.split(|c: char| !c.is_ascii_alphanumeric());
        let words = words.filter(|word| !word.is_empty() && !FILLER.contains(word));
        let wanted = Vec::from_iter(words.take(MAX_NAME_WORDS)).join("_");
        let mut name = wanted.clone();
        for number in 2.. {
            if self.all.entry(name.clone()).or_insert((most, meaning.clone())).1 == *meaning {
                break;
            }
            name = format!("{wanted}_{number}");
        }
        self.used.push(name.clone());
        name
    }

    pub fn luck(&mut self) -> String {
        self.add("luck", HIGHEST_LUCK, &Value::Null)
    }

    /// The level of the enchantment that a condition or a function names. Older packs mean Looting.
    pub fn level(&mut self, json: &Value) -> String {
        self.add(id(json, "enchantment").unwrap_or("looting"), HIGHEST_LEVEL, &Value::Null)
    }

    /// That all of the conditions under `key` hold.
    pub fn all_of(&mut self, json: &Value, key: &str) -> Result<Odds, Cause> {
        let mut odds = Odds::default();
        for condition in list(json, key)? {
            odds = odds.and(&self.condition(condition)?);
        }
        Ok(odds)
    }

    fn condition(&mut self, json: &Value) -> Result<Odds, Cause> {
        Ok(match id(json, "condition")? {
            "all_of" => self.all_of(json, "terms")?,
            "any_of" | "alternative" => {
                let mut none = Odds::default();
                for term in list(json, "terms")? {
                    none = none.and(&self.condition(term)?.not());
                }
                none.not()
            }
            "inverted" => self.condition(&json["term"])?.not(),
            // The drops are those of a block that no explosion has broken.
            "survives_explosion" => Odds::default(),
            "random_chance" => Odds::of(chance(constant(&json["chance"])?), true),
            "random_chance_with_looting" => {
                let [base, step] =
                    [constant(&json["chance"])?, constant(&json["looting_multiplier"])?];
                self.by_level(json, |level| Ok(base + step * level as f64))?
            }
            "random_chance_with_enchanted_bonus" => {
                self.by_level(json, |level| enchanted_chance(json, level))?
            }
            "table_bonus" => {
                let chances = list(json, "chances")?;
                let last = chances.last().unwrap_or(&Value::Null);
                self.by_level(json, |level| constant(chances.get(level).unwrap_or(last)))?
            }
            kind if OF_THE_WORLD.contains(&kind) => {
                let mut details = json.clone();
                details["condition"] = kind.into();
                details.sort_all_objects();
                Odds::of(self.add(&details.to_string(), 1, &details), false)
            }
            kind => return Err(format!("the condition {kind} is not followed")),
        })
    }

    fn by_level(
        &mut self,
        json: &Value,
        chance_at: impl Fn(usize) -> Result<f64, Cause>,
    ) -> Result<Odds, Cause> {
        let input = self.level(json);
        let mut text = chance(chance_at(HIGHEST_LEVEL)?);
        for level in (0..HIGHEST_LEVEL).rev() {
            text = format!("if({input} = {level}, {}, {text})", chance(chance_at(level)?));
        }
        Ok(Odds::of(text, true))
    }
}

fn enchanted_chance(json: &Value, level: usize) -> Result<f64, Cause> {
    let enchanted = &json["enchanted_chance"];
    if level == 0 {
        constant(&json["unenchanted_chance"])
    } else if enchanted["type"].as_str().map(short) == Some("linear") {
        Ok(constant(&enchanted["base"])?
            + constant(&enchanted["per_level_above_first"])? * (level - 1) as f64)
    } else {
        constant(enchanted)
    }
}

/// Twelve decimals leave out the rounding of a sum, and are more than the game's floats hold.
fn chance(fraction: f64) -> String {
    percent((fraction.clamp(0.0, 1.0) * 1e12).round() / 1e12)
}
