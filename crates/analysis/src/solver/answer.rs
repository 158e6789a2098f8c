use crate::Model;
use crate::solver::chain::TooBig;
use fairdraw_spec::Error;
use fairdraw_spec::question::{Quantity, Question};
use serde::{Serialize, Serializer};

/// One figure, and how far it can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Answer {
    /// Infinite if there is no bound. `None` if it is exactly undefined, as for the drought of an
    /// item that never comes; or if a simulation cannot tell, as for a worst case. An exact chance
    /// is 0 or 1 only if nothing else is possible: one too small for a float is 5e-324.
    #[serde(serialize_with = "number")]
    #[cfg_attr(feature = "schema", schemars(schema_with = "crate::schema::value"))]
    pub value: Option<f64>,
    /// How it was found.
    pub method: Method,
    /// The 95% interval of a simulated value.
    pub interval: Option<[f64; 2]>,
}

/// How an [`Answer`] was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// To a relative 1e-9.
    Exact,
    /// From real draws, because the chain is too big.
    Simulated,
}

impl Answer {
    pub(crate) const UNKNOWN: Self =
        Self { value: None, method: Method::Simulated, interval: None };

    pub(crate) fn exact(value: impl Into<Option<f64>>) -> Self {
        Self { value: value.into(), method: Method::Exact, interval: None }
    }

    pub(crate) fn simulated(value: f64, interval: [f64; 2]) -> Self {
        Self { value: Some(value), method: Method::Simulated, interval: Some(interval) }
    }

    /// The same answer in other units, which `convert` keeps in order.
    pub(crate) fn map(self, convert: impl Fn(f64) -> f64) -> Self {
        Self {
            value: self.value.map(&convert),
            interval: self.interval.map(|ends| ends.map(convert)),
            ..self
        }
    }

    /// A count with no interval is no answer.
    pub(crate) fn if_bounded(self) -> Self {
        if self.interval.is_some() { self } else { Self::UNKNOWN }
    }

    /// Whether the value is exact.
    pub fn is_exact(&self) -> bool {
        self.method == Method::Exact
    }
}

/// JSON has no infinity, so an unbounded value is "inf".
fn number<S: Serializer>(value: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    match *value {
        Some(f64::INFINITY) => serializer.serialize_str("inf"),
        Some(whole) if whole.fract() == 0.0 && whole.abs() < 9e15 => {
            serializer.serialize_i64(whole as i64)
        }
        other => other.serialize(serializer),
    }
}

/// A question with its answer.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Asked {
    /// As it was written.
    pub question: String,
    /// The answer.
    #[serde(flatten)]
    pub answer: Answer,
    #[serde(skip)]
    pub(crate) is_chance: bool,
}

impl Model {
    /// Answers a question, such as `P(drought(I) > 12)`: exactly if it can, and else by simulation.
    pub fn ask(&self, question: &str) -> Result<Answer, Error> {
        Ok(self.answer(&self.read(question)?))
    }

    /// As [`ask`](Self::ask), but gives `None` rather than simulate.
    pub fn ask_exactly(&self, question: &str) -> Result<Option<Answer>, Error> {
        Ok(self.solve(&self.read(question)?).ok().map(Answer::exact))
    }

    /// Answers several questions. All are read before any is worked out.
    pub fn ask_all(&self, questions: &[impl AsRef<str>]) -> Result<Vec<Asked>, Error> {
        let texts = || questions.iter().map(AsRef::as_ref);
        let read: Vec<Question> = texts().map(|text| self.read(text)).collect::<Result<_, _>>()?;
        let asked = |(text, question): (&str, &Question)| Asked {
            question: text.into(),
            answer: self.answer(question),
            is_chance: question.is_chance(),
        };
        Ok(texts().zip(&read).map(asked).collect())
    }

    fn read(&self, text: &str) -> Result<Question, Error> {
        let question = self.names.question(text)?;
        self.check_unit(&question)?;
        Ok(question)
    }

    pub(crate) fn check_unit(&self, question: &Question) -> Result<(), Error> {
        let of_one_item = matches!(
            question,
            Question::Repeat | Question::Of(_, Quantity::LongestStreak(None, _))
        );
        if of_one_item && self.drop.is_some() {
            return Err(Error::new(
                "a drop holds several items, so name one: rate(X after X), longest_streak(X, n)",
            ));
        }
        Ok(())
    }

    pub(crate) fn answer(&self, question: &Question) -> Answer {
        self.solve(question).map_or_else(|TooBig| self.estimate(question), Answer::exact)
    }
}
