//! audit, identify and fit, on simulated logs. The full calibration is a benchmark.

use crate::*;
use fairdraw_analysis::log::Log;
use fairdraw_analysis::*;
use rayon::prelude::*;

fn draws(source: &str, seed: u64, skip: usize, count: usize) -> Vec<String> {
    spec(source).randomizer(seed).skip(skip).take(count).collect()
}

fn log(source: &str, seed: u64, count: usize) -> Log {
    Log::from_runs([draws(source, seed, 1000 + seed as usize, count)]).unwrap()
}

fn audit(model: &Model, log: &Log) -> Audit {
    model.audit(log, AuditOptions::default(), &Progress::default()).unwrap()
}

fn failed(audit: &Audit) -> Vec<&str> {
    audit.tests.iter().filter(|test| test.p_value <= FALSE_ALARMS).map(|test| test.name).collect()
}

fn identified(log: &Log, candidates: &[&str]) -> Identification {
    identify(
        log,
        candidates.iter().map(|name| model(name).into()).collect(),
        AuditOptions::default(),
        &Budget::default(),
        &Progress::default(),
    )
    .unwrap()
}

#[test]
fn at_most_one_honest_log_in_a_hundred_raises_an_alarm() {
    const LOGS: usize = 4000;
    let specs: Vec<(Spec, u64)> = crate::random_specs::specs(LOGS).zip(0..).collect();
    let alarms = specs.par_iter().filter(|(spec, seed)| {
        let runs = (0..1 + seed % 2 * 19).map(|run| {
            let moment = 500 + (run * 7 + seed % 600) as usize;
            spec.randomizer(100 * seed + run).skip(moment).take(200)
        });
        let audit = audit(&Model::of_spec(spec).unwrap(), &Log::from_runs(runs).unwrap());
        assert_eq!(audit.impossible_count, 0, "{}", spec.text());
        audit.verdict == Verdict::Inconsistent
    });
    let alarms = alarms.count();
    assert!(alarms * 100 <= LOGS, "{alarms}");
}

#[test]
fn each_kind_of_fault_is_noticed() {
    let late_ramp = spec("banner-reset.toml").text().replace("from = 74", "from = 76");
    let skewed = "kind = 'markov'\nstart = ['a']\nrows = [{ after = ['a'], items = { a = 10, b = 13, c = 7 } },
        { after = ['b'], items = { a = 7, b = 10, c = 13 } }, { after = ['c'], items = { a = 13, b = 7, c = 10 } }]";
    for (source, claimed, count, test) in [
        ("gameboy", "uniform", 1000, "triples"),
        ("105-bag", "uniform", 10_000, "evenness"),
        ("tgm1", "tgm2", 2000, "repeats"),
        (skewed, "kind = 'weighted'\nitems = ['a', 'b', 'c']", 2000, "pairs"),
        ("banner-reset.toml", &late_ramp, 30_000, "waits"),
        (
            "no-repeat.toml",
            "kind = 'history'\nwindow = 1\nitems = ['grunt', 'archer', 'mage']",
            2000,
            "rates",
        ),
        ("tgm2", "tgm3", 2000, "simulated logs"),
    ] {
        let audit = audit(&model(claimed), &log(source, 1, count));
        assert!(
            audit.verdict == Verdict::Inconsistent && failed(&audit).contains(&test),
            "{source}: {:?}",
            audit.tests
        );
    }
    assert_has(
        &audit(&model("uniform"), &log("105-bag", 1, 10_000)).summary.join(" "),
        "more even than the spec",
    );
}

#[test]
fn chains_too_big_to_score_are_still_audited_and_say_so() {
    for (name, method) in [
        ("105-bag", Scope::Reduced),
        ("card-deck.toml", Scope::Reduced),
        ("tgm3", Scope::Simulated),
    ] {
        let audit = audit(&model(name), &log(name, 1, 2000));
        assert_eq!(
            (audit.verdict, audit.method, audit.log_likelihood),
            (Verdict::Consistent, method, None)
        );
        assert_has(&audit.notes.join(" "), "too big");
        assert_has(&audit.summary[1], "That is not proof");
    }
    assert!(audit(&model("105-bag"), &log("uniform", 1, 10_000)).impossible_count > 0);
}

