//! What a log can show of a draw or a thing, and the chains that tell those apart.

use super::view::{Focus, Outcomes, View};
use super::{Caches, Drawn, Event};
use crate::audit::log::{Form, Log, Vocabulary, in_log};
use crate::solver::chain::{Chain, Exact, Fold, Union};
use crate::solver::model::Labelling;
use crate::solver::source::Sampler;
use crate::solver::switching::{reshaped_table, switched};
use crate::{Error, Model};
use fairdraw::reduce::Labels;
use fairdraw_spec::Player;
use fairdraw_spec::flags::flag;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Every run begins by following all the states at once, so the chain is kept smaller than usual.
const SHARE_OF_STATES: usize = 10;

/// A thing's class is the first table on its way that the log names, or else its item.
pub struct Classes<'a> {
    given: &'a Model,
    pub log: &'a Log,
    /// The model's player under each of the log's settings, and the model of the first.
    players: Vec<Player>,
    first: Option<Model>,
    /// Places in the model's names.
    places: Vec<usize>,
    /// The class of each of the log's values.
    pub of_value: Vec<u32>,
}

/// All that a chain of the audits depends on, besides its model.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ChainKey {
    pub labelling: Labelling,
    pub sees: Sees,
    settings: Vec<BTreeMap<String, i64>>,
}

/// What a chain's labels say.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sees {
    Classes,
    OneClass,
    Presence,
    Amounts,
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

impl<'a> Classes<'a> {
    pub fn new(model: &'a Model, log: &'a Log) -> Result<Self, Error> {
        model.names.check_distinct()?;
        let in_log = |error| in_log(log.name(), error);
        if let (Form::Draws, Some((_, drop))) = (log.form, &model.drop)
            && !drop.is_fixed
        {
            return Err(in_log(Error::new(format!(
                "a list of bare items does not show where each drop of {:?} ends; give a drop a \
                 line, as in \"gold x3, hide\"",
                drop.name
            ))));
        }
        let (places, of_value) = Self::classify(model, log).map_err(in_log)?;
        let players = log.settings().map(|inputs| model.player_at(inputs));
        let players: Vec<Player> = players.collect::<Result<_, _>>().map_err(in_log)?;
        if log.form != Form::Tallies
            && players.len() > 1
            && let Some(table) = reshaped_table(&players)
        {
            return Err(in_log(Error::new(format!(
                "the table {table:?} holds different things as the inputs change, which an audit \
                 cannot follow; keep one setting with {}",
                flag("--where")
            ))));
        }
        let first = players.first().map(|player| model.with_player(player));
        Ok(Self { given: model, log, players, first, places, of_value })
    }

    /// The places of the classes, and the class of each of the log's values.
    fn classify(model: &Model, log: &Log) -> Result<(Vec<usize>, Vec<u32>), Error> {
        let vocabulary = Vocabulary::new(&model.names);
        let fault = |row: u64, problem: String| Error::new(format!("row {row}: {problem}"));
        let place = |(value, row)| {
            vocabulary.place(value).ok_or_else(|| fault(row, vocabulary.complaint(value)))
        };
        let seen: Vec<usize> = log.values().map(place).collect::<Result<_, _>>()?;

        let mut places = visible(model, &seen);
        if log.is_partial {
            let seen = BTreeSet::from_iter(&seen);
            places.retain(|place| seen.contains(place));
        } else if log.form != Form::Draws && (log.form == Form::Hauls || model.drop.is_some()) {
            places.retain(|&place| Some(place) != model.names.blank());
        }
        let class = |(place, (value, row)): (&usize, (&str, u64))| {
            let hidden = || {
                format!(
                    "{value:?} only comes from a table that the log also names; record one or the other"
                )
            };
            places.binary_search(place).map(|class| class as u32).map_err(|_| fault(row, hidden()))
        };
        let of_value = seen.iter().zip(log.values()).map(class).collect::<Result<_, _>>()?;
        Ok((places, of_value))
    }

    /// Under the log's first setting, if it has any.
    pub fn model(&self) -> &Model {
        self.first.as_ref().unwrap_or(self.given)
    }

    /// The model under each of the log's settings but the first.
    pub fn later_models(&self) -> Vec<Model> {
        self.players.iter().skip(1).map(|player| self.given.with_player(player)).collect()
    }

