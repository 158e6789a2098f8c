//! Long-run rates. Each table's own draws ignore how often it is drawn from, so the rates of
//! nested tables are worked out one table at a time, and multiplied.

use crate::Model;
use crate::chain::{Budget, Chain, Exact, TooBig, explore};
use crate::effort::{Allowance, SECOND};
use fairdraw::reduce::{Marks, Memory, Merged, Outcome};
use fairdraw::{Step, Table, TableState};
use fairdraw_spec::question::Set;
use std::collections::{BTreeMap, BTreeSet};

/// The most sets of twins that get a chain each.
const MAX_TWIN_SETS: usize = 300;

/// One value for each item, or for each entry of a table.
#[derive(Clone, Debug)]
pub struct Rates {
    pub rates: Vec<f64>,
    /// Whether it can come at all, if only as a game starts.
    pub possible: Vec<bool>,
}

impl Rates {
    fn of_chain(chain: &Chain, marks: usize) -> Exact<Self> {
        let mut possible = vec![false; marks];
        chain.graph.edges().for_each(|(_, edge)| possible[edge.mark as usize] = true);
        Ok(Self { rates: chain.rates(marks)?, possible })
    }

    /// From one chain for each set of twins, in which the set's first member has mark 1.
    fn by_twins(sets: &[Vec<usize>], mut chain: impl FnMut(usize) -> Exact<Self>) -> Exact<Self> {
        let size = sets.iter().map(Vec::len).sum();
        let mut all = Self { rates: vec![0.0; size], possible: vec![false; size] };
        (sets.len() <= MAX_TWIN_SETS).then_some(()).ok_or(TooBig)?;
        for set in sets {
            let one = chain(set[0])?;
            set.iter().for_each(|&item| {
                (all.rates[item], all.possible[item]) = (one.rates[1], one.possible[1])
            });
        }
        Ok(all)
    }
}

/// The rates of one table's entries.
pub fn table_rates<T>(table: &Table<T>, state: &TableState) -> Exact<Rates> {
    let (hints, entries) = (table.hints(state), table.items().len());
    if let Some(rates) = hints.rates {
        return Ok(Rates { possible: rates.iter().map(|&rate| rate > 0.0).collect(), rates });
    }
    let solve = |marks: Vec<u32>, count: usize, budget: Budget| {
        let merged = table.merged(state, &Marks::new(marks)).ok_or(TooBig)?;
        Rates::of_chain(&explore(&merged, budget)?, count)
    };
    let mut sets = BTreeMap::<u32, Vec<usize>>::new();
    for entry in 0..entries {
        sets.entry(hints.twins.as_ref().map_or(entry as u32, |twins| twins[entry]))
            .or_default()
            .push(entry);
    }
    match sets.len() {
        1 => {
            Ok(Rates { rates: vec![1.0 / entries as f64; entries], possible: vec![true; entries] })
        }
        count if count == entries => solve((0..entries as u32).collect(), entries, Budget::FULL),
        _ => Rates::by_twins(&sets.into_values().collect::<Vec<_>>(), |first| {
            solve((0..entries).map(|entry| u32::from(entry == first)).collect(), 2, Budget::FULL)
        }),
    }
}

/// The rate of each mark below `marks`, by following the flow down the tables.
fn flow(merged: &Merged, marks: usize) -> Exact<Rates> {
    let mut all = Rates { rates: vec![0.0; marks], possible: vec![false; marks] };
    // What arrives at each table, by the mark gathered on the way.
    let mut arriving = vec![BTreeMap::<u32, f64>::new(); merged.tables.len()];
    let mut send = |arriving: &mut [BTreeMap<u32, f64>], to: Outcome, mark: u32, rate: f64| {
        let mark = (merged.combine)(mark, to.mark);
        match to.table {
            Some(table) => *arriving[table].entry(mark).or_default() += rate,
            None => {
                (all.rates[mark as usize], all.possible[mark as usize]) =
                    (all.rates[mark as usize] + rate, true)
            }
        }
    };
    send(&mut arriving, merged.rolls[0].0, 0, 1.0);
    for (number, (table, state)) in merged.tables.iter().zip(&merged.start).enumerate().rev() {
        let mut arrivals = std::mem::take(&mut arriving[number]).into_iter();
        let Some((mark, visits)) = arrivals.next() else { continue };
        if arrivals.next().is_some() {
            // The way into a table and its draw can be in step, so they may not be multiplied.
            return Err(TooBig);
        }
        let Rates { rates, possible } = table_rates(table, state)?;
        for entry in (0..rates.len()).filter(|&entry| possible[entry]) {
            send(&mut arriving, table.items()[entry], mark, visits * rates[entry]);
        }
    }
    Ok(all)
}

impl Model {
    /// The rate of every item.
    pub(crate) fn rates(&self) -> Exact<&Rates> {
        let items = self.names.items().len();
        let by_twins =
            || Rates::by_twins(&self.twins, |item| Rates::of_chain(&*self.chain(&[(item, 1)])?, 2));
        let rates = self.exact.rates.get_or_init(|| {
            match self.source.merged(&self.marks(&self.identity())) {
                _ if self.drop.is_some() => by_twins(),
                Some(merged) => flow(&merged, items),
                None => Rates::of_chain(&*self.chain(&self.identity())?, items),
            }
        });
        rates.as_ref().map_err(|&big| big)
    }

