//! Plain models fitted to a log: equal chances, weights, Markov chains and bags.
//!
//! Each is charged for its parameters, by averaging its likelihood over all their values.

use super::bags;
use crate::audit::log::Log;
use fairdraw_spec::text::{toml_key, toml_list};
use statrs::function::factorial::ln_binomial;
use statrs::function::gamma::ln_gamma;

const MAX_ORDER: u32 = 4;
/// The most chances in a fitted chain.
const MAX_CELLS: usize = 20_000;
const MAX_BAG: u64 = 1000;

pub struct Plain {
    pub name: String,
    pub toml: String,
    /// The logarithm of the averaged likelihood. `None` where the spec has to be scored.
    pub evidence: Option<f64>,
    /// The logarithm of the chance of guessing these parameters, for a spec that is scored.
    pub charge: f64,
    pub is_fitted: bool,
}

struct Tally<'a> {
    log: &'a Log,
    /// The values, numbers in their order and then names in theirs.
    names: Vec<&'a str>,
    labels: Vec<u32>,
}

pub fn models(log: &Log, fresh: bool) -> Vec<Plain> {
    let mut names: Vec<&str> = log.values().map(|(value, _)| value).collect();
    let key = |name: &&str| (name.parse::<i64>().unwrap_or(i64::MAX), name.to_string());
    names.sort_by_cached_key(key);
    let labels = log
        .values()
        .map(|(value, _)| names.partition_point(|name| key(name) < key(&value)) as u32)
        .collect();
    let (size, tally) = (names.len(), Tally { log, names, labels });

    let counts = tally.counts(0).remove(0);
    let equal = Plain {
        name: "equal chances".into(),
        toml: format!("kind = \"weighted\"\nitems = {}\n", toml_list(&tally.names)),
        evidence: Some(-(log.draws() as f64) * (size as f64).ln()),
        charge: 0.0,
        is_fitted: false,
    };
    let weights = tally.fitted(
        "weights",
        format!("kind = \"weighted\"\n\n[items]\n{}\n", tally.amounts(&counts, "\n")),
        Some(averaged(&counts)),
    );
    let orders = (1..=MAX_ORDER).take_while(|order| {
        size > 1 && size.saturating_pow(order + 1) <= MAX_CELLS.min(log.draws())
    });
    let chains = orders.map(|order| tally.markov(order, &counts));
    [equal, weights].into_iter().chain(chains).chain(tally.bags(&counts, fresh)).collect()
}

/// The likelihood of these counts in one order, averaged over Jeffreys' prior.
fn averaged(counts: &[f64]) -> f64 {
    let prior = counts.len() as f64 / 2.0;
    let each: f64 = counts.iter().map(|count| ln_gamma(count + 0.5) - ln_gamma(0.5)).sum();
    each + ln_gamma(prior) - ln_gamma(counts.iter().sum::<f64>() + prior)
}

