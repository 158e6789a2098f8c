use super::Context;
use crate::keys::{Amount, Count, Counts, EntryKeys, Held, Items, Name, OrKeys, Term, unambiguous};
use fairdraw::{Error, Ratio};

/// A table's entries in name order, so that the order in the file never changes the draws.
pub type Amounts = Vec<(String, Ratio)>;

enum Reading {
    Weight(Ratio),
    /// With how far the digits typed may have been rounded.
    Chance(Ratio, Ratio),
    /// A chance whose formula has no percentage, and so may have been meant as a weight.
    Formula(Ratio),
    Rest,
}

impl Context<'_> {
    /// Excluded entries count as 0. The fallback counts 1 if nothing else can come, or else 0.
    pub fn amounts(
        &mut self,
        items: &Items<impl EntryKeys>,
        fallback: Option<&Name>,
    ) -> Result<Amounts, Error> {
        let amounts = self.listed_amounts(items)?;
        self.with_fallback(amounts, fallback)
    }

    /// As [`amounts`](Self::amounts), with no fallback, and in the file's order.
    pub fn listed_amounts(&mut self, items: &Items<impl EntryKeys>) -> Result<Amounts, Error> {
        let map = match items {
            OrKeys::Plain(names) => return self.one_each(names),
            OrKeys::Keys(map) => map,
        };
        let mut readings = Vec::new();
        for (name, entry) in map {
            let reading = self.read(name, entry).map_err(|error| in_entry(name, error))?;
            readings.push((name.clone(), reading));
        }
        let mut amounts = resolve(readings).map_err(|error| error.under("items"))?;
        for ((name, amount), entry) in amounts.iter_mut().zip(map.values()) {
            let keys = entry.keys().map(EntryKeys::shared).unwrap_or_default();
            if !self.can_give(name, keys.item, keys.quantity)? {
                *amount = Ratio::ZERO;
            }
        }
        Ok(amounts)
    }

    /// As [`amounts`](Self::amounts), for a bag.
    pub fn counts(&mut self, items: &Counts, fallback: Option<&Name>) -> Result<Amounts, Error> {
        let mut amounts = Vec::new();
        if let OrKeys::Plain(names) = items {
            amounts = self.one_each(names)?;
        }
        for (name, entry) in items.keys().into_iter().flatten() {
            let count = match entry {
                OrKeys::Plain(count) => self.things(name, &count.0),
                OrKeys::Keys(held) => self.held(name, held),
            };
            let count = count.map_err(|error| in_entry(name, error))?;
            let item = entry.keys().and_then(|held| held.item.as_ref());
            let quantity = entry.keys().and_then(|held| held.quantity.as_ref());
            let can_come = self.can_give(name, item, quantity)?;
            amounts.push((name.clone(), if can_come { count } else { Ratio::ZERO }));
        }
        self.with_fallback(amounts, fallback)
    }

    fn held(&self, name: &str, held: &Held) -> Result<Ratio, Error> {
        let (key, count) = match (&held.count, &held.weight) {
            (Some(_), Some(_)) => return Err(Error::at("weight", "count says the same; keep one")),
            (None, Some(weight)) => ("weight", weight.0.clone()),
            (count, None) => ("count", count.as_ref().map_or(Term::one(), |count| count.0.clone())),
        };
        let is_open = self.holds(held.when.as_deref())?;
        let count = self.gated(is_open, &count, |count| self.things(name, count));
        count.map_err(|error| error.under(key))
    }

    fn one_each(&mut self, names: &[Name]) -> Result<Amounts, Error> {
        let mut amounts = Vec::new();
        for name in names.iter().map(Name::text) {
            let can_come = self.can_give(&name, None, None)?;
            amounts.push((name, i32::from(can_come).into()));
        }
        Ok(amounts)
    }

    /// Notes what an entry gives, and tells whether that is not excluded.
    fn can_give(
        &mut self,
        entry: &str,
        item: Option<&Name>,
        quantity: Option<&Count>,
    ) -> Result<bool, Error> {
        let given = self.entry(item.map_or(entry.into(), Name::text));
        if entry.is_empty() || given.is_empty() {
            return Err(Error::at("items", "an item has an empty name"));
        }
        let can_come = !self.excludes(&given);
        if item.is_some() || quantity.is_some() {
            let quantity = self
                .quantity(quantity)
                .map_err(|error| in_entry(entry, error.under("quantity")))?;
            self.gives.push((entry.into(), given, quantity));
        }
        Ok(can_come)
    }

    fn with_fallback(
        &mut self,
        mut amounts: Amounts,
        fallback: Option<&Name>,
    ) -> Result<Amounts, Error> {
        let is_empty = amounts.iter().all(|(_, amount)| *amount == Ratio::ZERO);
        match fallback {
            Some(fallback) => {
                amounts.push((self.entry(fallback.text()), i32::from(is_empty).into()))
            }
            None if is_empty && (self.has_exclusions() || !self.inputs.is_empty()) => {
                return Err(Error::at(
                    "items",
                    "nothing is left to draw; give this table a fallback",
                ));
            }
            None => {}
        }
        amounts.sort_by(|(a, _), (b, _)| a.cmp(b));
        Ok(amounts)
    }

    fn read(&self, name: &str, entry: &OrKeys<Amount, impl EntryKeys>) -> Result<Reading, Error> {
        let reading = match entry {
            OrKeys::Plain(Amount(term @ Term::Text(_))) => {
                let hint = |error: Error| {
                    Error::new(format!("{}, or a weight with no quotes", error.message))
                };
                unambiguous(term).map_err(hint)?;
                self.read_chance(true, term)?
            }
            OrKeys::Plain(Amount(number)) => Reading::Weight(self.value(&number.text())?),
            OrKeys::Keys(keys) => self.read_keys(keys)?,
        };
        match reading {
            Reading::Weight(value) | Reading::Chance(value, _) | Reading::Formula(value)
                if value < Ratio::ZERO =>
            {
                let value = value.to_f64();
                Err(Error::new(format!("{name:?} has the amount {value}; use 0 for never")))
            }
            _ => Ok(reading),
        }
    }

    fn read_keys(&self, keys: &impl EntryKeys) -> Result<Reading, Error> {
        let keys = keys.shared();
        let is_open = self.holds(keys.when)?;
        match (keys.weight, keys.chance) {
            (Some(_), Some(_)) => Err(Error::at("chance", "this has a weight too; keep one")),
            (None, Some(chance)) => {
                self.read_chance(is_open, &chance.0).map_err(|error| error.under("chance"))
            }
            (weight, None) => {
                let weight = weight.map_or(Term::one(), |weight| weight.0.clone());
                let value = self.gated(is_open, &weight, |weight| self.value(&weight.text()));
                value.map(Reading::Weight).map_err(|error| error.under("weight"))
            }
        }
    }

    fn read_chance(&self, is_open: bool, chance: &Term) -> Result<Reading, Error> {
        let text = unambiguous(chance)?;
        if text == "rest" {
            return Ok(if is_open { Reading::Rest } else { Reading::Weight(Ratio::ZERO) });
        }
        let value = self.gated(is_open, chance, |_| self.value(&text))?;
        let is_plain = text.contains('%') || text.parse::<Ratio>().is_ok();
        Ok(if is_plain { Reading::Chance(value, rounding(&text)) } else { Reading::Formula(value) })
    }
}

