use super::{Distribution, MAX_LISTED, Split, moments_of};
use crate::solver::chain::{Exact, TooBig};
use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};

/// A distribution whose values lie far apart: each with its chance.
#[derive(Default)]
pub struct Sparse(pub BTreeMap<i64, f64>);

impl Distribution for Sparse {
    fn moments(&self, _: bool) -> Exact<(f64, f64)> {
        Ok(moments_of(self.0.iter().map(|(&value, &chance)| (value as f64, chance))))
    }

    /// Chances too small for a float are missing from it.
    fn extremes(&self) -> Exact<Option<(f64, f64)>> {
        Err(TooBig)
    }

    fn can_be(&self, value: i64) -> Exact<bool> {
        if self.0.contains_key(&value) { Ok(true) } else { Err(TooBig) }
    }

    fn split(&self, value: i64) -> Exact<Split> {
        Ok(Split {
            below: self.0.range(..value).map(|(_, chance)| chance).sum::<f64>() + 0.0,
            at: self.0.get(&value).copied().unwrap_or(0.0),
            above: self
                .0
                .range((Excluded(value), Unbounded))
                .map(|(_, chance)| chance)
                .sum::<f64>()
                + 0.0,
        })
    }

    fn quantile(&self, reached: &dyn Fn(f64, f64) -> bool) -> Exact<f64> {
        let values = Vec::from_iter(self.0.keys().copied());
        let is_short = |&value: &i64| {
            self.split(value).is_ok_and(|split| !reached(split.below + split.at, split.above))
        };
        Ok(values[values.partition_point(is_short).min(values.len() - 1)] as f64)
    }

    fn table(&self, tail: f64) -> Exact<Vec<(i64, f64)>> {
        trimmed(self.0.iter().map(|(&value, &chance)| (value, chance)).collect(), tail)
    }
}

/// A [`table`](Distribution::table) from all of the values. A short one keeps its tails.
pub fn trimmed(mut table: Vec<(i64, f64)>, tail: f64) -> Exact<Vec<(i64, f64)>> {
    const SHORT: usize = 1000;
    table.retain(|&(_, chance)| chance > 0.0);
    if table.len() <= SHORT {
        return Ok(table);
    }
    for _ in 0..2 {
        let mut left_out = 0.0;
        while let Some((_, chance)) = table.pop_if(|(_, chance)| left_out + *chance <= tail) {
            left_out += chance;
        }
        table.reverse();
    }
    if table.len() <= MAX_LISTED { Ok(table) } else { Err(TooBig) }
}
