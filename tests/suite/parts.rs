//! `check` and `compare` work on parts of a spec, and on some of its settings. Here they are held
//! to the whole spec, at every setting.

use crate::random_specs::{Case, cases, for_cases};
use crate::*;
use fairdraw::Setting;
use fairdraw_analysis::{Measure, PictureOptions, Progress, Situation, Standing};

const LUCKS: [i64; 3] = [0, 1, 2];

/// One for each luck, unless the spec refuses some.
fn models(spec: &Spec, drop: Option<&str>) -> Option<Vec<Model>> {
    let model = |luck: i64| {
        let setting = Setting { inputs: [("luck".into(), luck)].into(), ..Setting::default() };
        let situation = Situation { setting, drop: drop.map(Into::into), save: None };
        Model::of(spec, &situation, &Budget::default()).ok()
    };
    LUCKS.map(model).into_iter().collect()
}

/// Promises just outside each question's least and greatest answers, and whether each should hold.
fn promises(case: &Case, models: &[Model]) -> Vec<(String, bool)> {
    let mut promises = Vec::new();
    for question in case.questions().iter().step_by(3) {
        let answers = models.iter().map(|model| model.ask_exactly(question).unwrap()?.value);
        let Some(answers) = answers.collect::<Option<Vec<f64>>>() else { continue };
        let least = answers.iter().copied().fold(f64::INFINITY, f64::min);
        let most = answers.iter().copied().fold(0.0, f64::max);
        for (relation, end, outward) in [(">=", least, -1e-4), ("<=", most, 1e-4)] {
            for (bound, holds) in [(end + outward, true), (end - outward, false)] {
                let is_chance = question.starts_with(['P', 'r']);
                if bound < 1e6 && (!is_chance || (0.0..1.0).contains(&bound)) {
                    promises.push((format!("{question} {relation} {bound:.7}"), holds));
                }
            }
        }
    }
    promises
}

#[test]
fn check_finds_the_worst_of_every_setting() {
    let checked = for_cases(120, |case| {
        let Some(models) = models(&case.spec, case.drop) else { return 0 };
        let (texts, expected): (Vec<String>, Vec<bool>) =
            promises(case, &models).into_iter().unzip();
        let spec = Spec::parse(&format!("promises = {texts:?}\n{}", case.spec.text())).unwrap();
        let situation = Situation { drop: case.drop.map(Into::into), ..Situation::default() };
        let check =
            fairdraw_analysis::check(&spec, &situation, &Budget::default(), &Progress::default());
        for (promise, holds) in check.unwrap().promises.iter().zip(expected) {
            let due = if holds { Standing::Proved } else { Standing::Broken };
            assert_eq!(promise.status, due, "{} of {case}", promise.promise);
        }
        texts.len()
    });
    assert!(checked.iter().sum::<usize>() > 5000);
}

#[test]
fn compare_finds_what_differs_at_any_setting() {
    let specs: Vec<Spec> = cases(240).map(|case| case.spec).collect();
    let mut compared = 0;
    for pair in specs.chunks(2) {
        let has_drops = pair.iter().all(|spec| spec.tree().drop_named("loot").is_some());
        let drop = has_drops.then_some("loot");
        let (Some(old), Some(new)) = (models(&pair[0], drop), models(&pair[1], drop)) else {
            continue;
        };
        let situation = Situation { drop: drop.map(Into::into), ..Situation::default() };
        let options = PictureOptions::default();
        let comparison = fairdraw_analysis::compare(
            &[&pair[0], &pair[1]],
            &situation,
            &options,
            &Budget::default(),
        );
        let comparison = comparison.unwrap();
        let is_blank = |item: &str| {
            has_drops && item == "c" && pair.iter().any(|spec| spec.names().blank().is_some())
        };
        for item in comparison.items.iter().filter(|item| !is_blank(&item.item)) {
            let name = &item.item;
            let ask = |models: &[Model], question: &str, absent: f64| {
                let of = |model: &Model| match model.names().get(name) {
                    Some(_) => exact(model, &question.replace('X', name)),
                    None => absent,
                };
                Vec::from_iter(models.iter().map(of))
            };
            let [was, now] = [&old, &new].map(|models| ask(models, "rate(X)", 0.0));
            let [could, can] = [&old, &new].map(|models| {
                Vec::from_iter(
                    ask(models, "min(wait(X))", f64::INFINITY).into_iter().map(f64::is_finite),
                )
            });
            assert!(
                is_close(item.rates[0].unwrap(), was[0], 2e-9)
                    && is_close(item.rates[1].unwrap(), now[0], 2e-9)
            );
            let (ever_could, ever_can) = (could.contains(&true), can.contains(&true));
            assert_eq!(comparison.became_impossible[1].contains(name), ever_could && !ever_can);
            assert_eq!(comparison.became_possible[1].contains(name), ever_can && !ever_could);

            let differs =
                |&luck: &usize| could[luck] != can[luck] || !is_close(was[luck], now[luck], 4e-9);
            let differing = Vec::from_iter((0..LUCKS.len()).filter(differs));
            assert_eq!(
                item.changed,
                !differing.is_empty(),
                "{name}:\n{}\n{}",
                pair[0].text(),
                pair[1].text()
            );
            let is_this = |change: &&fairdraw_analysis::Difference| {
                change.measure == Measure::Rate
                    && change.item.as_ref() == Some(name)
                    && change.drop.as_deref() == drop
            };
            if let Some(change) = comparison.changes.iter().find(is_this) {
                let span = [differing[0], differing[differing.len() - 1]].map(|luck| luck as i64);
                assert_eq!(change.only_with.get("luck").copied().unwrap_or([0, 2]), span);
            }
            compared += 1;
        }
    }
    assert!(compared > 300, "{compared}");
}
