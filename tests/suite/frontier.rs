//! Questions too big for brute force, and the shortcuts that answer them against the plain chain.

use crate::*;
use fairdraw_analysis::report::Report;
use fairdraw_analysis::{Shortcut, Situation};

fn weights(count: usize) -> String {
    let items = Vec::from_iter((0..count).map(|item| format!("i{item} = {}", item + 1)));
    format!("kind = 'weighted'\nitems = {{ {} }}", items.join(", "))
}

/// The budget is so small that only `shortcut` can give the answers, and they are the plain chain's.
#[track_caller]
fn assert_agrees(model: &Model, shortcut: Shortcut, seconds: f64, questions: &[&str]) {
    let small = Budget::of_seconds(seconds).unwrap();
    let quick = model.with_budget(&small);
    let starved = model.with_budget(&small.without(shortcut));
    let plain = model.with_budget(&Budget::of_seconds(300.0).unwrap().without(shortcut));
    for question in questions {
        let [found, expected] = [&quick, &plain].map(|model| exact(model, question));
        assert!(is_close(found, expected, 1e-9), "{question} is {found:e}, not {expected:e}");
    }
    let is_too_big = |question: &&str| starved.ask_exactly(question).unwrap().is_none();
    assert!(questions.iter().any(is_too_big), "{shortcut:?} was not needed");
}

#[test]
fn the_frontier_is_exact() {
    let rows = std::fs::read_to_string("corpus/frontier/answers.tsv").unwrap();
    for row in rows.lines().skip(1) {
        let [spec, drop, question, answer] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let spec = Spec::load(format!("corpus/frontier/{spec}")).unwrap();
        let situation =
            Situation { drop: (!drop.is_empty()).then(|| drop.into()), ..Situation::default() };
        let found = exact(&Model::of(&spec, &situation, &Budget::default()).unwrap(), question);
        assert!(is_close(found, answer.parse().unwrap(), 1e-9), "{row}: {found}");
    }
}

#[test]
fn generating_functions_keep_the_digits_of_far_tails() {
    let counts = [
        "P(count(I, 3000) > 440)",
        "P(count(I, 3000) = 428)",
        "P(count(I, 3000) < 428)",
        "P(count(I, 3000) > 600)",
        "P(count(I, 3000) <= 200)",
        "quantile(count(I, 3000), 99.99%)",
        "median(count(I, 3000))",
    ];
    let nes = model("preset = 'nes'");
    assert_agrees(&nes, Shortcut::Generating, 0.005, &counts);

    let purse = model("[drops.kill.rolls]\ngold = { chance = '30%', quantity = '10 * 3d6 + 10' }");
    let sums = [
        "P(count(gold, 400) > 15000)",
        "P(count(gold, 400) = 13800)",
        "P(count(gold, 400) <= 13805)",
        "P(count(gold, 400) < 2000)",
        "P(count(gold, 400) > 40000)",
        "quantile(count(gold, 400), 1%)",
    ];
    assert_agrees(&purse, Shortcut::Generating, 0.01, &sums);

    let bet = model(
        "kind = 'weighted'\nitems = { win = 18, lose = 19, big = 1 }\n[catalog]\nwin.value = 1\nlose.value = -2\nbig.value = 19",
    );
    assert_agrees(
        &bet,
        Shortcut::Generating,
        0.005,
        &["P(worth(2000) > 0)", "P(worth(2000) < -1500)", "P(worth(2000) = -52)"],
    );
}

#[test]
fn a_capped_total_splits_as_the_whole_one_does() {
    let tiers = model(
        "kind = 'pity'\notherwise = 'c'\ntiers = [{ item = 'a', chance = '1%', certain = 30 }, { item = 'b', chance = '2%', certain = 25 }]",
    );
    let counts = [
        "P(count(b, 200) >= 12)",
        "P(count(b, 200) = 8)",
        "P(count(b, 200) < 10)",
        "P(count(b, 200) > 20)",
    ];
    assert_agrees(&tiers, Shortcut::Capping, 0.005, &counts);
}

#[test]
fn a_bag_counts_hypergeometrically() {
    let bag = model("kind = 'bag'\nitems = { a = 40, b = 160 }");
    let counts = [
        "P(count(a, 90) = 18)",
        "P(count(a, 530) > 115)",
        "sd(count(a, 530))",
        "min(count(a, 390))",
        "max(count(a, 390))",
        "P(count(a, 400) = 80)",
    ];
    assert_agrees(&bag, Shortcut::Shuffle, 0.001, &counts);
}

