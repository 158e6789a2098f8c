//! The row of each item, table and group.

use super::routes::Routes;
use super::{AtFirst, ItemOdds, Quantities};
use crate::design::picture::analyze;
use crate::solver::Allowance;
use crate::solver::exact::Passage;
use crate::{Answer, Error, Model, PictureOptions};
use fairdraw::Count;
use fairdraw_spec::Player;
use fairdraw_spec::question::{Quantity, Question, Relation, Set, Statistic, TIE};

/// Up to this many items and tables, each gets the figures that need a chain of its own.
const DETAILED_NAMES: usize = 300;
/// Up to this many items, each whose rate is too big to work out gets a simulation of its own.
const FEW_ITEMS: usize = 12;
/// The least quantity other than 0 is searched for up to here.
const MAX_SEARCHED: i64 = 1000;

/// Works out the rows. The routes give in one pass what would take a chain for each name.
pub struct Discloser<'a> {
    pub model: &'a Model,
    routes: Routes<'a>,
    is_detailed: bool,
    /// Each item's rate from one simulation, where the routes cannot give them and there are many.
    counted: Vec<Answer>,
    /// For each name, whether it can plainly stay away for ever.
    avoidable: Vec<bool>,
    allowance: Allowance<'a>,
}

impl<'a> Discloser<'a> {
    pub fn new(model: &'a Model, player: &'a Player) -> Result<Self, Error> {
        let routes = Routes::new(player, model);
        let items = model.item_count();
        let names = model.names.all().len();
        let is_detailed = items.max(names - items) <= DETAILED_NAMES;
        let lacks_a_rate = (0..items).any(|item| routes.visits(item).is_none());
        let mut counted = Vec::new();
        let are_too_many = || !is_detailed || (items > FEW_ITEMS && model.rates().is_err());
        if model.drop.is_none() && lacks_a_rate && are_too_many() {
            let options =
                PictureOptions { items: player.items()[..1].into(), ..Default::default() };
            counted.extend(analyze(model, &options)?.items.iter().map(|item| item.rate.answer));
        }
        let allowance = model.budget.allowance();
        let avoidable = (0..names).map(|name| routes.is_avoidable(name, allowance)).collect();
        Ok(Self { model, routes, is_detailed, counted, avoidable, allowance })
    }

    pub fn row(&self, name: usize) -> ItemOdds {
        let item = &self.model.names.all()[name];
        let overall = self.overall(name);
        let is_temporary = overall == Answer::exact(0.0) && self.routes.may_come(name);
        let at_first = is_temporary.then(|| self.at_first(name)).flatten();
        let (paths, more_paths) = self.routes.paths(name);
        let set = Set::from(name);
        let worst_first_wait = match self.avoidable[name] {
            true => Answer::exact(f64::INFINITY),
            false => self.worst_first_wait(&set, overall),
        };
        let per_drop = self.per_drop(name);
        ItemOdds {
            item: item.clone(),
            group: None,
            can_come: overall != Answer::exact(0.0) || at_first.is_some(),
            label: self.model.names.catalog().label(item).into(),
            base: self
                .routes
                .base(name, overall.value == Some(1.0))
                .filter(|_| self.model.drop.is_none() && !is_temporary),
            overall,
            one_in: one_in(overall),
            at_first,
            per_drop,
            quantity: self.quantity(name, overall, per_drop),
            usual_wait: self.usual_wait(name, overall),
            worst_wait: self.worst_wait(&set, worst_first_wait),
            worst_first_wait,
            paths,
            more_paths,
        }
    }

    /// For any of several names.
    pub fn row_of_set(&self, set: &Set, label: String) -> ItemOdds {
        let overall = self.model.answer(&Question::Rate(set.clone(), Vec::new()));
        let worst_first_wait = self.worst_first_wait(set, overall);
        let base =
            |&name: &usize| self.routes.base(name, false).filter(|_| self.model.drop.is_none());
        ItemOdds {
            item: self.model.names.joined(set),
            label,
            group: None,
            can_come: overall != Answer::exact(0.0),
            base: set.names.iter().map(base).sum(),
            overall,
            one_in: one_in(overall),
            at_first: None,
            per_drop: None,
            quantity: None,
            usual_wait: self.median_wait(set, overall, self.model.yields().is_some()),
            worst_wait: self.worst_wait(set, worst_first_wait),
            worst_first_wait,
            paths: Vec::new(),
            more_paths: false,
        }
    }

