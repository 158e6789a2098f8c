//! Audits and fits of simulated logs: false alarms, power, and how often intervals hold the truth.

use crate::shapes::{self, Shape};
use crate::spec;
use fairdraw::Seed;
use fairdraw_analysis::log::{Expect, Log, LogOptions};
use fairdraw_analysis::{AuditOptions, Budget, Model, Progress, Situation, Verdict, fit_numbers};
use fairdraw_spec::Spec;
use rayon::prelude::*;

const SIZES: [usize; 3] = [50, 1000, 20_000];
const KINDS: [(&str, &str); 10] = [
    ("weighted", "two-dice.toml"),
    ("bag", "7-bag"),
    ("bag with a gap", "spaced-bag-wide.toml"),
    ("history", "no-repeat.toml"),
    ("markov", "weather.toml"),
    ("pity", "banner-reset.toml"),
    ("prd", "crit-25.toml"),
    ("rules", "card-rarity.toml"),
    ("nested", "chest.toml"),
    ("preset", "gameboy"),
];
const FITS: [(&str, &str, f64); 5] = [
    ("two-dice.toml", "items.7", 6.0),
    ("no-repeat.toml", "items.mage", 20.0),
    ("weather.toml", "rows.0.items.cloud", 2.0),
    ("crit-25.toml", "chance", 0.25),
    ("two-banners.toml", "tiers.0.chance", 0.006),
];
const RIVALS: [(&str, &str, usize); 4] = [
    ("gameboy", "uniform", 1000),
    ("105-bag", "uniform", 10_000),
    ("uniform", "105-bag", 10_000),
    ("tgm1", "tgm2", 2000),
];

/// One run, or runs of 10 to 200 draws.
fn run_length(draws: usize, many: bool) -> usize {
    if many { (draws / 20).clamp(10, 200) } else { draws }
}

/// Each run starts at a moment of its own.
fn log(spec: &Spec, draws: usize, many: bool, number: u64) -> Log {
    let length = run_length(draws, many);
    let run = |run: usize| {
        let seed = Seed::from(number).numbered(run as u64).stream(&format!("{draws} {many}"));
        let mut player = spec.randomizer(seed);
        let skipped = 1000
            + fairdraw::Dice::index(
                &mut fairdraw::dice::Played::new(seed.stream("start").generator()),
                1260,
            );
        player.fill_indices(&mut vec![0; skipped]);
        player.take(length)
    };
    Log::from_runs((0..draws / length).map(run)).unwrap()
}

fn share(logs: u64, holds: impl Fn(u64) -> bool + Sync) -> String {
    format!(
        "{:.2}%",
        100.0 * (0..logs).into_par_iter().filter(|&log| holds(log)).count() as f64 / logs as f64
    )
}

fn rejected(model: &Model, log: &Log) -> bool {
    model.audit(log, AuditOptions::default(), &Progress::default()).unwrap().verdict
        == Verdict::Inconsistent
}

/// The share of such logs that fail, once they have been written out and read back.
fn share_rejected(shape: &Shape, runs: usize, length: usize, logs: u64) -> String {
    let model = Model::of_spec(&shape.spec).unwrap();
    let expect = Expect::of(&[&model]);
    let options = LogOptions { by: Some("player".into()), ..LogOptions::default() };
    share(logs, |number| {
        let text = shape.text(runs, length, Seed::from(number).stream(&format!("{runs} {length}")));
        rejected(&model, &Log::read("log", text.as_bytes(), &options, &expect).unwrap())
    })
}

fn row(name: &str, cell: impl Fn(usize, bool) -> String) {
    let cells = [false, true].into_iter().flat_map(|many| SIZES.map(|draws| cell(draws, many)));
    println!("| {name} | {} |", cells.collect::<Vec<_>>().join(" | "));
}

fn heading(title: &str) {
    println!(
        "\n| {title} | One run: 50 | 1,000 | 20,000 | Many runs: 50 | 1,000 | 20,000 |\n|---{}|",
        "|--:".repeat(6)
    );
}

/// Prints one part, or else all of them.
pub fn run(logs: u64, part: Option<&str>) {
    for (name, print) in
        [("shapes", other_shapes as fn(u64)), ("alarms", alarms), ("power", power), ("fits", fits)]
    {
        if part.is_none_or(|part| part == name) {
            print(logs);
        }
    }
}

fn alarms(logs: u64) {
    heading("False alarms");
    for (kind, name) in
        KINDS.into_iter().chain([("reduced chains", "63-bag"), ("simulated logs", "tgm3")])
    {
        let spec = spec(name);
        let is_slow = name == "63-bag";
        let model = Model::of_spec(&spec).unwrap();
        let logs = if is_slow { logs / 4 } else { logs };
        row(&format!("{kind} ({name})"), |draws, many| {
            share(logs, |n| rejected(&model, &log(&spec, draws, many, n)))
        });
    }
}

fn other_shapes(logs: u64) {
    heading("False alarms, in other shapes");
    for shape in shapes::honest() {
        row(shape.name, |draws, many| {
            let length = run_length(draws, many);
            share_rejected(&shape, draws / length, length, logs)
        });
    }
}

fn power(logs: u64) {
    println!("\n| Power | Caught |\n|---|--:|");
    for (source, claimed, draws) in RIVALS {
        let (spec, model) = (spec(source), Model::of_spec(&spec(claimed)).unwrap());
        println!(
            "| {draws} of {source} against {claimed} | {} |",
            share(logs, |n| rejected(&model, &log(&spec, draws, false, n)))
        );
    }
    for (shape, runs, length) in shapes::rigged() {
        println!("| {} | {} |", shape.name, share_rejected(&shape, runs, length, logs));
    }
}

fn fits(logs: u64) {
    heading("Intervals that hold the truth");
    for (name, path, truth) in FITS {
        let spec = spec(name);
        let covers = |log: Log| {
            let fit = fit_numbers(
                &spec,
                &[path],
                &log,
                &Situation::default(),
                AuditOptions::default(),
                &Budget::default(),
                &Progress::default(),
            );
            let [low, high] = fit.unwrap().values[0].interval;
            (low..=high).contains(&truth)
        };
        row(&format!("{path} of {name}"), |draws, many| {
            share(logs, |n| covers(log(&spec, draws, many, n)))
        });
    }
}
