use super::numbers::looks_like_amount;
use crate::Error;
use crate::grid::{self, Record};

/// How far down the header may be.
const TITLE_ROWS: usize = 50;

/// Words that a header may hold. Earlier groups win where several columns qualify.
const AMOUNT: [&[&str]; 3] = [
    &["weight"],
    &["chance", "probability", "probabilitie", "prob", "rate", "odd", "percent", "percentage", "%"],
    &["count", "amount"],
];
const TABLE: [&[&str]; 2] = [&["table", "subtable"], &["pool", "parent"]];
const ITEM: [&[&str]; 3] = [
    &["item", "entry", "entrie"],
    &["name"],
    &["drop", "loot", "reward", "outcome", "result", "prize", "object", "piece", "card", "enemy"],
];

/// Where a sheet keeps what.
pub struct Columns {
    pub first_row: usize,
    pub item: usize,
    pub amount: usize,
    pub table: Option<usize>,
    /// A column of chances beside the weights.
    pub other_chances: Option<usize>,
    pub holds_chances: bool,
    pub says_percent: bool,
}

impl Columns {
    pub fn find(rows: &[(u64, Record)]) -> Result<Self, Error> {
        Self::by_header(rows).or_else(|| Self::by_contents(rows).map(Ok)).unwrap_or_else(|| {
            Err(Error::new(
                "expected a column headed \"item\", one headed \"weight\" or \"chance\", and \
                 optionally one headed \"table\"",
            ))
        })
    }

    pub fn by_header(rows: &[(u64, Record)]) -> Option<Result<Self, Error>> {
        rows.iter().take(TITLE_ROWS).enumerate().find_map(|(place, (row, record))| {
            let mut headers: Vec<Vec<String>> = record.iter().map(words).collect();
            let chances = claim(&mut headers.clone(), &AMOUNT[1..2]).map(|(_, columns)| columns[0]);
            let (group, amounts) = claim(&mut headers, &AMOUNT)?;
            let tables = claim(&mut headers, &TABLE).map_or(Vec::new(), |(_, columns)| columns);
            let rest: Vec<usize> = (0..headers.len()).filter(|&c| !headers[c].is_empty()).collect();
            let mut items = claim(&mut headers, &ITEM)
                .map(|(_, columns)| columns)
                .or((rest.len() == 1).then_some(rest))?;
            if record.iter().any(|cell| looks_like_amount(cell) && !cell.trim().is_empty()) {
                return None;
            }
            // Of "item id" and "item name", the name.
            if let Some(&named) =
                items.iter().find(|&&column| words(&record[column]).contains(&"name".into()))
            {
                items = vec![named];
            }
            if let Some(twice) =
                [&amounts, &tables, &items].into_iter().find(|columns| columns.len() > 1)
            {
                let (a, b) = (record[twice[0]].trim(), record[twice[1]].trim());
                return Some(Err(super::at_row(
                    *row,
                    format!("both {a:?} and {b:?} could be the column meant; rename one"),
                )));
            }
            Some(Ok(Self {
                first_row: place + 1,
                item: items[0],
                amount: amounts[0],
                table: tables.first().copied(),
                other_chances: chances.filter(|chances| group == 0 && *chances != amounts[0]),
                holds_chances: group == 1,
                says_percent: words(&record[amounts[0]])
                    .iter()
                    .any(|w| w == "%" || w.starts_with("percent")),
            }))
        })
    }

    /// Two columns under any header or none: names, and then amounts.
    fn by_contents(rows: &[(u64, Record)]) -> Option<Self> {
        let filled = |record: &Record| -> Vec<usize> {
            (0..record.len()).filter(|&c| !record[c].trim().is_empty()).collect()
        };
        let pair = |record: &Record| <[usize; 2]>::try_from(filled(record)).ok();
        let header = rows.iter().take(TITLE_ROWS).position(|(_, record)| pair(record).is_some())?;
        let [item, amount] = pair(&rows[header].1)?;
        let first_row = header + usize::from(!looks_like_amount(&rows[header].1[amount]));
        let tidy = rows[first_row..]
            .iter()
            .all(|(_, record)| filled(record).iter().all(|&c| c == item || c == amount));
        let names_tables = words(&rows[header].1[item]) == ["table"] && first_row > header;
        (tidy && !names_tables).then_some(Self {
            first_row,
            item,
            amount,
            table: None,
            other_chances: None,
            holds_chances: false,
            says_percent: false,
        })
    }

    /// An empty row, or a note.
    pub fn is_aside(&self, record: &Record) -> bool {
        let cell = |column| grid::cell(record, column);
        let is_note = cell(0).starts_with('#')
            && (!looks_like_amount(cell(self.amount)) || cell(0).starts_with("# "));
        is_note || (cell(self.item).is_empty() && cell(self.amount).is_empty())
    }
}

/// A header's words, in lower case and singular.
fn words(header: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (c, before) in header.chars().zip(" ".chars().chain(header.chars())) {
        if c == '%' || before == '%' || (c.is_uppercase() && before.is_lowercase()) {
            spaced.push(' ');
        }
        spaced.extend(c.to_lowercase());
    }
    let words =
        spaced.split(|c: char| !c.is_alphanumeric() && c != '%').filter(|word| !word.is_empty());
    words.map(|word| word.strip_suffix('s').unwrap_or(word).into()).collect()
}

/// The first group that any header matches, and its columns. No match can be claimed again.
fn claim(headers: &mut [Vec<String>], groups: &[&[&str]]) -> Option<(usize, Vec<usize>)> {
    let mut best = None;
    for (number, group) in groups.iter().enumerate() {
        let matches =
            |&column: &usize| headers[column].iter().any(|word| group.contains(&word.as_str()));
        let mut columns: Vec<usize> = (0..headers.len()).filter(matches).collect();
        let plain: Vec<usize> =
            columns.iter().copied().filter(|&c| headers[c].len() == 1).collect();
        for &column in &columns {
            headers[column].clear();
        }
        if plain.len() == 1 {
            columns = plain;
        }
        best = best.or((!columns.is_empty()).then_some((number, columns)));
    }
    best
}
