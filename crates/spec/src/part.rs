//! A spec cut down to one unit, so that work on a drop does not grow with the whole game.

use crate::build::{self, InputUse};
use crate::file::{CatalogEntry, Extras, File};
use crate::keys::{Count, OrKeys, RollKeys, Term, Whole};
use crate::question::{Names, Question};
use crate::variants::Variants;
use crate::{Dependence, Error, Player, Spec, inputs};
use fairdraw::{Link, LinkedRoll, MAIN, Setting, Step, Tree};
use std::collections::{BTreeMap, BTreeSet};

/// The top table or one drop, with only the tables that it can reach.
#[derive(Clone, Debug)]
pub struct Part {
    /// A spec of its own. It is the whole one where the unit rests on more, as a guarantee may.
    pub spec: Spec,
    /// The drop that is the unit, if not a draw.
    pub drop: Option<String>,
    uses: Vec<InputUse>,
}

#[doc(hidden)]
impl Spec {
    /// The part for the drop at this position, or else for the top table.
    pub fn part(&self, drop: Option<usize>) -> Part {
        if self.tree.drops().is_empty() && self.inputs().is_empty() {
            return Part { spec: self.clone(), drop: None, uses: Vec::new() };
        }
        let narrowed = self.narrowed_file(drop).and_then(|file| self.part_from(file, drop).ok());
        narrowed.unwrap_or_else(|| self.whole_part(drop))
    }

    /// The same unit, with nothing left out.
    pub fn whole_part(&self, drop: Option<usize>) -> Part {
        self.part_from(self.file().clone(), drop).expect("it has been built before")
    }

    fn part_from(&self, file: File, drop: Option<usize>) -> Result<Part, fairdraw::Error> {
        let (base, uses) = build::traced_tree(&file, &inputs::defaults(&file.extras.inputs)?)?;
        let variants = Variants::new(file, Names::of(&base), base);
        let source = self.source.clone();
        let spec = Self { source, tree: variants.base(), variants, promises: Vec::new() };
        Ok(Part { spec, drop: drop.map(|drop| self.tree.drops()[drop].name.clone()), uses })
    }

    fn narrowed_file(&self, drop: Option<usize>) -> Option<File> {
        let tree = &self.tree;
        let file = self.file();
        let extras = &file.extras;
        let below = tree.below(drop.map_or(tree.root(), |drop| tree.drop_link(drop)));
        let reached = Vec::from_iter(below.iter().flat_map(|&link| tree.children(link)));
        let is_top = |&link: &Link| tree.name_position(link).is_none();
        let own = drop.and_then(|drop| extras.drops.get_key_value(&tree.drops()[drop].name));
        let has_top = own.is_none() || reached.iter().any(is_top);
        let mut names = BTreeSet::from_iter(reached.into_iter().map(|link| tree.name_of(link)));

        let mut drops = BTreeMap::from_iter(own.map(|(name, keys)| (name.clone(), keys.clone())));
        // A drop that gives nothing holds the blank, so a roll that is never made keeps that name.
        if let Some(blank) = &extras.blank
            && drop.is_some()
            && names.insert(blank.text())
        {
            let never = Some(Count::One(Whole(Term::Number(0.into()))));
            let roll = OrKeys::Keys(RollKeys { times: never, ..RollKeys::default() });
            drops.values_mut().next()?.rolls.entry(blank.text()).or_insert(roll);
        }
        let listed = |name: &String| Some((name.clone(), extras.catalog.get(name)?.clone()));
        let tables = file.tables.iter().filter(|(name, _)| names.contains(name));
        Some(File {
            top: file.top.as_ref().filter(|_| has_top).cloned(),
            tables: tables.cloned().collect(),
            spare_tables: Vec::new(),
            extras: Extras {
                drops,
                inputs: extras.inputs.clone(),
                spawner: extras.spawner.clone().filter(|_| drop.is_none()),
                catalog: names.iter().filter_map(listed).collect(),
                blank: extras.blank.clone().filter(|blank| names.contains(&blank.text())),
                focus: extras.focus.clone(),
                ..Extras::default()
            },
        })
    }
}

impl Part {
    /// A new player, under as much of `setting` as this part makes use of.
    pub fn player(&self, setting: &Setting) -> Result<Player, Error> {
        self.spec.player(&self.own(setting), 0)
    }

