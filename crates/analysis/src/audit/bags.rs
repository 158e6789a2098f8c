//! The likelihood of a log under a plain bag, whose chain may be far too big.
//!
//! A run starts at each place in the bagful with equal chance. Given that place, each bagful is a
//! shuffle of its own, so its draws have a product of counts left over things left.

use crate::audit::log::Log;

/// The most draws that are looked at, over all starting places.
const MAX_WORK: usize = 200_000_000;

/// `labels` gives each of the log's values its place in `counts`. `None` if it would take too long.
pub fn log_likelihood(counts: &[u64], log: &Log, labels: &[u32], fresh: bool) -> Option<f64> {
    let size = usize::try_from(counts.iter().sum::<u64>()).ok()?;
    let (mut total, mut work, mut draws, mut drawn) = (0.0, 0, Vec::new(), vec![0; counts.len()]);
    let mut bagful = |draws: &[u32], work: &mut usize| {
        let mut sum = 0.0;
        let possible = draws.iter().enumerate().take_while(|&(place, &entry)| {
            drawn[entry as usize] += 1;
            let left = (counts[entry as usize] + 1).saturating_sub(drawn[entry as usize]);
            sum += (left as f64 / (size - place) as f64).ln();
            left > 0
        });
        let looked = (possible.count() + 1).min(draws.len());
        draws[..looked].iter().for_each(|&entry| drawn[entry as usize] = 0);
        *work += looked;
        (sum > f64::NEG_INFINITY).then_some(sum)
    };
    for run in 0..log.runs() {
        log.labels(run, labels, &mut draws);
        // Every start that leaves room for the whole run gives it the same chance.
        let longest = size.min(draws.len());
        let (mut logs, first) = (Vec::new(), if fresh { longest } else { 1 });
        for opening in first..=longest {
            let blocks = [&draws[..opening]].into_iter().chain(draws[opening..].chunks(size));
            let sum: Option<f64> = blocks.map(|block| bagful(block, &mut work)).sum();
            let starts = if fresh {
                size
            } else if opening == longest {
                size - longest + 1
            } else {
                1
            };
            logs.extend(sum.map(|sum| sum + (starts as f64 / size as f64).ln()));
            (work <= MAX_WORK).then_some(())?;
        }
        total += log_sum(&logs);
        if total == f64::NEG_INFINITY {
            break;
        }
    }
    Some(total)
}

/// The logarithm of the sum of the exponentials.
pub fn log_sum(logs: &[f64]) -> f64 {
    let top = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    if top.is_finite() {
        top + logs.iter().map(|log| (log - top).exp()).sum::<f64>().ln()
    } else {
        top
    }
}
