use super::Context;
use crate::file::{Amount, BagSpec, HistorySpec, Items, MarkovSpec, Name, PitySpec, PrdSpec};
use crate::file::{PresetSpec, TableSpec, Term, TierSpec};
use crate::text::advice;
use fairdraw::{Bag, BagOptions, Error, History, HistoryOptions, Markov, Pity, Prd, Ramp, Ratio};
use fairdraw::{Row, Step, Table, Tier, Weighted};
use std::collections::BTreeSet;

type Built = Result<Table<String>, Error>;

impl Context<'_> {
    pub(super) fn table(&mut self, spec: &TableSpec, earlier: Option<&Table<String>>) -> Built {
        match spec {
            TableSpec::Weighted(spec) => {
                Ok(Weighted::new(self.amounts(&spec.items, spec.fallback.as_ref())?)?.into())
            }
            TableSpec::Bag(spec) => self.bag(spec),
            TableSpec::History(spec) => self.history(spec),
            TableSpec::Markov(spec) => self.markov(spec),
            TableSpec::Pity(spec) => self.pity(spec),
            TableSpec::Prd(spec) => self.prd(spec),
            TableSpec::Rules(spec) => self.rules(spec, earlier),
            TableSpec::Preset(spec) => self.preset(spec),
        }
    }

    fn bag(&mut self, spec: &BagSpec) -> Built {
        let is_count =
            |amount: &Amount| matches!(amount, Amount::Plain(Term::Number(n)) if n.is_u64());
        if let Items::Map(map) = &spec.items
            && let Some((name, _)) = map.iter().find(|(_, amount)| !is_count(amount))
        {
            let problem =
                format!("a bag holds a whole number of {name:?}, 0 or more, with no quotes");
            return Err(Error::at(name, problem).under("items"));
        }
        let amounts = self.amounts(&spec.items, spec.fallback.as_ref())?;
        let first = self.first(spec.first.as_deref(), &amounts)?;
        let count = |amount: Ratio| amount.to_i64().map_or(u64::MAX, i64::cast_unsigned);
        let counts: Vec<_> = amounts.into_iter().map(|(name, n)| (name, count(n))).collect();
        let (copies, mut refill_at, mut gap) = (spec.copies.unwrap_or(1), spec.refill_at, spec.gap);
        if !self.setting.excluded.is_empty() {
            // A bag that exclusions have shrunk still gives one draw between refills.
            let total = counts.iter().map(|(_, count)| count * copies).sum::<u64>();
            refill_at = refill_at.min(total - 1);
            let fallback = spec.fallback.as_ref().map(Name::text);
            gap *=
                u32::from(counts.iter().any(|(name, n)| *n > 0 && Some(name) != fallback.as_ref()));
        }
        Ok(Bag::with(counts, BagOptions { copies, refill_at, gap: gap as usize, first })?.into())
    }

    fn history(&mut self, spec: &HistorySpec) -> Built {
        let amounts = self.amounts(&spec.items, spec.fallback.as_ref())?;
        let options = HistoryOptions {
            window: spec.window as usize,
            rolls: spec.rolls,
            start: known("start", &spec.start, amounts.iter().map(|(name, _)| name))?,
            first: self.first(spec.first.as_deref(), &amounts)?,
            fallback: spec.fallback.as_ref().map(Name::text),
        };
        Ok(History::new(amounts, options)?.into())
    }

    fn first(
        &self,
        first: Option<&[Name]>,
        amounts: &[(String, Ratio)],
    ) -> Result<Vec<String>, Error> {
        if first.is_some_and(<[Name]>::is_empty) {
            return Err(Error::at(
                "first",
                "this allows nothing; list an item, or leave first out",
            ));
        }
        let mut first = known("first", first.unwrap_or(&[]), amounts.iter().map(|(name, _)| name))?;
        // If the game has excluded every opener, any item may open.
        first.retain(|name| !self.excludes(name));
        Ok(first)
    }

    fn markov(&mut self, spec: &MarkovSpec) -> Built {
        let in_row = |number: usize| move |error: Error| error.under(number).under("rows");
        let mut odds = Vec::new();
        for (number, row) in spec.rows.iter().enumerate() {
            odds.push(self.amounts(&row.items, spec.fallback.as_ref()).map_err(in_row(number))?);
        }
        let items: BTreeSet<&String> = odds.iter().flatten().map(|(name, _)| name).collect();
        let mut rows = Vec::new();
        for (number, (row, odds)) in spec.rows.iter().zip(&odds).enumerate() {
            let after = among("after", &row.after, &items).map_err(in_row(number))?;
            rows.push(Row::new(after, odds.iter().cloned()));
        }
        Ok(Markov::new(among("start", &spec.start, &items)?, rows)?.into())
    }

    fn pity(&mut self, spec: &PitySpec) -> Built {
        let entries = spec.tiers.iter().map(|tier| &tier.item).chain([&spec.otherwise]);
        let entries: Vec<String> =
            entries.chain(&spec.fallback).map(|n| self.meet(n.text())).collect();
        let tier = |(number, tier): (usize, &TierSpec)| {
            self.tier(tier, &entries).map_err(|error| error.under(number).under("tiers"))
        };
        let mut tiers = spec.tiers.iter().enumerate().map(tier).collect::<Result<Vec<_>, _>>()?;
        let (mut otherwise, mut unused) =
            (spec.otherwise.text(), spec.fallback.as_ref().map(Name::text));
        if self.excludes(&otherwise) {
            let problem =
                || Error::at("otherwise", "this item is excluded; give the table a fallback");
            std::mem::swap(&mut otherwise, unused.as_mut().ok_or_else(problem)?);
        }
        // Whichever of the two is not in use stays an entry, with no chance.
        tiers.extend(unused.map(|item| Tier::new(item, Ratio::ZERO)));
        Ok(Pity::new(tiers, otherwise)?.into())
    }

    fn tier(&self, spec: &TierSpec, entries: &[String]) -> Result<Tier<String>, Error> {
        let (item, reset_by) = (spec.item.text(), known("reset_by", &spec.reset_by, entries)?);
        if self.excludes(&item) {
            return Ok(Tier { reset_by, ..Tier::new(item, Ratio::ZERO) });
        }
        let chance = self.chance(&spec.chance).map_err(|error| error.under("chance"))?;
        let ramp = spec.ramp.as_ref().map(|ramp| {
            let step =
                self.chance(&ramp.step).map_err(|error| error.under("step").under("ramp"))?;
            Ok::<_, Error>(Ramp { from: ramp.from, step })
        });
        Ok(Tier { item, chance, ramp: ramp.transpose()?, certain: spec.certain, reset_by })
    }

    fn prd(&mut self, spec: &PrdSpec) -> Built {
        let hit = self.meet(spec.hit.as_ref().map_or("hit".into(), Name::text));
        let miss = self.meet(spec.miss.as_ref().map_or("miss".into(), Name::text));
        let chance = match (self.excludes(&hit), self.excludes(&miss)) {
            (true, true) => return Err(Error::new("nothing is left to draw")),
            (true, false) => Ratio::ZERO,
            (false, true) => Ratio::ONE,
            (false, false) => self.chance(&spec.chance).map_err(|error| error.under("chance"))?,
        };
        Ok(Prd::new(chance, hit, miss)?.into())
    }

    fn preset(&mut self, spec: &PresetSpec) -> Built {
        let table = crate::presets::find(&spec.preset)?.table::<String>();
        self.order.extend_from_slice(table.items());
        if table.items().iter().any(|piece| self.excludes(piece)) {
            return Err(Error::at("preset", "this game's rule has no way to leave a piece out"));
        }
        Ok(table)
    }
}

/// The names listed under `key`, each of which is one of `entries`.
fn known<'a>(
    key: &str,
    names: &[Name],
    entries: impl IntoIterator<Item = &'a String>,
) -> Result<Vec<String>, Error> {
    if names.is_empty() {
        Ok(Vec::new())
    } else {
        among(key, names, &entries.into_iter().collect())
    }
}

fn among(key: &str, names: &[Name], entries: &BTreeSet<&String>) -> Result<Vec<String>, Error> {
    let check = |(place, name): (usize, String)| {
        if entries.contains(&name) {
            return Ok(name);
        }
        let problem = format!("{name:?} is not an item of this table; {}", advice(&name, entries));
        Err(Error::at(place, problem).under(key))
    };
    names.iter().map(Name::text).enumerate().map(check).collect()
}
