use crate::Doubt;
use crate::text::{or_list, printable, toml_string};
use fairdraw::ErrorKind;
use serde::Serialize;
use std::fmt::{self, Display};
use std::ops::Range;

/// The characters of a long line that are shown on each side of a fault.
const CONTEXT: usize = 50;

/// Bad input: what is wrong, and where.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Error {
    /// What was refused.
    pub kind: ErrorKind,
    /// What is wrong, and what would work.
    pub message: String,
    /// The file that holds the fault.
    pub file: Option<String>,
    /// Where in the text it is.
    pub place: Option<Box<Place>>,
    /// For a sheet that could be read in several ways.
    pub doubt: Option<Box<Doubt>>,
}

/// A stretch of one line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// The line up to the fault, the fault, and the rest of the line; each cut short if long.
    pub excerpt: [String; 3],
}

impl Error {
    /// A fault in what the caller gave, with no place.
    pub fn new(message: impl Display) -> Self {
        Self {
            kind: ErrorKind::Input,
            message: message.to_string(),
            file: None,
            place: None,
            doubt: None,
        }
    }

    /// The same fault, as one in something else.
    #[must_use]
    pub fn of_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    /// A fault in these bytes of `text`.
    pub fn at(text: &str, span: Range<usize>, message: impl Display) -> Self {
        let (before, rest) = text.split_at(text.floor_char_boundary(span.start));
        let lead: Vec<char> = before.rsplit('\n').next().unwrap_or("").chars().collect();
        let rest = rest.lines().next().unwrap_or("");
        let (fault, after) = rest.split_at(rest.floor_char_boundary(span.len()));
        let shown =
            |text: &str| printable(&text.replace('\t', " ")).chars().take(CONTEXT).collect();
        let lead_shown = String::from_iter(&lead[lead.len().saturating_sub(CONTEXT)..]);
        let place = Place {
            line: before.matches('\n').count() + 1,
            column: lead.len() + 1,
            excerpt: [shown(&lead_shown), shown(fault), shown(after)],
        };
        Self { place: Some(place.into()), ..Self::new(message) }
    }

    /// The same fault, with `advice` on how `choices` would settle it.
    #[cfg(feature = "sheets")]
    pub(crate) fn advising(
        self,
        advice: impl Display,
        choices: impl Into<Vec<crate::Choice>>,
    ) -> Self {
        let message = format!("{}; {advice}", self.message);
        let doubt = Doubt { problem: self.message, choices: choices.into() };
        Self { message, doubt: Some(doubt.into()), ..self }
    }

    /// The same fault, for where a sheet can be given options only by a spec that includes it.
    #[must_use]
    pub fn settled_by_including(self) -> Self {
        let Some(Doubt { problem, choices }) =
            self.doubt.as_deref().filter(|doubt| !doubt.choices.is_empty())
        else {
            return self;
        };
        let ways = choices
            .iter()
            .map(|way| format!("{} = {} ({})", way.key, toml_string(&way.value), way.label));
        let message = format!(
            "{problem}; include it from a .toml file as {{ file = \"...\", KEY }}, where KEY is {}",
            or_list(ways)
        );
        Self { message, ..self }
    }

    /// The same fault, in a named file unless it has one already.
    #[must_use]
    pub fn in_file(mut self, file: &str) -> Self {
        self.file.get_or_insert_with(|| file.into());
        self
    }
}

impl From<fairdraw::Error> for Error {
    fn from(error: fairdraw::Error) -> Self {
        Self::new(&error).of_kind(error.kind)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file.as_deref().map(printable), &self.place) {
            (Some(file), Some(place)) => write!(f, "{file}:{}:{}: ", place.line, place.column)?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, _) => {}
        }
        f.write_str(&printable(&self.message))?;
        let Some(place) = &self.place else { return Ok(()) };
        let [before, fault, after] = &place.excerpt;
        let indent = before.chars().count();
        let carets = "^".repeat(fault.chars().count().max(1));
        write!(f, "\n    {before}{fault}{after}\n    {:indent$}{carets}", "")
    }
}

impl std::error::Error for Error {}
