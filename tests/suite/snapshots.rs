//! The text of each kind of report. `INSTA_UPDATE=always cargo test snapshots` writes it anew.

use crate::*;

/// About two screens.
const MAX_LINES: usize = 60;

fn text(line: &str) -> String {
    let ran = folder(&[])(line);
    assert!(ran.status < 2, "{line}: {}", ran.err);
    ran.err + &ran.out
}

macro_rules! snapshots {
    ($($name:ident: $line:expr,)*) => {$(
        #[test]
        fn $name() {
            insta::with_settings!({ description => $line, omit_expression => true }, {
                insta::assert_snapshot!(text($line));
            });
        }
    )*};
}

snapshots! {
    analyze_pity: "fairdraw analyze specs/banner.toml",
    analyze_drop: "fairdraw analyze specs/wolf.toml",
    analyze_game: "fairdraw analyze specs/game.toml",
    analyze_level: "fairdraw analyze specs/levels.toml",
    analyze_pieces: "fairdraw analyze gameboy",
    sweep_luck: "fairdraw analyze specs/wolf.toml --sweep luck",
    sweep_levels: "fairdraw analyze specs/levels.toml --sweep level",
    simulate: "fairdraw simulate specs/crit-25.toml -n 1e5 --seed 1",
    ask: "fairdraw ask 2d6 'rate(7)' 'worth()'",
    odds_pity: "fairdraw odds specs/banner.toml",
    odds_game: "fairdraw odds specs/game.toml --with level=30 --markdown",
    sources: "fairdraw odds specs/game.toml --item potion",
    compare_loot: "sed 's/2 \\* luck/20 * luck/' specs/boss.toml > new.toml; fairdraw compare specs/boss.toml new.toml",
    compare_pity: "sed 's/certain = 90/certain = 80/' specs/banner.toml > new.toml; fairdraw compare specs/banner.toml new.toml",
    compare_levels: "fairdraw compare specs/whack.toml specs/whack-unbagged.toml",
    check: "sed 's/<= 5%/<= 1%/' specs/game.toml > new.toml; fairdraw check new.toml",
    tune: "fairdraw tune specs/crit-25.toml --vary chance --goal 'max(wait(hit)) <= 8'",
    audit: "fairdraw draw gameboy -n 2000 --seed 1 > log.txt; fairdraw audit uniform log.txt",
    identify: "fairdraw draw 7-bag -n 200 --seed 1 > log.txt; fairdraw identify log.txt",
    fit: "fairdraw draw specs/loot.csv -n 500 --seed 1 > log.txt 2>/dev/null; fairdraw fit log.txt",
}

#[test]
fn every_example_fits_two_screens_and_has_no_exponents() {
    let listed = shell("ls specs").out;
    for name in listed.lines() {
        let report = shell(&format!("fairdraw analyze specs/{name} --effort 0.2")).out;
        assert!((3..=MAX_LINES).contains(&report.lines().count()), "{report}");
        let has_exponent = |word: &str| word.contains("e-") && word.ends_with('%');
        assert!(!report.split_whitespace().any(has_exponent), "{report}");
    }
}
