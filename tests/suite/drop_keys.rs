//! The keys of drops and of the kinds that go with them: real draws, refusals and limits.

use crate::*;
use fairdraw::{MAIN, Save};
use fairdraw_analysis::{Progress, Standing};

const GEAR: &str = "[tables.gear]\nkind = 'weighted'\nitems = { a = 5, b = 3, c = 2 }\n";

/// Each example's drop, played for real, against the exact chance of each amount of each item.
#[test]
fn real_drops_of_the_examples_follow_the_exact_answers() {
    const GAMES: usize = 20_000;
    for (file, drop) in [
        ("wolf.toml", "wolf"),
        ("shop.toml", "shop"),
        ("card-offer.toml", "offer"),
        ("crate.toml", MAIN),
        ("step-up.toml", MAIN),
        ("ten-pull.toml", "ten"),
        ("hand.toml", "hand"),
    ] {
        let spec = spec(file);
        let model = per_drop(file, Some(drop));
        let play = |seed| {
            let mut player = spec.randomizer(seed);
            let mut totals = vec![0; player.items().len()];
            for _ in 0..3 {
                for (item, quantity) in player.roll_indices(drop).unwrap() {
                    totals[item] += quantity;
                }
            }
            totals
        };
        let games = Vec::from_iter((0..GAMES as u64).map(play));
        let blank = spec.tree().blank();
        for (place, item) in
            spec.names().items().iter().enumerate().filter(|&(place, _)| Some(place) != blank)
        {
            let asked =
                model.ask_all(&[format!("count({item}, 3)")]).unwrap().remove(0).chances.unwrap();
            let mut explained = 0;
            for outcome in asked.distribution {
                let times = games.iter().filter(|totals| totals[place] as f64 == outcome.0).count();
                assert_plausible(times, GAMES, outcome.1);
                explained += times;
            }
            assert!(asked.is_exact && explained == GAMES, "{item} of {file}");
        }
    }
}

#[test]
fn dice_have_the_odds_of_every_throw_listed() {
    type Total = fn([i64; 3]) -> i64;
    let cases: [(&str, Total); 7] = [
        ("3d4", |[a, b, c]| a + b + c),
        ("3d4kh2", |[a, b, c]| a + b + c - a.min(b).min(c)),
        ("3D4kl1 * 10", |[a, b, c]| 10 * a.min(b).min(c)),
        ("d4 - 2d4", |[a, b, c]| a - b - c),
        ("(2d4 + 1) / d4", |[a, b, c]| (a + b + 1) / c),
        ("max(d4, 2d4kl)", |[a, b, c]| a.max(b.min(c))),
        ("d4*d4+d4", |[a, b, c]| a * b + c),
    ];
    for (dice, total) in cases {
        let throws = (0..64).map(|throw| total([throw % 4 + 1, throw / 4 % 4 + 1, throw / 16 + 1]));
        let totals = Vec::from_iter(throws);
        let typed = model(dice);
        let counted = model(&format!("drops.d.rolls.gold.quantity = '{dice}'"));
        for value in -8..=40 {
            let share = |holds: &dyn Fn(i64) -> bool| {
                totals.iter().filter(|&&total| holds(total)).count() as f64 / 64.0
            };
            assert_answer(&typed, &format!("P(worth() = {value})"), share(&|total| total == value));
            assert_answer(
                &counted,
                &format!("P(amount(gold) = {value})"),
                share(&|total| total.max(0) == value),
            );
        }
    }
    assert_answer(&model("1/512"), "median(wait(hit))", 355.0);
    assert_answer(&model("2d20kl1"), "mean(worth())", 7.175);
    let run = folder(&[("d6", "preset = 'nes'")]);
    assert_has(
        &run("fairdraw ask d6 'rate(I)' && fairdraw ask 0.5% 'rate(hit)'").out,
        "rate(hit) = 0.005",
    );
}

#[test]
fn inputs_gate_and_size_rolls_and_bags() {
    let spec = spec(
        "inputs.level = { default = 0, min = 0, max = 9 }
         [drops.d.rolls]
         key = { when = 'level > 2', chance = '1 / level' }
         gold = { quantity = ['level', '2 * level'] }
         deck = { times = 'level / 2', hand = true }
         [tables.deck]
         kind = 'bag'
         items = { a = 1, b = 'level / 3', c = { count = 2, when = 'level > 7', item = 'gem', quantity = 5 } }",
    );
    let at = |level| {
        let mut player = spec.randomizer(1);
        player.set_input("level", level).unwrap();
        Model::of_player("", &player, None, &Budget::default()).unwrap()
    };
    assert_answer(&at(0), "max(amount(key|gold|deck))", 0.0);
    assert_answer(&at(4), "rate(key)", 0.25);
    assert_answer(&at(5), "mean(amount(gold))", 7.5);
    assert_answer(&at(7), "min(amount(b))", 2.0);
    assert_answer(&at(9), "mean(amount(gem))", 4.0 * 2.0 / 6.0 * 5.0);
}

