//! What the user and the spec say about a log, before it is read.

use super::words;
use crate::Model;
use crate::solver::model::Labelling;
use fairdraw::presets::Piece;
use fairdraw_spec::question::Names;
use indexmap::IndexSet;
use serde::{Deserialize, Deserializer};

/// Which part of a file is the log. A column is given by its header, or by its number from 1.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LogOptions {
    /// The columns of draws, in the order that they were made. Found unaided if only one fits.
    #[serde(rename = "column", deserialize_with = "one_or_more")]
    pub columns: Vec<String>,
    /// The column that tells one game or player from another, if its header does not; or `none`.
    pub by: Option<String>,
    /// The column that says how many came, likewise.
    pub count: Option<String>,
    /// The column that counts the tries, likewise.
    pub tries: Option<String>,
    /// The sheet of a workbook, or the list in a JSON file.
    pub sheet: Option<String>,
    /// Keep only the rows where each `NAME=VALUE` holds. Several values are joined by `|`.
    #[serde(rename = "where")]
    pub filters: Vec<String>,
    /// The file lists the newest draw first.
    pub reverse: bool,
    /// It lists the oldest first, whatever its dates suggest.
    pub no_reverse: bool,
}

fn one_or_more<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a column's name, or a list of them")]
    enum Columns {
        One(Option<String>),
        More(Vec<String>),
    }
    Ok(match Columns::deserialize(deserializer)? {
        Columns::One(column) => column.into_iter().collect(),
        Columns::More(columns) => columns,
    })
}

/// What a log is expected to hold.
#[derive(Clone, Debug)]
pub struct Expect {
    pub(super) names: Names,
    /// Whether any other name is an error. If not, they are only looked for first.
    pub(super) is_strict: bool,
    pub(super) inputs: Vec<String>,
    pub(super) drop: Option<ExpectedDrop>,
    /// What a log of successes means, if it does not say.
    pub(super) prize: Option<String>,
}

/// The drop that is the unit.
#[derive(Clone, Debug)]
pub(super) struct ExpectedDrop {
    pub name: String,
    /// How many things it gives, if that is always the same.
    pub size: Option<u64>,
    /// Whether a thing may be more than one.
    pub has_quantities: bool,
    pub can_be_empty: bool,
}

impl Expect {
    /// The names of these models. With none, whatever the file holds, though Tetris pieces are
    /// looked for first.
    pub fn of(models: &[&Model]) -> Self {
        let names = match models {
            [] => Names::new(&Piece::ALL, &[]),
            [only] => only.names.clone(),
            _ => {
                let all = models.iter().flat_map(|model| model.names.all());
                Names::new(&Vec::from_iter(all.collect::<IndexSet<_>>()), &[])
            }
        };
        let inputs: IndexSet<String> = models.iter().flat_map(|model| model.inputs()).collect();
        Self {
            names,
            is_strict: !models.is_empty(),
            inputs: inputs.into_iter().collect(),
            drop: models.first().and_then(|model| ExpectedDrop::of(model)),
            prize: models.first().and_then(|model| prize(model)),
        }
    }

    /// The same, with any other name an error.
    #[must_use]
    pub fn strictly(&self) -> Self {
        Self { is_strict: true, ..self.clone() }
    }
}

impl ExpectedDrop {
    fn of(model: &Model) -> Option<Self> {
        let (_, drop) = model.drop.as_ref()?;
        let things = (0..model.item_count()).filter(|&item| Some(item) != model.names.blank());
        let anything: Labelling = things.map(|item| (item, 1)).collect();
        let is_never_empty = || {
            let chain = model.chain(&anything);
            chain.is_ok_and(|chain| chain.graph.edges().all(|(_, edge)| edge.label != 0))
        };
        Some(Self {
            name: drop.name.clone(),
            size: drop.is_fixed.then_some(drop.most_rolls),
            has_quantities: !drop.is_fixed
                || !drop.quantities.is_empty()
                || drop.rolls.iter().any(|roll| roll.quantity.is_some()),
            can_be_empty: !drop.is_fixed && !is_never_empty(),
        })
    }
}

/// The only item that is a reward, or else the rarer of two.
fn prize(model: &Model) -> Option<String> {
    let items = model.names.items();
    let is_reward =
        |&item: &usize| Some(item) != model.names.blank() && !words::is_miss(&items[item]);
    let item = match Vec::from_iter((0..items.len()).filter(is_reward))[..] {
        [only] => only,
        [first, second] if items.len() == 2 => {
            let rates = model.chain(&model.identity()).ok()?.rates(2).ok()?;
            let is_clear = model.drop.is_none() && rates[first] != rates[second];
            is_clear.then_some(if rates[first] < rates[second] { first } else { second })?
        }
        _ => return None,
    };
    Some(items[item].clone())
}
