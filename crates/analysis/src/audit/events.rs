//! What an audit counts and finds, as data.

use super::Observed;
use std::collections::BTreeMap;

/// An item, or those that are counted together.
#[derive(Clone, Debug)]
pub enum Drawn {
    Item(String),
    /// Any but the one item that is being followed.
    Another,
    /// Any of those too rare to be counted alone.
    Rarer,
    /// A drop with none of an item.
    Without(String),
    /// A drop with so many of it.
    Amount {
        item: String,
        least: u32,
        most: u32,
    },
    /// A drop with an amount of it that cannot come.
    OtherAmount(String),
    /// A drop of just these things.
    Haul(Vec<(String, u64)>),
}

/// Something that can happen in a log.
#[derive(Clone, Debug)]
pub enum Event {
    /// `after` is the draws just before, oldest first.
    Draw {
        item: Drawn,
        after: Vec<Drawn>,
    },
    /// One more of an item, quantities included.
    Total {
        item: String,
    },
    /// An item comes at one of these places in its run, from 1.
    AtPlaces {
        item: Drawn,
        first: u64,
        last: u64,
    },
    InRun {
        item: Drawn,
        run: String,
    },
    /// One more of an item in a run, quantities included.
    TotalInRun {
        item: String,
        run: String,
    },
    AtInputs {
        item: Drawn,
        inputs: BTreeMap<String, i64>,
    },
    /// An item comes on one of these tries since it last did.
    Wait {
        item: Drawn,
        first_try: u64,
        last_try: u64,
    },
    /// The same item comes again, with so many others between.
    Repeat {
        between: usize,
    },
    /// A draw comes whose chance was under this.
    Unlikely {
        under: f64,
    },
    /// A drought of just this length.
    Drought {
        length: usize,
    },
    /// A drought in the range of lengths that begins here.
    DroughtFrom {
        length: u64,
    },
    /// Two of a kind fall in one block of this many draws.
    PairInBlock {
        size: usize,
    },
}

impl Event {
    /// Whether it is one item coming, whatever came before.
    pub fn is_an_amount(&self) -> bool {
        matches!(self, Self::Total { .. })
            || matches!(self, Self::Draw { after, .. } if after.is_empty())
    }
}

/// The strongest evidence of one test.
#[derive(Clone, Debug)]
pub enum Finding {
    /// A count against the chain's odds. `tail` is the chance of one so far out, where it stands alone.
    Count { count: Observed, tail: Option<f64> },
    /// A count against those of simulated logs.
    SimulatedCount { count: Observed, logs: u64 },
    /// Runs differ in an item more than luck would make them, by so many deviations.
    UnevenRuns { item: Drawn, deviations: f64 },
    /// Over `span` draws, items that have been ahead come more often, by so many deviations.
    Leaning { span: f64, deviations: f64 },
}
