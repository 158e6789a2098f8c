//! check, tune, odds and compare.

use crate::*;
use fairdraw_analysis::{Progress, Promise, Situation, Standing, Tuning};

fn promise(source: &str, promise: &str) -> Promise {
    let spec = spec(&format!("promises = ['{promise}']\n{}", spec(source).text()));
    fairdraw_analysis::check(&spec, &Situation::default(), &Budget::default(), &Progress::default())
        .unwrap()
        .promises
        .remove(0)
}

fn tune(source: &str, paths: &[&str], goals: &[&str]) -> Tuning {
    fairdraw_analysis::tune(
        &spec(source),
        paths,
        goals,
        &Situation::default(),
        &Budget::default(),
        &Progress::default(),
    )
    .unwrap()
}

#[test]
fn promises_are_proved_refuted_or_left_open() {
    for (source, text, standing) in [
        ("7-bag", "rate(I) = 1/7", Standing::Proved),
        ("7-bag", "rate(I) < 1/7", Standing::Broken),
        ("7-bag", "max(drought(I)) <= 12", Standing::Proved),
        ("7-bag", "P(drought(I) > 12) = 0", Standing::Proved),
        ("nes", "max(drought(I)) < inf", Standing::Broken),
        ("uniform", "P(drought(I) > 9000) = 0", Standing::Broken),
        ("uniform", "P(wait(I) <= 300) = 100%", Standing::Broken),
        ("kind = 'bag'\nitems = { a = 1, b = 0 }", "mean(drought(b)) >= 0", Standing::Broken),
        ("tgm3", "rate(I) > 1%", Standing::NotProved),
    ] {
        assert_eq!(promise(source, text).status, standing, "{text}");
    }
}

#[test]
fn a_broken_worst_case_comes_with_a_shortest_real_sequence() {
    for (source, text, length) in [
        ("7-bag", "max(drought(I)) <= 11", 13),
        ("7-bag", "max(streak(S|Z)) < 4", 9),
        ("7-bag", "min(drought(I)) >= 1", 8),
        ("7-bag", "repeat() = 0", 8),
        ("7-bag", "min(count(I, 10)) >= 2", 10),
        ("card-deck.toml", "max(drought(AS)) <= 100", 102),
        ("banner.toml", "max(wait(featured)) <= 179", 179),
        ("nes-cartridge", "max(streak(I)) <= 3", 4),
    ] {
        let witness = promise(source, text).witness.unwrap_or_else(|| panic!("{text}"));
        assert_eq!(witness.len(), length, "{text}");
        let log = fairdraw_analysis::log::Log::from_runs([witness]).unwrap();
        let fresh = fairdraw_analysis::AuditOptions { fresh: true, slips: None };
        assert_eq!(
            model(source).audit(&log, fresh, &Progress::default()).unwrap().impossible_count,
            0,
            "{text}"
        );
    }
}

#[test]
fn tuning_writes_the_shortest_number_and_keeps_the_layout() {
    let text = "# Mine.\nkind = 'pity'\notherwise = 'miss'\n\n[[tiers]]\nitem = 'hit'\nchance = \"1%\"   # base\ncertain = 40\n";
    assert_eq!(
        tune(text, &["tiers.0.chance"], &["mean(wait(hit)) = 20"]).spec,
        text.replace("1%", "4.0389%")
    );
    assert_eq!(tune(text, &["tiers.0.certain"], &["mean(wait(hit)) <= 20"]).values[0].after, "22");
    assert_eq!(
        tune(text, &["tiers.0.chance"], &["quantile(wait(hit), 50%) = 10"]).values[0].after,
        "7%"
    );
    assert_eq!(tune(text, &["tiers.0.chance"], &["rate(hit) >= 1%"]).spec, text);
    assert!(
        tune(
            text,
            &["tiers.0.chance", "tiers.0.certain"],
            &["max(wait(hit)) = 60", "rate(hit) = 3%"]
        )
        .met
    );
}

#[test]
fn tuning_meets_several_goals_or_gets_as_near_as_it_can() {
    let all = ["items.grunt", "items.archer", "items.mage"];
    let tuned = model(
        &tune(
            "no-repeat.toml",
            &all,
            &["rate(grunt) = 40%", "rate(archer) = 35%", "rate(mage) = 25%"],
        )
        .spec,
    );
    assert!([("grunt", 0.4), ("archer", 0.35), ("mage", 0.25)].iter().all(|(x, goal)| is_close(
        exact(&tuned, &format!("rate({x})")),
        *goal,
        1e-5
    )));

    let nearest = tune(
        "no-repeat.toml",
        &all,
        &["rate(grunt) = 70%", "rate(archer) = 20%", "rate(mage) = 10%"],
    );
    assert!(!nearest.met && is_close(nearest.goals[0].answer.value.unwrap(), 0.5, 1e-4));
    assert_eq!(
        shell("fairdraw tune specs/no-repeat.toml --vary items.grunt --goal 'rate(grunt) = 70%'")
            .status,
        1
    );

    let banner = model(&tune("banner.toml", &["tiers.0.ramp.step"], &["rate(5) = 1.6%"]).spec);
    assert!(is_close(exact(&banner, "rate(5)"), 0.016, 1e-5));
    let chances = tune(
        "kind = 'weighted'\nitems = { a = '10%', b = '20%', c = '70%' }",
        &["items.a"],
        &["mean(wait(a)) = 4"],
    );
    assert_has(&chances.spec, "a = \"25%\", b = '20%', c = \"rest\"");
}

