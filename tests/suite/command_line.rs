use crate::*;

#[test]
fn analyze_opens_with_what_a_player_will_notice() {
    let gameboy = shell("fairdraw analyze gameboy --order 2").out;
    for part in [
        "L 10.7% 14.3% -24.8%",
        "O, S and T come 12.5% more often",
        "O, S and T make each other likelier two draws later",
        "last 2 draws",
        "LL 16.6%",
    ] {
        assert_has(&gameboy, part);
    }
    assert_has(
        &shell("fairdraw analyze nes").out,
        "In the loop J > T > Z > J, each makes the next likelier on the next draw. - The odds depend on the last draw",
    );
    for name in ["7-bag", "105-bag", "specs/spaced-bag.toml", "nes-cartridge"] {
        assert_has(&shell(&format!("fairdraw analyze {name}")).out, "more than the last few draws");
    }
    assert_eq!(json("analyze specs/evasion.toml")["memory"], "long");
    assert!(!gameboy.contains('\x1b'));
}

#[test]
fn a_thousand_items_stay_readable() {
    let items: String = (0..1000).map(|n| format!("item-{n},{}\n", 1 + n % 37)).collect();
    let run = folder(&[("big.csv", &items)]);
    let text = run("fairdraw analyze big.csv").out;
    assert!(
        (30..80).contains(&text.lines().count())
            && text.lines().all(|line| line.chars().count() <= 110),
        "{text}"
    );
    assert_eq!(run("fairdraw analyze big.csv --csv").out.lines().count(), 1001);
}

#[test]
fn a_simulation_is_the_same_on_any_number_of_cores() {
    let on = |cores: u32| {
        shell(&format!(
            "RAYON_NUM_THREADS={cores} fairdraw simulate nes -n 2_000_000 --seed 5 --json"
        ))
        .out
    };
    assert!(on(1).contains("counted") && on(1) == on(5));
}

#[test]
fn a_missing_seed_is_picked_and_shown() {
    let first = shell("fairdraw draw nes -n 1e2");
    let seed = first.err.trim().strip_prefix("seed: ").unwrap();
    assert_eq!(first.out, shell(&format!("fairdraw draw nes -n 100 --seed {seed}")).out);
    assert_ne!(
        first.out,
        shell(&format!("fairdraw draw nes -n 100 --seed {seed} --stream loot")).out
    );
}

#[test]
fn a_closed_pipe_is_quiet() {
    for line in ["draw nes -n 1e12 --seed 1", "analyze gameboy --order 3 --json"] {
        let ran = shell(&format!("fairdraw {line} | head -1"));
        assert_eq!((ran.status, ran.out.lines().count(), ran.err.as_str()), (0, 1, ""));
    }
}

#[test]
fn state_files_resume_and_feed_questions() {
    let run = folder(&[]);
    let pieces = run(
        "for n in 1 2 3; do fairdraw draw specs/banner.toml -n 50 --seed 7 --state s.json; done",
    )
    .out;
    assert_eq!(pieces, run("fairdraw draw specs/banner.toml -n 150 --seed 7").out);
    run("fairdraw counters specs/banner.toml --state s.json --set 5=80 --set 5.featured=1");
    assert_has(
        &run("fairdraw ask specs/banner.toml 'max(wait(featured))' --state s.json").out,
        "= 10 (exact)",
    );
    assert_has(
        &run(
            "sed -i s/90/70/ specs/banner.toml; fairdraw analyze specs/banner.toml --state s.json",
        )
        .err,
        "past its cap",
    );

    let ran =
        run("head -c 100 s.json > cut.json; fairdraw draw specs/banner.toml --state cut.json");
    assert_eq!((ran.status, ran.out.as_str(), run("wc -c < cut.json").out.trim()), (2, "", "100"));
    assert_has(&ran.err, "cut.json: this save is cut short");
}

#[test]
fn every_command_has_examples_and_bad_input_exits_with_2() {
    let help = shell("fairdraw --help").out;
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    for command in listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|&command| command != "help")
    {
        assert_has(
            &shell(&format!("fairdraw {command} --help")).out,
            &format!("fairdraw {command}"),
        );
    }
    assert_has(&shell("fairdraw completions zsh").out, "analyze");
    for line in [
        "analyze gamboy",
        "analyze nes --order 99",
        "draw nes -n 1.5",
        "ask nes 'rate('",
        "spawn nes",
        "odds nes --with x=1",
        "audit nes missing.csv",
    ] {
        let ran = shell(&format!("fairdraw {line}"));
        assert!(
            ran.status == 2 && ran.out.is_empty() && ran.err.starts_with("error"),
            "{line}: {}",
            ran.err
        );
    }
}

#[test]
fn a_request_with_an_unknown_key_is_refused() {
    use fairdraw_analysis::job::Request;
    let known = r#""setting": { "inputs": { "luck": 1 } }, "drop": null, "picture": {}"#;
    for job in [r#""job": "odds""#, r#""job": "spawn", "seed": "1""#] {
        assert!(Request::parse(&format!("{{ {job}, {known} }}")).is_ok());
        let refusal = Request::parse(&format!(r#"{{ {job}, {known}, "dorp": "boss" }}"#));
        assert_has(&refusal.unwrap_err().message, "dorp");
    }
}

#[test]
fn the_effort_decides_what_is_solved() {
    let ask =
        |effort| shell(&format!("fairdraw ask tgm2 'rate(I after J)' --json --effort {effort}"));
    assert_has(&ask("1e-6").out, r#""method": "simulated""#);
    assert_has(&ask("1").out, r#""method": "exact""#);
    let refused = ask("1e9");
    assert_eq!(refused.status, 2);
    assert_has(&refused.err, "the effort is from 0 to 3600 seconds");
}
