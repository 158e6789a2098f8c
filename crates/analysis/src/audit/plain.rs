//! Plain models fitted to a log: equal chances, weights, Markov chains and bags.
//!
//! Each is charged for its parameters, by averaging its likelihood over all their values.

use super::bags;
use crate::Budget;
use crate::audit::log::{Form, Log};
use fairdraw_spec::text::{toml_key, toml_list};
use rayon::prelude::*;
use statrs::function::factorial::ln_binomial;
use statrs::function::gamma::ln_gamma;
use std::fmt::Display;

const MAX_ORDER: u32 = 4;
/// The most chances in a fitted chain.
const MAX_CELLS: usize = 20_000;
/// The biggest bag that is tried, and the most bags.
const MAX_BAG: u64 = 1000;
const MAX_BAGS: usize = 200;

/// Which plain model it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Equal,
    Weights,
    Markov { order: u32 },
    Bag { size: u64 },
}

pub struct Plain {
    pub family: Family,
    pub toml: String,
    /// The logarithm of the averaged likelihood. `None` where the spec has to be scored.
    pub evidence: Option<f64>,
    /// The logarithm of the chance of guessing these parameters, for a spec that is scored.
    pub charge: f64,
}

/// Numbers sort as numbers, and before names.
fn order(name: &str) -> (i64, &str) {
    (name.parse().unwrap_or(i64::MAX), name)
}

pub fn sorted_values(log: &Log) -> Vec<&str> {
    let mut names: Vec<&str> = log.values().map(|(value, _)| value).collect();
    names.sort_by_cached_key(|name| order(name));
    names
}

/// A log, with its values in order.
struct Fitter<'a> {
    log: &'a Log,
    names: Vec<&'a str>,
    /// The place among the names of each of the log's values.
    labels: Vec<u32>,
}

pub fn models(log: &Log, fresh: bool, budget: &Budget) -> Vec<Plain> {
    let fitter = Fitter::new(log);
    let size = fitter.names.len();
    let mut totals = vec![0.0; size];
    for (&place, total) in fitter.labels.iter().zip(log.totals()) {
        totals[place as usize] = total;
    }
    let mut models = vec![fitter.equal(), fitter.weights(&totals)];
    if size > 1 && log.form == Form::Draws {
        let fits = |order: &u32| size.saturating_pow(order + 1) <= MAX_CELLS.min(log.draws());
        models.extend((1..=MAX_ORDER).take_while(fits).map(|order| fitter.markov(order, &totals)));
        models.extend(fitter.bags(&totals, fresh, budget).iter().map(|counts| fitter.bag(counts)));
    }
    models
}

/// The likelihood of these counts in one order, averaged over Jeffreys' prior.
fn averaged(counts: &[f64]) -> f64 {
    let prior = counts.len() as f64 / 2.0;
    let each: f64 = counts.iter().map(|count| ln_gamma(count + 0.5) - ln_gamma(0.5)).sum();
    each + ln_gamma(prior) - ln_gamma(counts.iter().sum::<f64>() + prior)
}

/// The logarithm of the chance of guessing a bag's size, and then its counts.
fn bag_charge(counts: &[u64]) -> f64 {
    let kinds = counts.len() as u64;
    let size: u64 = counts.iter().sum();
    let above = (size - kinds + 1) as f64;
    -(above * (above + 1.0)).ln() - ln_binomial(size - 1, kinds - 1)
}

impl<'a> Fitter<'a> {
    fn new(log: &'a Log) -> Self {
        let names = sorted_values(log);
        let place = |value| names.partition_point(|name| order(name) < order(value)) as u32;
        let labels = log.values().map(|(value, _)| place(value)).collect();
        Self { log, names, labels }
    }

    /// What follows each history of `order` draws; and how the runs open, before they have one.
    fn counts(&self, order: u32) -> (Vec<f64>, Vec<f64>) {
        let size = self.names.len();
        let mut followers = vec![0.0; size.pow(order + 1)];
        let mut openings = vec![0.0; size];
        let mut draws = Vec::new();
        for run in 0..self.log.runs() {
            self.log.labels(run, &self.labels, &mut draws);
            for &value in draws.iter().take(order as usize) {
                openings[value as usize] += 1.0;
            }
            for window in draws.windows(order as usize + 1) {
                let cell = window.iter().fold(0, |cell, &value| cell * size + value as usize);
                followers[cell] += 1.0;
            }
        }
        (followers, openings)
    }

