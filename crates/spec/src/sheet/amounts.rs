//! Amounts as people and spreadsheets write them.

use crate::grid::{Cell, Sheet, Type};
use fairdraw::Ratio;

/// A weight or a chance, written as a spec has it.
#[derive(Clone, Debug)]
pub enum Amount {
    /// A number with no sign of being a chance.
    Bare(String),
    /// `25%` or `1/52`.
    Chance(String),
    /// What the other chances leave.
    Rest,
}

/// Which of `.` and `,` a column uses for decimals.
pub struct Notation {
    decimal: Option<char>,
}

pub fn looks_like_amount(text: &str) -> bool {
    let is_word = text.chars().all(char::is_alphabetic) && !text.eq_ignore_ascii_case("rest");
    !is_word
        && ['.', ','].into_iter().any(|mark| Notation { decimal: Some(mark) }.parse(text).is_ok())
}

/// Whether `mark` could be grouping the digits in threes.
fn groups(number: &str, mark: char) -> bool {
    let mut parts = number.split(mark);
    let leads =
        parts.next().is_some_and(|lead| (1..=3).contains(&lead.len()) && !lead.starts_with('0'));
    leads && parts.all(|part| part.len() == 3)
}

fn other(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

/// The decimal mark that a number can only be read with.
fn proves(text: &str) -> Option<char> {
    let number = text.trim_matches(|c: char| !c.is_ascii_digit() && c != '.' && c != ',');
    let last = number.chars().rfind(|c| matches!(c, '.' | ','))?;
    match number.matches(last).count() {
        1 if number.contains(other(last)) || !groups(number, last) || text.contains('%') => {
            Some(last)
        }
        1 => None,
        _ => Some(other(last)),
    }
}

impl Notation {
    /// For numbers with no decimals, whose commas can only group digits.
    pub const WHOLE: Self = Self { decimal: Some('.') };

    pub fn of<'a>(cells: impl Iterator<Item = &'a Cell>, sheet: &Sheet) -> Self {
        let typed = cells.filter(|cell| cell.kind == Type::Text).map(|cell| cell.text.as_str());
        let texts: Vec<&str> =
            typed.filter(|text| !text.contains('/') && !text.contains(" in ")).collect();
        let shown = texts.iter().find_map(|text| proves(text));
        // Only files with semicolons are likely to group digits with points.
        let usual = sheet.separator != Some(b';') && texts.iter().all(|text| !text.contains(','));
        Self { decimal: shown.or(usual.then_some('.')) }
    }

    pub fn read(&self, cell: &Cell) -> Result<Amount, String> {
        match cell.kind {
            Type::Number => Self { decimal: Some('.') }.parse(&cell.text),
            _ => self.parse(text_of(cell)?),
        }
    }

    pub fn parse(&self, text: &str) -> Result<Amount, String> {
        let lower = text.trim().to_lowercase();
        match lower.as_str() {
            "rest" => return Ok(Amount::Rest),
            "always" | "guaranteed" => return Ok(Amount::Chance("100%".into())),
            _ => {}
        }
        let spacing = |c: char| c.is_whitespace() || matches!(c, '\'' | '’');
        let tight = lower.replace(" in ", "/").replace(spacing, "").replace('−', "-");
        let (body, unit) = tight.strip_suffix('%').map_or((tight.as_str(), ""), |body| (body, "%"));
        let parts = body.trim_start_matches('+').split('/').map(|number| self.plain(number, text));
        let tidy = parts.collect::<Result<Vec<_>, _>>()?.join("/") + unit;
        tidy.parse::<Ratio>()
            .map_err(|_| format!("{text:?} is not an amount; write it like 3.5, 25% or 1/52"))?;
        Ok(if tidy.contains(['%', '/']) { Amount::Chance(tidy) } else { Amount::Bare(tidy) })
    }

    fn plain(&self, number: &str, text: &str) -> Result<String, String> {
        if !number.contains(['.', ',']) {
            return Ok(number.into());
        }
        let unclear = || {
            format!(
                "{text:?} could have decimals or thousands; write it without the thousands mark"
            )
        };
        let decimal = proves(number).or(self.decimal).ok_or_else(unclear)?;
        let whole = number.split(decimal).next().unwrap_or("");
        if whole.contains(other(decimal)) && !groups(whole, other(decimal)) {
            return Err(unclear());
        }
        Ok(number.replace(other(decimal), "").replace(decimal, "."))
    }
}

/// A cell's text, unless a spreadsheet has put something else in place of what was meant.
pub fn text_of(cell: &Cell) -> Result<&str, String> {
    match cell.kind {
        Type::Text | Type::Number => Ok(&cell.text),
        Type::Date => Err(format!(
            "this is the date {}, which is what a spreadsheet makes of 1/2 or 1-3; format the \
             column as text, and type it again",
            cell.text.trim_end_matches(" 00:00:00")
        )),
        Type::Failure => Err(format!("its formula gives {}", cell.text)),
    }
}

impl Amount {
    /// The rest counts as 0.
    pub fn ratio(&self) -> Ratio {
        match self {
            Self::Bare(text) | Self::Chance(text) => text.parse().unwrap_or_default(),
            Self::Rest => Ratio::ZERO,
        }
    }

    pub fn value(&self) -> f64 {
        self.ratio().to_f64()
    }

    /// How far off its value may be, if it was rounded to the digits that are written.
    pub fn rounding(&self) -> f64 {
        let (Self::Bare(text) | Self::Chance(text)) = self else { return 0.0 };
        if text.contains('/') {
            return 0.0;
        }
        let (digits, unit) =
            text.strip_suffix('%').map_or((text.as_str(), 1.0), |digits| (digits, 0.01));
        let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        0.5 * unit * 0.1f64.powi(decimals as i32)
    }

    /// The same number, as a weight.
    pub fn as_weight(ratio: &Ratio) -> Self {
        Self::Bare(
            ratio.to_i64().map_or_else(|| ratio.to_f64().to_string(), |whole| whole.to_string()),
        )
    }
}
