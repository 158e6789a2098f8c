//! Works out the figures of a picture, each in the best way that is left.

use super::Figure;
use crate::solver::Allowance;
use crate::solver::chain::{Exact, TooBig};
use crate::solver::sampled::{Counts, Layout, Probe};
use crate::{Answer, Error, Model, Progress};
use fairdraw::Seed;
use fairdraw_spec::question::{Quantity, Question, Set};
use std::cell::OnceCell;
use std::sync::Arc;

/// The most sequences of draws that are counted apart.
const MAX_CELLS: usize = 200_000;
/// The figures that cannot be had exactly rest on as many draws as this many simulated games have.
const FALLBACK_GAMES: u64 = 64;

pub struct Painter<'a> {
    pub model: &'a Model,
    pub layout: Arc<Layout>,
    counts: OnceCell<Option<Counts>>,
    /// Whether the counts are shown beside the answers, rather than standing in for them.
    pub is_simulation: bool,
    /// After this, what is left of the picture is simulated.
    pub allowance: Allowance<'a>,
}

impl<'a> Painter<'a> {
    pub fn new(model: &'a Model, focus: Vec<Set>, order: usize) -> Result<Self, Error> {
        model.names.check_distinct()?;
        let shown = focus.len();
        let fits = |&order: &usize| {
            let cells = (shown + 1).checked_pow(order.clamp(2, 64) as u32 + 1);
            cells.is_some_and(|cells| cells <= MAX_CELLS)
        };
        if order == 0 || !fits(&order) {
            let most = (1..).take_while(fits).last().unwrap_or(1);
            let problem = format!("with {shown} items shown, the order is from 1 to {most}");
            return Err(Error::new(problem));
        }
        Ok(Self {
            model,
            layout: Layout::new(focus, order, model.item_count()).into(),
            counts: OnceCell::new(),
            is_simulation: false,
            allowance: model.budget.allowance(),
        })
    }

    /// Makes real draws, whose counts then stand beside each answer.
    pub fn with_counts(self, draws: u64, seed: Seed, progress: &Progress) -> Result<Self, Error> {
        if (0..self.layout.focus.len()).any(|place| self.is_uncountable(&Probe::Rate(place))) {
            return Err(Error::new(
                "a simulation counts final items; instead of a table or &, list its items as A|B|C",
            ));
        }
        if draws == 0 {
            return Err(Error::new("a simulation needs at least one draw"));
        }
        let counts = self.model.count(&self.layout, draws, seed, progress)?;
        Ok(Self { counts: Some(counts).into(), is_simulation: true, ..self })
    }

    /// The name of a set in focus.
    pub fn name(&self, place: usize) -> String {
        self.model.names.joined(&self.layout.focus[place])
    }

    /// While the allowance lasts. Once every item's rate is known, other plain rates cost little.
    pub fn solve(&self, question: &Question) -> Exact<Option<f64>> {
        let is_plain_rate = matches!(question, Question::Rate(_, after) if after.is_empty());
        if self.allowance.is_left() || (is_plain_rate && self.model.rates().is_ok()) {
            self.model.solve(question)
        } else {
            Err(TooBig)
        }
    }

    pub fn figure(&self, probe: &Probe) -> Figure {
        let exact = match *probe {
            Probe::ItemRate(item) => self.model.rates().map(|rates| Some(rates.rates[item])),
            _ => self.solve(&self.question(probe)),
        };
        let answer = match exact {
            Ok(value) => Answer::exact(value),
            Err(TooBig) if self.is_simulation => Answer::UNKNOWN,
            Err(TooBig) if self.is_uncountable(probe) => self.model.estimate(&self.question(probe)),
            Err(TooBig) => self.counted(probe).if_bounded(),
        };
        Figure { answer, counted: self.is_simulation.then(|| self.counted(probe)) }
    }

    fn counted(&self, probe: &Probe) -> Answer {
        let count = || {
            let draws = FALLBACK_GAMES * self.model.budget.rolls() as u64 / self.model.rolls();
            self.model.count(&self.layout, draws, 0.into(), &Progress::default()).ok()
        };
        let Some(counts) = self.counts.get_or_init(count) else { return Answer::UNKNOWN };
        match counts.longest(probe) {
            Some(seen) if self.is_simulation => Answer { value: Some(seen), ..Answer::UNKNOWN },
            _ => counts.figure(probe),
        }
    }

    fn question(&self, probe: &Probe) -> Question {
        let set = |place: usize| self.layout.focus[place].clone();
        match *probe {
            Probe::ItemRate(item) => Question::Rate(item.into(), Vec::new()),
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

    /// Counts see only the items, one at a time.
    fn is_uncountable(&self, probe: &Probe) -> bool {
        let (Probe::Rate(place) | Probe::Drought(place, _) | Probe::Streak(place, _)) = probe
        else {
            return false;
        };
        let set = &self.layout.focus[*place];
        !set.joints.is_empty() || set.names.iter().any(|&name| name >= self.model.item_count())
    }
}
