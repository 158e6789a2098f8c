//! A question that is asked by itself is simulated until its interval is within 1% of its value,
//! or the budget is spent.

use crate::{Answer, Model};
use fairdraw_spec::question::Question;

const GOAL: f64 = 0.01;
/// The whole budget buys this many of the simulations that a report makes.
const LONGEST: f64 = 6.0;
/// An interval is itself uncertain, so a longer run aims this much further.
const SPARE: f64 = 1.3;

/// How many times longer a simulation has to be. `None` if it is long enough, or gave no interval.
fn shortfall(answer: Answer) -> Option<f64> {
    let (value, [low, high]) = answer.value.zip(answer.interval)?;
    let margin = (high - value).max(value - low);
    Some((margin / (GOAL * value)).powi(2)).filter(|&shortfall| shortfall > 1.0)
}

impl Model {
    /// With the effort in seconds that would meet the goal, if this does not and that can be told.
    pub(crate) fn estimate_closely(&self, question: &Question) -> (Answer, Option<f64>) {
        let effort_for = |shortfall: f64| {
            Some(self.budget.simulated_seconds() * shortfall * SPARE)
                .filter(|effort| effort.is_finite())
        };
        if let Question::Arithmetic(operator, terms) = question {
            let answer =
                self.estimate_arithmetic(*operator, terms, |term| self.answer_closely(term).0);
            // Each term stops at its own goal, so only its first run is sure to grow with the effort.
            return (
                answer,
                shortfall(answer).and_then(|shortfall| effort_for(shortfall * LONGEST)),
            );
        }
        let mut length = 1.0;
        loop {
            let answer =
                self.estimate_from(question, (self.budget.rolls() as f64 * length) as usize);
            let Some(shortfall) = shortfall(answer) else {
                return (answer, None);
            };
            // A level's games are counted by the budget alone.
            if length == LONGEST || question.is_of_a_score() {
                return (answer, effort_for(shortfall));
            }
            length = (length * shortfall * SPARE).min(LONGEST);
        }
    }
}
