use super::Set;
use crate::Error;
use crate::text::advice;
use fairdraw::reduce::Glossary;
use fairdraw::{Catalog, Named, Ratio, Step};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// What a question can name: items, then tables, and the tags of those.
#[derive(Clone, Debug)]
pub struct Names {
    all: Vec<String>,
    items: usize,
    places: HashMap<String, usize>,
    tags: BTreeMap<String, Vec<usize>>,
    glossary: Glossary,
}

/// A name as a question has to write it.
pub fn quote(name: &str) -> String {
    let plain = name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'));
    if plain && !matches!(name, "" | "all" | "any" | "same" | "after") {
        return name.into();
    }
    format!("'{}'", name.replace('\'', "''"))
}

impl Names {
    /// From a rule's items and its tables.
    pub fn new<T: Named>(items: &[T], tables: &[T]) -> Self {
        let all: Vec<String> = items.iter().chain(tables).map(T::name).collect();
        let places = all.iter().cloned().zip(0..).collect();
        Self {
            places,
            items: items.len(),
            all,
            tags: BTreeMap::new(),
            glossary: Glossary::default(),
        }
    }

    /// A rule's names, with its catalog.
    pub fn of(rule: &impl Step<Item: Named>) -> Self {
        let mut names = Self::new(rule.items(), rule.groups());
        let glossary = rule.glossary();
        for (name, listing) in &glossary.catalog.listings {
            let Some(place) = names.get(name) else { continue };
            for tag in &listing.tags {
                names.tags.entry(tag.clone()).or_default().push(place);
            }
        }
        Self { glossary, ..names }
    }

    /// The items, and then the tables.
    pub fn all(&self) -> &[String] {
        &self.all
    }

    /// The items.
    pub fn items(&self) -> &[String] {
        &self.all[..self.items]
    }

    /// The labels, tags and values.
    pub fn catalog(&self) -> &Catalog {
        &self.glossary.catalog
    }

    /// Each tag, with the positions of all that has it.
    #[doc(hidden)]
    pub fn tags(&self) -> &BTreeMap<String, Vec<usize>> {
        &self.tags
    }

    /// The position of the item that stands for no reward.
    pub fn blank(&self) -> Option<usize> {
        self.glossary.blank
    }

    /// The position of a name, if it is one.
    pub fn get(&self, name: &str) -> Option<usize> {
        self.places.get(name).copied()
    }

    /// The position of a name, or else what was probably meant.
    pub fn find(&self, name: &str) -> Result<usize, Error> {
        let unknown =
            || Error::new(format!("there is no item {name:?}; {}", advice(name, &self.all)));
        self.get(name).ok_or_else(unknown)
    }

    /// Refuses names that a question could not tell apart.
    #[doc(hidden)]
    pub fn check_distinct(&self) -> Result<(), Error> {
        match self.all.iter().enumerate().find(|&(place, name)| self.places[name] != place) {
            Some((_, name)) => Err(Error::new(format!(
                "two items both display as {name:?}, so a question could not tell them apart"
            ))),
            None => Ok(()),
        }
    }

    /// What one of an item, or of all that a table gives, is worth, if anything says.
    #[doc(hidden)]
    pub fn value(&self, name: usize) -> Option<Ratio> {
        let listed =
            self.catalog().listings.get(&self.all[name]).and_then(|listing| listing.value.clone());
        let numeral = || self.items().get(name)?.parse::<i64>().ok().map(Ratio::from);
        listed.or_else(numeral)
    }

    /// An item or a table, or else all that have this tag.
    pub(super) fn lookup(&self, name: &str) -> Result<Set, Error> {
        match (self.get(name), self.tags.get(name)) {
            (Some(place), _) => Ok(place.into()),
            (None, Some(tagged)) => Ok(Set::any_of(tagged.iter().copied())),
            (None, None) => {
                let advice = advice(name, self.all.iter().chain(self.tags.keys()));
                Err(Error::new(format!("there is no item {name:?}; {advice}")))
            }
        }
    }

    /// Whether a name is a table or a tag.
    pub(super) fn is_group(&self, name: &str) -> bool {
        self.get(name).is_none_or(|place| place >= self.items)
    }

    /// The items among `names`, and those that its tables lead to. The blank is left out.
    #[doc(hidden)]
    pub fn items_within(&self, names: &[usize]) -> Vec<usize> {
        let mut found = BTreeSet::new();
        let mut open = names.to_vec();
        while let Some(name) = open.pop() {
            if found.insert(name) && name >= self.items {
                open.extend(self.glossary.contents.get(name - self.items).into_iter().flatten());
            }
        }
        found.into_iter().filter(|&name| name < self.items && Some(name) != self.blank()).collect()
    }

    /// A set in words: its tag, or else its names joined by `|` and `&`.
    #[doc(hidden)]
    pub fn joined(&self, set: &Set) -> String {
        let is_tag = |(tag, names): &(&String, &Vec<usize>)| {
            names.len() > 1 && self.get(tag).is_none() && Set::any_of(names.iter().copied()) == *set
        };
        if let Some((tag, _)) = self.tags.iter().find(is_tag) {
            return tag.clone();
        }
        let parts = |set: &Set| set.names.len() + set.joints.len();
        let bracketed =
            |text: String, is_needed: bool| if is_needed { format!("({text})") } else { text };
        let joint = |sets: &Vec<Set>| {
            let sets = sets.iter().map(|set| bracketed(self.joined(set), parts(set) > 1));
            bracketed(Vec::from_iter(sets).join(" & "), parts(set) > 1)
        };
        let names = set.names.iter().map(|&name| self.all[name].clone());
        Vec::from_iter(names.chain(set.joints.iter().map(joint))).join("|")
    }
}
