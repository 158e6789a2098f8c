//! Answers from an independent solver, published tables, and real draws.

use crate::*;
use fairdraw::presets::Preset;
use fairdraw_analysis::{PictureOptions, Progress};

fn every_spec() -> Vec<String> {
    let files = std::fs::read_dir("specs")
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap());
    let all = files.chain(Preset::ALL.iter().map(|preset| preset.name.into()));
    all.filter(|name| spec(name).check_drawable().is_ok()).collect()
}

#[test]
fn every_answer_is_exact() {
    let rows = rows("corpus/answers.tsv");
    for rows in rows[1..].chunk_by(|a, b| a[0] == b[0]) {
        let model = model(&rows[0][0]);
        for row in rows {
            let found = exact(&model, &row[1]);
            assert!(is_close(found, row[2].parse().unwrap(), 1e-8), "{row:?} came out as {found}");
        }
    }
    assert!(rows.len() > 280);
}

#[test]
fn every_answer_about_loot_is_exact() {
    let rows = rows("corpus/loot.tsv");
    for row in &rows[1..] {
        let found =
            exact(&per_drop(&row[0], Some(&row[1][..]).filter(|drop| !drop.is_empty())), &row[2]);
        assert!(is_close(found, row[3].parse().unwrap(), 1e-8), "{row:?} came out as {found}");
    }
    assert!(rows.len() > 100);
}

#[test]
fn transitions_match_the_published_tables() {
    for (preset, order, points) in [("gameboy", 2, 1.0), ("nes", 1, 0.3)] {
        let table = &json(&format!("analyze {preset} --order {order}"))["transitions"]["rows"];
        let published = rows(&format!("corpus/published-{preset}.tsv"));
        assert_eq!(table.as_array().unwrap().len(), published.len() - 1);
        for (number, row) in published[1..].iter().enumerate() {
            for (column, percent) in row[1..].iter().enumerate() {
                let ours = table[number]["next"][column]["value"].as_f64().unwrap() * 100.0;
                assert!(
                    (ours - percent.parse::<f64>().unwrap()).abs() <= points,
                    "{preset} {row:?} {ours}"
                );
            }
        }
    }
}

#[test]
fn fresh_games_match_the_exact_answers() {
    const GAMES: u64 = 10_000;
    for name in every_spec().into_iter().filter(|name| name != "tgm3") {
        let spec = spec(&name);
        let model = model(&name);
        let games: Vec<Vec<String>> =
            (0..GAMES).map(|seed| spec.randomizer(seed).take(24).collect()).collect();
        for item in spec.names().items().iter().take(7) {
            let x = fairdraw_spec::question::quote(item);
            let check = |question: String, holds: &dyn Fn(&[String]) -> bool| {
                assert_plausible(
                    games.iter().filter(|game| holds(game)).count(),
                    GAMES as usize,
                    exact(&model, &question),
                );
            };
            check(format!("P(wait({x}) <= 4)"), &|game| game[..4].contains(item));
            check(format!("P(count({x}, 24) > 3)"), &|game| {
                game.iter().filter(|&draw| draw == item).count() > 3
            });
            check(format!("P(longest_streak({x}, 24) >= 2)"), &|game| {
                game.windows(2).any(|p| p[0] == *item && p[1] == *item)
            });
        }
    }
}

#[test]
fn long_games_match_the_exact_picture() {
    let mut inside = 0;
    let mut all = 0;
    for name in every_spec().into_iter().filter(|name| name != "long-odds.toml") {
        let picture = model(&name)
            .simulate(2_000_000, 1.into(), &PictureOptions::default(), &Progress::default())
            .unwrap();
        let cells =
            picture.transitions.iter().flat_map(|table| &table.rows).flat_map(|row| &row.next);
        let details = picture
            .details
            .iter()
            .flat_map(|d| [&d.rate, &d.drought.mean, &d.drought.sd, &d.streak.mean]);
        for figure in details.chain(cells).chain(&picture.repeat) {
            let (Some(exact), Some([low, high])) =
                (figure.answer.value, figure.counted.unwrap().interval)
            else {
                continue;
            };
            // Four half-widths are 8 deviations: once in 200 million for Student's t on 31 degrees.
            // Each of the 32 games can also end partway through a cycle.
            assert!(
                (exact - low.midpoint(high)).abs() <= 2.0 * (high - low) + 1e-4 * exact,
                "{name} {figure:?}"
            );
            (inside, all) =
                (inside + usize::from((low - 1e-9..=high + 1e-9).contains(&exact)), all + 1);
        }
    }
    assert!(all > 1500 && inside * 100 >= all * 92, "{inside} of {all}");
}

