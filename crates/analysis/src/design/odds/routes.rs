//! The ways from where a draw begins to each item and table.

use crate::solver::Allowance;
use crate::solver::chain::explore;
use crate::solver::exact::{Presence, table_presence};
use crate::{Budget, Model};
use fairdraw::chance::{NEARLY_SURE, both};
use fairdraw::reduce::{Labels, Lumped, Memory};
use fairdraw::{Link, Step, Table, TableState, Tree};
use fairdraw_spec::Player;
use serde::Serialize;
use std::cell::OnceCell;
use std::collections::BTreeMap;

/// The most paths listed for one item, and the most tables on one.
const MAX_PATHS: usize = 32;
const MAX_DEPTH: usize = 32;

/// One way from where a draw begins to an item.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Path {
    /// The tables passed through, and then the item.
    pub through: Vec<String>,
    /// The long-run chance of the last step within its table, if that is known exactly.
    pub within: Option<f64>,
    /// The same for the whole path, on one roll.
    pub overall: Option<f64>,
}

/// One entry that may lead to an item or a table.
struct Way {
    /// A position in the order of tables and drops.
    from: usize,
    /// Within its table, in the long run.
    rate: Option<f64>,
}

/// An item, a table or a drop. They are numbered as in [`Tree::place`].
struct Stop {
    ways: Vec<Way>,
    /// Whether a roll begins here.
    is_root: bool,
    /// The fewest tables above it, unless it never comes.
    depth: Option<usize>,
    /// How often a draw or a drop passes here, in the long run and before any pity.
    visits: Option<f64>,
    base: Option<f64>,
    /// Whether every table above it makes independent draws.
    is_steady: bool,
    /// Whether a unique roll passes here, which changes the odds of its weighted tables as it goes.
    is_steered: bool,
    /// Whether it is reached with no quantity but that of the drop itself.
    is_bare: bool,
    /// For a table of independent draws, how many of its entries can come.
    choices: Option<usize>,
    keeps_rhythm: OnceCell<bool>,
}

pub struct Routes<'a> {
    tree: &'a Tree<String>,
    states: &'a [TableState],
    stops: Vec<Stop>,
    /// The tables and drops that can be reached, each before all that it leads to.
    order: Vec<Link>,
    dropped_blank: Option<usize>,
    model: &'a Model,
}

impl<'a> Routes<'a> {
    pub fn new(player: &'a Player, model: &'a Model) -> Self {
        let tree = &**player.rule();
        let states = &player.state()[..];
        let unreached = |_| Stop {
            ways: Vec::new(),
            is_root: false,
            depth: None,
            visits: Some(0.0),
            base: Some(0.0),
            is_steady: true,
            is_steered: false,
            is_bare: true,
            choices: None,
            keeps_rhythm: OnceCell::new(),
        };
        let stops = (0..tree.places()).map(unreached).collect();
        let root = model.drop.as_ref().map_or(tree.root(), |&(drop, _)| tree.drop_link(drop));
        let mut routes =
            Self { tree, states, stops, order: tree.below(root), dropped_blank: None, model };
        let top = &mut routes.stops[tree.place(root)];
        top.is_root = true;
        top.depth = Some(0);
        top.visits = Some(1.0);
        top.base = top.visits;
        for from in 0..routes.order.len() {
            match routes.order[from] {
                link if routes.stops[tree.place(link)].depth.is_none() => {}
                Link::Table(node) => routes.pass_through_table(from, node as usize),
                Link::Drop(drop) => routes.pass_through_drop(from, drop),
                Link::Item(_) => {}
            }
        }
        if let Some(blank) = model.dropped_blank() {
            // A drop holds the blank when it gives nothing, and no route shows that.
            routes.stops[blank] =
                Stop { is_root: true, depth: Some(0), visits: None, ..unreached(0) };
            routes.dropped_blank = Some(blank);
        }
        routes
    }

    fn place_at(&self, from: usize) -> usize {
        self.tree.place(self.order[from])
    }