fn in_entry(name: &str, error: Error) -> Error {
    error.under(name).under("items")
}

/// Half of the last digit of a percentage. Fractions are exact.
fn rounding(text: &str) -> Ratio {
    let Some(digits) = text.trim().strip_suffix('%') else { return Ratio::ZERO };
    let decimals = digits.trim().split_once('.').map_or(0, |(_, decimals)| decimals.len());
    format!("5e-{}", decimals + 3).parse().unwrap_or_default()
}

/// Checks that chances are not mixed with weights and total 100%, and works out the rest.
fn resolve(readings: Vec<(String, Reading)>) -> Result<Amounts, Error> {
    let is_weight = |(_, reading): &&(String, Reading)| matches!(reading, Reading::Weight(_));
    let counts =
        |pair: &&(String, Reading)| !matches!(&pair.1, Reading::Weight(w) if *w == Ratio::ZERO);
    let weight = readings.iter().filter(counts).find(is_weight);
    let chance = readings.iter().find(|pair| !is_weight(pair));
    if let (Some((weight, _)), Some((chance, reading))) = (weight, chance) {
        let mut problem =
            format!("{weight:?} has a weight and {chance:?} a chance; use one or the other");
        if matches!(reading, Reading::Formula(_)) {
            problem +=
                ". A weight that is a formula goes in braces, as in { weight = \"3 + luck\" }";
        }
        return Err(Error::at(weight, problem));
    }
    let rests: Vec<_> = readings.iter().filter(|(_, r)| matches!(r, Reading::Rest)).collect();
    if let [(first, _), (second, _), ..] = rests[..] {
        return Err(Error::at(second, format!("only one item can be \"rest\", and {first:?} is")));
    }
    let mut total = Ratio::ZERO;
    let mut slack = Ratio::ZERO;
    for (_, reading) in &readings {
        if let Reading::Chance(chance, _) | Reading::Formula(chance) = reading {
            total = total.checked_add(chance)?;
        }
        if let Reading::Chance(_, rounding) = reading {
            slack = &slack + rounding;
        }
    }
    let rest = &Ratio::ONE - &total;
    let slack = slack.clamp(Ratio::new(1, 1_000_000_000_000), Ratio::new(1, 1000));
    if rest < -slack.clone() || (chance.is_some() && rests.is_empty() && rest > slack) {
        let fix = if rest > Ratio::ZERO {
            "give the remainder to an item as \"rest\""
        } else {
            "lower some"
        };
        return Err(Error::new(format!("the chances total {}, not 100%; {fix}", total.percent())));
    }
    let amount = |(name, reading)| match reading {
        Reading::Weight(amount) | Reading::Chance(amount, _) | Reading::Formula(amount) => {
            (name, amount)
        }
        Reading::Rest => (name, rest.clone().max(Ratio::ZERO)),
    };
    Ok(readings.into_iter().map(amount).collect())
}
