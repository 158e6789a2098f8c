//! Reading specs and questions, and what is said when they are wrong.

use crate::*;
use fairdraw::presets::Preset;

fn error(text: &str) -> String {
    Spec::named("loot.toml", text).unwrap_err().to_string()
}

fn draws(spec: &Spec) -> Vec<String> {
    spec.randomizer(1).take(300).collect()
}

#[test]
fn errors_point_at_the_place_and_say_what_would_work() {
    let rules = |counter: &str, chance: &str| {
        format!(
            "kind = 'rules'\ncounters = {{ n = 0 }}\n[[outcomes]]\nitem = 'a'\nchance = '{chance}'\nset = {{ n = '{counter}' }}\n[[outcomes]]\nitem = 'b'\nchance = 'rest'"
        )
    };
    for (text, expected) in [
        (
            "kind = 'history'\nitems = ['a', 'b', 'c']\nwindow = 3",
            "loot.toml:3:10: window = 3 rules out all 3 items; use window = 2",
        ),
        (
            "kind = 'history'\nitems = ['a', 'b']\nwindw = 1",
            "loot.toml:3:1: unknown key \"windw\"; did you mean \"window\"?",
        ),
        (
            "kind = 'Bag'\nitems = ['a']",
            "loot.toml:1:8: unknown kind \"Bag\"; did you mean \"bag\"?",
        ),
        ("knid = 'bag'", "did you mean \"kind\"?"),
        ("kind = 'bag'\nitems = ['a']\npromise = []", "did you mean \"promises\"?"),
        ("kind = 'bag'", "the key \"items\" is missing"),
        ("preset = 'gamboy'", "did you mean \"gameboy\"?"),
        ("kind = 'bag'\nitems = ['a'\n", "loot.toml:2:"),
        ("kind = 'weighted'\n[items]\na = 1\nd = -6", "loot.toml:4:5: \"d\" has the amount -6"),
        ("kind = 'weighted'\nitems = { a = 1, b = nan }", "b = nan is not a finite number"),
        ("kind = 'weighted'\nitems = { a = 0 }", "every amount is 0"),
        ("kind = 'weighted'\nitems = []", "there are no items"),
        ("kind = 'weighted'\nitems = { a = 1, b = '5%' }", "\"a\" has a weight and \"b\" a chance"),
        (
            "kind = 'weighted'\nitems = { a = '58%', b = '30%', c = '20%', d = '2%' }",
            "the chances total 110%",
        ),
        ("kind = 'weighted'\nitems = { a = '33%', b = '33%', c = '33%' }", "the chances total 99%"),
        ("kind = 'weighted'\nitems = { a = 'rest', b = 'rest' }", "only one item can be \"rest\""),
        ("kind = 'bag'\nitems = { a = 1.5 }", "a bag holds a whole number of \"a\""),
        (
            "kind = 'bag'\nitems = ['sword']\nfirst = ['swrod']",
            "loot.toml:3:10: \"swrod\" is not an item of this table; did you mean \"sword\"?",
        ),
        ("kind = 'prd'\nchance = 0.6", "write \"0.6%\" or \"60%\""),
        ("kind = 'prd'\nchance = '120%'", "a chance of 120% is outside"),
        (
            "kind = 'bag'\nitems = ['a']\n[tables.b]\npreset = 'nes'",
            "loot.toml:3:9: nothing draws from this table",
        ),
        (
            "kind = 'bag'\nitems = ['a']\ntables.a = { kind = 'bag', items = ['b'] }\ntables.b = { kind = 'bag', items = ['a'] }",
            "draws from itself",
        ),
        (
            "kind = 'markov'\nstart = ['a']\nrows = [{ after = ['a'], items = ['a', 'b'] }]",
            "add a row with after = [\"b\"]",
        ),
        (
            "kind = 'markov'\nstart = ['a']\nrows = [{ after = ['a'], items = ['a'] },\n{ after = ['a'], items = ['a'] }]",
            "loot.toml:4:3: there is already a row",
        ),
        ("preset = 'nes'\npromises = ['rate(Q) > 1%']", "loot.toml:2:13: there is no item \"Q\""),
        (
            "{ \"kind\": \"bag\",\n\"items\": { \"a\": 1, \"a\": 2 } }",
            "loot.toml:2:20: \"a\" is given twice",
        ),
        (&rules("n + 1", "50%"), "when n = 249999, the counters are still growing"),
        (
            &rules("n + 1", "(n + 1) * 40%"),
            "loot.toml:5:10: when n = 2, a chance of 120% is outside",
        ),
        (&rules("n + 1/2", "50%"), "loot.toml:6:13: when n = 0, this gives 1/2"),
        (&rules("0", "1 / n"), "when n = 0, this divides by 0"),
        (&rules("m", "50%"), "\"m\" is not a counter or an input"),
    ] {
        assert_has(&error(text), expected);
    }
}

