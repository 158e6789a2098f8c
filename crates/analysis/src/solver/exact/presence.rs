//! Which items can come at all. One that comes only as a game starts has a long-run rate of 0 too.

use super::table_rates;
use crate::solver::chain::Exact;
use crate::{Budget, Model, Shortcut};
use fairdraw::reduce::{Lumped, Target};
use fairdraw::{Step, Table, TableState};

/// What one table, or a way through several, says of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    Never,
    /// It may come while a game starts, or nothing is known.
    Perhaps,
    KeepsComing,
}

/// For each entry of one table, if that table is drawn from for ever.
pub fn table_presence<T>(table: &Table<T>, state: &TableState, budget: &Budget) -> Vec<Presence> {
    let sure = |comes: bool| if comes { Presence::KeepsComing } else { Presence::Never };
    if let Some(comes) = table.hints(state).comes {
        return comes.into_iter().map(sure).collect();
    }
    match table_rates(table, state, budget) {
        Ok(rates) => {
            let presence = |(&rate, &possible): (&f64, &bool)| {
                if possible && rate == 0.0 { Presence::Perhaps } else { sure(possible) }
            };
            rates.rates.iter().zip(&rates.possible).map(presence).collect()
        }
        Err(_) => vec![Presence::Perhaps; table.items().len()],
    }
}

/// For each label below `labels`. A way is as sure as its least sure step, and a label as its best way.
fn flow(lumped: &Lumped, labels: usize, budget: &Budget) -> Vec<Presence> {
    let mut found = vec![Presence::Never; labels + lumped.tables.len()];
    let send = |found: &mut [Presence], to: Target, presence: Presence| {
        let place = to.table.map_or(to.label as usize, |table| labels + table);
        found[place] = found[place].max(presence);
    };
    for &(root, _) in lumped.rolls.iter() {
        send(&mut found, root, Presence::KeepsComing);
    }
    for (number, (table, state)) in lumped.tables.iter().zip(&lumped.start).enumerate().rev() {
        let visits = found[labels + number];
        if visits > Presence::Never {
            for (&to, own) in table.items().iter().zip(table_presence(table, state, budget)) {
                send(&mut found, to, visits.min(own));
            }
        }
    }
    found.truncate(labels);
    found
}

impl Model {
    /// Whether an item can come at all, if only as a game starts.
    pub(crate) fn can_come(&self, item: usize) -> Exact<bool> {
        if let Some(Ok(known)) = self.exact.rates.get()
            && known.rates[item] > 0.0
        {
            return Ok(true);
        }
        let items = self.names.items().len();
        let by_tables = || match self.source.lumped(&self.labels(&self.identity())) {
            Some(lumped) if self.budget.takes(Shortcut::TableByTable) => {
                flow(&lumped, items, &self.budget)
            }
            _ => vec![Presence::Perhaps; items],
        };
        match self.exact.presence.get_or_init(by_tables)[item] {
            Presence::Never => Ok(false),
            Presence::KeepsComing => Ok(true),
            Presence::Perhaps => match self.roll_chain(&[(item, 1)]) {
                Ok(chain) => Ok(chain.graph.edges().any(|(_, edge)| edge.label == 1)),
                Err(_) if self.has_been_seen(item) => Ok(true),
                Err(too_big) => Err(too_big),
            },
        }
    }
}
