//! Adds the drops to a tree that has its tables.

use super::link::in_table;
use super::linker::Linker;
use super::{Details, Link, MAIN, Tree};
use crate::drops::LinkedDrop;
use crate::{DropRule, Error, Named};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

impl<T: Ord + Named> Tree<T> {
    fn details_mut(&mut self) -> &mut Details<T> {
        Arc::get_mut(&mut self.details).expect("a tree is not shared until it is built")
    }

    /// Gives each different guarantee a bit, and notes the links that meet it.
    fn add_guarantees<'a>(
        &mut self,
        rules: &'a [DropRule<T>],
        links: &BTreeMap<T, Link>,
    ) -> Result<BTreeMap<&'a [T], u64>, Error> {
        let places = self.items.len() + self.nodes.len() + rules.len() + 1;
        let mut bits = BTreeMap::new();
        let mut guaranteed = Vec::new();
        for (number, rule) in rules.iter().enumerate() {
            for roll in &rule.rolls {
                let Some(guarantee) = &roll.guarantee else { continue };
                let fault = |problem: String| {
                    let error = Error::at("guarantee", problem).under(&roll.name).under("rolls");
                    self.in_drop(number, &rule.name, error)
                };
                let next = 1u64.checked_shl(bits.len() as u32);
                let bit = bits.get(&guarantee.of[..]).copied().or(next);
                let bit =
                    bit.ok_or_else(|| fault("there are over 64 different guarantees".into()))?;
                bits.insert(&guarantee.of[..], bit);
                guaranteed.resize(places, 0);
                for name in &guarantee.of {
                    let unknown = || fault(format!("there is no item or table {:?}", name.name()));
                    guaranteed[self.place(*links.get(name).ok_or_else(unknown)?)] |= bit;
                }
            }
        }
        self.details_mut().guaranteed = guaranteed;
        Ok(bits)
    }

    fn in_drop(&self, number: usize, name: &str, error: Error) -> Error {
        let named = number.checked_sub(self.details.inner_drops);
        if named.is_some() && named != self.details.main_drop {
            error.under(name).under("drops")
        } else {
            in_table(name, error)
        }
    }

    /// Links the drops: those among the tables, then the game's own, then any top table that is one.
    pub(super) fn add_drops(
        &mut self,
        rules: &[DropRule<T>],
        links: &BTreeMap<T, Link>,
    ) -> Result<(), Error> {
        if rules.is_empty() && self.details.drops.quantities.is_empty() {
            let nothing = || Error::new("there is neither a top table nor a drop");
            return if self.has_top() { Ok(()) } else { Err(nothing()) };
        }
        let bits = self.add_guarantees(rules, links)?;
        let mut linker = Linker::new(self, links, &bits);
        let mut linked = vec![LinkedDrop::default(); rules.len()];
        let first_named = self.details.inner_drops;
        let end = self.details.main_drop.map_or(rules.len(), |main| first_named + main);
        let named = (first_named as u32..end as u32).map(Link::Drop);
        for link in self.details.order.iter().rev().copied().chain(named) {
            if let Link::Drop(number) = link {
                let rule = &rules[number as usize];
                let in_drop = |error| self.in_drop(number as usize, &rule.name, error);
                linked[number as usize] = linker.add_drop(number, rule).map_err(in_drop)?;
            } else if let Link::Table(number) = link {
                let name = &self.nodes[number as usize].name;
                linker.add_table(number).map_err(|error| in_table(name, error))?;
            }
        }

        let mut main_drop = self.details.main_drop;
        if self.has_top() && linker.is_compound(Link::Table(0)) {
            main_drop = Some(linked.len() - first_named);
            linked.push(linker.top_as_drop());
        }
        let named = &linked[first_named..];
        if main_drop.is_some() && named.iter().filter(|drop| drop.name == MAIN).count() > 1 {
            let problem =
                "the top table is played as the drop \"main\"; give this one another name";
            return Err(Error::at(MAIN, problem).under("drops"));
        }
        self.root = match main_drop {
            Some(main) => Link::Drop((first_named + main) as u32),
            None if self.has_top() => Link::Table(0),
            None => linker.first_bare_roll(&named[0]).unwrap_or(Link::Drop(first_named as u32)),
        };
        let details = self.details_mut();
        details.drops.all = linked;
        details.main_drop = main_drop;
        self.details_mut().playable = self.playable_drops();
        Ok(())
    }
}
