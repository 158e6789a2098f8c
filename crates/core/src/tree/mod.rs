//! Tables that draw from other tables.

mod add_drops;
mod build;
mod drops;
mod hints;
mod link;
mod linker;
mod lone;
mod lump;
mod order;
mod roll;
mod saves;
mod scope;
mod settings;

pub use build::TreeBuilder;
pub use linker::{MAX_QUANTITY, MAX_ROLLS};
pub use settings::Variants;

use crate::chance::both;
use crate::drops::{Drops, LinkedRoll};
use crate::reduce::{Glossary, Hints, Labels, Lumped};
use crate::{Catalog, Dice, Error, Renames, Setting, Step, Table, TableState};
use alloc::boxed::Box;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt::Debug;
use lone::Lone;
use roll::Playable;

/// The name of the top table, in saves and counters.
pub const MAIN: &str = "main";

/// Nested tables. An entry with the same name as a table is drawn from that table in turn.
///
/// ```
/// use fairdraw::{Bag, Randomizer, Tree, Weighted};
///
/// let chest = Weighted::new([("gold", 1), ("gear", 1)])?;
/// let gear = Bag::of(["helm", "boots"])?;
/// let loot = Randomizer::new(Tree::new(chest, [("gear", gear.into())])?, 7);
/// assert_eq!(loot.items(), ["gold", "helm", "boots"]);
/// assert_eq!(loot.odds(), [0.5, 0.25, 0.25]);
/// # Ok::<(), fairdraw::Error>(())
/// ```
///
/// A table steps only when it is drawn from, and has one state however many places name it.
/// A draw costs one step for each table that it passes through.
///
/// # Panics
///
/// A top table that can reach an entry's quantity, or a drop, gives more than one bare item. It is
/// played with `roll("main")`, and drawing from it panics rather than lose the rest. See
/// [`is_drawable`](Self::is_drawable).
#[derive(Clone, Debug)]
pub struct Tree<T> {
    /// Each comes before all those that it draws from.
    nodes: Arc<[Node<T>]>,
    lone: Lone,
    items: Arc<[T]>,
    root: Link,
    details: Arc<Details<T>>,
    variants: Option<Arc<dyn Variants<T>>>,
}

/// What a plain draw has no need of.
#[derive(Debug)]
struct Details<T> {
    /// The names of the nodes, the top one left out; and then of the drops among the tables.
    groups: Vec<T>,
    has_top: bool,
    /// The top table and the named ones, each before those that it draws from.
    order: Vec<Link>,
    /// Those among the tables come first.
    drops: Drops,
    inner_drops: usize,
    /// The game's own drops, in name order.
    playable: Vec<Playable>,
    /// Its position among the game's own drops.
    main_drop: Option<usize>,
    /// By place, a bit for each guarantee that it meets. Empty if there are none.
    guaranteed: Vec<u64>,
    setting: Setting,
    renames: Renames,
    catalog: Arc<Catalog>,
    /// Whether the names differ as text.
    names: Result<(), Error>,
}

/// One table of a [`Tree`].
#[derive(Clone, Debug)]
pub struct Node<T> {
    /// Its name; [`MAIN`] for the top one.
    pub name: String,
    /// Its rule.
    pub table: Table<T>,
    /// Where each of its entries leads.
    pub links: Box<[Link]>,
    /// Which of the drops' quantities each entry has. Empty if none has any.
    quantities: Box<[Option<u32>]>,
    fingerprint: u64,
    /// Tables with the same one can use each other's states.
    state_shape: u64,
}

/// Where an entry leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Link {
    /// To this position in the tree's items.
    Item(u32),
    /// To this position in the tree's nodes.
    Table(u32),
    /// To this position among all of the tree's drops.
    Drop(u32),
}

impl<T> Node<T> {
    /// Whether the two have the same definition.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }

    /// Whether a state of `other` is one of this, as it is.
    pub fn can_use_state_of(&self, other: &Self) -> bool {
        self.state_shape == other.state_shape && self.name == other.name
    }

    /// Whether an entry stands for some quantity other than 1.
    pub fn has_quantity(&self, entry: usize) -> bool {
        self.quantities.get(entry).is_some_and(Option::is_some)
    }

    /// Where an entry leads, in a tree with no other table.
    #[inline(always)]
    fn item(&self, entry: usize) -> usize {
        let (Link::Item(item) | Link::Table(item) | Link::Drop(item)) = self.links[entry];
        item as usize
    }
}

