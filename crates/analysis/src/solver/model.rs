use super::chain::{Chain, Exact, Union};
use super::sampled::level::SharedLevel;
use super::source::{Sampler, Source, Started};
use super::tally::Tally;
use super::worth::Values;
use super::{Budget, Cache, Per, Shortcut, Situation, chosen_drop, exact, sampled};
use fairdraw::reduce::{Hints, Labels, Lumped, Prize};
use fairdraw::{LinkedDrop, Named, Randomizer, Step};
use fairdraw_spec::question::{Names, Set};
use fairdraw_spec::{Error, Part, Player, Spec};
use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

/// A chain of up to so many states, over up to so many items, costs more to reduce than that saves.
const SMALL_CHAIN_STATES: usize = 200;
const SMALL_CHAIN_ITEMS: usize = 1000;
/// The shares of the budget's states and steps for a chain that is only quicker than other ways.
const MIDDLING_STATES: f64 = 0.02;
const MIDDLING_STEPS: f64 = 0.07;

/// The names that a question tells apart, each with its label, in order. Any other name has label 0.
pub(crate) type Labelling = Vec<(usize, u32)>;

/// All that a question tells apart.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Lens {
    pub labelling: Labelling,
    pub sight: Sight,
}

/// What a question sees of each thing that is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sight {
    /// The labels on its way, as sets of bits.
    Presence,
    /// Those, and its quantity.
    Amounts,
    /// The last label on its way, and its quantity.
    Values,
}

impl Lens {
    pub fn presence(labelling: &[(usize, u32)]) -> Self {
        Self { labelling: labelling.into(), sight: Sight::Presence }
    }
}

/// A rule from some state on, ready for questions. It remembers the chains that it has explored.
///
/// ```
/// use fairdraw::Bag;
/// use fairdraw_analysis::Model;
///
/// let model = Model::new(Bag::of(["I", "J", "L", "O", "S", "T", "Z"])?);
/// assert_eq!(model.ask("max(drought(I))")?.value, Some(12.0));
/// # Ok::<(), fairdraw_spec::Error>(())
/// ```
pub struct Model {
    name: String,
    pub(crate) names: Names,
    pub(crate) source: Arc<dyn Source>,
    pub(crate) budget: Budget,
    /// The drop that is the unit, and its position among the tree's.
    pub(crate) drop: Option<(usize, LinkedDrop)>,
    pub(crate) hints: Hints,
    /// The items in each symmetry class.
    pub(crate) symmetry: Vec<Vec<usize>>,
    class_of: Vec<usize>,
    small: OnceLock<Option<Arc<Chain>>>,
    middling: OnceLock<Option<Arc<Chain>>>,
    /// For a spec, whose inputs a plan may set.
    pub(crate) player: Option<Player>,
    /// For a spec with a spawner.
    pub(crate) level: Option<SharedLevel>,
    /// What pity makes likelier than was typed.
    pub(crate) prizes: Vec<Prize>,
    step_chains: Cache<Lens, Exact<Arc<Chain>>>,
    drop_chains: Cache<Labelling, Exact<Arc<Chain>>>,
    pub(super) tallied_chains: Cache<Tally, Exact<Arc<Chain>>>,
    pub(super) values: OnceLock<Exact<Values>>,
    pub(crate) exact: exact::Caches,
    pub(crate) sampled: sampled::Caches,
    /// What a layer above keeps with the model.
    attachment: OnceLock<Box<dyn Any + Send + Sync>>,
    lumped_rules: Cache<Labelling, Option<Arc<Lumped>>>,
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Model").field("name", &self.name).finish_non_exhaustive()
    }
}

impl Model {
    /// Any rule, built in or your own, from its start.
    pub fn new<S>(rule: S) -> Self
    where
        S: Step<Item: Named, State: Send + Sync> + Send + Sync + 'static,
    {
        Self::from_now(&Randomizer::new(rule, 0))
    }

    /// A randomizer's rule, from the state that it is in.
    pub fn from_now<S, R>(randomizer: &Randomizer<S, R>) -> Self
    where
        S: Step<Item: Named, State: Send + Sync> + Send + Sync + 'static,
        R: fairdraw::rand_core::Rng,
    {
        Self::build("this randomizer", Started::of(randomizer), None, &Budget::default())
    }

    /// A spec from its start. A spec with only one drop and no top table is asked per drop.
    pub fn of_spec(spec: &Spec) -> Result<Self, Error> {
        Self::of(spec, &Situation::default(), &Budget::default())
    }

    /// A spec at some inputs, per drop, or from a save.
    pub fn of(spec: &Spec, situation: &Situation, budget: &Budget) -> Result<Self, Error> {
        Self::of_resumed(spec, &situation.player(spec)?, situation.drop.as_deref(), budget)
    }

