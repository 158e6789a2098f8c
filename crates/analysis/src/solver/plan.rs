//! Several waits in turn, each under its own inputs, as one walk.

use super::chain::{Exact, TooBig};
use super::source::AnyWalk;
use super::switching::{canonical_in_all, lumped_alike, reshaped_table};
use super::tally::{Haul, Tally};
use super::walk::{Dropping, Size, Walk};
use crate::{Error, Model};
use fairdraw::reduce::Lumped;
use fairdraw::{Amount, Dice, Gift};
use fairdraw_spec::Player;
use fairdraw_spec::question::Stretch;

/// Gives label 1 when its last goal is met, and then starts again.
pub struct Plan<W> {
    /// One for each goal, or one for all. They share their states.
    walks: Vec<W>,
    /// Each with the number of its counters.
    goals: Vec<(Tally, usize)>,
}

impl<W: Walk> Plan<W> {
    pub fn new(walks: Vec<W>, goals: Vec<Tally>) -> Self {
        let counted = |goal: Tally| {
            let counters = goal.goals();
            (goal, counters)
        };
        Self { walks, goals: goals.into_iter().map(counted).collect() }
    }

    /// Those of this stretch and the later ones.
    fn walks_from(&self, stretch: usize) -> &[W] {
        &self.walks[stretch.min(self.walks.len() - 1)..]
    }
}

impl Plan<Lumped> {
    pub fn of_lumped(rules: Vec<Lumped>, goals: Vec<Tally>) -> Box<dyn AnyWalk> {
        if rules[0].cursor().is_some() {
            return Box::new(Plan::new(rules.into_iter().map(Dropping).collect(), goals));
        }
        Box::new(Self::new(rules, goals))
    }
}

impl<W: Walk> Walk for Plan<W> {
    /// The stretch under way, what it has found, and the rule's state.
    type State = (usize, Haul, W::State);
    const MAKES_DROPS: bool = W::MAKES_DROPS;

    fn start(&self) -> Self::State {
        (0, Haul::default(), self.walks[0].start())
    }

    fn step(&self, whole: &mut Self::State, dice: &mut impl Dice) -> Gift {
        let (stretch, haul, state) = whole;
        let (goal, counters) = &self.goals[*stretch];
        let gift = self.walks_from(*stretch)[0].step(state, dice);
        goal.add(haul, gift.label, gift.amount.settle(dice));
        if gift.ends {
            goal.end(haul);
            if haul.full() == *counters {
                *stretch += 1;
                *haul = Haul::default();
            }
        }
        let is_done = *stretch == self.goals.len();
        if is_done {
            *whole = self.start();
        }
        Gift { item: 0, label: is_done.into(), amount: Amount::of(1), ends: gift.ends }
    }

    /// States are alike only if they are so under every stretch to come.
    fn canonical(&self, (stretch, _, state): &mut Self::State) {
        canonical_in_all(self.walks_from(*stretch), state);
    }

    fn size(&self) -> Size {
        // It may be over before the rule has been through all of its states.
        Size { states: 0.0, ..self.walks[0].size() }
    }

    fn copy((stretch, haul, state): &Self::State, into: &mut Self::State) {
        into.0 = *stretch;
        into.1.clone_from(haul);
        W::copy(state, &mut into.2);
    }

    fn is_cut(&self) -> bool {
        self.walks[0].is_cut()
    }

    fn is_hashed_whole(&self) -> bool {
        self.walks[0].is_hashed_whole()
    }
}

impl Model {
    /// The player under each stretch's inputs. Empty if none sets any.
    pub(crate) fn players_for(&self, stretches: &[Stretch]) -> Result<Vec<Player>, Error> {
        if stretches.iter().all(|stretch| stretch.inputs.is_empty()) {
            return Ok(Vec::new());
        }
        let mut players = Vec::new();
        for Stretch { inputs, .. } in stretches {
            if self.player.is_some() || !inputs.is_empty() {
                players.push(self.player_at(inputs.clone())?);
            }
        }
        if let Some(table) = reshaped_table(&players) {
            return Err(Error::new(format!(
                "the table {table:?} holds different things from one stretch to the next, which a plan \
                 cannot follow; ask about each stretch by itself"
            )));
        }
        Ok(players)
    }

    /// The walk that gives label 1 when the last stretch ends.
    pub(crate) fn plan(&self, stretches: &[Stretch]) -> Exact<Box<dyn AnyWalk + '_>> {
        let players = self.players_for(stretches).map_err(|_| TooBig)?;
        let mut members = Vec::new();
        let mut spans = Vec::new();
        for (place, Stretch { until, .. }) in stretches.iter().enumerate() {
            let before = members.len();
            members.extend(match players.get(place) {
                Some(player) if until.members.is_none() => {
                    self.with_player(player).members(until)?
                }
                _ => self.members(until)?,
            });
            spans.push(before..members.len());
        }
        let tally =
            Tally::new(self, &Vec::from_iter(members.iter().map(|(set, times)| (set, *times))))?;
        let goals = spans.into_iter().map(|span| tally.only(span)).collect();
        let labels = self.labels_for(&tally.lens());
        if players.is_empty() {
            return Ok(self.source.plan(labels, goals));
        }
        Ok(Plan::of_lumped(lumped_alike(&players, &labels)?, goals))
    }
}