    pub(super) fn rate(&self, set: &[usize]) -> Exact<f64> {
        let view = self.bits(&[set]);
        let merged = self.drop.is_none().then(|| self.merged(&view)).flatten();
        let by_flow = merged.ok_or(TooBig).and_then(|merged| flow(&merged, 2));
        let rates = by_flow.map(|flow| flow.rates).or_else(|_| self.chain(&view)?.rates(2))?;
        Ok(rates[1] / (rates[0] + rates[1]))
    }

    pub(super) fn rate_after(&self, set: &Set, after: &[Option<Set>]) -> Exact<Option<f64>> {
        let (sets, masks) = Self::after_bits(set, after);
        let view = self.bits(&sets);
        if let Some(bag) = self.shuffle(&view).filter(|_| {
            view.iter()
                .all(|&(name, mark)| mark.is_power_of_two() && name < self.names.items().len())
        }) {
            let window = |last: Option<u32>| {
                bag.window(
                    &masks.iter().map(|&m| (m > 0).then_some(m)).chain([last]).collect::<Vec<_>>(),
                )
            };
            if let Some((both, past)) = window(Some(1)).zip(window(None)) {
                return Ok((past > 0.0).then(|| both / past));
            }
        }
        let (sets, masks, alike) = self.after_plan(set, after);
        let chain = self.chain(&self.bits(&sets))?;
        let mut mass = chain.long_run()?.shares.clone();
        for mask in masks {
            mass = chain.push(&mass, |mark| mark & mask == mask);
            let total: f64 = mass.iter().sum();
            if total == 0.0 {
                return Ok(None);
            }
            mass.iter_mut().for_each(|share| *share /= total);
        }
        let is_hit = |mark: u32| if alike.is_some() { mark == 0 } else { mark & 1 == 1 };
        let [misses, hits] = [false, true]
            .map(|hit| chain.push(&mass, |mark| is_hit(mark) == hit).iter().sum::<f64>());
        Ok(Some(hits / (hits + misses) / alike.unwrap_or(1) as f64))
    }

    /// As `after_bits`. Where all items are twins, those not named in `after` share what is left
    /// equally, so `set` needs no bit of its own; their number is then given too.
    fn after_plan<'a>(
        &self,
        set: &'a Set,
        after: &'a [Option<Set>],
    ) -> (Vec<&'a [usize]>, Vec<u32>, Option<usize>) {
        let named: BTreeSet<usize> = after.iter().flatten().flatten().copied().collect();
        let (items, (mut sets, masks)) = (self.names.items().len(), Self::after_bits(set, after));
        let are_items = named.last() < Some(&items) && matches!(set[..], [item] if item < items);
        if self.twins.len() > 1 || self.drop.is_some() || !are_items || named.contains(&set[0]) {
            return (sets, masks, None);
        }
        sets.remove(0);
        (sets, masks.iter().map(|mask| mask >> 1).collect(), Some(items - named.len()))
    }

    /// The distinct sets of a `rate(set after ...)`, `set` first, and the bits that each past draw needs.
    pub(crate) fn after_bits<'a>(
        set: &'a Set,
        after: &'a [Option<Set>],
    ) -> (Vec<&'a [usize]>, Vec<u32>) {
        let mut sets = indexmap::IndexSet::from([&set[..]]);
        let masks = after
            .iter()
            .map(|past| past.as_ref().map_or(0, |past| 1 << sets.insert_full(past).0))
            .collect();
        (sets.into_iter().collect(), masks)
    }

    pub(super) fn repeat(&self) -> Exact<f64> {
        if self.hints.memory == Some(Memory::Draws(0)) {
            return Ok(self.rates()?.rates.iter().map(|rate| rate * rate).sum());
        }
        if let Some(bag) = self.shuffle(&self.identity()) {
            return Ok(bag.repeat());
        }
        let items = self.names.items().len();
        let whole = || Ok(twice(&*self.chain(&self.identity())?, items)?.iter().sum());
        if self.small_chain().is_some() || self.twins.len() > MAX_TWIN_SETS {
            return whole();
        }
        let allowance = Allowance::of(SECOND);
        let of_set = |set: &Vec<usize>| {
            allowance.is_left().then_some(()).ok_or(TooBig)?;
            Ok(twice(&*self.chain(&[(set[0], 1)])?, 2)?[1] * set.len() as f64)
        };
        self.twins.iter().map(of_set).sum()
    }
}

/// For each mark, the long-run chance that two draws in a row both have it.
fn twice(chain: &Chain, marks: usize) -> Exact<Vec<f64>> {
    let (shares, mut chances) = (&chain.long_run()?.shares, vec![0.0; marks]);
    for (from, edge) in chain.graph.edges() {
        let row = chain.graph.row(edge.to);
        let same = row[row.partition_point(|next| next.mark < edge.mark)..].iter();
        let again: f64 =
            same.take_while(|next| next.mark == edge.mark).map(|next| next.chance).sum();
        chances[edge.mark as usize] += shares[from as usize] * edge.chance * again;
    }
    Ok(chances)
}
