//! Any bytes as TOML or JSON.
#![no_main]

mod played;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| played::load_and_play("spec.toml", bytes));
