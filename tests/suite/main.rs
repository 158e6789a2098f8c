mod answers_first;
mod audits;
mod command_line;
mod conformance;
mod corpus;
mod data_packs;
mod designing;
mod docs;
mod drop_keys;
mod false_claims;
mod forms;
mod frontier;
mod hardening;
mod includes;
mod log_shapes;
mod log_tests;
mod logs;
mod loot;
mod lost_progress;
mod parts;
mod properties;
mod questions;
mod random_drops;
mod random_specs;
mod real_logs;
mod reports;
mod saves;
mod sheets;
mod shortcuts;
mod snapshots;
mod specs;
mod terminal;

use fairdraw_analysis::{Budget, Model};
use fairdraw_spec::Spec;
use std::process::Command;

/// A preset, a file in `specs/`, or TOML.
fn spec(source: &str) -> Spec {
    let loaded = match source {
        _ if source.contains('=') => Spec::parse(source),
        _ if source.contains('.') => Spec::load(format!("specs/{source}")),
        _ => Spec::load(source),
    };
    loaded.unwrap_or_else(|error| panic!("{error}"))
}

fn model(source: &str) -> Model {
    Model::of_spec(&spec(source)).unwrap()
}

fn per_drop(source: &str, drop: Option<&str>) -> Model {
    Model::of_player("", &spec(source).randomizer(0), drop, &Budget::default()).unwrap()
}

/// Why a spec is refused, with the place.
fn refusal(text: &str) -> String {
    Spec::parse(text).map(|_| text).unwrap_err().to_string()
}

/// A player's save, after a trip through JSON.
fn stored(player: &fairdraw_spec::Player) -> fairdraw::Save {
    serde_json::from_str(&serde_json::to_string(&player.save()).unwrap()).unwrap()
}

fn exact(model: &Model, question: &str) -> f64 {
    let answer = model.ask(question).unwrap();
    assert!(answer.is_exact(), "{question} was simulated");
    answer.value.unwrap_or(f64::NAN)
}

fn is_close(a: f64, b: f64, tolerance: f64) -> bool {
    a == b || (a - b).abs() <= tolerance * a.abs().min(b.abs()) || (a.is_nan() && b.is_nan())
}

#[track_caller]
fn assert_answer(model: &Model, question: &str, expected: f64) {
    let found = exact(model, question);
    assert!(is_close(found, expected, 1e-9), "{question} is {found}, not {expected}");
}

/// Bernstein's inequality: an honest count fails this less than once in a billion.
#[track_caller]
fn assert_plausible(hits: usize, trials: usize, chance: f64) {
    let expected = trials as f64 * chance;
    let log_odds = 2e9f64.ln();
    let bound = (2.0 * log_odds * expected * (1.0 - chance).max(0.0)).sqrt() + 2.0 * log_odds / 3.0;
    assert!((hits as f64 - expected).abs() <= bound, "{hits} of {trials} at {chance}");
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    let squeezed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(squeezed(text).contains(&squeezed(part)), "{part:?} is not in:\n{text}");
}

const BINARY: &str = env!("CARGO_BIN_EXE_fairdraw");

struct Ran {
    status: i32,
    out: String,
    err: String,
}

/// Runs a line of shell, in which `fairdraw` is the built binary.
fn shell(line: &str) -> Ran {
    let folder = std::path::Path::new(BINARY).parent().unwrap().display();
    let path = format!("{folder}:{}", std::env::var("PATH").unwrap());
    let output = Command::new("bash")
        .args(["-o", "pipefail", "-c", line])
        .env("PATH", path)
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

fn json(line: &str) -> serde_json::Value {
    let ran = shell(&format!("fairdraw {line} --json"));
    serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{line}: {}", ran.err))
}

/// A folder with these files, and a way to run a line in it.
fn folder(files: &[(&str, &str)]) -> impl Fn(&str) -> Ran + use<> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files.iter() {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    shell(&format!("cp -r specs corpus/faults '{}'", folder.path().display()));
    move |line| shell(&format!("cd '{}' && {line}", folder.path().display()))
}

fn rows(path: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(path).unwrap();
    text.lines().map(|line| line.split('\t').map(Into::into).collect()).collect()
}
