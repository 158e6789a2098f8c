//! The whole picture of a randomizer: rates, droughts, streaks and what follows what.

mod details;
mod game;
mod leads;
mod memory;
mod painter;
mod pattern;
mod transitions;

pub use details::{Curves, Detail, Drought, Streak, Tail, Wait};
pub use game::analyze_spec;
pub use leads::Lead;
pub use memory::Dependence;
pub(crate) use pattern::{Bagful, Pattern};
pub use transitions::{Favour, Loop, TransitionRow, Transitions};

use crate::solver::sampled::Probe;
use crate::{Answer, Balance, Error, Model, Per, Progress};
use fairdraw::reduce::{Labels, Memory};
use fairdraw::{Link, Seed, Table};
use fairdraw_spec::question::{Quantity, Question, Set, Statistic, TIE};
use indexmap::IndexSet;
use painter::Painter;
use serde::Serialize;
use std::collections::BTreeMap;

/// Up to this many items, each is shown in detail. Of more, a few are picked.
const ALL_SHOWN: usize = 12;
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
    /// Whether the text shows every table, as the other formats do.
    pub full: bool,
}

impl Default for PictureOptions {
    fn default() -> Self {
        Self { items: Vec::new(), order: 1, curves: false, full: false }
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
    /// The drop that is the unit.
    pub drop: Option<String>,
    /// The inputs that bear on it and the exclusions, in words.
    pub setting: String,
    /// How many were counted, in a simulation.
    pub draws: Option<u64>,
    /// What a player will notice.
    pub summary: Vec<String>,
    /// What the summary opens with.
    pub leads: Vec<Lead>,
    /// Every item, in the spec's order.
    pub items: Vec<ItemRate>,
    /// The share of drops that give anything at all.
    pub anything: Option<Answer>,
    /// Of one draw or drop, if the catalog gives values.
    pub worth: Option<Worth>,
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
    /// The picture of each of the spec's drops, unless one was asked for.
    pub drops: BTreeMap<String, Picture>,
    /// Whether the shares were typed, rather than taken to be equal.
    #[serde(skip)]
    pub(crate) has_typed_shares: bool,
    /// Whether the first draws may have odds of their own.
    #[serde(skip)]
    pub(crate) starts_up: bool,
    /// Whether its rates are meant to be the typed ones, or equal.
    #[serde(skip)]
    pub(crate) has_bias: bool,
    /// Whether anything's chance grows with the tries.
    #[serde(skip)]
    pub(crate) has_prizes: bool,
    /// Whether players call its draws pulls.
    #[serde(skip)]
    pub(crate) has_tiers: bool,
    /// Whether its waits are counted from a save.
    #[serde(skip)]
    pub(crate) is_resumed: bool,
    #[serde(skip)]
    pub(crate) is_full: bool,
    #[serde(skip)]
    pub(crate) blank: Option<String>,
    /// Whether a guarantee can take the place of a roll that has pity.
    #[serde(skip)]
    pub(crate) skips_pity: bool,
    #[serde(skip)]
    pub(crate) pattern: Pattern,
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
    /// How far the rate is above that share, relatively. Pity that was asked for is no bias.
    pub bias: Option<f64>,
    /// How many of it an average drop gives.
    pub per_drop: Option<Answer>,
}

/// The total value of one draw or drop, in the long run.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Worth {
    /// Its mean.
    pub mean: Answer,
    /// Half are worth this or less.
    pub median: Answer,
    /// The least that is possible.
    pub min: Answer,
    /// The most that is possible.
    pub max: Answer,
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

    /// Whether an item is known not to come at all.
    pub(crate) fn never_gives(&self, item: &str) -> bool {
        let has_no_rate =
            |own: &ItemRate| own.item == item && own.rate.answer == Answer::exact(0.0);
        let is_steady =
            self.memory == Dependence::Draws(0) && (self.unit == Per::Drop || !self.starts_up);
        (is_steady && self.items.iter().any(has_no_rate))
            || self.pattern.never.iter().any(|own| own == item)
    }

