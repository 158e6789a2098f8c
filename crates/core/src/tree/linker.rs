//! Looks up the names in a drop, and refuses what could not be played.

use super::{Link, MAIN, Node, Tree};
use crate::digest::Digest;
use crate::drops::{LinkedDrop, LinkedGuarantee, LinkedRoll, MAX_WAYS, Play, Unique};
use crate::reduce::Target;
use crate::{Count, DropRule, Error, Named, Roll, Table};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

/// The most rolls in a drop.
pub const MAX_ROLLS: u64 = 10_000;
const MAX_UNIQUE: u64 = 1_000;
/// The most of an item that one roll can give.
pub const MAX_QUANTITY: u64 = 1_000_000_000_000;

/// The most that one time can come to, from some link down.
#[derive(Clone, Copy)]
struct Reach {
    /// The rolls of the drops on the way.
    rolls: u64,
    quantity: u64,
    /// Whether it is more than one bare item: it can meet an entry's quantity, or a drop.
    is_compound: bool,
    has_blank: bool,
    /// The ways that it can go, through weighted tables alone. Any other makes this the most there is.
    ways: u64,
}

/// Links drops from the bottom up, into a tree that has its tables.
pub(super) struct Linker<'a, T> {
    tree: &'a Tree<T>,
    links: &'a BTreeMap<T, Link>,
    /// Each guarantee's bit, by what meets it.
    bits: &'a BTreeMap<&'a [T], u64>,
    reaches: BTreeMap<Link, Reach>,
}

pub(super) fn check_quantity(count: &Count) -> Result<(), Error> {
    if count.range().is_empty() || count.most() > MAX_QUANTITY {
        return Err(Error::new("a quantity is from 0 to 10^12, and a range is [least, most]"));
    }
    Ok(())
}

fn too_much() -> Error {
    Error::new("the quantities on the way to an item can multiply to over 10^12; use smaller ones")
}

impl<'a, T: Ord + Named> Linker<'a, T> {
    pub fn new(
        tree: &'a Tree<T>,
        links: &'a BTreeMap<T, Link>,
        bits: &'a BTreeMap<&'a [T], u64>,
    ) -> Self {
        Self { tree, links, bits, reaches: BTreeMap::new() }
    }

    fn reach(&self, link: Link) -> Reach {
        let Link::Item(item) = link else { return self.reaches[&link] };
        let has_blank = self.tree.details.drops.blank == Some(item);
        Reach { rolls: 0, quantity: 1, is_compound: false, has_blank, ways: 1 }
    }

    pub fn is_compound(&self, link: Link) -> bool {
        self.reach(link).is_compound
    }

    /// The drop that rolls the top table once.
    pub fn top_as_drop(&self) -> LinkedDrop {
        let rolls = vec![LinkedRoll::plain(self.tree.target_of(Link::Table(0)))];
        let most_rolls = 1 + self.reach(Link::Table(0)).rolls;
        LinkedDrop { name: MAIN.into(), rolls, most_rolls, ..LinkedDrop::default() }
    }

    /// Where a drop's first roll begins, unless that can give more than one bare item.
    pub fn first_bare_roll(&self, drop: &LinkedDrop) -> Option<Link> {
        let first = drop.rolls.iter().find(|roll| roll.times.most() > 0)?;
        (first.quantity.is_none() && !self.is_compound(first.target.next))
            .then_some(first.target.next)
    }

    /// Takes a table, once it has taken all that it leads to.
    pub fn add_table(&mut self, number: u32) -> Result<(), Error> {
        let Node { table, links, quantities, .. } = &self.tree.nodes[number as usize];
        let mut all =
            Reach { rolls: 0, quantity: 1, is_compound: false, has_blank: false, ways: 0 };
        for (entry, &link) in links.iter().enumerate() {
            let own = quantities.get(entry).copied().flatten();
            let own = own.map(|own| &self.tree.details.drops.quantities[own as usize]);
            let below = self.reach(link);
            all.rolls = all.rolls.max(below.rolls);
            all.quantity =
                all.quantity.max(below.quantity.saturating_mul(own.map_or(1, Count::most)));
            all.ways =
                all.ways.saturating_add(below.ways.saturating_mul(own.map_or(1, Count::ways)));
            all.is_compound |= below.is_compound || own.is_some();
            all.has_blank |= below.has_blank;
        }
        if !matches!(table, Table::Weighted(_)) {
            all.ways = u64::MAX;
        }
        if all.quantity > MAX_QUANTITY {
            return Err(too_much());
        }
        self.reaches.insert(Link::Table(number), all);
        Ok(())
    }

