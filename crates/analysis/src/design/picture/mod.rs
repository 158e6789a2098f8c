//! The whole picture of a randomizer: rates, droughts, streaks and what follows what.

mod details;
mod memory;
mod painter;
mod transitions;

pub use details::{Curves, Detail, Drought, Streak, Tail, Wait};
pub use memory::Dependence;
pub use transitions::{Favour, Loop, TransitionRow, Transitions};

use crate::solver::sampled::Probe;
use crate::{Answer, Balance, Error, Model, Per, Progress};
use fairdraw::reduce::{Labels, Memory};
use fairdraw::{Link, Seed, Table};
use fairdraw_spec::question::{Set, TIE};
use indexmap::IndexSet;
use painter::Painter;
use serde::Serialize;

/// Up to this many items, each is shown in detail. Of more, a few are picked.
const ALL_SHOWN: usize = 12;
const PICKED: usize = 8;
const MAX_FOCUS: usize = 30;
/// The draws that a page shows in a row.
const SAMPLE_DRAWS: usize = 120;

/// What a [`Picture`] should show.
#[derive(Clone, Debug, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PictureOptions {
    /// Items, tables or sets such as `S|Z`, to show in detail. If empty, they are chosen.
    pub items: Vec<String>,
    /// How many past draws the table of transitions looks at.
    pub order: usize,
    /// Whether to work out the curves that charts need.
    pub curves: bool,
}

impl Default for PictureOptions {
    fn default() -> Self {
        Self { items: Vec::new(), order: 1, curves: false }
    }
}

/// What `analyze` and `simulate` find: rates, droughts, streaks, and what follows what.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Picture {
    /// The spec's name.
    pub name: String,
    /// What the figures are counted in.
    pub unit: Per,
    /// How many were counted, in a simulation.
    pub draws: Option<u64>,
    /// What a player will notice.
    pub summary: Vec<String>,
    /// Every item, in the spec's order.
    pub items: Vec<ItemRate>,
    /// The chance that a draw equals the one before.
    pub repeat: Option<Figure>,
    /// How many past draws the odds depend on.
    pub memory: Dependence,
    /// The items and tables in focus.
    pub details: Vec<Detail>,
    /// The odds after each short history.
    pub transitions: Option<Transitions>,
    /// The items that make others likelier.
    pub favours: Vec<Favour>,
    /// Where favours lead round.
    pub loops: Vec<Loop>,
    /// Some draws to look at, if curves were asked for.
    pub sample: Vec<String>,
    /// For a spec with a spawner.
    pub level: Option<Balance>,
    /// Whether the shares were typed, rather than taken to be equal.
    #[serde(skip)]
    pub(crate) has_typed_shares: bool,
    /// Whether the first draws may have odds of their own.
    #[serde(skip)]
    pub(crate) starts_up: bool,
    /// What to lead with, and what never to.
    #[serde(skip)]
    pub(crate) focus: Vec<String>,
    #[serde(skip)]
    pub(crate) blank: Option<String>,
    /// Whether a guarantee can take the place of a roll that has pity.
    #[serde(skip)]
    pub(crate) skips_pity: bool,
}

/// How often an item comes, beside how often it was meant to.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ItemRate {
    /// Its name.
    pub item: String,
    /// In the long run.
    pub rate: Figure,
    /// The typed share, or else the equal one.
    pub share: Option<f64>,
    /// How far the rate is above that share, relatively.
    pub bias: Option<f64>,
}

/// What the analysis says and, in a simulation, what the draws said.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Figure {
    /// What the analysis says.
    #[serde(flatten)]
    pub answer: Answer,
    /// What the draws said.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counted: Option<Answer>,
}

impl Picture {
    /// An item in detail, by its name.
    pub fn detail(&self, item: &str) -> Option<&Detail> {
        self.details.iter().find(|detail| detail.item == item)
    }

    /// The first thing in focus, or else the first with the lowest rate, of those in detail that come.
    pub(crate) fn rarest(&self) -> Option<&Detail> {
        let comes = |detail: &&Detail| {
            detail.rate.value().is_some_and(|rate| rate > 0.0)
                && Some(&detail.item) != self.blank.as_ref()
        };
        // Single precision makes equal rates tie.
        let rate = |detail: &&Detail| detail.rate.value().map(|rate| (rate as f32).to_bits());
        let mut in_focus = self.focus.iter().filter_map(|name| self.detail(name));
        in_focus.find(comes).or_else(|| self.details.iter().filter(comes).min_by_key(rate))
    }
}

impl Figure {
    /// The best value there is.
    pub fn value(&self) -> Option<f64> {
        self.answer.value.or(self.counted.and_then(|counted| counted.if_bounded().value))
    }

    /// The interval of that value, unless it is exact.
    pub(crate) fn interval(&self) -> Option<[f64; 2]> {
        if self.answer.value.is_some() { self.answer.interval } else { self.counted?.interval }
    }
}

/// The whole picture, exact wherever it can be.
pub fn analyze(model: &Model, options: &PictureOptions) -> Result<Picture, Error> {
    let mut tables = Vec::new();
    let table_names = &model.names.all()[model.item_count()..];
    if options.items.is_empty() && (1..=ALL_SHOWN).contains(&table_names.len()) {
        let options = PictureOptions { items: table_names.into(), order: 1, ..*options };
        tables = Painter::new(model, &options)?.details(options.curves);
    }
    let mut picture = Painter::new(model, options)?.paint(options.curves);
    // Tables are shown in detail too, but have no place among the transitions.
    picture.details.extend(tables);
    Ok(picture)
}

