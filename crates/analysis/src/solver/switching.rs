//! One rule under several settings of its inputs, with one state that goes on through them all.

use super::Cache;
use super::chain::{Chain, Exact, Fold, TooBig, explore};
use super::walk::{Dropping, Size, Walk};
use crate::{Budget, Error, Model};
use fairdraw::reduce::{Labels, Lumped};
use fairdraw::{Dice, Gift, Node, Setting, Step, Table};
use fairdraw_spec::Player;
use std::collections::BTreeMap;

fn is_stateless<T>(table: &Table<T>) -> bool {
    matches!(table, Table::Weighted(_))
}

/// Each table of the first player, beside the same table of each of the others.
fn counterparts(players: &[Player]) -> impl Iterator<Item = (&Node<String>, &Node<String>)> {
    players[1..].iter().flat_map(|other| players[0].rule().nodes().iter().zip(other.rule().nodes()))
}

/// The name of a table whose state cannot go on as it is from one of these players to another.
pub fn reshaped_table(players: &[Player]) -> Option<&str> {
    counterparts(players).find(|(a, b)| !a.can_use_state_of(b)).map(|(table, _)| &*table.name)
}

/// Whether a state of one is a state of the other.
fn share_states(a: &Lumped, b: &Lumped) -> bool {
    let mut tables = a.tables.iter().zip(&b.tables);
    a.sources == b.sources
        && a.start == b.start
        && tables.all(|(a, b)| is_stateless(a) || a.items().len() == b.items().len())
}

/// Each player's rule, lumped no further than lets them all share their states.
pub fn lumped_alike(players: &[Player], labels: &Labels) -> Exact<Vec<Lumped>> {
    // What a table may forget depends on its numbers, so it forgets less where those change.
    let is_steady = counterparts(players).all(|(a, b)| is_stateless(&a.table) || a.is_same_as(b));
    for lump in [is_steady && labels.lump, false] {
        let labels = Labels { lump, cut_tails: is_steady && labels.cut_tails, ..labels.clone() };
        let lumped = |player: &Player| player.rule().lumped(players[0].state(), &labels);
        let rules: Vec<Lumped> = players.iter().filter_map(lumped).collect();
        if rules.iter().all(|rule| share_states(&rules[0], rule)) {
            return Ok(rules);
        }
    }
    Err(TooBig)
}

/// States are alike only if they are so under every one of `walks`.
pub fn canonical_in_all<W: Walk>(walks: &[W], state: &mut W::State) {
    if let [only] = walks {
        return only.canonical(state);
    }
    let mut rewritten = walks.iter().map(|walk| {
        let mut copy = state.clone();
        walk.canonical(&mut copy);
        copy
    });
    if let Some(first) = rewritten.next()
        && first != *state
        && rewritten.all(|other| other == first)
    {
        *state = first;
    }
}

/// Picks one of its walks for each unit, in a step of its own whose label says which.
struct Switching<W: Walk> {
    walks: Vec<W>,
    /// Whether each roll of a drop is a unit.
    is_per_roll: bool,
    canonical: Cache<W::State, W::State>,
}

impl<W: Walk> Walk for Switching<W> {
    type State = (Option<usize>, W::State);
    const MAKES_DROPS: bool = true;

    fn start(&self) -> Self::State {
        (None, self.walks[0].start())
    }

    fn step(&self, (picked, state): &mut Self::State, dice: &mut impl Dice) -> Gift {
        let Some(walk) = *picked else {
            let label = *picked.insert(dice.index(self.walks.len())) as u32;
            return Gift { label, ..Gift::NOTHING };
        };
        let gift = self.walks[walk].step(state, dice);
        let ends = gift.ends || self.is_per_roll;
        picked.take_if(|_| ends);
        Gift { ends, ..gift }
    }

    fn canonical(&self, (_, state): &mut Self::State) {
        *state = self.canonical.get(state.clone(), || {
            let mut state = state.clone();
            canonical_in_all(&self.walks, &mut state);
            state
        });
    }

    fn size(&self) -> Size {
        self.walks[0].size()
    }

    fn is_cut(&self) -> bool {
        self.walks[0].is_cut()
    }
}

/// Folds a [`Switching`] walk's unit as `fold` would, and keeps which setting it was made under.
struct WithSetting<'a, F> {
    fold: &'a F,
    settings: u32,
}

impl<F: Fold> Fold for WithSetting<'_, F> {
    type Memory = (Option<u32>, F::Memory);

    fn ways(&self, gift: Gift) -> usize {
        self.fold.ways(gift)
    }

    fn add(
        &self,
        (setting, memory): Self::Memory,
        gift: Gift,
        mut next: impl FnMut(Self::Memory, f64),
    ) {
        match setting {
            None => next((Some(gift.label), memory), 1.0),
            Some(_) => {
                self.fold.add(memory, gift, |memory, chance| next((setting, memory), chance))
            }
        }
    }

    fn label(&self, (setting, memory): Self::Memory) -> Exact<u32> {
        let label = self.fold.label(memory)?.checked_mul(self.settings);
        label.and_then(|label| label.checked_add(setting?)).ok_or(TooBig)
    }
}

/// The chain in which each unit is made under one of the players' settings, all equally likely. A
/// label is `fold`'s times the number of settings, plus the setting's place.
pub fn switched(
    players: &[Player],
    labels: &Labels,
    fold: &impl Fold,
    is_per_roll: bool,
    budget: &Budget,
) -> Exact<Chain> {
    fn steps<W: Walk>(walks: Vec<W>, is_per_roll: bool, budget: &Budget) -> Exact<Chain> {
        explore(
            &Switching { walks, is_per_roll, canonical: Cache::default() },
            budget.states(),
            budget,
        )
    }
    let rules = lumped_alike(players, labels)?;
    let steps = match rules[0].cursor() {
        Some(_) => steps(rules.into_iter().map(Dropping).collect(), is_per_roll, budget),
        None => steps(rules, is_per_roll, budget),
    };
    steps?.folded(&WithSetting { fold, settings: players.len() as u32 })
}

impl Model {
    /// The names of its inputs.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = String> {
        self.player.iter().flat_map(|player| player.rule().setting().inputs.keys().cloned())
    }

    /// Its player, with some inputs set.
    pub(crate) fn player_at(&self, inputs: BTreeMap<String, i64>) -> Result<Player, Error> {
        let Some(mut player) = self.player.clone() else {
            let input = inputs.into_keys().next().unwrap_or_default();
            return Err(Error::new(format!("there is no input {input:?}; this model has none")));
        };
        let set = player.add_setting(&Setting { inputs, ..Setting::default() });
        set.map_err(|error| Error::new(error.message))?;
        Ok(player)
    }
}
