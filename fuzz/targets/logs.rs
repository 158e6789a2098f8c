//! Any bytes read as a log or are refused. What is read can be audited.
#![no_main]

use fairdraw_analysis::log::{Expect, Log, LogOptions};
use fairdraw_analysis::{AuditOptions, Model, Progress};
use fairdraw_spec::Spec;
use std::sync::LazyLock;

static NES: LazyLock<Model> =
    LazyLock::new(|| Model::of_spec(&Spec::preset("nes").unwrap()).unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let by_game = LogOptions {
        by: Some("game".into()),
        filters: vec!["1=1|2".into()],
        ..LogOptions::default()
    };
    for options in [LogOptions::default(), by_game] {
        _ = Log::read("log", bytes, &options, Expect::Perhaps(NES.names()));
        if let Ok(log) = Log::read("log", bytes, &options, Expect::Only(NES.names())) {
            NES.audit(&log, AuditOptions::default(), &Progress::default()).unwrap();
        }
    }
});
