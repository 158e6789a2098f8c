//! The settings of the inputs, sorted into those that make no difference from each other.
//!
//! Inputs act only through formulas. So a gate on a level of 1 to 60 gives two cases, and an input
//! that no formula uses gives one.

use crate::Input;
use crate::build::InputUse;
use crate::expression::Formula;
use fairdraw::{Ratio, Setting};
use indexmap::IndexMap;
use std::collections::BTreeMap;

/// The most cases that are listed.
pub const MAX_CASES: usize = 10_000;
/// The most times that formulas are worked out, to sort settings into cases.
const MAX_EVALUATIONS: usize = 4_000_000;
/// Past those, the most values of each input that are tried.
const MAX_ALONG: usize = 300;

/// The least and the most of each input.
pub type Spans = BTreeMap<String, [i64; 2]>;

/// How something depends on the inputs of its spec.
#[derive(Clone, Debug)]
pub struct Dependence<'a> {
    declared: &'a BTreeMap<String, Input>,
    formulas: Vec<&'a Formula>,
    /// Positions among those declared.
    used: Vec<usize>,
    /// Whether the inputs count by their own values, as they must where a plan changes some.
    pub(crate) is_by_input: bool,
}

/// Settings that all come to the same.
#[derive(Clone, Debug)]
pub struct Case {
    /// One of them.
    pub setting: Setting,
    /// Over all of them.
    pub spans: Spans,
}

/// Every way in which some things can differ with their inputs.
#[derive(Clone, Debug)]
pub struct Cases {
    /// Those at the ends of the ranges come first.
    pub list: Vec<Case>,
    /// The inputs that were varied.
    pub ranges: Spans,
    /// How many settings the cases stand for.
    pub settings: usize,
    /// If not, there are too many, and the list has only the ends of the ranges, and each input by itself.
    pub is_every: bool,
}

impl PartialEq for Dependence<'_> {
    fn eq(&self, other: &Self) -> bool {
        let address = |formula: &&Formula| std::ptr::from_ref(*formula);
        self.is_by_input == other.is_by_input
            && self.formulas.iter().map(address).eq(other.formulas.iter().map(address))
    }
}

impl<'a> Dependence<'a> {
    pub(crate) fn new(
        declared: &'a BTreeMap<String, Input>,
        uses: impl Iterator<Item = &'a InputUse>,
    ) -> Self {
        let formulas = Vec::from_iter(uses.map(|used| &used.formula));
        let is_used = |&input: &usize| formulas.iter().any(|formula| formula.uses(input));
        Self {
            declared,
            used: (0..declared.len()).filter(is_used).collect(),
            formulas,
            is_by_input: false,
        }
    }

    /// The inputs that it uses.
    pub fn inputs(&self) -> BTreeMap<&'a str, Input> {
        let used = self.declared.iter().enumerate().filter(|(place, _)| self.used.contains(place));
        used.map(|(_, (name, input))| (name.as_str(), *input)).collect()
    }

    /// Adds what the formulas come to. Dice have no one value, so their inputs stand in for them.
    fn add_values(&self, setting: &Setting, values: &mut Vec<Option<Ratio>>) {
        let value = |(name, input): (&String, &Input)| {
            setting.inputs.get(name).copied().unwrap_or(input.default)
        };
        let inputs = Vec::from_iter(self.declared.iter().map(value));
        for formula in &self.formulas {
            if self.is_by_input || formula.has_dice() {
                let used = self.used.iter().filter(|&&input| formula.uses(input));
                values.extend(used.map(|&input| Some(inputs[input].into())));
            } else {
                values.push(formula.value(&inputs).ok());
            }
        }
    }
}

