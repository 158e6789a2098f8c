//! The sets of items that players know by name: rarities, tiers, and what a guarantee is of.

use super::ItemOdds;
use super::rows::Discloser;
use fairdraw::{Link, Tree};
use fairdraw_spec::Names;
use fairdraw_spec::question::Set;
use fairdraw_spec::text::or_list;
use indexmap::IndexMap;
use std::collections::BTreeSet;

/// The most tags, and sets of other kinds, that get rows of their own.
const MAX_SETS: usize = 30;
/// A tag with one of these words is a rarity.
const RARITIES: [&str; 10] =
    ["common", "uncommon", "rare", "epic", "legendary", "mythic", "unique", "star", "sr", "ssr"];

pub struct Grouper<'a> {
    pub discloser: &'a Discloser<'a>,
    tree: &'a Tree<String>,
    /// The tables whose names players know: those with labels, prizes, and entries of the top one.
    public: BTreeSet<usize>,
}

impl<'a> Grouper<'a> {
    pub fn new(discloser: &'a Discloser<'a>, tree: &'a Tree<String>) -> Self {
        let model = discloser.model;
        let names = &model.names;
        let has_label = |&name: &usize| {
            names.catalog().listings.get(&names.all()[name]).is_some_and(|own| own.label.is_some())
        };
        let mut public = BTreeSet::from_iter((0..names.all().len()).filter(has_label));
        public.extend(model.prizes.iter().map(|prize| prize.name));
        if tree.has_top() {
            let entries = tree.children(Link::Table(0)).into_iter();
            public.extend(entries.filter_map(|link| tree.name_position(link)));
        }
        public.retain(|&name| name >= model.item_count());
        Self { discloser, tree, public }
    }

    fn names(&self) -> &Names {
        &self.discloser.model.names
    }

    pub fn is_public(&self, table: usize) -> bool {
        self.public.contains(&table)
    }

    /// Gives the items among `rows` their groups, by tags or else by tables. Returns the groups' rows.
    pub fn group(&self, rows: &mut [ItemOdds]) -> Vec<ItemOdds> {
        let names = self.names();
        let is_reward = |&item: &usize| rows[item].can_come && Some(item) != names.blank();
        let rewards = Vec::from_iter((0..names.items().len()).filter(is_reward));
        let mut groups = self.by_tags(&rewards);
        if groups.is_empty() {
            groups = self.by_tables(&rewards, rows);
        }
        groups.retain(|(_, members)| members.len() < rewards.len());
        for (group, members) in &groups {
            members.iter().for_each(|&item| rows[item].group = Some(group.label.clone()));
        }
        groups.into_iter().map(|(group, _)| group).collect()
    }

    /// Tags are rarities if they are named so, or if every item has just one.
    fn by_tags(&self, rewards: &[usize]) -> Vec<(ItemOdds, Vec<usize>)> {
        let names = self.names();
        let tags = |item: usize| {
            names.catalog().listings.get(&names.all()[item]).map_or(&[][..], |own| &own.tags)
        };
        let has_one_each = rewards.iter().all(|&item| tags(item).len() == 1);
        let mut members = IndexMap::<&String, Vec<usize>>::new();
        for &item in rewards {
            if let Some(tag) = tags(item).iter().find(|tag| has_one_each || is_rarity(tag)) {
                members.entry(tag).or_default().push(item);
            }
        }
        if members.len() > MAX_SETS {
            return Vec::new();
        }
        let group = |(tag, items): (&String, Vec<usize>)| {
            (self.discloser.row_of_set(&Set::any_of(items.clone()), tag.clone()), items)
        };
        members.into_iter().map(group).collect()
    }

    /// A table is a group only if nothing in it comes any other way, so that its rows add up.
    fn by_tables(&self, rewards: &[usize], rows: &[ItemOdds]) -> Vec<(ItemOdds, Vec<usize>)> {
        let names = self.names();
        let mut members = IndexMap::<usize, Vec<usize>>::new();
        for &item in rewards.iter().filter(|&&item| !rows[item].more_paths) {
            let mut outermost = rows[item].paths.iter().map(|path| {
                let mut passed = path.through.iter().filter_map(|name| names.get(name));
                passed.find(|&table| self.is_public(table))
            });
            if let Some(Some(table)) = outermost.next()
                && outermost.all(|other| other == Some(table))
            {
                members.entry(table).or_default().push(item);
            }
        }
        let is_whole = |(table, items): &(usize, Vec<usize>)| {
            let within = names.items_within(&[*table]);
            let gives_blank = names.blank().is_some_and(|blank| {
                rows[blank].paths.iter().any(|path| path.through.contains(&names.all()[*table]))
            });
            !gives_blank
                && within.into_iter().filter(|&item| rows[item].can_come).count() == items.len()
        };
        let groups = members.into_iter().filter(is_whole);
        groups.map(|(table, items)| (rows[table].clone(), items)).collect()
    }

    /// The rows of the tables and sets that are sure to come sooner than any one thing in them.
    pub fn sure_sets(&self, rows: &[ItemOdds]) -> Vec<ItemOdds> {
        let names = self.names();
        let label = |&name: &usize| &rows[name].label;
        let mut sets = IndexMap::<Set, String>::new();
        for prize in &self.discloser.model.prizes {
            if let Some(better @ [_, ..]) = prize.better.as_deref() {
                let set = Set::any_of([better, &[prize.name]].concat());
                sets.entry(set).or_insert(format!("{} or better", label(&prize.name)));
            }
        }
        for (tag, tagged) in names.tags() {
            sets.entry(Set::any_of(tagged.iter().copied()))
                .or_insert(format!("at least one {tag} item"));
        }
        for members in self.tree.guaranteed() {
            let words = or_list(members.iter().map(label));
            sets.entry(Set::any_of(members)).or_insert(words);
        }

        let row = |(set, label): (Set, String)| (self.discloser.row_of_set(&set, label), set.names);
        let tables = self.public.iter().map(|&table| (rows[table].clone(), vec![table]));
        let is_news = |(row, members): &(ItemOdds, Vec<usize>)| {
            let waits = |row: &ItemOdds| (row.worst_first_wait, row.worst_wait);
            let tables =
                members.iter().copied().filter(|&name| members.len() > 1 && self.is_public(name));
            let mut parts = names.items_within(members).into_iter().chain(tables);
            row.worst_first_wait.value.is_some_and(f64::is_finite)
                && parts.all(|part| waits(&rows[part]) != waits(row))
        };
        let sets = sets
            .into_iter()
            .filter(|(set, _)| !set.single().is_some_and(|name| self.is_public(name)));
        tables.chain(sets.take(MAX_SETS).map(row)).filter(is_news).map(|(row, _)| row).collect()
    }
}

fn is_rarity(tag: &str) -> bool {
    let tag = tag.to_lowercase();
    tag.split(|c: char| !c.is_alphabetic()).any(|word| RARITIES.contains(&word))
}
