//! The question language: arithmetic, joints, worth, plans and whole distributions.

use crate::*;
use fairdraw_analysis::{Progress, Standing};

fn standing(keys: &str, promise: &str) -> Standing {
    let spec = spec(&format!("promises = [\"{promise}\"]\n{keys}"));
    let check = fairdraw_analysis::check(
        &spec,
        &Default::default(),
        &Budget::default(),
        &Progress::default(),
    );
    check.unwrap().promises[0].status
}

#[test]
fn a_dash_subtracts_except_in_a_name() {
    let model = model("kind = 'weighted'\nitems = { a-1 = 3, then = 1, -2 = 4 }");
    assert_answer(&model, "rate(a-1)-rate(then)", 0.25);
    assert_answer(&model, "1-rate(-2) * 2 + -mean(worth())", 1.0);
    assert_answer(&model, "P(worth() > -1) / 50%", 1.0);
    assert_answer(&model, "mean(wait(then) then wait(a-1|-2))", 8.0 + 8.0 / 7.0);
    assert_answer(&model, "max(wait(then)) - 1", f64::INFINITY);
    assert_answer(&model, "rate(then & a-1) / rate(then & a-1)", f64::NAN);
}

#[test]
fn a_result_is_as_uncertain_as_its_parts() {
    let tgm3 = model("tgm3").with_budget(&Budget::of_seconds(0.05).unwrap());
    let [low, high] = tgm3.ask("P(drought(I) = 4)").unwrap().interval.unwrap();
    let doubled = tgm3.ask("1 - 2 * P(drought(I) = 4)").unwrap();
    assert_eq!(
        (doubled.is_exact(), doubled.interval),
        (false, Some([1.0 - 2.0 * high, 1.0 - 2.0 * low]))
    );
    assert_eq!(tgm3.ask("max(drought(I)) + 1").unwrap().value, None);
}

#[test]
fn promises_compare_figures_with_each_other() {
    let keys = "kind = 'weighted'\nitems = { a = 0.1, b = 0.2, c = 0.3, d = 0.30001 }\ncatalog.a.value = 0.1";
    for (promise, expected) in [
        ("rate(a) + rate(b) = rate(c)", Standing::Proved),
        ("rate(a) + rate(b) - rate(c) > 0", Standing::Broken),
        ("rate(d) > rate(c)", Standing::Proved),
        ("rate(d) = rate(c)", Standing::Broken),
        ("rate(c) / rate(a) = 3", Standing::Proved),
        ("max(worth(3)) = 0.3", Standing::Proved),
        ("P(worth(3) >= 0.3) > 0", Standing::Proved),
        ("median(wait(a)) * 1.98 <= 11.88", Standing::Proved),
    ] {
        assert_eq!(standing(keys, promise), expected, "{promise}");
    }
}

#[test]
fn new_figures_serve_as_goals() {
    for (goal, vary, expected) in [
        ("mean(worth()) = 20", "catalog.collar.value", "100.71"),
        ("rate(hide) = 10 * rate(fang)", "drops.wolf.rolls.hide", "60%"),
    ] {
        let tuned = json(&format!("tune specs/wolf.toml --vary {vary} --goal '{goal}'"));
        let after = tuned["values"][0]["after"].as_str().unwrap();
        assert!(tuned["goals"][0]["met"] == true && after.starts_with(expected), "{tuned}");
    }
}

#[test]
fn worth_takes_the_innermost_value_and_values_far_apart() {
    let model = model(
        "kind = 'weighted'\nitems = { junk = 2, gear = 1, 7 = 1 }\nblank = 'dust'
         tables.gear = { kind = 'weighted', items = ['helm', 'crown', 'dust', 'curse'] }
         catalog = { gear.value = 10, crown.value = 1e12, curse.value = -0.5 }",
    );
    let expected = [(-0.5, 1), (0.0, 9), (7.0, 4), (10.0, 1), (1e12, 1)];
    let chances = model.ask_all(&["worth()"]).unwrap().remove(0).chances.unwrap();
    let found =
        chances.distribution.iter().map(|outcome| (outcome.0, (outcome.1 * 16.0).round() as i32));
    assert!(chances.is_exact && found.eq(expected), "{chances:?}");
    assert_answer(&model, "P(worth(2) = 999999999999.5)", 2.0 / 256.0);
}

