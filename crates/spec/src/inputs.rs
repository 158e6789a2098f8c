//! Inputs and exclusions. Each setting has its own checked tree, built once and shared, so a draw
//! costs the same as without them.

use crate::{Error, Input, Player, Spec};
use fairdraw::{Change, Save, Seed, Setting, Tree, Variants};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

impl Spec {
    /// The inputs, by name.
    pub fn inputs(&self) -> &BTreeMap<String, Input> {
        &self.file().extras.inputs
    }

    /// One input.
    pub fn input(&self, name: &str) -> Result<Input, Error> {
        Ok(self.variants.input(name)?)
    }

    /// As [`Player::set_input`], with an error that points into this spec's text.
    ///
    /// ```
    /// let spec = fairdraw_spec::Spec::parse(r#"{
    ///     "kind": "weighted",
    ///     "items": { "junk": 90, "gem": { "weight": "10 + luck" } },
    ///     "inputs": { "luck": { "default": 0, "min": 0, "max": 80 } }
    /// }"#)?;
    /// let mut player = spec.randomizer(1);
    /// spec.set_input(&mut player, "luck", 80)?;
    /// assert_eq!(player.odds(), [0.5, 0.5]);
    /// assert!(spec.set_input(&mut player, "luck", 81).is_err());
    /// # Ok::<(), fairdraw_spec::Error>(())
    /// ```
    pub fn set_input(&self, player: &mut Player, name: &str, value: i64) -> Result<(), Error> {
        player.set_input(name, value).map_err(|error| self.placed(error))
    }

    /// As [`Player::set_excluded`], with an error that points into this spec's text.
    pub fn set_excluded(
        &self,
        player: &mut Player,
        name: &str,
        excluded: bool,
    ) -> Result<(), Error> {
        player.set_excluded(name, excluded).map_err(|error| self.placed(error))
    }

    /// As [`Player::add_setting`], with an error that points into this spec's text.
    pub fn add_setting(&self, player: &mut Player, more: &Setting) -> Result<(), Error> {
        player.add_setting(more).map_err(|error| self.placed(error))
    }

    /// The tree under a setting. Inputs that it leaves out have their defaults.
    pub fn tree_for(&self, setting: &Setting) -> Result<Arc<Tree<String>>, Error> {
        if setting.is_empty() {
            return Ok(self.tree.clone());
        }
        self.variants.clone().exactly(setting).map_err(|error| self.placed(error))
    }

    /// A fault with no keys lies in what the caller gave, and not in the file.
    fn placed(&self, error: fairdraw::Error) -> Error {
        if error.path.is_empty() { error.into() } else { self.source.locate(error) }
    }

    /// A new player under a setting.
    pub fn player(&self, setting: &Setting, seed: impl Into<Seed>) -> Result<Player, Error> {
        Ok(Player::shared(self.tree_for(setting)?, seed))
    }

    /// A player from a save, inputs and exclusions included, and how the save did not fit.
    pub fn resume(&self, save: &Save) -> Result<(Player, Vec<Change>), Error> {
        Ok(Player::from_save(self.tree.clone(), save)?)
    }
}

/// A setting in words.
pub fn describe(setting: &Setting) -> String {
    let inputs = setting.inputs.iter().map(|(name, value)| format!("{name} = {value}"));
    let excluded = setting.excluded.iter().map(|name| format!("{name:?} excluded"));
    inputs.chain(excluded).collect::<Vec<_>>().join(", ")
}

pub(crate) fn defaults(inputs: &BTreeMap<String, Input>) -> Result<Setting, fairdraw::Error> {
    let default = |(name, &Input { default, min, max }): (&String, &Input)| {
        check_name(name)?;
        if !(min..=max).contains(&default) || min < -(1 << 53) || max > 1 << 53 {
            return Err(fairdraw::Error::at(name, "min, default and max must rise, within 2^53"));
        }
        Ok((name.clone(), default))
    };
    let inputs = inputs.iter().map(default).collect::<Result<_, _>>();
    Ok(Setting { inputs: inputs.map_err(|error| error.under("inputs"))?, ..Setting::default() })
}

/// Refuses a name that an expression could not use.
pub(crate) fn check_name(name: &str) -> Result<(), fairdraw::Error> {
    let usable = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
        && !matches!(name, "and" | "or" | "not" | "rest");
    let problem =
        "a counter or an input is named with letters, digits and _, and not and, or, not, rest";
    if usable { Ok(()) } else { Err(fairdraw::Error::at(name, problem)) }
}

/// One value from each range in every way, unless there are more than `limit`.
pub(crate) fn combinations(
    mut ranges: impl Iterator<Item = RangeInclusive<i64>>,
    limit: usize,
) -> Option<Vec<Vec<i64>>> {
    ranges.try_fold(vec![Vec::new()], |starts: Vec<Vec<i64>>, range| {
        let longer =
            starts.iter().flat_map(|start| range.clone().map(|v| [&start[..], &[v]].concat()));
        Some(longer.take(limit + 1).collect::<Vec<_>>()).filter(|all| all.len() <= limit)
    })
}
