//! The units that a report covers: the drop that was asked for, or else the top table and every drop.

use crate::{Error, Skill, chosen_drop};
use fairdraw_spec::{Part, Player, Spec};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// A draw from the top table, or one of the drops.
#[derive(Clone, Copy)]
pub struct Unit {
    /// A position among the spec's drops.
    pub drop: Option<usize>,
    /// Whether it was asked for, or is the one that the spec implies.
    pub is_main: bool,
}

impl Unit {
    /// Its part of the spec, with those of `items` that the part has. The main unit answers for
    /// them all, and any other is left out if it has none.
    pub fn part_with(self, spec: &Spec, items: &[String]) -> Option<(Part, Vec<String>)> {
        let part = spec.part(self.drop);
        let has = |item: &&String| part.spec.names().set(item).is_ok();
        let own = Vec::from_iter(items.iter().filter(has).cloned());
        if own.len() == items.len() {
            Some((part, own))
        } else if self.is_main {
            Some((spec.whole_part(self.drop), items.into()))
        } else {
            (!own.is_empty()).then_some((part, own))
        }
    }
}

/// Refuses items that the spec lacks, and players to try a level with if it has none.
pub fn check_asked(
    spec: &Spec,
    player: &Player,
    items: &[String],
    skills: Option<&[Skill]>,
) -> Result<(), Error> {
    for item in items {
        spec.names().set(item)?;
    }
    if skills.is_some() {
        spec.level(player.rule())?;
    }
    Ok(())
}

/// One result for each unit.
pub struct Covered<T> {
    /// `None` for a spec that has several drops and nothing else.
    pub main: Option<T>,
    /// By name. It is empty if one was asked for.
    pub drops: BTreeMap<String, T>,
}

/// Does `work` on all cores. It gives `None` for a unit that the report leaves out.
pub fn cover<T: Clone + Send + Sync>(
    player: &Player,
    drop: Option<&str>,
    work: impl Fn(Unit) -> Result<Option<T>, Error> + Sync,
) -> Result<Covered<T>, Error> {
    let chosen = match chosen_drop(player, drop) {
        Err(error) if drop.is_some() => return Err(error),
        chosen => chosen.ok(),
    };
    let main = match chosen {
        Some(drop) => work(Unit { drop, is_main: true })?,
        None => None,
    };

    let tree = player.rule();
    let is_listed = |&place: &usize| drop.is_none() && Some(place) != tree.main_drop();
    let result = |place: usize| {
        let unit = Unit { drop: Some(place), is_main: false };
        let result = if chosen == Some(unit.drop) { main.clone() } else { work(unit)? };
        Ok(result.map(|result| (tree.drops()[place].name.clone(), result)))
    };
    let listed = (0..tree.drops().len()).into_par_iter().filter(is_listed);
    let results: Vec<Result<_, Error>> = listed.map(result).collect();
    let drops = results.into_iter().filter_map(Result::transpose).collect::<Result<_, _>>()?;
    Ok(Covered { main, drops })
}
