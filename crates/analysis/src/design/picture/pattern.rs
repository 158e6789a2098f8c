//! What is sure to happen, which a player notices before any rate.

use super::{ALL_SHOWN, ItemRate, Painter, Picture};
use crate::{Answer, Per};
use fairdraw::{Link, Table, Tree};
use fairdraw_spec::question::{Quantity, Question, Set, Statistic, TIE};
use indexmap::IndexMap;

#[derive(Clone, Debug, Default)]
pub(crate) struct Pattern {
    /// Whether its rates can be read straight off the spec, as those of one table can.
    pub is_one_table: bool,
    /// For a top table that is a bag of items, and is dealt to its end.
    pub bagful: Option<Bagful>,
    /// The entries that it goes round in order.
    pub turns: Vec<String>,
    /// Whether a script comes before those.
    pub has_opening: bool,
    /// Each item that has to stay away after it comes, and for how many draws.
    pub rests: Vec<(String, u64)>,
    /// The items that are known not to come at all.
    pub never: Vec<String>,
    /// The tables with pity that these inputs leave unused.
    pub idle: Vec<String>,
    /// The first lead and another item, one of which is in every drop.
    pub sure_pair: Option<[String; 2]>,
    /// The length of its level, if it is one.
    pub level_draws: Option<u64>,
    /// The fewest things in a drop, the median, and the most.
    pub things: Option<[f64; 3]>,
}

#[derive(Clone, Debug)]
pub(crate) struct Bagful {
    /// The commonest first.
    pub counts: Vec<(String, u64)>,
    pub is_even: bool,
}

impl Painter<'_> {
    pub(super) fn pattern(&self, picture: &Picture) -> Pattern {
        let is_of_draws = picture.unit == Per::Draw;
        let is_main = picture.drop.as_ref().is_none_or(|drop| drop == fairdraw::MAIN);
        let tree = self.model.player.as_ref().map(|player| &**player.rule());
        let top = tree.filter(|tree| tree.has_top() && is_main);
        Pattern {
            is_one_table: tree.is_none_or(|tree| tree.nodes().len() == 1),
            bagful: top.filter(|_| is_of_draws).and_then(bagful),
            turns: top.map(|tree| turns(tree, 0)).unwrap_or_default(),
            has_opening: top.is_some_and(has_opening),
            rests: if is_of_draws { self.rests(&picture.items) } else { Vec::new() },
            never: self.never(&picture.items),
            idle: tree.map(|tree| idle(tree, picture)).unwrap_or_default(),
            sure_pair: (!is_of_draws).then(|| self.sure_pair(picture)).flatten(),
            level_draws: self.model.level.as_ref().map(|level| level.draws()),
            things: (!is_of_draws).then(|| self.things()).flatten(),
        }
    }

    fn rests(&self, items: &[ItemRate]) -> Vec<(String, u64)> {
        let limits = self.model.hints.limits.iter().flatten();
        let rests = items.iter().zip(limits).map(|(own, limits)| (own.item.clone(), limits.least));
        rests.filter(|&(_, least)| least > 0).collect()
    }

    fn never(&self, items: &[ItemRate]) -> Vec<String> {
        let absent = (0..items.len()).filter(|&item| items[item].rate.answer == Answer::exact(0.0));
        let never_comes = |&item: &usize| {
            let soonest = Question::Of(Statistic::Min, Quantity::Wait(item.into(), 1));
            self.solve(&soonest) == Ok(Some(f64::INFINITY))
        };
        absent.take(ALL_SHOWN).filter(never_comes).map(|item| items[item].item.clone()).collect()
    }

    fn sure_pair(&self, Picture { items, leads, .. }: &Picture) -> Option<[String; 2]> {
        let names = &self.model.names;
        let is_chancy =
            |&item: &usize| items[item].rate.value() < Some(1.0) && Some(item) != names.blank();
        let lead =
            items.iter().position(|own| Some(&own.item) == leads.first().map(|lead| &lead.item));
        let lead = lead.filter(|lead| is_chancy(lead) && (3..=ALL_SHOWN).contains(&items.len()))?;
        let rate = |item: usize| {
            items[item].rate.answer.value.filter(|_| items[item].rate.answer.is_exact())
        };
        let may_be_sure =
            |&other: &usize| rate(lead).zip(rate(other)).is_none_or(|(a, b)| a + b >= 1.0 - TIE);
        let is_sure = |&other: &usize| {
            self.solve(&Question::Rate(Set::any_of([lead, other]), Vec::new())) == Ok(Some(1.0))
        };
        let others = (0..items.len()).filter(is_chancy).filter(may_be_sure).filter(is_sure);
        let other = others.min_by_key(|&other| items[other].rate.rank())?;
        Some([other, lead].map(|item| items[item].item.clone()))
    }

    fn things(&self) -> Option<[f64; 3]> {
        let items = 0..self.model.item_count();
        let all = Set::any_of(items.filter(|&item| Some(item) != self.model.names.blank()));
        let [least, median, most] = [Statistic::Min, Statistic::MEDIAN, Statistic::Max]
            .map(|statistic| self.exactly(statistic, Quantity::Amount(all.clone())).value);
        Some([least?, median?, most?])
    }
}

fn bagful(tree: &Tree<String>) -> Option<Bagful> {
    let [top] = tree.nodes() else { return None };
    let Table::Bag(bag) = &top.table else { return None };
    let mut counts = IndexMap::<String, u64>::new();
    for (&link, &count) in top.links.iter().zip(bag.counts()).filter(|&(_, &count)| count > 0) {
        *counts.entry(tree.name_of(link)).or_default() += count;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    bag.is_emptied().then(|| Bagful { counts, is_even: bag.is_even() })
}

fn has_opening(tree: &Tree<String>) -> bool {
    let top = tree.nodes().first().map(|node| &node.table);
    matches!(top, Some(Table::Sequence(sequence)) if sequence.then().is_some())
}

fn turns(tree: &Tree<String>, node: usize) -> Vec<String> {
    let node = &tree.nodes()[node];
    let Table::Sequence(sequence) = &node.table else { return Vec::new() };
    match sequence.then().map(|entry| node.links[entry]) {
        None => sequence.order().map(|entry| tree.name_of(node.links[entry])).collect(),
        Some(Link::Table(next)) => turns(tree, next as usize),
        Some(_) => Vec::new(),
    }
}

fn idle(tree: &Tree<String>, picture: &Picture) -> Vec<String> {
    let with_pity = tree.nodes().iter().filter(|node| matches!(node.table, Table::Pity(_)));
    let is_idle = |name: &&String| {
        picture.detail(name).is_some_and(|detail| detail.wait.median.value == Some(f64::INFINITY))
    };
    with_pity.map(|node| &node.name).filter(is_idle).cloned().collect()
}