#[test]
fn question_errors_point_at_the_character() {
    for (question, column, expected) in [
        ("mean(drougt(I))", 6, "did you mean \"drought\"?"),
        ("rate(i)", 6, "did you mean \"I\"?"),
        ("drought(I)", 1, "ask for one figure of it"),
        ("rate(I", 7, "expected \",\" or \")\""),
        ("rate(big sword)", 10, "a name with spaces goes in single quotes"),
        ("quantile(wait(I), 99)", 19, "a share from 0% to 100%"),
        ("mean(count(I, 0))", 15, "a whole number, 1 or more"),
        ("mean(count(I))", 6, "write it like count(X, 100)"),
        ("rate(all)", 6, "write 'all'"),
    ] {
        let error = model("nes").ask(question).unwrap_err();
        assert_has(&error.message, expected);
        assert_eq!(error.place.unwrap().column, column, "{question}");
    }
}

#[test]
fn any_name_can_be_asked_about() {
    let model = model(
        "kind = 'weighted'\nitems = ['all', \"it's\", 'a-b', 5, '⭐', 'x y', 'and', 'after']",
    );
    assert_answer(&model, "rate('all'|'it''s'|a-b|5|⭐|'x y'|and)", 7.0 / 8.0);
}

#[test]
fn order_scale_and_format_leave_the_draws_alone() {
    let expected = draws(&spec("kind = 'weighted'\nitems = { a = 2, b = 1, c = 1 }"));
    for text in [
        "kind = 'weighted'\nitems = { c = 0.1, a = 0.2, b = 0.1, never = 0 }",
        "kind = 'weighted'\nitems = { c = '1/4', b = 'rest', a = '50%' }",
        "kind = 'weighted'\nitems = ['c', 'a', 'b', 'a']",
        "\u{feff}{ \"items\": { \"b\": 10, \"c\": 1e1, \"a\": 20.0 }, \"kind\": \"weighted\" }",
    ] {
        assert_eq!(draws(&Spec::parse(text).unwrap()), expected, "{text}");
    }
    assert_eq!(spec("kind = 'bag'\nitems = ['z', 'a']").names().items(), ["z", "a"]);
}

#[test]
fn rounded_chances_are_scaled() {
    let model = model(
        "kind = 'weighted'\nitems = { a = '25.33%', b = '25.33%', c = '25.33%', d = '11%', e = '11%', f = '2%' }",
    );
    assert_answer(&model, "rate(f)", 2.0 / 99.99);
}

#[test]
fn expressions_follow_the_fine_print() {
    for (expression, expected) in [
        ("mod(-1, 3) + mod(1, -3) * -10", 22.0),
        ("floor(-1/2) + 2 * 3", 5.0),
        ("if(not 1 > 2 and (0 or 1), 50% * 8, 1 / 0)", 4.0),
        ("min(3, 2, 9) - max(1, 1e-3) + (1/3 + 2/3 == 1) + (1 != 1)", 2.0),
    ] {
        let model = model(&format!(
            "kind = 'weighted'\nitems = {{ a = {{ weight = '{expression}' }}, b = 1 }}"
        ));
        assert_answer(&model, "rate(a)", expected / (expected + 1.0));
    }
}

#[test]
fn a_preset_is_the_same_typed_named_and_shown() {
    for preset in Preset::ALL {
        let typed: Vec<String> =
            fairdraw::Randomizer::new(preset.table::<String>(), 1).take(300).collect();
        assert_eq!(draws(&spec(&format!("preset = '{}'", preset.name))), typed);
        assert_eq!(draws(&spec(&shell(&format!("fairdraw show {}", preset.name)).out)), typed);
    }
}

#[test]
fn the_published_schema_is_that_of_the_types() {
    assert_eq!(
        shell("fairdraw schema").out,
        std::fs::read_to_string("docs/fairdraw.schema.json").unwrap()
    );
}
