use super::dice::{Keep, totals};
use crate::dice::Weights;
use crate::digest::Digest;
use crate::{Dice, Error, Ratio};
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt::Display;
use core::ops::RangeInclusive;

/// A whole number that is picked anew each time: how many times a roll is made, or a quantity.
///
/// ```
/// use fairdraw::Count;
///
/// assert_eq!(Count::from(3).range(), 3..=3);
/// assert_eq!(Count::from(50..=120).mean(), 85.0);
/// assert_eq!(Count::dice(2, 6)?.plus(3).range(), 5..=15);
/// assert_eq!(Count::weighted([(1, 3), (5, 1)])?.mean(), 2.0);
/// # Ok::<(), fairdraw::Error>(())
/// ```
///
/// Picking one takes constant time, however many dice it stands for.
#[derive(Clone, Debug)]
pub struct Count(pub(super) Form);

#[derive(Clone, Debug)]
pub(super) enum Form {
    Fixed(u64),
    /// Uniform, ends included. It takes luck even where the ends are equal.
    Range(u64, u64),
    Listed(Arc<Listed>),
}

/// Rising values, each with a positive weight.
#[derive(Debug)]
pub(super) struct Listed {
    values: Vec<u64>,
    weights: Weights,
}

impl From<u64> for Count {
    fn from(value: u64) -> Self {
        Self(Form::Fixed(value))
    }
}

impl From<RangeInclusive<u64>> for Count {
    fn from(range: RangeInclusive<u64>) -> Self {
        Self(Form::Range(*range.start(), *range.end()))
    }
}

impl Count {
    /// Always 1.
    pub const ONE: Self = Self(Form::Fixed(1));

    /// The total of `count` dice, each from 1 to `sides`.
    pub fn dice(count: u64, sides: u64) -> Result<Self, Error> {
        Self::dice_keeping(count, sides, Keep::Highest(count))
    }

    /// The total of some of them.
    pub fn dice_keeping(count: u64, sides: u64, keep: Keep) -> Result<Self, Error> {
        Self::weighted(totals(count, sides, keep)?)
    }

    /// From pairs of a value and its weight. Repeats add up.
    pub fn weighted(
        values: impl IntoIterator<Item = (u64, impl TryInto<Ratio, Error: Display>)>,
    ) -> Result<Self, Error> {
        let (values, weights) =
            Weights::split(values).map_err(|error| Error::new(error.message))?;
        let mut possible = Vec::from_iter(weights.possible());
        possible.sort_by_key(|&entry| values[entry]);
        if let [only] = possible[..] {
            return Ok(values[only].into());
        }
        let exact = possible.iter().map(|&entry| weights.exact[entry].clone()).collect();
        let values = possible.iter().map(|&entry| values[entry]).collect();
        Ok(Self(Form::Listed(Listed { values, weights: Weights::from_whole(exact) }.into())))
    }

    /// The same, with `more` added.
    #[must_use]
    pub fn plus(&self, more: u64) -> Self {
        let add = |value: u64| value.saturating_add(more);
        Self(match &self.0 {
            &Form::Fixed(value) => Form::Fixed(add(value)),
            &Form::Range(least, most) => Form::Range(add(least), add(most)),
            Form::Listed(listed) => {
                let values = listed.values.iter().copied().map(add).collect();
                Form::Listed(Listed { values, weights: listed.weights.clone() }.into())
            }
        })
    }

    /// From the least that it can be to the most.
    pub fn range(&self) -> RangeInclusive<u64> {
        match &self.0 {
            &Form::Fixed(value) => value..=value,
            &Form::Range(least, most) => least..=most,
            Form::Listed(listed) => listed.values[0]..=listed.values[listed.values.len() - 1],
        }
    }

    /// What it is on average.
    pub fn mean(&self) -> f64 {
        let Form::Listed(listed) = &self.0 else {
            return (self.least() as f64).midpoint(self.most() as f64);
        };
        let shares = listed.values.iter().zip(listed.weights.shares());
        shares.map(|(&value, share)| value as f64 * share).sum()
    }

