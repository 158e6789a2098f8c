//! Rules with too many states to list. They are worked out at each draw, which therefore cannot be
//! checked beforehand, and must not fail.

use super::Rule;
use fairdraw::dice::Played;
use fairdraw::reduce::Hints;
use fairdraw::{Counted, Dice, Error, MAX_COUNTER, MAX_STATES, Ratio, Seed, Step};
use indexmap::IndexSet;
use std::sync::OnceLock;

/// The steps of the analysis that a draw is worth, for each expression.
const EXPRESSION_COST: usize = 150;
/// The draws in which the counters show how far they go, and how many times that they take to settle.
const TRIAL_DRAWS: usize = 5000;
const SPANS_TO_SETTLE: f64 = 50.0;

pub struct LiveRules {
    rule: Rule,
    items: Vec<String>,
    /// For each of the rule's items, its place among those above.
    entries: Vec<usize>,
    /// What comes when no outcome has any chance.
    last_resort: usize,
    settling: OnceLock<f64>,
}

impl LiveRules {
    pub(super) fn new(rule: Rule) -> Result<Self, Error> {
        let allowed = rule.excluded.iter().position(|&is_excluded| !is_excluded);
        let nothing_left = || Error::new("nothing is left to draw; give this table a fallback");
        let last_resort = rule.fallback.or(allowed).ok_or_else(nothing_left)?;
        let mut items = IndexSet::new();
        let entries = rule.items.iter().map(|item| items.insert_full(item.clone()).0).collect();
        let items = items.into_iter().collect();
        Ok(Self { rule, items, entries, last_resort, settling: OnceLock::new() })
    }

    /// A chance that is below 0, or that cannot be worked out, is 0.
    fn chances(&self, variables: &[i64]) -> Vec<Ratio> {
        let outcomes = &self.rule.outcomes;
        let mut chances = vec![Ratio::ZERO; outcomes.len()];
        for (chance, outcome) in chances.iter_mut().zip(outcomes) {
            let value = outcome.chance.as_ref().and_then(|formula| formula.value(variables).ok());
            *chance = value.unwrap_or_default().max(Ratio::ZERO);
        }
        if let Some(rest) = outcomes.iter().position(|outcome| outcome.chance.is_none()) {
            chances[rest] = (&Ratio::ONE - &chances.iter().sum()).max(Ratio::ZERO);
        }
        for (chance, _) in
            chances.iter_mut().zip(&self.rule.excluded).filter(|(_, is_excluded)| **is_excluded)
        {
            *chance = Ratio::ZERO;
        }
        chances
    }

    fn settling(&self) -> f64 {
        let mut dice = Played::new(Seed::from(0).generator());
        let mut counters = self.start();
        let mut span = 1;
        for _ in 0..TRIAL_DRAWS {
            self.step(&mut counters, &mut dice);
            let distances =
                counters.iter().zip(&self.rule.start).map(|(now, &start)| now.abs_diff(start));
            span = distances.fold(span, u64::max);
        }
        (SPANS_TO_SETTLE * span as f64).max(TRIAL_DRAWS as f64)
    }
}

fn within_limits(value: &Ratio) -> i64 {
    let most = Ratio::from(MAX_COUNTER);
    value.floor().clamp(-most.clone(), most).to_i64().expect("it is whole and small")
}

impl Step for LiveRules {
    type Item = String;
    type State = Vec<i64>;

    fn items(&self) -> &[String] {
        &self.items
    }

    fn start(&self) -> Vec<i64> {
        self.rule.start.clone()
    }

    /// The chances count as weights. A counter whose new value cannot be worked out keeps its old one.
    fn step(&self, counters: &mut Vec<i64>, dice: &mut impl Dice) -> usize {
        let variables = [&counters[..], &self.rule.inputs].concat();
        let outcome = Ratio::pick(&self.chances(&variables), dice).unwrap_or(self.last_resort);
        for (counter, formula) in
            self.rule.outcomes.get(outcome).into_iter().flat_map(|outcome| &outcome.set)
        {
            if let Ok(value) = formula.value(&variables) {
                counters[*counter] = within_limits(&value);
            }
        }
        self.entries[outcome]
    }

    fn hints(&self, _: &Vec<i64>) -> Hints {
        let outcomes = &self.rule.outcomes;
        let sets = outcomes.iter().map(|outcome| outcome.set.len()).fold(0, usize::max);
        Hints {
            settling: Some(*self.settling.get_or_init(|| self.settling())),
            states: MAX_STATES as f64,
            cost: EXPRESSION_COST * (outcomes.len() + sets),
            ..Hints::default()
        }
    }
}

impl Counted for LiveRules {
    const SAVED_AS: &'static str = "rules";

    fn counters(&self, values: &Vec<i64>) -> Vec<(String, i64)> {
        self.rule.counters.iter().cloned().zip(values.iter().copied()).collect()
    }

    fn state(&self, values: &[i64]) -> Option<Vec<i64>> {
        Some(values.iter().map(|&value| within_limits(&value.into())).collect())
    }
}
