//! Every figure of `odds` and `analyze`, against `ask`.

use crate::random_specs::{Case, for_cases};
use crate::*;
use fairdraw_analysis::{Answer, PictureOptions};

/// Holds figures to the answers of one case, and counts those that both have exactly.
struct Asker<'a> {
    case: &'a Case,
    model: Model,
    held: usize,
}

impl<'a> Asker<'a> {
    fn new(case: &'a Case) -> Self {
        Self { case, model: case.model(), held: 0 }
    }

    /// NaN if it is undefined, and `None` if it is too big.
    fn ask(&self, question: &str) -> Option<f64> {
        Some(self.model.ask_exactly(question).unwrap()?.value.unwrap_or(f64::NAN))
    }

    #[track_caller]
    fn hold_to(&mut self, figure: Answer, expected: Option<f64>, what: &str) {
        let Some(expected) = expected.filter(|_| figure.is_exact()) else { return };
        let found = figure.value.unwrap_or(f64::NAN);
        let agree = is_close(found, expected, 2e-9)
            || (found.min(expected) > 0.0 && found.max(expected) < 1e-300);
        assert!(agree, "{what} is {found:e}, but ask gives {expected:e}, for\n{}", self.case);
        self.held += 1;
    }

    #[track_caller]
    fn hold(&mut self, figure: Answer, question: &str) {
        self.hold_to(figure, self.ask(question), question);
    }
}

#[test]
fn odds_gives_what_ask_gives() {
    let held = for_cases(300, |case| {
        let odds = fairdraw_analysis::odds(&case.spec, &case.player, case.drop, &Budget::default())
            .unwrap();
        let mut asker = Asker::new(case);
        for row in odds.items.iter().chain(&odds.tables) {
            let x = &row.item;
            asker.hold(row.overall, &format!("rate({x})"));
            asker.hold(row.usual_wait, &format!("quantile(wait({x}), 50%)"));
            let waits =
                asker.ask(&format!("max(wait({x}))")).zip(asker.ask(&format!("max(drought({x}))")));
            asker.hold_to(row.worst_wait, waits.map(|(first, later)| first.max(later + 1.0)), x);

            let can_come = asker.ask(&format!("min(wait({x}))")).is_some_and(f64::is_finite);
            assert_eq!(
                row.at_first.is_some(),
                can_come && row.overall.value == Some(0.0),
                "{x} of {case}"
            );
            if let Some(at_first) = row.at_first {
                asker.hold(at_first.chance, &format!("P(wait({x}) = 1)"));
            }
            let paths: Option<f64> = row.paths.iter().map(|path| path.overall).sum();
            asker.hold_to(row.overall, paths.filter(|_| case.drop.is_none()), "the paths' sum");
        }
        for row in odds.items.iter().filter(|_| case.drop.is_some()) {
            if let Some(quantity) = row.quantity {
                let amounts = asker.model.ask_all(&[format!("amount({})", row.item)]).unwrap();
                let amounts = &amounts[0].chances.as_ref().unwrap().distribution;
                let least = amounts.iter().map(|outcome| outcome.0).find(|&amount| amount > 0.0);
                // One that can come only as a game starts may be less still.
                assert!(quantity.least <= least, "{} of {case}", row.item);
                assert_eq!(quantity.most, asker.ask(&format!("max(amount({}))", row.item)));
            }
            // By then any start-up is over, and a cycle cut short is worth less than the bound.
            let count = |drops: u32| asker.ask(&format!("mean(count({}, {drops}))", row.item));
            if let (Some(found), Some(early), Some(late)) = (row.per_drop, count(840), count(1680))
            {
                assert!((found - (late - early) / 840.0).abs() < 0.01, "{} of {case}", row.item);
            }
        }
        asker.held
    });
    assert!(held.iter().sum::<usize>() > 4000);
}

