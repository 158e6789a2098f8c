mod live;

use super::{Example, Kind};
use crate::build::Context;
use crate::expression::Formula;
use crate::inputs::{check_name, combinations};
use crate::keys::{Chance, Name, Whole, keys};
use crate::text::advice;
use fairdraw::{Counters, Error, MAX_COUNTER, Move, Ratio, Rules, Table};
use live::LiveRules;
use std::collections::BTreeMap;

/// The most combinations of inputs over which the counters' values are followed.
const MAX_SETTINGS: usize = 1_000;
/// The most times that the outcomes are worked out for that. It bears on the draws, so no budget may move it.
const MAX_EVALUATIONS: usize = 1_000_000;

/// A counter that has come this far from its start is looked at for whether anything would stop it.
const FAR: u64 = 10_000;

keys! {
    /// A custom rule over counters.
    pub struct Keys {
        /// Each counter's starting value.
        #[serde(default)]
        pub counters: BTreeMap<String, i64>,
        pub outcomes: Vec<OutcomeKeys>,
        /// What comes when nothing else can.
        pub fallback: Option<Name>,
    }

    pub struct OutcomeKeys {
        pub item: Name,
        /// An expression over the counters, or "rest".
        pub chance: Chance,
        /// New values, as expressions over the old counters.
        #[serde(default)]
        pub set: BTreeMap<String, Whole>,
    }
}

/// An outcome's expressions, over the counters and then the inputs.
struct Outcome {
    /// `None` is the rest.
    chance: Option<Formula>,
    set: Vec<(usize, Formula)>,
}

/// The rule under one setting.
struct Rule {
    outcomes: Vec<Outcome>,
    /// One for each outcome, and then any fallback.
    items: Vec<String>,
    excluded: Vec<bool>,
    fallback: Option<usize>,
    counters: Vec<String>,
    start: Vec<i64>,
    inputs: Vec<i64>,
}

impl Kind for Keys {
    const EXAMPLES: &[Example] = &[Example {
        keys: "counters = { n = 1 }\nfallback = 'c'\noutcomes = [
            { item = 'a', chance = 'n / 4', set = { n = 0 } },
            { item = 'b', chance = 'rest', set = { n = 'n + 1' } }]",
        pin: 556_616_585,
    }];

    fn build(&self, context: &mut Context) -> Result<Table<String>, Error> {
        let mut counters = self.counters(context).map_err(|error| error.under("counters"))?;
        let variables = [&counters.names[..], &context.input_names].concat();
        let mut outcomes: Vec<Outcome> = Vec::new();
        for (number, outcome) in self.outcomes.iter().enumerate() {
            let has_rest = outcomes.iter().any(|outcome| outcome.chance.is_none());
            let outcome = compile(outcome, &variables, counters.names.len(), has_rest);
            outcomes.push(outcome.map_err(|error| error.under(number).under("outcomes"))?);
        }
        for input in 0..context.input_names.len() {
            if uses(&outcomes, counters.names.len() + input) {
                context.noted(Formula::Variable(input));
            }
        }
        let names = self.outcomes.iter().map(|outcome| &outcome.item).chain(&self.fallback);
        let items: Vec<String> = names.map(|name| context.entry(name.text())).collect();
        let rule = Rule {
            excluded: items.iter().map(|item| context.excludes(item)).collect(),
            fallback: self.fallback.as_ref().map(|_| outcomes.len()),
            inputs: context.input_values.clone(),
            start: counters.starts[0].clone(),
            counters: counters.names.clone(),
            outcomes,
            items,
        };
        counters.starts = match context.by_default {
            Some(Table::Rules(rules)) => rules.reachable().to_vec(),
            Some(_) => return Ok(LiveRules::new(rule)?.into()),
            None => reachable_as_inputs_change(context, &counters, &rule.outcomes),
        };

        let mut latest = Vec::new();
        let rules = Rules::if_small(counters, rule.items.clone(), |values| {
            values.clone_into(&mut latest);
            rule.moves(values)
        })?;
        match rules {
            Some(rules) => Ok(rules.into()),
            None => {
                rule.check_capped(&latest)?;
                Ok(LiveRules::new(rule)?.into())
            }
        }
    }
}

impl Rule {
    fn moves(&self, values: &[i64]) -> Result<Vec<Move>, Error> {
        let moves = moves(&self.outcomes, &self.counters, values, &self.inputs)?;
        without(moves, &self.excluded, self.fallback, values)
    }

    /// Refuses a counter that has come far by `values`, and would go on growing however big it got.
    fn check_capped(&self, values: &[i64]) -> Result<(), Error> {
        for (counter, (&value, &start)) in values.iter().zip(&self.start).enumerate() {
            let mut furthest = values.to_vec();
            furthest[counter] = if value > start { MAX_COUNTER } else { -MAX_COUNTER };
            let grows = |step: &Move| step.counters[counter].unsigned_abs() > MAX_COUNTER as u64;
            if value.abs_diff(start) >= FAR
                && self.moves(&furthest).is_ok_and(|moves| moves.iter().any(grows))
            {
                let name = &self.counters[counter];
                let problem = format!(
                    "when {name} = {value}, the counters are still growing; cap them, as in min({name} + 1, 100)"
                );
                return Err(Error::at(name, problem).under("counters"));
            }
        }
        Ok(())
    }
}

