//! Turns the names in a builder into links.

use super::build::{Gives, Part, TreeBuilder};
use super::linker::check_quantity;
use super::lone::Lone;
use super::order::parents_first;
use super::{Details, Link, MAIN, Node, Tree};
use crate::drops::Drops;
use crate::save::{check_distinct, fingerprint_and_shape};
use crate::{Count, DropRule, Error, Named, Step, Table};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

/// A fault in the top table, or in the one of this name.
pub(super) fn in_table(name: &str, error: Error) -> Error {
    if name == MAIN { error } else { error.under(name).under("tables") }
}

impl<T: Ord + Clone + Named> TreeBuilder<T> {
    pub(super) fn link(mut self) -> Result<Tree<T>, Error> {
        let ranked = self.ranked()?;
        let (order, groups) = self.number(&ranked);
        let (links, items) = self.links(&ranked, &order)?;

        let has_top = matches!(self.top, Some(Part::Table(_)));
        let mut drops = Drops { blank: self.blank_among(&links)?, ..Drops::default() };
        let mut nodes = Vec::new();
        let mut rules = Vec::new();
        let mut top_rule = None;
        for (name, part) in self.take_parts(&ranked) {
            match part {
                Part::Table(table) => {
                    let gives = self.gives.remove(&name).unwrap_or_default();
                    let node =
                        Node::new(name.clone(), table, &gives, &links, &mut drops.quantities);
                    nodes.push(node.map_err(|error| in_table(&name, error))?);
                }
                Part::Drop(drop) if name == MAIN => top_rule = Some(DropRule { name, ..drop }),
                Part::Drop(drop) => rules.push(DropRule { name, ..drop }),
            }
        }
        if let Some(name) = self.gives.keys().next() {
            return Err(Error::new(format!("an entry is given for {name:?}, which is no table")));
        }

        let details = Details {
            names: check_distinct(items.iter().chain(&groups)),
            groups,
            has_top,
            order,
            drops,
            inner_drops: rules.len(),
            playable: Vec::new(),
            main_drop: top_rule.is_some().then_some(self.drops.len()),
            guaranteed: Vec::new(),
            setting: self.setting,
            renames: self.renames,
            catalog: self.catalog,
        };
        let mut tree = Tree {
            nodes: nodes.into(),
            lone: Lone::No,
            items: items.into(),
            root: Link::Table(0),
            details: details.into(),
            variants: None,
        };
        rules.extend(self.drops.into_iter().chain(top_rule));
        tree.add_drops(&rules, &links)?;
        tree.lone = Lone::of(&tree.nodes, tree.root, tree.items.len());
        Ok(tree)
    }

    /// The top table and then the `ranked` ones, by name.
    fn take_parts(&mut self, ranked: &[usize]) -> Vec<(String, Part<T>)> {
        let mut tables = Vec::from_iter(self.tables.drain(..).map(Some));
        let mut parts = Vec::from_iter(self.top.take().map(|top| (MAIN.into(), top)));
        for (name, part) in ranked.iter().filter_map(|&place| tables[place].take()) {
            parts.push((name.name(), part));
        }
        parts
    }

    /// The names that a table's entries, or a drop's rolls, lead to.
    fn leads_to<'a>(&'a self, name: &str, part: &'a Part<T>) -> Vec<&'a T> {
        let gives = self.gives.get(name);
        let given =
            |entry: &'a T| gives.and_then(|all| all.get(entry)).map_or(entry, |own| &own.item);
        match part {
            Part::Table(table) => table.items().iter().map(given).collect(),
            Part::Drop(drop) => drop.rolled(),
        }
    }

    /// The names at which a draw or a drop can begin.
    fn entry_points(&self) -> impl Iterator<Item = &T> {
        let in_top = self.top.iter().flat_map(|top| self.leads_to(MAIN, top));
        in_top.chain(self.drops.iter().flat_map(DropRule::rolled))
    }

    fn named_tables(&self) -> Vec<(&T, Vec<&T>)> {
        self.tables.iter().map(|(name, part)| (name, self.leads_to(&name.name(), part))).collect()
    }

    /// The places of the named tables, each before those that it draws from.
    fn ranked(&self) -> Result<Vec<usize>, Error> {
        let ranks = parents_first(&self.named_tables(), self.entry_points())?;
        let mut ranked = Vec::from_iter(0..ranks.len());
        ranked.sort_by_key(|&place| ranks[place]);
        Ok(ranked)
    }