impl Tally<'_> {
    /// What follows each history of `order` draws, and then how the runs open, before they have one.
    fn counts(&self, order: u32) -> Vec<Vec<f64>> {
        let (size, mut draws) = (self.names.len(), Vec::new());
        let (mut followers, mut openings) = (vec![0.0; size.pow(order + 1)], vec![0.0; size]);
        for run in 0..self.log.runs() {
            self.log.labels(run, &self.labels, &mut draws);
            draws.iter().take(order as usize).for_each(|&value| openings[value as usize] += 1.0);
            for window in draws.windows(order as usize + 1) {
                followers[window.iter().fold(0, |cell, &value| cell * size + value as usize)] +=
                    1.0;
            }
        }
        vec![followers, openings]
    }

    fn amounts(&self, amounts: &[f64], separator: &str) -> String {
        let pairs = self
            .names
            .iter()
            .zip(amounts)
            .map(|(name, amount)| format!("{} = {amount}", toml_key(name)));
        pairs.collect::<Vec<_>>().join(separator)
    }

    fn fitted(&self, name: &str, toml: String, evidence: Option<f64>) -> Plain {
        Plain { name: format!("fitted {name}"), toml, evidence, charge: 0.0, is_fitted: true }
    }

    fn markov(&self, order: u32, totals: &[f64]) -> Plain {
        let (size, counts) = (self.names.len(), self.counts(order));
        let past = |row: usize| {
            toml_list((0..order).rev().map(|digit| self.names[row / size.pow(digit) % size]))
        };
        let row = |(row, counts): (usize, &[f64])| {
            // What was not seen stays possible, unless it was due often enough to be surely absent.
            let due = |total: &f64| total * counts.iter().sum::<f64>() / self.log.draws() as f64;
            let weight = |(&count, total): (&f64, &f64)| {
                if count == 0.0 && due(total) < 10.0 { 0.5 } else { count }
            };
            let weights: Vec<f64> = counts.iter().zip(totals).map(weight).collect();
            format!(
                "  {{ after = {}, items = {{ {} }} }},\n",
                past(row),
                self.amounts(&weights, ", ")
            )
        };
        let rows = || counts[0].chunks(size).enumerate();
        let start = rows()
            .max_by(|a, b| a.1.iter().sum::<f64>().total_cmp(&b.1.iter().sum()))
            .map_or(0, |(row, _)| row);
        let toml = format!(
            "kind = \"markov\"\nstart = {}\nrows = [\n{}]\n",
            past(start),
            rows().map(row).collect::<String>()
        );
        let evidence =
            rows().map(|(_, counts)| averaged(counts)).sum::<f64>() + averaged(&counts[1]);
        self.fitted(&format!("Markov chain of order {order}"), toml, Some(evidence))
    }

    /// The bag that explains every draw best, and the smallest that has the right shares, which a
    /// few slips may be hiding.
    fn bags(&self, totals: &[f64], fresh: bool) -> Vec<Plain> {
        let (kinds, draws) = (self.names.len() as u64, self.log.draws() as f64);
        let sizes = kinds.max(2)..=MAX_BAG.max(kinds).min(self.log.draws() as u64);
        let rounded = |size: u64| {
            let counts: Vec<u64> = totals
                .iter()
                .map(|total| (total * size as f64 / draws).round().max(1.0) as u64)
                .collect();
            (counts.iter().sum::<u64>() == size).then_some(counts)
        };
        let charge = |counts: &[u64]| {
            let size: u64 = counts.iter().sum();
            let above = (size - kinds + 1) as f64;
            -(above * (above + 1.0)).ln() - ln_binomial(size - 1, kinds - 1)
        };
        let is_close = |counts: &Vec<u64>| {
            let bagfuls = draws / counts.iter().sum::<u64>() as f64;
            let slack = |count: f64| count * (self.log.runs() as f64 + 0.02 * bagfuls);
            counts.iter().zip(totals).all(|(&count, total)| {
                (count as f64 * bagfuls - total).abs() <= slack(count as f64)
            })
        };
        let candidates = || sizes.clone().filter_map(rounded).filter(is_close).take(200);
        let scored = candidates().filter_map(|counts| {
            Some((
                bags::log_likelihood(&counts, self.log, &self.labels, fresh)? + charge(&counts),
                counts,
            ))
        });
        let best = scored
            .filter(|(score, _)| score.is_finite())
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, counts)| counts);
        let bag = |counts: Vec<u64>| {
            let amounts =
                self.amounts(&counts.iter().map(|&count| count as f64).collect::<Vec<_>>(), "\n");
            let name = format!("bag of {}", counts.iter().sum::<u64>());
            Plain {
                charge: charge(&counts),
                ..self.fitted(&name, format!("kind = \"bag\"\n\n[items]\n{amounts}\n"), None)
            }
        };
        best.map_or_else(|| candidates().take(2).collect(), |best| vec![best])
            .into_iter()
            .filter(|_| kinds > 1)
            .map(bag)
            .collect()
    }
}
