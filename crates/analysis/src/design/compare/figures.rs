//! The figures of one unit that a comparison holds against each other, under one setting.

use super::Measure;
use crate::solver::Allowance;
use crate::{Answer, Balance, Model, Skill};
use fairdraw_spec::question::{Quantity, Question, SMALLEST, Statistic, TIE};

/// One thing to compare: of an item, or else of the whole unit.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub item: Option<&'a str>,
    pub measure: Measure,
}

/// What one spec says of one row.
#[derive(Clone, Copy)]
pub struct Figure {
    pub answer: Answer,
    /// For a rate, where that is known. An item can come at first and have a rate of 0.
    pub can_come: Option<bool>,
}

impl Figure {
    pub const UNKNOWN: Self = Self { answer: Answer::UNKNOWN, can_come: None };

    pub fn of(answer: Answer) -> Self {
        Self { answer, can_come: None }
    }

    pub fn absent() -> Self {
        Self { answer: Answer::exact(0.0), can_come: Some(false) }
    }

    pub fn differs_from(self, other: Self) -> bool {
        let noise = |answer: Answer| match (answer.interval, answer.value) {
            (Some([low, high]), _) => high - low,
            (None, Some(value)) if value.is_finite() => 2.0 * TIE * value.abs(),
            (None, _) => 0.0,
        };
        let gap = self.answer.value.zip(other.answer.value).map(|(a, b)| (a - b).abs());
        gap.is_some_and(|gap| gap > noise(self.answer) + noise(other.answer))
            || self.can_come.zip(other.can_come).is_some_and(|(a, b)| a != b)
    }
}

/// Works out figures exactly, while its allowance lasts.
pub struct Measurer<'a> {
    model: &'a Model,
    allowance: Allowance<'a>,
    level: Option<Balance>,
}

impl<'a> Measurer<'a> {
    pub fn new(model: &'a Model, has_scores: bool) -> Self {
        let play = |level| Balance::of(level, &[Skill::ORDINARY], &model.budget).ok();
        let level = model.level.as_ref().filter(|_| has_scores).and_then(play);
        Self { model, allowance: model.budget.allowance(), level }
    }

    pub fn figure(&self, Row { item, measure }: Row) -> Figure {
        let item = item.and_then(|name| self.model.names.get(name));
        let item = item.filter(|&item| item < self.model.item_count());
        let level = self.level.as_ref();
        Figure::of(match (measure, item) {
            (Measure::Rate, Some(item)) => return self.rate(item, None),
            (Measure::Rate, None) => return Figure::absent(),
            (Measure::Quantity | Measure::Most, Some(item)) => self.quantity(item, measure),
            (Measure::Worth, _) => self.solve(Statistic::Mean, Quantity::Worth(None)),
            (Measure::PerfectScore, _) => level.map_or(Answer::UNKNOWN, |level| level.points.mean),
            (Measure::Score, _) => level.map_or(Answer::UNKNOWN, |level| level.players[0].mean),
            _ => Answer::exact(None),
        })
    }

    /// `estimate` stands in for a rate that is too big to work out.
    pub fn rate(&self, item: usize, estimate: Option<Answer>) -> Figure {
        let exact = self.model.rates().map(|rates| Answer::exact(rates.rates[item]));
        let answer = exact.ok().or(estimate).unwrap_or(Answer::UNKNOWN);
        let can_come = match answer.value {
            Some(rate) if rate > 0.0 => Some(true),
            _ if self.allowance.is_left() => self.model.can_come(item).ok(),
            _ => None,
        };
        Figure { answer, can_come }
    }

    /// In a drop that has any, and so undefined if none does.
    fn quantity(&self, item: usize, measure: Measure) -> Answer {
        let rate = match self.rate(item, None).answer.value {
            Some(rate) if rate > SMALLEST => rate,
            Some(_) => return Answer::exact(None),
            None => return Answer::UNKNOWN,
        };
        let amount = Quantity::Amount(item.into());
        match measure {
            Measure::Most => self.solve(Statistic::Max, amount),
            _ => self.solve(Statistic::Mean, amount).map(|mean| mean / rate),
        }
    }

    fn solve(&self, statistic: Statistic, quantity: Quantity) -> Answer {
        self.model.answer_within(self.allowance, &Question::Of(statistic, quantity))
    }
}
