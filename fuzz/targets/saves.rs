//! Any save, against every pinned spec. Its checksum is first made right, as a forger's would be.
#![no_main]

use fairdraw::Save;
use fairdraw_spec::Spec;
use std::sync::LazyLock;

static SPECS: LazyLock<Vec<Spec>> = LazyLock::new(|| {
    let rows = include_str!("../../corpus/pinned.tsv").lines().skip(1);
    rows.map(|row| Spec::parse(row.split('\t').next().unwrap()).unwrap()).collect()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(save) = serde_json::from_slice::<Save>(bytes) else { return };
    let save = save.sealed();
    for spec in SPECS.iter() {
        if let Ok((mut player, _)) = spec.resume(&save) {
            player.fill_indices(&mut [0; 60]);
            spec.resume(&player.save()).unwrap();
        }
    }
});
