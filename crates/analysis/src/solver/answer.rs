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
pub(super) fn number<S: Serializer>(value: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    match *value {
        Some(f64::INFINITY) => serializer.serialize_str("inf"),
        Some(whole) if whole.fract() == 0.0 && whole.abs() < 9e15 => {
            serializer.serialize_i64(whole as i64)
        }
        other => other.serialize(serializer),
    }
}
