//! Where a player stands, and what counts as one unit.

use crate::{Budget, Error, Model};
use fairdraw::{Change, Save, Setting};
use fairdraw_spec::question::Claim;
use fairdraw_spec::text::advice;
use fairdraw_spec::{Player, Spec, unknown_drop};
use serde::{Deserialize, Serialize};
use std::collections::hash_map::{Entry, HashMap};
use std::fmt;

/// All that a question depends on besides its spec. By default, a new player's draws.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Situation {
    /// Inputs and exclusions, on top of those of the save.
    #[serde(default)]
    pub setting: Setting,
    /// The drop that is the unit, instead of a draw.
    pub drop: Option<String>,
    /// The state to start from.
    pub save: Option<Save>,
}

/// The unit that figures are counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Per {
    /// One item from the top table.
    Draw,
    /// One whole reward.
    Drop,
}

impl fmt::Display for Per {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Situation {
    /// A player in this situation, and how the save did not fit the spec.
    pub fn resume(&self, spec: &Spec) -> Result<(Player, Vec<Change>), Error> {
        let Some(save) = &self.save else {
            return Ok((spec.player(&self.setting, 0)?, Vec::new()));
        };
        let (mut player, changes) = spec.resume(save)?;
        spec.add_setting(&mut player, &self.setting)?;
        Ok((player, changes))
    }

    pub(crate) fn player(&self, spec: &Spec) -> Result<Player, Error> {
        self.resume(spec).map(|(player, _)| player)
    }

    /// The same, with other inputs and exclusions.
    pub(crate) fn at(&self, setting: Setting) -> Self {
        Self { setting, drop: self.drop.clone(), save: self.save.clone() }
    }
}

/// The position of the drop that `name` picks, or that the spec implies: its only one, or a top
/// table that is played as one.
#[doc(hidden)]
pub fn chosen_drop(player: &Player, name: Option<&str>) -> Result<Option<usize>, Error> {
    let tree = player.rule();
    let names = || tree.drops().iter().map(|drop| &drop.name);
    match name {
        Some(name) => match names().position(|known| known == name) {
            Some(place) => Ok(Some(place)),
            None => Err(unknown_drop(name, names())),
        },
        None if tree.has_top() || tree.main_drop().is_some() => Ok(tree.main_drop()),
        None if names().len() == 1 => Ok(Some(0)),
        None => {
            let advice = advice("", names());
            Err(Error::new(format!("this spec has only drops, so name one; {advice}")))
        }
    }
}

/// The models that a spec's claims speak of: one for each unit, made when it is first needed.
pub struct ClaimModels<'a> {
    spec: &'a Spec,
    player: Player,
    /// The drop for claims that name none.
    usual: Option<String>,
    budget: &'a Budget,
    models: HashMap<Option<String>, Model>,
}

impl<'a> ClaimModels<'a> {
    pub fn new(spec: &'a Spec, situation: &Situation, budget: &'a Budget) -> Result<Self, Error> {
        Ok(Self {
            spec,
            player: situation.player(spec)?,
            usual: situation.drop.clone(),
            budget,
            models: HashMap::new(),
        })
    }

    pub fn of(&mut self, claim: &Claim) -> Result<&Model, Error> {
        let drop = claim.drop.as_deref().or(self.usual.as_deref());
        let model = match self.models.entry(drop.map(Into::into)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                place.insert(Model::of_resumed(self.spec, &self.player, drop, self.budget)?)
            }
        };
        model.check(&claim.question)?;
        Ok(model)
    }
}
