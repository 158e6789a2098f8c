//! Any save, against every pinned spec. Tables are also loaded past the checksum, as forged ones would be.
#![no_main]

use fairdraw::dice::Played;
use fairdraw::{Saveable, Seed, Step};
use fairdraw_spec::Spec;
use std::sync::LazyLock;

static SPECS: LazyLock<Vec<Spec>> = LazyLock::new(|| {
    let rows = include_str!("../../corpus/pinned.tsv").lines().skip(1);
    rows.map(|row| Spec::parse(row.split('\t').next().unwrap()).unwrap()).collect()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mut json) = serde_json::from_slice::<serde_json::Value>(bytes) else { return };
    let save = serde_json::from_value(json.clone());
    let Some(Ok(tables)) =
        json.get_mut("tables").map(|tables| serde_json::from_value(tables.take()))
    else {
        return;
    };
    for spec in SPECS.iter() {
        _ = save.as_ref().map(|save| spec.resume(save));
        if let Ok(mut state) = spec.tree().load_tables(&tables, &mut Vec::new()) {
            spec.tree().fill(
                &mut state,
                &mut Played::new(Seed::from(1).generator()),
                &mut [0; 60],
                |item| item,
            );
        }
    }
});
