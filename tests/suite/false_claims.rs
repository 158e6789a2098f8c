//! Answers and verdicts on the edge of what can be known.

use crate::*;
use serde_json::Value;

fn ask(spec: &str, question: &str) -> Value {
    json(&format!("ask corpus/faults/{spec}.toml '{question}'"))[0].take()
}

fn exactly(spec: &str, question: &str) -> f64 {
    let answer = ask(spec, question);
    assert_eq!(answer["method"], "exact", "{question}");
    answer["value"].as_f64().unwrap_or_else(|| panic!("{answer}"))
}

fn standings(spec: &str) -> Vec<String> {
    let checks = json(&format!("check corpus/faults/{spec}.toml"));
    let promises = checks[0]["promises"].as_array().unwrap().iter();
    promises.map(|promise| promise["status"].as_str().unwrap().into()).collect()
}

fn covers(figure: &Value, truth: f64) -> bool {
    let end = |place: usize| figure["interval"][place].as_f64().unwrap();
    end(0) <= truth && truth <= end(1)
}

fn named<'a>(rows: &'a Value, item: &str) -> &'a Value {
    rows.as_array().unwrap().iter().find(|row| row["item"] == item).unwrap()
}

#[test]
fn a_tail_past_a_cut_or_a_float_can_still_happen() {
    assert_eq!(standings("prd-tail"), ["broken", "broken"]);
    assert_eq!(standings("coin-tail"), ["broken"]);
    assert_has(&shell("fairdraw ask uniform 'P(drought(I) = 9999)'").out, "= under 1e-300");
}

#[test]
fn nearly_sure_is_not_sure() {
    assert_eq!(standings("nearly-sure"), ["broken", "broken", "proved"]);
}

#[test]
fn whole_numbers_are_compared_exactly() {
    assert_eq!(standings("huge-bag"), ["broken"]);
}

#[test]
fn a_chance_between_two_humps_keeps_its_digits() {
    assert!(is_close(exactly("two-humps", "P(longest_streak(win, 100) = 15)"), 3.4515e-14, 2e-5));
    assert!(is_close(exactly("two-humps", "P(longest_streak(win, 100) = 30)"), 2.844e-29, 2e-4));
    assert_eq!(standings("two-humps"), ["broken"]);
}

#[test]
fn all_leaves_out_what_a_table_never_gets_to() {
    assert_eq!(exactly("gift-bag", "mean(collect(all))"), 2.0);
}

#[test]
fn a_deviation_survives_a_variance_past_a_float() {
    assert!(is_close(exactly("faint", "sd(wait(c))"), 1e160, 1e-9));
}

#[test]
fn a_prds_rate_is_that_of_its_droughts() {
    let prd = model("kind = 'prd'\nchance = '99.9999999%'");
    let misses = exact(&prd, "P(drought(hit) = 1)");
    assert_answer(&prd, "rate(miss)", misses / (1.0 + misses));
}

#[test]
fn a_long_start_up_is_waited_out() {
    let answer = ask("long-start", "rate(a after any)");
    assert!(covers(&answer, 0.01), "{answer}");
}

#[test]
fn an_interval_leaves_room_for_what_was_never_seen() {
    assert!(covers(&ask("too-rare", "mean(count(rare, 10))"), 5e-8));
}

#[test]
fn a_simulation_pools_many_games() {
    let picture = json("simulate corpus/faults/rota.toml -n 100000 --seed 1");
    let next = &picture["transitions"]["rows"][0]["next"][1];
    assert!(next["value"] == 0.5 && covers(&next["counted"], 0.5), "{next}");
}

#[test]
fn a_gap_can_make_a_short_history_enough() {
    assert_has(&shell("fairdraw analyze corpus/faults/rota.toml").out, "on the last 2 draws");
}

#[test]
fn the_usual_wait_counts_a_first_gift() {
    let odds = json("odds corpus/faults/first-gift.toml");
    assert_eq!(named(&odds["items"], "hero")["usual_wait"]["value"], 1);
}

#[test]
fn an_item_that_comes_once_has_a_chance() {
    let odds = shell("fairdraw odds corpus/faults/once.toml").out;
    assert_has(&odds, "5% a draw until it is won, and half of all players have it by draw 14");
    assert!(!odds.contains(" 0%"), "{odds}");
}

#[test]
fn a_base_chance_is_given_only_where_there_is_one() {
    let base = named(&json("odds specs/crit-25.toml")["items"], "hit")["base"].as_f64().unwrap();
    assert!(is_close(base, 0.0847440918523, 1e-9));
    assert!(named(&json("odds specs/weather.toml")["items"], "rain")["base"].is_null());
}

#[test]
fn a_broken_promise_is_shown_at_its_worst() {
    let run = folder(&[]);
    let out = run("sed -i 's/<= 5%/<= 2%/' specs/boss.toml; fairdraw check specs/boss.toml").out;
    assert_has(&out, "rate(legendary) is 3.98");
    assert_has(&out, "luck = 50");
}

