//! Tests by run, by position, by input and of quantities; starts; and hints at a misreading.

use crate::*;
use serde_json::Value;

fn audit_fault(spec: &str, log: &str) -> Value {
    json(&format!("audit corpus/faults/logs/{spec} corpus/faults/logs/{log}"))
}

fn failed(audit: &Value) -> Vec<&str> {
    let tests = audit["tests"].as_array().unwrap().iter();
    tests
        .filter(|test| test["p_value"].as_f64() <= Some(0.01))
        .map(|test| test["name"].as_str().unwrap())
        .collect()
}

fn audit(spec: &str, log: &str, options: &str) -> Value {
    let ran = folder(&[("spec.toml", spec), ("log", log)])(&format!(
        "fairdraw audit spec.toml log --json {options}"
    ));
    serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{}", ran.err))
}

/// What `draw` prints for a spec.
fn printed(spec: &str, options: &str) -> String {
    folder(&[("spec.toml", spec)])(&format!("fairdraw draw spec.toml --seed 1 {options}")).out
}

#[test]
fn a_rigged_place_or_player_is_found() {
    assert_eq!(failed(&audit_fault("five-percent.toml", "first-always-wins.csv")), ["positions"]);
    assert!(failed(&audit_fault("five-percent.toml", "one-player-starved.csv")).contains(&"runs"));

    let coin = |chance: u32| {
        format!("kind = 'weighted'\nitems = {{ a = {chance}, b = {} }}", 100 - chance)
    };
    let coins = [spec(&coin(42)), spec(&coin(58))];
    let mut log = String::from("player,item\n");
    for player in 0..1000 {
        for item in coins[player % 2].randomizer(player as u64).take(20) {
            log += &format!("{player},{item}\n");
        }
    }
    assert_has(
        &audit(&coin(50), &log, "")["summary"].to_string(),
        "Some runs get b more than others do",
    );
}

#[test]
fn a_run_may_begin_during_a_start_up() {
    let late = audit_fault("beginner.toml", "begun-late.csv");
    assert_eq!(late["verdict"], "consistent");
    assert_has(&late["notes"].to_string(), "during the spec's start-up");

    let beginner = std::fs::read_to_string("corpus/faults/logs/beginner.toml").unwrap();
    let endless = printed(&beginner.replace("n < 50", "n < 51"), "-n 400");
    assert_eq!(audit(&beginner, &endless, "")["verdict"], "inconsistent");
}

#[test]
fn a_column_sets_an_input_for_its_row() {
    let lucky = audit_fault("lucky.toml", "luck-column.csv");
    assert_eq!((&lucky["verdict"], &lucky["runs"]), (&"consistent".into(), &1.into()));

    let text = "kind = 'pity'\notherwise = 'junk'\ninputs.luck = { default = 0, min = 0, max = 30 }\n\
                tiers = [{ item = 'gem', chance = '(5 + luck)%', certain = 12 }]";
    let pity = spec(text);
    let mut player = pity.randomizer(1);
    let [mut honest, mut swapped] = ["luck,item\n"; 2].map(String::from);
    let mut log_likelihood = 0.0;
    for luck in [0, 30, 30, 0, 0].into_iter().cycle().take(3000) {
        pity.set_input(&mut player, "luck", luck).unwrap();
        let odds = player.odds();
        let drawn = player.draw_index();
        log_likelihood += odds[drawn].ln();
        honest += &format!("{luck},{}\n", player.items()[drawn]);
        swapped += &format!("{},{}\n", 30 - luck, player.items()[drawn]);
    }
    let found = audit(text, &honest, "--fresh");
    assert_eq!(found["verdict"], "consistent");
    assert!(is_close(found["log_likelihood"].as_f64().unwrap(), log_likelihood, 1e-9));
    assert!(failed(&audit(text, &swapped, "")).contains(&"inputs"));

    let run = folder(&[("spec.toml", text), ("log", &honest), ("wild", "luck,item\n99,gem")]);
    assert_has(&run("fairdraw audit spec.toml log --with luck=3").err, "cannot also be set");
    assert_eq!(run("fairdraw audit spec.toml wild").status, 2);
}

