//! The chance by try, of all that has pity.

use super::ItemOdds;
use super::groups::Grouper;
use crate::Model;
use fairdraw::reduce::Prize;
use fairdraw::{Link, Step, Table};
use fairdraw_spec::Player;
use fairdraw_spec::question::{Quantity, Question, Statistic, TIE};
use serde::Serialize;

/// The most tries that are listed one by one. A longer ramp is sampled evenly.
const MAX_TRIES: u64 = 60;
/// The longest wait whose chances are worked out from its chain.
const MAX_FOLLOWED: f64 = 2000.0;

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

/// `rows` are those of every name.
pub fn ramps(grouper: &Grouper, player: &Player, rows: &[ItemOdds]) -> Vec<Ramp> {
    let model = grouper.discloser.model;
    let tree = player.rule();
    let mut ramps = Vec::new();
    for (number, (node, state)) in tree.nodes().iter().zip(player.state()).enumerate() {
        if matches!(node.table, Table::Weighted(_)) {
            continue;
        }
        let table = tree.name_position(Link::Table(number as u32));
        let row = |&entry: &usize| tree.name_position(node.links[entry]).map(|name| &rows[name]);
        let is_drawn_from = table.is_none_or(|table| rows[table].can_come);
        for prize in node.table.hints(state).prizes.into_iter().filter(|_| is_drawn_from) {
            let Some(own) = row(&prize.name).filter(|own| own.can_come) else { continue };
            let better = prize.better.iter().flatten().filter_map(row);
            ramps.push(Ramp {
                item: own.label.clone(),
                within: table
                    .filter(|&table| grouper.is_public(table))
                    .map(|table| rows[table].label.clone()),
                is_of_draws: table.is_none() && model.drop.is_none(),
                tries_each: table
                    .and_then(|table| rows[table].per_drop.or(rows[table].overall.value)),
                better: better.map(|row| row.label.clone()).collect(),
                tries: typed_tries(&prize),
                rule: Some(prize),
            });
        }
    }
    if tree.nodes().iter().any(|node| matches!(node.table, Table::Rules(_))) {
        ramps.extend(followed(model, &rows[..model.item_count()]));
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

/// Rules of one's own state no ramp, so the rarest item's is read from its chain.
fn followed(model: &Model, items: &[ItemOdds]) -> Option<Ramp> {
    let rate = |&item: &usize| items[item].overall.value.map(f64::to_bits);
    let is_reward = |&item: &usize| items[item].can_come && Some(item) != model.names.blank();
    let rarest = (0..items.len()).filter(is_reward).min_by_key(rate)?;
    let wait = Quantity::Wait(rarest.into(), 1);
    let long = Question::Of(Statistic::Quantile(0.999, 0.001), wait.clone());
    let last = model.solve(&long).ok()?.filter(|&last| last <= MAX_FOLLOWED)? as i64;
    let splits = model.distribution(&wait).ok()?.splits(&Vec::from_iter(1..=last)).ok()?;

    let mut tries: Vec<Tries> = Vec::new();
    for (at, split) in (1..).zip(splits) {
        let chance = split.at / (split.at + split.above);
        match tries.last_mut() {
            Some(same) if (same.chance - chance).abs() <= TIE * chance => same.last = at,
            _ => tries.push(Tries { first: at, last: at, chance }),
        }
    }
    let stride = tries.len().div_ceil(MAX_TRIES as usize);
    (tries.len() > 1).then(|| Ramp {
        item: items[rarest].label.clone(),
        within: None,
        is_of_draws: true,
        tries_each: None,
        better: Vec::new(),
        tries: tries.into_iter().step_by(stride).collect(),
        rule: None,
    })
}