#[test]
fn tuning_keeps_the_promises() {
    let run = folder(&[]);
    let tuned = run("fairdraw tune faults/tuned-too-far.toml --vary tiers.0.certain \
         --goal 'rate(legendary) <= 1%' --write");
    assert_eq!(tuned.status, 1);
    assert_has(&tuned.err, "Out of reach");
    assert_has(&run("cat faults/tuned-too-far.toml").out, "certain = 90");
}

#[test]
fn tuning_to_a_bound_makes_the_least_change() {
    let run = folder(&[("x.toml", "kind = 'weighted'\nitems = { junk = 990, crown = 10 }")]);
    let tuned = run("fairdraw tune x.toml --vary items.junk --goal 'rate(crown) >= 5%'");
    assert_has(&tuned.out, "junk = 190,");
}

#[test]
fn a_numbers_unit_never_comes_from_its_name() {
    let spec = spec(
        "kind = 'rules'
        counters = { step = 3, weight = 1, item = 2 }
        inputs.chance = { default = 1, min = 0, max = 1 }
        outcomes = [{ item = 'items', chance = '100%', set = { step = 4 } }]
        drops.items = { rolls = { step = 2 }, quantities = { step = 5 } }
        [tables.items]
        kind = 'weighted'
        items = { step = 1, first = { weight = 2 } }",
    );
    let units: Vec<String> = spec.knobs().iter().map(|knob| format!("{:?}", knob.unit)).collect();
    let expected = [vec!["Whole"; 6], vec!["Chance"], vec!["Whole"; 3], vec!["Weight"; 2]];
    assert_eq!(units, expected.concat());
}

#[test]
fn a_mistyped_roll_is_refused_unless_it_is_said_to_be_an_item() {
    let run = folder(&[]);
    let typo = run("fairdraw draw faults/typo.toml --drop y --seed 1");
    assert_eq!(typo.status, 2);
    assert_has(&typo.err, "did you mean the table \"gear\"?");
    run("sed -i 's/gaer = 1/gaer = { times = 2, item = \"gaer\" }/' faults/typo.toml");
    assert_eq!(run("fairdraw draw faults/typo.toml --drop y --seed 1").out, "gaer, gaer\n");
}

#[test]
fn a_drop_can_roll_the_top_table() {
    let hands = shell("fairdraw draw corpus/faults/rolls-main.toml --drop hand -n 2 --seed 1").out;
    assert_eq!((hands.matches("strike").count(), hands.matches("bash").count()), (9, 1));
    assert_eq!(json("ask corpus/faults/rolls-main.toml 'rate(bash)' --drop hand")[0]["value"], 0.5);
}

#[test]
fn an_option_that_would_be_ignored_is_refused() {
    for line in [
        "spawn specs/whack.toml --drop x",
        "fit IJLOSTZ --with luck=1",
        "identify IJLOSTZ --exclude I",
        "analyze specs/boss.toml --sweep luck --order 2",
        "analyze specs/boss.toml --sweep luck --with luck=2",
    ] {
        assert_eq!(shell(&format!("fairdraw {line}")).status, 2, "{line}");
    }
}

const BOSS: &str = "kind = 'weighted'\nitems = ['a', 'b']
    drops.boss = { rolls = { gear = 1, gold = 1 }, quantities.gold = [10, 30] }
    tables.gear = { kind = 'bag', items = { sword = 1, junk = 9 } }";

#[test]
fn a_table_that_only_a_drop_rolls_has_no_figures_per_draw() {
    let run = folder(&[("boss.toml", BOSS)]);
    let asked = run("fairdraw ask boss.toml 'mean(drought(sword))' 'max(wait(sword))'").out;
    assert_has(&asked, "mean(drought(sword)) = undefined");
    assert_has(&asked, "max(wait(sword)) = inf");
    assert_has(&run("fairdraw odds boss.toml").out, "== boss");
}

#[test]
fn a_comparison_leaves_no_drop_out() {
    let run = folder(&[("old.toml", BOSS), ("new.toml", &BOSS.replace("[10, 30]", "2"))]);
    for option in ["", "--drop boss"] {
        let report = run(&format!("fairdraw compare old.toml new.toml {option}")).out;
        assert_has(&report, "boss: a drop with any gold has 2 on average, down from 20");
    }
}

#[test]
fn a_gift_that_is_certain_once_is_guaranteed() {
    let gift = "kind = 'rules'\ncounters.n = 0\npromises = ['rate(gift) > 0']\noutcomes = [
        { item = 'gift', chance = 'if(n < 9, 10%, if(n = 9, 1, 0))', set.n = 10 },
        { item = 'junk', chance = 'rest', set.n = 'min(n + 1, 10)' }]";
    let run = folder(&[("gift.toml", gift)]);
    assert_has(&run("fairdraw odds gift.toml").out, "gift within the first 10 draws");
    assert!(!run("fairdraw check gift.toml").out.contains("way to break it"));
}

#[test]
fn a_cap_is_lowered_before_a_chance_is_made_certain() {
    let vary = "tune specs/banner.toml --vary tiers.0.chance tiers.0.certain";
    for goal in ["max(wait(5)) <= 60", "P(wait(5) > 60) = 0"] {
        let values = &json(&format!("{vary} --goal '{goal}'"))["values"];
        assert_eq!([&values[0]["after"], &values[1]["after"]], ["0.6%", "60"], "{goal}");
    }
}