impl<T> Tree<T> {
    /// The tables, each before all those that it draws from. A state has one part for each.
    #[doc(hidden)]
    pub fn nodes(&self) -> &[Node<T>] {
        &self.nodes
    }

    /// Whether there is a top table. Without one, a draw is the first roll of the first drop.
    pub fn has_top(&self) -> bool {
        self.details.has_top
    }

    /// Whether a draw gives one bare item. If not, roll a drop instead.
    pub fn is_drawable(&self) -> bool {
        !matches!(self.root, Link::Drop(_))
    }

    /// Where a draw begins.
    #[doc(hidden)]
    pub fn root(&self) -> Link {
        self.root
    }

    /// The inputs and exclusions that this tree was built for.
    pub fn setting(&self) -> &Setting {
        &self.details.setting
    }

    /// Its labels, tags and values.
    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.details.catalog
    }

    /// The same tree, sharing its tables, for which `variants` builds the other settings.
    #[must_use]
    #[doc(hidden)]
    pub fn with_variants(&self, variants: Arc<dyn Variants<T>>) -> Self {
        Self {
            nodes: self.nodes.clone(),
            lone: self.lone.clone(),
            items: self.items.clone(),
            root: self.root,
            details: self.details.clone(),
            variants: Some(variants),
        }
    }

    /// Follows one draw down from `from`, where `shares` gives the shares of a node's entries.
    /// Returns the chance of reaching each item, then each node, and then each drop, where it stops.
    #[doc(hidden)]
    pub fn flow(&self, from: Link, mut shares: impl FnMut(usize) -> Vec<f64>) -> Vec<f64> {
        let mut reached = vec![0.0; self.places()];
        reached[self.place(from)] = 1.0;
        for (number, node) in self.nodes.iter().enumerate() {
            let visits = reached[self.items.len() + number];
            if visits > 0.0 {
                for (&link, share) in node.links.iter().zip(shares(number)) {
                    reached[self.place(link)] += both(visits, share);
                }
            }
        }
        reached
    }

    /// A link's position in the result of [`flow`](Self::flow).
    #[doc(hidden)]
    pub fn place(&self, link: Link) -> usize {
        match link {
            Link::Item(item) => item as usize,
            Link::Table(node) => self.items.len() + node as usize,
            Link::Drop(drop) => self.items.len() + self.nodes.len() + drop as usize,
        }
    }

    /// The link with this [`place`](Self::place).
    #[doc(hidden)]
    pub fn link_at(&self, place: usize) -> Link {
        match place.checked_sub(self.items.len()) {
            None => Link::Item(place as u32),
            Some(node) if node < self.nodes.len() => Link::Table(node as u32),
            Some(node) => Link::Drop((node - self.nodes.len()) as u32),
        }
    }

    /// How many places there are.
    #[doc(hidden)]
    pub fn places(&self) -> usize {
        self.items.len() + self.nodes.len() + self.details.drops.all.len()
    }

    /// A link's position among the items and then the groups. The top table and the game's own
    /// drops have none.
    #[doc(hidden)]
    pub fn name_position(&self, link: Link) -> Option<usize> {
        match link {
            Link::Item(item) => Some(item as usize),
            Link::Table(0) if self.has_top() => None,
            Link::Drop(drop) if drop as usize >= self.details.inner_drops => None,
            _ => Some(self.place(link) - usize::from(self.has_top())),
        }
    }

    /// What a link is called.
    #[doc(hidden)]
    pub fn name_of(&self, link: Link) -> String
    where
        T: crate::Named,
    {
        match link {
            Link::Item(item) => self.items[item as usize].name(),
            Link::Table(node) => self.nodes[node as usize].name.clone(),
            Link::Drop(drop) => self.drop(drop).name.clone(),
        }
    }

    /// Where a table's entries, or a drop's rolls, lead.
    #[doc(hidden)]
    pub fn children(&self, link: Link) -> Vec<Link> {
        match link {
            Link::Item(_) => Vec::new(),
            Link::Table(node) => self.nodes[node as usize].links.to_vec(),
            Link::Drop(drop) => {
                let targets = self.drop(drop).rolls.iter().flat_map(LinkedRoll::targets);
                targets.map(|target| target.next).collect()
            }
        }
    }

    /// The tables and drops that `from` can lead to, itself first, each before those below it.
    #[doc(hidden)]
    pub fn below(&self, from: Link) -> Vec<Link> {
        let mut is_reached = alloc::collections::BTreeSet::from([from]);
        let others = self.details.order.iter().copied().filter(|&link| link != from);
        let mut below = Vec::new();
        for link in [from].into_iter().chain(others) {
            if is_reached.contains(&link) && !matches!(link, Link::Item(_)) {
                let children = self.children(link).into_iter();
                is_reached.extend(children.filter(|child| !matches!(child, Link::Item(_))));
                below.push(link);
            }
        }
        below
    }

    fn item_flow(&self, shares: impl FnMut(usize) -> Vec<f64>) -> Vec<f64> {
        let mut reached = self.flow(self.root, shares);
        reached.truncate(self.items.len());
        reached
    }

    #[inline(never)]
    fn step_through(&self, states: &mut [TableState], dice: &mut impl Dice) -> usize {
        match (&self.lone, &self.nodes[..], states) {
            (Lone::Bag(items), [Node { table: Table::Bag(bag), .. }], [TableState::Bag(state)]) => {
                items[bag.step_by_rule(state, dice) % items.len()].into()
            }
            (Lone::Other, [node], [state]) => node.item(node.table.step_any(state, dice)),
            (_, _, states) => self.follow(self.root, states, dice),
        }
    }

    #[inline(never)]
    fn follow(&self, mut link: Link, states: &mut [TableState], dice: &mut impl Dice) -> usize {
        loop {
            match link {
                Link::Item(item) => return item as usize,
                Link::Table(number) => {
                    let node = &self.nodes[number as usize];
                    link = node.links[node.table.step(&mut states[number as usize], dice)];
                }
                Link::Drop(_) => not_drawable(),
            }
        }
    }
}