    /// Each value that it can have, rising, with a whole weight.
    #[doc(hidden)]
    pub fn weights(&self) -> Vec<(u64, Ratio)> {
        let Form::Listed(listed) = &self.0 else {
            return self.range().map(|value| (value, Ratio::ONE)).collect();
        };
        let weights = listed.weights.exact.iter().cloned().map(Ratio::whole);
        listed.values.iter().copied().zip(weights).collect()
    }

    /// Each value that it can have, rising, with its chance.
    #[doc(hidden)]
    pub fn chances(&self) -> Vec<(u64, f64)> {
        let Form::Listed(listed) = &self.0 else {
            return self.range().map(|value| (value, 1.0 / self.ways() as f64)).collect();
        };
        listed.values.iter().copied().zip(listed.weights.shares()).collect()
    }

    /// The chances of 0 and of more.
    #[doc(hidden)]
    pub fn none_or_some(&self) -> (f64, f64) {
        let chances = self.any_or_none().map_or(Vec::new(), |reduced| reduced.chances());
        match chances[..] {
            [(0, _)] => (1.0, 0.0),
            [(_, none), (_, some)] => (none, some),
            _ => (0.0, 1.0),
        }
    }

    /// The least that it can be, other than 0.
    #[doc(hidden)]
    pub fn least_positive(&self) -> u64 {
        let Form::Listed(listed) = &self.0 else { return self.least().max(1) };
        listed.values.iter().copied().find(|&value| value > 0).unwrap_or(1)
    }

    /// Whether it is one number, and takes no luck.
    pub(crate) fn is_fixed(&self) -> bool {
        matches!(self.0, Form::Fixed(_))
    }

    /// How many values it can have.
    pub(crate) fn ways(&self) -> u64 {
        match &self.0 {
            Form::Listed(listed) => listed.values.len() as u64,
            _ => self.most() - self.least() + 1,
        }
    }

    pub(crate) fn least(&self) -> u64 {
        *self.range().start()
    }

    pub(crate) fn most(&self) -> u64 {
        *self.range().end()
    }

    /// `None` if multiplying by it would change nothing, not even the luck taken.
    pub(crate) fn unless_one(&self) -> Option<Self> {
        (!matches!(self.0, Form::Fixed(1))).then(|| self.clone())
    }

    /// This with some chance, and otherwise 0.
    pub(crate) fn with_chance(&self, chance: &Ratio) -> Result<Self, Error> {
        if *chance >= Ratio::ONE {
            return Ok(self.clone());
        }
        chance.check_chance()?;
        let weights = self.weights();
        let total: Ratio = weights.iter().map(|(_, weight)| weight).sum();
        let mut scaled = vec![(0, &total * &(&Ratio::ONE - chance))];
        scaled.extend(weights.iter().map(|(value, weight)| (*value, weight * chance)));
        Self::weighted(scaled)
    }

    /// With any value over `limit` brought down to it.
    pub(crate) fn at_most(&self, limit: u64) -> Result<Self, Error> {
        if self.most() <= limit {
            return Ok(self.clone());
        }
        Self::weighted(self.weights().into_iter().map(|(value, weight)| (value.min(limit), weight)))
    }

    /// 0 where this is, and otherwise 1. `None` if it is never 0.
    pub(crate) fn any_or_none(&self) -> Option<Self> {
        let reduced = match self.0 {
            _ if self.least() > 0 => return None,
            Form::Range(_, most) => Self::weighted([(0, 1), (1, most)]),
            _ => self.at_most(1),
        };
        Some(reduced.expect("the weights are whole, and some are positive"))
    }

    #[inline(always)]
    pub(crate) fn pick(&self, dice: &mut impl Dice) -> u64 {
        match &self.0 {
            &Form::Fixed(value) => value,
            &Form::Range(least, most) => least + dice.below(most - least + 1),
            Form::Listed(listed) => listed.values[dice.choose(&listed.weights)],
        }
    }

    pub(crate) fn fingerprint(&self, digest: &mut Digest) {
        match &self.0 {
            &Form::Fixed(value) => _ = digest.number(value),
            &Form::Range(least, most) => _ = digest.number(least).number(most),
            Form::Listed(listed) => {
                digest.numbers(listed.values.iter().copied());
                listed.weights.fingerprint(digest);
            }
        }
    }
}