#[test]
fn quantities_are_tested() {
    let chest = |gold: &str| format!("[drops.chest.rolls]\ngem = '10%'\ngold = {gold}");
    for (claimed, real, method) in [
        ("{ quantity = '2d6' }", "{ quantity = [2, 12] }", "whole"),
        ("{ quantity = [1, 1000] }", "{ quantity = [1, 800] }", "whole"),
        (
            "{ times = 3, quantity = [1, 100000] }",
            "{ times = 3, quantity = [1, 90000] }",
            "reduced",
        ),
    ] {
        let honest = audit(&chest(claimed), &printed(&chest(claimed), "-n 1000"), "");
        assert_eq!([&honest["verdict"], &honest["method"]], ["consistent", method], "{claimed}");
        let rigged = audit(&chest(claimed), &printed(&chest(real), "-n 1000"), "");
        assert_eq!(rigged["verdict"], "inconsistent", "{real}");
    }
    let impossible = audit(&chest("{ quantity = [2, 4] }"), "gold x3\ngold x5, gem\ngold x2", "");
    assert_eq!(impossible["impossible"][0]["row"], 2);

    let one_of_two = "[drops.chest.rolls]\nloot = { quantity = [1, 2] }\n[tables.loot]\nkind = 'weighted'\nitems = ['a', 'b']";
    assert_eq!(audit(one_of_two, "a x2\nb\na, b", "")["impossible"][0]["item"], "a, b");
}

/// From a fresh start, so that `ask` is the reference.
#[test]
fn a_tally_of_a_rule_with_memory_has_its_exact_tail() {
    let tail = exact(&model("banner.toml"), "P(count(featured, 500) >= 11)");
    let found = json("audit specs/banner.toml --seen '11 featured of 500' --fresh");
    assert!(is_close(found["p_value"].as_f64().unwrap(), 2.0 * tail, 1e-9));

    assert_eq!(json("audit 7-bag --seen '101 I of 701'")["verdict"], "consistent");
    assert_eq!(json("audit 7-bag --seen '103 I of 701'")["p_value"], 0.0);
    assert_eq!(json("audit tgm3 --seen '1000 I of 7000'")["verdict"], "consistent");
    assert_eq!(json("audit tgm3 --seen '1100 I of 7000'")["verdict"], "inconsistent");
}

#[test]
fn a_misreading_is_suggested_but_excuses_nothing() {
    let summary = |spec: &str, log: &str| {
        let found = audit(spec, log, "");
        assert_eq!(found["verdict"], "inconsistent");
        found["summary"].to_string()
    };
    let weather = std::fs::read_to_string("corpus/faults/logs/weather.toml").unwrap();
    let backwards =
        Vec::from_iter(printed(&weather, "-n 100").lines().rev().map(String::from)).join("\n");
    assert_has(&summary(&weather, &backwards), "Read from its other end");
    assert!(!summary(&weather, &"sun\n".repeat(100)).contains("other end"));

    let rare = "kind = 'weighted'\nitems = { gem = 1, ore = 2, dust = 97 }";
    assert_has(
        &summary(rare, "gem\nore\nore\ngem\nore\nore\nore"),
        "If only successes were written down",
    );

    let wolf = "[drops.wolf.rolls]\ngold = { quantity = [2, 4] }\nhide = '40%'";
    let bare = "gold, hide\ngold\ngold\ngold, hide";
    assert_has(&summary(wolf, bare), "--count none");
    assert_eq!(audit(wolf, bare, "--count none")["verdict"], "consistent");

    let bag = "kind = 'bag'\nitems = ['a', 'b', 'c']";
    let levels = "level,item\n1,a\n1,b\n1,c\n1,a\n2,a\n2,a\n2,b\n2,c";
    assert_has(&summary(bag, levels), r#"--by \"level\""#);
}

#[test]
fn the_files_order_can_be_kept() {
    let ran =
        shell("fairdraw audit corpus/faults/logs/{weather.toml,newest-first.xlsx} --no-reverse");
    assert_eq!(ran.status, 1);
    assert_has(&ran.out, "Read from its other end");
}

#[test]
fn a_candidate_too_big_to_rank_is_judged_at_the_inputs_of_the_log() {
    let spec = "kind = 'weighted'\ninputs.luck = { default = 0, min = 0, max = 99 }
        items = { gold.weight = '1 + luck', bag = 60 }
        tables.bag = { kind = 'bag', copies = 15, items = ['a', 'b', 'c', 'd', 'e', 'f', 'g'] }";
    let run = folder(&[("x.toml", spec)]);
    let draws = "fairdraw draw x.toml --with luck=90 -n 5000 --seed 1 | sed 's/^/90,/'";
    let ran = run(&format!("(echo luck,item; {draws}) > x.csv; fairdraw identify x.csv x.toml"));
    assert_has(&ran.out, "x.toml     consistent");
}
