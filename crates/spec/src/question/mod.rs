//! The question language, which serves `ask`, promises and tuning goals.

mod claim;
mod names;
mod read;
mod subjects;

pub use claim::{Claim, EACH_DROP, split_opening};
pub use names::{Names, quote};

use std::collections::BTreeMap;
use std::fmt::{self, Display};

/// Two values this close, relatively, are equal.
pub const TIE: f64 = 1e-9;
/// Below this, a figure is only known to be that small.
pub const SMALLEST: f64 = 1e-300;

/// What a draw or a drop can hold: any of some names, or all of the sets of one of the joints.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Set {
    /// Positions in [`Names`], sorted. A draw holds those that it ends at or passes through.
    pub names: Vec<usize>,
    /// Each is some sets joined by `&`.
    pub joints: Vec<Vec<Set>>,
}

/// What `ask` takes.
#[derive(Clone, Debug, PartialEq)]
pub enum Query {
    /// One number.
    Figure(Question),
    /// The chance of each value.
    Distribution(Quantity),
}

/// A question with one number as its answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    /// The long-run share of draws, right after the given ones. `None` stands for any draw.
    Rate(Set, Vec<Option<Set>>),
    /// The chance that a draw equals the one before.
    Repeat,
    /// One figure of a distribution.
    Of(Statistic, Quantity),
    /// A term of arithmetic.
    Number(f64),
    /// Of two answers.
    Arithmetic(Operator, Box<[Question; 2]>),
}

/// `+`, `-`, `*` and `/`.
#[expect(missing_docs, reason = "the names say it")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Plus,
    Minus,
    Times,
    Over,
}

/// One figure of a distribution.
#[expect(missing_docs, reason = "each is named as questions name it")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Statistic {
    Mean,
    Mode,
    Sd,
    Min,
    Max,
    /// The share at or below, and the share above. Both are kept, so that neither is rounded.
    Quantile(f64, f64),
    Chance(Relation, f64),
}

/// A number that varies from game to game.
#[expect(missing_docs, reason = "each is named as questions name it")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Quantity {
    Drought(Set),
    Streak(Set),
    Amount(Set),
    /// Of the first so many draws, or else of one in the long run.
    Worth(Option<u64>),
    Wait(Set, u64),
    Count(Set, u64),
    LongestDrought(Set, u64),
    /// `None` stands for `same`.
    LongestStreak(Option<Set>, u64),
    Collect(Collection),
    /// The draws for each stretch in turn.
    Plan(Vec<Stretch>),
    /// Of a player with this reaction in milliseconds, and this accuracy in billionths.
    Score(u64, u64),
}

/// What has to come.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Collection {
    /// Each with how many of it. `None` stands for `all`.
    pub members: Option<Vec<(Set, u64)>>,
    /// Why it could be meant in two ways. It is then refused when it is asked, so that a spec which
    /// promises it still plays.
    pub doubt: Option<String>,
}

/// One part of a plan.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stretch {
    /// What ends it.
    pub until: Collection,
    /// The inputs that it sets for itself.
    pub inputs: BTreeMap<String, i64>,
}

/// How one number stands to another.
#[expect(missing_docs, reason = "the names say it")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    AtLeast,
    More,
}

const RELATIONS: [(&str, Relation); 5] = [
    ("<", Relation::Less),
    ("<=", Relation::AtMost),
    ("=", Relation::Equal),
    (">=", Relation::AtLeast),
    (">", Relation::More),
];

impl Relation {
    /// Whether `value` stands so to `target`, exactly.
    pub fn holds(self, value: f64, target: f64) -> bool {
        match self {
            Self::Less => value < target,
            Self::AtMost => value <= target,
            Self::Equal => value == target,
            Self::AtLeast => value >= target,
            Self::More => value > target,
        }
    }
}

impl Display for Relation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(RELATIONS[*self as usize].0)
    }
}

impl Operator {
    fn of(symbol: &str) -> Option<Self> {
        match symbol {
            "+" => Some(Self::Plus),
            "-" => Some(Self::Minus),
            "*" => Some(Self::Times),
            "/" => Some(Self::Over),
            _ => None,
        }
    }

    /// The result.
    pub fn apply(self, first: f64, second: f64) -> f64 {
        match self {
            Self::Plus => first + second,
            Self::Minus => first - second,
            Self::Times => first * second,
            Self::Over => first / second,
        }
    }
}

impl Statistic {
    /// Half are at or below it.
    pub const MEDIAN: Self = Self::Quantile(0.5, 0.5);
}

impl From<usize> for Set {
    fn from(name: usize) -> Self {
        Self { names: vec![name], joints: Vec::new() }
    }
}

impl Set {
    /// The names, joined by `|`.
    pub fn any_of(names: impl IntoIterator<Item = usize>) -> Self {
        let mut names = Vec::from_iter(names);
        names.sort_unstable();
        names.dedup();
        Self { names, joints: Vec::new() }
    }

    /// Its name, if it is just one.
    pub fn single(&self) -> Option<usize> {
        if let ([name], []) = (&self.names[..], &self.joints[..]) { Some(*name) } else { None }
    }

    /// How many lists of names it has, with those of its joints.
    pub fn parts(&self) -> usize {
        usize::from(!self.names.is_empty())
            + self.joints.iter().flatten().map(Self::parts).sum::<usize>()
    }
}

impl Collection {
    /// So many of one set.
    pub fn of(set: Set, times: u64) -> Self {
        Self { members: Some(vec![(set, times)]), doubt: None }
    }
}

impl Quantity {
    /// Whether it is pooled over long games, rather than followed from the start.
    pub fn is_long_run(&self) -> bool {
        matches!(self, Self::Drought(_) | Self::Streak(_) | Self::Amount(_) | Self::Worth(None))
    }
}

impl Question {
    /// Whether the answer is a chance.
    pub fn is_chance(&self) -> bool {
        matches!(self, Self::Rate(..) | Self::Repeat | Self::Of(Statistic::Chance(..), _))
    }

    /// Whether the answer is one of the values that can come, and so has no rounding error.
    pub fn is_whole(&self) -> bool {
        use Statistic::{Max, Min, Mode, Quantile};
        matches!(self, Self::Of(Min | Max | Mode | Quantile(..), _))
    }

    /// Whether the answer can be below 0.
    pub fn is_signed(&self) -> bool {
        match self {
            Self::Of(Statistic::Chance(..) | Statistic::Sd, _) => false,
            Self::Of(_, quantity) => matches!(quantity, Quantity::Worth(_) | Quantity::Score(..)),
            Self::Rate(..) | Self::Repeat => false,
            Self::Number(_) | Self::Arithmetic(..) => true,
        }
    }

    /// The figures that it is made of, which for most is itself.
    pub fn figures(&self) -> Vec<&Self> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Arithmetic(_, terms) => terms.iter().flat_map(Self::figures).collect(),
            _ => vec![self],
        }
    }

    /// Whether it is about a simulated player, and so is never exact.
    pub fn is_of_a_score(&self) -> bool {
        self.figures().iter().any(|figure| matches!(figure, Self::Of(_, Quantity::Score(..))))
    }

    /// Those of all its plans.
    pub fn stretches(&self) -> impl Iterator<Item = &Stretch> {
        self.figures().into_iter().flat_map(|figure| match figure {
            Self::Of(_, Quantity::Plan(stretches)) => &stretches[..],
            _ => &[],
        })
    }
}
