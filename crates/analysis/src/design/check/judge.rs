//! How one claim stands, under one setting.

use super::Standing;
use crate::solver::Rounded;
use crate::solver::chain::{Exact, TooBig};
use crate::{Answer, Model, Shortcut};
use fairdraw::chance::{FAINTEST, NEARLY_SURE};
use fairdraw_spec::question::{Claim, Question, Relation, Statistic};

/// The part of the budget for the value of a claim that is proved without it.
const SHARE_FOR_VALUE: f64 = 0.02;

/// Why a promise stands as it does, where its answer does not show that.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cause {
    ByDefinition,
    NeverOccurs,
    FailsAtFirst,
    TooClose,
    TooBig,
    /// It rests on whether something very rare can happen at all.
    PossibilityUnknown,
    TooManySettings,
    OfAScore,
}

impl Cause {
    fn standing(self) -> Standing {
        match self {
            Self::ByDefinition => Standing::Proved,
            Self::NeverOccurs | Self::FailsAtFirst => Standing::Broken,
            _ => Standing::NotProved,
        }
    }

    pub(super) fn ruling(self) -> Ruling {
        (self.standing(), Some(self))
    }
}

/// A standing, and its cause if the answer does not show that.
type Ruling = (Standing, Option<Cause>);

#[derive(Clone, Copy)]
pub struct Judgement {
    pub status: Standing,
    pub cause: Option<Cause>,
    pub answer: Answer,
    /// How far the answer is from the claim's number.
    distance: f64,
}

impl Judgement {
    pub fn is_worse_than(&self, other: &Self) -> bool {
        match self.status {
            _ if self.status != other.status => self.status > other.status,
            Standing::Broken => self.distance > other.distance,
            Standing::NotProved => false,
            Standing::Proved => self.distance < other.distance,
        }
    }
}

impl Model {
    pub(super) fn judge(&self, claim: &Claim) -> Judgement {
        let (answer, (status, cause)) = match self.answer_by_definition(claim) {
            Some(answer) if answer.is_exact() => (answer, (Standing::Proved, None)),
            Some(answer) => (answer, Cause::ByDefinition.ruling()),
            None => self.work_out(claim),
        };
        let distance = match answer.value {
            Some(value) if value != claim.target => (value - claim.target).abs(),
            _ => 0.0,
        };
        Judgement { status, cause, answer, distance }
    }

    /// `None` unless the rule's own limits prove the claim. The answer is given if it comes cheaply.
    fn answer_by_definition(&self, claim: &Claim) -> Option<Answer> {
        let [least, most] = self.bounds(&claim.question)?;
        if !claim.relation.holds(least, claim.target) || !claim.relation.holds(most, claim.target) {
            return None;
        }
        if least == most {
            return Some(Answer::exact(least));
        }
        let hasty = self.with_budget(&self.budget.part(SHARE_FOR_VALUE));
        Some(hasty.solve(&claim.question).map_or(Answer::UNKNOWN, Answer::exact))
    }

    fn work_out(&self, claim: &Claim) -> (Answer, Ruling) {
        let Ok(solved) = self.solve_rounded(&claim.question) else {
            let cause =
                if claim.question.is_of_a_score() { Cause::OfAScore } else { Cause::TooBig };
            return (Answer::UNKNOWN, cause.ruling());
        };
        let uncut = || self.with_budget(&self.budget.clone().without(Shortcut::CutTail));
        let ruling = self.rule_on(claim, solved).or_else(|TooBig| uncut().rule_on(claim, solved));
        let answer = Answer::exact(solved.map(|solved| solved.value));
        (answer, ruling.unwrap_or(Cause::PossibilityUnknown.ruling()))
    }

    /// Given the exact answer to the claim's question.
    fn rule_on(&self, claim: &Claim, answer: Option<Rounded>) -> Exact<Ruling> {
        let Some(Rounded { value, error }) = answer else { return Ok(Cause::NeverOccurs.ruling()) };
        Ok(match claim.holds(self.confirmed(claim, value)?, error) {
            None => Cause::TooClose.ruling(),
            Some(false) => (Standing::Broken, None),
            Some(true) if self.fails_at_first(claim)? => Cause::FailsAtFirst.ruling(),
            Some(true) => (Standing::Proved, None),
        })
    }

    /// An answer is kept off 0 and 1 also where it is not known whether the rest can happen. A claim
    /// about 0 or 1 needs to know.
    fn confirmed(&self, claim: &Claim, value: f64) -> Exact<f64> {
        let is_possible = match (&claim.question, value, claim.target) {
            (Question::Of(Statistic::Chance(event, bound), quantity), FAINTEST, 0.0)
            | (Question::Of(Statistic::Chance(event, bound), quantity), NEARLY_SURE, 1.0) => {
                self.can_be(quantity, *event, *bound, value == FAINTEST)?
            }
            (Question::Of(Statistic::Mean, quantity), FAINTEST, 0.0) => {
                self.can_be(quantity, Relation::More, 0.0, true)?
            }
            _ => true,
        };
        Ok(if is_possible { value } else { claim.target })
    }

    /// "Never" and "always" cover a game's start-up too, which long-run chances leave out.
    fn fails_at_first(&self, claim: &Claim) -> Exact<bool> {
        use Relation::{AtLeast, AtMost, Equal};
        let Question::Of(Statistic::Chance(event, bound), quantity) = &claim.question else {
            return Ok(false);
        };
        let always = match (quantity.is_long_run(), claim.relation, claim.target) {
            (true, AtMost | Equal, 0.0) => false,
            (true, AtLeast | Equal, 1.0) => true,
            _ => return Ok(false),
        };
        for (end, beyond) in [(Statistic::Min, f64::NEG_INFINITY), (Statistic::Max, f64::INFINITY)]
        {
            // An end matters only if going far enough that way would break the claim.
            if *event != Equal && event.holds(beyond, *bound) == always {
                continue;
            }
            let end = self.solve(&Question::Of(end, quantity.clone()))?;
            if end.is_some_and(|end| event.holds(end, *bound) != always) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
