//! The drop-rate disclosure for players.

mod groups;
mod ramps;
mod routes;
mod rows;
mod sources;

pub use ramps::{Ramp, Tries};
pub use routes::Path;
pub use sources::{Source, Sources, sources};

use super::units::{Covered, Unit, cover};
use crate::{Answer, Budget, Error, Model, Per};
use fairdraw::{Link, Setting};
use fairdraw_spec::{Part, Player, Spec, describe};
use groups::Grouper;
use rows::Discloser;
use serde::Serialize;
use std::collections::BTreeMap;

/// The chance of each item and table, for players to read.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Odds {
    /// The spec's name.
    pub name: String,
    /// What the chances are of.
    pub unit: Per,
    /// The inputs that bear on them and the exclusions, in words.
    pub setting: String,
    /// In the spec's order.
    pub items: Vec<ItemOdds>,
    /// The same for each named table, as any draw that passes through it.
    pub tables: Vec<ItemOdds>,
    /// The same for each rarity that items are grouped by.
    pub groups: Vec<ItemOdds>,
    /// The share of drops that give anything at all.
    pub anything: Option<Answer>,
    /// The chance by try, of all that has pity.
    pub ramps: Vec<Ramp>,
    /// What is sure to come and by when, in sentences.
    pub guarantees: Vec<String>,
    /// The odds of each of the spec's drops, unless one was asked for.
    pub drops: BTreeMap<String, Odds>,
    /// The drop that the rows are of.
    #[serde(skip)]
    pub(crate) drop: Option<String>,
    /// That drop's label.
    #[serde(skip)]
    pub(crate) label: String,
    /// The tables and sets that players know, where more is sure of one than of any item in it.
    #[serde(skip)]
    pub(crate) sure_sets: Vec<ItemOdds>,
    #[serde(skip)]
    pub(crate) blank: Option<String>,
    /// Whether players call its draws pulls.
    #[serde(skip)]
    pub(crate) has_tiers: bool,
    /// Whether a guarantee can take the place of a roll that has pity.
    #[serde(skip)]
    pub(crate) skips_pity: bool,
}

/// The odds of one item or table.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ItemOdds {
    /// Its name.
    pub item: String,
    /// Its label in the catalog, or else its name.
    pub label: String,
    /// The label of its group.
    pub group: Option<String>,
    /// If not, it never does under these inputs, and the page leaves it out.
    pub can_come: bool,
    /// The chance before any pity or rerolls, where the rules have one.
    pub base: Option<f64>,
    /// The true long-run chance.
    pub overall: Answer,
    /// The same, as one in so many.
    pub one_in: Option<f64>,
    /// For an item that comes only while a game starts, whose long-run chance is therefore 0.
    pub at_first: Option<AtFirst>,
    /// How many of an item come in an average drop, or how often a table is rolled in one.
    pub per_drop: Option<f64>,
    /// How many of an item come in a drop that has any.
    pub quantity: Option<Quantities>,
    /// Half of all players have one by then.
    pub usual_wait: Answer,
    /// The most it can take, for the first one or any later one.
    pub worst_wait: Answer,
    /// The most it can take for the first one.
    pub worst_first_wait: Answer,
    /// The ways to it through the tables.
    pub paths: Vec<Path>,
    /// Whether there are more paths than those listed.
    pub more_paths: bool,
}

/// The chance of an item that comes only while a game starts.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct AtFirst {
    /// On the first draw.
    pub chance: Answer,
    /// Whether that is its chance on every draw until it comes.
    pub is_steady: bool,
}

/// How many of an item come in a drop that has any. Each is `None` where it is not known.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Quantities {
    /// The least that is possible.
    pub least: Option<f64>,
    /// On average.
    pub mean: Option<f64>,
    /// The most that is possible.
    pub most: Option<f64>,
}

