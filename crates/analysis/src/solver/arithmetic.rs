//! Sums, differences, products and quotients of answers. A result is as uncertain as its parts.

use super::chain::{Exact, TooBig};
use crate::{Answer, Model};
use fairdraw_spec::question::{Operator, Question, SMALLEST, Statistic, TIE};

/// An exact answer, and how far out its rounding may be.
#[derive(Clone, Copy, Debug)]
pub struct Rounded {
    pub value: f64,
    pub error: f64,
}

impl Rounded {
    /// `None` where the result is undefined, as 0 / 0 is.
    fn combine(self, operator: Operator, other: Self) -> Exact<Option<Self>> {
        let value = operator.apply(self.value, other.value);
        let is_scaled = matches!(operator, Operator::Times | Operator::Over);
        if is_scaled && (self.is_faint() || other.is_faint()) {
            return Err(TooBig);
        }
        if operator == Operator::Over && other.error > 0.0 && other.value.abs() <= other.error {
            // Not even the divisor's sign is known.
            return if other.value == 0.0 { Ok(None) } else { Err(TooBig) };
        }
        if !value.is_finite() {
            let has_overflowed = self.value.is_finite() && other.value.is_normal();
            return if has_overflowed {
                Err(TooBig)
            } else {
                Ok((!value.is_nan()).then_some(Self { value, error: 0.0 }))
            };
        }
        let error = match operator {
            Operator::Plus | Operator::Minus => self.error.max(other.error),
            Operator::Times => self.error * other.value.abs() + other.error * self.value.abs(),
            Operator::Over => (self.error + other.error * value.abs()) / other.value.abs(),
        };
        let larger = if is_scaled { value.abs() } else { self.value.abs().max(other.value.abs()) };
        if is_scaled && value == 0.0 && self.value != 0.0 && other.value.is_normal() {
            return Err(TooBig);
        }
        let is_whole = [self.value, other.value, value]
            .iter()
            .all(|term| term.fract() == 0.0 && term.abs() < 9e15);
        let error = error + if is_whole { 0.0 } else { 4.0 * f64::EPSILON * larger };
        // What is left of two terms that agree is only their rounding.
        Ok(Some(Self { value: if value.abs() <= error { 0.0 } else { value }, error }))
    }

    /// Whether it is only known to be tiny.
    fn is_faint(self) -> bool {
        self.value != 0.0 && self.value.abs() < SMALLEST
    }
}

impl Model {
    /// As [`solve`](Self::solve), with the rounding.
    pub(crate) fn solve_rounded(&self, question: &Question) -> Exact<Option<Rounded>> {
        let (operator, terms) = match question {
            Question::Number(value) => return Ok(Some(Rounded { value: *value, error: 0.0 })),
            Question::Arithmetic(operator, terms) => (*operator, terms),
            _ => {
                return self
                    .solve(question)?
                    .map(|value| self.rounded(question, value))
                    .transpose();
            }
        };
        match (self.solve_rounded(&terms[0])?, self.solve_rounded(&terms[1])?) {
            (Some(first), Some(second)) => first.combine(operator, second),
            _ => Ok(None),
        }
    }

    fn rounded(&self, figure: &Question, value: f64) -> Exact<Rounded> {
        let mut size = if figure.is_whole() || value.is_infinite() { 0.0 } else { value.abs() };
        if let (true, Question::Of(Statistic::Mean, quantity)) = (figure.is_signed(), figure)
            && self.values()?.has_losses()
        {
            // Gains and losses cancel in this mean.
            size += self.solve(&Question::Of(Statistic::Sd, quantity.clone()))?.unwrap_or(0.0);
        }
        Ok(Rounded { value, error: TIE * size })
    }

    /// For when some term is simulated. The interval spans all that the terms' intervals allow.
    pub(super) fn estimate_arithmetic(
        &self,
        operator: Operator,
        terms: &[Question; 2],
        answer: impl Fn(&Question) -> Answer,
    ) -> Answer {
        let known = |term: &Question| {
            let answer = answer(term);
            answer.value.map(|value| (value, answer.interval.unwrap_or([value; 2])))
        };
        let Some(((first, firsts), (second, seconds))) = known(&terms[0]).zip(known(&terms[1]))
        else {
            return Answer::UNKNOWN;
        };
        let corners =
            firsts.map(|first| seconds.map(|second| operator.apply(first, second))).concat();
        let may_divide_by_0 = operator == Operator::Over && seconds[0] <= 0.0 && seconds[1] >= 0.0;
        let is_faint =
            [first, second].iter().any(|&value| Rounded { value, error: 0.0 }.is_faint());
        if may_divide_by_0 || is_faint || !corners.iter().all(|corner| corner.is_finite()) {
            return Answer::UNKNOWN;
        }
        let low = corners.iter().copied().fold(f64::INFINITY, f64::min);
        let high = corners.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        Answer::simulated(operator.apply(first, second), [low, high])
    }
}