    /// Hands what is known of a drop on to its rolls. Those above it have had their turn.
    fn pass_through_drop(&mut self, from: usize, drop: u32) {
        let Stop { depth, visits, is_root, .. } = self.stops[self.place_at(from)];
        for roll in self.tree.drop(drop).rolls.iter().filter(|roll| *roll.times.range().end() > 0) {
            let times = visits.filter(|_| !roll.is_unique() && roll.upgrade().is_none());
            for target in roll.targets() {
                let stop = &mut self.stops[self.tree.place(target.next)];
                stop.visits =
                    stop.visits.zip(times).map(|(sum, times)| sum + times * roll.times.mean());
                stop.is_steered |= roll.is_unique();
                stop.is_bare &= is_root && roll.quantity.is_none();
                if is_root {
                    stop.is_root = true;
                    stop.depth = Some(0);
                } else {
                    stop.depth = stop.depth.into_iter().chain(depth.map(|depth| depth + 1)).min();
                    stop.ways.push(Way { from, rate: None });
                }
            }
        }
    }

    /// Likewise, from a table to its entries.
    fn pass_through_table(&mut self, from: usize, node: usize) {
        let place = self.place_at(from);
        let Stop { depth, visits, base, is_steady, is_steered, is_bare, .. } = self.stops[place];
        let state = &self.states[node];
        let (number, node) = (node, &self.tree.nodes()[node]);
        let hints = node.table.hints(state);
        let is_independent = hints.memory == Some(Memory::Draws(0)) && !is_steered;
        let bases = hints.base.or(hints.shares);
        let rates = self.model.node_rates(number, node.links.len()).and_then(Result::ok);
        let may_come: Vec<bool> = match &rates {
            Some(rates) => rates.possible.clone(),
            None => table_presence(&node.table, state, &self.model.budget)
                .iter()
                .map(|&p| p > Presence::Never)
                .collect(),
        };
        self.stops[place].choices =
            is_independent.then(|| may_come.iter().filter(|&&may| may).count());

        let rates = rates.filter(|_| !is_steered || !matches!(node.table, Table::Weighted(_)));
        for (entry, &link) in node.links.iter().enumerate().filter(|&(entry, _)| may_come[entry]) {
            let stop = &mut self.stops[self.tree.place(link)];
            let rate = rates.as_ref().map(|rates| rates.rates[entry]);
            let add = |sum: Option<f64>, above: Option<f64>, own: Option<f64>| {
                Some(sum? + both(above?, own?))
            };
            stop.visits = add(stop.visits, visits, rate);
            stop.base = add(stop.base, base, bases.as_ref().map(|bases| bases[entry]));
            stop.depth = stop.depth.into_iter().chain(depth.map(|depth| depth + 1)).min();
            stop.is_steady &= is_steady && is_independent;
            stop.is_steered |= is_steered;
            stop.is_bare &= is_bare && !node.has_quantity(entry);
            stop.ways.push(Way { from, rate });
        }
    }

    /// `name` is a position in the model's names, which leave out the top table.
    fn place(&self, name: usize) -> usize {
        name + usize::from(name >= self.tree.items().len() && self.tree.has_top())
    }

    fn stop(&self, name: usize) -> &Stop {
        &self.stops[self.place(name)]
    }

    /// How often it comes in one draw or drop, in the long run, if that is known exactly.
    pub fn visits(&self, name: usize) -> Option<f64> {
        self.stop(name).visits
    }

    /// The same, where each visit gives one of it.
    pub fn bare_visits(&self, name: usize) -> Option<f64> {
        self.visits(name).filter(|_| self.stop(name).is_bare)
    }

    pub fn base(&self, name: usize, is_sure: bool) -> Option<f64> {
        let base = self.stop(name).base;
        // Only a long-run rate is ever known to be certain, so rounding must not make this so.
        base.map(|base| if is_sure { base } else { base.min(NEARLY_SURE) })
    }

    /// If not, it surely never does.
    pub fn may_come(&self, name: usize) -> bool {
        self.stop(name).depth.is_some()
    }

    /// Whether its chance is the same on every draw.
    pub fn is_steady(&self, name: usize) -> bool {
        self.stop(name).is_steady
    }

