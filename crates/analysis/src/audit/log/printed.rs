//! What `draw` prints: a draw or a drop to a line, as in "gold x7, hide".

use super::options::Expect;
use super::rows::Rows;
use super::words::{is_miss, whole};
use super::{Vocabulary, in_row};
use crate::Error;
use fairdraw_spec::grid::Record;
use fairdraw_spec::question::Names;
use fairdraw_spec::text::printable;
use std::borrow::Cow;
use std::io::{BufRead, Read};

/// The most lines of titles above the first draw.
const TITLE_LINES: usize = 3;
const MAX_LINE_BYTES: u64 = 16 << 20;

/// Writes drops so that they can always be read back.
pub struct DropPrinter<'a> {
    vocabulary: Vocabulary<'a>,
}

impl<'a> DropPrinter<'a> {
    /// For the drops of a spec with these names.
    pub fn new(names: &'a Names) -> Self {
        Self { vocabulary: Vocabulary::new(names) }
    }

    /// The names are in quotes only where the line would otherwise read as another drop.
    pub fn line(&self, things: &[(&str, u64)]) -> String {
        let plain = listed(things);
        let place = |&(name, amount): &(&str, u64)| Some((self.vocabulary.place(name)?, amount));
        let reads_back = || {
            self.vocabulary.things(&printable(&plain)).ok() == things.iter().map(place).collect()
        };
        if self.vocabulary.is_plain() || reads_back() { plain } else { quoted(things) }
    }
}

/// A drop with each name in quotes.
pub fn quoted(things: &[(&str, u64)]) -> String {
    let quote =
        |&(name, amount): &(&str, u64)| (format!("\"{}\"", name.replace('"', "\"\"")), amount);
    listed(&Vec::from_iter(things.iter().map(quote)))
}

/// A drop on one line. It is empty if the drop is.
pub fn listed(things: &[(impl AsRef<str>, u64)]) -> String {
    let mut line = String::new();
    for (place, (name, amount)) in things.iter().enumerate() {
        line.extend([if place > 0 { ", " } else { "" }, name.as_ref()]);
        if *amount != 1 {
            line += &format!(" x{amount}");
        }
    }
    line
}

impl Vocabulary<'_> {
    /// The place and the quantity of each thing in a drop. An error is the part that is no thing.
    pub(super) fn things<'t>(&self, text: &'t str) -> Result<Vec<(usize, u64)>, &'t str> {
        let mut things = Vec::new();
        let mut rest = text;
        while !rest.trim().is_empty() {
            // A name may hold commas, so the longest reading is tried first.
            let ends = rest.match_indices(',').map(|(end, _)| end).chain([rest.len()]);
            let ends = Vec::from_iter(ends.take(self.most_commas() + 1));
            let thing = |&end: &usize| Some((self.thing(&rest[..end])?, end));
            let end = match ends.iter().rev().find_map(thing) {
                Some((thing, end)) => {
                    things.push(thing);
                    end
                }
                None if is_miss(&rest[..ends[0]]) => ends[0],
                None => return Err(rest[..ends[0]].trim()),
            };
            let after = &rest[end..];
            rest = after.strip_prefix(", ").or(after.strip_prefix(',')).unwrap_or(after);
        }
        Ok(things)
    }

    /// As in "gold", "gold x7" and "7 gold".
    fn thing(&self, text: &str) -> Option<(usize, u64)> {
        let place = |name: &str| {
            let unquoted =
                || Some(name.strip_prefix('"')?.strip_suffix('"')?.replace("\"\"", "\""));
            unquoted()
                .and_then(|name| self.exactly(&name))
                .or_else(|| self.exactly(name))
                .or_else(|| self.loosely(name))
        };
        let after = || {
            let (name, amount) = text.trim_end().rsplit_once(' ')?;
            Some((place(name)?, whole(amount.strip_prefix(['x', '×'])?)?))
        };
        let before = || {
            let (amount, name) = text.trim().split_once(' ')?;
            Some((place(name)?, whole(amount.trim_end_matches(['x', '×']))?))
        };
        place(text).map(|place| (place, 1)).or_else(after).or_else(before)
    }
}

