//! Other people's logs, which are not in this repository. `scripts/test` runs these where it finds
//! them in `../shared/logs`; elsewhere they are reported as ignored.

use crate::*;

const NES: &str = "../shared/logs/nes-games.csv";
const PULLS: &str = "../shared/logs/genshin-pulls.csv --by account";

#[test]
#[ignore = "needs ../shared/logs"]
fn nes_games_have_their_known_likelihoods_and_verdicts() {
    for (preset, likelihood) in [
        ("nes-cartridge", -8035.9765),
        ("nes", -8231.4291),
        ("uniform", -8466.6551),
        ("gameboy", -8851.8680),
        ("tgm1", -10915.2164),
    ] {
        let audit = json(&format!("audit {preset} {NES}"));
        assert!((audit["log_likelihood"].as_f64().unwrap() - likelihood).abs() < 1e-4, "{preset}");
        assert!(
            preset == "nes" || (audit["verdict"] == "consistent") == (preset == "nes-cartridge")
        );
    }
    assert!(json(&format!("audit 7-bag {NES}"))["log_likelihood"].is_null());
    let tests = json(&format!("audit uniform {NES}"))["tests"].take();
    assert!(tests[0]["p_value"].as_f64() > Some(0.5) && tests[1]["p_value"].as_f64() < Some(1e-30));
}

#[test]
#[ignore = "needs ../shared/logs"]
fn nes_games_are_identified_even_with_gaps() {
    for log in [NES, "- --by game < <(awk 'NR % 300' ../shared/logs/nes-games.csv)"] {
        let found = json(&format!("identify {log}"));
        assert_eq!(
            [0, 1].map(|place| found["candidates"][place]["name"].clone()),
            ["nes-cartridge", "nes"]
        );
        assert_eq!(found["fits"], true);
    }
}

#[test]
#[ignore = "needs ../shared/logs"]
fn real_pulls_show_the_ramp() {
    let edited = |edit: &str| format!("<(sed '{edit}' specs/banner.toml)");
    let audit = json(&format!("audit specs/banner.toml {PULLS}"));
    assert!((audit["log_likelihood"].as_f64().unwrap() + 34464.4762).abs() < 1e-4);
    for edit in ["s/from = 74/from = 76/", "/from = 74/d"] {
        assert_eq!(json(&format!("audit {} {PULLS}", edited(edit)))["verdict"], "inconsistent");
    }
    let wrong = edited("s/from = 74/from = 60/; s/\"0.6%\"/\"1%\"/; s/\"6%\"/\"3%\"/");
    let values = json(&format!(
        "fit {PULLS} --spec {wrong} --vary tiers.0.ramp.from tiers.0.chance tiers.0.ramp.step"
    ))["values"]
        .take();
    assert_eq!(values[0]["value"], 74.0);
    for (place, truth) in [(1, 0.006), (2, 0.06)] {
        assert!(
            values[place]["interval"][0].as_f64() < Some(truth)
                && Some(truth) < values[place]["interval"][1].as_f64()
        );
    }
}

#[test]
#[ignore = "needs ../shared/logs"]
fn dice_and_exports_are_read_as_they_are() {
    for (sides, verdict) in [(20, "inconsistent"), (6, "consistent")] {
        let die = format!("<(echo \"kind = 'weighted'\"; echo \"items = [$(seq -s, {sides})]\")");
        assert_eq!(json(&format!("audit {die} ../shared/logs/d{sides}.txt"))["verdict"], verdict);
    }
    for (log, draws) in [
        ("genshin-export.csv", 334),
        ("paimon-export.xlsx", 78),
        ("newest-first.json --where gacha_type=301 --reverse", 124),
    ] {
        assert_eq!(json(&format!("audit specs/banner.toml ../shared/logs/{log}"))["draws"], draws);
    }
    assert_has(&shell("fairdraw identify ../shared/logs/paimon-export.xlsx").out, "78 draws");
}