impl Keys {
    fn counters(&self, context: &Context) -> Result<Counters, Error> {
        for name in self.counters.keys() {
            if context.inputs.contains_key(name) {
                return Err(Error::at(name, "an input has this name"));
            }
            check_name(name)?;
        }
        Ok(Counters::new(self.counters.clone()))
    }
}

fn uses(outcomes: &[Outcome], variable: usize) -> bool {
    outcomes.iter().any(|outcome| {
        let sets = outcome.set.iter().map(|(_, formula)| formula);
        outcome.chance.iter().chain(sets).any(|formula| formula.uses(variable))
    })
}

/// Counts carry over when an input changes, so each setting must handle what any other can leave.
/// Where there are too many to follow, a count moves to the nearest that the new setting reaches.
fn reachable_as_inputs_change(
    context: &Context,
    counters: &Counters,
    outcomes: &[Outcome],
) -> Vec<Vec<i64>> {
    let used = |input: usize| uses(outcomes, counters.names.len() + input);
    let ranges = context.inputs.values().enumerate().map(|(number, input)| {
        if used(number) { input.min..=input.max } else { input.default..=input.default }
    });
    let settings = combinations(ranges, MAX_SETTINGS).filter(|settings| settings.len() > 1);
    let Some(settings) = settings else { return counters.starts.clone() };

    let mut found = indexmap::IndexSet::from([counters.starts[0].clone()]);
    for next in 0..MAX_EVALUATIONS / settings.len() {
        let Some(values) = found.get_index(next).cloned() else {
            return found.into_iter().collect();
        };
        // A setting that fails here is refused when the game asks for it.
        let steps =
            settings.iter().flat_map(|inputs| moves(outcomes, &counters.names, &values, inputs));
        found.extend(
            steps.flatten().filter(|step| step.chance > Ratio::ZERO).map(|step| step.counters),
        );
    }
    counters.starts.clone()
}

fn compile(
    spec: &OutcomeKeys,
    variables: &[String],
    counters: usize,
    has_rest: bool,
) -> Result<Outcome, Error> {
    let chance = spec.chance.text().and_then(|text| match text.as_str() {
        "rest" if has_rest => Err(Error::new("only one outcome can be \"rest\"")),
        "rest" => Ok(None),
        text => Formula::parse(text, variables).map(Some),
    });
    let set = spec.set.iter().map(|(name, term)| {
        let known = &variables[..counters];
        let unknown =
            || Error::new(format!("there is no counter {name:?}; {}", advice(name, known)));
        let counter = known.iter().position(|known| known == name).ok_or_else(unknown);
        let pair =
            counter.and_then(|counter| Ok((counter, Formula::parse(&term.0.text(), variables)?)));
        pair.map_err(|error| error.under(name).under("set"))
    });
    Ok(Outcome {
        chance: chance.map_err(|e| e.under("chance"))?,
        set: set.collect::<Result<_, _>>()?,
    })
}

fn moves(
    outcomes: &[Outcome],
    names: &[String],
    counters: &[i64],
    inputs: &[i64],
) -> Result<Vec<Move>, Error> {
    let variables = [counters, inputs].concat();
    let place = |number: usize, error: Error| error.under(number).under("outcomes");
    let mut chances = Vec::new();
    for (number, outcome) in outcomes.iter().enumerate() {
        let chance = outcome.chance.as_ref().map(|chance| chance.value(&variables)).transpose();
        chances.push(chance.map_err(|error| place(number, error.under("chance")))?);
    }
    let rest = (&Ratio::ONE - &chances.iter().flatten().sum()).max(Ratio::ZERO);
    let step = |(outcome, (Outcome { set, .. }, chance)): (usize, (&Outcome, Option<Ratio>))| {
        let chance = chance.unwrap_or_else(|| rest.clone());
        let mut counters = counters.to_vec();
        for (counter, formula) in set.iter().filter(|_| chance > Ratio::ZERO) {
            let value = formula.value(&variables).and_then(whole);
            counters[*counter] =
                value.map_err(|e| place(outcome, e.under(&names[*counter]).under("set")))?;
        }
        Ok(Move { outcome, chance, counters })
    };
    outcomes.iter().zip(chances).enumerate().map(step).collect()
}

fn whole(value: Ratio) -> Result<i64, Error> {
    value.to_i64().ok_or_else(|| {
        if value == value.floor() {
            Error::new("this counter keeps growing; cap it, as in min(n + 1, 100)")
        } else {
            Error::new(format!("this gives {value}, but counters are whole; use floor(...)"))
        }
    })
}

/// Shares the chances of excluded outcomes among the others.
fn without(
    mut moves: Vec<Move>,
    excluded: &[bool],
    fallback: Option<usize>,
    counters: &[i64],
) -> Result<Vec<Move>, Error> {
    if !excluded.contains(&true) {
        return Ok(moves);
    }
    moves.retain(|step| !excluded[step.outcome]);
    let left: Ratio = moves.iter().map(|step| &step.chance).sum();
    let Some(scale) = Ratio::ONE.checked_div(&left) else {
        let outcome =
            fallback.ok_or(Error::new("nothing is left to draw; give this table a fallback"))?;
        return Ok(vec![Move { outcome, chance: Ratio::ONE, counters: counters.to_vec() }]);
    };
    for step in &mut moves {
        step.chance = &step.chance * &scale;
    }
    Ok(moves)
}
