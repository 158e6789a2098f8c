use crate::solver::chain::{Chain, Exact};
use crate::solver::source::{Sampler, Source, Started};
use crate::{Approach, Shortcut};
use fairdraw::reduce::{Hints, Marks, Merged};
use fairdraw::{LinkedDrop, Named, Randomizer, Setting, Step};
use fairdraw_spec::question::{Claim, Names};
use fairdraw_spec::text::advice;
use fairdraw_spec::{Error, Player, Spec};
use std::any::Any;
use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// A cache is emptied when it holds this many, so that memory stays bounded.
const MAX_CACHED: usize = 512;

/// The names that a question tells apart, each with its mark, in order. Any other name has mark 0.
pub(crate) type View = Vec<(usize, u32)>;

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
    pub(crate) approach: Approach,
    /// The drop that is the unit, and its position among the tree's.
    pub(crate) drop: Option<(usize, LinkedDrop)>,
    pub(crate) hints: Hints,
    /// The items in each set of twins.
    pub(crate) twins: Vec<Vec<usize>>,
    twin_set: Vec<usize>,
    small: OnceLock<Option<Arc<Chain>>>,
    chains: Cache<(View, bool), Exact<Arc<Chain>>>,
    pub(crate) exact: crate::solver::exact::Caches,
    pub(crate) samples: Cache<
        (fairdraw_spec::question::Quantity, usize),
        Option<Arc<crate::solver::sampled::Samples>>,
    >,
    pub(crate) warm_ups: Cache<View, Option<usize>>,
    /// What a layer above keeps with the model.
    attachment: OnceLock<Box<dyn Any + Send + Sync>>,
    merges: Cache<View, Option<Arc<Merged>>>,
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
        let (rule, state) = (randomizer.rule().clone(), randomizer.state().clone());
        let names = Names::new(rule.items(), rule.groups());
        let source = Arc::new(Started { rule, state });
        Self::build("this randomizer", names, source, None, Approach::default())
    }

    fn build(
        name: &str,
        names: Names,
        source: Arc<dyn Source>,
        drop: Option<(usize, LinkedDrop)>,
        approach: Approach,
    ) -> Self {
        let hints = source.hints();
        let twin_set: Vec<usize> = match &hints.twins {
            Some(twins) if approach.takes(Shortcut::Symmetry) => {
                twins.iter().map(|&set| set as usize).collect()
            }
            _ => (0..names.items().len()).collect(),
        };
        let mut twins = vec![Vec::new(); twin_set.iter().max().map_or(0, |last| last + 1)];
        twin_set.iter().enumerate().for_each(|(item, &set)| twins[set].push(item));
        Self {
            name: name.into(),
            names,
            source,
            approach,
            // What is typed, and what is remembered, is per draw.
            hints: if drop.is_some() { Hints::default() } else { hints },
            drop,
            twins,
            twin_set,
            small: OnceLock::new(),
            chains: Cache::default(),
            exact: Default::default(),
            samples: Cache::default(),
            warm_ups: Cache::default(),
            attachment: OnceLock::new(),
            merges: Cache::default(),
        }
    }

    /// The same rule, with another budget or other shortcuts.
    #[must_use]
    pub fn with_approach(&self, approach: Approach) -> Self {
        Self::build(
            &self.name,
            self.names.clone(),
            self.source.clone(),
            self.drop.clone(),
            approach,
        )
    }

    /// A spec from its start. A spec with only one drop and no top table is asked per drop.
    pub fn of_spec(spec: &Spec) -> Result<Self, Error> {
        Self::of_player(spec.name(), &spec.randomizer(0), None)
    }

    /// A spec as one player has it now, with one of its drops as the unit if `drop` names it.
    pub fn of_player(name: &str, player: &Player, drop: Option<&str>) -> Result<Self, Error> {
        let drop = chosen_drop(player, drop)?.map(|n| (n, player.rule().drops()[n].clone()));
        let (rule, state) = (player.rule().clone(), player.state().clone());
        let names = Names::new(rule.items(), rule.groups());
        Ok(Self::build(name, names, Arc::new(Started { rule, state }), drop, Approach::default()))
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

    /// "draw", or "drop".
    pub fn unit(&self) -> &'static str {
        if self.drop.is_some() { "drop" } else { "draw" }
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

    /// The view in which set number n has bit n.
    pub(crate) fn bits(&self, sets: &[&[usize]]) -> View {
        let mut view = BTreeMap::new();
        for (bit, set) in sets.iter().enumerate() {
            set.iter().for_each(|&name| *view.entry(name).or_insert(0) |= 1 << bit);
        }
        view.into_iter().collect()
    }

    /// The view in which each item's mark is its position.
    pub(crate) fn identity(&self) -> View {
        (0..self.names.items().len()).map(|item| (item, item as u32)).collect()
    }

    pub(crate) fn marks(&self, view: &[(usize, u32)]) -> Marks {
        let mut marks = vec![0; self.names.all().len()];
        view.iter().for_each(|&(name, mark)| marks[name] = mark);
        Marks { drop: self.drop.as_ref().map(|(number, _)| *number), ..self.approach.marks(marks) }
    }

    /// Moves the marks to the first of each set of twins, so that like questions share one chain.
    pub(crate) fn canonical(&self, view: &[(usize, u32)]) -> View {
        let (mut canonical, mut by_set) = (View::new(), BTreeMap::<usize, Vec<u32>>::new());
        for &(name, mark) in view.iter().filter(|&&(_, mark)| mark != 0) {
            match self.twin_set.get(name) {
                Some(&set) => by_set.entry(set).or_default().push(mark),
                None => canonical.push((name, mark)),
            }
        }
        for (set, mut marks) in by_set {
            marks.sort_unstable();
            canonical.extend(self.twins[set].iter().copied().zip(marks));
        }
        canonical.sort_unstable();
        canonical
    }

    /// The rule cut down to a view, or to one just like it.
    pub(crate) fn merged(&self, view: &[(usize, u32)]) -> Option<Arc<Merged>> {
        let view = self.canonical(view);
        self.merges.get(view.clone(), || {
            crate::solver::effort::spend(20 * self.names.all().len());
            self.source.merged(&self.marks(&view)).map(Arc::new)
        })
    }

    /// The chain that draws the items themselves, if it is tiny.
    pub(crate) fn small_chain(&self) -> Option<&Arc<Chain>> {
        // So small that reducing it would cost more than it saves.
        const STATES: usize = 200;
        let explore = || {
            let marks = self.marks(&self.identity());
            let chain = self.source.explore(&marks, STATES, self.approach.part(0.004)).ok()?;
            Some(Arc::new(Chain::new(chain.graph, chain.cut, self.approach)))
        };
        let is_tried =
            self.approach.takes(Shortcut::SmallChain) && self.names.items().len() <= 1000;
        self.small.get_or_init(|| is_tried.then(explore).flatten()).as_ref()
    }

    /// The chain whose step is one roll.
    pub(crate) fn roll_chain(&self, view: &[(usize, u32)]) -> Exact<Arc<Chain>> {
        let view = self.canonical(view);
        self.chains.get((view.clone(), false), || {
            let (marks, items) = (self.marks(&view), self.names.items().len());
            match self.small_chain().filter(|_| view.iter().all(|&(name, _)| name < items)) {
                Some(whole) if whole.graph.len() > 1 && self.twins.len() == items => {
                    Ok(whole.remarked(|item| marks.of[item as usize]).into())
                }
                _ => {
                    self.source.explore(&marks, self.approach.states(), self.approach).map(Arc::new)
                }
            }
        })
    }

    /// The chain whose step is one draw or drop. For drops, the marks are sets of bits.
    pub(crate) fn chain(&self, view: &[(usize, u32)]) -> Exact<Arc<Chain>> {
        match self.rolls() {
            1 => self.roll_chain(view),
            rolls => {
                let grouped = || self.roll_chain(view)?.grouped(rolls).map(Arc::new);
                self.chains.get((self.canonical(view), true), grouped)
            }
        }
    }

    pub(crate) fn sampler(&self, view: &[(usize, u32)]) -> Sampler<'_> {
        Sampler::new(&*self.source, self.marks(view))
    }
}

