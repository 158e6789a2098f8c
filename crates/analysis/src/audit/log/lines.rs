//! Logs whose draws run along the lines, as in a pasted string.

use super::Vocabulary;
use super::header::{Sample, filled};
use super::table::looks_drawn;
use fairdraw_spec::grid::{Record, cell};
use std::collections::HashSet;

/// The lines that are looked at.
const LINES: usize = 50;

pub struct Lines {
    /// The titles above them.
    pub skipped: usize,
    /// Whether the draws are the vocabulary's.
    pub are_known: bool,
}

/// A line split into draws: by its separators, then by spaces, and then into letters.
pub fn pieces<'a>(record: &'a Record, vocabulary: Option<&Vocabulary>) -> Vec<&'a str> {
    let known = |text: &str| vocabulary.is_some_and(|vocabulary| vocabulary.place(text).is_some());
    let letters = |word: &'a str| word.split_inclusive(|_: char| true).collect::<Vec<_>>();
    let alone = record.len() == 1 && !cell(record, 0).contains(' ');
    let split = |word: &'a str| {
        let mostly_letters = vocabulary.map_or(alone, |_| {
            2 * letters(word).into_iter().filter(|l| known(l)).count() > word.chars().count()
        });
        if !known(word) && mostly_letters { letters(word) } else { vec![word] }
    };
    let words = |text: &'a str| match known(text) || (record.len() > 1 && vocabulary.is_none()) {
        true => vec![text],
        false => text
            .split_whitespace()
            .take_while(|word| !word.starts_with('#'))
            .flat_map(split)
            .collect(),
    };
    record.iter().map(str::trim).filter(|text| !text.is_empty()).flat_map(words).collect()
}

impl Lines {
    /// `None` unless the lines hold several draws each.
    pub fn of(sample: &Sample, vocabulary: &Vocabulary, is_strict: bool) -> Option<Self> {
        let records = Vec::from_iter(sample.iter().take(LINES).map(|&(_, record)| record));
        // A few columns are more likely a table, such as a game's number and its roll.
        let is_table = |records: &[&Record]| {
            records.len() > 1 && records.iter().all(|record| (2..5).contains(&record.len()))
        };
        let is_title = |record: &&&Record| filled(record) == 1 && is_prose(record, vocabulary);
        let skipped = records.iter().take_while(is_title).count();
        if holds_known(&records[skipped..], vocabulary) && !is_table(&records[skipped..]) {
            return Some(Self { skipped, are_known: true });
        }
        if is_strict || is_table(&records) {
            return None;
        }
        let is_long = |record: &&Record| pieces(record, None).len() >= 30 && record.len() == 1;
        if records.len() == 1 || records.iter().take(2).all(is_long) {
            return Some(Self { skipped: 0, are_known: false });
        }
        let skipped = lone_lines(&records);
        let has_header = records[..skipped].iter().any(|record| filled(record) > 1);
        (!has_header && holds_words(&records[skipped..]))
            .then_some(Self { skipped, are_known: false })
    }
}

/// Whether a line is words, and not a slip for a draw.
fn is_prose(record: &Record, vocabulary: &Vocabulary) -> bool {
    let pieces = pieces(record, Some(vocabulary));
    let is_word = |piece: &&&str| vocabulary.place(piece).is_none() && !vocabulary.resembles(piece);
    2 * pieces.iter().filter(is_word).count() > pieces.len()
}

fn holds_known(records: &[&Record], vocabulary: &Vocabulary) -> bool {
    let lines = Vec::from_iter(records.iter().map(|record| pieces(record, Some(vocabulary))));
    let is_known = |piece: &&&str| vocabulary.place(piece).is_some();
    let all = lines.iter().flatten().count();
    let known = lines.iter().flatten().filter(is_known).count();
    let opens_with_draws =
        lines.first().is_some_and(|line| 2 * line.iter().filter(is_known).count() > line.len());
    opens_with_draws && 10 * known >= 8 * all && all >= 2 * lines.len()
}

/// How many lines at the top are mostly of words that never come again.
fn lone_lines(records: &[&Record]) -> usize {
    let is_lone = |&place: &usize| {
        let later: HashSet<&str> =
            records[place + 1..].iter().flat_map(|record| pieces(record, None)).collect();
        let own = Vec::from_iter(records[place].iter().flat_map(str::split_whitespace));
        2 * own.iter().filter(|word| !later.contains(*word)).count() > own.len()
    };
    (0..records.len()).take_while(is_lone).count()
}

/// Whether the same few words come at every place along the lines, unlike the words of names.
fn holds_words(records: &[&Record]) -> bool {
    let is_one_word = |record: &&Record| record.len() == 1 && !cell(record, 0).contains(' ');
    let full_lines = &records[..records.len().saturating_sub(1)];
    if full_lines.is_empty() || full_lines.iter().any(is_one_word) {
        return false;
    }
    let lines = Vec::from_iter(records.iter().map(|record| pieces(record, None)));
    let firsts = Vec::from_iter(lines.iter().filter_map(|line| line.first().copied()));
    let others: HashSet<&str> =
        lines.iter().flat_map(|line| line.iter().skip(1)).copied().collect();
    let comes_elsewhere = firsts.iter().filter(|first| others.contains(*first)).count();
    let is_numbering = lines[0].len() < 5 && !looks_drawn(&firsts);
    10 * comes_elsewhere >= 9 * firsts.len() && looks_drawn(&lines.concat()) && !is_numbering
}
