//! Sorts tables so that each comes before those that it draws from.

use super::MAIN;
use crate::{Error, Named};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

/// Each table's rank in that order, given its name and the names that it leads to. Refuses a cycle,
/// a name that is taken, and a table that neither another table nor one of the `entry_points` names.
pub(super) fn parents_first<'a, T: Ord + Named>(
    tables: &[(&'a T, Vec<&'a T>)],
    entry_points: impl Iterator<Item = &'a T>,
) -> Result<Vec<u32>, Error> {
    let name = |table: usize| tables[table].0.name();
    let fault = |table: usize, problem: &str| Error::at(name(table), problem).under("tables");
    let mut numbers = BTreeMap::new();
    for (table, &(key, _)) in tables.iter().enumerate() {
        if name(table) == MAIN || numbers.insert(key, table).is_some() {
            let problem = format!("the name {:?} is taken; choose another", name(table));
            return Err(fault(table, &problem));
        }
    }

    let mut children = vec![Vec::new(); tables.len()];
    let mut parents = vec![Vec::new(); tables.len()];
    for (parent, (_, entries)) in tables.iter().enumerate() {
        for &child in entries.iter().filter_map(|entry| numbers.get(entry)) {
            children[parent].push(child);
            parents[child].push(parent);
        }
    }
    let mut is_used: Vec<bool> = parents.iter().map(|parents| !parents.is_empty()).collect();
    for &table in entry_points.filter_map(|entry| numbers.get(entry)) {
        is_used[table] = true;
    }
    if let Some(unused) = is_used.iter().position(|&is_used| !is_used) {
        return Err(fault(unused, "nothing draws from this table; list its name among some items"));
    }

    ranks(&children, &parents).map_err(|[looped, through]| {
        fault(looped, &format!("this table draws from itself, by way of {:?}", name(through)))
    })
}

/// Kahn's algorithm. The error is a table on a cycle, and its parent there.
fn ranks(children: &[Vec<usize>], parents: &[Vec<usize>]) -> Result<Vec<u32>, [usize; 2]> {
    let tables = 0..parents.len();
    let mut waiting: Vec<usize> = parents.iter().map(Vec::len).collect();
    let mut order: Vec<usize> = tables.clone().filter(|&table| waiting[table] == 0).collect();
    let mut ranks = vec![0; parents.len()];
    let mut rank = 0;
    while let Some(&table) = order.get(rank) {
        ranks[table] = rank as u32;
        rank += 1;
        for &child in &children[table] {
            waiting[child] -= 1;
            if waiting[child] == 0 {
                order.push(child);
            }
        }
    }
    let Some(stuck) = waiting.iter().position(|&parents| parents > 0) else { return Ok(ranks) };

    // Going up from a table that is stuck ends up on a cycle.
    let up = |table: usize| {
        parents[table].iter().copied().find(|&parent| waiting[parent] > 0).unwrap_or(table)
    };
    let looped = tables.fold(stuck, |table, _| up(table));
    Err([looped, up(looped)])
}