#[test]
fn a_plan_follows_real_players_from_one_setting_to_the_next() {
    const GAMES: usize = 30_000;
    let spec = spec(
        "inputs.luck = { default = 0, min = 0, max = 5 }\nkind = 'pity'\notherwise = 'c'
         tiers = [{ item = 'a', chance = '10%', ramp = { from = 4, step = 'luck * 10%' }, certain = 9 },
                  { item = 'b', chance = '20%', certain = 4 }]",
    );
    let draws = |seed: u64| {
        let mut player = spec.randomizer(seed);
        let stretch = |(item, luck): (&str, i64)| {
            player.set_input("luck", luck).unwrap();
            1 + player.position(|draw| draw == item).unwrap()
        };
        [("b", 0), ("a", 5), ("b", 0)].map(stretch).iter().sum::<usize>()
    };
    let games = Vec::from_iter((0..GAMES as u64).map(draws));
    let model = Model::of_spec(&spec).unwrap();
    for total in 3..16 {
        let chance =
            exact(&model, &format!("P(wait(b) then wait(a, luck = 5) then collect(b) = {total})"));
        assert_plausible(games.iter().filter(|&&draws| draws == total).count(), GAMES, chance);
    }
}

#[test]
fn an_unclear_question_is_refused_with_what_would_work() {
    let wolf = model("wolf.toml");
    for (question, problem) in [
        ("mean(collect(set))", "write collect(each(set)), and for any one, wait(set)"),
        ("mean(collect(craft))", "collect(each(craft))"),
        ("mean(collect(hide|hide))", "write 2 * hide"),
        ("rate(hide & fang|gold)", "brackets must say"),
        ("mean(wait(hide) * 2)", "arithmetic goes outside"),
        ("wait(hide) * 2", "ask for one figure of it"),
        ("mean(wait(hide, levle = 2))", "did you mean \"level\"?"),
        ("mean(wait(hide, level = 99))", "outside its range"),
        ("mean(wait(hide) then drought(fang))", "a plan is made of waits and collections"),
        ("1 + 2", "expected a question"),
    ] {
        assert_has(&wolf.ask(question).unwrap_err().message, problem);
    }
    let plan = model("hand.toml").ask("mean(wait(spark) then wait(spark, bought = 2))");
    assert_has(&plan.unwrap_err().message, "which a plan cannot follow");

    let promised =
        "promises = ['mean(collect(t)) < 9']\nkind = 'bag'\nitems = ['t']\ntables.t.preset = 'nes'";
    let run = folder(&[("old.toml", promised)]);
    assert_eq!(run("fairdraw draw old.toml").status, 0);
    assert_has(&run("fairdraw check old.toml").err, "collect(each(t))");
}