#[test]
fn tgm3_is_simulated_and_matches_the_published_figures() {
    let model = model("tgm3");
    // Published from 80 million draws, to the last digit shown.
    for (question, published, digit) in
        [("= 0", 0.00706, 1e-5), ("= 4", 0.2820, 1e-4), ("> 12", 0.00598, 1e-5)]
    {
        let answer = model.ask(&format!("P(drought(I) {question})")).unwrap();
        let [low, high] = answer.interval.unwrap();
        assert!(
            !answer.is_exact()
                && (answer.value.unwrap() - published).abs() <= 1.5 * (high - low) + digit
        );
    }
    assert_eq!(model.ask("max(drought(I))").unwrap().value, None);
}

#[test]
fn chains_that_stop_split_or_go_round() {
    let rows = |rows: &str| model(&format!("kind = 'markov'\nstart = ['a']\nrows = [{rows}]"));
    let split = rows(
        "{ after = ['a'], items = { a = 2, b = 1, c = 1 } }, { after = ['b'], items = ['b'] },
         { after = ['c'], items = ['d'] }, { after = ['d'], items = ['c'] }",
    );
    let inf = f64::INFINITY;
    for (question, expected) in [
        ("rate(a)", 0.0),
        ("rate(b)", 0.5),
        ("rate(c)", 0.25),
        ("mean(drought(a))", f64::NAN),
        ("max(drought(a))", inf),
        ("mean(drought(c))", 1.0),
        ("sd(drought(c))", 0.0),
        ("mean(wait(b))", inf),
        ("P(wait(b) > 1e12)", 0.5),
        ("quantile(wait(b), 40%)", 3.0),
        ("quantile(wait(b), 60%)", inf),
        ("rate(b after a)", f64::NAN),
        ("max(streak(b))", inf),
        ("mean(collect(all))", inf),
    ] {
        assert_answer(&split, question, expected);
    }
    let sticky = rows(
        "{ after = ['a'], items = { a = 1e15, b = 1 } }, { after = ['b'], items = { a = 3, b = 1e15 } }",
    );
    assert_answer(&sticky, "rate(b)", 0.25);
}

#[test]
fn far_tails_and_long_odds_keep_their_digits() {
    let rare = model("kind = 'weighted'\nitems = { pet = '1/1000000000', nothing = 'rest' }");
    let miss = (-1e-9f64).ln_1p();
    assert_answer(&rare, "P(wait(pet) > 5e10)", (5e10 * miss).exp());
    assert_answer(&rare, "P(wait(pet, 2) > 1e9)", (1e9 * miss).exp() * (1.0 + 1.0 / (1.0 - 1e-9)));
    assert_answer(&rare, "P(count(pet, 1e9) = 0)", (1e9 * miss).exp());
    assert_answer(&rare, "mean(drought(nothing))", 1e-9 / (1.0 - 1e-9));
    assert_answer(&model("uniform"), "P(drought(I) > 4400)", (6f64 / 7.0).powi(4401));
    assert_answer(
        &model("kind = 'weighted'\nitems = { hit = '7%', miss = 'rest' }"),
        "P(count(hit, 84) = 0)",
        0.93f64.powi(84),
    );

    let prd = model("kind = 'prd'\nchance = '0.01%'");
    assert_answer(&prd, "mean(wait(hit))", 10_000.0);
    assert_answer(&prd, "max(wait(hit))", exact(&prd, "P(wait(hit) = 1)").recip().ceil());
    let billion = model("kind = 'bag'\nitems = { common = 999_999_999, rare = 1 }");
    assert_answer(&billion, "rate(rare)", 1e-9);
    assert_answer(&billion, "max(drought(rare))", 2.0 * 999_999_999.0);
}

#[test]
fn many_coupons_are_exact() {
    let weights = |weight: fn(u32) -> u32, n| {
        (0..n).map(|i| format!("i{i} = {}", weight(i))).collect::<Vec<_>>().join(", ")
    };
    let equal = model(&format!("kind = 'weighted'\nitems = {{ {} }}", weights(|_| 1, 100)));
    assert_answer(&equal, "mean(collect(all))", (1..=100).map(|n| 100.0 / f64::from(n)).sum());
    assert_answer(&model("card-deck.toml"), "mean(collect(all))", 52.0);
    // By inclusion and exclusion, with the subsets counted by their total weight.
    let mut signed = vec![0i64; 211];
    signed[0] = -1;
    for weight in 1..=20 {
        (weight..=210).rev().for_each(|total| signed[total] -= signed[total - weight])
    }
    let unequal = model(&format!("kind = 'weighted'\nitems = {{ {} }}", weights(|i| i + 1, 20)));
    assert_answer(
        &unequal,
        "mean(collect(all))",
        (1..=210).map(|total| signed[total] as f64 * 210.0 / total as f64).sum(),
    );
}
