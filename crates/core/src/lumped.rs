//! A rule cut down to what one question can tell apart.

use crate::drops::{Cursor, Drops, Gift, LinkedDrop, LinkedRoll, Tables};
use crate::reduce::{Labels, Symmetry};
use crate::{Count, Dice, Link, Step, Table, TableState};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

/// An item that need not be told from any other.
pub(crate) const ANY_ITEM: Link = Link::Item(u32::MAX);

/// Where an entry or a roll leads, and what it adds on the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target {
    /// The label that it adds.
    pub label: u32,
    /// Where it goes.
    pub next: Link,
    /// Which of the drops' quantities it multiplies by.
    pub(crate) quantity: Option<u32>,
    /// A bit for each guarantee that it meets.
    pub(crate) guarantees: u64,
    /// Keeps it apart from other entries, where they are not to be lumped.
    pub(crate) entry: u32,
}

impl Target {
    /// An item that nothing can see.
    pub(crate) const NOTHING: Self = Self::new(0, ANY_ITEM);

    #[inline(always)]
    pub(crate) const fn new(label: u32, next: Link) -> Self {
        Self { label, next, quantity: None, guarantees: 0, entry: 0 }
    }

    /// The table drawn from next, if there is one.
    #[inline(always)]
    pub fn table(&self) -> Option<usize> {
        if let Link::Table(number) = self.next { Some(number as usize) } else { None }
    }
}

/// A mechanism that can forget the difference between entries with the same target.
pub(crate) trait Lump: Step {
    fn lump(&self, state: &Self::State, targets: &[Target]) -> (Table<Target>, TableState);
}

/// A rule cut down to what bears on some [`Labels`]. It draws labels, or makes a drop of them.
#[derive(Clone, Debug)]
pub struct Lumped {
    /// Each table comes after all those that it draws from.
    pub tables: Vec<Table<Target>>,
    /// The state of each table.
    pub start: Vec<TableState>,
    /// Which of the tree's nodes each table was.
    pub sources: Vec<usize>,
    /// The drops.
    pub drops: Drops,
    /// The tables and the drops together, each after all those that it draws from.
    pub order: Vec<Link>,
    /// Where a draw begins, or the drop that is made.
    pub root: Target,
    /// As in [`Labels`].
    pub combine: fn(u32, u32) -> u32,
    /// The items of unique rolls, and those among them that can swap names.
    named_items: Vec<u32>,
    symmetry: Option<Symmetry>,
}

impl Lumped {
    /// One table by itself.
    pub fn of_table<T>(table: &Table<T>, state: &TableState, labels: &Labels) -> Self {
        Self::single(table, state, labels).expect("every table can be lumped")
    }

    pub(crate) fn single<M: Lump>(rule: &M, state: &M::State, labels: &Labels) -> Option<Self> {
        let targets = labels.entries(labels.of.iter().map(|&label| Target::new(label, ANY_ITEM)));
        let mut lumped = Self::empty(labels);
        let table = lumped.add_table(rule.lump(state, &targets), 0);
        Some(lumped.finish(Target::new(0, Link::Table(table)), labels))
    }

    pub(crate) fn empty(labels: &Labels) -> Self {
        Self {
            tables: Vec::new(),
            start: Vec::new(),
            sources: Vec::new(),
            drops: Drops::default(),
            order: Vec::new(),
            root: Target::NOTHING,
            combine: labels.combine,
            named_items: Vec::new(),
            symmetry: None,
        }
    }

    pub(crate) fn add_table(
        &mut self,
        (table, state): (Table<Target>, TableState),
        source: usize,
    ) -> u32 {
        let number = self.tables.len() as u32;
        self.tables.push(table);
        self.start.push(state);
        self.sources.push(source);
        self.order.push(Link::Table(number));
        number
    }

    pub(crate) fn add_drop(&mut self, drop: LinkedDrop) -> u32 {
        let number = self.drops.all.len() as u32;
        self.drops.all.push(drop);
        self.order.push(Link::Drop(number));
        number
    }

    pub(crate) fn finish(mut self, root: Target, labels: &Labels) -> Self {
        for table in self.tables.iter_mut().zip(&self.start).filter(|_| labels.cut_tails) {
            if let (Table::Prd(prd), &TableState::Prd(misses)) = table {
                prd.cut_tail(misses);
            }
        }
        let mut rolls = self.drops.all.iter().flat_map(|drop| &drop.rolls);
        if labels.lump && rolls.any(|roll| roll.unique.is_some()) {
            self.find_symmetry();
        }
        Self { root, ..self }
    }

    /// Items can swap names if they stand alike in the same weighted tables, and nowhere else.
    fn find_symmetry(&mut self) {
        let mut homes = BTreeMap::<u32, Vec<_>>::new();
        for (number, table) in self.tables.iter().enumerate() {
            let Table::Weighted(table) = table else { continue };
            for (target, weight) in table.items().iter().zip(&table.weights().exact) {
                if let Link::Item(item) = target.next {
                    let home = (number, weight, Target { next: ANY_ITEM, ..*target });
                    homes.entry(item).or_default().push(home);
                }
            }
        }
        for drop in &self.drops.all {
            let rolled =
                drop.rolls.iter().flat_map(|roll| roll.targets()).map(|target| target.next);
            for link in rolled.chain(drop.quantities.keys().copied().map(Link::Item)) {
                if let Link::Item(item) = link {
                    homes.remove(&item);
                }
            }
        }
        homes.retain(|&item, _| Link::Item(item) != ANY_ITEM && Some(item) != self.drops.blank);
        self.symmetry = Some(Symmetry::new(homes.values()));
        self.named_items = homes.into_keys().collect();
    }

