//! Inputs and exclusions. Each setting has its own checked tree, built once and shared, so a draw
//! costs the same as without them.

use crate::text::advice;
use crate::{Error, Input, Player, Spec};
use fairdraw::{Change, Save, Seed, Setting, Tree};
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
        let unknown = || {
            Error::new(format!(
                "there is no input {name:?}; {}",
                advice(name, self.inputs().keys())
            ))
        };
        self.inputs().get(name).copied().ok_or_else(unknown)
    }

    /// Sets one player's input. Counts carry over. A refusal changes nothing.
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
        self.change(player, |setting| _ = setting.inputs.insert(name.into(), value))?;
        player.supersede(name);
        Ok(())
    }

    /// Makes an item or a table count as 0 for one player, or count again. A refusal changes nothing.
    pub fn set_excluded(
        &self,
        player: &mut Player,
        name: &str,
        excluded: bool,
    ) -> Result<(), Error> {
        self.names().find(name)?;
        self.change(player, |setting| match excluded {
            true => _ = setting.excluded.insert(name.into()),
            false => _ = setting.excluded.remove(name),
        })?;
        player.supersede(name);
        Ok(())
    }

    /// Sets several inputs and exclusions at once, and leaves the others as they are.
    pub fn add_setting(&self, player: &mut Player, more: &Setting) -> Result<(), Error> {
        self.change(player, |setting| setting.extend(more))?;
        more.inputs.keys().chain(&more.excluded).for_each(|name| player.supersede(name));
        Ok(())
    }

    fn change(&self, player: &mut Player, edit: impl FnOnce(&mut Setting)) -> Result<(), Error> {
        let mut setting = player.rule().setting().clone();
        edit(&mut setting);
        player.switch(self.tree_for(&setting)?);
        Ok(())
    }

    /// The tree under a setting. Inputs that it leaves out have their defaults.
    pub fn tree_for(&self, setting: &Setting) -> Result<Arc<Tree<String>>, Error> {
        if setting == self.tree.setting() {
            return Ok(self.tree.clone());
        }
        if let Some(tree) = self.variants.known(setting) {
            return Ok(tree);
        }
        setting.inputs.iter().try_for_each(|(name, &value)| self.check_input(name, value))?;
        setting.excluded.iter().try_for_each(|name| self.names().find(name).map(drop))?;
        self.variants.build(setting).map_err(|error| {
            let setting = describe(&self.variants.completed(setting));
            let message = format!("with {setting}: {}", error.message);
            self.source.locate(fairdraw::Error { message, ..error })
        })
    }

    fn check_input(&self, name: &str, value: i64) -> Result<(), Error> {
        let Input { min, max, .. } = self.input(name)?;
        let outside =
            || Error::new(format!("{name} = {value} is outside its range, {min} to {max}"));
        (min..=max).contains(&value).then_some(()).ok_or_else(outside)
    }

    /// A new player under a setting.
    pub fn player(&self, setting: &Setting, seed: impl Into<Seed>) -> Result<Player, Error> {
        Ok(Player::shared(self.tree_for(setting)?, seed))
    }

    /// `fixed` with every combination of the inputs that it leaves out, unless there are over `limit`.
    pub fn settings(&self, fixed: &Setting, limit: usize) -> Option<Vec<Setting>> {
        let range = |(name, input): (&String, &Input)| match fixed.inputs.get(name) {
            Some(&value) => value..=value,
            None => input.min..=input.max,
        };
        let values = combinations(self.inputs().iter().map(range), limit)?;
        let inputs = |values| self.inputs().keys().cloned().zip(values).collect();
        Some(values.into_iter().map(|v| Setting { inputs: inputs(v), ..fixed.clone() }).collect())
    }

    /// `fixed`, with the other inputs at the ends of their ranges: one at a time, and all together.
    pub fn extreme_settings(&self, fixed: &Setting) -> Vec<Setting> {
        let free = || self.inputs().iter().filter(|(name, _)| !fixed.inputs.contains_key(*name));
        let mut settings = vec![fixed.clone()];
        for end in [|input: &Input| input.min, |input: &Input| input.max] {
            let mut all = fixed.clone();
            for (name, input) in free() {
                let mut one = fixed.clone();
                one.inputs.insert(name.clone(), end(input));
                all.inputs.insert(name.clone(), end(input));
                settings.push(one);
            }
            settings.push(all);
        }
        settings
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
    usable.then_some(()).ok_or_else(|| fairdraw::Error::at(name, problem))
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