/// The same picture counted from real draws, beside the exact one. Uses every core.
pub fn simulate(
    model: &Model,
    draws: u64,
    seed: Seed,
    options: &PictureOptions,
    progress: &Progress,
) -> Result<Picture, Error> {
    let painter = Painter::new(model, options)?.with_counts(draws, seed, progress)?;
    Ok(Picture { draws: Some(draws), ..painter.paint(options.curves) })
}

impl Painter<'_> {
    fn paint(&self, has_curves: bool) -> Picture {
        let model = self.model;
        let is_of_draws = model.unit() == Per::Draw;
        let memory = model.dependence();
        let details = self.details(has_curves);
        let has_order = is_of_draws && self.layout.is_plain && details.len() > 1;
        let repeat = is_of_draws.then(|| self.figure(&Probe::Repeat));
        let transitions = has_order.then(|| self.transitions(&details, memory));
        let can_favour = has_order && memory != Dependence::Draws(0);
        let favours = if can_favour { self.favours(&details) } else { Vec::new() };
        Picture {
            name: model.name().into(),
            unit: model.unit(),
            draws: None,
            summary: Vec::new(),
            items: (0..model.item_count()).map(|item| self.item_rate(item)).collect(),
            repeat,
            memory,
            details,
            transitions,
            loops: transitions::loops(&favours),
            favours,
            sample: if has_curves && is_of_draws { model.sample_draws() } else { Vec::new() },
            level: None,
            has_typed_shares: model.hints.shares.is_some(),
            starts_up: model.hints.memory != Some(Memory::Draws(0)),
            focus: model.names.catalog().focus.clone(),
            blank: model.names.blank().map(|blank| model.names.items()[blank].clone()),
            skips_pity: model.skips_pity(),
        }
    }

    fn item_rate(&self, item: usize) -> ItemRate {
        let model = self.model;
        let rate = self.figure(&Probe::ItemRate(item));
        let share = match (model.unit(), &model.hints.shares) {
            (Per::Drop, _) => None,
            (Per::Draw, Some(shares)) => Some(shares[item]),
            (Per::Draw, None) => Some(1.0 / model.item_count() as f64),
        };
        let bias = match (rate.value(), share) {
            (Some(rate), Some(share)) if share > 0.0 => Some(rate / share - 1.0),
            _ => None,
        };
        let bias = bias.map(|bias| if bias.abs() < TIE { 0.0 } else { bias });
        ItemRate { item: model.names.items()[item].clone(), rate, share, bias }
    }
}

impl Model {
    /// The sets that are named, or else all items, or else a spread from the commonest to the rarest.
    pub(crate) fn focus(&self, named: &[String]) -> Result<Vec<Set>, Error> {
        if named.len() > MAX_FOCUS {
            return Err(Error::new(format!("at most {MAX_FOCUS} items can be shown in detail")));
        }
        if !named.is_empty() {
            let sets = named.iter().map(|text| self.names.set(text));
            return Ok(sets.collect::<Result<IndexSet<_>, _>>()?.into_iter().collect());
        }
        let rates = self.rates().ok().map(|rates| &rates.rates).or(self.hints.shares.as_ref());
        let rate = |item: usize| rates.map_or(1.0, |rates| rates[item]);
        let mut items: Vec<usize> = (0..self.item_count()).collect();
        if items.len() > ALL_SHOWN {
            items.retain(|&item| rate(item) > 0.0);
            items.sort_by(|&a, &b| rate(b).total_cmp(&rate(a)));
            items =
                (0..PICKED).map(|pick| items[pick * (items.len() - 1) / (PICKED - 1)]).collect();
            let in_focus =
                self.names.catalog().focus.iter().filter_map(|name| self.names.get(name));
            items.extend(in_focus.filter(|&name| name < self.item_count()).take(PICKED));
            items.sort_unstable();
            items.dedup();
        }
        Ok(items.into_iter().map(Set::from).collect())
    }

    /// Whether a guarantee can take the place of a roll that has pity, which then does not count it.
    pub(crate) fn skips_pity(&self) -> bool {
        let labels = Labels { lump: false, ..self.labels(&[]) };
        let Some(lumped) = self.drop.as_ref().and_then(|_| self.source.lumped(&labels)) else {
            return false;
        };
        let rolls = lumped.drops.all.iter().flat_map(|drop| &drop.rolls);
        let replaced =
            rolls.filter(|roll| roll.upgrade().is_some_and(|from| from.next != roll.target.next));
        let mut reached = IndexSet::<_>::from_iter(replaced.map(|roll| roll.target.next));
        let mut next = 0;
        while let Some(&link) = reached.get_index(next) {
            reached.extend(lumped.onward(link).iter().map(|target| target.next));
            next += 1;
        }
        let has_pity = |table: u32| {
            matches!(
                lumped.tables[table as usize],
                Table::Pity(_) | Table::Prd(_) | Table::Rules(_)
            )
        };
        reached.into_iter().any(|link| matches!(link, Link::Table(table) if has_pity(table)))
    }

    fn sample_draws(&self) -> Vec<String> {
        let mut items = [0; SAMPLE_DRAWS];
        self.source.game(1.into()).fill(&mut items);
        items.into_iter().map(|item| self.names.items()[item as usize].clone()).collect()
    }
}
