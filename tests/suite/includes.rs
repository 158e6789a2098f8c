//! Specs made of several files.

use crate::*;

const SHARED: &str = "blank = 'nothing'
inputs.luck = { default = 0, min = 0, max = 5 }
tables.gear = { kind = 'weighted', items = { nothing = 6, helm = { weight = '2 + luck' } } }
tables.spare = { kind = 'bag', items = ['x', 'y'] }
catalog = { helm.value = 10, x.value = 1 }";

#[test]
fn included_files_add_what_the_spec_uses() {
    let run = folder(&[
        (
            "game.toml",
            "include = ['boss.toml', 'shared.toml', 'loot.csv']\ndrops.chest.rolls = { loot = 1, gear = '50%' }",
        ),
        ("boss.toml", "include = ['shared.toml']\ndrops.boss.rolls.gear = 2"),
        ("shared.toml", SHARED),
        ("loot.csv", "item,weight\ngold,7\npotion,3"),
    ]);
    let questions = "'mean(worth())' --drop boss --with luck=2";
    assert_has(&run(&format!("fairdraw ask game.toml {questions}")).out, "= 8 (exact)");
    assert_has(&run("fairdraw ask game.toml 'rate(gold)' --drop chest").out, "= 0.7 ");

    assert_eq!(run("mkdir away && fairdraw convert game.toml > away/one.toml").status, 0);
    let draws = |file: &str| run(&format!("fairdraw draw {file} --drop chest -n 50 --seed 1")).out;
    assert_eq!(draws("away/one.toml"), draws("game.toml"));
    let tuned = run(
        "fairdraw tune game.toml --drop chest --vary drops.chest.rolls.gear --goal 'rate(helm) = 5%'",
    );
    assert_has(&tuned.out, "'loot.csv'] drops.chest.rolls = { loot = 1, gear = \"20%\" }");
}

#[test]
fn a_fault_is_shown_in_the_file_that_holds_it() {
    let run = folder(&[
        ("shared.toml", SHARED),
        ("bad.toml", "\n\ntables.gear = { kind = 'bag', items.a = -1 }"),
    ]);
    run(
        "mkdir inner && ln -s ../shared.toml inner/link.toml && echo \"include = ['game.toml']\" > loop.toml",
    );
    for (file, keys, problem) in [
        ("game.toml", "include = ['bad.toml']", "bad.toml:3:41: a bag holds a whole number"),
        (
            "game.toml",
            "include = ['shared.toml']\ntables.gear.preset = 'nes'",
            "shared.toml:3:8: \"gear\" is also among the tables of game.toml",
        ),
        ("game.toml", "include = ['shared.toml']\nblank = 'helm'", "a spec has one blank"),
        ("game.toml", "include = ['gone.toml']", "game.toml:1:12: \"gone.toml\" cannot be read"),
        ("game.toml", "include = ['loop.toml']", "includes itself"),
        ("game.toml", "include = ['inner']", "is not a file"),
        ("inner/game.toml", "include = ['../shared.toml']", "is outside the spec's folder"),
        ("inner/game.toml", "include = ['link.toml']", "is outside the spec's folder"),
        ("inner/game.toml", "include = ['$PWD/shared.toml']", "is outside the spec's folder"),
    ] {
        let ran =
            run(&format!("echo \"{keys}\ndrops.d.rolls.gear = 1\" > {file}; fairdraw draw {file}"));
        assert_has(&ran.err, problem);
    }
    assert_has(&refusal("include = ['shared.toml']"), "this spec has no folder");
}

#[test]
fn a_slip_for_an_included_table_is_refused() {
    let run = folder(&[
        ("shared.toml", SHARED),
        ("boss.toml", "include = ['shared.toml']\ndrops.boss.rolls.gears = 2"),
    ]);
    assert_has(&run("fairdraw draw boss.toml").err, "did you mean the table \"gear\"?");
}