#[test]
fn impossible_draws_are_located_and_the_thread_picked_up() {
    let mut pieces = draws("7-bag", 1, 0, 700);
    pieces.splice(350..350, ["T"; 3].map(String::from));
    let log = Log::from_runs([pieces]).unwrap();
    let audit = audit(&model("7-bag"), &log);
    assert!(
        !audit.impossible.is_empty()
            && audit.impossible.iter().all(|draw| (351..375).contains(&draw.row))
    );
    assert_eq!((audit.p_value, audit.log_likelihood), (0.0, None));
    assert_eq!(json("audit 7-bag TTT")["impossible"][0]["row"], 3);
    let lenient = model("7-bag").audit(
        &log,
        AuditOptions { fresh: false, slips: Some(0.01) },
        &Progress::default(),
    );
    assert_eq!(lenient.unwrap().verdict, Verdict::Consistent);
}

#[test]
fn a_run_may_start_anywhere_unless_it_is_said_to_be_fresh() {
    assert_eq!(
        (
            shell("fairdraw audit 7-bag TTIJLOSZ").status,
            shell("fairdraw audit 7-bag TTIJLOSZ --fresh").status
        ),
        (0, 1)
    );
    // T, then a whole bagful that opens with T: 1/7 for the place, 1/7 for the piece, 1/7! for the rest.
    assert!(is_close(
        json("audit 7-bag TTIJLOSZ")["log_likelihood"].as_f64().unwrap(),
        -(49.0f64 * 5040.0).ln(),
        1e-12
    ));
    for stride in [0, 37] {
        let runs = (0..1500).map(|run| draws("banner.toml", run as u64, run % 50 * stride, 70));
        assert_eq!(
            audit(&model("banner.toml"), &Log::from_runs(runs).unwrap()).verdict,
            Verdict::Consistent
        );
    }
}

#[test]
fn unfinished_droughts_do_not_bias_a_fit() {
    let text =
        |chance: &str| format!("kind = 'weighted'\nitems = {{ hit = '{chance}', miss = 'rest' }}");
    let log = Log::from_runs((0..3000).map(|run| draws(&text("2%"), run, 0, 30))).unwrap();
    let fit = fit_numbers(
        &spec(&text("30%")),
        &["items.hit"],
        &log,
        &Situation::default(),
        AuditOptions::default(),
        &Budget::default(),
        &Progress::default(),
    );
    let hits = audit(&model(&text("2%")), &log).rates[0].observed;
    assert!(is_close(fit.unwrap().values[0].value, hits / 90_000.0, 1e-3));
    assert_plausible(hits as usize, 90_000, 0.02);
}

#[test]
fn a_dry_spell_is_given_its_chance() {
    let audit = audit(
        &model("kind = 'weighted'\nitems = { drop = '7%', none = 'rest' }"),
        &Log::from_runs([["none"; 84]]).unwrap(),
    );
    assert_has(&audit.summary.join(" "), "The chance of so few is 0.2252%");
}

#[test]
fn identify_finds_each_preset_through_slips() {
    for name in ["uniform", "7-bag", "14-bag", "nes", "gameboy", "tgm1", "tgm2"] {
        let mut pieces = draws(name, 2, 100, 1500);
        pieces.remove(700);
        pieces[300] = "I".into();
        let found = identified(&Log::from_runs([pieces]).unwrap(), &[]);
        assert_eq!((found.candidates[0].name.as_str(), found.fits), (name, true));
    }
    assert_eq!(identified(&log("105-bag", 1, 3000), &[]).candidates[0].name, "105-bag");
}

#[test]
fn identify_says_when_it_cannot_tell_and_when_nothing_fits() {
    let unclear = identified(&log("tgm2", 1, 20), &["tgm1", "tgm2"]);
    assert!(unclear.more_draws.is_some_and(|more| (20.0..1000.0).contains(&more)), "{unclear:?}");
    assert_has(&unclear.summary[0], "cannot separate");
    let none = identified(&log("tgm3", 1, 3000), &["nes", "uniform", "tgm3"]);
    assert!(
        !none.fits
            && none.unranked[0].name == "tgm3"
            && none.unranked[0].verdict == Some(Verdict::Consistent)
    );
}

#[test]
fn fit_picks_the_model_that_the_data_supports() {
    for (source, expected, question) in [
        ("two-dice.toml", "weights", "rate(7)"),
        ("weather.toml", "Markov chain of order 1", "rate(rain after cloud)"),
        ("gameboy", "Markov chain of order 2", "rate(O)"),
        ("whack-shuffled.toml", "bag of 50", "max(drought(type3))"),
        ("card-deck.toml", "bag of 52", "sd(drought(AS))"),
    ] {
        let fit = fit(
            &log(source, 1, 20_000),
            AuditOptions::default(),
            &Budget::default(),
            &Progress::default(),
        )
        .unwrap();
        assert_eq!((fit.model.as_str(), fit.verdict), (expected, Verdict::Consistent));
        assert!(is_close(
            exact(&model(&fit.spec), question),
            exact(&model(source), question),
            0.08
        ));
    }
}