    /// As `ask` has it, while the allowance lasts.
    fn solve(&self, question: &Question) -> Answer {
        self.model.answer_within(self.allowance, question)
    }

    fn overall(&self, name: usize) -> Answer {
        let question = Question::Rate(name.into(), Vec::new());
        match self.routes.visits(name).filter(|_| self.model.drop.is_none()) {
            // Only the solver can tell the certain from the nearly certain.
            Some(rate) if rate < 1.0 - TIE => Answer::exact(rate),
            _ if let Some(&counted) = self.counted.get(name) => {
                let solved = self.is_detailed.then(|| self.solve(&question));
                solved.filter(Answer::is_exact).unwrap_or(counted)
            }
            _ if self.is_detailed || self.model.drop.is_some() => self.model.answer(&question),
            _ => self.solve(&question),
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

    fn quantity(&self, item: usize, overall: Answer, per_drop: Option<f64>) -> Option<Quantities> {
        let model = self.model;
        let rate = overall.value.filter(|&rate| rate > 1e-300)?;
        if model.drop.is_none() || item >= model.item_count() || Some(item) == model.names.blank() {
            return None;
        }
        let amount = Quantity::Amount(item.into());
        let most = self.solve(&Question::Of(Statistic::Max, amount.clone())).value;
        let searched = || {
            let amounts = model.distribution(&amount).ok()?;
            let lowest = self.solve(&Question::Of(Statistic::Min, amount.clone())).value?;
            for value in lowest.max(1.0) as i64..=MAX_SEARCHED.max(lowest as i64) {
                if value as f64 == lowest || amounts.can_be(value).ok()? {
                    return Some(value as f64);
                }
                if !self.allowance.is_left() {
                    break;
                }
            }
            None
        };
        let least = match (model.yields(), most) {
            (Some(yields), _) => Some(yields.fewest(item)),
            (None, Some(1.0) | None) => most,
            (None, Some(_)) => searched(),
        };
        let mean = per_drop.filter(|_| overall.is_exact()).map(|mean| mean / rate);
        Some(Quantities { least, mean, most })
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
        if !self.routes.may_come(name) {
            return Answer::exact(f64::INFINITY);
        }
        let is_steady = match self.model.drop {
            Some(_) => self.model.yields().is_some(),
            None => self.routes.is_steady(name),
        };
        self.median_wait(&name.into(), overall, is_steady)
    }

    /// `is_steady` says that its chance is the same every time.
    fn median_wait(&self, set: &Set, overall: Answer, is_steady: bool) -> Answer {
        match overall.value {
            Some(rate) if is_steady && overall.is_exact() && rate > 1e-15 => {
                Answer::exact(((0.5 * (1.0 + TIE)).ln() / (-rate).ln_1p()).ceil().max(1.0))
            }
            _ if self.is_detailed => {
                self.solve(&Question::Of(Statistic::MEDIAN, Quantity::Wait(set.clone(), 1)))
            }
            _ => Answer::UNKNOWN,
        }
    }

    fn worst_first_wait(&self, set: &Set, overall: Answer) -> Answer {
        if self.model.yields().is_some() && overall.is_exact() {
            return Answer::exact(if overall.value == Some(1.0) { 1.0 } else { f64::INFINITY });
        }
        self.solve(&Question::Of(Statistic::Max, Quantity::Wait(set.clone(), 1)))
    }

    fn worst_wait(&self, set: &Set, first: Answer) -> Answer {
        if !first.value.is_some_and(f64::is_finite) || self.model.yields().is_some() {
            return first;
        }
        let later = self.solve(&Question::Of(Statistic::Max, Quantity::Drought(set.clone())));
        later.map(|drought| (drought + 1.0).max(first.value.unwrap_or(0.0)))
    }
}

fn one_in(chance: Answer) -> Option<f64> {
    chance.value.filter(|&rate| rate > 1e-300).map(f64::recip)
}