#[test]
fn what_cannot_be_played_is_refused_at_its_place() {
    let luck = "inputs.luck = { default = 1, min = 0, max = 300 }\n";
    for (roll, problem) in [
        ("0.4", "for something that only sometimes comes, use chance"),
        ("'5% * luck'", "a count holds no %"),
        ("'luck / 1000'", "never reaches 1"),
        ("'1-3'", "write [1, 3]"),
        ("[3, 1]", "a range is [least, most]"),
        ("'100 * luck'", "this can be 30,000, and the limit is 10,000"),
        ("{ quantity = '1e13' }", "the limit is 1,000,000,000,000"),
        ("'2d'", "or dice such as d20"),
        ("'1000d6'", "roll from 1 to 100 dice"),
        ("'4d6kh5'", "keep from 1 to 4"),
        ("{ chance = 0.4 }", "ambiguous"),
        ("{ chance = 'd6' }", "go only in times and quantities"),
        ("{ tims = 2 }", "did you mean \"times\"?"),
        ("{ times = 2, hand = true }", "a hand is dealt from a bag"),
        ("{ times = 2, guarantee = 'aa' }", "there is no item, table or tag \"aa\""),
        ("{ when = 'luck > 5', times = 'lcuk' }", "did you mean \"luck\"?"),
    ] {
        let error = refusal(&format!("{luck}[drops.d.rolls]\ngear = {roll}\n{GEAR}"));
        assert_has(&error, "spec:3:");
        assert_has(&error, problem);
    }
    for (text, problem) in [
        (
            "drops.d.rolls.t = { times = 2, unique = true }\ntables.t = { kind = 'bag', items = ['a', 'b'] }",
            "for a bag, use hand",
        ),
        (
            "drops.d.rolls.x = 1\ntables.x = { kind = 'drop', rolls.y = 1 }\ntables.y = { kind = 'drop', rolls.x = 1 }",
            "draws from itself",
        ),
        (
            "drops.d.rolls.x = 200\ntables.x = { kind = 'drop', rolls.gold = 200 }",
            "1 to 10000 rolls",
        ),
        ("kind = 'weighted'\nitems = ['a']\nblank = 'b'", "no table has an item \"b\""),
        ("kind = 'weighted'\nitems = ['a']\nfocus = ['b']", "there is no item \"b\""),
        (
            "kind = 'history'\nwindow = 1\nitems = { a = 1, b.quantity = 2 }",
            "unknown key \"quantity\"",
        ),
        ("kind = 'bag'\nitems = ['a', 'b']\neven = true\nrefill_at = 1", "leave out refill_at"),
        ("kind = 'bag'\nitems = { a = 100000, b = 1 }\neven = true", "100000 things at most"),
        ("kind = 'recency'\nitems = ['a', 'b']\ncooldown = 2", "give this table a fallback"),
        ("kind = 'recency'\nitems = ['a', 'b']\ngrow = 1", "grow needs a cap"),
        ("kind = 'recency'\nitems = ['a', 'b']\ncap = 1", "add grow"),
        (
            "kind = 'bag'\nitems.a.quantity = 2\nspawner = { slots = 1, tick_ms = 1, lifetime = 1 }",
            "one object at a time",
        ),
    ] {
        assert_has(&refusal(text), problem);
    }
}

#[test]
fn a_top_table_with_quantities_is_played_and_asked_as_a_drop() {
    let spec = spec("crate.toml");
    assert_has(&spec.check_drawable().unwrap_err().message, "roll it as the drop \"main\"");
    assert_answer(&Model::from_now(&spec.randomizer(1)), "max(amount(coin))", 80.0);
    assert_has(&shell("fairdraw draw specs/crate.toml -n 50 --seed 1").out, "coin x20");
    assert_eq!(json("audit specs/crate.toml 'coin x20, twig'")["per"], "drop");
}

#[test]
fn an_exclusion_reaches_every_entry_and_guarantee_that_gives_the_item() {
    let ask = |line: &str| json(&format!("ask {line}"))[0]["value"].as_f64().unwrap();
    assert_eq!(ask("specs/crate.toml 'max(amount(coin))' --exclude coin"), 0.0);
    assert_eq!(ask("specs/step-up.toml 'max(amount(star))' --exclude star"), 0.0);
    assert_eq!(
        ask("specs/shop.toml 'max(amount(stock))' --exclude rope --exclude map --exclude gem"),
        2.0
    );
}

#[test]
fn a_save_goes_on_with_the_same_drops() {
    for (file, drop) in
        [("hand.toml", "hand"), ("card-offer.toml", "offer"), ("step-up.toml", MAIN)]
    {
        let spec = spec(file);
        let mut player = spec.randomizer(1);
        for _ in 0..30 {
            let (mut resumed, changes) = spec.resume(&stored(&player)).unwrap();
            assert_eq!(changes, []);
            assert!(resumed.roll(drop).unwrap().eq(player.roll(drop).unwrap()), "{file}");
        }
    }
}

