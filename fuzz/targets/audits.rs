//! Any log that is read can be audited, or is refused.
#![no_main]

mod logged;

use fairdraw_analysis::{AuditOptions, Progress};

/// A kill count can stand for more draws than a fuzzer has time to follow.
const MAX_DRAWS: usize = 10_000;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((model, log)) = logged::read(bytes).filter(|(_, log)| log.draws() <= MAX_DRAWS) {
        _ = model.audit(&log, AuditOptions::default(), &Progress::default());
    }
});