    /// As [`of_player`](Self::of_player), with the spec's level if it has one.
    pub(crate) fn of_resumed(
        spec: &Spec,
        player: &Player,
        drop: Option<&str>,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let model = Self::of_player(spec.name(), player, drop, budget)?;
        let has_level = spec.has_spawner() && model.drop.is_none();
        Ok(Self { level: has_level.then(|| spec.level(player.rule())).transpose()?, ..model })
    }

    /// One unit of a spec, as a player of that part has it.
    pub(crate) fn of_part(part: &Part, player: &Player, budget: &Budget) -> Result<Self, Error> {
        Self::of_resumed(&part.spec, player, part.drop.as_deref(), budget)
    }

    /// A spec as one player has it now, with one of its drops as the unit if `drop` names it.
    pub fn of_player(
        name: &str,
        player: &Player,
        drop: Option<&str>,
        budget: &Budget,
    ) -> Result<Self, Error> {
        Ok(Self::of_chosen(name, player, chosen_drop(player, drop)?, budget))
    }

    fn of_chosen(name: &str, player: &Player, drop: Option<usize>, budget: &Budget) -> Self {
        let drop = drop.map(|place| (place, player.rule().drops()[place].clone()));
        Self {
            player: Some(player.clone()),
            ..Self::build(name, Started::of(player), drop, budget)
        }
    }

    /// The same unit of the same spec, as another player has it.
    pub(crate) fn with_player(&self, player: &Player) -> Self {
        Self::of_chosen(
            &self.name,
            player,
            self.drop.as_ref().map(|(place, _)| *place),
            &self.budget,
        )
    }

    /// The same rule, with another budget.
    #[must_use]
    pub fn with_budget(&self, budget: &Budget) -> Self {
        let model = Self::build(&self.name, self.source.clone(), self.drop.clone(), budget);
        Self { player: self.player.clone(), level: self.level.clone(), ..model }
    }

    fn build(
        name: &str,
        source: Arc<dyn Source>,
        drop: Option<(usize, LinkedDrop)>,
        budget: &Budget,
    ) -> Self {
        let names = source.names();
        let mut hints = source.hints();
        let drop = drop.or(hints.main_drop.take());
        let class_of: Vec<usize> = match &hints.symmetry {
            Some(symmetry) if budget.takes(Shortcut::Symmetry) => {
                symmetry.iter().map(|&set| set as usize).collect()
            }
            _ => (0..names.items().len()).collect(),
        };
        let mut symmetry = vec![Vec::new(); class_of.iter().max().map_or(0, |last| last + 1)];
        for (item, &set) in class_of.iter().enumerate() {
            symmetry[set].push(item);
        }
        Self {
            name: name.into(),
            names,
            source,
            budget: budget.unspent().slowed(hints.cost),
            prizes: std::mem::take(&mut hints.prizes),
            // What is typed, and what is remembered, is per draw.
            hints: if drop.is_some() { Hints::default() } else { hints },
            drop,
            symmetry,
            class_of,
            small: OnceLock::new(),
            middling: OnceLock::new(),
            player: None,
            level: None,
            step_chains: Cache::default(),
            drop_chains: Cache::default(),
            tallied_chains: Cache::default(),
            values: OnceLock::new(),
            exact: exact::Caches::default(),
            sampled: sampled::Caches::default(),
            attachment: OnceLock::new(),
            lumped_rules: Cache::default(),
        }
    }

    /// The same model, under the name that reports should use.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    /// The name that reports use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What can be asked about.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// What its figures are counted in.
    pub fn unit(&self) -> Per {
        if self.drop.is_some() { Per::Drop } else { Per::Draw }
    }

    pub(crate) fn item_count(&self) -> usize {
        self.names.items().len()
    }

    /// A value that lives as long as the model, for a layer above to keep its caches in.
    pub(crate) fn attachment<T: Any + Default + Send + Sync>(&self) -> &T {
        let attached = self.attachment.get_or_init(|| Box::new(T::default()));
        attached.downcast_ref().expect("only the audits attach anything")
    }

    /// The most rolls in one unit.
    pub(crate) fn rolls(&self) -> u64 {
        self.drop.as_ref().map_or(1, |(_, drop)| drop.most_rolls.max(1))
    }

    /// The labelling in which a set has label 1, unless it takes more than that to see it.
    pub(crate) fn plain_labelling(&self, set: &Set) -> Option<Labelling> {
        let tally = Tally::events(self, &[set]);
        tally.is_plain().then_some(tally.labelling)
    }

    /// The labelling in which each item's label is one more than its position. In a drop, what has
    /// label 0 is as good as nothing.
    pub(crate) fn numbered(&self) -> Labelling {
        (0..self.item_count()).zip(1..).collect()
    }

