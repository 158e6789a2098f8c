/// A second model of a rule, or of a sum, that is quicker than the plain chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shortcut {
    /// Entries that a question cannot tell apart are treated as one, and idle tables are left out.
    Lumping,
    /// Items that could swap names share their answers.
    Symmetry,
    /// A small chain is explored once, and serves many questions.
    SmallChain,
    /// The rates of nested tables are worked out one table at a time, and multiplied.
    TableByTable,
    /// A kind's own formulas for its rates and worst cases.
    Formulas,
    /// Closed forms for the droughts, streaks, counts, worth and order of a plain bag.
    Shuffle,
    /// The wait for the k-th, as a sum of independent waits.
    Renewal,
    /// Collecting from independent draws or a full bag, by how many are missing.
    Coupons,
    /// Counts and repeats of independent draws, from one draw.
    Independence,
    /// What a drop with no memory gives of every item, in one pass.
    Yields,
    /// Far tails, by repeated squaring.
    Squaring,
    /// The long run is solved at a few states, and carried to the rest, rather than iterated.
    Censoring,
    /// A PRD's states rarer than 1e-320 are left out.
    CutTail,
    /// Tables that share nothing, under a weighted one, keep a chain each.
    Factors,
    /// Long totals, from their generating functions.
    Generating,
    /// All the totals above the one that is asked about are kept as one.
    Capping,
    /// Unique rolls, as a race of exponential clocks.
    Clocks,
    /// TGM3's droughts, with its pieces known only by their places in its queue.
    Queue,
    /// A wait that never comes back to a state, in one pass over those.
    Acyclic,
    /// The rates of a history with limited rolls, from its windows rather than a graph.
    Windows,
}

impl Shortcut {
    /// Every shortcut.
    pub const ALL: [Self; 20] = [
        Self::Lumping,
        Self::Symmetry,
        Self::SmallChain,
        Self::TableByTable,
        Self::Formulas,
        Self::Shuffle,
        Self::Renewal,
        Self::Coupons,
        Self::Independence,
        Self::Yields,
        Self::Squaring,
        Self::Censoring,
        Self::CutTail,
        Self::Factors,
        Self::Generating,
        Self::Capping,
        Self::Clocks,
        Self::Queue,
        Self::Acyclic,
        Self::Windows,
    ];
}