    /// A player of the whole spec, with its setting and its state.
    pub fn resumed(&self, whole: &Player) -> Result<Player, Error> {
        let fresh = self.player(whole.rule().setting())?;
        // Carrying a state over costs as much as the whole spec does.
        if *whole.state() == whole.rule().start() {
            return Ok(fresh);
        }
        let mut player = whole.clone();
        player.switch(fresh.rule().clone());
        Ok(player)
    }

    /// The inputs of `setting` that it uses, and the exclusions that it has.
    pub fn own(&self, setting: &Setting) -> Setting {
        let used = self.dependence().inputs();
        let mut own = setting.clone();
        own.inputs.retain(|name, _| used.contains_key(name.as_str()));
        own.excluded.retain(|name| self.spec.names().get(name).is_some());
        own
    }

    /// All the ways in which inputs come into it.
    pub fn dependence(&self) -> Dependence<'_> {
        Dependence::new(self.spec.inputs(), self.uses.iter())
    }

    /// Those that can change the answer to a question in its own names.
    pub fn dependence_of(&self, question: &Question) -> Dependence<'_> {
        let subjects = self.subjects_of(question);
        let bears = |used: &&InputUse| match (&subjects, &used.subject) {
            (Some(subjects), Some(subject)) => subjects.contains(subject),
            (subjects, _) => subjects.is_none(),
        };
        let mut dependence = Dependence::new(self.spec.inputs(), self.uses.iter().filter(bears));
        dependence.is_by_input = question.stretches().any(|stretch| !stretch.inputs.is_empty());
        dependence
    }

    /// The names that are asked about, with all above and below them. `None` if anything may matter.
    fn subjects_of(&self, question: &Question) -> Option<BTreeSet<String>> {
        let tree: &Tree<String> = self.spec.tree();
        let asked = question.names()?;
        let order = match tree.drops().iter().position(|own| Some(&own.name) == self.drop.as_ref())
        {
            Some(drop) => tree.below(tree.drop_link(drop)),
            None => tree.below(tree.root()),
        };
        if self.drop.is_some() && tree.blank().is_some_and(|blank| asked.contains(&blank)) {
            return None;
        }

        let is_asked = |link: Link| tree.name_position(link).is_some_and(|at| asked.contains(&at));
        let mut links = BTreeSet::new();
        for &link in order.iter().rev() {
            let children = tree.children(link);
            links.extend(children.iter().copied().filter(|&child| is_asked(child)));
            if children.iter().any(|child| links.contains(child)) {
                links.insert(link);
            }
        }
        let mut below = BTreeSet::new();
        for &link in &order {
            if is_asked(link) || below.contains(&link) {
                below.extend(tree.children(link));
            }
        }
        links.extend(below);
        // What a roll avoids or makes sure of depends on all else that it gives.
        let steers = |roll: &LinkedRoll| {
            !roll.is_plain() && roll.targets().any(|to| links.contains(&to.next))
        };
        let is_steered = |&link: &Link| matches!(link, Link::Drop(drop) if tree.drop(drop).rolls.iter().any(steers));
        if order.iter().any(is_steered) {
            return None;
        }
        let names = links.into_iter().map(|link| tree.name_of(link));
        Some(names.chain([MAIN.into()]).collect())
    }

    /// Whether the two are written alike, and so give the same under every setting.
    pub fn is_written_as<'a>(&'a self, other: &'a Self) -> bool {
        let [ours, theirs] = [self, other].map(|part| {
            let File { top, tables, extras, .. } = part.spec.file();
            let tables = BTreeMap::from_iter(tables.iter().map(|(name, table)| (name, table)));
            // Tags change what comes only through a guarantee.
            let tags_count = !part.spec.tree().guaranteed().is_empty();
            let tags = |own: &'a CatalogEntry| if tags_count { &own.tags[..] } else { &[] };
            let meanings = extras.catalog.iter().map(|(name, own)| (name, &own.value, tags(own)));
            let meanings = meanings.filter(|(_, value, tags)| value.is_some() || !tags.is_empty());
            (top, tables, &extras.drops, &extras.spawner, &extras.blank, Vec::from_iter(meanings))
        });
        ours == theirs && self.drop == other.drop
    }
}
