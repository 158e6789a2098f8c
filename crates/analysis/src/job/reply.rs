use crate::report::{Document, Report, Terminal};
use crate::{
    Asked, Audit, Check, Comparison, Fit, Identification, Odds, Picture, Sources, Sweep, Timeline,
    Tuning, Verdict,
};
use fairdraw::{Change, Step};
use fairdraw_spec::{Error, Input, Knob, Spec};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

/// What a job gives back. It serializes as its content does.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Reply {
    /// The result.
    pub content: Content,
    /// How the request's save did not fit the spec.
    #[serde(skip)]
    pub changes: Vec<Change>,
    /// How each sheet among the subjects was read, in words.
    #[serde(skip)]
    pub readings: Vec<String>,
}

/// The result of a job. It serializes as the result inside does.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Content {
    /// Of `describe`.
    Description(Description),
    /// Of `edit`: a spec's text.
    Edited(String),
    /// Of `rates`: for each path, by the row's name.
    Rates(Vec<BTreeMap<String, f64>>),
    /// Of `ask`.
    Answers(Vec<Asked>),
    /// Of `analyze` and `simulate`.
    Picture(Box<Picture>),
    /// Of `sweep`.
    Sweep(Sweep),
    /// Of `compare`.
    Comparison(Box<Comparison>),
    /// Of `check`.
    Check(Check),
    /// Of `tune`.
    Tuning(Tuning),
    /// Of `odds`.
    Odds(Box<Odds>),
    /// Of `sources`.
    Sources(Vec<Sources>),
    /// Of `spawn`.
    Timeline(Timeline),
    /// Of `audit`.
    Audit(Box<Audit>),
    /// Of `identify`.
    Identification(Identification),
    /// Of `fit`.
    Fit(Fit),
}

/// A way to write a reply out. It parses from its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// The content, as `--json` prints it.
    Json,
    /// For a terminal with no colour.
    Text,
    /// Every row of every table, without the drawings.
    Markdown,
    /// Its first table.
    Csv,
    /// A whole page.
    Html,
    /// The same, to go inside a page that has the report's style sheet.
    Fragment,
    /// [`Document::tables`], as JSON.
    Tables,
}

impl std::str::FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        serde_json::from_value(name.into()).map_err(Error::new)
    }
}

/// What an editor needs to know of a spec.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Description {
    /// The spec as JSON, however it was written.
    pub json: Value,
    /// Its TOML or JSON.
    pub text: String,
    /// In the spec's order.
    pub items: Vec<String>,
    /// All else that a question can name: the tables, and then the tags.
    pub groups: Vec<String>,
    /// Every number that can be varied.
    pub knobs: Vec<Knob>,
    /// By name.
    pub inputs: BTreeMap<String, Input>,
    /// Their names.
    pub drops: Vec<String>,
    /// Whether it can be drawn from, rather than only rolled.
    pub has_top: bool,
    /// Whether it is a level.
    pub has_spawner: bool,
    /// How many there are.
    pub promises: usize,
}

impl Description {
    pub(super) fn of(spec: &Spec) -> Self {
        let tree = spec.tree();
        Self {
            json: spec.json(),
            text: spec.text().into(),
            items: tree.items().to_vec(),
            groups: tree.groups().iter().chain(spec.names().tags().keys()).cloned().collect(),
            knobs: spec.knobs(),
            inputs: spec.inputs().clone(),
            drops: tree.drops().iter().map(|drop| drop.name.clone()).collect(),
            has_top: spec.check_drawable().is_ok(),
            has_spawner: spec.has_spawner(),
            promises: spec.promises().len(),
        }
    }
}

impl Report for Reply {
    fn document(&self) -> Document {
        let document = match &self.content {
            Content::Description(_) | Content::Edited(_) | Content::Rates(_) => Document::default(),
            Content::Answers(answers) => answers.document(),
            Content::Picture(picture) => picture.document(),
            Content::Sweep(sweep) => sweep.document(),
            Content::Comparison(comparison) => comparison.document(),
            Content::Check(check) => check.document(),
            Content::Tuning(tuning) => tuning.document(),
            Content::Odds(odds) => odds.document(),
            Content::Sources(sources) => sources.document(),
            Content::Timeline(timeline) => timeline.document(),
            Content::Audit(audit) => audit.document(),
            Content::Identification(identification) => identification.document(),
            Content::Fit(fit) => fit.document(),
        };
        document.opening_with(if self.is_for_players() { &[] } else { &self.readings })
    }
}

impl Reply {
    /// Whether its verdict, if it has one, is good news.
    pub fn is_yes(&self) -> bool {
        match &self.content {
            Content::Check(check) => check.holds,
            Content::Tuning(tuning) => tuning.met,
            Content::Audit(audit) => audit.verdict == Verdict::Consistent,
            Content::Identification(identification) => identification.fits,
            Content::Fit(fit) => fit.verdict == Verdict::Consistent,
            _ => true,
        }
    }

    /// Whether its pages are to be published, and so leave out how sheets were read.
    pub fn is_for_players(&self) -> bool {
        matches!(self.content, Content::Odds(_))
    }

    /// The spec that the job has written, if any.
    pub fn spec(&self) -> Option<&str> {
        match &self.content {
            Content::Edited(spec)
            | Content::Tuning(Tuning { spec, .. })
            | Content::Fit(Fit { spec, .. }) => Some(spec),
            _ => None,
        }
    }

    /// For a terminal. Figures are a line each.
    pub fn text(&self, terminal: Terminal) -> String {
        match &self.content {
            Content::Answers(answers) => answers.iter().map(|asked| asked.text(terminal)).collect(),
            Content::Odds(odds) => odds.document().opening_with(&self.readings).text(terminal),
            _ => self.document().text(terminal),
        }
    }

    /// Writes it out in one format.
    pub fn render(&self, format: Format) -> Result<String, Error> {
        Ok(match format {
            Format::Json => serde_json::to_string(self).map_err(Error::new)?,
            Format::Text => self.text(Terminal::default()),
            Format::Markdown => self.document().markdown(),
            Format::Csv => self.document().csv(None)?,
            Format::Html => self.document().html(),
            Format::Fragment => self.document().html_fragment(),
            Format::Tables => Value::from(self.document().tables()).to_string(),
        })
    }
}