impl Cases {
    /// Over the inputs that `fixed` leaves free, as far as all that use one allow its values.
    pub fn of(dependences: &[Dependence], fixed: &Setting) -> Self {
        let mut ranges = Spans::new();
        let mut corners = vec![fixed.clone()];
        let inputs = dependences.iter().flat_map(Dependence::inputs);
        for (name, input) in inputs.filter(|(name, _)| !fixed.inputs.contains_key(*name)) {
            let [least, most] = ranges.entry(name.into()).or_insert([input.min, input.max]);
            *least = input.min.max(*least);
            *most = input.max.min(*most);
            corners[0].inputs.entry(name.into()).or_insert(input.default);
        }
        if ranges.values().any(|[least, most]| least > most) {
            return Self { list: Vec::new(), ranges, settings: 0, is_every: false };
        }
        for (name, [least, most]) in &ranges {
            corners[0].inputs.entry(name.clone()).and_modify(|at| *at = (*at).clamp(*least, *most));
        }
        corners.extend(ends(&corners[0], &ranges));

        let sizes = ranges.values().map(|[least, most]| least.abs_diff(*most) as usize + 1);
        let settings = sizes.fold(1, usize::saturating_mul);
        let formulas: usize = dependences.iter().map(|each| each.formulas.len()).sum();
        if settings == 1 || settings.saturating_mul(formulas) <= MAX_EVALUATIONS {
            let every = (0..settings).map(|number| numbered(number, fixed, &ranges));
            if let Some(list) = sorted(corners.iter().cloned().chain(every), dependences, &ranges) {
                return Self { list, ranges, settings, is_every: true };
            }
        }
        let lines = along_each(&corners[0], &ranges);
        let list = sorted(corners.into_iter().chain(lines).take(MAX_CASES), dependences, &ranges);
        let list = list.expect("there are no more cases than settings");
        Self { settings: list.len(), list, ranges, is_every: false }
    }
}

/// `usual`, with inputs at the ends of their ranges: one at a time, and all together.
fn ends(usual: &Setting, ranges: &Spans) -> Vec<Setting> {
    let mut settings = Vec::new();
    for end in [0, 1] {
        let mut all = usual.clone();
        for (name, range) in ranges {
            let mut one = usual.clone();
            one.inputs.insert(name.clone(), range[end]);
            all.inputs.insert(name.clone(), range[end]);
            settings.push(one);
        }
        settings.push(all);
    }
    settings
}

/// `usual`, with one input at a time going along its range.
fn along_each(usual: &Setting, ranges: &Spans) -> Vec<Setting> {
    let mut settings = Vec::new();
    for (name, &[least, most]) in ranges {
        let stride = (least.abs_diff(most) as usize).div_ceil(MAX_ALONG).max(1);
        for value in (least..most).step_by(stride) {
            let mut setting = usual.clone();
            setting.inputs.insert(name.clone(), value);
            settings.push(setting);
        }
    }
    settings
}

/// The setting with this place among all combinations.
fn numbered(mut number: usize, fixed: &Setting, ranges: &Spans) -> Setting {
    let mut setting = fixed.clone();
    for (name, &[least, most]) in ranges.iter().rev() {
        let size = least.abs_diff(most) as usize + 1;
        setting.inputs.insert(name.clone(), least + (number % size) as i64);
        number /= size;
    }
    setting
}

/// `None` if there are too many cases.
fn sorted(
    settings: impl Iterator<Item = Setting>,
    dependences: &[Dependence],
    ranges: &Spans,
) -> Option<Vec<Case>> {
    let mut cases = IndexMap::<Vec<Option<Ratio>>, Case>::new();
    for setting in settings {
        let mut values = Vec::new();
        for dependence in dependences {
            dependence.add_values(&setting, &mut values);
        }
        let case = cases.entry(values).or_insert_with(|| Case {
            spans: ranges.keys().map(|name| (name.clone(), [setting.inputs[name]; 2])).collect(),
            setting: setting.clone(),
        });
        for (name, [least, most]) in &mut case.spans {
            *least = setting.inputs[name].min(*least);
            *most = setting.inputs[name].max(*most);
        }
        if cases.len() > MAX_CASES {
            return None;
        }
    }
    Some(cases.into_values().collect())
}