#[test]
fn a_hand_is_worth_the_same_in_any_order() {
    let deck = model(
        "kind = 'weighted'\nitems = ['deck']
        [tables.deck]\nkind = 'bag'\nitems = { a = 4, b = 5, c = 3, d = 2, low = 16 }
        [catalog]\ndeck.value = 0.5\na.value = 4\nb.value = 1.5\nc.value = -2\nd.value = 4",
    );
    for draws in [9, 29, 30, 71] {
        let worth = format!("worth({draws})");
        let figures = ["mean", "sd", "median", "min", "max"].map(|name| format!("{name}({worth})"));
        let events = ["> 7", "= 10.5", "<= 24", "= 59"].map(|event| format!("P({worth} {event})"));
        let questions = Vec::from_iter(figures.iter().chain(&events).map(String::as_str));
        assert_agrees(&deck, Shortcut::Shuffle, 0.0003, &questions);
    }
}

#[test]
fn windows_give_the_rates_of_the_chain() {
    for keys in ["window = 4\nrolls = 3", "window = 3\nrolls = 40\nfirst = ['i2']"] {
        let spec = weights(7).replace("'weighted'", &format!("'history'\n{keys}"));
        let history = model(&spec.replace("i3 = 4", "i3 = 0").replace("i0 = 1", "i0 = 1e-20"));
        let without = history.with_budget(&Budget::default().without(Shortcut::Windows));
        for question in ["rate(i0)", "rate(i1)", "rate(i3)", "rate(i6)"] {
            assert_answer(&history, question, exact(&without, question));
        }
    }
}

#[test]
fn a_wait_with_no_way_back_is_as_stepping_has_it() {
    let account = Model::of_spec(&Spec::load("specs/account.toml").unwrap()).unwrap();
    let stepped = account.with_budget(&Budget::default().without(Shortcut::Acyclic));
    let plan = "wait(hero, 3, banner = 1) then wait(blade, banner = 2)";
    for event in ["< 4", "= 4", "<= 100", "> 400", "= 690", "> 698", "> 700"] {
        let question = format!("P({plan} {event})");
        assert_answer(&account, &question, exact(&stepped, &question));
    }
    let question = format!("quantile({plan}, 99.9%)");
    assert_answer(&account, &question, exact(&stepped, &question));
}

#[test]
fn a_wait_is_the_same_whatever_was_asked_before() {
    let stepping = Budget::default().without(Shortcut::Squaring);
    let rare = model("1/10000").with_budget(&stepping);
    for draws in [30_000, 5, 20_000, 20_000, 9_999, 10_000, 40_000] {
        assert_answer(&rare, &format!("P(wait(hit) > {draws})"), 0.9999f64.powi(draws));
    }
    let brief = rare.with_budget(&Budget::of_seconds(1e-4).unwrap().without(Shortcut::Squaring));
    for (draws, is_in_reach) in [(12_000, true), (20_000, false), (20_000, false), (11_000, true)] {
        let answer = brief.ask_exactly(&format!("P(wait(hit) > {draws})")).unwrap();
        assert_eq!(answer.is_some(), is_in_reach, "{draws}");
    }
}

#[test]
fn long_waits_are_added_up() {
    let pity = model(
        "kind = 'pity'\notherwise = 'c'\ntiers = [{ item = 'a', chance = '0.01%', certain = 15000 }]",
    );
    assert_answer(&pity, "P(wait(a, 2) > 29999)", 0.9999f64.powi(29_998));
    assert_answer(&pity, "quantile(wait(a, 2), 99%)", 30_000.0);
}

#[test]
fn a_whole_collection_is_listed_as_the_chain_has_it() {
    let listed = |budget: Budget| {
        let album = model(&weights(12)).with_budget(&budget);
        let chances = album.ask_all(&["collect(all)"]).unwrap().remove(0).chances.unwrap();
        assert!(chances.is_exact);
        chances.distribution
    };
    let by_circles = listed(Budget::of_seconds(0.3).unwrap());
    let by_chain = listed(Budget::default().without(Shortcut::Coupons));
    assert_eq!(by_circles.len(), by_chain.len());
    for (found, expected) in by_circles.iter().zip(&by_chain) {
        assert!(found.0 == expected.0 && is_close(found.1, expected.1, 1e-9), "{found:?}");
    }
}

#[test]
fn noise_in_a_simulated_table_is_not_marked() {
    let items = Vec::from_iter((0..300).map(|item| format!("i{item} = {}", 1 + item % 3)));
    let bag = model(&format!("kind = 'bag'\ngap = 2\nitems = {{ {} }}", items.join(", ")));
    let picture = bag.with_budget(&Budget::of_seconds(0.1).unwrap()).analyze(&Default::default());
    let text = picture.unwrap().document().text(Default::default());
    // Only an item's own repeat, which never comes, is far from its usual rate.
    let rows = text.lines().filter(|line| line.contains("~0%"));
    let marks: usize = rows.map(|row| row.matches(['▲', '△', '▽', '▼']).count()).sum();
    assert!(marks > 0 && marks == text.matches("~0% ▼").count(), "{text}");
}

