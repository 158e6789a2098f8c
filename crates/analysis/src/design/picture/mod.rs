//! The whole picture of a randomizer: rates, droughts, streaks and what follows what.

mod details;
mod memory;
mod transitions;

pub use details::{Curves, Detail, Drought, Streak, Tail, Wait};
pub use memory::Dependence;
pub use transitions::{Favour, Loop, Row, Transitions};

use crate::solver::chain::TooBig;
use crate::solver::effort::{Allowance, SECOND};
use crate::solver::sampled::{Counts, Layout, Probe};
use crate::{Answer, Balance, Error, Model, Progress};
use fairdraw::Seed;
use fairdraw::reduce::Memory;
use fairdraw_spec::question::{Quantity, Question, Set};
use serde::Serialize;
use std::cell::OnceCell;

/// Up to this many items, each is shown in detail. Of more, a few are picked.
const ALL_SHOWN: usize = 12;
const PICKED: usize = 8;
const MAX_FOCUS: usize = 30;
const MAX_CELLS: usize = 200_000;
/// The figures that cannot be had exactly rest on as many draws as this many simulated games have.
const FALLBACK_GAMES: u64 = 64;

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

#[derive(Clone, Debug, Serialize)]
pub struct Picture {
    pub name: String,
    /// "draw" or "drop".
    pub unit: &'static str,
    /// How many were counted, in a simulation.
    pub draws: Option<u64>,
    /// What a player will notice.
    pub summary: Vec<String>,
    pub items: Vec<ItemRate>,
    /// The chance that a draw equals the one before.
    pub repeat: Option<Figure>,
    pub memory: Dependence,
    pub details: Vec<Detail>,
    pub transitions: Option<Transitions>,
    pub favours: Vec<Favour>,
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
}

#[derive(Clone, Debug, Serialize)]
pub struct ItemRate {
    pub item: String,
    pub rate: Figure,
    /// The typed share, or else the equal one.
    pub share: Option<f64>,
    /// How far the rate is above that share, relatively.
    pub bias: Option<f64>,
}

/// What the analysis says and, in a simulation, what the draws said.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Figure {
    #[serde(flatten)]
    pub answer: Answer,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counted: Option<Answer>,
}

impl Picture {
    /// Of the items in detail that come at all, the first with the lowest rate.
    pub(crate) fn rarest(&self) -> Option<&Detail> {
        let comes = |detail: &&Detail| detail.rate.value().is_some_and(|rate| rate > 0.0);
        // Single precision makes equal rates tie.
        self.details
            .iter()
            .filter(comes)
            .min_by_key(|detail| detail.rate.value().map(|rate| (rate as f32).to_bits()))
    }
}

impl Figure {
    /// The best value there is.
    pub fn value(&self) -> Option<f64> {
        self.answer
            .value
            .or(self.counted.filter(|count| count.interval.is_some()).and_then(|count| count.value))
    }
}

/// Works out figures, each in the best way that is left.
struct Painter<'a> {
    model: &'a Model,
    layout: Layout,
    counts: OnceCell<Option<Counts>>,
    /// Whether the counts are shown beside the answers, rather than standing in for them.
    simulating: bool,
    /// After this, what is left of the picture is simulated.
    allowance: Allowance,
}