    /// The first lead, or else the first with the lowest rate, of those in detail that come.
    pub(crate) fn rarest(&self) -> Option<&Detail> {
        let comes = |detail: &&Detail| {
            detail.rate.value().is_some_and(|rate| rate > 0.0)
                && Some(&detail.item) != self.blank.as_ref()
        };
        // A player sees items, and not the tables that they come from.
        let is_table = |detail: &Detail| self.items.iter().all(|own| own.item != detail.item);
        let rank = |detail: &&Detail| (is_table(detail), detail.rate.rank());
        let mut leads = self.leads.iter().filter_map(|lead| self.detail(&lead.item));
        leads.find(comes).or_else(|| self.details.iter().filter(comes).min_by_key(rank))
    }
}

impl Figure {
    /// The best value there is.
    pub fn value(&self) -> Option<f64> {
        self.answer.value.or(self.counted.and_then(|counted| counted.if_bounded().value))
    }

    /// For sorting rates. Single precision makes equal ones tie.
    pub(crate) fn rank(&self) -> Option<u32> {
        self.value().map(|rate| (rate as f32).to_bits())
    }

    /// The nearest to `other` that its value could be. A table has many cells, so a simulated one gets
    /// twice its interval.
    pub(crate) fn nearest_to(&self, other: f64) -> Option<f64> {
        let value = self.value()?;
        let [low, high] = self.interval().unwrap_or([value; 2]).map(|end| 2.0 * end - value);
        Some(other.max(low).min(high))
    }

    /// The interval of that value, unless it is exact.
    pub(crate) fn interval(&self) -> Option<[f64; 2]> {
        if self.answer.value.is_some() { self.answer.interval } else { self.counted?.interval }
    }
}

/// What a picture shows in detail.
struct Shown {
    focus: Vec<Set>,
    /// The leads and tables that are not in focus.
    others: IndexSet<Set>,
    leads: Vec<(Set, Lead)>,
}

impl Model {
    fn shown(&self, named: &[String]) -> Result<Shown, Error> {
        let focus = self.focus(named)?;
        let leads = self.leads(named)?;
        let mut others = IndexSet::<Set>::from_iter(leads.iter().map(|(set, _)| set.clone()));
        let tables = self.item_count()..self.names.all().len();
        if named.is_empty() && tables.len() <= ALL_SHOWN {
            others.extend(tables.map(Set::from));
        }
        others.retain(|set| !focus.contains(set));
        Ok(Shown { focus, others, leads })
    }

    /// The names of the details that [`analyze`] gives.
    pub(crate) fn detail_names(&self, named: &[String]) -> Result<Vec<String>, Error> {
        let Shown { focus, others, .. } = self.shown(named)?;
        Ok(focus.iter().chain(&others).map(|set| self.names.joined(set)).collect())
    }
}

/// The whole picture, exact wherever it can be.
pub fn analyze(model: &Model, options: &PictureOptions) -> Result<Picture, Error> {
    let Shown { focus, others, leads } = model.shown(&options.items)?;
    // Tables and sets are shown in detail too, but have no place among the transitions.
    let others = Painter::new(model, others.into_iter().collect(), 1)?.details(options.curves);
    let painter = Painter::new(model, focus, options.order)?;
    let mut picture = painter.paint(options);
    picture.details.extend(others);
    picture.leads = leads.into_iter().map(|(_, lead)| lead).collect();
    Ok(Picture { worth: painter.worth(true), pattern: painter.pattern(&picture), ..picture })
}

/// For one of many drops: every rate, but details only of the leads.
fn sketch(model: &Model, options: &PictureOptions) -> Result<Picture, Error> {
    let (sets, leads) = model.leads(&options.items)?.into_iter().unzip();
    let painter = Painter::new(model, sets, 1)?;
    Ok(Picture { leads, worth: painter.worth(false), ..painter.paint(options) })
}

/// The same picture counted from real draws, beside the exact one. Uses every core.
pub fn simulate(
    model: &Model,
    draws: u64,
    seed: Seed,
    options: &PictureOptions,
    progress: &Progress,
) -> Result<Picture, Error> {
    let painter = Painter::new(model, model.focus(&options.items)?, options.order)?;
    let painter = painter.with_counts(draws, seed, progress)?;
    let picture = painter.paint(options);
    let leads = model.leads(&options.items)?.into_iter().map(|(_, lead)| lead);
    let leads = leads.filter(|lead| picture.detail(&lead.item).is_some()).collect();
    Ok(Picture { draws: Some(draws), leads, pattern: painter.pattern(&picture), ..picture })
}

