use crate::audit::log::{Log, Vocabulary, in_log};
use crate::solver::chain::{Chain, Exact};
use crate::solver::model::Labelling;
use crate::solver::source::Sampler;
use crate::{Error, Model};
use fairdraw::reduce::Labels;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Every run begins by following all the states at once, so the chain is kept smaller than usual.
const SHARE_OF_STATES: usize = 10;

/// What a log can show of a draw: the first table on its way that the log names, or else its item.
pub struct Classes<'a> {
    pub model: &'a Model,
    /// Places in the model's names.
    places: Vec<usize>,
    /// The class of each of the log's values.
    pub of_value: Vec<u32>,
}

fn outermost(model: &Model, labelling: &[(usize, u32)]) -> Labels {
    Labels {
        combine: |outer, inner| if outer == 0 { inner } else { outer },
        ..model.labels(labelling)
    }
}

/// The names that can be a draw's class, in a log that has those in `seen`.
fn visible(model: &Model, seen: &[usize]) -> Vec<usize> {
    let items = 0..model.item_count();
    let tables: BTreeSet<usize> =
        seen.iter().copied().filter(|name| !items.contains(name)).collect();
    if tables.is_empty() {
        return items.collect();
    }
    let labelling: Labelling =
        items.clone().chain(tables).map(|name| (name, name as u32 + 1)).collect();
    let Some(lumped) = model.source.lumped(&outermost(model, &labelling)) else {
        return items.collect();
    };
    let mut open = vec![lumped.root];
    let mut met = BTreeSet::new();
    while let Some(target) = open.pop() {
        if met.insert(target) && target.label == 0 {
            open.extend(lumped.onward(target.next));
        }
    }
    let mut names: Vec<usize> =
        met.iter().filter_map(|target| (target.label as usize).checked_sub(1)).collect();
    names.dedup();
    names
}

impl Model {
    /// A log lists one thing for each roll, which leaves no way to tell where a drop of any size ends.
    pub(super) fn check_auditable(&self) -> Result<(), Error> {
        self.names.check_distinct()?;
        match &self.drop {
            Some((_, drop)) if !drop.is_fixed => Err(Error::new(format!(
                "the drop {:?} cannot be audited, as its rolls do not each give just one thing",
                drop.name
            ))),
            _ => Ok(()),
        }
    }
}

impl<'a> Classes<'a> {
    pub fn new(model: &'a Model, log: &Log) -> Result<Self, Error> {
        model.check_auditable()?;
        let vocabulary = Vocabulary::new(&model.names);
        let fault = |row: u64, problem: String| {
            in_log(log.name(), Error::new(format!("row {row}: {problem}")))
        };
        let place = |(value, row)| {
            vocabulary.place(value).ok_or_else(|| fault(row, vocabulary.complaint(value)))
        };
        let seen: Vec<usize> = log.values().map(place).collect::<Result<_, _>>()?;

        let places = visible(model, &seen);
        let class = |(place, (value, row)): (&usize, (&str, u64))| {
            let hidden = || {
                format!(
                    "{value:?} only comes from a table that the log also names; record one or the other"
                )
            };
            places.binary_search(place).map(|class| class as u32).map_err(|_| fault(row, hidden()))
        };
        let of_value = seen.iter().zip(log.values()).map(class).collect::<Result<_, _>>()?;
        Ok(Self { model, places, of_value })
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn name(&self, class: usize) -> &str {
        &self.model.names.all()[self.places[class]]
    }

    pub fn names_tables(&self) -> bool {
        self.places.last() >= Some(&self.model.names.items().len())
    }

    /// Class c has label c + 1.
    pub fn labelling(&self) -> Labelling {
        self.places.iter().copied().zip(1..).collect()
    }

    pub fn sampler(&self) -> Sampler<'a> {
        Sampler::Walk(self.model.source.walk(outermost(self.model, &self.labelling())))
    }

    fn chain(&self, labelling: Labelling, label: impl Fn(u32) -> u32) -> Exact<Arc<Chain>> {
        let explore = || {
            let budget = &self.model.budget;
            let states = budget.states() / SHARE_OF_STATES;
            let labels = outermost(self.model, &labelling);
            let rolls = self.model.source.walk(labels).explore(states, &budget.part(0.5))?;
            Ok(rolls.relabelled(|step| label(rolls.gift(step).label)).into())
        };
        self.model.attachment::<super::Caches>().chains.get(labelling.clone(), explore)
    }

    /// Its labels are the classes.
    pub fn whole_chain(&self) -> Exact<Arc<Chain>> {
        self.chain(self.labelling(), |label| label - 1)
    }

    /// One class has label 1, and all others 0.
    pub fn single_chain(&self, class: usize) -> Exact<Arc<Chain>> {
        // A table hides what it gives, and a drop's roll in which nothing has a label is left out.
        let is_needed =
            |&place: &usize| self.model.drop.is_some() || place >= self.model.item_count();
        let others = self
            .places
            .iter()
            .copied()
            .filter(is_needed)
            .filter(|&place| place != self.places[class]);
        let mut labelling: Labelling = others.map(|place| (place, 2)).collect();
        labelling.push((self.places[class], 1));
        self.chain(self.model.canonical(&labelling), |label| label & 1)
    }

    /// The classes, those that the rule gives most often first. Choosing by the log would bias the tests.
    pub fn commonest(&self) -> Vec<usize> {
        let rate = |class: usize| {
            let shares = self.model.hints.shares.as_ref();
            shares.and_then(|shares| shares.get(self.places[class]).copied()).unwrap_or(1.0)
        };
        let mut classes: Vec<usize> = (0..self.len()).collect();
        classes.sort_by(|&a, &b| rate(b).total_cmp(&rate(a)));
        classes
    }
}
