//! Every shortcut, fall-back and interval, against the plain chain.

use crate::random_specs::{Case, for_cases};
use crate::*;
use fairdraw::chance::{FAINTEST, NEARLY_SURE};
use fairdraw_analysis::{Answer, PictureOptions, Progress, Shortcut};

/// Set FAIRDRAW_CASES for a longer run.
fn count(usual: usize) -> usize {
    std::env::var("FAIRDRAW_CASES").map_or(usual, |cases| cases.parse().unwrap())
}

fn budget(seconds: f64, without: &[Shortcut]) -> Budget {
    without.iter().copied().fold(Budget::of_seconds(seconds).unwrap(), Budget::without)
}

/// Both are 0, or 1, or undefined; or neither is, and they agree as far as digits are promised.
#[track_caller]
fn assert_same(found: Answer, expected: Answer, question: &str, case: &Case) {
    let [a, b] = [found, expected].map(|answer| answer.value.unwrap_or(f64::NAN));
    let is_chance = ["rate", "repeat", "P"].iter().any(|name| question.starts_with(name));
    // Where the budget is too small to tell whether something is possible, its chance is kept off 0.
    if [(FAINTEST, 0.0), (NEARLY_SURE, 1.0)].contains(&(a, b)) {
        return;
    }
    let are_faint = a.min(b) > 0.0 && a.max(b) < 1e-300;
    let agree = (are_faint || is_close(a, b, 2e-9)) && (!is_chance || (a == 1.0) == (b == 1.0));
    assert!(agree, "{question} is {a:e}, not {b:e}, for\n{case}");
}

fn solved(model: &Model, question: &str) -> Option<Answer> {
    model.ask_exactly(question).unwrap()
}

/// Holds each answer to those with one shortcut off, and to the plain chain's. Returns how many
/// the plain chain could give.
pub fn compare_shortcuts(case: &Case) -> usize {
    // The budget is small, as the plain way to a far tail has no end.
    let with = |without: &[Shortcut]| case.model().with_budget(&budget(0.01, without));
    let one_off = Shortcut::ALL.map(|shortcut| with(&[shortcut]));
    let usual = case.model();
    let plain = with(&Shortcut::ALL);
    let mut compared = 0;
    for question in &case.questions() {
        let Some(expected) = solved(&usual, question) else { continue };
        for found in one_off.iter().filter_map(|model| solved(model, question)) {
            assert_same(found, expected, question, case);
        }
        if let Some(found) = solved(&plain, question) {
            assert_same(found, expected, question, case);
            compared += 1;
        }
    }
    compared
}

#[test]
fn each_shortcut_leaves_the_answers_as_they_are() {
    let tallies = for_cases(count(150), |case| (compare_shortcuts(case), case.questions().len()));
    let (compared, all) = tallies.iter().fold((0, 0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
    assert!(compared * 10 >= all * 9, "only {compared} of {all} had a plain answer");
}

#[test]
fn a_cut_tail_leaves_the_answers_as_they_are() {
    let prd = model("kind = 'prd'\nchance = '0.2%'");
    let uncut = prd.with_budget(&budget(1.0, &[Shortcut::CutTail]));
    for question in ["sd(drought(hit))", "P(wait(hit) > 14000)", "rate(hit after miss)"] {
        assert_answer(&prd, question, exact(&uncut, question));
    }
}

/// How many intervals there were, and how many held the truth.
#[derive(Clone, Copy, Debug, Default)]
struct Coverage {
    intervals: usize,
    held: usize,
}

impl Coverage {
    fn add(&mut self, answer: Answer, truth: Option<f64>) {
        if let (Some([low, high]), Some(truth)) = (answer.interval, truth) {
            self.intervals += 1;
            self.held += usize::from((low * (1.0 - 1e-9)..=high * (1.0 + 1e-9)).contains(&truth));
        }
    }

    #[track_caller]
    fn assert_95(all: impl IntoIterator<Item = Self>, what: &str) {
        let add =
            |a: Self, b: Self| Self { intervals: a.intervals + b.intervals, held: a.held + b.held };
        let Self { intervals, held } = all.into_iter().fold(Self::default(), add);
        println!("{what}: {held} of {intervals}");
        assert!(intervals >= 300 && held * 100 >= intervals * 95, "{what}: {held} of {intervals}");
    }
}

/// A wait that may never end is given up on, but only after millions of draws.
fn takes_long_to_simulate(model: &Model, question: &str) -> bool {
    let Some((_, quantity)) = question.split_once('(') else { return false };
    let mut depth = 0;
    let ends = |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth < 0 || (depth == 0 && ",=>".contains(c))
    };
    let quantity = quantity.split(ends).next().unwrap();
    let is_open_ended =
        ["wait", "collect", "drought", "streak"].iter().any(|q| quantity.starts_with(q));
    let mean = || solved(model, &format!("mean({quantity})"))?.value;
    is_open_ended && mean().is_none_or(|mean| mean > 300.0)
}

#[test]
fn under_a_tiny_budget_answers_are_right_or_simulated_with_true_intervals() {
    const FIGURES: [&str; 5] = ["rate", "mean", "sd", "P", "quantile"];
    let coverages = for_cases(count(120), |case| {
        let usual = case.model();
        let starved = [3e-5, 3e-6].map(|seconds| usual.with_budget(&budget(seconds, &[])));
        let penniless = usual.with_budget(&budget(0.0, &Shortcut::ALL));
        let mut coverage = [Coverage::default(); FIGURES.len()];
        for question in case.questions() {
            let Some(expected) = solved(&usual, &question) else { continue };
            for found in starved.iter().filter_map(|model| solved(model, &question)) {
                assert_same(found, expected, &question, case);
            }
            if takes_long_to_simulate(&usual, &question) {
                continue;
            }
            let answer = penniless.ask(&question).unwrap();
            let question = question.replace("mode", "quantile");
            match FIGURES.iter().position(|figure| question.starts_with(figure)) {
                _ if answer.is_exact() => assert_same(answer, expected, &question, case),
                Some(figure) => coverage[figure].add(answer, expected.value),
                None => assert!(question == "repeat()" || answer.value.is_none(), "{question}"),
            }
        }
        coverage
    });
    for (place, figure) in FIGURES.iter().enumerate() {
        Coverage::assert_95(coverages.iter().map(|coverage| coverage[place]), figure);
    }
}

#[test]
fn the_intervals_of_simulate_hold_the_exact_figures() {
    for draws in [3_000, 200_000] {
        let coverages = for_cases(count(200), |case| {
            let options = PictureOptions::default();
            let seed = (case.spec.text().len() as u64).into();
            let picture =
                case.model().simulate(draws, seed, &options, &Progress::default()).unwrap();
            let mut coverage = Coverage::default();
            let cells =
                picture.transitions.iter().flat_map(|table| &table.rows).flat_map(|row| &row.next);
            let details = picture.details.iter().flat_map(|detail| {
                let drought = &detail.drought;
                let streak = &detail.streak;
                [
                    &detail.rate,
                    &drought.mean,
                    &drought.sd,
                    &drought.p90,
                    &streak.mean,
                    &streak.at_least[0],
                ]
            });
            for figure in details.chain(cells).chain(&picture.repeat) {
                coverage.add(figure.counted.unwrap(), figure.answer.value);
            }
            coverage
        });
        Coverage::assert_95(coverages, "simulate");
    }
}
