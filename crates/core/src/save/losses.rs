//! What an edit does to the progress of every player, whatever their save holds.

use super::carried::renamed;
use super::pairing::pair;
use super::renames::{Aliases, Pairs};
use super::{Carried, Change, ChangeKind, Loader, NamedTable, Persist, Sort, Tables};
use crate::table::progress_of;
use crate::{Error, Named, Rules, Saveable, Setting, Table, Tree};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

impl<T: Named> Tree<T> {
    /// The progress that saves made under `old` can lose under this tree: each counter that is gone
    /// and not retired, and each that cannot have some value. An error is what a save can be
    /// refused with. With neither, no save loses any progress. A table that is listed as
    /// [`Edited`](ChangeKind::Edited) may or may not lose some.
    pub fn losses_from(self: &Arc<Self>, old: &Self) -> Result<Vec<Change>, Error> {
        let mut aliases = Aliases { renames: self.renames(), followed: BTreeMap::new() };
        let [setting, _] = renamed([old.setting(), &Setting::default()], &**self, &mut aliases);
        let new = self.clone().nearest(&setting);
        let old_tables = old.tables();
        let tables = new.tables();
        let furthest = |table: &NamedTable<Table<T>>| {
            let mut saved = table.save(&crate::Step::start(table.rule));
            saved.counters.extend(table.rule.furthest());
            (table.name.into(), saved)
        };
        let saved: Tables = old_tables.iter().map(furthest).collect();

        let mut loader = Loader::new(self.renames(), Carried::default());
        loader.load(&tables, &saved)?;
        loader.check()?;
        let mut losses = loader.finish().1;
        losses.retain(|change| change.kind == ChangeKind::Removed && change.lost > 0);

        let old_rules: BTreeMap<&str, &Table<T>> =
            old_tables.iter().map(|table| (table.name, table.rule)).collect();
        for (table, held) in tables.iter().zip(pair(&tables, saved, Vec::new(), &aliases).0) {
            let Some(held) = held else { continue };
            let is_unchanged = table.rule.is_fingerprint_whole()
                && held.fullest().was_made_under(table.fingerprint);
            if !is_unchanged {
                losses.extend(counter_loss(old_rules[&held.name[..]], table, &mut aliases));
            }
        }
        Ok(losses)
    }
}

/// What an edit of a table can do to the counters that it keeps. A count of misses is never moved.
fn counter_loss<T: Named>(
    old: &Table<T>,
    new: &NamedTable<Table<T>>,
    aliases: &mut Aliases,
) -> Option<Change> {
    let retired = &aliases.renames.retired;
    if let (Table::Rules(old), Table::Rules(rules)) = (old, new.rule) {
        let is_saved = |name: &str| old.counters().iter().any(|own| own == name);
        let pairs = aliases.pairs(is_saved, |_| false, || new.names());
        return misfit(old, rules, &pairs, retired).map(|loss| loss.in_table(new.name));
    }
    let is_at_risk = progress_of(new.rule.kind()) == Some(Sort::Counter)
        && new.rule.progress().keys().any(|name| !retired.contains(name));
    let has = if new.rule.is_fingerprint_whole() { "has" } else { "may have" };
    let text = format!("{has} changed, and what that does to its counters is not worked out");
    is_at_risk.then(|| Change::of_table(new.name, ChangeKind::Edited, text))
}

/// The last values that `old` reaches and `new` does not, in the counters that both have and that
/// are not `retired`.
fn misfit<T>(
    old: &Rules<T>,
    new: &Rules<T>,
    renamed: &Pairs,
    retired: &BTreeSet<String>,
) -> Option<Change> {
    let partner = |(place, name): (usize, &String)| {
        let name =
            Some(renamed.0.get(name).unwrap_or(name)).filter(|name| !retired.contains(*name))?;
        Some((place, new.counters().iter().position(|own| own == name)?))
    };
    let (old_places, new_places): (Vec<usize>, Vec<usize>) =
        old.counters().iter().enumerate().filter_map(partner).unzip();
    let only = |values: &[i64], places: &[usize]| -> Vec<i64> {
        places.iter().map(|&place| values[place]).collect()
    };
    let possible: BTreeSet<Vec<i64>> =
        new.reachable().iter().map(|values| only(values, &new_places)).collect();
    let saved = old.reachable().iter().rev().map(|values| only(values, &old_places));
    let stranded = saved.into_iter().find(|values| !possible.contains(values))?;

    let distance = |values: &Vec<i64>| {
        values.iter().zip(&stranded).map(|(a, &b)| a.abs_diff(b)).fold(0, u64::saturating_add)
    };
    let nearest = possible.iter().min_by_key(|values| distance(values))?;
    let moved = (0..stranded.len()).find(|&place| nearest[place] != stranded[place])?;
    let name = &new.counters()[new_places[moved]];
    let text = format!(
        "can be {} in a save, which becomes {}. To allow that, add retired = [{name:?}]",
        stranded[moved], nearest[moved]
    );
    Some(Change::of(name, ChangeKind::Moved, text).losing(distance(nearest)))
}
