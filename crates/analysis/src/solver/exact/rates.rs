//! Long-run rates. Each table's own draws ignore how often it is drawn from, so the rates of
//! nested tables are worked out one table at a time, and multiplied.

use crate::solver::chain::{Chain, Edge, Exact, FAINT, TooBig, explore};
use crate::solver::effort::{Allowance, SECOND};
use crate::{Approach, Model, Shortcut};
use fairdraw::chance::{NEARLY_SURE, both, share_of};
use fairdraw::reduce::{Memory, Merged, Outcome};
use fairdraw::{Step, Table, TableState};
use fairdraw_spec::question::Set;
use std::collections::{BTreeMap, BTreeSet};

/// The most sets of twins that get a chain each.
const MAX_TWIN_SETS: usize = 300;

/// One value for each item, or for each entry of a table.
#[derive(Clone, Debug)]
pub struct Rates {
    pub rates: Vec<f64>,
    /// Whether it can come at all, if only as a game starts. For nested tables, it only may.
    pub possible: Vec<bool>,
}

impl Rates {
    fn of_chain(chain: &Chain, marks: usize) -> Exact<Self> {
        let mut possible = vec![false; marks];
        chain.graph.edges().for_each(|(_, edge)| possible[edge.mark as usize] = true);
        Ok(Self { rates: chain.rates(marks)?, possible }.summing_to_one())
    }

    /// Where one of them always comes, its rate is 1. Otherwise none is.
    fn summing_to_one(mut self) -> Self {
        let total: f64 = self.rates.iter().sum();
        let is_shared = self.rates.iter().filter(|&&rate| rate > 0.0).count() > 1;
        for rate in self.rates.iter_mut().filter(|rate| **rate > 0.5) {
            *rate = if is_shared { (*rate / total).min(NEARLY_SURE) } else { 1.0 };
        }
        self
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
pub fn table_rates<T>(table: &Table<T>, state: &TableState, approach: Approach) -> Exact<Rates> {
    let (mut hints, entries) = (table.hints(state), table.items().len());
    if let Some(rates) = hints.rates.filter(|_| approach.takes(Shortcut::Formulas)) {
        let possible = rates.iter().map(|&rate| rate > 0.0).collect();
        return Ok(Rates { rates, possible }.summing_to_one());
    }
    hints.twins.take_if(|_| !approach.takes(Shortcut::Symmetry));
    let solve = |marks: Vec<u32>, count: usize| {
        let merged = table.merged(state, &approach.marks(marks)).ok_or(TooBig)?;
        Rates::of_chain(&explore(&merged, approach.states(), approach)?, count)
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
        count if count == entries => solve((0..entries as u32).collect(), entries),
        _ => Rates::by_twins(&sets.into_values().collect::<Vec<_>>(), |first| {
            solve((0..entries).map(|entry| u32::from(entry == first)).collect(), 2)
        }),
    }
}

/// The rate of each mark below `marks`, by following the flow down the tables.
fn flow(merged: &Merged, marks: usize, approach: Approach) -> Exact<Rates> {
    if !approach.takes(Shortcut::TableByTable) {
        return Rates::of_chain(&explore(merged, approach.states(), approach)?, marks);
    }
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
        let Rates { rates, possible } = table_rates(table, state, approach)?;
        for entry in (0..rates.len()).filter(|&entry| possible[entry]) {
            send(&mut arriving, table.items()[entry], mark, both(visits, rates[entry]));
        }
    }
    Ok(all.summing_to_one())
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
                Some(merged) => flow(&merged, items, self.approach),
                None => Rates::of_chain(&*self.chain(&self.identity())?, items),
            }
        });
        rates.as_ref().map_err(|&big| big)
    }

    pub(super) fn rate(&self, set: &[usize]) -> Exact<f64> {
        let view = self.bits(&[set]);
        let merged = self.drop.is_none().then(|| self.merged(&view)).flatten();
        let by_flow = merged.ok_or(TooBig).and_then(|merged| flow(&merged, 2, self.approach));
        let rates = by_flow.map(|flow| flow.rates).or_else(|_| self.chain(&view)?.rates(2))?;
        Ok(share_of(rates[1], rates[0]))
    }

    pub(super) fn rate_after(&self, set: &Set, after: &[Option<Set>]) -> Exact<Option<f64>> {
        let (sets, masks) = Self::after_bits(set, after);
        let view = self.bits(&sets);
        if let Some(bag) = self.shuffle(&view).filter(|_| {
            view.iter()
                .all(|&(name, mark)| mark.is_power_of_two() && name < self.names.items().len())
        }) {
            let past: Vec<Option<u32>> =
                masks.iter().map(|&mask| (mask > 0).then_some(mask)).collect();
            if let Some([hits, misses]) = bag.after(&past) {
                return conditional(hits, misses);
            }
        }
        let (sets, masks, alike) = self.after_plan(set, after);
        let chain = self.chain(&self.bits(&sets))?;
        let mut mass = chain.long_run()?.shares.clone();
        for mask in masks {
            mass = chain.push(&mass, |mark| mark & mask == mask);
        }
        let is_hit = |mark: u32| if alike.is_some() { mark == 0 } else { mark & 1 == 1 };
        let [misses, hits] = [false, true]
            .map(|hit| chain.push(&mass, |mark| is_hit(mark) == hit).iter().sum::<f64>());
        Ok(conditional(hits, misses)?.map(|rate| both(rate, 1.0 / alike.unwrap_or(1) as f64)))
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
        if self.hints.memory == Some(Memory::Draws(0))
            && self.approach.takes(Shortcut::Independence)
        {
            let (mut same, mut different, mut before) = (0.0, 0.0, 0.0);
            for &rate in &self.rates()?.rates {
                same += both(rate, rate);
                different += 2.0 * both(rate, before);
                before += rate;
            }
            return Ok(share_of(same, different));
        }
        if let Some(bag) = self.shuffle(&self.identity()) {
            return Ok(bag.repeat());
        }
        if self.small_chain().is_some() || self.twins.len() > MAX_TWIN_SETS {
            let [same, different] = pairs(&*self.chain(&self.identity())?, |_| true)?;
            return Ok(share_of(same, different));
        }
        let allowance = Allowance::of(SECOND);
        let (mut same, mut different) = (0.0, 0.0);
        for set in &self.twins {
            if !allowance.is_left() {
                return Err(TooBig);
            }
            let [again, other] = pairs(&*self.chain(&[(set[0], 1)])?, |mark| mark == 1)?;
            same += again * set.len() as f64;
            different += other * set.len() as f64;
        }
        Ok(share_of(same, different))
    }
}

