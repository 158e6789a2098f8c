//! `cargo run --release -p fairdraw-bench -- [draws | games | loot | exact | calibrate [LOGS [PART]]]`

mod calibrate;
mod draws;
mod exact;
mod games;
mod loot;
mod shapes;

use fairdraw_spec::Spec;
use std::time::Instant;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.first().map(String::as_str) {
        Some("draws") => draws::run(),
        Some("games") => games::run(),
        Some("loot") => loot::run(),
        Some("exact") => exact::run(),
        Some("calibrate") => {
            let logs = arguments.get(1).and_then(|logs| logs.parse().ok()).unwrap_or(2000);
            calibrate::run(logs, arguments.get(2).map(String::as_str));
        }
        _ => {
            draws::run();
            games::run();
            loot::run();
        }
    }
}

/// The least of several timings, in seconds, which is the one least disturbed.
fn best_of(times: usize, mut work: impl FnMut()) -> f64 {
    let timed = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    (0..times).map(timed).fold(f64::INFINITY, f64::min)
}

/// A preset, or a file in `specs/`.
fn spec(name: &str) -> Spec {
    let path = format!("{}/../../specs/{name}", env!("CARGO_MANIFEST_DIR"));
    Spec::load(if name.contains('.') { &path } else { name }).expect("the spec loads")
}
