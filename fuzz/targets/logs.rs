//! Any bytes read as a log or are refused.
#![no_main]

mod logged;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(logged::read(bytes)));