/// The disclosure for a player's inputs and exclusions: of one `drop`, or else of the top table and
/// of every drop.
pub fn odds(
    spec: &Spec,
    player: &Player,
    drop: Option<&str>,
    budget: &Budget,
) -> Result<Odds, Error> {
    let of_unit = |unit: Unit| Odds::of_part(spec, &spec.part(unit.drop), player, budget).map(Some);
    let Covered { main, drops } = cover(player, drop, of_unit)?;
    let of_all = || Odds::empty(spec.name(), describe(player.rule().setting()), Per::Drop);
    Ok(Odds { drops, ..main.unwrap_or_else(of_all) })
}

impl Odds {
    fn empty(name: &str, setting: String, unit: Per) -> Self {
        Self {
            name: name.into(),
            unit,
            setting,
            items: Vec::new(),
            tables: Vec::new(),
            groups: Vec::new(),
            anything: None,
            ramps: Vec::new(),
            guarantees: Vec::new(),
            drops: BTreeMap::new(),
            drop: None,
            label: String::new(),
            sure_sets: Vec::new(),
            blank: None,
            has_tiers: false,
            skips_pity: false,
        }
    }

    /// `whole` is a player of the whole `spec`.
    fn of_part(spec: &Spec, part: &Part, whole: &Player, budget: &Budget) -> Result<Self, Error> {
        let player = part.resumed(whole)?;
        let model = &Model::of_player(spec.name(), &player, part.drop.as_deref(), budget)?;
        let discloser = Discloser::new(model, &player)?;
        let mut items =
            Vec::from_iter((0..model.names.all().len()).map(|name| discloser.row(name)));
        let grouper = Grouper::new(&discloser, player.rule());
        let groups = grouper.group(&mut items);
        let sure_sets = grouper.sure_sets(&items);
        let ramps = ramps::ramps(&grouper, &player, &items, |table| is_shared(spec, table));

        let mut tables = items.split_off(model.item_count());
        if let Some(drop) = &part.drop {
            hide_own_table(drop, &mut items, &mut tables);
        }
        let setting = labelled(spec, &part.own(whole.rule().setting()));
        Ok(Self {
            items,
            tables,
            groups,
            anything: part.drop.as_ref().map(|_| model.rate_of_anything()),
            ramps,
            drop: part.drop.clone(),
            label: spec.catalog().label(part.drop.as_deref().unwrap_or_default()).into(),
            sure_sets,
            blank: model.names.blank().map(|blank| model.names.items()[blank].clone()),
            has_tiers: model.has_tiers(),
            skips_pity: model.skips_pity(),
            ..Self::empty(spec.name(), setting, model.unit())
        })
    }
}

/// Whether more than one unit can draw from a table.
fn is_shared(spec: &Spec, table: &str) -> bool {
    let tree = spec.tree();
    let top = (tree.has_top() && tree.main_drop().is_none()).then(|| tree.root());
    let roots = top.into_iter().chain((0..tree.drops().len()).map(|drop| tree.drop_link(drop)));
    let is_it = |link: &Link| matches!(link, Link::Table(_)) && tree.name_of(*link) == table;
    roots.filter(|&root| tree.below(root).iter().any(is_it)).nth(1).is_some()
}

/// A setting in words, with the catalog's labels.
fn labelled(spec: &Spec, setting: &Setting) -> String {
    let label = |name: &String| spec.catalog().label(name).to_owned();
    describe(&Setting {
        inputs: setting.inputs.iter().map(|(name, &value)| (label(name), value)).collect(),
        excluded: setting.excluded.iter().map(label).collect(),
    })
}

/// A sheet's monster is a drop that always rolls the table of its name, which is no news to a player.
fn hide_own_table(drop: &str, items: &mut [ItemOdds], tables: &mut Vec<ItemOdds>) {
    let is_own = |table: &ItemOdds| table.item == drop && table.per_drop == Some(1.0);
    let Some(own) = tables.iter().position(is_own) else { return };
    tables.remove(own);
    for path in items.iter_mut().chain(tables).flat_map(|row| &mut row.paths) {
        if path.through[0] == drop {
            path.through.remove(0);
        }
    }
}