    /// The labelling in which each item's label is its position.
    pub(crate) fn identity(&self) -> Labelling {
        (0..self.names.items().len()).map(|item| (item, item as u32)).collect()
    }

    pub(crate) fn labels(&self, labelling: &[(usize, u32)]) -> Labels {
        let mut labels = vec![0; self.names.all().len()];
        for &(name, label) in labelling.iter() {
            labels[name] = label;
        }
        Labels { drop: self.drop.as_ref().map(|(number, _)| *number), ..self.budget.labels(labels) }
    }

    pub(crate) fn labels_for(&self, lens: &Lens) -> Labels {
        let mut labels =
            Labels { counts: lens.sight != Sight::Presence, ..self.labels(&lens.labelling) };
        if lens.sight == Sight::Values {
            labels.combine = |outer, inner| if inner == 0 { outer } else { inner };
        }
        labels
    }

    /// Moves the labels to the front of each symmetry class, so that like questions share one chain.
    pub(crate) fn canonical(&self, labelling: &[(usize, u32)]) -> Labelling {
        let (mut canonical, mut by_set) = (Labelling::new(), BTreeMap::<usize, Vec<u32>>::new());
        for &(name, label) in labelling.iter().filter(|&&(_, label)| label != 0) {
            match self.class_of.get(name) {
                Some(&set) => by_set.entry(set).or_default().push(label),
                None => canonical.push((name, label)),
            }
        }
        for (set, mut labels) in by_set {
            labels.sort_unstable();
            canonical.extend(self.symmetry[set].iter().copied().zip(labels));
        }
        canonical.sort_unstable();
        canonical
    }

    /// The rule cut down to a labelling, or to one just like it.
    pub(crate) fn lumped(&self, labelling: &[(usize, u32)]) -> Option<Arc<Lumped>> {
        let labelling = self.canonical(labelling);
        self.lumped_rules.get(labelling.clone(), || {
            self.budget.spend(20 * self.names.all().len());
            self.source.lumped(&self.labels(&labelling)).map(Arc::new)
        })
    }

    /// The chain that draws the items themselves, if it is tiny.
    pub(crate) fn small_chain(&self) -> Option<&Arc<Chain>> {
        let explore = || {
            let is_worth_trying = self.drop.is_none() && self.item_count() <= SMALL_CHAIN_ITEMS;
            if !is_worth_trying || !self.budget.takes(Shortcut::SmallChain) {
                return None;
            }
            self.explore_items(SMALL_CHAIN_STATES, 0.004)
        };
        self.small.get_or_init(explore).as_ref()
    }

    /// The same, if a small share of the budget finds it.
    pub(crate) fn middling_chain(&self) -> Option<&Arc<Chain>> {
        let explore =
            || self.explore_items(self.budget.part(MIDDLING_STATES).states(), MIDDLING_STEPS);
        self.small_chain().or_else(|| self.middling.get_or_init(explore).as_ref())
    }

    fn explore_items(&self, states: usize, share_of_steps: f64) -> Option<Arc<Chain>> {
        let walk = self.source.walk(self.labels(&self.identity()));
        let chain = walk.explore(states, &self.budget.part(share_of_steps)).ok()?;
        Some(Chain::new(chain.graph, chain.cut, &self.budget).into())
    }

    pub(crate) fn has_symmetry(&self) -> bool {
        self.symmetry.len() < self.item_count()
    }

    /// The chain whose step is one draw, or one roll of a drop.
    pub(crate) fn steps(&self, lens: &Lens) -> Exact<Arc<Chain>> {
        let lens = Lens { labelling: self.canonical(&lens.labelling), ..*lens };
        self.step_chains.get(lens.clone(), || {
            let labels = self.labels_for(&lens);
            let names_no_table = lens.labelling.iter().all(|&(name, _)| name < self.item_count());
            if !self.has_symmetry()
                && names_no_table
                && let Some(whole) = self.small_chain()
                && whole.graph.len() > 1
            {
                return Ok(whole.relabelled(|item| labels.of[item as usize]).into());
            }
            self.source.walk(labels).explore(self.budget.states(), &self.budget).map(Arc::new)
        })
    }

    /// The chain whose step is one draw or drop. For drops, the labels are sets of bits.
    pub(crate) fn chain(&self, labelling: &[(usize, u32)]) -> Exact<Arc<Chain>> {
        let steps = || self.steps(&Lens::presence(labelling));
        if self.drop.is_none() {
            return steps();
        }
        self.drop_chains.get(self.canonical(labelling), || {
            match self.independent_chain(labelling) {
                Some(chain) => Ok(chain.into()),
                None => steps()?.folded(&Union).map(Arc::new),
            }
        })
    }

    pub(crate) fn sampler(&self, lens: &Lens) -> Sampler<'_> {
        Sampler::Walk(self.source.walk(self.labels_for(lens)))
    }
}
