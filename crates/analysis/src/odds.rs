//! The drop-rate disclosure for players.

use crate::effort::{Allowance, SECOND};
use crate::exact::table_rates;
use crate::{Answer, Error, Model, PictureOptions};
use fairdraw::reduce::Memory;
use fairdraw::{Link, Node, Step, Tree};
use fairdraw_spec::question::{Quantity, Question, Statistic};
use fairdraw_spec::{Player, describe};
use serde::Serialize;

/// The most paths listed for one item.
const MAX_PATHS: usize = 32;
/// Up to this many items, each gets the waits that need a chain of its own.
const DETAILED_ITEMS: usize = 300;

#[derive(Clone, Debug, Serialize)]
pub struct Odds {
    pub name: String,
    /// "draw" or "drop".
    pub unit: &'static str,
    /// The inputs and exclusions, in words.
    pub setting: String,
    pub items: Vec<ItemOdds>,
    /// The same for each named table, as any draw that passes through it.
    pub tables: Vec<ItemOdds>,
    pub guarantees: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ItemOdds {
    pub item: String,
    /// The chance as typed, before any pity or rerolls.
    pub base: Option<f64>,
    /// The true long-run chance.
    pub overall: Answer,
    pub one_in: Option<f64>,
    /// How many come in an average drop.
    pub per_drop: Option<f64>,
    /// Half of all players have one by then.
    pub usual_wait: Answer,
    /// The most it can take, for the first one or any later one.
    pub worst_wait: Answer,
    pub paths: Vec<Path>,
    /// Whether there are more paths than those listed.
    pub more_paths: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Path {
    /// The tables passed through, and then the item.
    pub through: Vec<String>,
    /// The chance of the last step, within its table.
    pub within: f64,
    /// The chance of the whole path, on one roll.
    pub overall: f64,
}

/// The disclosure for a player's inputs and exclusions, per draw or per `drop`.
pub fn odds(name: &str, player: &Player, drop: Option<&str>) -> Result<Odds, Error> {
    let (model, tree) = (Model::of_player(name, player, drop)?, &**player.rule());
    let states = || tree.nodes().iter().map(|node| &node.table).zip(player.state());
    let typed: Vec<Vec<f64>> =
        states().map(|(t, s)| t.hints(s).shares.unwrap_or_else(|| t.odds(&t.start()))).collect();
    let exact: Vec<_> = states().map(|(table, state)| table_rates(table, state).ok()).collect();
    let local = |(node, rates): (&Node<String>, &Option<crate::exact::Rates>)| match rates {
        Some(rates) => Ok(rates.rates.clone()),
        None => {
            let picture = Model::new(node.table.clone()).analyze(&PictureOptions {
                items: vec![node.table.items()[0].clone()],
                ..Default::default()
            })?;
            Ok(picture.items.iter().map(|item| item.rate.value().unwrap_or(0.0)).collect())
        }
    };
    let local: Vec<Vec<f64>> =
        tree.nodes().iter().zip(&exact).map(local).collect::<Result<_, Error>>()?;
    let rolls = model.drop.as_ref().map_or(vec![(tree.root(), 1)], |(_, drop)| drop.rolls.clone());
    let flow = |shares: &[Vec<f64>]| {
        let mut total = vec![0.0; tree.items().len() + tree.nodes().len()];
        for &(link, times) in &rolls {
            let reached = tree.flow(link, |node| shares[node].clone());
            total
                .iter_mut()
                .zip(reached)
                .for_each(|(total, reached)| *total += reached * times as f64);
        }
        total
    };
    let (base, overall, routes) =
        (flow(&typed), flow(&local), Routes::new(tree, player, &rolls, &local));
    let allowance = Allowance::of(SECOND);
    let is_exact = exact.iter().all(Option::is_some);

    let row = |(number, item): (usize, &String)| {
        let is_item = number < tree.items().len();
        let (place, set) = (number + usize::from(!is_item && tree.has_top()), vec![number]);

        let solve = |statistic, quantity| {
            allowance
                .is_left()
                .then(|| model.solve(&Question::Of(statistic, quantity)).ok())
                .flatten()
        };
        let detailed = tree.items().len() <= DETAILED_ITEMS;
        let rate = match model.drop.is_none() && is_exact {
            true => Answer::exact(overall[place].min(1.0)),
            false if detailed || model.drop.is_some() => {
                model.answer(&Question::Rate(set.clone(), Vec::new()))
            }
            false => Answer { value: Some(overall[place]), ..Answer::UNKNOWN },
        };
        let steady = model.drop.is_none() && routes.is_steady(place);
        let usual = match rate.value {
            Some(0.0) => Some(None),
            Some(rate) if steady => {
                Some(Some((0.5f64.ln() / (-rate).ln_1p() - 1e-9).ceil().max(1.0)))
            }
            _ if detailed => solve(Statistic::Quantile(0.5, 0.5), Quantity::Wait(set.clone(), 1)),
            _ => None,
        };
        let worst = match routes.is_avoidable(place) {
            true => Some(Some(f64::INFINITY)),
            false => solve(Statistic::Max, Quantity::Wait(set.clone(), 1))
                .zip(solve(Statistic::Max, Quantity::Drought(set.clone())))
                .map(|(first, later)| first.map(|first| first.max(later.unwrap_or(0.0) + 1.0))),
        };
        let quantity = model.drop.as_ref().map(|(_, drop)| {
            drop.quantities
                .get(&place)
                .map_or(1.0, |range| (range.start() + range.end()) as f64 / 2.0)
        });
        let (paths, more_paths) = routes.paths(place);
        ItemOdds {
            item: item.clone(),
            base: model.drop.is_none().then_some(base[place]),
            overall: rate,
            one_in: rate.value.filter(|&rate| rate > 0.0).map(f64::recip),
            per_drop: quantity.map(|quantity| quantity * overall[place]),
            usual_wait: usual.map_or(Answer::UNKNOWN, Answer::exact),
            worst_wait: worst.map_or(Answer::UNKNOWN, Answer::exact),
            paths,
            more_paths,
        }
    };
    let mut items: Vec<ItemOdds> = model.names.all().iter().enumerate().map(row).collect();
    let tables = items.split_off(tree.items().len());
    let guarantees = guarantees(tables.iter().chain(&items), model.unit());
    Ok(Odds {
        name: name.into(),
        unit: model.unit(),
        setting: describe(tree.setting()),
        items,
        tables,
        guarantees,
    })
}

fn guarantees<'a>(rows: impl Iterator<Item = &'a ItemOdds>, unit: &str) -> Vec<String> {
    use crate::report::words::{and_list, named, number};
    let mut by_wait = std::collections::BTreeMap::<u64, Vec<&String>>::new();
    for row in rows {
        let wait = row.worst_wait.value.filter(|wait| wait.is_finite());
        wait.into_iter().for_each(|wait| by_wait.entry(wait as u64).or_default().push(&row.item));
    }
    let sentence = |(wait, items): (u64, Vec<&String>)| {
        let comes = if items.len() == 1 { "comes" } else { "each come" };
        let often = if wait == 1 {
            format!("in every {unit}")
        } else {
            format!("at least once in any {} {unit}s", number(wait as f64))
        };
        format!("{} {comes} {often}.", and_list(items.iter().map(|item| named(item))))
    };
    by_wait.into_iter().map(sentence).collect()
}

/// The ways up from each item or table, numbered as in [`Tree::flow`].
struct Routes<'a> {
    tree: &'a Tree<String>,
    /// The tables that can draw it, with its chance there.
    parents: Vec<Vec<(usize, f64)>>,
    is_root: Vec<bool>,
    independent: Vec<bool>,
}

