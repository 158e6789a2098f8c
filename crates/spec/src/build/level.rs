use super::Context;
use crate::file::{Extras, OneOrTwo, SpawnerSpec};
use crate::keys::{Name, Whole};
use crate::question::Names;
use fairdraw::spawner::{Level, LevelOptions};
use fairdraw::{Error, Step, Table, Tree};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Under the inputs that `tree` was built for.
pub fn level(
    spec: &SpawnerSpec,
    extras: &Extras,
    tree: &Arc<Tree<String>>,
) -> Result<Level<Tree<String>>, Error> {
    let context = Context::new(&extras.inputs, tree.setting());
    Level::new(tree.clone(), options(spec, extras, tree, &context)?)
}

pub(super) fn options(
    spec: &SpawnerSpec,
    extras: &Extras,
    tree: &Tree<String>,
    context: &Context,
) -> Result<LevelOptions<String>, Error> {
    if !tree.has_top() {
        return Err(Error::new("a spawner needs a top table to draw its objects from"));
    }
    let items = Names::new(tree.items(), &[]);
    let blank = spec.blank.as_ref().or(extras.blank.as_ref()).map(Name::text);
    let scored = spec.scores.keys().map(|name| ("scores", name));
    let named = scored.chain(spec.lifetimes.keys().map(|name| ("lifetimes", name)));
    for (key, name) in named.chain(blank.iter().map(|name| ("blank", name))) {
        items.find(name).map_err(|error| Error::at(name, error.message).under(key))?;
    }

    let whole = |key: &str, number: &Whole| context.whole(number).map_err(|error| error.under(key));
    let draws = match (&spec.draws, &tree.nodes()[0].table) {
        (Some(draws), _) => whole("draws", draws)?,
        (None, Table::Bag(bag)) => bag.bagful(),
        (None, _) => return Err(Error::new("only a bag has a length of its own; set draws")),
    };
    Ok(LevelOptions {
        grid: match &spec.slots {
            OneOrTwo::One(slots) => [1, whole("slots", slots)?],
            OneOrTwo::Two([rows, columns]) => [whole("slots", rows)?, whole("slots", columns)?],
        },
        tick_ms: whole("tick_ms", &spec.tick_ms)?,
        lifetime: whole("lifetime", &spec.lifetime)?,
        draws,
        blank,
        scores: by_item(&spec.scores, context).map_err(|error| error.under("scores"))?,
        lifetimes: by_item(&spec.lifetimes, context).map_err(|error| error.under("lifetimes"))?,
    })
}

fn by_item<N: TryFrom<i64>>(
    numbers: &BTreeMap<String, Whole>,
    context: &Context,
) -> Result<Vec<(String, N)>, Error> {
    let mut pairs = Vec::new();
    for (item, number) in numbers {
        pairs.push((item.clone(), context.whole(number).map_err(|error| error.under(item))?));
    }
    Ok(pairs)
}