    /// Takes a drop, likewise.
    pub fn add_drop(&mut self, number: u32, drop: &DropRule<T>) -> Result<LinkedDrop, Error> {
        let mut linked =
            LinkedDrop { name: drop.name.clone(), is_fixed: true, ..LinkedDrop::default() };
        let mut quantity = 1;
        for roll in &drop.rolls {
            let own = self.roll(roll).map_err(|error| error.under(&roll.name).under("rolls"))?;
            let reaches = Vec::from_iter(own.targets().map(|target| self.reach(target.next)));
            let inner_rolls = reaches.iter().map(|reach| reach.rolls).fold(0, u64::max);
            linked.most_rolls += own.times.most() * (1 + inner_rolls);
            for reach in reaches {
                quantity = reach.quantity.saturating_mul(roll.quantity.most()).max(quantity);
                linked.is_fixed &= !reach.is_compound && !reach.has_blank;
            }
            linked.is_fixed &= own.times.least() == own.times.most() && roll.quantity.least() > 0;
            linked.is_fixed &= own.unique.is_none();
            linked.rolls.push(own);
        }
        if drop.rolls.is_empty() || linked.most_rolls > MAX_ROLLS {
            let problem = format!("a drop has 1 to {MAX_ROLLS} rolls, with those of any inside it");
            return Err(Error::at("rolls", problem));
        }

        linked.quantities = self.quantities(drop).map_err(|error| error.under("quantities"))?;
        linked.is_fixed &= linked.most_rolls > 0;
        linked.is_fixed &= linked.quantities.values().all(|count| count.least() > 0);
        let own_quantity = linked.quantities.values().map(Count::most).fold(1, u64::max);
        let quantity = quantity.saturating_mul(own_quantity);
        if quantity > MAX_QUANTITY {
            return Err(too_much().under("rolls"));
        }
        let own_ways = linked.quantities.values().map(Count::ways).fold(1, u64::max);
        for roll in &mut linked.rolls {
            roll.play = self.play(roll, own_ways);
        }
        linked.fingerprint = fingerprint(drop);
        let reach = Reach {
            rolls: linked.most_rolls,
            quantity,
            is_compound: true,
            has_blank: false,
            ways: u64::MAX,
        };
        self.reaches.insert(Link::Drop(number), reach);
        Ok(linked)
    }

    /// `own_ways` is the most ways of the drop's own quantities.
    fn play(&self, roll: &LinkedRoll, own_ways: u64) -> Play {
        let reach = self.reach(roll.target.next);
        if roll.times.is_fixed() && roll.quantity.is_none() && roll.is_plain() && !reach.is_compound
        {
            return Play::Draws;
        }
        let quantity_ways = roll.quantity.as_ref().map_or(1, Count::ways);
        let each_time = reach.ways.saturating_mul(quantity_ways).saturating_mul(own_ways);
        let ways = roll.times.range().map(|times| each_time.saturating_pow(times as u32));
        let is_small =
            roll.times.most() <= MAX_WAYS && ways.fold(0, u64::saturating_add) <= MAX_WAYS;
        if is_small && roll.guarantee.is_none() { Play::Listed } else { Play::Steps }
    }

    fn quantities(&self, drop: &DropRule<T>) -> Result<BTreeMap<u32, Count>, Error> {
        let mut by_item = BTreeMap::new();
        for (name, count) in &drop.quantities {
            let item = match self.links.get(name) {
                Some(&Link::Item(item)) => check_quantity(count).map(|()| item),
                Some(_) => Err(Error::new("this is a table; give quantities to its items")),
                None => Err(Error::new("no table or roll gives an item of this name")),
            };
            by_item.insert(item.map_err(|error| error.under(name.name()))?, count.clone());
        }
        Ok(by_item)
    }

    fn target(&self, name: &T) -> Target {
        self.tree.target_of(self.links[name])
    }

    fn roll(&self, roll: &Roll<T>) -> Result<LinkedRoll, Error> {
        if roll.times.range().is_empty() || roll.times.most() > MAX_ROLLS {
            let problem =
                format!("a roll is made 0 to {MAX_ROLLS} times; for more of an item, use quantity");
            return Err(Error::at("times", problem));
        }
        check_quantity(&roll.quantity).map_err(|error| error.under("quantity"))?;
        let guarantee = roll.guarantee.as_ref().map(|guarantee| LinkedGuarantee {
            bit: self.bits[&guarantee.of[..]],
            from: self.target(&guarantee.from),
        });
        if let Some(LinkedGuarantee { bit, from }) = guarantee
            && from.next != self.links[&roll.item]
            && !self.may_meet(from, bit)
        {
            let problem = "what it is made from never gives what it guarantees";
            return Err(Error::at("guarantee", problem));
        }
        let mut linked = LinkedRoll {
            times: roll.times.with_chance(&roll.chance).map_err(|error| error.under("chance"))?,
            quantity: roll.quantity.unless_one(),
            hand: roll.hand,
            guarantee,
            ..LinkedRoll::plain(self.target(&roll.item))
        };
        if roll.hand {
            let deck = self.deck_size(roll).map_err(|error| error.under("hand"))?;
            linked.times = linked.times.at_most(deck)?;
        }
        if roll.unique && linked.times.most() > 1 {
            linked.unique = Some(self.unique(&linked).map_err(|error| error.under("unique"))?);
        }
        Ok(linked)
    }