impl Painter<'_> {
    fn question(&self, probe: &Probe) -> Question {
        let set = |place: usize| self.layout.focus[place].clone();
        match *probe {
            Probe::ItemRate(item) => Question::Rate(vec![item], Vec::new()),
            Probe::Rate(place) => Question::Rate(set(place), Vec::new()),
            Probe::Repeat => Question::Repeat,
            Probe::Drought(place, statistic) => {
                Question::Of(statistic, Quantity::Drought(set(place)))
            }
            Probe::Streak(place, statistic) => {
                Question::Of(statistic, Quantity::Streak(set(place)))
            }
            Probe::Next(ref places) => {
                let (&last, past) = places.split_last().expect("a pattern is not empty");
                Question::Rate(set(last), past.iter().map(|&place| Some(set(place))).collect())
            }
            Probe::NextButOne(first, last) => {
                Question::Rate(set(last), vec![Some(set(first)), None])
            }
        }
    }

    fn solve(&self, question: &Question) -> Result<Option<f64>, TooBig> {
        if !self.allowance.is_left()
            && !matches!(question, Question::Rate(_, after) if after.is_empty())
        {
            return Err(TooBig);
        }
        self.model.solve(question)
    }

    fn figure(&self, probe: &Probe) -> Figure {
        let exact = match *probe {
            Probe::ItemRate(item) => self.model.rates().map(|rates| Some(rates.rates[item])),
            _ => self.solve(&self.question(probe)),
        };
        let counted = || {
            let count = || {
                self.model.count(
                    &self.layout,
                    FALLBACK_GAMES * self.model.approach.rolls() as u64 / self.model.rolls(),
                    0.into(),
                    &Progress::default(),
                )
            };
            self.counts.get_or_init(|| count().ok()).as_ref().map_or(Answer::UNKNOWN, |counts| {
                let longest = counts.longest(probe).filter(|_| self.simulating);
                longest.map_or_else(
                    || counts.figure(&self.layout, probe),
                    |v| Answer { value: Some(v), ..Answer::UNKNOWN },
                )
            })
        };
        let question = || self.question(probe);
        let answer = match exact {
            Ok(value) => Answer::exact(value),
            Err(TooBig) if self.simulating => Answer::UNKNOWN,
            Err(TooBig) if self.names_a_table(probe) => self.model.estimate(&question()),
            Err(TooBig) => counted().if_bounded(),
        };
        Figure { answer, counted: self.simulating.then(counted) }
    }

    /// Counts see only the items.
    fn names_a_table(&self, probe: &Probe) -> bool {
        let (Probe::Rate(place) | Probe::Drought(place, _) | Probe::Streak(place, _)) = probe
        else {
            return false;
        };
        self.layout.focus[*place].iter().any(|&name| name >= self.model.names.items().len())
    }

    fn label(&self, place: usize) -> String {
        let names =
            self.layout.focus[place].iter().map(|&name| self.model.names.all()[name].as_str());
        names.collect::<Vec<_>>().join("|")
    }

    /// `tables` are shown in detail too, but have no place among the transitions.
    fn paint(&self, options: &PictureOptions, draws: Option<u64>, tables: Vec<Detail>) -> Picture {
        let model = self.model;
        let equal = 1.0 / model.names.items().len() as f64;
        let item_rate = |(item, name): (usize, &String)| {
            let rate = self.figure(&Probe::ItemRate(item));
            let share = model
                .drop
                .is_none()
                .then(|| model.hints.shares.as_ref().map_or(equal, |shares| shares[item]));
            let bias = rate
                .value()
                .zip(share.filter(|&share| share > 0.0))
                .map(|(rate, share)| rate / share - 1.0);
            ItemRate {
                item: name.clone(),
                rate,
                share,
                bias: bias.map(|b| if b.abs() < 1e-9 { 0.0 } else { b }),
            }
        };
        let (memory, details) = (model.dependence(), self.details(options.curves));
        let ordered = model.drop.is_none() && self.layout.is_plain && details.len() > 1;
        let repeat = model.drop.is_none().then(|| self.figure(&Probe::Repeat));
        let transitions = ordered.then(|| self.transitions(&details, memory));
        let favours = if ordered && memory != Dependence::Draws(0) {
            self.favours(&details)
        } else {
            Vec::new()
        };
        Picture {
            name: model.name().into(),
            unit: model.unit(),
            draws,
            summary: Vec::new(),
            items: model.names.items().iter().enumerate().map(item_rate).collect(),
            repeat,
            memory,
            loops: transitions::loops(&favours),
            sample: if options.curves && model.drop.is_none() {
                model.sample_draws(120)
            } else {
                Vec::new()
            },
            level: None,
            details: [details, tables].concat(),
            transitions,
            favours,
            has_typed_shares: model.hints.shares.is_some(),
            starts_up: model.hints.memory != Some(Memory::Draws(0)),
        }
    }
}