    /// What a plain draw does from one entry of the top table on, without the tables that it cannot reach.
    pub fn branch(&self, entry: Target) -> Self {
        let mut reached = BTreeSet::from_iter(entry.table());
        let mut numbers = BTreeMap::new();
        let mut kept = Vec::new();
        while let Some(table) = reached.pop_last() {
            kept.push(table);
            reached.extend(self.tables[table].items().iter().filter_map(Target::table));
        }
        let labels = Labels { combine: self.combine, ..Labels::new(Vec::new()) };
        let mut branch = Self::empty(&labels);
        let renumbered = |target: &Target, numbers: &BTreeMap<usize, u32>| match target.table() {
            Some(table) => Target { next: Link::Table(numbers[&table]), ..*target },
            None => *target,
        };
        for table in kept.into_iter().rev() {
            let rule = &self.tables[table];
            let targets =
                Vec::from_iter(rule.items().iter().map(|target| renumbered(target, &numbers)));
            numbers.insert(
                table,
                branch.add_table(rule.lump(&self.start[table], &targets), self.sources[table]),
            );
        }
        let label = (self.combine)(self.root.label, entry.label);
        Self { root: Target { label, ..renumbered(&entry, &numbers) }, ..branch }
    }

    /// Whether states rarer than 1e-320 were left out, so that worst cases cannot be read from it.
    pub fn is_cut(&self) -> bool {
        self.tables.iter().any(|table| matches!(table, Table::Prd(prd) if prd.is_cut()))
    }

    /// Where a table's entries, or a drop's rolls, lead.
    pub fn onward(&self, link: Link) -> Vec<Target> {
        match link {
            Link::Item(_) => Vec::new(),
            Link::Table(table) => self.tables[table as usize].items().to_vec(),
            Link::Drop(drop) => {
                self.drops.all[drop as usize].rolls.iter().flat_map(LinkedRoll::targets).collect()
            }
        }
    }

    /// The most that one draw, or one roll, can be worth, if each thing is worth the `value` of a
    /// label on its way.
    pub fn most_worth(&self, value: impl Fn(u32) -> f64) -> f64 {
        // For each table and drop: the most things that it gives at once, and their most worth.
        let mut most: BTreeMap<Link, [f64; 2]> = BTreeMap::new();
        let through = |target: Target, most: &BTreeMap<Link, [f64; 2]>| {
            let own =
                target.quantity.map_or(1, |count| self.drops.quantities[count as usize].most());
            let [things, worth] = most.get(&target.next).copied().unwrap_or([1.0, 0.0]);
            [things, worth.max(things * value(target.label))].map(|most| most * own as f64)
        };
        for &link in &self.order {
            let mut own = [1.0, 0.0];
            let mut admit = |target: Target, factor: u64| {
                for (own, found) in own.iter_mut().zip(through(target, &most)) {
                    *own = f64::max(*own, found * factor as f64);
                }
            };
            if let Link::Drop(drop) = link {
                let drop = &self.drops.all[drop as usize];
                let of_items = drop.quantities.values().map(Count::most).fold(1, u64::max);
                for roll in &drop.rolls {
                    let each = roll.quantity.as_ref().map_or(1, Count::most);
                    roll.targets().for_each(|target| admit(target, each.saturating_mul(of_items)));
                }
            } else {
                self.onward(link).into_iter().for_each(|target| admit(target, 1));
            }
            most.insert(link, own);
        }
        through(self.root, &most)[1]
    }

    /// Where its drop starts, unless it makes plain draws.
    pub fn cursor(&self) -> Option<Cursor> {
        if let Link::Drop(drop) = self.root.next { Some(Cursor::new(drop, 0)) } else { None }
    }

    /// Makes one plain draw, and returns its label.
    #[inline]
    pub fn draw(&self, states: &mut [TableState], dice: &mut impl Dice) -> u32 {
        let mut target = &self.root;
        let mut label = target.label;
        while let Some(number) = target.table() {
            let rule = &self.tables[number];
            target = &rule.items()[rule.step(&mut states[number], dice)];
            label = (self.combine)(label, target.label);
        }
        label
    }

    /// Makes one step of its drop. What has no label is as good as nothing.
    #[inline]
    pub fn roll(
        &self,
        cursor: &mut Cursor,
        states: &mut [TableState],
        dice: &mut impl Dice,
    ) -> Gift {
        let gift = self.drops.step(self, cursor, states, dice);
        if gift.label == 0 {
            Gift { ends: gift.ends, ..Gift::NOTHING }
        } else {
            Gift { item: 0, ..gift }
        }
    }

    /// Forgets the order in which a roll took things, and which of some alike items those were.
    pub fn canonical_cursor(&self, cursor: &mut Cursor) {
        let (taken, are_items) = cursor.taken(&self.drops);
        if let (Some(symmetry), true) = (&self.symmetry, are_items) {
            let mut used = BTreeMap::<usize, usize>::new();
            for item in taken.iter_mut() {
                let Ok(place) = self.named_items.binary_search(item) else { continue };
                let class = symmetry.set_of[place] as usize;
                let before = used.entry(class).or_default();
                *item = self.named_items[symmetry.sets[class][*before] as usize];
                *before += 1;
            }
        }
        taken.sort_unstable();
    }
}

impl Tables for Lumped {
    type Item = Target;

    #[inline(always)]
    fn table(&self, number: usize) -> &Table<Target> {
        &self.tables[number]
    }

    #[inline(always)]
    fn target(&self, number: usize, entry: usize) -> Target {
        self.tables[number].items()[entry]
    }

    #[inline(always)]
    fn combine(&self, outer: u32, inner: u32) -> u32 {
        (self.combine)(outer, inner)
    }
}
