//! The drop-rate disclosure for players.

mod routes;

pub use routes::Path;

use super::picture::analyze;
use crate::solver::Allowance;
use crate::solver::exact::Passage;
use crate::{Answer, Budget, Error, Model, Per, PictureOptions, chosen_drop};
use fairdraw::Count;
use fairdraw_spec::question::{Quantity, Question, Relation, Statistic, TIE};
use fairdraw_spec::{Player, Spec, describe};
use rayon::prelude::*;
use routes::Routes;
use serde::Serialize;
use std::collections::BTreeMap;

/// Up to this many items and tables, each gets the figures that need a chain of its own.
const DETAILED_NAMES: usize = 300;

/// The chance of each item and table, for players to read.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Odds {
    /// The spec's name.
    pub name: String,
    /// What the chances are of.
    pub unit: Per,
    /// The inputs and exclusions, in words.
    pub setting: String,
    /// In the spec's order.
    pub items: Vec<ItemOdds>,
    /// The same for each named table, as any draw that passes through it.
    pub tables: Vec<ItemOdds>,
    /// What is sure to come and by when, in sentences.
    pub guarantees: Vec<String>,
    /// The odds of each of the spec's drops, unless one was asked for.
    pub drops: BTreeMap<String, Odds>,
    /// The drop that the rows are of.
    #[serde(skip)]
    pub(crate) drop: Option<String>,
    /// Whether a guarantee can take the place of a roll that has pity.
    #[serde(skip)]
    pub(crate) skips_pity: bool,
}

/// The odds of one item or table.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ItemOdds {
    /// Its name.
    pub item: String,
    /// Its label in the catalog, or else its name.
    pub label: String,
    /// The chance before any pity or rerolls, where the rules have one.
    pub base: Option<f64>,
    /// The true long-run chance.
    pub overall: Answer,
    /// The same, as one in so many.
    pub one_in: Option<f64>,
    /// For an item that comes only while a game starts, whose long-run chance is therefore 0.
    pub at_first: Option<AtFirst>,
    /// How many of an item come in an average drop, or how often a table is rolled in one.
    pub per_drop: Option<f64>,
    /// Half of all players have one by then.
    pub usual_wait: Answer,
    /// The most it can take, for the first one or any later one.
    pub worst_wait: Answer,
    /// The most it can take for the first one.
    pub worst_first_wait: Answer,
    /// The ways to it through the tables.
    pub paths: Vec<Path>,
    /// Whether there are more paths than those listed.
    pub more_paths: bool,
}

/// The chance of an item that comes only while a game starts.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct AtFirst {
    /// On the first draw.
    pub chance: Answer,
    /// Whether that is its chance on every draw until it comes.
    pub is_steady: bool,
}

/// Works out the rows. The routes give in one pass what would take a chain for each name.
struct Discloser<'a> {
    model: &'a Model,
    routes: Routes<'a>,
    is_detailed: bool,
    /// Each item's rate from one simulation, where the routes cannot give them and there are many.
    counted: Vec<Answer>,
    /// For each name, whether it can plainly stay away for ever.
    avoidable: Vec<bool>,
    allowance: Allowance<'a>,
}

/// The disclosure for a player's inputs and exclusions: of one `drop`, or else of the top table and
/// of every drop.
pub fn odds(
    spec: &Spec,
    player: &Player,
    drop: Option<&str>,
    budget: &Budget,
) -> Result<Odds, Error> {
    let tree = player.rule();
    let of_drop = |place: usize| {
        let drop = &tree.drops()[place].name;
        of_unit(spec.name(), &spec.narrowed(player, place), Some(drop), budget)
    };
    let mut odds = match chosen_drop(player, drop) {
        Ok(Some(place)) => of_drop(place)?,
        Ok(None) => of_unit(spec.name(), player, None, budget)?,
        Err(error) if drop.is_some() => return Err(error),
        Err(_) => Odds::empty(spec.name(), player, Per::Drop),
    };
    let is_listed = |&place: &usize| drop.is_none() && Some(place) != tree.main_drop();
    let listed = (0..tree.drops().len()).into_par_iter().filter(is_listed);
    let named = |place: usize| {
        let name = tree.drops()[place].name.clone();
        let own = if odds.drop.as_ref() == Some(&name) { odds.clone() } else { of_drop(place)? };
        Ok((name, own))
    };
    let drops: Vec<_> = listed.map(named).collect::<Result<_, Error>>()?;
    odds.drops.extend(drops);
    Ok(odds)
}

impl Odds {
    fn empty(name: &str, player: &Player, unit: Per) -> Self {
        Self {
            name: name.into(),
            unit,
            setting: describe(player.rule().setting()),
            items: Vec::new(),
            tables: Vec::new(),
            guarantees: Vec::new(),
            drops: BTreeMap::new(),
            drop: None,
            skips_pity: false,
        }
    }
}

/// Per draw, or per `drop`.
fn of_unit(
    name: &str,
    player: &Player,
    drop: Option<&str>,
    budget: &Budget,
) -> Result<Odds, Error> {
    let model = &Model::of_player(name, player, drop, budget)?;
    let routes = Routes::new(player, model);
    let items = model.item_count();
    let names = 0..model.names.all().len();
    let is_detailed = items.max(names.len() - items) <= DETAILED_NAMES;
    let lacks_a_rate = (0..items).any(|item| routes.visits(item).is_none());
    let mut counted = Vec::new();
    if !is_detailed && model.drop.is_none() && lacks_a_rate {
        let options = PictureOptions { items: player.items()[..1].into(), ..Default::default() };
        counted.extend(analyze(model, &options)?.items.iter().map(|item| item.rate.answer));
    }
    let allowance = model.budget.allowance();
    let avoidable = names.clone().map(|name| routes.is_avoidable(name, allowance)).collect();
    let discloser = Discloser { model, routes, is_detailed, counted, avoidable, allowance };

    let mut rows: Vec<ItemOdds> = names.map(|name| discloser.row(name)).collect();
    let mut tables = rows.split_off(items);
    if let Some(drop) = drop {
        hide_own_table(drop, &mut rows, &mut tables);
    }
    Ok(Odds {
        items: rows,
        tables,
        drop: drop.map(Into::into),
        skips_pity: model.skips_pity(),
        ..Odds::empty(name, player, model.unit())
    })
}