/// The share of hits after some past, given the long-run chances of that past and a hit, or a miss.
fn conditional(hits: f64, misses: f64) -> Exact<Option<f64>> {
    let past = hits + misses;
    // A part that is possible and has lost digits would show beside a past this rare.
    let has_lost_digits =
        past < 1e-9 && [hits, misses].iter().any(|&part| part > 0.0 && part < FAINT);
    if has_lost_digits {
        return Err(TooBig);
    }
    Ok((past > 0.0).then(|| share_of(hits, misses)))
}

/// The long-run chances that a draw's mark is `wanted`, and that the next has the same, or another.
fn pairs(chain: &Chain, wanted: impl Fn(u32) -> bool) -> Exact<[f64; 2]> {
    let shares = &chain.long_run()?.shares;
    let mut chances = [0.0; 2];
    for (from, edge) in chain.graph.edges().filter(|(_, edge)| wanted(edge.mark)) {
        let row = chain.graph.row(edge.to);
        let start = row.partition_point(|next| next.mark < edge.mark);
        let end = row.partition_point(|next| next.mark <= edge.mark);
        let here = both(shares[from as usize], edge.chance);
        let total = |edges: &[Edge]| edges.iter().map(|next| next.chance).sum::<f64>();
        let same = total(&row[start..end]);
        // The others are added up only where subtracting would lose digits.
        let other = if same < 0.5 { 1.0 - same } else { total(&row[..start]) + total(&row[end..]) };
        chances[0] += both(here, same);
        chances[1] += both(here, other);
    }
    Ok(chances)
}
