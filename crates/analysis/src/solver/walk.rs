//! Rules as the solver sees them: each step gives a label.

use fairdraw::reduce::{Hints, Lumped};
use fairdraw::{Cursor, Dice, Gift, Step, Table, TableState};
use std::collections::BTreeSet;
use std::hash::Hash;

/// A rule that draws labels.
pub trait Walk: Send + Sync {
    type State: Clone + Eq + Hash + Send + Sync;

    /// Whether a step is one roll of a drop. If not, it is a whole draw.
    const MAKES_DROPS: bool;

    fn start(&self) -> Self::State;
    fn step(&self, state: &mut Self::State, dice: &mut impl Dice) -> Gift;
    fn canonical(&self, state: &mut Self::State);
    fn size(&self) -> Size;

    /// As `clone_from`, which a tuple does not pass on to its parts.
    fn copy(state: &Self::State, into: &mut Self::State) {
        into.clone_from(state);
    }

    fn is_cut(&self) -> bool {
        false
    }

    /// Whether different states are sure to hash different bytes. A game's own step need not.
    fn is_hashed_whole(&self) -> bool {
        false
    }
}

/// What is known of the work of exploring a walk.
#[derive(Clone, Copy, Default)]
pub struct Size {
    /// At least this many can be reached.
    pub states: f64,
    /// As in [`Hints`].
    pub cost: usize,
}

impl Size {
    fn of(lumped: &Lumped) -> Self {
        let tables = lumped.tables.iter().zip(&lumped.start);
        let hints: Vec<Hints> = tables.map(|(table, state)| table.hints(state)).collect();
        // A table that is never drawn from stays in one state, so only the top ones count for sure.
        let mut tops = vec![lumped.root];
        if let fairdraw::Link::Drop(drop) = lumped.root.next {
            let rolls = lumped.drops.all[drop as usize].rolls.iter();
            tops = rolls.filter(|roll| roll.upgrade().is_none()).map(|roll| roll.target).collect();
        }
        let tops = tops.iter().filter_map(|target| target.table());
        let states = |top: usize| match &lumped.tables[top] {
            // The tables under plain weights move on in any order, so their states multiply.
            Table::Weighted(table) => {
                let drawn =
                    table.items().iter().zip(table.odds(&())).filter(|&(_, share)| share > 0.0);
                let below = BTreeSet::from_iter(drawn.filter_map(|(target, _)| target.table()));
                below.into_iter().map(|table| hints[table].states.max(1.0)).product()
            }
            _ => hints[top].states,
        };
        Self {
            states: tops.map(states).fold(0.0, f64::max),
            cost: hints.iter().map(|hints| hints.cost).fold(0, usize::max),
        }
    }
}

/// For one that makes plain draws.
impl Walk for Lumped {
    type State = Vec<TableState>;
    const MAKES_DROPS: bool = false;

    fn start(&self) -> Self::State {
        self.start.clone()
    }

    #[inline]
    fn step(&self, states: &mut Self::State, dice: &mut impl Dice) -> Gift {
        Gift::draw(self.draw(states, dice))
    }

    fn canonical(&self, states: &mut Self::State) {
        for (table, state) in self.tables.iter().zip(states) {
            table.canonical(state);
        }
    }

    fn size(&self) -> Size {
        Size::of(self)
    }

    fn is_cut(&self) -> bool {
        Lumped::is_cut(self)
    }

    fn is_hashed_whole(&self) -> bool {
        !self.tables.iter().any(|table| matches!(table, Table::Custom(_)))
    }
}

/// A lumped rule that makes a drop.
pub struct Dropping(pub Lumped);

impl Walk for Dropping {
    type State = (Cursor, Vec<TableState>);
    const MAKES_DROPS: bool = true;

    fn start(&self) -> Self::State {
        (self.0.cursor().expect("it makes a drop"), self.0.start.clone())
    }

    #[inline]
    fn step(&self, (cursor, states): &mut Self::State, dice: &mut impl Dice) -> Gift {
        self.0.roll(cursor, states, dice)
    }

    fn canonical(&self, (cursor, states): &mut Self::State) {
        self.0.canonical_cursor(cursor);
        Walk::canonical(&self.0, states);
    }

    fn size(&self) -> Size {
        Size::of(&self.0)
    }

    fn copy((cursor, states): &Self::State, into: &mut Self::State) {
        into.0.clone_from(cursor);
        into.1.clone_from(states);
    }

    fn is_cut(&self) -> bool {
        self.0.is_cut()
    }

    fn is_hashed_whole(&self) -> bool {
        self.0.is_hashed_whole()
    }
}

/// A rule with no reduction, from a given state, with a label for each item.
pub struct Labelled<'a, S: Step> {
    pub rule: &'a S,
    pub state: &'a S::State,
    pub labels: Vec<u32>,
}

impl<S: Step<State: Send + Sync> + Sync> Walk for Labelled<'_, S> {
    type State = S::State;
    const MAKES_DROPS: bool = false;

    fn start(&self) -> S::State {
        self.state.clone()
    }

    #[inline]
    fn step(&self, state: &mut S::State, dice: &mut impl Dice) -> Gift {
        Gift::draw(self.labels[self.rule.step(state, dice)])
    }

    fn canonical(&self, state: &mut S::State) {
        self.rule.canonical(state);
    }

    fn size(&self) -> Size {
        let Hints { states, cost, .. } = self.rule.hints(self.state);
        Size { states, cost }
    }
}