/// A file in which each line, whole, is a draw or a drop. Cutting it into cells would spoil those.
pub struct Printed {
    titles: usize,
    is_csv: bool,
    /// Whether an empty line is a drop that gave nothing.
    keeps_empty: bool,
}

impl Printed {
    /// From the start of a file.
    pub fn of(opening: &str, expect: &Expect, vocabulary: &Vocabulary) -> Option<Self> {
        if expect.drop.is_none() && vocabulary.is_plain() {
            return None;
        }
        let lines = Vec::from_iter(opening.lines());
        let reads = |line: &str| match expect.drop {
            Some(_) => vocabulary.things(line).is_ok(),
            None => vocabulary.place(line).is_some(),
        };
        let is_filled = |line: &&str| !line.trim().is_empty();
        let is_csv = lines.first() == Some(&"item") && !reads("item");
        let is_title = |line: &&str| {
            !is_filled(line)
                || !(reads(line) || line.split(',').any(|part| vocabulary.resembles(part)))
        };
        let above = &lines[..lines.iter().copied().take_while(is_title).count()];
        let has_titles = above.iter().copied().any(|line| is_filled(&line));
        let titles = if is_csv {
            1
        } else if has_titles {
            above.len()
        } else {
            0
        };
        let is_comment = |line: &&str| line.starts_with('#');
        let named = above[..titles.min(above.len())]
            .iter()
            .copied()
            .filter(is_filled)
            .filter(|line| !is_comment(line));

        let mut printed = Self { titles, is_csv, keeps_empty: false };
        let body = lines[titles..].iter().copied().filter(is_filled).map(|line| printed.cell(line));
        let body = Vec::from_iter(body.filter(|line| reads(line) || !line.starts_with('#')));
        let names_misses = body.iter().any(|line| vocabulary.is_miss(line));
        printed.keeps_empty =
            expect.drop.as_ref().is_some_and(|drop| drop.can_be_empty) && !names_misses;
        let readable = body.iter().filter(|line| reads(line)).count();
        let has_draws = readable > 0 || (printed.keeps_empty && (is_csv || !has_titles));
        (has_draws && named.count() <= TITLE_LINES && 10 * readable >= 8 * body.len())
            .then_some(printed)
    }

    /// Takes off the quotes of CSV, and the one that keeps a spreadsheet from running a name.
    fn cell<'t>(&self, line: &'t str) -> Cow<'t, str> {
        if !self.is_csv {
            return line.into();
        }
        let text = match line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(inner) => inner.replace("\"\"", "\""),
            None => line.into(),
        };
        match text.strip_prefix('\'') {
            Some(rest) if rest.trim_start().starts_with(['=', '+', '-', '@']) => {
                rest.to_owned().into()
            }
            _ => text.into(),
        }
    }

    pub fn rows<'a>(
        self,
        mut text: impl BufRead + 'a,
        vocabulary: &'a Vocabulary,
    ) -> Result<Rows<'a>, Error> {
        let mut line = String::new();
        let mut row = 0;
        let read = move |record: &mut Record| loop {
            line.clear();
            row += 1;
            match text.by_ref().take(MAX_LINE_BYTES).read_line(&mut line) {
                Ok(0) => return Ok(None),
                Ok(_) => {}
                Err(error) => return Err(in_row(row, error)),
            }
            let cell = self.cell(line.trim_end_matches(['\r', '\n']));
            let is_comment = cell.starts_with('#') && vocabulary.things(&cell).is_err();
            let is_gap = cell.trim().is_empty() && !self.keeps_empty;
            if row > self.titles as u64 && !is_comment && !is_gap {
                record.clear();
                record.extend(["line", &cell]);
                return Ok(Some(row));
            }
        };
        Rows::of_lines(Box::new(read))
    }
}