    fn amounts(&self, amounts: &[impl Display], separator: &str) -> String {
        let pairs = self.names.iter().zip(amounts);
        let pairs = pairs.map(|(name, amount)| format!("{} = {amount}", toml_key(name)));
        pairs.collect::<Vec<_>>().join(separator)
    }

    fn equal(&self) -> Plain {
        Plain {
            family: Family::Equal,
            toml: format!("kind = \"weighted\"\nitems = {}\n", toml_list(&self.names)),
            evidence: Some(-(self.log.draws() as f64) * (self.names.len() as f64).ln()),
            charge: 0.0,
        }
    }

    fn weights(&self, totals: &[f64]) -> Plain {
        Plain {
            family: Family::Weights,
            toml: format!("kind = \"weighted\"\n\n[items]\n{}\n", self.amounts(totals, "\n")),
            evidence: Some(averaged(totals)),
            charge: 0.0,
        }
    }

    fn markov(&self, order: u32, totals: &[f64]) -> Plain {
        let size = self.names.len();
        let (followers, openings) = self.counts(order);
        let rows: Vec<&[f64]> = followers.chunks(size).collect();
        let past = |row: usize| {
            toml_list((0..order).rev().map(|digit| self.names[row / size.pow(digit) % size]))
        };
        let cases = |row: usize| rows[row].iter().sum::<f64>();
        let commonest = (0..rows.len()).max_by(|&a, &b| cases(a).total_cmp(&cases(b))).unwrap_or(0);

        let mut toml = format!("kind = \"markov\"\nstart = {}\nrows = [\n", past(commonest));
        for (row, counts) in rows.iter().enumerate() {
            // What was not seen stays possible, unless it was due often enough to be surely absent.
            let weight = |(&count, total): (&f64, &f64)| {
                let due = total * cases(row) / self.log.draws() as f64;
                if count == 0.0 && due < 10.0 { 0.5 } else { count }
            };
            let weights: Vec<f64> = counts.iter().zip(totals).map(weight).collect();
            let items = self.amounts(&weights, ", ");
            toml += &format!("  {{ after = {}, items = {{ {items} }} }},\n", past(row));
        }
        toml += "]\n";
        let evidence =
            rows.iter().map(|counts| averaged(counts)).sum::<f64>() + averaged(&openings);
        Plain { family: Family::Markov { order }, toml, evidence: Some(evidence), charge: 0.0 }
    }

    fn bag(&self, counts: &[u64]) -> Plain {
        Plain {
            family: Family::Bag { size: counts.iter().sum() },
            toml: format!("kind = \"bag\"\n\n[items]\n{}\n", self.amounts(counts, "\n")),
            evidence: None,
            charge: bag_charge(counts),
        }
    }

    /// The counts of the bag that explains every draw best. If none does, those of the two smallest
    /// that have the right shares, which a few slips may be hiding.
    fn bags(&self, totals: &[f64], fresh: bool, budget: &Budget) -> Vec<Vec<u64>> {
        let kinds = self.names.len() as u64;
        // One bagful would only restate the log.
        let sizes = kinds..=MAX_BAG.max(kinds).min(self.log.draws() as u64 / 2);
        let candidates =
            Vec::from_iter(sizes.filter_map(|size| self.bag_of_size(size, totals)).take(MAX_BAGS));
        let scored = candidates.par_iter().filter_map(|counts| {
            let likelihood = bags::log_likelihood(counts, self.log, &self.labels, fresh, budget);
            let score = likelihood.ok()? + bag_charge(counts);
            score.is_finite().then_some((score, counts))
        });
        match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, best)) => vec![best.clone()],
            None => candidates.into_iter().take(2).collect(),
        }
    }

    /// The counts that a bag of this size would need, if they come close enough to the log's totals.
    fn bag_of_size(&self, size: u64, totals: &[f64]) -> Option<Vec<u64>> {
        let draws = self.log.draws() as f64;
        let count = |total: &f64| (total * size as f64 / draws).round().max(1.0) as u64;
        let counts: Vec<u64> = totals.iter().map(count).collect();
        let bagfuls = draws / size as f64;
        let slack = self.log.runs() as f64 + 0.02 * bagfuls;
        let is_close = |(&count, total): (&u64, &f64)| {
            (count as f64 * bagfuls - total).abs() <= count as f64 * slack
        };
        let fits = counts.iter().sum::<u64>() == size && counts.iter().zip(totals).all(is_close);
        fits.then_some(counts)
    }
}
