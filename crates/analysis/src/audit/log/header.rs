//! Finding the row of titles, among comments and whatever stands above it.

use super::Vocabulary;
use super::words::{is_usual_title, marked, whole};
use fairdraw_spec::grid::{Record, cell};
use std::collections::HashSet;

/// How far down the header may be.
const TITLE_ROWS: usize = 50;

/// The sampled rows that are not comments, with their places.
pub type Sample<'a> = [(usize, &'a Record)];

pub fn filled(record: &Record) -> usize {
    record.iter().filter(|cell| !cell.trim().is_empty()).count()
}

/// A line of dashes, as under the titles of an aligned table, is one too.
#[inline]
pub fn is_comment(record: &Record, vocabulary: Option<&Vocabulary>) -> bool {
    let all = record.as_slice().trim_start();
    all.starts_with(['#', '-', '=', ':']) && is_marked_comment(record, vocabulary)
}

fn is_marked_comment(record: &Record, vocabulary: Option<&Vocabulary>) -> bool {
    let first = cell(record, 0);
    let all = record.as_slice();
    let is_rule = all.trim().len() >= 3 && all.chars().all(|c| "-=:+ ".contains(c));
    // A name such as "#1 fan" may open a row of data.
    let holds_draw =
        |vocabulary: &Vocabulary| record.iter().any(|text| vocabulary.place(text).is_some());
    match vocabulary {
        Some(vocabulary) if vocabulary.place(first).is_some() => false,
        _ if !first.starts_with('#') => is_rule,
        _ if filled(record) == 1 || first.starts_with("# ") => true,
        _ => first.contains(' ') && vocabulary.is_some_and(|vocabulary| !holds_draw(vocabulary)),
    }
}

/// The row that has one of the `named` columns, or else the one that looks like a header.
pub fn find_header(sample: &Sample, named: &[&str], vocabulary: &Vocabulary) -> Option<usize> {
    let row_with = |name: &&str| {
        sample.iter().take(TITLE_ROWS).position(|(_, record)| position(record, name).is_some())
    };
    named.iter().find_map(row_with).or_else(|| header(sample, vocabulary))
}

/// The row that names items, each above a column of counts.
pub fn header_of_items(sample: &Sample, vocabulary: &Vocabulary) -> Option<usize> {
    let names_item = |text: &str| vocabulary.place(text).is_some();
    let first_with_item = |(_, record): &(usize, &Record)| record.iter().any(names_item);
    let place = sample.iter().take(TITLE_ROWS).position(first_with_item)?;
    let titles = sample[place].1;
    let columns =
        Vec::from_iter((0..titles.len()).filter(|&column| names_item(cell(titles, column))));
    let below = sample[place + 1..].iter().flat_map(|(_, record)| {
        columns.iter().map(|&column| cell(record, column)).filter(|text| !text.is_empty())
    });
    let counts = below.clone().filter(|text| marked(text).is_some());
    // Where the items are numbers too, it takes other counts to tell, or all the items in order.
    let places = columns.iter().filter_map(|&column| vocabulary.place(cell(titles, column)));
    let has_numerals = places.clone().any(|place| whole(vocabulary.name(place)).is_some());
    let telling = counts.clone().filter(|text| !has_numerals || !names_item(text)).count();
    let counts = counts.count();
    let is_wide = !has_numerals || columns.len() >= 3;
    let lists_all = columns.len() > 3 && places.eq(0..vocabulary.items());
    let all = below.count();
    (is_wide && (2 * telling > all || (lists_all && all > 0 && counts == all))).then_some(place)
}

pub fn position(record: &Record, name: &str) -> Option<usize> {
    let plain = |text: &str| text.trim().to_lowercase().replace([' ', '-'], "_");
    let exact = record.iter().position(|cell| cell.trim() == name.trim());
    // A number is a column's place.
    exact
        .or_else(|| record.iter().position(|cell| plain(cell) == plain(name)))
        .or_else(|| {
            record.iter().position(|cell| plain(cell).ends_with(&format!(".{}", plain(name))))
        })
        .filter(|_| name.parse::<usize>().is_err())
}

/// The row above the draws, if there is one. It is the fullest of the rows that hold no data.
fn header(sample: &Sample, vocabulary: &Vocabulary) -> Option<usize> {
    let width = filled(sample.get(sample.len() / 2)?.1);
    let has_known = sample.iter().any(|(_, record)| vocabulary.place(cell(record, 0)).is_some());
    let is_title = |&place: &usize| {
        let is_data = |(column, text): (usize, &str)| {
            vocabulary.place(text).is_some()
                || text.parse::<f64>().is_ok()
                || sample[place + 1..].iter().any(|(_, later)| cell(later, column) == text)
                || (width == 1 && has_known && vocabulary.resembles(text))
        };
        !sample[place]
            .1
            .iter()
            .map(str::trim)
            .enumerate()
            .filter(|(_, text)| !text.is_empty())
            .any(is_data)
    };
    let is_above = |place: &usize| is_title(place) || filled(sample[*place].1) < width;
    let mut titles = (0..sample.len().min(TITLE_ROWS)).take_while(is_above).filter(is_title);
    match width {
        // With one column, only known values show where the titles end.
        1 if has_known => titles.last(),
        1 => titles.next().filter(|_| is_heading(sample)),
        _ => titles.min_by_key(|&place| {
            let titles = sample[place].1;
            std::cmp::Reverse((filled(titles), titles.iter().any(is_usual_title)))
        }),
    }
}

/// With nothing to go by, a first line is a header if the other values all repeat, or are numbers.
fn is_heading(sample: &Sample) -> bool {
    if let [(_, only)] = sample {
        return is_usual_title(cell(only, 0));
    }
    let values: HashSet<&str> = sample[1..].iter().map(|(_, record)| cell(record, 0)).collect();
    values.len() * 4 <= sample.len()
        || values.iter().all(|value| value.parse::<f64>().is_ok() || whole(value).is_some())
}
