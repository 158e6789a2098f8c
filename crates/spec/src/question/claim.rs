use super::{Question, Relation, SMALLEST, Statistic, TIE};

/// What a claim about every drop opens with, unless a drop has this name.
pub const EACH_DROP: &str = "each drop";

/// A promise or a goal: a question, a relation and a number. Where figures stand on both sides,
/// the question is their difference, and the number is 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    /// The drop that is the unit, if the claim opens with its name and a colon.
    pub drop: Option<String>,
    /// The question, as written.
    pub asked: String,
    /// The question.
    pub question: Question,
    /// How its answer should stand to the target.
    pub relation: Relation,
    /// The number.
    pub target: f64,
}

impl Claim {
    /// Whether it holds, given its question's exact answer. `None` if the two numbers are closer
    /// than the answer is known, and may yet differ in a way that counts. `error` is how far out
    /// the result of arithmetic may be.
    pub fn holds(&self, value: f64, error: f64) -> Option<bool> {
        let target = self.target;
        let (low, high) = (value.min(target), value.max(target));
        let gap = high - low;
        let is_tied = if let Question::Arithmetic(..) = self.question {
            gap <= error
        } else if self.question.is_whole() {
            // Past here, a float or the quantile's own tie may be out by a whole number.
            let is_quantile = matches!(self.question, Question::Of(Statistic::Quantile(..), _));
            let trusted = if is_quantile { 1e8 } else { 2f64.powi(53) };
            if value >= trusted && gap <= 4.0 * TIE * low {
                return None;
            }
            false
        } else if self.question.is_signed() {
            gap <= error
        } else if low == 0.0 || (self.question.is_chance() && high == 1.0) {
            false
        } else if high < SMALLEST && low > 0.0 {
            return None;
        } else if self.question.is_chance() {
            // Near 100%, it is the chance of failing that has to agree.
            if low >= 1.0 - 4.0 * f64::EPSILON {
                return None;
            }
            gap <= TIE * low.min(1.0 - high) + f64::EPSILON * high
        } else {
            gap <= TIE * low.abs()
        };
        Some(self.relation.holds(if is_tied { target } else { value }, target))
    }
}

/// What stands before a claim's colon, if it opens with a drop, and the rest.
#[doc(hidden)]
pub fn split_opening(text: &str) -> (Option<&str>, &str) {
    match text.split_once(':').filter(|(drop, _)| !drop.contains('(')) {
        Some((drop, rest)) => (Some(drop), rest),
        None => (None, text),
    }
}
