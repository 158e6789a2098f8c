//! Reading questions, and answering each in the best way there is.

use super::answer::number;
use super::chain::TooBig;
use crate::{Answer, Error, Model, Per};
use fairdraw_spec::question::{Quantity, Query, Question, Statistic};
use serde::{Serialize, Serializer};

/// A distribution too long to list whole is listed until this much is left.
const TAIL: f64 = 1e-12;

/// A question with its answer.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Asked {
    /// As it was written.
    pub question: String,
    /// The answer. Of a whole distribution, this is the mean.
    #[serde(flatten)]
    pub answer: Answer,
    /// The effort, in seconds, that would bring a simulated answer's interval within 1% of its value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effort_needed: Option<f64>,
    /// The whole distribution, if that was asked for.
    #[serde(flatten)]
    pub chances: Option<Chances>,
    #[serde(skip)]
    pub(crate) is_chance: bool,
}

/// The whole distribution of something that varies.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Chances {
    /// Each value with its chance, rising. Tails under 1e-12 may be left out. It is empty if there
    /// are over 200,000 values, or if they are unknown.
    pub distribution: Vec<Outcome>,
    /// Whether those chances are exact, rather than the shares of some simulated games.
    pub is_exact: bool,
    /// The least that is possible.
    pub min: Answer,
    /// Half are at or below this.
    pub median: Answer,
    /// 99 in 100 are.
    pub p99: Answer,
    /// The most that is possible.
    pub max: Answer,
}

/// A value, and its chance.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Outcome(
    #[serde(serialize_with = "plain_number")]
    #[cfg_attr(feature = "schema", schemars(with = "f64"))]
    pub f64,
    pub f64,
);

fn plain_number<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    number(&Some(*value), serializer)
}

impl Model {
    /// Answers a question, such as `P(drought(I) > 12)`: exactly if it can, and else by simulation.
    pub fn ask(&self, question: &str) -> Result<Answer, Error> {
        Ok(self.answer_closely(&self.read(question)?).0)
    }

    /// As [`ask`](Self::ask), but gives `None` rather than simulate.
    pub fn ask_exactly(&self, question: &str) -> Result<Option<Answer>, Error> {
        Ok(self.solve(&self.read(question)?).ok().map(Answer::exact))
    }

    /// Answers several questions, which may also ask for whole distributions, as `wait(I)` does.
    /// All are read before any is worked out.
    pub fn ask_all(&self, questions: &[impl AsRef<str>]) -> Result<Vec<Asked>, Error> {
        let mut queries = Vec::new();
        for text in questions.iter().map(AsRef::as_ref) {
            let (question, whole) = match self.names.query(text)? {
                Query::Figure(question) => (question, None),
                Query::Distribution(quantity) => {
                    (Question::Of(Statistic::Mean, quantity.clone()), Some(quantity))
                }
            };
            self.check(&question)?;
            queries.push((text, question, whole));
        }
        let asked = |(text, question, whole): (&str, Question, Option<Quantity>)| {
            let (answer, effort_needed) = self.answer_closely(&question);
            Asked {
                question: text.into(),
                answer,
                effort_needed,
                chances: whole.map(|quantity| self.chances(&quantity)),
                is_chance: question.is_chance(),
            }
        };
        Ok(queries.into_iter().map(asked).collect())
    }

    fn read(&self, text: &str) -> Result<Question, Error> {
        let question = self.names.question(text)?;
        self.check(&question)?;
        Ok(question)
    }

    /// Refuses a question that reads well, but has no one meaning here.
    pub(crate) fn check(&self, question: &Question) -> Result<(), Error> {
        self.names.check_distinct()?;
        for figure in question.figures() {
            let collections = match figure {
                Question::Repeat | Question::Of(_, Quantity::LongestStreak(None, _))
                    if self.unit() == Per::Drop =>
                {
                    let problem = "a drop holds several items, so name one: rate(X after X), longest_streak(X, n)";
                    return Err(Error::new(problem));
                }
                Question::Of(_, Quantity::Score(..)) if self.level.is_none() => {
                    return Err(Error::new(
                        "a score is of a level: the draws of a spec with a [spawner]",
                    ));
                }
                Question::Of(_, Quantity::Collect(collection)) => vec![collection],
                Question::Of(_, Quantity::Plan(stretches)) => {
                    self.players_for(stretches)?;
                    stretches.iter().map(|stretch| &stretch.until).collect()
                }
                _ => Vec::new(),
            };
            if let Some(doubt) = collections.iter().find_map(|collection| collection.doubt.as_ref())
            {
                return Err(Error::new(doubt));
            }
        }
        Ok(())
    }

    pub(crate) fn answer(&self, question: &Question) -> Answer {
        self.solve(question).map_or_else(|TooBig| self.estimate(question), Answer::exact)
    }

    pub(super) fn answer_closely(&self, question: &Question) -> (Answer, Option<f64>) {
        match self.solve(question) {
            Ok(value) => (Answer::exact(value), None),
            Err(TooBig) => self.estimate_closely(question),
        }
    }

    fn chances(&self, quantity: &Quantity) -> Chances {
        let exact = self.distribution(quantity).and_then(|whole| whole.table(TAIL));
        let is_exact = exact.is_ok();
        let table = exact.unwrap_or_else(|TooBig| self.sampled_table(quantity));
        let distribution = match self.unit_of(quantity) {
            Ok(unit) => table
                .into_iter()
                .map(|(units, chance)| Outcome(unit.outward(units as f64), chance))
                .collect(),
            Err(TooBig) => Vec::new(),
        };
        let figures =
            [Statistic::Min, Statistic::MEDIAN, Statistic::Quantile(0.99, 0.01), Statistic::Max];
        let [min, median, p99, max] =
            figures.map(|statistic| self.answer(&Question::Of(statistic, quantity.clone())));
        Chances { distribution, is_exact, min, median, p99, max }
    }
}