#[test]
fn reports_use_labels_and_tell_of_quantities_and_skipped_pity() {
    assert_has(&shell("fairdraw odds specs/wolf.toml").out, "Spiked collar 6.837%");
    let pity = "kind = 'pity'\notherwise = 'c'\ntiers = [{ item = 'star', chance = '1%', certain = 30 }]
                drops.ten.rolls.main = { times = 10, guarantee = 'rare' }\ndrops.other.rolls.rare = 1";
    let run = folder(&[("pity.toml", pity)]);
    for command in ["odds", "analyze"] {
        assert_has(
            &run(&format!("fairdraw {command} pity.toml --drop ten")).out,
            "does not count towards the pity",
        );
    }
    let compared = run(
        "sed 's/2d6/3d6/' specs/wolf.toml > new.toml; fairdraw compare specs/wolf.toml new.toml",
    );
    assert_has(&compared.out, "a drop with any gold has 13.5 on average, up from 10");
}

#[test]
fn a_broken_promise_about_drops_shows_them() {
    let spec = spec(&format!(
        "promises = ['max(amount(a)) <= 5']\ndrops.d.rolls.gear = {{ times = [1, 2], quantity = [1, 3] }}\n{GEAR}"
    ));
    let check = fairdraw_analysis::check(
        &spec,
        &Default::default(),
        &Budget::default(),
        &Progress::default(),
    );
    let promise = check.unwrap().promises.remove(0);
    assert_eq!(
        (promise.status, promise.witness.unwrap()),
        (Standing::Broken, vec!["[a x3, a x3]".into()])
    );
}

#[test]
fn a_level_takes_its_numbers_from_inputs() {
    let spec = spec(
        "inputs.level = { default = 1, min = 1, max = 10 }\nblank = 'gap'\nkind = 'bag'\neven = true
         items = { mole = '5 * level', gap = 2 }
         spawner = { slots = [2, 'level'], tick_ms = '1000 / level', lifetime = 3, scores.mole = '10 * level' }",
    );
    let mut player = spec.randomizer(1);
    player.set_input("level", 3).unwrap();
    let level = spec.level(player.rule()).unwrap();
    assert_eq!((level.grid(), level.tick_ms(), level.draws()), ([2, 3], 333, 17));
    assert_eq!((level.scores(), level.blank()), (&[30, 0][..], Some(1)));
}

/// Eight items, each of which grows likelier for up to `cap` draws while it stays away.
fn eight_counters(cap: u64) -> String {
    let mut text = String::from("kind = 'rules'\n");
    for item in 0..8 {
        text += &format!("counters.n{item} = 0\n");
    }
    for item in 0..8 {
        let chance = if item == 7 { "rest".into() } else { format!("(1 + n{item}) / 100") };
        text += &format!("[[outcomes]]\nitem = 'i{item}'\nchance = '{chance}'\n");
        for other in 0..8 {
            let value =
                if other == item { "0".into() } else { format!("min(n{other} + 1, {cap})") };
            text += &format!("set.n{other} = '{value}'\n");
        }
    }
    text
}

#[test]
fn rules_with_too_many_states_play_and_are_simulated() {
    const DRAWS: usize = 20_000;
    let big = spec(&eight_counters(12));
    // Each of the first seven follows its own counter alone, so a rule with just that one gives the truth.
    let alone = model(
        "kind = 'rules'\ncounters.n = 0\noutcomes = [{ item = 'i0', chance = '(1 + n) / 100', set.n = 0 },
         { item = 'other', chance = 'rest', set.n = 'min(n + 1, 12)' }]",
    );
    let is_early = |seed: &u64| big.randomizer(*seed).take(5).any(|item| item == "i0");
    assert_plausible(
        (0..DRAWS as u64).filter(is_early).count(),
        DRAWS,
        exact(&alone, "P(wait(i0) <= 5)"),
    );
    let [low, high] = Model::of_spec(&big).unwrap().ask("rate(i0)").unwrap().interval.unwrap();
    assert!(
        (low..high).contains(&exact(&alone, "rate(i0)")) && high / low < 1.03,
        "{low} to {high}"
    );

    let mut small = spec(&eight_counters(2)).randomizer(1);
    small.fill_indices(&mut [0; 9]);
    let save: Save = stored(&small);
    assert_eq!(big.resume(&save).unwrap().0.counters(), small.counters());
}

#[test]
fn a_draw_from_rules_too_big_to_check_never_fails() {
    // All is well in the nearest states. Later the chances pass 100%, and one divides by 0.
    let spec = spec(
        "kind = 'rules'\ncounters = { a = 0, b = 0, c = 0 }\noutcomes = [
         { item = 'x', chance = 'if(a < 200, 1/4, 3)', set.a = 'min(a + 1, 300)' },
         { item = 'y', chance = 'if(a < 200, 1/4, 1)', set.b = 'if(a < 200, min(b + 1, 300), b / 7)' },
         { item = 'z', chance = 'if(a < 200, 1/4, 1 / 0)', set.c = 'min(c + 1, 300)' },
         { item = 'w', chance = 'rest' }]",
    );
    let mut player = spec.randomizer(1);
    player.fill_indices(&mut [0; 5000]);
    assert_eq!((player.odds(), player.counter(MAIN, "b")), (vec![0.75, 0.25, 0.0, 0.0], Some(0)));
}
