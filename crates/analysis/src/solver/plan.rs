//! Several waits in turn, each under its own inputs, as one walk.

use super::chain::{Exact, TooBig};
use super::source::AnyWalk;
use super::tally::{Haul, Tally};
use super::walk::{Dropping, Size, Walk};
use crate::{Error, Model};
use fairdraw::reduce::{Labels, Lumped};
use fairdraw::{Amount, Dice, Gift, Node, Setting, Step, Table};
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
        let mut rewritten = self.walks_from(*stretch).iter().map(|walk| {
            let mut copy = state.clone();
            walk.canonical(&mut copy);
            copy
        });
        if let Some(first) = rewritten.next()
            && rewritten.all(|other| other == first)
        {
            *state = first;
        }
    }

    fn size(&self) -> Size {
        // It may be over before the rule has been through all of its states.
        Size { states: 0.0, ..self.walks[0].size() }
    }

    fn is_cut(&self) -> bool {
        self.walks[0].is_cut()
    }
}

fn is_stateless<T>(table: &Table<T>) -> bool {
    matches!(table, Table::Weighted(_))
}

/// Each table of the first player, beside the same table of each of the others.
fn counterparts(players: &[Player]) -> impl Iterator<Item = (&Node<String>, &Node<String>)> {
    players[1..].iter().flat_map(|other| players[0].rule().nodes().iter().zip(other.rule().nodes()))
}

/// Whether a state of one is a state of the other.
fn share_states(a: &Lumped, b: &Lumped) -> bool {
    let mut tables = a.tables.iter().zip(&b.tables);
    a.sources == b.sources
        && a.start == b.start
        && tables.all(|(a, b)| is_stateless(a) || a.items().len() == b.items().len())
}

impl Model {
    /// The player under each stretch's inputs. Empty if none sets any.
    pub(crate) fn players_for(&self, stretches: &[Stretch]) -> Result<Vec<Player>, Error> {
        let Some(input) = stretches.iter().find_map(|stretch| stretch.inputs.keys().next()) else {
            return Ok(Vec::new());
        };
        let Some(player) = &self.player else {
            return Err(Error::new(format!("there is no input {input:?}; this model has none")));
        };
        let mut players = Vec::new();
        for Stretch { inputs, .. } in stretches {
            let mut player = player.clone();
            let set = player.add_setting(&Setting { inputs: inputs.clone(), ..Setting::default() });
            set.map_err(|error| Error::new(error.message))?;
            players.push(player);
        }
        if let Some((table, _)) = counterparts(&players).find(|(a, b)| !a.can_use_state_of(b)) {
            return Err(Error::new(format!(
                "the table {:?} holds different things from one stretch to the next, which a plan \
                 cannot follow; ask about each stretch by itself",
                table.name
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

        // What a table may forget depends on its numbers, so it forgets less where those change.
        let is_steady =
            counterparts(&players).all(|(a, b)| is_stateless(&a.table) || a.is_same_as(b));
        for lump in [is_steady && labels.lump, false] {
            let labels =
                Labels { lump, cut_tails: is_steady && labels.cut_tails, ..labels.clone() };
            let lumped = |player: &Player| player.rule().lumped(players[0].state(), &labels);
            let rules: Vec<Lumped> = players.iter().filter_map(lumped).collect();
            if rules.iter().all(|rule| share_states(&rules[0], rule)) {
                return Ok(Plan::of_lumped(rules, goals));
            }
        }
        Err(TooBig)
    }
}
