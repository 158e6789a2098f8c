use crate::report::{Document, Report, Terminal};
use crate::{
    Asked, Audit, Check, Comparison, Fit, Identification, Odds, Picture, Sweep, Timeline, Tuning,
    Verdict,
};
use fairdraw::Step;
use fairdraw_spec::{Input, Knob, Spec};
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// The result of a job. It serializes as the result inside does.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Reply {
    Description(Description),
    /// A spec's text.
    Edited(String),
    Answers(Vec<Asked>),
    Picture(Box<Picture>),
    Sweep(Sweep),
    Comparison(Comparison),
    Check(Check),
    Tuning(Tuning),
    Odds(Odds),
    Timeline(Timeline),
    Audit(Box<Audit>),
    Identification(Identification),
    Fit(Fit),
}

/// What an editor needs to know of a spec.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Description {
    pub json: Value,
    pub text: String,
    pub items: Vec<String>,
    pub knobs: Vec<Knob>,
    pub inputs: BTreeMap<String, Input>,
    pub drops: Vec<String>,
    pub has_top: bool,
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
            knobs: spec.knobs(),
            inputs: spec.inputs().clone(),
            drops: tree.drops().iter().map(|drop| drop.name.clone()).collect(),
            has_top: tree.has_top(),
            has_spawner: spec.has_spawner(),
            promises: spec.promises().len(),
        }
    }
}

impl Report for Reply {
    fn document(&self) -> Document {
        match self {
            Self::Description(_) | Self::Edited(_) => Document::default(),
            Self::Answers(answers) => answers.document(),
            Self::Picture(picture) => picture.document(),
            Self::Sweep(sweep) => sweep.document(),
            Self::Comparison(comparison) => comparison.document(),
            Self::Check(check) => check.document(),
            Self::Tuning(tuning) => tuning.document(),
            Self::Odds(odds) => odds.document(),
            Self::Timeline(timeline) => timeline.document(),
            Self::Audit(audit) => audit.document(),
            Self::Identification(identification) => identification.document(),
            Self::Fit(fit) => fit.document(),
        }
    }
}

impl Reply {
    /// Whether its verdict, if it has one, is good news.
    pub fn is_yes(&self) -> bool {
        match self {
            Self::Check(check) => check.holds,
            Self::Tuning(tuning) => tuning.met,
            Self::Audit(audit) => audit.verdict == Verdict::Consistent,
            Self::Identification(identification) => identification.fits,
            _ => true,
        }
    }

    /// The spec that the job has written, if any.
    pub fn spec(&self) -> Option<&str> {
        match self {
            Self::Edited(spec)
            | Self::Tuning(Tuning { spec, .. })
            | Self::Fit(Fit { spec, .. }) => Some(spec),
            _ => None,
        }
    }

    /// For a terminal. Answers are a line each.
    pub fn text(&self, terminal: Terminal) -> String {
        match self {
            Self::Answers(answers) => answers.iter().map(|asked| asked.line() + "\n").collect(),
            _ => self.document().text(terminal),
        }
    }

    /// For the bindings: the `data`, and for a report the same in each format.
    pub fn to_json(&self) -> Value {
        match self {
            Self::Description(_) | Self::Edited(_) => json!({ "data": self }),
            Self::Answers(_) => json!({ "data": self, "text": self.text(Terminal::default()) }),
            _ => {
                let document = self.document();
                json!({
                    "data": self,
                    "text": document.text(Terminal::default()),
                    "markdown": document.markdown(),
                    "html": document.html(),
                    "fragment": document.html_fragment(),
                    "tables": document.tables(),
                })
            }
        }
    }
}
