//! The true rate of each row of a table or a drop, for an editor to show beside it.

use crate::solver::exact::table_rates;
use crate::{Budget, Error, Model};
use fairdraw::{MAIN, Step};
use fairdraw_spec::question::Question;
use fairdraw_spec::{Player, Spec};
use std::collections::BTreeMap;

/// By the row's name. Those that are too big to work out exactly are left out.
pub type RowRates = BTreeMap<String, f64>;

/// `path` is that of a table or a drop in the spec. An entry's rate is its long-run share of its
/// table's draws, and a roll's is the share of drops that hold what it is named after.
pub fn row_rates(
    spec: &Spec,
    player: &Player,
    path: &[String],
    budget: &Budget,
) -> Result<RowRates, Error> {
    let tree = player.rule();
    let name = path.get(1).map_or(MAIN, String::as_str);
    let is_drop = path.first().is_some_and(|list| list == "drops");
    let mut tables = tree.nodes().iter().zip(player.state());
    if let Some((node, state)) = tables.find(|(node, _)| !is_drop && node.name == name) {
        let rates = table_rates(&node.table, state, budget).map_or(Vec::new(), |found| found.rates);
        let mut by_name = RowRates::new();
        for (entry, rate) in node.table.items().iter().zip(rates) {
            *by_name.entry(entry.clone()).or_default() += rate;
        }
        return Ok(by_name);
    }
    let place = tree.drops().iter().position(|drop| drop.name == name);
    let Some(place) = place.filter(|_| is_drop || path.is_empty()) else {
        return Ok(RowRates::new());
    };
    let part = spec.part(Some(place));
    let model = Model::of_part(&part, &part.resumed(player)?, budget)?;
    let allowance = model.budget.allowance();
    let rate = |link| {
        let name = tree.name_of(link);
        let set = model.names.get(&name).filter(|_| allowance.is_left())?.into();
        Some((name, model.solve(&Question::Rate(set, Vec::new())).ok()??))
    };
    Ok(tree.children(tree.drop_link(place)).into_iter().filter_map(rate).collect())
}
