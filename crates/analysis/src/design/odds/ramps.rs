//! The chance by try, of all that has pity.

use super::ItemOdds;
use super::groups::Grouper;
use crate::{Budget, Model};
use fairdraw::reduce::Prize;
use fairdraw::{Link, Step, Table};
use fairdraw_spec::Player;
use fairdraw_spec::question::{Quantity, Question, Statistic, TIE};
use serde::Serialize;

/// The most tries that are listed one by one. A longer ramp is sampled evenly.
const MAX_TRIES: u64 = 60;
/// The longest wait whose chances are worked out from its chain.
const MAX_FOLLOWED: f64 = 2000.0;
const MAX_FOLLOWED_ENTRIES: usize = 4;

/// How something's chance changes with the tries since it last came.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Ramp {
    /// Its label.
    pub item: String,
    /// The label of the table whose draws are the tries, if that is a nested one that players know.
    pub within: Option<String>,
    /// Whether the tries are the draws themselves.
    pub is_of_draws: bool,
    /// Otherwise, how many tries a draw or a drop makes on average, where that is known.
    pub tries_each: Option<f64>,
    /// Whether the tries of other drops count too.
    pub is_shared: bool,
    /// The labels of the tiers that get their chances first.
    pub better: Vec<String>,
    /// Rising. Of a long ramp, only some are listed.
    pub tries: Vec<Tries>,
    /// `None` where the chances are those of a new player, until the first one comes.
    #[serde(skip)]
    pub(crate) rule: Option<Prize>,
}

/// Some tries in a row that have the same chance.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Tries {
    /// Counted from 1.
    pub first: u64,
    /// Included.
    pub last: u64,
    /// On each.
    pub chance: f64,
}

/// `rows` are those of every name. `is_shared` tells whether other units draw from a table too.
pub fn ramps(
    grouper: &Grouper,
    player: &Player,
    rows: &[ItemOdds],
    is_shared: impl Fn(&str) -> bool,
) -> Vec<Ramp> {
    let model = grouper.discloser.model;
    let tree = player.rule();
    let mut ramps = Vec::new();
    for (number, (node, state)) in tree.nodes().iter().zip(player.state()).enumerate() {
        let table = tree.name_position(Link::Table(number as u32));
        if matches!(node.table, Table::Weighted(_)) || table.is_some_and(|at| !rows[at].can_come) {
            continue;
        }
        let row = |&entry: &usize| tree.name_position(node.links[entry]).map(|name| &rows[name]);
        let typed = node.table.hints(state).prizes.into_iter();
        let typed = typed.map(|prize| (prize.name, typed_tries(&prize), Some(prize)));
        let is_reward = |entry: usize| tree.name_position(node.links[entry]) != model.names.blank();
        let own = matches!(node.table, Table::Rules(_))
            .then(|| followed(&node.table, is_reward, &model.budget));
        for (entry, tries, rule) in
            typed.chain(own.flatten().map(|(entry, tries)| (entry, tries, None)))
        {
            let Some(own) = row(&entry).filter(|own| own.can_come) else { continue };
            let better = rule.iter().flat_map(|prize| &prize.better).flatten().filter_map(row);
            let public = table.filter(|&table| grouper.is_public(table));
            ramps.push(Ramp {
                item: own.label.clone(),
                within: public.map(|table| rows[table].label.clone()),
                is_of_draws: table.is_none() && model.drop.is_none(),
                tries_each: table
                    .and_then(|table| rows[table].per_drop.or(rows[table].overall.value)),
                is_shared: is_shared(&node.name),
                better: better.map(|row| row.label.clone()).collect(),
                tries,
                rule,
            });
        }
    }
    ramps
}

fn typed_tries(prize: &Prize) -> Vec<Tries> {
    let Some(certain) = prize.certain else { return Vec::new() };
    let from = prize.ramp.map_or(certain, |(from, _)| from);
    let flat = (from > 1).then(|| Tries { first: 1, last: from - 1, chance: prize.base });
    let stride = (certain - from).div_ceil(MAX_TRIES).max(1) as usize;
    let rising = (from..certain).step_by(stride).chain([certain]);
    let one = |at: u64| Tries { first: at, last: at, chance: prize.chance(at) };
    flat.into_iter().chain(rising.map(one)).collect()
}

/// Rules of one's own state no ramp. This is that of the rarest entry whose chance rises.
fn followed(
    table: &Table<String>,
    is_reward: impl Fn(usize) -> bool,
    budget: &Budget,
) -> Option<(usize, Vec<Tries>)> {
    let model = Model::new(table.clone()).with_budget(budget);
    model.names.check_distinct().ok()?;
    let rates = &model.rates().ok()?.rates;
    let mut entries = Vec::from_iter((0..rates.len()).filter(|&entry| is_reward(entry)));
    entries.sort_by(|&a, &b| rates[a].total_cmp(&rates[b]));
    let rises = |(_, tries): &(usize, Vec<Tries>)| {
        tries.len() > 1 && tries.is_sorted_by(|a, b| a.chance <= b.chance)
    };
    let tried = entries.into_iter().take(MAX_FOLLOWED_ENTRIES);
    tried.filter_map(|entry| Some((entry, first_tries(&model, entry)?))).find(rises)
}

/// Until the first one comes, or for as many rows as are listed.
fn first_tries(model: &Model, item: usize) -> Option<Vec<Tries>> {
    let wait = Quantity::Wait(item.into(), 1);
    let long = Question::Of(Statistic::Quantile(0.999, 0.001), wait.clone());
    let last = model.solve(&long).ok()??.min(MAX_FOLLOWED) as i64;
    let splits = model.distribution(&wait).ok()?.splits(&Vec::from_iter(1..=last)).ok()?;
    let mut tries: Vec<Tries> = Vec::new();
    for (at, split) in (1..).zip(splits) {
        let chance = split.at / (split.at + split.above);
        match tries.last_mut() {
            Some(same) if (same.chance - chance).abs() <= TIE * chance => same.last = at,
            _ => tries.push(Tries { first: at, last: at, chance }),
        }
    }
    tries.truncate(MAX_TRIES as usize);
    Some(tries)
}
