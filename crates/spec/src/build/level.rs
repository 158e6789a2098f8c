use crate::file::{OneOrTwo, SpawnerSpec};
use crate::keys::Name;
use crate::question::Names;
use fairdraw::spawner::{Level, LevelOptions};
use fairdraw::{Error, Step, Table, Tree};
use std::sync::Arc;

pub fn level(spec: &SpawnerSpec, tree: &Arc<Tree<String>>) -> Result<Level<Tree<String>>, Error> {
    if !tree.has_top() {
        return Err(Error::new("a spawner needs a top table to draw its objects from"));
    }
    let items = Names::new(tree.items(), &[]);
    let blank = spec.blank.as_ref().map(Name::text);
    let scored = spec.scores.keys().map(|name| ("scores", name));
    let named = scored.chain(spec.lifetimes.keys().map(|name| ("lifetimes", name)));
    for (key, name) in named.chain(blank.iter().map(|name| ("blank", name))) {
        items.find(name).map_err(|error| Error::at(name, error.message).under(key))?;
    }
    let draws = match (spec.draws, &tree.nodes()[0].table) {
        (Some(draws), _) => draws,
        (None, Table::Bag(bag)) => bag.bagful(),
        (None, _) => return Err(Error::new("only a bag has a length of its own; set draws")),
    };
    let options = LevelOptions {
        grid: match spec.slots {
            OneOrTwo::One(slots) => [1, slots],
            OneOrTwo::Two(grid) => grid,
        },
        tick_ms: spec.tick_ms,
        lifetime: spec.lifetime,
        draws,
        blank,
        scores: spec.scores.clone().into_iter().collect(),
        lifetimes: spec.lifetimes.clone().into_iter().collect(),
    };
    Level::new(tree.clone(), options)
}