#[cold]
fn not_drawable() -> ! {
    panic!("this table gives quantities or several things, so roll it as a drop: roll(\"main\")")
}

impl<T> Step for Tree<T> {
    type Item = T;
    type State = Box<[TableState]>;

    #[inline]
    fn items(&self) -> &[T] {
        &self.items
    }

    fn start(&self) -> Self::State {
        self.nodes.iter().map(|node| node.table.start()).collect()
    }

    #[inline(always)]
    fn step(&self, states: &mut Self::State, dice: &mut impl Dice) -> usize {
        if let Lone::Weighted(weights) = &self.lone {
            return dice.choose(weights);
        }
        if let (Lone::Bag(items), [TableState::Bag(bag), ..]) = (&self.lone, &mut states[..])
            && let Some(entry) = bag.take_in_hand(dice)
        {
            return items[entry % items.len()].into();
        }
        self.step_through(states, dice)
    }

    fn fill<O>(
        &self,
        states: &mut Self::State,
        dice: &mut impl Dice,
        out: &mut [O],
        convert: impl Fn(usize) -> O,
    ) {
        match (&self.lone, &self.nodes[..]) {
            (Lone::Weighted(weights), _) => out.fill_with(|| convert(dice.choose(weights))),
            (Lone::Bag(items), [Node { table: Table::Bag(bag), .. }])
                if let [TableState::Bag(state)] = &mut states[..] =>
            {
                bag.fill(state, dice, out, |entry| convert(items[entry % items.len()].into()));
            }
            (Lone::Other, [node]) => {
                node.table.fill(&mut states[0], dice, out, |entry| convert(node.item(entry)));
            }
            _ => out.fill_with(|| convert(self.follow(self.root, states, dice))),
        }
    }

    fn odds(&self, states: &Self::State) -> Vec<f64> {
        if !self.is_drawable() {
            not_drawable();
        }
        self.item_flow(|number| self.nodes[number].table.odds(&states[number]))
    }

    fn groups(&self) -> &[T] {
        &self.details.groups
    }

    fn glossary(&self) -> Glossary {
        self.gather_glossary()
    }

    fn canonical(&self, states: &mut Self::State) {
        for (node, state) in self.nodes.iter().zip(states) {
            node.table.canonical(state);
        }
    }

    fn lumped(&self, states: &Self::State, labels: &Labels) -> Option<Lumped> {
        Some(self.lump(states, labels))
    }

    fn hints(&self, states: &Self::State) -> Hints {
        self.gather_hints(states)
    }
}