#[test]
fn a_bare_quantity_gives_its_whole_distribution() {
    assert_has(
        &shell("fairdraw ask 4d6kh3 'worth()'").out,
        "13 13.27% 64.51% ████████████████████████",
    );
    assert_eq!(
        json("ask d2 'worth()'")[0]["distribution"],
        serde_json::json!([[1, 0.5], [2, 0.5]])
    );
    assert_has(&shell("fairdraw ask 1/512 'wait(hit)'").out, "1 to 200 32.36%");
    assert_has(
        &shell("fairdraw ask 1/512 'wait(hit)' --csv").out,
        "value,chance,this or less 1,0.001953125",
    );

    for (source, quantity) in [
        ("banner.toml", "wait(featured, 3)"),
        ("nes", "drought(I)"),
        ("105-bag", "drought(I)"),
        ("7-bag", "longest_drought(I, 30)"),
        ("wolf.toml", "collect(each(set))"),
        ("card-offer.toml", "amount(rare)"),
    ] {
        let model = model(source);
        let asked = model.ask_all(&[quantity]).unwrap().remove(0);
        let outcomes = asked.chances.unwrap().distribution;
        let total: f64 = outcomes.iter().map(|outcome| outcome.1).sum();
        let mean: f64 = outcomes.iter().map(|outcome| outcome.0 * outcome.1).sum();
        assert!(
            is_close(total, 1.0, 1e-9) && is_close(mean, asked.answer.value.unwrap(), 1e-9),
            "{quantity}"
        );
        let highest = outcomes.iter().map(|outcome| outcome.1).fold(0.0, f64::max);
        let likeliest = outcomes.iter().find(|outcome| is_close(outcome.1, highest, 1e-9)).unwrap();
        assert_answer(&model, &format!("mode({quantity})"), likeliest.0);
        assert_answer(&model, &format!("P({quantity} = {})", likeliest.0), highest);
    }
}

#[test]
fn gains_and_losses_that_cancel_leave_no_rounding() {
    let dice = model("2d6-7");
    assert_eq!(dice.ask("mean(worth())").unwrap().value, Some(0.0));
    assert_answer(&dice, "sd(worth()) / mean(worth())", f64::NAN);
    let bet = "kind = 'weighted'
items = { win = '10%', lose = '30%', push = '60%' }
catalog = { win.value = 3, lose.value = -1 }";
    assert_eq!(standing(bet, "mean(worth()) = 0"), Standing::Proved);
    assert_ne!(standing(bet, "1 / mean(worth()) = 0"), Standing::Proved);
}

#[test]
fn a_value_is_tuned_through_zero() {
    let run = folder(&[(
        "bet.toml",
        "kind = 'weighted'\nitems = { win = 1, lose = 9 }\ncatalog = { win.value = 5, lose.value = -1 }",
    )]);
    for (goal, expected) in [("0.05", "lose.value = -0.5 "), ("2.3", "lose.value = 2 ")] {
        let command = "fairdraw tune bet.toml --vary catalog.lose.value";
        assert_has(&run(&format!("{command} --goal 'mean(worth()) = {goal}'")).out, expected);
    }
}

#[test]
fn a_big_quantity_of_a_cheap_item_does_not_widen_an_interval() {
    let model = model(
        "drops.d.rolls = { gold = { quantity = [1, 50000] }, gem = '50%' }
catalog = { gold.value = 0.01, gem.value = 400 }",
    );
    let budget = Budget::of_seconds(1e-6).unwrap().without(fairdraw_analysis::Shortcut::Yields);
    let [low, high] = model.with_budget(&budget).ask("mean(worth())").unwrap().interval.unwrap();
    assert!(low < 450.005 && 450.005 < high && high - low < 45.0, "{low} to {high}");
}

#[test]
fn slips_are_refused_with_what_would_work() {
    let table = "tables.t = { kind = 'weighted', items = { a = 3, b = 1 } }";
    for (keys, expected) in [
        ("drops.d.rolls.t = { times = 2, guarantee = { of = 'b', from = 'a' } }", "never gives"),
        ("drops.d.rolls = { t = 1, h = '1 in 8' }", "write \"1/8\""),
        ("drops.d.rolls.t.quantity = '5-2'", "write [2, 5]"),
        ("drops.d.rolls.t = 1\ncatalog.a = 4", "{ value = 4 }"),
        ("kind = 'recency'\nitems = ['t', 'c']\ngrow = -1\ncap = 2", "spec:3:8"),
    ] {
        assert_has(&Spec::parse(&format!("{keys}\n{table}")).unwrap_err().to_string(), expected);
    }
}
