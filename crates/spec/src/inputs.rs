//! Inputs and exclusions. Each setting has its own checked tree, built once and shared, so a draw
//! costs the same as without them.

use crate::text::advice;
use crate::{Error, Input, Player, Spec, build};
use fairdraw::{Save, Seed, Setting, Tree};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, PoisonError};

/// How many entries, over all settings, are kept built.
const MAX_CACHED_ENTRIES: usize = 1_000_000;
const MAX_CACHED_SETTINGS: usize = 20_000;

impl Spec {
    /// The inputs, by name.
    pub fn inputs(&self) -> &BTreeMap<String, Input> {
        &self.file.extras.inputs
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
        self.change(player, |setting| _ = setting.inputs.insert(name.into(), value))
    }

    /// Makes an item or a table count as 0 for one player, or count again. A refusal changes nothing.
    pub fn set_excluded(
        &self,
        player: &mut Player,
        name: &str,
        excluded: bool,
    ) -> Result<(), Error> {
        self.names.find(name)?;
        self.change(player, |setting| match excluded {
            true => _ = setting.excluded.insert(name.into()),
            false => _ = setting.excluded.remove(name),
        })
    }

    /// Sets several inputs and exclusions at once, and leaves the others as they are.
    pub fn add_setting(&self, player: &mut Player, more: &Setting) -> Result<(), Error> {
        self.change(player, |setting| {
            setting.inputs.extend(more.inputs.clone());
            setting.excluded.extend(more.excluded.clone());
        })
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
        let variants = || self.variants.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(tree) = variants().get(setting) {
            return Ok(tree.clone());
        }
        let mut whole =
            Setting { excluded: setting.excluded.clone(), ..self.tree.setting().clone() };
        for (name, &value) in &setting.inputs {
            self.check_input(name, value)?;
            whole.inputs.insert(name.clone(), value);
        }
        setting.excluded.iter().try_for_each(|name| self.names.find(name).map(drop))?;
        let tree =
            Arc::new(build::tree(&self.file, &whole, Some(&self.tree)).map_err(|error| {
                let message = format!("with {}: {}", describe(&whole), error.message);
                self.source.locate(fairdraw::Error { message, ..error })
            })?);
        let mut variants = variants();
        if variants.len() >= (MAX_CACHED_ENTRIES / self.names.all().len()).min(MAX_CACHED_SETTINGS)
        {
            variants.clear();
        }
        variants.insert(setting.clone(), tree.clone());
        Ok(tree)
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

    /// A player from a save, inputs and exclusions included, and what no longer applies.
    pub fn resume(&self, save: &Save) -> Result<(Player, Vec<String>), Error> {
        let mut changes = Vec::new();
        let tree = self.tree_for(save.setting()).or_else(|_| {
            let mut kept = Setting::default();
            for (name, &value) in &save.setting().inputs {
                let allowed =
                    self.inputs().get(name).map(|input| value.clamp(input.min, input.max));
                kept.inputs.extend(allowed.map(|value| (name.clone(), value)));
                changes.extend(match allowed {
                    None => Some(format!("the input {name:?} is gone")),
                    Some(now) => {
                        (now != value).then(|| format!("{name} was {value} and is now {now}"))
                    }
                });
            }
            for name in &save.setting().excluded {
                match self.names.get(name) {
                    Some(_) => _ = kept.excluded.insert(name.clone()),
                    None => changes.push(format!("the excluded {name:?} is gone")),
                }
            }
            self.tree_for(&kept)
        })?;
        let (player, more) = Player::from_save(tree, save)?;
        changes.extend(more);
        Ok((player, changes))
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
