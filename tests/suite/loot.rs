//! Inputs, exclusions and drops.

use crate::properties::assert_distribution;
use crate::random_specs::{random, table};
use crate::*;
use fairdraw::dice::Explorer;
use fairdraw::{Dice, MAIN, Step};
use fairdraw_analysis::{Progress, Standing};

const LUCK: &str = "inputs.luck = { default = 0, min = 0, max = 9 }\n";

#[test]
fn fixed_inputs_give_the_answers_of_the_plain_spec() {
    for seed in 0..200 {
        let dice = &mut random(seed);
        let luck = dice.below(10);
        let base = 1 + dice.below(5);
        let gate = dice.below(10);
        let weight = if luck >= gate { base + 2 * luck } else { 0 };
        let chance = 30 + base * luck;
        let gated = format!("{{ weight = '{base} + 2 * luck', when = 'luck >= {gate}' }}");
        let templates = [
            "kind = 'weighted'\nitems = { a = WEIGHT, b = 3 }",
            "kind = 'history'\nwindow = 1\nitems = { a = WEIGHT, b = 3, c = 1 }",
            "kind = 'weighted'\nitems = { a = 'CHANCE', b = 'rest' }",
            "kind = 'prd'\nhit = 'a'\nchance = 'CHANCE'",
            "kind = 'pity'\notherwise = 'b'\ntiers = [{ item = 'a', chance = 'CHANCE', ramp = { from = 2, step = 'CHANCE' } }]",
            "kind = 'rules'\ncounters.n = 1\noutcomes = [{ item = 'a', chance = 'CHANCE / n', set.n = 'mod(n, 3) + 1' }, { item = 'b', chance = 'rest' }]",
        ];
        let template = templates[seed as usize % templates.len()];
        let flexible = spec(
            &(LUCK.to_owned()
                + &template
                    .replace("WEIGHT", &gated)
                    .replace("CHANCE", &format!("(30 + {base} * luck)%"))),
        );
        let plain = spec(
            &template
                .replace("WEIGHT", &weight.to_string())
                .replace("CHANCE", &format!("{chance}%")),
        );
        let mut player = flexible.randomizer(seed);
        flexible.set_input(&mut player, "luck", luck as i64).unwrap();
        for question in ["rate(a)", "sd(drought(a))", "max(wait(a))", "P(count(a, 9) > 3)"] {
            assert_answer(
                &Model::from_now(&player),
                question,
                exact(&Model::of_spec(&plain).unwrap(), question),
            );
        }
        assert!(player.take(100).eq(plain.randomizer(seed).take(100)));
    }
}

#[test]
fn counts_carry_over_when_an_input_changes() {
    let banners = spec("two-banners.toml");
    let mut player = banners.randomizer(1);
    player.set_counter(MAIN, "rare", 89).unwrap();
    player.set_counter("rare", "featured", 1).unwrap();
    banners.set_input(&mut player, "banner", 2).unwrap();
    let (mut resumed, changes) = banners.resume(&player.save()).unwrap();
    assert_eq!(
        (player.draw().as_str(), resumed.draw().as_str(), changes),
        ("witch", "witch", vec![])
    );

    let charge = spec(&format!(
        "{LUCK}kind = 'rules'\ncounters.n = 0\noutcomes = [{{ item = 'hit', chance = 'n + luck >= 10', set.n = 'n + luck - 10' }},
         {{ item = 'miss', chance = 'rest', set.n = 'n + luck' }}]"
    ));
    let mut player = charge.randomizer(1);
    for luck in [3, 5, 0] {
        charge.set_input(&mut player, "luck", luck).unwrap();
        player.draw();
    }
    assert_eq!(player.counter(MAIN, "n"), Some(8));
}

#[test]
fn a_refused_change_changes_nothing() {
    let spec =
        spec(&format!("{LUCK}kind = 'weighted'\nitems = {{ a = 1, b = {{ when = 'luck < 5' }} }}"));
    let mut player = spec.randomizer(1);
    spec.set_excluded(&mut player, "a", true).unwrap();
    let before = player.save();
    assert_has(
        &spec.set_input(&mut player, "luck", 10).unwrap_err().message,
        "outside its range, 0 to 9",
    );
    assert_has(
        &spec.set_input(&mut player, "lcuk", 1).unwrap_err().message,
        "did you mean \"luck\"?",
    );
    assert_has(
        &spec.set_input(&mut player, "luck", 5).unwrap_err().message,
        "give this table a fallback",
    );
    assert_has(
        &spec.set_excluded(&mut player, "b", true).unwrap_err().message,
        "give this table a fallback",
    );
    assert_eq!(player.save(), before);
}