impl Picture {
    fn empty(name: &str, unit: Per, options: &PictureOptions) -> Self {
        Self {
            name: name.into(),
            unit,
            drop: None,
            setting: String::new(),
            draws: None,
            summary: Vec::new(),
            leads: Vec::new(),
            items: Vec::new(),
            anything: None,
            worth: None,
            repeat: None,
            memory: Dependence::Unknown,
            details: Vec::new(),
            transitions: None,
            favours: Vec::new(),
            loops: Vec::new(),
            sample: Vec::new(),
            level: None,
            drops: BTreeMap::new(),
            has_typed_shares: false,
            starts_up: false,
            has_bias: false,
            has_prizes: false,
            has_tiers: false,
            is_resumed: false,
            is_full: options.full || !options.items.is_empty(),
            blank: None,
            skips_pity: false,
            pattern: Pattern::default(),
        }
    }
}

impl Painter<'_> {
    fn paint(&self, options: &PictureOptions) -> Picture {
        let model = self.model;
        let is_of_draws = model.unit() == Per::Draw;
        let has_bias = is_of_draws && !model.has_pity();
        let memory = model.dependence();
        let details = self.details(options.curves);
        let has_order = is_of_draws && self.layout.is_plain && details.len() > 1;
        let repeat = is_of_draws.then(|| self.figure(&Probe::Repeat));
        let transitions = has_order.then(|| self.transitions(&details, memory));
        let can_favour = has_order && memory != Dependence::Draws(0);
        let favours = if can_favour { self.favours(&details) } else { Vec::new() };
        Picture {
            drop: model.drop.as_ref().map(|(_, drop)| drop.name.clone()),
            items: (0..model.item_count()).map(|item| self.item_rate(item, has_bias)).collect(),
            has_bias,
            anything: (!is_of_draws).then(|| model.rate_of_anything()),
            repeat,
            memory,
            details,
            transitions,
            loops: transitions::loops(&favours),
            favours,
            sample: if options.curves && is_of_draws { model.sample_draws() } else { Vec::new() },
            has_typed_shares: model.hints.shares.is_some(),
            starts_up: model.hints.memory != Some(Memory::Draws(0)),
            has_prizes: !model.prizes.is_empty() || model.has_pity(),
            has_tiers: model.has_tiers(),
            blank: model.names.blank().map(|blank| model.names.items()[blank].clone()),
            skips_pity: model.skips_pity(),
            ..Picture::empty(model.name(), model.unit(), options)
        }
    }

    fn item_rate(&self, item: usize, has_bias: bool) -> ItemRate {
        let model = self.model;
        let rate = self.figure(&Probe::ItemRate(item));
        let share = match (model.unit(), &model.hints.shares) {
            (Per::Drop, _) => None,
            (Per::Draw, Some(shares)) => Some(shares[item]),
            (Per::Draw, None) => has_bias.then(|| 1.0 / model.item_count() as f64),
        };
        let bias = match (rate.value(), share) {
            (Some(rate), Some(share)) if share > 0.0 && has_bias => Some(rate / share - 1.0),
            _ => None,
        };
        let is_given = model.drop.is_some() && Some(item) != model.names.blank();
        ItemRate {
            item: model.names.items()[item].clone(),
            rate,
            share,
            bias: bias.map(|bias| if bias.abs() < TIE { 0.0 } else { bias }),
            per_drop: is_given
                .then(|| self.exactly(Statistic::Mean, Quantity::Amount(item.into()))),
        }
    }

    /// `has_spread` asks for more than the mean.
    fn worth(&self, has_spread: bool) -> Option<Worth> {
        let figure = |statistic| match has_spread {
            true => self.exactly(statistic, Quantity::Worth(None)),
            false => Answer::UNKNOWN,
        };
        self.model.names.catalog().has_values().then(|| Worth {
            mean: self.model.answer(&Question::Of(Statistic::Mean, Quantity::Worth(None))),
            min: figure(Statistic::Min),
            max: figure(Statistic::Max),
            median: figure(Statistic::MEDIAN),
        })
    }

    fn exactly(&self, statistic: Statistic, quantity: Quantity) -> Answer {
        self.solve(&Question::Of(statistic, quantity)).map_or(Answer::UNKNOWN, Answer::exact)
    }
}

impl Model {
    /// Whether a guarantee can take the place of a roll that has pity, which then does not count it.
    pub(crate) fn skips_pity(&self) -> bool {
        if self.yields().is_some() {
            return false;
        }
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
