//! Which items can come at all. One that comes only as a game starts has a long-run rate of 0 too.

use super::table_rates;
use crate::solver::chain::Exact;
use crate::{Budget, Model, Shortcut};
use fairdraw::reduce::{Merged, Outcome};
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
            let presence = |(&rate, &possible): (&f64, &bool)| match possible && rate == 0.0 {
                true => Presence::Perhaps,
                false => sure(possible),
            };
            rates.rates.iter().zip(&rates.possible).map(presence).collect()
        }
        Err(_) => vec![Presence::Perhaps; table.items().len()],
    }
}

/// For each mark below `marks`. A way is as sure as its least sure step, and a mark as its best way.
fn flow(merged: &Merged, marks: usize, budget: &Budget) -> Vec<Presence> {
    let mut found = vec![Presence::Never; marks + merged.tables.len()];
    let send = |found: &mut [Presence], to: Outcome, presence: Presence| {
        let place = to.table.map_or(to.mark as usize, |table| marks + table);
        found[place] = found[place].max(presence);
    };
    merged.rolls.iter().for_each(|&(root, _)| send(&mut found, root, Presence::KeepsComing));
    for (number, (table, state)) in merged.tables.iter().zip(&merged.start).enumerate().rev() {
        let visits = found[marks + number];
        if visits > Presence::Never {
            for (&to, own) in table.items().iter().zip(table_presence(table, state, budget)) {
                send(&mut found, to, visits.min(own));
            }
        }
    }
    found.truncate(marks);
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
        let by_tables = || match self.source.merged(&self.marks(&self.identity())) {
            Some(merged) if self.budget.takes(Shortcut::TableByTable) => {
                flow(&merged, items, &self.budget)
            }
            _ => vec![Presence::Perhaps; items],
        };
        match self.exact.presence.get_or_init(by_tables)[item] {
            Presence::Never => Ok(false),
            Presence::KeepsComing => Ok(true),
            Presence::Perhaps => match self.roll_chain(&[(item, 1)]) {
                Ok(chain) => Ok(chain.graph.edges().any(|(_, edge)| edge.mark == 1)),
                Err(_) if self.has_been_seen(item) => Ok(true),
                Err(too_big) => Err(too_big),
            },
        }
    }
}