#[test]
fn many_simulated_odds_come_from_one_set_of_draws() {
    let history = weights(40).replace("'weighted'", "'history'\nwindow = 5\nrolls = 4");
    let spec = spec(&history);
    let budget = Budget::of_seconds(0.02).unwrap();
    let odds = fairdraw_analysis::odds(&spec, &spec.randomizer(0), None, &budget).unwrap();
    assert!(odds.items.iter().all(|item| item.overall.interval.is_some()));
    let total: f64 = odds.items.iter().filter_map(|item| item.overall.value).sum();
    assert!(is_close(total, 1.0, 1e-9), "{total}");
}

#[test]
fn coupons_of_many_chances_are_collected_as_the_chain_does() {
    let album = model(&weights(12));
    let waits = [12, 13, 20, 100, 400, 3000, 6000]
        .map(|draws| ["<", "=", ">"].map(|relation| format!("P(collect(all) {relation} {draws})")));
    let mut questions = Vec::from_iter(waits.as_flattened().iter().map(String::as_str));
    questions
        .extend(["quantile(collect(all), 99%)", "P(collect(i0|i1|i2|i3|i4|i5|i6|i7|i8|i9) <= 30)"]);
    assert_agrees(&album, Shortcut::Coupons, 0.003, &questions);
    assert!(exact(&model(&weights(20)), "P(collect(all) > 20000000000)") < 1e-300);
}

#[test]
fn unique_picks_are_a_race() {
    let stock = weights(14).replace("kind", "[tables.stock]\nkind");
    for (blank, times) in [("", "7"), ("", "[6, 7]"), ("blank = 'i3'", "[6, 8]")] {
        let shop = model(&format!(
            "{blank}\n[drops.shop.rolls]\nstock = {{ times = {times}, unique = true, quantity = [1, 2] }}\n{stock}"
        ));
        let questions = [
            "rate(i0)",
            "rate(i10)",
            "rate(i3)",
            "rate(stock)",
            "mean(amount(i1))",
            "min(amount(i1))",
            "max(amount(i1))",
            "mean(drought(i10))",
        ];
        assert_agrees(&shop, Shortcut::Clocks, 0.004, &questions);
    }
}

#[test]
fn tables_that_share_nothing_are_not_multiplied_out() {
    let tables = model(
        "kind = 'weighted'\nitems = { a = 5, b = 3, c = 2, junk = 1 }
        [tables.a]\nkind = 'bag'\nitems = { a0 = 6, a1 = 1 }
        [tables.b]\nkind = 'pity'\notherwise = 'b0'\ntiers = [{ item = 'b1', chance = '5%', certain = 20 }]
        [tables.c]\nkind = 'bag'\nitems = { c0 = 5, inner = 3 }
        [tables.inner]\nkind = 'sequence'\norder = ['c0', 'c0']\nthen = 'c1'",
    );
    for set in ["a1|b1|c1", "a1|b1|c1|junk"] {
        let questions = ["drought", "wait"].map(|name| {
            let quantity = format!("{name}({set})");
            let figures = ["mean", "sd", "median", "min", "max"]
                .map(|figure| format!("{figure}({quantity})"));
            [&figures[..], &["= 1", "> 20", "< 4"].map(|event| format!("P({quantity} {event})"))]
                .concat()
        });
        let questions = Vec::from_iter(questions.iter().flatten().map(String::as_str));
        assert_agrees(&tables, Shortcut::Factors, 0.004, &questions);
    }
}

#[test]
fn a_limit_is_the_answer_once_a_game_reaches_it() {
    let spaced = model(&weights(9).replace("'weighted'", "'history'\nwindow = 4"));
    assert_agrees(
        &spaced,
        Shortcut::Formulas,
        0.001,
        &["min(drought(i0))", "min(wait(i0))", "repeat()", "max(streak(i0))"],
    );
    let scripted = model("kind = 'sequence'\norder = ['b', 'b', 'a']")
        .with_budget(&Budget::of_seconds(0.0).unwrap());
    assert_eq!(scripted.ask_exactly("min(collect(all))").unwrap(), None);
}

#[test]
fn a_simulation_is_within_a_hundredth_or_says_what_effort_would_be() {
    let ask = |question: &str, seconds: f64| {
        let model = model("preset = 'tgm3'").with_budget(&Budget::of_seconds(seconds).unwrap());
        let asked = model.ask_all(&[question]).unwrap().remove(0);
        let [low, high] = asked.answer.interval.unwrap();
        ((high - low) / 2.0 / asked.answer.value.unwrap(), asked)
    };
    let (margin, common) = ask("P(drought(I) > 6)", 0.02);
    assert!(margin <= 0.01 && common.effort_needed.is_none(), "{margin}");

    let (margin, rare) = ask("P(drought(I) > 12)", 0.02);
    assert!(margin > 0.01, "{margin}");
    assert_has(&rare.line(), "should get it within 1%");
    assert!(ask("P(drought(I) > 12)", rare.effort_needed.unwrap()).0 <= 0.01);
}