    /// The link to the top table and to each of the `ranked`; and the names of those, drops last.
    fn number(&self, ranked: &[usize]) -> (Vec<Link>, Vec<T>) {
        let first_node = usize::from(matches!(self.top, Some(Part::Table(_))));
        let mut order = Vec::new();
        let mut tables = Vec::new();
        let mut drops = Vec::new();
        for (name, part) in ranked.iter().map(|&place| &self.tables[place]) {
            if let Part::Table(_) = part {
                order.push(Link::Table((first_node + tables.len()) as u32));
                tables.push(name.clone());
            } else {
                order.push(Link::Drop(drops.len() as u32));
                drops.push(name.clone());
            }
        }
        match self.top {
            Some(Part::Table(_)) => order.insert(0, Link::Table(0)),
            Some(Part::Drop(_)) => {
                order.insert(0, Link::Drop((drops.len() + self.drops.len()) as u32))
            }
            None => {}
        }
        tables.extend(drops);
        (order, tables)
    }

    /// The name by which a drop rolls the top table, unless some table has an item of that name.
    fn top_name<'a>(&'a self) -> Result<Option<&'a T>, Error> {
        let Some(top) = &self.top else { return Ok(None) };
        let named = self.tables.iter().map(|(name, part)| (name.name(), part));
        let mut parts = Vec::from_iter(named);
        parts.push((MAIN.into(), top));
        let rolled_top =
            |drop: &'a DropRule<T>| drop.rolled().into_iter().find(|name| name.name() == MAIN);
        let within = parts
            .iter()
            .find(|(_, part)| matches!(part, Part::Drop(drop) if rolled_top(drop).is_some()));
        let by_drop = self.drops.iter().find_map(rolled_top);
        let is_item = |(name, part): &(String, &Part<T>)| {
            matches!(part, Part::Table(_))
                && self.leads_to(name, part).iter().any(|entry| entry.name() == MAIN)
        };
        if (within.is_none() && by_drop.is_none()) || parts.iter().any(is_item) {
            return Ok(None);
        }
        if let Some((name, _)) = within {
            let problem =
                "a table cannot roll the top table; give that a name, and roll it by that";
            return Err(in_table(name, Error::at(MAIN, problem).under("rolls")));
        }
        Ok(by_drop)
    }

    /// Where each name leads, and the items in order.
    fn links(
        &self,
        ranked: &[usize],
        order: &[Link],
    ) -> Result<(BTreeMap<T, Link>, Vec<T>), Error> {
        let mut entries = Vec::from_iter(self.entry_points());
        entries.extend(self.named_tables().into_iter().flat_map(|(_, entries)| entries));
        let mut links: BTreeMap<&T, Option<Link>> =
            entries.iter().map(|&name| (name, None)).collect();
        for (&place, &link) in ranked.iter().rev().zip(order.iter().rev()) {
            links.insert(&self.tables[place].0, Some(link));
        }
        links.extend(self.top_name()?.map(|name| (name, Some(order[0]))));
        let mut items = Vec::new();
        for name in self.order.iter().chain(entries) {
            if let Some(link @ None) = links.get_mut(name) {
                *link = Some(Link::Item(items.len() as u32));
                items.push(name.clone());
            }
        }
        let links = links.into_iter().filter_map(|(name, link)| Some((name.clone(), link?)));
        Ok((links.collect(), items))
    }

    fn blank_among(&self, links: &BTreeMap<T, Link>) -> Result<Option<u32>, Error> {
        let Some(blank) = &self.blank else { return Ok(None) };
        match links.get(blank) {
            Some(&Link::Item(item)) => Ok(Some(item)),
            _ => Err(Error::at("blank", format!("no table has an item {:?}", blank.name()))),
        }
    }
}

impl<T: Ord + Named> Node<T> {
    /// Adds its entries' quantities to `counts`.
    fn new(
        name: String,
        table: Table<T>,
        gives: &BTreeMap<T, Gives<T>>,
        known: &BTreeMap<T, Link>,
        counts: &mut Vec<Count>,
    ) -> Result<Self, Error> {
        let mut links = Vec::new();
        let mut quantities = vec![None; if gives.is_empty() { 0 } else { table.items().len() }];
        let mut found = 0;
        for (place, entry) in table.items().iter().enumerate() {
            let Some(Gives { item, quantity }) = gives.get(entry) else {
                links.push(known[entry]);
                continue;
            };
            found += 1;
            links.push(known[item]);
            let in_entry =
                |error: Error| error.under("quantity").under(entry.name()).under("items");
            check_quantity(quantity).map_err(in_entry)?;
            if let Some(quantity) = quantity.unless_one() {
                quantities[place] = Some(counts.len() as u32);
                counts.push(quantity);
            }
        }
        if found < gives.len() {
            return Err(Error::at("items", "an item is given for an entry that this table lacks"));
        }
        let (fingerprint, state_shape) = fingerprint_and_shape(&table);
        let quantities = quantities.into();
        Ok(Self { name, table, links: links.into(), quantities, fingerprint, state_shape })
    }
}