/// A sheet's monster is a drop that always rolls the table of its name, which is no news to a player.
fn hide_own_table(drop: &str, items: &mut [ItemOdds], tables: &mut Vec<ItemOdds>) {
    let is_own = |table: &ItemOdds| table.item == drop && table.per_drop == Some(1.0);
    let Some(own) = tables.iter().position(is_own) else { return };
    tables.remove(own);
    for path in items.iter_mut().chain(tables).flat_map(|row| &mut row.paths) {
        if path.through[0] == drop {
            path.through.remove(0);
        }
    }
}

impl Discloser<'_> {
    fn row(&self, name: usize) -> ItemOdds {
        let item = &self.model.names.all()[name];
        let overall = self.overall(name);
        let is_temporary = overall == Answer::exact(0.0) && self.routes.may_come(name);
        let (paths, more_paths) = self.routes.paths(name);
        let worst_first_wait = self.worst_first_wait(name);
        ItemOdds {
            item: item.clone(),
            label: self.model.names.catalog().label(item).into(),
            base: self
                .routes
                .base(name, overall.value == Some(1.0))
                .filter(|_| self.model.drop.is_none() && !is_temporary),
            overall,
            one_in: overall.value.filter(|&rate| rate > 1e-300).map(f64::recip),
            at_first: is_temporary.then(|| self.at_first(name)).flatten(),
            per_drop: self.per_drop(name),
            usual_wait: self.usual_wait(name, overall),
            worst_wait: self.worst_wait(name, worst_first_wait),
            worst_first_wait,
            paths,
            more_paths,
        }
    }

    /// As `ask` has it, while the allowance lasts.
    fn solve(&self, question: &Question) -> Answer {
        if !self.allowance.is_left() {
            return Answer::UNKNOWN;
        }
        self.model.solve(question).map_or(Answer::UNKNOWN, Answer::exact)
    }

    fn overall(&self, name: usize) -> Answer {
        let question = Question::Rate(name.into(), Vec::new());
        match self.routes.visits(name).filter(|_| self.model.drop.is_none()) {
            // Only the solver can tell the certain from the nearly certain.
            Some(rate) if rate < 1.0 - TIE => Answer::exact(rate),
            _ if self.is_detailed || self.model.drop.is_some() => self.model.answer(&question),
            _ => self.counted.get(name).copied().unwrap_or_else(|| self.solve(&question)),
        }
    }

    fn per_drop(&self, name: usize) -> Option<f64> {
        let (_, drop) = self.model.drop.as_ref()?;
        if name >= self.model.item_count() {
            return self.routes.visits(name);
        }
        let each = drop.quantities.get(&(name as u32)).map_or(1.0, Count::mean);
        let amount =
            || self.solve(&Question::Of(Statistic::Mean, Quantity::Amount(name.into()))).value;
        self.routes.bare_visits(name).map(|times| each * times).or_else(amount)
    }

    /// `None` if it turns out never to come.
    fn at_first(&self, name: usize) -> Option<AtFirst> {
        let wait = Quantity::Wait(name.into(), 1);
        let soonest = self.solve(&Question::Of(Statistic::Min, wait.clone()));
        if soonest.value == Some(f64::INFINITY) {
            return None;
        }
        let steady =
            || Passage::wait(&*self.model.events(&[&name.into()]).ok()?, 1).ok()?.steady_chance();
        Some(AtFirst {
            chance: self.solve(&Question::Of(Statistic::Chance(Relation::Equal, 1.0), wait)),
            is_steady: soonest.is_exact() && steady().is_some(),
        })
    }

    fn usual_wait(&self, name: usize, overall: Answer) -> Answer {
        let is_steady =
            self.model.drop.is_none() && overall.is_exact() && self.routes.is_steady(name);
        match overall.value {
            _ if !self.routes.may_come(name) => Answer::exact(f64::INFINITY),
            Some(rate) if is_steady && rate > 1e-15 => {
                Answer::exact(((0.5 * (1.0 + TIE)).ln() / (-rate).ln_1p()).ceil().max(1.0))
            }
            _ if self.is_detailed => {
                self.solve(&Question::Of(Statistic::MEDIAN, Quantity::Wait(name.into(), 1)))
            }
            _ => Answer::UNKNOWN,
        }
    }

    fn worst_first_wait(&self, name: usize) -> Answer {
        if self.avoidable[name] {
            return Answer::exact(f64::INFINITY);
        }
        self.solve(&Question::Of(Statistic::Max, Quantity::Wait(name.into(), 1)))
    }

    fn worst_wait(&self, name: usize, first: Answer) -> Answer {
        if !first.value.is_some_and(f64::is_finite) {
            return first;
        }
        let later = self.solve(&Question::Of(Statistic::Max, Quantity::Drought(name.into())));
        later.map(|drought| (drought + 1.0).max(first.value.unwrap_or(0.0)))
    }
}