    /// Whether a guarantee's `bit` may be met on the way from `start`. It may within any drop.
    fn may_meet(&self, start: Target, bit: u64) -> bool {
        let mut open = Vec::from([start.next]);
        let mut seen = BTreeSet::new();
        while let Some(link) = open.pop() {
            match link {
                _ if self.tree.target_of(link).guarantees & bit != 0 => return true,
                Link::Drop(_) => return true,
                Link::Table(table) if seen.insert(table) => {
                    open.extend(&self.tree.nodes[table as usize].links);
                }
                _ => {}
            }
        }
        false
    }

    fn deck_size(&self, roll: &Roll<T>) -> Result<u64, Error> {
        let table = self.target(&roll.item).table().map(|table| &self.tree.nodes[table].table);
        let problem = match table {
            _ if roll.unique => "a roll is either a hand or unique; leave one out",
            Some(Table::Bag(bag)) if bag.is_shuffle() => return Ok(bag.bagful()),
            Some(Table::Bag(_)) => {
                "a hand needs a bag with no gap, first, refill_at, reset_by or even"
            }
            _ => "a hand is dealt from a bag; for no repeats from weights, use unique",
        };
        Err(Error::new(problem))
    }

    /// The tables that a roll can lead to, each before those below it, as far as any drop.
    fn tables_below(&self, roll: &LinkedRoll) -> BTreeSet<Link> {
        let mut found = BTreeSet::new();
        let mut ahead = Vec::from_iter(roll.targets().map(|target| target.next));
        while let Some(link) = ahead.pop() {
            if !matches!(link, Link::Item(_))
                && found.insert(link)
                && let Link::Table(number) = link
            {
                ahead.extend(&self.tree.nodes[number as usize].links);
            }
        }
        found
    }

    /// Finds the weighted tables with fewer items than the roll can take. Another kind of table
    /// cannot steer round those, or round an item that has come.
    fn unique(&self, roll: &LinkedRoll) -> Result<Unique, Error> {
        let times = roll.times.most();
        if times > MAX_UNIQUE {
            return Err(Error::new(format!("a unique roll is made {MAX_UNIQUE} times at most")));
        }
        let below = self.tables_below(roll);
        let mut unique = Unique::default();
        for link in below.into_iter().rev() {
            let Link::Table(number) = link else {
                return Err(Error::new("this leads to a drop, which could repeat an item"));
            };
            let Node { name, table, links, .. } = &self.tree.nodes[number as usize];
            let few_items = |link: Link| match link {
                Link::Item(item) if !self.reach(link).has_blank => Some(vec![item]),
                Link::Table(table) => unique.short_tables.get(&table).cloned(),
                _ => None,
            };
            if let Table::Weighted(weighted) = table {
                let items = weighted.weights().possible().map(|entry| few_items(links[entry]));
                let items = items.collect::<Option<Vec<_>>>().map(|lists| lists.concat());
                let items = items.map(BTreeSet::from_iter).filter(|all| all.len() < times as usize);
                unique.short_tables.extend(items.map(|items| (number, Vec::from_iter(items))));
            } else if let Some(&short) = links.iter().find(|&&link| few_items(link).is_some()) {
                return Err(Error::new(format!(
                    "{name:?} is not weighted, so it could give {:?} when that has nothing new; \
                     let it lead only to weighted tables of {times} items or more, or for a bag, \
                     use hand",
                    self.tree.name_of(short)
                )));
            }
        }
        Ok(unique)
    }
}

/// A key that is left out adds nothing, so a drop's fingerprint outlasts new keys.
fn fingerprint<T: Named>(drop: &DropRule<T>) -> u64 {
    let mut digest = Digest::default();
    digest.number(drop.rolls.len() as u64);
    for Roll { item, chance, times, quantity, unique, hand, guarantee, .. } in &drop.rolls {
        times.fingerprint(digest.text(item.name()));
        if *chance < crate::Ratio::ONE {
            digest.text("chance").text(chance);
        }
        if let Some(quantity) = quantity.unless_one() {
            quantity.fingerprint(digest.text("quantity"));
        }
        if *unique || *hand {
            digest.text(if *unique { "unique" } else { "hand" });
        }
        for name in guarantee.iter().flat_map(|sure| sure.of.iter().chain([&sure.from])) {
            digest.text("guarantee").text(name.name());
        }
    }
    for (name, count) in &drop.quantities {
        count.fingerprint(digest.text(name.name()));
    }
    digest.short()
}
