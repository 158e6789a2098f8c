//! Cuts a tree down to the tables and rolls that bear on a question.

use super::scope::Scope;
use super::{Link, Tree};
use crate::drops::{LinkedDrop, LinkedGuarantee, LinkedRoll, Tables, Unique};
use crate::reduce::{ANY_ITEM, Labels, Lump, Lumped, Target};
use crate::{Count, TableState};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;

impl<T> Tree<T> {
    pub(super) fn label(&self, link: Link, labels: &Labels) -> u32 {
        self.name_position(link).map_or(0, |name| labels.of[name])
    }

    pub(super) fn lump(&self, states: &[TableState], labels: &Labels) -> Lumped {
        let root = labels.drop.map_or(self.root, |drop| self.drop_link(drop));
        let below = self.below(root);
        let mut lumper = Lumper {
            tree: self,
            labels,
            scope: matches!(root, Link::Drop(_)).then(|| Scope::new(self, &below, labels)),
            counted: BTreeSet::new(),
            known: BTreeMap::new(),
            numbers: BTreeMap::new(),
            lumped: Lumped::empty(labels),
        };
        for &link in &below {
            if let Link::Drop(drop) = link {
                lumper.counted.extend(lumper.quantities(self.drop(drop)).into_keys());
            }
        }
        for &link in below.iter().rev() {
            let target = match link {
                Link::Drop(drop) => lumper.drop(drop, link == root),
                Link::Table(node) => lumper.table(node, &states[node as usize]),
                Link::Item(_) => continue,
            };
            lumper.known.insert(link, target);
        }
        let root = lumper.target(self.target_of(root));
        let mut lumped = lumper.lumped;
        lumped.drops.blank = self.details.drops.blank;
        lumped.finish(root, labels)
    }
}

struct Lumper<'a, T> {
    tree: &'a Tree<T>,
    labels: &'a Labels,
    /// `None` for plain draws, of which only the labels count.
    scope: Option<Scope>,
    /// The items with a quantity that counts.
    counted: BTreeSet<u32>,
    /// What has become of each table and drop so far.
    known: BTreeMap<Link, Target>,
    /// The new number of each table that is kept.
    numbers: BTreeMap<u32, u32>,
    lumped: Lumped,
}

impl<T> Lumper<'_, T> {
    fn is_watched(&self, link: Link) -> bool {
        self.scope.as_ref().is_some_and(|scope| scope.watched.contains(&link))
    }

    /// Whether it makes no difference what comes this way.
    fn is_idle(&self, target: Target) -> bool {
        !self.is_watched(target.next) && self.plain_target(target.next) == Target::NOTHING
    }

    /// What `link` itself adds, on the way to `next`.
    fn leading_to(&self, link: Link, next: Link) -> Target {
        let counting = self.scope.as_ref().filter(|_| self.is_watched(link)).map(|s| s.guarantees);
        let guarantees = self.tree.target_of(link).guarantees & counting.unwrap_or(0);
        Target { guarantees, ..Target::new(self.tree.label(link, self.labels), next) }
    }

    fn plain_target(&self, link: Link) -> Target {
        let Link::Item(item) = link else { return self.known[&link] };
        let is_special = self.counted.contains(&item)
            || self.tree.details.drops.blank == Some(item)
            || self.scope.as_ref().is_some_and(|scope| scope.apart.contains(&link));
        let next = if is_special && self.is_watched(link) { link } else { ANY_ITEM };
        self.leading_to(link, next)
    }

    fn target(&mut self, target: Target) -> Target {
        let counts = &self.tree.details.drops.quantities;
        let count = target.quantity.filter(|_| !self.is_idle(target));
        let quantity =
            count.and_then(|count| self.quantity(&counts[count as usize])).map(|count| {
                self.lumped.drops.quantities.push(count);
                self.lumped.drops.quantities.len() as u32 - 1
            });
        Target { quantity, ..self.plain_target(target.next) }
    }

    /// Unless the question counts, all that matters of a quantity is whether it is 0.
    fn quantity(&self, count: &Count) -> Option<Count> {
        if self.labels.counts { Some(count.clone()) } else { count.any_or_none() }
    }

    fn quantities(&self, drop: &LinkedDrop) -> BTreeMap<u32, Count> {
        let watched =
            drop.quantities.iter().filter(|&(&item, _)| self.is_watched(Link::Item(item)));
        watched.filter_map(|(&item, count)| Some((item, self.quantity(count)?))).collect()
    }

    /// A table whose entries all come to the same is replaced by that.
    fn table(&mut self, number: u32, state: &TableState) -> Target {
        let tree = self.tree;
        let node = &tree.nodes[number as usize];
        let entries = (0..node.links.len()).map(|entry| tree.target(number as usize, entry));
        let labels = self.labels;
        let targets = labels.entries(entries.map(|target| self.target(target)));
        let first = targets[0];
        if first.quantity.is_none() && targets.iter().all(|&other| other == first) {
            let own = self.leading_to(Link::Table(number), first.next);
            let label = (labels.combine)(own.label, first.label);
            return Target { label, guarantees: own.guarantees | first.guarantees, ..first };
        }
        let kept = self.lumped.add_table(node.table.lump(state, &targets), number as usize);
        self.numbers.insert(number, kept);
        self.leading_to(Link::Table(number), Link::Table(kept))
    }

    fn drop(&mut self, number: u32, is_root: bool) -> Target {
        let drop = self.tree.drop(number);
        let is_made = |roll: &&LinkedRoll| {
            roll.times.most() > 0 && !roll.targets().all(|target| self.is_idle(target))
        };
        let made = Vec::from_iter(drop.rolls.iter().filter(is_made));
        let mut rolls = Vec::from_iter(made.into_iter().map(|roll| self.roll(roll)));
        if rolls.is_empty() {
            if !is_root && !self.is_watched(Link::Drop(number)) {
                return Target::NOTHING;
            }
            rolls = vec![LinkedRoll { times: 0.into(), ..LinkedRoll::plain(Target::NOTHING) }];
        }
        let quantities = self.quantities(drop);
        let kept = self.lumped.add_drop(LinkedDrop { rolls, quantities, ..drop.clone() });
        self.leading_to(Link::Drop(number), Link::Drop(kept))
    }

    fn roll(&mut self, roll: &LinkedRoll) -> LinkedRoll {
        let renumbered = |unique: &Unique| {
            let kept = |(table, items): (&u32, &Vec<u32>)| {
                Some((*self.numbers.get(table)?, items.clone()))
            };
            Unique { short_tables: unique.short_tables.iter().filter_map(kept).collect() }
        };
        let is_kept = |table: usize| self.numbers.contains_key(&(table as u32));
        LinkedRoll {
            times: roll.times.clone(),
            play: roll.play,
            quantity: roll.quantity.as_ref().and_then(|count| self.quantity(count)),
            unique: roll.unique.as_ref().map(renumbered),
            hand: roll.hand && roll.target.table().is_some_and(is_kept),
            target: self.target(roll.target),
            guarantee: roll
                .guarantee
                .map(|sure| LinkedGuarantee { from: self.target(sure.from), ..sure }),
        }
    }
}
