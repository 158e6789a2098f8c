//! What the game's functions do to a stack. Those that only dress an item change nothing here.

use super::conditions::{Inputs, Odds};
use super::numbers::{constant, ends, whole};
use super::{Cause, id};
use serde_json::Value;

/// The most ways in which one entry can turn out.
const MAX_STACKS: usize = 64;

const DRESSING: [&str; 32] = [
    "copy_components",
    "copy_custom_data",
    "copy_name",
    "copy_nbt",
    "copy_state",
    "enchant_randomly",
    "enchant_with_levels",
    "exploration_map",
    "explosion_decay",
    "fill_player_head",
    "set_attributes",
    "set_banner_pattern",
    "set_book_cover",
    "set_components",
    "set_contents",
    "set_custom_data",
    "set_custom_model_data",
    "set_damage",
    "set_enchantments",
    "set_firework_explosion",
    "set_fireworks",
    "set_instrument",
    "set_loot_table",
    "set_lore",
    "set_name",
    "set_nbt",
    "set_ominous_bottle_amplifier",
    "set_potion",
    "set_stew_effect",
    "set_writable_book_pages",
    "set_written_book_pages",
    "toggle_tooltips",
];

/// One way in which an entry turns out.
#[derive(Clone)]
pub struct Stack {
    pub item: String,
    /// An expression over dice and inputs.
    pub count: String,
    pub odds: Odds,
}

impl Stack {
    pub fn of(item: &str) -> Self {
        Self { item: item.into(), count: "1".into(), odds: Odds::default() }
    }
}

/// The item that some dressing makes of another.
fn dressed(function: &str, item: &str) -> Option<&'static str> {
    match (function, item) {
        ("enchant_randomly" | "enchant_with_levels" | "set_enchantments", "book") => {
            Some("enchanted_book")
        }
        ("exploration_map", "map") => Some("filled_map"),
        _ => None,
    }
}

/// Whether a function leaves every item and count as it is.
pub fn is_idle(function: &Value) -> bool {
    let changes_some = |kind| ["book", "map"].iter().any(|item| dressed(kind, item).is_some());
    id(function, "function").is_ok_and(|kind| DRESSING.contains(&kind) && !changes_some(kind))
}

/// The ways in which one of an item turns out. A function with conditions makes two of each.
pub fn stacks(item: &str, functions: &[&Value], inputs: &mut Inputs) -> Result<Vec<Stack>, Cause> {
    let mut stacks = vec![Stack::of(item)];
    for function in functions {
        for stack in std::mem::take(&mut stacks) {
            let Some(changed) = applied(function, &stack, inputs)? else {
                stacks.push(stack);
                continue;
            };
            let odds = inputs.all_of(function, "conditions")?;
            if !odds.is_certain() {
                stacks.push(Stack { odds: stack.odds.and(&odds.not()), ..stack.clone() });
            }
            stacks.push(Stack { odds: stack.odds.and(&odds), ..changed });
        }
        if stacks.len() > MAX_STACKS {
            return Err(format!("{item} can turn out in over {MAX_STACKS} ways"));
        }
    }
    Ok(stacks)
}

/// `None` if the stack stays as it is.
fn applied(function: &Value, stack: &Stack, inputs: &mut Inputs) -> Result<Option<Stack>, Cause> {
    let named = |item: &str| Stack { item: item.into(), ..stack.clone() };
    // A stack of less than nothing is empty.
    let count = match stack.count.parse::<u64>() {
        Ok(_) => stack.count.clone(),
        Err(_) => format!("max(0, {})", stack.count),
    };
    let count = match id(function, "function")? {
        kind if DRESSING.contains(&kind) => return Ok(dressed(kind, &stack.item).map(named)),
        // What it becomes is in the recipes.
        "furnace_smelt" => return Ok(Some(named(&format!("smelted {}", stack.item)))),
        "set_item" => return Ok(Some(named(id(function, "item")?))),
        "set_count" if function["add"] == true => {
            format!("{count} + {}", whole(&function["count"])?)
        }
        "set_count" => whole(&function["count"])?,
        "limit_count" => limited(count, &function["limit"])?,
        "enchanted_count_increase" | "looting_enchant" => {
            with_looting(&count, function, &inputs.level(function))?
        }
        "apply_bonus" => with_fortune(&count, function, &inputs.level(function))?,
        kind => return Err(format!("the function {kind} is not followed")),
    };
    Ok(Some(Stack { count, ..stack.clone() }))
}

fn limited(mut count: String, limit: &Value) -> Result<String, Cause> {
    if !limit.is_object() {
        return whole(limit);
    }
    for (end, keep) in [("min", "max"), ("max", "min")] {
        if let Some(bound) = limit.get(end) {
            count = format!("{keep}({}, {count})", constant(bound)?);
        }
    }
    Ok(count)
}

/// The game adds the level times a real number, rounded. At levels 1 to 3 that changes only at
/// twelfths, so a die with 12 sides for each whole number is exact.
fn with_looting(count: &str, function: &Value, level: &str) -> Result<String, Cause> {
    let [least, most] = ends(&function["count"])?;
    let number = if least == most {
        least.to_string()
    } else if least.fract() == 0.0 && most.fract() == 0.0 {
        format!("({least} + (d{} - 1/2) / 12)", 12.0 * (most - least))
    } else {
        return Err("a bonus for Looting has ends that are not whole".into());
    };
    let grown = format!("{count} + floor({level} * {number} + 1/2)");
    Ok(match function["limit"].as_u64().filter(|&limit| limit > 0) {
        Some(limit) => format!("if({level} > 0, min({limit}, {grown}), {count})"),
        None => grown,
    })
}

/// A die with 420 sides divides evenly into any number of parts up to 7.
fn with_fortune(count: &str, function: &Value, level: &str) -> Result<String, Cause> {
    let multiplier = function["parameters"]["bonusMultiplier"].as_u64();
    match (id(function, "formula")?, multiplier) {
        ("ore_drops", _) => {
            Ok(format!("{count} * max(1, floor((d420 - 1) * ({level} + 2) / 420))"))
        }
        ("uniform_bonus_count", Some(each @ ..=2)) => {
            Ok(format!("{count} + floor((d420 - 1) * ({each} * {level} + 1) / 420)"))
        }
        (formula, _) => Err(format!("the bonus {formula} is not followed")),
    }
}