#[test]
fn odds_covers_every_drop() {
    let sheet = "monster,item,weight\nwolf,fang,1\nwolf,fur,3\nbat,wing,1\nbat,fang,1\n";
    let run = folder(&[("game.csv", sheet)]);
    let odds: serde_json::Value =
        serde_json::from_str(&run("fairdraw odds game.csv --json").out).unwrap();
    let chances =
        |drop: &str| {
            let rows = odds["drops"][drop]["items"].as_array().unwrap().iter();
            Vec::from_iter(rows.map(|row| {
                (row["item"].as_str().unwrap(), row["overall"]["value"].as_f64().unwrap())
            }))
        };
    assert_eq!(chances("wolf"), [("fang", 0.25), ("fur", 0.75)]);
    assert_eq!(chances("bat"), [("wing", 0.5), ("fang", 0.5)]);
    let csv = run("fairdraw odds game.csv --csv").out;
    assert!(csv.starts_with("drop,item,") && csv.contains("\nbat,wing,0.5,0.5,"), "{csv}");
    assert_has(&run("fairdraw odds game.csv").out, "== wolf");
}

#[test]
fn a_path_is_not_a_product_where_tables_keep_in_step() {
    let turns = |a: &str, b: &str| {
        format!("kind = 'bag'\ngap = 1\nitems = ['{a}', '{b}']\nfirst = ['{a}']\n")
    };
    let lead = |name: &str| format!("[tables.{name}]\nkind = 'weighted'\nitems = ['shared']\n");
    let text = turns("left", "right")
        + &lead("left")
        + &lead("right")
        + "[tables.shared]\n"
        + &turns("x", "y");
    let spec = spec(&text);
    let odds =
        fairdraw_analysis::odds(&spec, &spec.randomizer(0), None, &Budget::default()).unwrap();
    assert_eq!(Vec::from_iter(odds.items[0].paths.iter().map(|path| path.overall)), [None, None]);
}

#[test]
fn analyze_gives_what_ask_gives() {
    let held = for_cases(150, |case| {
        let mut asker = Asker::new(case);
        let picture =
            case.model().analyze(&PictureOptions { curves: true, ..Default::default() }).unwrap();
        for item in &picture.items {
            asker.hold(item.rate.answer, &format!("rate({})", item.item));
        }
        for repeat in picture.repeat.iter() {
            asker.hold(repeat.answer, "repeat()");
        }
        for detail in &picture.details {
            let x = &detail.item;
            let drought = &detail.drought;
            let streak = &detail.streak;
            let wait = &detail.wait;
            let figures = [
                (detail.rate.answer, "rate(X)"),
                (drought.mean.answer, "mean(drought(X))"),
                (drought.sd.answer, "sd(drought(X))"),
                (drought.median.answer, "quantile(drought(X), 50%)"),
                (drought.p90.answer, "quantile(drought(X), 90%)"),
                (drought.p99.answer, "quantile(drought(X), 99%)"),
                (drought.max.answer, "max(drought(X))"),
                (streak.mean.answer, "mean(streak(X))"),
                (streak.at_least[0].answer, "P(streak(X) >= 2)"),
                (streak.at_least[1].answer, "P(streak(X) >= 3)"),
                (streak.at_least[2].answer, "P(streak(X) >= 4)"),
                (streak.max.answer, "max(streak(X))"),
                (wait.mean, "mean(wait(X))"),
                (wait.median, "quantile(wait(X), 50%)"),
                (wait.p99, "quantile(wait(X), 99%)"),
                (wait.max, "max(wait(X))"),
            ];
            for (figure, asked) in figures.into_iter() {
                asker.hold(figure, &asked.replace('X', x));
            }
            for tail in &drought.tail {
                asker.hold(tail.chance.answer, &format!("P(drought({x}) > {})", tail.over));
            }
            let curve = &detail.curves.as_ref().unwrap().by_draw;
            for &[draws, chance] in curve.iter().take(4) {
                let expected = asker.ask(&format!("P(wait({x}) <= {draws})"));
                assert!(
                    expected.is_none_or(|expected| is_close(chance, expected, 1e-8)),
                    "{x} of {case}"
                );
            }
        }
        if let Some(table) = &picture.transitions {
            for row in &table.rows {
                for (next, figure) in table.columns.iter().zip(&row.next) {
                    asker.hold(figure.answer, &format!("rate({next} after {})", row.after[0]));
                }
            }
        }
        asker.held
    });
    assert!(held.iter().sum::<usize>() > 10_000);
}

#[test]
fn what_is_simulated_is_never_called_the_same() {
    let out = shell("fairdraw compare tgm3 uniform; fairdraw analyze tgm3").out;
    assert_has(&out, "No rate clearly differs, but some are simulated");
    assert_has(&out, "No item's rate clearly differs from an equal share");
}