#[test]
fn odds_show_every_path_and_both_chances() {
    let run = folder(&[
        ("ten.toml", "kind = 'weighted'\nitems = { a = 10, b = 1 }"),
        (
            "two.toml",
            "kind = 'weighted'\nitems = { gem = '1/52', rare = '1/52', dust = 'rest' }\ntables.rare = { kind = 'weighted', items = { gem = 1, ash = 255 } }",
        ),
        (
            "half.toml",
            "kind = 'weighted'\nitems = { x = '50%', box = '50%' }\ntables.box = { kind = 'weighted', items = { y = '50%', z = '50%' } }",
        ),
    ]);
    assert_has(&run("fairdraw analyze ten.toml").out, "a 90.9%");
    assert_has(&run("fairdraw odds ten.toml").out, "b 9.091% 11 8");
    assert_has(
        &run("fairdraw odds ten.toml --csv").out,
        "b,0.0909090909091,0.0909090909091,11,1/11,8,inf",
    );
    assert_has(&run("fairdraw odds two.toml --csv").out, ",257/13312,");
    let paths = run("fairdraw odds two.toml --csv=paths").out;
    assert_has(&paths, "gem,gem,0.0192307692308,0.0192307692308,1/52");
    assert_has(&paths, "gem,rare > gem,0.00390625,0.0000751201923077,1/13312");
    assert_has(&run("fairdraw odds half.toml --csv=paths").out, "y,box > y,0.5,0.25,1/4");
    let no_repeat = run("fairdraw odds specs/no-repeat.toml").out;
    for part in ["grunt 40.32% 2.48 50%", "archer 33.87% 2.95 30%", "mage 25.81% 3.87 20%"] {
        assert_has(&no_repeat, part);
    }
    assert_has(
        &run("fairdraw odds specs/banner.toml").out,
        "featured within 180 pulls, every time",
    );
    assert_has(
        &run("fairdraw odds specs/crit-25.toml --csv").out,
        "hit,0.0847440918523,0.25,4,1/4,4,12",
    );
}

#[test]
fn compare_lists_every_change() {
    let table = |last: &str| {
        format!(
            "kind = 'weighted'\n[items]\n{}{last}",
            (0..40).map(|n| format!("i{n} = 100000\n")).collect::<String>()
        )
    };
    let run = folder(&[
        ("old.toml", &table("x = 1\ny = 2\nz = 2")),
        ("new.toml", &table("x = 2\ny = 0\nw = 3")),
    ]);
    let out = run("fairdraw compare old.toml new.toml").out;
    for part in [
        "y can no longer come",
        "z can no longer come",
        "w can now come",
        "x comes in 0.00005% of draws, up from 0.000025%",
        "+100.0%",
    ]
    .iter()
    {
        assert_has(&out, part);
    }
}

#[test]
fn a_level_is_balanced() {
    let bagged = json("analyze specs/whack.toml");
    let loose = json("analyze specs/whack-unbagged.toml");
    let figure = |level: &serde_json::Value, name: &str, figure: &str| {
        assert_eq!(level["level"][name][figure]["method"], "exact");
        level["level"][name][figure]["value"].as_f64().unwrap()
    };
    assert_eq!(
        ["min", "max"].map(|end| (figure(&bagged, "objects", end), figure(&bagged, "points", end))),
        [(45.0, 11_750.0); 2]
    );
    assert!(is_close(figure(&loose, "points", "mean"), 11_750.0, 1e-12));
    assert!((figure(&loose, "points", "sd") - 2006.55).abs() < 0.005);
    assert_has(
        &shell("fairdraw analyze specs/whack-spread.toml").out,
        "A perfect score is always 11,750",
    );
    let perfect = json("analyze specs/whack.toml --reaction 100 --accuracy 100%");
    assert_eq!(perfect["level"]["players"][0]["mean"]["value"], 11_750);
    for seed in 0..5 {
        let events = json(&format!("spawn specs/whack.toml --seed {seed}"))["events"].take();
        let scores: Vec<i64> = events
            .as_array()
            .unwrap()
            .iter()
            .filter(|e| e["event"] == "spawn")
            .map(|e| e["score"].as_i64().unwrap())
            .collect();
        assert_eq!((scores.len(), scores.iter().sum::<i64>()), (45, 11_750));
    }
}

#[test]
fn a_chance_with_its_percent_sign_forgotten_is_not_proved() {
    let text = "kind = 'weighted'\nitems = { a = 7, b = 3 }\npromises = ['rate(b) <= 5']";
    assert_has(&Spec::parse(text).unwrap_err().to_string(), "is a % missing?");
}