/// The whole picture, exact wherever it can be.
pub fn analyze(model: &Model, options: &PictureOptions) -> Result<Picture, Error> {
    let mut tables = Vec::new();
    let named = &model.names.all()[model.names.items().len()..];
    if options.items.is_empty() && (1..=ALL_SHOWN).contains(&named.len()) {
        let options = PictureOptions { items: named.into(), order: 1, ..*options };
        tables = model.painter(&options, false)?.details(options.curves);
    }
    Ok(model.painter(options, false)?.paint(options, None, tables))
}

/// The same picture counted from real draws, beside the exact one. Uses every core.
pub fn simulate(
    model: &Model,
    draws: u64,
    seed: Seed,
    options: &PictureOptions,
    progress: &Progress,
) -> Result<Picture, Error> {
    let painter = model.painter(options, true)?;
    if (0..painter.layout.focus.len()).any(|place| painter.names_a_table(&Probe::Rate(place))) {
        return Err(Error::new(
            "a simulation counts final items; instead of a table, list its items as A|B|C",
        ));
    }
    if draws == 0 {
        return Err(Error::new("a simulation needs at least one draw"));
    }
    _ = painter.counts.set(Some(model.count(&painter.layout, draws, seed, progress)?));
    Ok(painter.paint(options, Some(draws), Vec::new()))
}

impl Model {
    fn painter(&self, options: &PictureOptions, simulating: bool) -> Result<Painter<'_>, Error> {
        let focus = self.focus(&options.items)?;
        let cells = |order: usize| (focus.len() + 1).checked_pow(order.clamp(2, 64) as u32 + 1);
        let fits = |order: &usize| cells(*order).is_some_and(|cells| cells <= MAX_CELLS);
        if options.order == 0 || !fits(&options.order) {
            let most = (1..).take_while(fits).last().unwrap_or(1);
            return Err(Error::new(format!(
                "with {} items shown, the order is from 1 to {most}",
                focus.len()
            )));
        }
        let layout = Layout::new(focus, options.order, self.names.items().len());
        Ok(Painter {
            model: self,
            layout,
            counts: OnceCell::new(),
            simulating,
            allowance: Allowance::of(SECOND),
        })
    }

    /// The sets that are named, or else all items, or else a spread from the commonest to the rarest.
    pub(crate) fn focus(&self, named: &[String]) -> Result<Vec<Set>, Error> {
        if named.len() > MAX_FOCUS {
            return Err(Error::new(format!("at most {MAX_FOCUS} items can be shown in detail")));
        }
        if !named.is_empty() {
            let sets = named.iter().map(|text| self.names.set(text));
            return Ok(sets.collect::<Result<indexmap::IndexSet<_>, _>>()?.into_iter().collect());
        }
        let rates = self.rates().ok().map(|rates| &rates.rates).or(self.hints.shares.as_ref());
        let rate = |item: usize| rates.map_or(1.0, |rates| rates[item]);
        let mut items: Vec<usize> = (0..self.names.items().len()).collect();
        if items.len() > ALL_SHOWN {
            items.retain(|&item| rate(item) > 0.0);
            items.sort_by(|&a, &b| rate(b).total_cmp(&rate(a)));
            items =
                (0..PICKED).map(|pick| items[pick * (items.len() - 1) / (PICKED - 1)]).collect();
            items.sort_unstable();
            items.dedup();
        }
        Ok(items.into_iter().map(|item| vec![item]).collect())
    }

    fn sample_draws(&self, count: usize) -> Vec<String> {
        let mut items = vec![0; count];
        self.source.game(1.into()).fill(&mut items);
        items.into_iter().map(|item| self.names.items()[item as usize].clone()).collect()
    }
}