impl<'a> Routes<'a> {
    fn new(
        tree: &'a Tree<String>,
        player: &Player,
        rolls: &[(Link, u64)],
        local: &[Vec<f64>],
    ) -> Self {
        let items = tree.items().len();
        let (mut parents, mut is_root) =
            (vec![Vec::new(); items + local.len()], vec![false; items + local.len()]);
        rolls.iter().for_each(|&(link, _)| is_root[tree.place(link)] = true);
        for (number, (node, rates)) in tree.nodes().iter().zip(local).enumerate() {
            if is_root[items + number] || !parents[items + number].is_empty() {
                let entries = node.links.iter().zip(rates).filter(|(_, rate)| **rate > 0.0);
                entries.for_each(|(&link, &rate)| {
                    parents[tree.place(link)].push((items + number, rate))
                });
            }
        }
        let forgets = |(node, state): (&Node<String>, _)| {
            node.table.hints(state).memory == Some(Memory::Draws(0))
        };
        let independent = std::iter::repeat_n(true, items)
            .chain(tree.nodes().iter().zip(player.state()).map(forgets))
            .collect();
        Self { tree, parents, is_root, independent }
    }

    fn name(&self, place: usize) -> &String {
        self.tree
            .items()
            .get(place)
            .unwrap_or_else(|| &self.tree.nodes()[place - self.tree.items().len()].name)
    }

    /// The tables from which it can be reached.
    fn ancestors(&self, place: usize) -> indexmap::IndexSet<usize> {
        let mut found: indexmap::IndexSet<usize> =
            self.parents[place].iter().map(|&(parent, _)| parent).collect();
        for next in 0.. {
            let Some(&table) = found.get_index(next) else { break };
            found.extend(self.parents[table].iter().map(|&(parent, _)| parent));
        }
        found
    }

    /// Whether its chance is the same on every draw.
    fn is_steady(&self, place: usize) -> bool {
        self.ancestors(place).iter().all(|&table| self.independent[table])
    }

    /// Whether it can plainly stay away for ever: every way to it passes through a table of
    /// independent draws that can go elsewhere.
    fn is_avoidable(&self, place: usize) -> bool {
        let mut unavoidable = std::collections::BTreeSet::from([place]);
        let mut tables = self.ancestors(place);
        tables.sort_by(|a, b| b.cmp(a));
        for table in tables {
            let forced = || {
                unavoidable
                    .iter()
                    .flat_map(|&child| &self.parents[child])
                    .filter(|(p, _)| *p == table)
            };
            let is_forced = match self.independent[table] {
                true => forced().map(|(_, chance)| chance).sum::<f64>() > 1.0 - 1e-9,
                false => forced().next().is_some(),
            };
            unavoidable.extend(is_forced.then_some(table));
        }
        !unavoidable.iter().any(|&place| self.is_root[place])
    }

    fn paths(&self, place: usize) -> (Vec<Path>, bool) {
        let (mut paths, mut open) = (Vec::new(), vec![(vec![place], None, 1.0)]);
        while let Some((places, within, overall)) = open.pop().filter(|_| paths.len() <= MAX_PATHS)
        {
            let top = places[places.len() - 1];
            if self.is_root[top] {
                let names = places.iter().rev().map(|&place| self.name(place).clone());
                let is_main = self.tree.has_top() && top == self.tree.items().len();
                paths.push(Path {
                    through: names.skip(is_main.into()).collect(),
                    within: within.unwrap_or(1.0),
                    overall,
                });
            }
            for &(parent, chance) in self.parents[top].iter().rev() {
                open.push((
                    [&places[..], &[parent]].concat(),
                    within.or(Some(chance)),
                    overall * chance,
                ));
            }
        }
        let more = paths.len() > MAX_PATHS;
        paths.truncate(MAX_PATHS);
        (paths, more)
    }
}
