//! A spec cut down to one of its drops, so that work on that drop does not grow with the whole game.

use crate::file::{Extras, File};
use crate::question::Names;
use crate::variants::Variants;
use crate::{Player, Spec, build, inputs};
use fairdraw::{Link, Setting, Step, Tree};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

impl Spec {
    /// `player`, with only the drop at this position and the tables that it can reach. It is the
    /// whole player where the drop rests on more than that, as a guarantee may.
    #[doc(hidden)]
    pub fn narrowed(&self, player: &Player, drop: usize) -> Player {
        match self.tree_of_drop(player.rule().setting(), drop) {
            None => player.clone(),
            // Carrying a state over costs as much as the whole spec does.
            Some(tree) if *player.state() == player.rule().start() => Player::shared(tree, 0),
            Some(tree) => {
                let mut narrowed = player.clone();
                narrowed.switch(tree);
                narrowed
            }
        }
    }

    fn tree_of_drop(&self, setting: &Setting, drop: usize) -> Option<Arc<Tree<String>>> {
        let tree = &self.tree;
        let below = tree.below(tree.drop_link(drop));
        let reached = Vec::from_iter(below.iter().flat_map(|&link| tree.children(link)));
        let has_top = reached
            .iter()
            .any(|&link| !matches!(link, Link::Item(_)) && tree.name_position(link).is_none());
        let names: BTreeSet<String> = reached.into_iter().map(|link| tree.name_of(link)).collect();
        let file = self.file().narrowed(&tree.drops()[drop].name, &names, has_top)?;

        let base =
            build::unchecked_tree(&file, &inputs::defaults(&file.extras.inputs).ok()?).ok()?;
        let excluded = setting.excluded.intersection(&names).cloned().collect();
        let variants = Variants::new(file, Names::of(&base), base);
        fairdraw::Variants::exactly(variants, &Setting { inputs: setting.inputs.clone(), excluded })
            .ok()
    }
}

impl File {
    /// With one drop, and only these `names`. `None` if the drop is the top table's own.
    fn narrowed(&self, drop: &str, names: &BTreeSet<String>, has_top: bool) -> Option<Self> {
        let extras = &self.extras;
        let listed = |name: &String| Some((name.clone(), extras.catalog.get(name)?.clone()));
        let tables = self.tables.iter().filter(|(name, _)| names.contains(name));
        Some(Self {
            top: self.top.as_ref().filter(|_| has_top).cloned(),
            tables: tables.cloned().collect(),
            spare_tables: Vec::new(),
            extras: Extras {
                drops: BTreeMap::from([(drop.into(), extras.drops.get(drop)?.clone())]),
                inputs: extras.inputs.clone(),
                catalog: names.iter().filter_map(listed).collect(),
                blank: extras.blank.clone().filter(|blank| names.contains(&blank.text())),
                ..Extras::default()
            },
        })
    }
}
