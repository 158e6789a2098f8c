//! Minecraft data packs.

use crate::*;
use fairdraw_spec::DataPack;
use serde_json::{Value, json};

fn pack(tables: &[(&str, Value)]) -> DataPack {
    let folder = tempfile::tempdir().unwrap();
    for (name, table) in tables {
        let path = folder.path().join(format!("data/minecraft/loot_table/{name}.json"));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, table.to_string()).unwrap();
    }
    DataPack::load(folder.path()).unwrap()
}

fn ask(pack: &DataPack, drop: &str, inputs: &[(&str, i64)], question: &str) -> f64 {
    let mut player = pack.spec.randomizer(0);
    for &(name, value) in inputs {
        pack.spec.set_input(&mut player, name, value).unwrap();
    }
    exact(&Model::of_player("", &player, Some(drop), &Budget::default()).unwrap(), question)
}

fn item(name: &str, more: Value) -> Value {
    let mut entry = json!({ "type": "minecraft:item", "name": format!("minecraft:{name}") });
    entry.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    entry
}

fn one_pool(entries: &[Value]) -> Value {
    json!({ "pools": [{ "rolls": 1, "entries": entries }] })
}

fn uniform(min: i32, max: i32) -> Value {
    json!({ "type": "minecraft:uniform", "min": min, "max": max })
}

#[test]
fn pools_weights_and_counts_are_carried_over() {
    let stack =
        json!({ "weight": 3, "functions": [{ "function": "set_count", "count": uniform(2, 4) }] });
    let doubled = json!([{ "function": "set_count", "count": 2 }]);
    let chest = json!({ "pools": [
        { "rolls": uniform(1, 3), "bonus_rolls": 0.5, "entries": [item("coal", stack), { "type": "empty" }] },
        { "rolls": 1, "entries": [{ "type": "loot_table", "value": "gems", "functions": doubled }] },
    ]});
    let gems = one_pool(&[item("emerald", json!({ "quality": 2 })), item("diamond", Value::Null)]);
    let pack = pack(&[("chests/small", chest), ("gems", gems)]);
    for (luck, question, expected) in [
        (0, "mean(amount(coal))", 2.0 * 0.75 * 3.0),
        (3, "mean(amount(coal))", 3.0 * 0.75 * 3.0),
        (0, "P(amount(emerald) = 2)", 0.5),
        (1, "rate(emerald)", 0.75),
    ] {
        let found = ask(&pack, "chests/small", &[("luck", luck)], question);
        assert!(is_close(found, expected, 1e-9), "{question} at {luck} is {found}");
    }
    assert_eq!(ask(&pack, "gems", &[], "max(amount(emerald))"), 1.0);
}

#[test]
fn conditions_and_enchantments_become_inputs() {
    let flesh = json!({ "functions": [
        { "function": "set_count", "count": uniform(-1, 1) },
        { "function": "enchanted_count_increase", "enchantment": "minecraft:looting", "count": uniform(0, 1) },
    ]});
    let rare = json!([
        { "condition": "killed_by_player" },
        { "condition": "random_chance_with_looting", "chance": 0.025, "looting_multiplier": 0.01 },
    ]);
    let mob = json!({ "pools": [
        { "rolls": 1, "entries": [item("flesh", flesh)] },
        { "rolls": 1, "conditions": rare, "entries": [item("iron", Value::Null)] },
    ]});
    let with_tool = json!({ "conditions": [{ "condition": "match_tool", "predicate": { "items": "shears" } }] });
    let lucky = json!({ "conditions": [{ "condition": "table_bonus", "enchantment": "fortune", "chances": [0.1, 0.25] }] });
    let bonus = json!({ "functions": [{ "function": "apply_bonus", "enchantment": "fortune", "formula": "ore_drops" }] });
    let children = [item("block", with_tool), item("flint", lucky), item("ore", bonus)];
    let pack = pack(&[
        ("mob", mob),
        ("vein", one_pool(&[json!({ "type": "alternatives", "children": children })])),
    ]);
    for (drop, inputs, question, expected) in [
        ("mob", &[][..], "rate(flesh)", 1.0 / 3.0),
        // Three times a number from 0 to 1 rounds to 3 from 2.5 up.
        ("mob", &[("looting", 3)], "P(amount(flesh) = 4)", 1.0 / 3.0 / 6.0),
        ("mob", &[("looting", 2)], "rate(iron)", 0.0),
        ("mob", &[("looting", 2), ("killed_by_player", 1)], "rate(iron)", 0.045),
        ("vein", &[("match_tool_items_shears", 1)], "rate(block)", 1.0),
        ("vein", &[], "rate(flint)", 0.1),
        ("vein", &[("fortune", 3)], "mean(amount(ore))", 0.75 * 2.2),
    ] {
        let found = ask(&pack, drop, inputs, question);
        assert!(is_close(found, expected, 1e-9), "{question} with {inputs:?} is {found}");
    }
}

#[test]
fn a_table_that_cannot_be_exact_is_named_with_its_cause() {
    let sometimes = json!({ "conditions": [{ "condition": "random_chance", "chance": 0.5 }] });
    let leading_to = |name: &str| one_pool(&[json!({ "type": "loot_table", "value": name })]);
    let pack = pack(&[
        ("fine", json!({})),
        ("lost", leading_to("elsewhere")),
        ("loop", leading_to("loop")),
        ("mixed", one_pool(&[item("a", sometimes), item("b", Value::Null)])),
        ("modded", one_pool(&[item("a", json!({ "functions": [{ "function": "mod:triple" }] }))])),
    ]);
    let causes =
        ["leads to itself", "elsewhere is not in this pack", "shares its pool", "mod:triple"];
    assert_eq!(pack.left_out.len(), causes.len());
    for ((_, cause), expected) in pack.left_out.iter().zip(causes) {
        assert_has(cause, expected);
    }
    assert_eq!(ask(&pack, "fine", &[], "rate(nothing)"), 1.0);
}

#[test]
#[ignore = "needs ../shared/minecraft"]
fn a_real_pack_gives_the_reference_answers() {
    let pack = DataPack::load("../shared/minecraft").unwrap();
    assert_eq!(pack.left_out, []);
    for row in &rows("../shared/minecraft/answers.tsv")[1..] {
        let found = ask(&pack, &row[0], &[], &row[1]);
        assert!(is_close(found, row[2].parse().unwrap(), 1e-8), "{row:?} is {found}");
    }
}
