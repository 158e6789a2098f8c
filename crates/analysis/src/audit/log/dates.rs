//! Noticing a log that lists its newest draw first.

use fairdraw_spec::grid::{Record, cell};
use std::cmp::Ordering;

/// The places of the year, the month and the day among a date's numbers.
const LAYOUTS: [[usize; 3]; 3] = [[0, 1, 2], [2, 0, 1], [2, 1, 0]];

/// A date and any time after it, as numbers that sort by age.
fn moment(text: &str, layout: [usize; 3]) -> Option<Vec<u32>> {
    let numbers = text.split(['-', '/', '.', ' ', ':', 'T', 'Z']).map_while(|n| n.parse().ok());
    let numbers: Vec<u32> = numbers.collect();
    let time = numbers.get(3..)?;
    let date @ [1900..3000, 1..=12, 1..=31] = layout.map(|place| numbers[place]) else {
        return None;
    };
    Some([&date, time].concat())
}

/// Whether a column of dates nearly always goes down, and cannot be read as going up.
pub fn runs_backwards(body: &[&Record]) -> bool {
    let is_date = |text: &str| LAYOUTS.iter().any(|&layout| moment(text.trim(), layout).is_some());
    let Some(column) = body[0].iter().position(is_date) else { return false };
    let goes = |order: Ordering| {
        LAYOUTS.iter().any(|&layout| {
            let moments: Vec<_> =
                body.iter().filter_map(|record| moment(cell(record, column), layout)).collect();
            let steps = |order| moments.windows(2).filter(|m| m[0].cmp(&m[1]) == order).count();
            10 * moments.len() > 9 * body.len() && steps(order) > 1 + 9 * steps(order.reverse())
        })
    };
    goes(Ordering::Greater) && !goes(Ordering::Less)
}
