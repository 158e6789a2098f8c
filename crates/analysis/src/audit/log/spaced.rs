//! Text whose cells no one separator marks: columns lined up with spaces, and lines such as
//! "pearl: 25".

use super::Vocabulary;
use super::header::is_comment;
use super::words::{names_a_sum, names_the_tries, whole};
use fairdraw_spec::grid::{Record, cell};
use std::collections::HashSet;

/// How to cut a row anew.
#[derive(Clone, Copy)]
pub enum Cut {
    /// At each gap of two spaces or more.
    AtGaps,
    /// Between a name and the number at one of its ends.
    AtNumber,
    /// Nowhere, as the commas are within names.
    Nowhere,
}

impl Cut {
    /// `None` where the rows are right as they are.
    pub fn of(sample: &[(u64, Record)], vocabulary: &Vocabulary, is_strict: bool) -> Option<Self> {
        let records = sample.iter().map(|(_, record)| record);
        let records =
            Vec::from_iter(records.filter(|record| !is_comment(record, Some(vocabulary))));
        // Titles are of any shape.
        let body = &records[(records.len() / 3).min(5)..];
        if !is_strict && has_split_names(body) {
            return Some(Self::Nowhere);
        }
        // A comma between thousands may have cut a line.
        let is_whole_line = |record: &&Record| {
            record.len() == 1
                || (cell(record, 0).contains(' ') && number_cut(&joined(record)).is_some())
        };
        if body.is_empty() || !body.iter().all(is_whole_line) {
            return None;
        }
        Self::of_lines(
            &Vec::from_iter(body.iter().map(|record| joined(record))),
            vocabulary,
            is_strict,
        )
    }

    fn of_lines(lines: &[String], vocabulary: &Vocabulary, is_strict: bool) -> Option<Self> {
        let is_known = |text: &str| vocabulary.place(text).is_some();
        let cuts: Option<Vec<[&str; 2]>> = lines.iter().map(|line| number_cut(line)).collect();
        let firsts: HashSet<&str> = cuts.iter().flatten().map(|[first, _]| *first).collect();
        // Such lines may be a short tally as well as pairs of rolls, so they are asked about.
        let could_be_tally =
            firsts.len() == lines.len() && lines.len() >= 4 && !is_known(&lines[0]);
        let is_draws = |line: &String| is_known(line) || line.split_whitespace().all(is_known);
        if lines.iter().all(is_draws) && !could_be_tally {
            return None;
        }
        if lines.iter().all(|line| line.trim().contains("  ")) {
            return Some(Self::AtGaps);
        }

        let cuts =
            cuts.filter(|cuts| !cuts.iter().flatten().any(|part| is_several_numbers(part)))?;
        let is_name =
            |text: &&str| is_known(text) || names_a_sum(text) || names_the_tries(text, None);
        let named = cuts.iter().filter(|cut| cut.iter().any(is_name)).count();
        let are_distinct =
            lines.len() > 1 && HashSet::<&String>::from_iter(lines).len() == lines.len();
        (2 * named > lines.len() || (!is_strict && are_distinct)).then_some(Self::AtNumber)
    }

    pub fn apply(self, record: &mut Record) {
        let line = joined(record);
        *record = match self {
            _ if line.starts_with("# ") => Record::from(vec![line]),
            Self::AtGaps => {
                let cells = line.split("  ").map(str::trim).filter(|text| !text.is_empty());
                cells.map(|text| text.trim_end_matches(':')).collect()
            }
            Self::AtNumber => {
                let titles = || line.trim().rsplit_once(' ').map(<[&str; 2]>::from);
                number_cut(&line).or_else(titles).map_or(vec![&*line], Vec::from).into()
            }
            Self::Nowhere => Record::from(vec![line]),
        };
    }
}

/// Whether some lines have no comma, and the others have one only where prose would.
fn has_split_names(records: &[&Record]) -> bool {
    let is_prose = |record: &&Record| record.iter().skip(1).all(|text| text.starts_with(' '));
    let whole_lines = records.iter().filter(|record| record.len() == 1).count();
    (1..records.len()).contains(&whole_lines) && records.iter().all(is_prose)
}

fn is_several_numbers(text: &str) -> bool {
    whole(text).is_none() && text.split(' ').all(|word| whole(word).is_some())
}

/// The line that a record was cut from, where commas did that.
fn joined(record: &Record) -> String {
    Vec::from_iter(record.iter()).join(",").trim_end().into()
}

/// As in "pearl 25", "pearl: 1,025", "pearl x25" and "25 pearl".
fn number_cut(line: &str) -> Option<[&str; 2]> {
    const MARKS: [char; 3] = [' ', ':', '='];
    let line = line.trim();
    let (name, number) = line.rsplit_once(MARKS)?;
    let number = number.trim_start_matches(['x', '×']);
    if whole(number).is_some() {
        let name = name.trim_end_matches(MARKS);
        return Some([name.strip_suffix(" -").or(name.strip_suffix(" x")).unwrap_or(name), number]);
    }
    let (number, name) = line.split_once(MARKS)?;
    let number = number.trim_end_matches(['x', '×', '.', ')']);
    whole(number).map(|_| [number, name.trim_start_matches(MARKS)])
}