/// The models that a spec's claims speak of: one for each unit, made when it is first needed.
pub(crate) struct Units<'a> {
    name: &'a str,
    pub player: Player,
    usual: Option<&'a str>,
    models: HashMap<Option<String>, Model>,
}

impl<'a> Units<'a> {
    /// `usual` is the drop for claims that name none.
    pub fn new(spec: &'a Spec, setting: &Setting, usual: Option<&'a str>) -> Result<Self, Error> {
        Ok(Self {
            name: spec.name(),
            player: spec.player(setting, 0)?,
            usual,
            models: HashMap::new(),
        })
    }

    pub fn model(&mut self, claim: &Claim) -> Result<&Model, Error> {
        let unit = claim.drop.as_deref().or(self.usual);
        let model = match self.models.entry(unit.map(Into::into)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(Model::of_player(self.name, &self.player, unit)?),
        };
        model.check_unit(&claim.question).map(|()| &*model)
    }
}

/// The position of the drop that `name` picks, or that a spec with no top table implies.
pub fn chosen_drop(player: &Player, name: Option<&str>) -> Result<Option<usize>, Error> {
    let (tree, mut names) = (player.rule(), player.rule().drops().iter().map(|drop| &drop.name));
    match name {
        None if tree.has_top() => Ok(None),
        None if names.len() == 1 => Ok(Some(0)),
        None => {
            Err(Error::new(format!("this spec has only drops, so name one; {}", advice("", names))))
        }
        Some(name) => {
            let unknown = format!("there is no drop {name:?}; {}", advice(name, names.clone()));
            names.position(|known| known == name).map(Some).ok_or(Error::new(unknown))
        }
    }
}

/// The names of the drops that are not the unit of `model`.
pub(crate) fn other_drops(player: &Player, model: &Model) -> Vec<String> {
    let unit = model.drop.as_ref().map(|(_, drop)| &drop.name);
    let names = player.rule().drops().iter().map(|drop| &drop.name);
    names.filter(|&name| Some(name) != unit).cloned().collect()
}

/// Values that are costly to work out. The lock is not held meanwhile.
pub(crate) struct Cache<K, V>(Mutex<HashMap<K, V>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    fn lock(&self) -> MutexGuard<'_, HashMap<K, V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, key: K, work_out: impl FnOnce() -> V) -> V {
        if let Some(value) = self.lock().get(&key) {
            return value.clone();
        }
        let (value, mut values) = (work_out(), self.lock());
        if values.len() >= MAX_CACHED {
            values.clear();
        }
        values.insert(key, value.clone());
        value
    }
}
