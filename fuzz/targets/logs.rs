//! Any bytes read as a log or are refused. So is an audit of what is read.
#![no_main]

use fairdraw_analysis::log::{Expect, Log, LogOptions};
use fairdraw_analysis::{AuditOptions, Model, Progress};
use fairdraw_spec::Spec;
use std::sync::LazyLock;

fn model(spec: Result<Spec, fairdraw_spec::Error>) -> (Model, Expect) {
    let model = Model::of_spec(&spec.unwrap()).unwrap();
    let expect = Expect::of(&[&model]);
    (model, expect)
}

const DROP: &str = "blank = 'nothing'
inputs.luck = { default = 0, min = 0, max = 3 }
drops.wolf.rolls = { gold = { quantity = [0, 3] }, 'a, b' = '20% + luck / 10' }";

static MODELS: LazyLock<[(Model, Expect); 2]> =
    LazyLock::new(|| [model(Spec::preset("nes")), model(Spec::parse(DROP))]);
static ANYTHING: LazyLock<Expect> = LazyLock::new(|| Expect::of(&[]));

/// A kill count can stand for more draws than a fuzzer has time to follow.
const MAX_DRAWS: usize = 10_000;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let by_game = LogOptions {
        by: Some("game".into()),
        filters: vec!["1=1|2".into()],
        ..LogOptions::default()
    };
    for options in [LogOptions::default(), by_game] {
        _ = Log::read("log", bytes, &options, &ANYTHING);
        for (model, expect) in &*MODELS {
            let log = Log::read("log", bytes, &options, expect).ok();
            if let Some(log) = log.filter(|log| log.draws() <= MAX_DRAWS) {
                _ = model.audit(&log, AuditOptions::default(), &Progress::default());
            }
        }
    }
});
