use super::chain::{Chain, Exact};
use super::source::{Sampler, Source, Started};
use super::{Budget, Cache, Per, Shortcut, Situation, chosen_drop, exact, sampled};
use fairdraw::reduce::{Hints, Labels, Lumped};
use fairdraw::{LinkedDrop, Named, Randomizer, Step};
use fairdraw_spec::question::Names;
use fairdraw_spec::{Error, Player, Spec};
use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

/// A chain of up to so many states, over up to so many items, costs more to reduce than that saves.
const SMALL_CHAIN_STATES: usize = 200;
const SMALL_CHAIN_ITEMS: usize = 1000;

/// The names that a question tells apart, each with its label, in order. Any other name has label 0.
pub(crate) type Labelling = Vec<(usize, u32)>;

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
    chains: Cache<(Labelling, bool), Exact<Arc<Chain>>>,
    pub(crate) exact: exact::Caches,
    pub(crate) sampled: sampled::Caches,
    /// What a layer above keeps with the model.
    attachment: OnceLock<Box<dyn Any + Send + Sync>>,
    lumped_rules: Cache<Labelling, Option<Arc<Lumped>>>,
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
        Self::of_player(spec.name(), &situation.player(spec)?, situation.drop.as_deref(), budget)
    }

    /// A spec as one player has it now, with one of its drops as the unit if `drop` names it.
    pub fn of_player(
        name: &str,
        player: &Player,
        drop: Option<&str>,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let drop = chosen_drop(player, drop)?;
        let drop = drop.map(|place| (place, player.rule().drops()[place].clone()));
        Ok(Self::build(name, Started::of(player), drop, budget))
    }

    /// The same rule, with another budget.
    #[must_use]
    pub fn with_budget(&self, budget: &Budget) -> Self {
        Self::build(&self.name, self.source.clone(), self.drop.clone(), budget)
    }

    fn build(
        name: &str,
        source: Arc<dyn Source>,
        drop: Option<(usize, LinkedDrop)>,
        budget: &Budget,
    ) -> Self {
        let names = source.names();
        let hints = source.hints();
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
            budget: budget.unspent(),
            // What is typed, and what is remembered, is per draw.
            hints: if drop.is_some() { Hints::default() } else { hints },
            drop,
            symmetry,
            class_of,
            small: OnceLock::new(),
            chains: Cache::default(),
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

    /// The names of a player's drops, but for the one that is the unit.
    pub(crate) fn other_drops(&self, player: &Player) -> Vec<String> {
        let unit = self.drop.as_ref().map(|(_, drop)| &drop.name);
        let names = player.rule().drops().iter().map(|drop| &drop.name);
        names.filter(|&name| Some(name) != unit).cloned().collect()
    }

    /// A value that lives as long as the model, for a layer above to keep its caches in.
    pub(crate) fn attachment<T: Any + Default + Send + Sync>(&self) -> &T {
        let attached = self.attachment.get_or_init(|| Box::new(T::default()));
        attached.downcast_ref().expect("only the audits attach anything")
    }

    /// The rolls in one unit.
    pub(crate) fn rolls(&self) -> u64 {
        self.drop.as_ref().map_or(1, |(_, drop)| drop.rolls.iter().map(|(_, times)| times).sum())
    }

    /// The labelling in which set number n has bit n.
    pub(crate) fn bits(&self, sets: &[&[usize]]) -> Labelling {
        let mut labelling = BTreeMap::new();
        for (bit, set) in sets.iter().enumerate() {
            for &name in set.iter() {
                *labelling.entry(name).or_insert(0) |= 1 << bit;
            }
        }
        labelling.into_iter().collect()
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
            if !self.budget.takes(Shortcut::SmallChain) || self.item_count() > SMALL_CHAIN_ITEMS {
                return None;
            }
            let labels = self.labels(&self.identity());
            let chain = self.source.explore(&labels, SMALL_CHAIN_STATES, &self.budget.part(0.004));
            chain.ok().map(|chain| Arc::new(Chain::new(chain.graph, chain.cut, &self.budget)))
        };
        self.small.get_or_init(explore).as_ref()
    }

    /// The chain whose step is one roll.
    pub(crate) fn roll_chain(&self, labelling: &[(usize, u32)]) -> Exact<Arc<Chain>> {
        let labelling = self.canonical(labelling);
        self.chains.get((labelling.clone(), false), || {
            let labels = self.labels(&labelling);
            let has_no_symmetry = self.symmetry.len() == self.item_count();
            let names_no_table = labelling.iter().all(|&(name, _)| name < self.item_count());
            if has_no_symmetry
                && names_no_table
                && let Some(whole) = self.small_chain()
                && whole.graph.len() > 1
            {
                return Ok(whole.relabelled(|item| labels.of[item as usize]).into());
            }
            self.source.explore(&labels, self.budget.states(), &self.budget).map(Arc::new)
        })
    }

    /// The chain whose step is one draw or drop. For drops, the labels are sets of bits.
    pub(crate) fn chain(&self, labelling: &[(usize, u32)]) -> Exact<Arc<Chain>> {
        match self.rolls() {
            1 => self.roll_chain(labelling),
            rolls => {
                let grouped = || self.roll_chain(labelling)?.grouped(rolls).map(Arc::new);
                self.chains.get((self.canonical(labelling), true), grouped)
            }
        }
    }

    pub(crate) fn sampler(&self, labelling: &[(usize, u32)]) -> Sampler<'_> {
        Sampler::new(&*self.source, self.labels(labelling))
    }

    /// Starts games whose rolls are positions in the items.
    pub(crate) fn item_sampler(&self) -> Sampler<'_> {
        match self.drop {
            Some(_) => self.sampler(&self.identity()),
            None => Sampler::Items(&*self.source),
        }
    }
}
