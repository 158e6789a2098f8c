//! Noticing a log that lists its newest draw first.

use fairdraw_spec::grid::{Record, cell};
use std::cmp::Ordering;
use std::collections::HashMap;
use std::ops::Range;

/// The places of the year, the month and the day among a date's numbers.
const LAYOUTS: [[usize; 3]; 3] = [[0, 1, 2], [2, 0, 1], [2, 1, 0]];
/// Unix times from 2001 to 2039, in seconds and in milliseconds.
const UNIX_TIMES: [Range<u64>; 2] =
    [1_000_000_000..2_200_000_000, 1_000_000_000_000..2_200_000_000_000];

/// A date and any time after it, as numbers that sort by age.
fn moment(text: &str, layout: [usize; 3]) -> Option<Vec<u64>> {
    let numbers = text.split(['-', '/', '.', ' ', ':', 'T', 'Z']).map_while(|n| n.parse().ok());
    let numbers: Vec<u64> = numbers.collect();
    if UNIX_TIMES.iter().any(|times| numbers.first().is_some_and(|time| times.contains(time))) {
        return Some(vec![numbers[0]]);
    }
    let opens_with_time = text.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(':');
    let time = numbers.get(3..).filter(|_| !opens_with_time)?;
    let date @ [0..100 | 1900..3000, 1..=12, 1..=31] = layout.map(|place| numbers[place]) else {
        return None;
    };
    Some([&date, time].concat())
}

/// Whether a column of dates nearly always goes down within a run, and cannot be read as going up.
/// `by` are the columns that tell runs apart.
pub fn runs_backwards(body: &[&Record], by: &[usize]) -> bool {
    let goes = |column: usize, order: Ordering| {
        LAYOUTS.iter().any(|&layout| {
            let mut latest = HashMap::new();
            let mut steps = Vec::new();
            for record in body {
                let Some(now) = moment(cell(record, column), layout) else { continue };
                let run = Vec::from_iter(by.iter().map(|&by| cell(record, by)));
                steps.extend(latest.insert(run, now.clone()).map(|before| before.cmp(&now)));
            }
            let count = |order| steps.iter().filter(|&&step| step == order).count();
            let dated = steps.len() + latest.len();
            10 * dated > 9 * body.len() && count(order) > 1 + 9 * count(order.reverse())
        })
    };
    let is_date = |&column: &usize| {
        LAYOUTS.iter().any(|&layout| moment(cell(body[0], column), layout).is_some())
    };
    let dates = || (0..body[0].len()).filter(is_date);
    dates().any(|column| goes(column, Ordering::Greater))
        && !dates().any(|column| goes(column, Ordering::Less))
}
