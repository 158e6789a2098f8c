//! Which items can come at all. One that comes only as a game starts has a long-run rate of 0 too.

use super::table_rates;
use crate::solver::chain::Exact;
use crate::{Budget, Model, Shortcut};
use fairdraw::reduce::{Lumped, Target};
use fairdraw::{Link, Step, Table, TableState};
use std::collections::BTreeMap;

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
    let mut found = vec![Presence::Never; labels];
    let mut reached = BTreeMap::new();
    let mut send = |reached: &mut BTreeMap<Link, Presence>, to: Target, presence: Presence| {
        let known = match to.next {
            Link::Item(_) => &mut found[to.label as usize],
            link => reached.entry(link).or_insert(Presence::Never),
        };
        *known = presence.max(*known);
    };
    send(&mut reached, lumped.root, Presence::KeepsComing);
    for &link in lumped.order.iter().rev() {
        let Some(&visits) = reached.get(&link).filter(|&&visits| visits > Presence::Never) else {
            continue;
        };
        if let Link::Table(number) = link {
            let table = &lumped.tables[number as usize];
            let presences = table_presence(table, &lumped.start[number as usize], budget);
            for (&to, own) in table.items().iter().zip(presences) {
                send(&mut reached, to, visits.min(own));
            }
        } else if let Link::Drop(number) = link {
            let drop = &lumped.drops.all[number as usize];
            for roll in &drop.rolls {
                // Otherwise a quantity may be 0, or a guarantee may take the roll's place.
                let is_sure = drop.is_fixed && roll.upgrade().is_none();
                for to in roll.targets() {
                    send(&mut reached, to, if is_sure { visits } else { Presence::Perhaps });
                }
            }
        }
    }
    found
}

impl Model {
    /// What the tables say of an item, one at a time.
    pub(super) fn presence(&self, item: usize) -> Presence {
        if Some(item) == self.dropped_blank() {
            return Presence::Perhaps;
        }
        let labels = self.item_count() + 1;
        let by_tables = || match self.source.lumped(&self.labels(&self.numbered())) {
            Some(lumped) if self.budget.takes(Shortcut::TableByTable) => {
                flow(&lumped, labels, &self.budget)
            }
            _ => vec![Presence::Perhaps; labels],
        };
        self.exact.presence.get_or_init(by_tables)[item + 1]
    }

    /// Whether an item can come at all, if only as a game starts.
    pub(crate) fn can_come(&self, item: usize) -> Exact<bool> {
        if let Some(yields) = self.yields() {
            return Ok(yields.rate(item) > 0.0);
        }
        if let Some(Ok(known)) = self.exact.rates.get()
            && known.rates[item] > 0.0
        {
            return Ok(true);
        }
        match self.presence(item) {
            Presence::Never => Ok(false),
            Presence::KeepsComing => Ok(true),
            Presence::Perhaps => match self.events(&[&item.into()]) {
                Ok(chain) => Ok(chain.graph.edges().any(|(_, edge)| edge.label == 1)),
                Err(_) if self.has_been_seen(item) => Ok(true),
                Err(too_big) => Err(too_big),
            },
        }
    }
}
