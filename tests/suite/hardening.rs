use crate::*;

const HOSTILE: &str = r#"kind = 'weighted'
items = ["=1+1", "a|b", "two\nlines", "\u001b[31mred", "<img src=x onerror=alert(1)>"]"#;

#[test]
fn names_stay_text_in_every_format() {
    let run = folder(&[("x.toml", HOSTILE), ("log.json", r#"["=1+1", "a|b", "\u001b[31mred"]"#)]);
    for command in [
        "analyze x.toml",
        "odds x.toml",
        "compare x.toml x.toml",
        "simulate x.toml -n 999 --seed 1",
        "audit x.toml log.json",
    ] {
        let [text, csv, markdown, html] =
            ["", "--csv", "--markdown", "--html page >/dev/null; cat page"]
                .map(|format| run(&format!("fairdraw {command} {format}")).out);
        assert!(
            text.contains("two\\nlines")
                && [&text, &csv, &markdown, &html].iter().all(|out| !out.contains('\x1b')),
            "{command}"
        );
        assert!(csv.lines().count() == 6 && csv.contains("\n'=1+1,"), "{csv}");
        assert!(markdown.contains("a\\|b") && markdown.contains("\\<img"), "{markdown}");
        assert!(html.contains("&lt;img src=x") && !html.contains("<img"));
    }
    let draws = run("fairdraw draw x.toml -n 99 --seed 1").out;
    assert!(draws.lines().count() == 99 && !draws.contains('\x1b'));
    assert!(!run("fairdraw draw x.toml -n 99 --seed 1 --csv").out.contains("\n="));
    assert!(!run("fairdraw ask x.toml 'rate(zzz)'").err.contains('\x1b'));
    assert!(!run("fairdraw fit log.json").out.contains('\x1b'));
}

#[test]
fn past_a_limit_the_refusal_is_clear_and_needs_under_a_gigabyte() {
    let deep =
        |open: &str, close: &str| format!("{}1{}", open.repeat(100_000), close.repeat(100_000));
    let primes: String =
        (1000..4000u64).map(|n| format!("i{n} = '1/{}'\n", 1_000_000 * n + 1)).collect();
    let run = folder(&[
        ("deep.toml", &format!("items = {}", deep("[", "]"))),
        ("deep.json", &format!("{{\"items\": {}}}", deep("[", "]"))),
        ("brackets.toml", &format!("kind = 'prd'\nchance = '{}'", deep("(", ")"))),
        ("chain.toml", &format!("kind = 'prd'\nchance = '{}'", deep("0 + ", ""))),
        ("digits.toml", &format!("kind = 'weighted'\n[items]\nrest = 'rest'\n{primes}")),
        ("window.toml", "kind = 'history'\nitems = ['a']\nrolls = 2\nwindow = 4_000_000_000"),
        (
            "slots.toml",
            "preset = '7-bag'\nspawner = { slots = [4294967296, 4294967296], tick_ms = 1, lifetime = 1 }",
        ),
        ("power.toml", "kind = 'prd'\nchance = '1e-30000%'"),
    ]);
    for (line, expected) in [
        ("fairdraw analyze /dev/zero", "a spec is at most 32 MB"),
        ("fairdraw audit nes /dev/zero", "is over 16 MB long"),
        ("fairdraw ask nes 'rate(I)' --state /dev/zero", "not a save"),
        ("seq 2000000 | fairdraw fit - --column 1", "over 1000000 different values"),
        ("echo '# time;piece' | fairdraw identify -", "there are no draws"),
        ("fairdraw analyze deep.toml", "deep.toml:1:"),
        ("fairdraw analyze deep.json", "deep.json:1:"),
        ("fairdraw audit nes deep.json", "this JSON cannot be read"),
        ("fairdraw analyze brackets.toml", "nests over 200 deep"),
        ("fairdraw analyze chain.toml", "nests over 200 deep"),
        ("fairdraw analyze digits.toml", "common denominator"),
        ("fairdraw analyze window.toml", "outside 1 to 100000"),
        ("fairdraw analyze slots.toml", "outside 1 to 1000000"),
        ("fairdraw analyze power.toml", "not a number"),
    ] {
        let ran = run(&format!("ulimit -v 1000000; {line}"));
        assert_eq!(ran.status, 2, "{line}: {}", ran.err);
        assert_has(&ran.err, expected);
    }
}

#[test]
fn a_state_file_is_whole_after_a_kill_or_a_full_disk() {
    let items: String = (0..20_000).map(|n| format!("i{n} = 1\n")).collect();
    let run = folder(&[("big.toml", &format!("kind = 'bag'\n[items]\n{items}"))]);
    let draw = "fairdraw draw big.toml --seed 1 --state s.json";
    let start = std::time::Instant::now();
    run(&format!("{draw}; cp s.json old.json; {draw}; cp s.json new.json"));
    let mut dice = crate::random_specs::random(1);
    let longest = start.elapsed().as_micros() as u64 * 2 / 3;
    for _ in 0..25 {
        let seconds = fairdraw::Dice::below(&mut dice, longest) as f64 / 1e6;
        run(&format!("cp old.json s.json; timeout -s KILL {seconds:.6} {draw}; true"));
        assert_eq!(run("cmp s.json old.json || cmp s.json new.json").status, 0);
    }
    // A limit on file size fails a write partway, as a full disk does.
    let full = run(&format!("cp old.json s.json; trap '' XFSZ; ulimit -f 8; {draw}"));
    assert_eq!((full.status, full.out.as_str(), run("cmp s.json old.json").status), (2, "", 0));
}

#[test]
fn an_error_has_the_kind_of_what_was_refused() {
    use fairdraw_analysis::{AuditOptions, ErrorKind, Progress, log::Log};
    let bag = spec("7-bag");
    let model = model("7-bag");
    let other_save = spec("banner.toml").randomizer(1).save();
    let log = Log::from_runs([["x", "y"]]).unwrap();
    let errors = [
        (Spec::parse("kind = 'bga'").err(), ErrorKind::Spec),
        (model.ask("rate(Q)").err(), ErrorKind::Input),
        (bag.resume(&other_save).err(), ErrorKind::Save),
        (model.audit(&log, AuditOptions::default(), &Progress::default()).err(), ErrorKind::Log),
    ];
    for (error, kind) in errors {
        assert_eq!(error.unwrap().kind, kind);
    }
}