    pub fn settings(&self) -> u32 {
        self.players.len().max(1) as u32
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn name(&self, class: usize) -> &str {
        &self.given.names.all()[self.places[class]]
    }

    pub fn names_tables(&self) -> bool {
        self.places.last() >= Some(&self.given.item_count())
    }

    /// The rewards that a partial log is silent on.
    pub fn unlisted(&self) -> Vec<&str> {
        let names = &self.given.names;
        let all = if self.log.is_partial { visible(self.given, &self.places) } else { Vec::new() };
        let is_unlisted = |place: &usize| {
            self.places.binary_search(place).is_err() && Some(*place) != names.blank()
        };
        let unlisted =
            Vec::from_iter(all.into_iter().filter(is_unlisted).map(|place| &*names.all()[place]));
        // Where one item is all that is left, every other draw was that.
        let is_implied =
            unlisted.len() == 1 && self.given.drop.is_none() && names.blank().is_none();
        if is_implied { Vec::new() } else { unlisted }
    }

    /// How much of each class the log has.
    pub fn totals(&self) -> Vec<f64> {
        let mut totals = vec![0.0; self.len()];
        for (&class, total) in self.of_value.iter().zip(self.log.totals()) {
            totals[class as usize] += total;
        }
        totals
    }

    /// What a class's amount counts: things, or the draws or drops that hold any.
    pub fn total(&self, class: usize) -> Event {
        let item = self.name(class).into();
        if self.given.drop.is_some() && self.log.counts_things {
            return Event::Total { item };
        }
        Event::Draw { item: Drawn::Item(item), after: Vec::new() }
    }

    /// Class c has label c + 1.
    pub fn labelling(&self) -> Labelling {
        self.places.iter().copied().zip(1..).collect()
    }

    /// One class has label 1, and those that have to be told from nothing have 2.
    pub fn labelling_of(&self, class: usize) -> Labelling {
        // A table hides what it gives, and a drop's roll in which nothing has a label is left out.
        let has_rolls = self.log.form == Form::Draws && self.given.drop.is_some();
        let first_needed = if has_rolls { 0 } else { self.given.item_count() };
        let needed = &self.places[self.places.partition_point(|&place| place < first_needed)..];
        let others = needed.iter().copied().filter(|&place| place != self.places[class]);
        let mut labelling: Labelling = others.map(|place| (place, 2)).collect();
        labelling.push((self.places[class], 1));
        labelling
    }

    pub fn labels(&self, labelling: &[(usize, u32)], counts: bool) -> Labels {
        Labels { counts, ..outermost(self.given, labelling) }
    }

    /// `model` is one of those under the log's settings.
    pub fn sampler<'m>(&self, model: &'m Model) -> Sampler<'m> {
        let counts = self.log.form != Form::Draws && self.log.counts_things;
        Sampler::Walk(model.source.walk(self.labels(&self.labelling(), counts)))
    }

    /// What a log of hauls or a tally says of each class.
    pub fn sees(&self) -> Sees {
        if self.log.counts_things { Sees::Amounts } else { Sees::Presence }
    }

    pub fn key(&self, labelling: Labelling, sees: Sees) -> ChainKey {
        // Under another setting, other items may be alike.
        let is_symmetric = sees == Sees::OneClass && self.players.is_empty();
        let labelling = if is_symmetric { self.given.canonical(&labelling) } else { labelling };
        ChainKey { labelling, sees, settings: self.log.settings().collect() }
    }

    pub fn caches(&self) -> &Caches {
        self.given.attachment()
    }

    /// The chain whose step is one draw or one roll of `model`.
    pub fn steps(&self, model: &Model, labels: Labels) -> Exact<Chain> {
        let budget = &model.budget;
        model.source.walk(labels).explore(budget.states() / SHARE_OF_STATES, &budget.part(0.5))
    }

    /// The chain whose step is one entry of the log, with labels as a [`View`] has them.
    pub fn entries(&self, key: &ChainKey, fold: &impl Fold) -> Exact<Chain> {
        let labels = self.labels(&key.labelling, key.sees == Sees::Amounts);
        let is_per_roll = self.log.form == Form::Draws;
        if self.settings() > 1 {
            return switched(&self.players, &labels, fold, is_per_roll, &self.given.budget);
        }
        let steps = self.steps(self.model(), labels)?;
        if is_per_roll {
            return Ok(steps.relabelled(|step| steps.gift(step).label));
        }
        steps.folded(fold)
    }

    /// The same chain, with other outcomes.
    pub fn relabelled(&self, chain: &Chain, outcome: impl Fn(u32) -> u32) -> Chain {
        let settings = self.settings();
        chain.relabelled(|label| outcome(label / settings) * settings + label % settings)
    }

    fn view(
        &self,
        key: ChainKey,
        outcome: impl Fn(u32) -> u32,
        outcomes: impl FnOnce() -> Outcomes,
    ) -> Exact<View> {
        let explore = || Ok(self.relabelled(&self.entries(&key, &Union)?, outcome).into());
        let chain: Arc<Chain> = self.caches().chains.get(key.clone(), explore)?;
        Ok(View::new(chain, self.settings(), outcomes()))
    }

    /// For a log of draws. Its outcomes are the classes.
    pub fn view_of_draws(&self) -> Exact<View> {
        let names = || (0..self.len()).map(|class| Drawn::Item(self.name(class).into())).collect();
        let outcomes =
            || Outcomes::even(self.of_value.clone(), names(), self.commonest(), Focus::All);
        self.view(self.key(self.labelling(), Sees::Classes), |label| label - 1, outcomes)
    }

    /// For a log of draws. One class is outcome 1, and all others 0.
    pub fn view_of_class(&self, class: usize) -> Exact<View> {
        let each = 1.0 / self.len() as f64;
        let outcomes = || Outcomes {
            of_entry: self.of_value.iter().map(|&own| (own as usize == class).into()).collect(),
            names: vec![Drawn::Another, Drawn::Item(self.name(class).into())],
            guesses: vec![1.0 - each, each],
            commonest: vec![0, 1],
            focus: Focus::Class,
        };
        self.view(self.key(self.labelling_of(class), Sees::OneClass), |label| label & 1, outcomes)
    }

    /// The view that tells apart all that the log does.
    pub fn whole_view(&self) -> Exact<View> {
        if self.log.form == Form::Hauls { self.view_of_hauls() } else { self.view_of_draws() }
    }

    /// The classes, those that the rule gives most often first. Choosing by the log would bias the tests.
    pub fn commonest(&self) -> Vec<usize> {
        let rate = |class: usize| {
            let shares = self.model().hints.shares.as_ref();
            shares.and_then(|shares| shares.get(self.places[class]).copied()).unwrap_or(1.0)
        };
        let mut classes: Vec<usize> = (0..self.len()).collect();
        classes.sort_by(|&a, &b| rate(b).total_cmp(&rate(a)));
        classes
    }
}