#[test]
fn exclusions_protect_against_duplicates_in_every_kind() {
    for keys in [
        "kind = 'weighted'\nitems = ['a', 'b', 'c']",
        "kind = 'bag'\nitems = { a = 2, b = 1, c = 3 }\nrefill_at = 1",
        "kind = 'history'\nitems = ['a', 'b', 'c']\nwindow = 2",
        "kind = 'pity'\notherwise = 'c'\ntiers = [{ item = 'a', chance = '9%', certain = 5 }, { item = 'b', chance = '9%' }]",
        "kind = 'rules'\noutcomes = [{ item = 'a', chance = '1/3' }, { item = 'b', chance = '1/3' }, { item = 'c', chance = 'rest' }]",
    ] {
        let spec = spec(&format!("{keys}\nfallback = 'dust'"));
        for seed in 0..30 {
            let mut player = spec.randomizer(seed);
            let mut owned = Vec::new();
            for _ in 0..400 {
                let item = player.draw().clone();
                if item != "dust" {
                    spec.set_excluded(&mut player, &item, true).unwrap();
                    owned.push(item);
                }
            }
            owned.sort();
            assert_eq!(owned, ["a", "b", "c"], "{keys}");
        }
    }
    assert_eq!(json("ask 7-bag 'max(drought(I))' --exclude S --exclude Z")[0]["value"], 8);
    assert_eq!(
        json("odds specs/boss.toml --exclude junk --exclude sword")["items"][3]["overall"]["value"],
        1
    );
}

#[test]
fn the_worked_drop_comes_out_right() {
    let boss = |kind: &str| {
        model(&format!(
            "drops.boss = {{ rolls = {{ gear = 3, gold = 1 }}, quantities = {{ gold = [50, 120] }} }}
             tables.gear = {{ kind = '{kind}', items = {{ sword = 1, junk = 9 }} }}"
        ))
    };
    assert_answer(&boss("weighted"), "rate(sword)", 0.271);
    assert_answer(&boss("weighted"), "mean(count(gold, 10))", 850.0);
    assert_answer(
        &boss("weighted"),
        "sd(count(gold, 10))",
        (10.0 * (71.0 * 71.0 - 1.0) / 12.0f64).sqrt(),
    );
    assert_answer(&boss("bag"), "P(wait(sword) = 1)", 0.3);
    assert_answer(&boss("bag"), "mean(count(sword, 10))", 3.0);
    // Two drops in ten span a refill, and each of those holds both bagfuls' swords 2% of the time.
    assert_answer(&boss("bag"), "rate(sword)", 0.3 - 0.2 * 0.02);
}

#[test]
fn drops_match_brute_force_and_real_draws() {
    let text = |seed| {
        let gear = table(&mut random(seed), &["a", "b", "c"]);
        format!(
            "drops.boss = {{ rolls = {{ c = 1, gear = 2 }}, quantities = {{ a = [1, 2] }} }}\n[tables.gear]\n{gear}"
        )
    };
    for spec in (0..60).filter_map(|seed| Spec::parse(&text(seed)).ok()) {
        let model = Model::of_spec(&spec).unwrap();
        let gear = &spec.tree().nodes()[0].table;
        // The quantity of a in each of two drops, down every branch.
        let mut dice = Explorer::default();
        let mut games = Vec::new();
        while dice.next_branch() {
            let mut state = gear.start();
            let mut roll = || {
                if gear.items()[gear.step(&mut state, &mut dice)] == "a" {
                    1 + dice.below(2)
                } else {
                    0
                }
            };
            games.push(([roll() + roll(), roll() + roll()], dice.branch_chance()));
        }
        let values = |of: fn([u64; 2]) -> u64| {
            games.iter().map(|&(game, chance)| (of(game) as f64, chance)).collect::<Vec<_>>()
        };
        assert_distribution(&model, "count(a, 2)", &values(|[x, y]| x + y));
        assert_distribution(
            &model,
            "longest_drought(a, 2)",
            &values(|[x, y]| u64::from(x == 0) + u64::from(y == 0)),
        );
        assert_answer(
            &model,
            "P(wait(a) = 2)",
            games.iter().filter(|([x, y], _)| *x == 0 && *y > 0).map(|game| game.1).sum(),
        );
        assert_answer(&model, "rate(c)", 1.0);

        let total = |seed: u64| {
            let mut player = spec.randomizer(seed);
            (0..4)
                .map(|_| {
                    player
                        .roll("boss")
                        .unwrap()
                        .filter(|(item, _)| *item == "a")
                        .map(|(_, n)| n)
                        .sum::<u64>()
                })
                .sum::<u64>()
        };
        assert_plausible(
            (0..4000).filter(|&seed| total(seed) > 3).count(),
            4000,
            exact(&model, "P(count(a, 4) > 3)"),
        );
    }
}

#[test]
fn promises_cover_every_value_of_the_inputs() {
    let check = |most: u64, promise: &str| {
        let text = format!(
            "inputs.luck = {{ default = 0, min = 0, max = {most} }}\npromises = ['{promise}']\nkind = 'weighted'\nitems = {{ a = {{ weight = 'mod(luck, 10)' }}, b = 6 }}"
        );
        fairdraw_analysis::check(
            &spec(&text),
            &Default::default(),
            &Budget::default(),
            &Progress::default(),
        )
        .unwrap()
        .promises
        .remove(0)
    };
    assert_eq!(check(20, "rate(a) <= 60%").status, Standing::Proved);
    let broken = check(20, "rate(a) <= 50%");
    assert_eq!((broken.status, broken.inputs["luck"]), (Standing::Broken, 9));
    assert_eq!(check(100_000_000, "rate(a) <= 60%").status, Standing::NotProved);
    assert_eq!(shell("fairdraw check specs/*.toml").status, 0);
    assert_has(
        &shell("fairdraw analyze specs/boss.toml --sweep luck").out,
        "From luck 0 to 50, sword goes from 27.1% to 45.2%",
    );
}
