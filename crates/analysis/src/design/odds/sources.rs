//! Where an item drops, best source first.

use crate::design::units::{Covered, Unit, cover};
use crate::{Answer, Budget, Error, Model};
use fairdraw::Setting;
use fairdraw_spec::question::{Quantity, Question, Set, Statistic};
use fairdraw_spec::{Cases, Part, Player, Spans, Spec, describe};
use serde::Serialize;
use std::collections::BTreeMap;

/// The most other settings under which a drop is tried.
const MAX_TRIED: usize = 400;

/// Everything that can give one item.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Sources {
    /// The item, table or tag.
    pub item: String,
    /// Its label in the catalog, or else its name.
    pub label: String,
    /// The inputs and exclusions, in words.
    pub setting: String,
    /// Those that give the most on average come first, and those that need other inputs last.
    pub sources: Vec<Source>,
}

/// One drop that can give an item.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Source {
    /// `None` for a draw from the top table.
    pub drop: Option<String>,
    /// The drop's label in the catalog, or else its name.
    pub label: Option<String>,
    /// Empty if it gives the item under the player's inputs. Otherwise the least and the most of each
    /// input, for one setting that does. The figures are then of that.
    pub only_with: BTreeMap<String, [i64; 2]>,
    /// That one has any, in the long run.
    pub chance: Answer,
    /// How many one gives on average.
    pub per_drop: Answer,
    /// Half of all players have one by then.
    pub usual_wait: Answer,
}

/// Looks through the top table and every drop, under a player's inputs and exclusions.
pub fn sources(
    spec: &Spec,
    player: &Player,
    item: &str,
    budget: &Budget,
) -> Result<Sources, Error> {
    let set = spec.names().set(item)?;
    let source = |unit: Unit| {
        let part = spec.part(unit.drop);
        let own = set.restated(spec.names(), part.spec.names());
        if own.parts() == 0 {
            return Ok(None);
        }
        let Some((model, only_with)) = where_it_comes(&part, player, &own, budget)? else {
            return Ok(None);
        };
        let wait = Quantity::Wait(own.clone(), 1);
        Ok(Some(Source {
            label: part.drop.as_ref().map(|drop| spec.catalog().label(drop).into()),
            drop: part.drop,
            only_with,
            chance: model.answer(&Question::Rate(own.clone(), Vec::new())),
            per_drop: model.answer(&Question::Of(Statistic::Mean, Quantity::Amount(own))),
            usual_wait: model.answer(&Question::Of(Statistic::MEDIAN, wait)),
        }))
    };
    let Covered { main, drops } = cover(player, None, source)?;
    let is_listed = |main: &Source| main.drop.as_ref().is_some_and(|drop| drops.contains_key(drop));
    let main = main.filter(|main| !is_listed(main));
    let mut sources = Vec::from_iter(main.into_iter().chain(drops.into_values()));
    let worth = |source: &Source| source.per_drop.value.unwrap_or(0.0);
    sources.sort_by(|a, b| {
        b.only_with.is_empty().cmp(&a.only_with.is_empty()).then(worth(b).total_cmp(&worth(a)))
    });
    Ok(Sources {
        item: item.into(),
        label: spec.catalog().label(item).into(),
        setting: describe(player.rule().setting()),
        sources,
    })
}

/// The part under the player's own setting if `set` can come then, or else under the first that lets it.
fn where_it_comes(
    part: &Part,
    player: &Player,
    set: &Set,
    budget: &Budget,
) -> Result<Option<(Model, Spans)>, Error> {
    let soonest = Question::Of(Statistic::Min, Quantity::Wait(set.clone(), 1));
    let may_come = |model: &Model| model.solve(&soonest) != Ok(Some(f64::INFINITY));
    let model = Model::of_part(part, &part.resumed(player)?, budget)?;
    if may_come(&model) {
        return Ok(Some((model, Spans::new())));
    }
    let excluded = player.rule().setting().excluded.clone();
    let cases =
        Cases::of(&[part.dependence_of(&soonest)], &Setting { excluded, ..Setting::default() });
    for case in cases.list.into_iter().take(MAX_TRIED) {
        let Ok(player) = part.player(&case.setting) else { continue };
        let model = Model::of_part(part, &player, budget)?;
        if may_come(&model) {
            return Ok(Some((model, case.spans)));
        }
    }
    Ok(None)
}