    /// Whether it can plainly stay away for ever: every way to it passes through a table of
    /// independent draws that can go elsewhere.
    pub fn is_avoidable(&self, name: usize, allowance: Allowance) -> bool {
        // The tables that may be forced to lead to it, each with how many of its entries may.
        let mut above = BTreeMap::<usize, usize>::new();
        let mut forced = Some(self.place(name));
        while let Some(place) = forced.take() {
            let is_far_up = place != self.place(name);
            if self.stops[place].is_root || (is_far_up && !allowance.is_left()) {
                return false;
            }
            allowance.spend(10 * self.stops[place].ways.len());
            for way in self.stops[place].ways.iter() {
                *above.entry(way.from).or_default() += 1;
            }
            // The lowest goes first, since all that it leads to has been settled.
            while forced.is_none()
                && let Some((table, entries)) = above.pop_last()
            {
                let table = self.place_at(table);
                if self.stops[table].choices.is_none_or(|all| all == entries) {
                    forced = Some(table);
                }
            }
        }
        true
    }

    /// The first few paths, and whether there are more.
    pub fn paths(&self, name: usize) -> (Vec<Path>, bool) {
        if Some(name) == self.dropped_blank {
            return (Vec::new(), false);
        }
        let mut paths = Vec::new();
        let mut has_more = false;
        let mut open: Vec<(Vec<usize>, Vec<Option<f64>>)> =
            vec![(vec![self.place(name)], Vec::new())];
        while let Some((places, rates)) = open.pop() {
            let top = &self.stops[places[places.len() - 1]];
            let Some(depth) = top.depth else { continue };
            if paths.len() == MAX_PATHS || places.len() + depth > MAX_DEPTH + 1 {
                has_more = true;
                continue;
            }
            if top.is_root {
                paths.push(self.path(&places, &rates));
            }
            for way in top.ways.iter().rev() {
                open.push((
                    [&places[..], &[self.place_at(way.from)]].concat(),
                    [&rates[..], &[way.rate]].concat(),
                ));
            }
        }
        (paths, has_more)
    }

    /// `places` runs upward, and `rates` has the chance of each step between them.
    fn path(&self, places: &[usize], rates: &[Option<f64>]) -> Path {
        let name = |&place: &usize| self.tree.name_of(self.tree.link_at(place));
        let is_from_top = self.tree.has_top() && places.last() == Some(&self.tree.items().len());
        let product = rates.iter().try_fold(1.0, |product, &rate| Some(both(product, rate?)));
        Path {
            through: places.iter().rev().skip(is_from_top.into()).map(name).collect(),
            within: rates.first().copied().unwrap_or(Some(1.0)),
            overall: product
                .filter(|_| !places[1..].iter().any(|&table| self.may_be_in_step(table))),
        }
    }

    /// Whether what a table gives may depend on which way led to it, so that chances do not multiply.
    fn may_be_in_step(&self, place: usize) -> bool {
        let stop = &self.stops[place];
        let Link::Table(node) = self.tree.link_at(place) else { return false };
        let node = node as usize;
        let is_shared = stop.ways.len() + usize::from(stop.is_root) > 1;
        let keeps_rhythm =
            || keeps_rhythm(&self.tree.nodes()[node].table, &self.states[node], &self.model.budget);
        is_shared && *stop.keeps_rhythm.get_or_init(keeps_rhythm)
    }
}

/// Whether the odds of a table's n-th draw may go on depending on n for ever.
fn keeps_rhythm(table: &Table<String>, state: &TableState, budget: &Budget) -> bool {
    match table {
        Table::Weighted(_) | Table::Prd(_) => return false,
        Table::Bag(bag) if bag.has_steady_odds() => return false,
        _ => {}
    }
    let labels = Labels::new((0..table.items().len() as u32).collect());
    let lumped = Lumped::of_table(table, state, &labels);
    let Ok(chain) = explore(&lumped, budget.states(), budget) else { return true };
    chain.graph.closed_classes().iter().any(|class| chain.graph.is_periodic(class))
}
