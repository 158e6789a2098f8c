//! What an audit counts and finds, as data.

use super::Observed;

/// An item, or those that are counted together.
#[derive(Clone, Debug)]
pub enum Drawn {
    Item(String),
    /// Any but the one item that is being followed.
    Another,
    /// Any of those too rare to be counted alone.
    Rarer,
}

/// Something that can happen in a log.
#[derive(Clone, Debug)]
pub enum Event {
    /// `after` is the draws just before, oldest first.
    Draw { item: Drawn, after: Vec<Drawn> },
    /// An item comes on one of these tries since it last did.
    Wait { item: Drawn, first_try: u64, last_try: u64 },
    /// The same item comes again, with so many others between.
    Repeat { between: usize },
    /// A draw comes whose chance was under this.
    Unlikely { under: f64 },
    /// A drought of just this length.
    Drought { length: usize },
    /// A drought in the range of lengths that begins here.
    DroughtFrom { length: u64 },
    /// Two of a kind fall in one block of this many draws.
    PairInBlock { size: usize },
}

/// The strongest evidence of one test.
#[derive(Clone, Debug)]
pub enum Finding {
    /// A count against the chain's odds. `tail` is the chance of one so far out, where it stands alone.
    Count { count: Observed, tail: Option<f64> },
    /// A count against those of simulated logs.
    SimulatedCount(Observed),
    /// Over `span` draws, items that have been ahead come more often, by so many deviations.
    Leaning { span: f64, deviations: f64 },
}
