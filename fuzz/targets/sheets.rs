//! Any bytes as a sheet or a workbook.
#![no_main]

mod played;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| played::load_and_play("sheet.csv", bytes));
