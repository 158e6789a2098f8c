use super::Context;
use crate::keys::{Amount, Gated, Items, Name, Term, unambiguous};
use fairdraw::{Error, Ratio};

/// A table's entries in name order, so that the order in the file never changes the draws.
pub type Amounts = Vec<(String, Ratio)>;

enum Reading {
    Weight(Ratio),
    /// With how far the digits typed may have been rounded.
    Chance(Ratio, Ratio),
    Rest,
}

impl Context<'_> {
    /// Excluded entries count as 0. The fallback counts 1 if nothing else can come, or else 0.
    pub fn amounts(&mut self, items: &Items, fallback: Option<&Name>) -> Result<Amounts, Error> {
        let mut amounts = match items {
            Items::List(names) => names.iter().map(|name| (name.text(), Ratio::ONE)).collect(),
            Items::Map(map) => {
                let read = |(name, amount): (&String, &Amount)| {
                    Ok((name.clone(), self.read(name, amount).map_err(|error| error.under(name))?))
                };
                let readings = map.iter().map(read).collect::<Result<_, Error>>();
                readings.and_then(resolve).map_err(|error| error.under("items"))?
            }
        };
        for (name, amount) in &mut amounts {
            if self.entry(name.clone()).is_empty() {
                return Err(Error::at("items", "an item has an empty name"));
            }
            if self.excludes(name) {
                *amount = Ratio::ZERO;
            }
        }
        let empty = amounts.iter().all(|(_, amount)| *amount == Ratio::ZERO);
        match fallback {
            Some(fallback) => amounts.push((self.entry(fallback.text()), i32::from(empty).into())),
            None if empty && (self.has_exclusions() || !self.inputs.is_empty()) => {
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

    fn read(&self, name: &str, amount: &Amount) -> Result<Reading, Error> {
        let (value, reading): (_, &dyn Fn(Ratio) -> Reading) = match amount {
            Amount::Plain(Term::Text(text)) if text.trim() == "rest" => return Ok(Reading::Rest),
            Amount::Plain(term @ Term::Text(text)) => {
                let hint = |error: Error| {
                    Error::new(format!("{}, or a weight with no quotes", error.message))
                };
                let value = self.value(&unambiguous(term).map_err(hint)?)?;
                (value, &|chance| Reading::Chance(chance, rounding(text)))
            }
            Amount::Plain(number) => (self.value(&number.text())?, &Reading::Weight),
            Amount::Gated(Gated { weight, when }) => {
                let open = when.as_ref().map(|when| self.value(when).map_err(|e| e.under("when")));
                let weight = weight.as_ref().map_or("1".into(), |weight| weight.0.text());
                let value = match open.transpose()? {
                    Some(open) if open == Ratio::ZERO => {
                        crate::expression::Formula::parse(&weight, &self.input_names)
                            .map(|_| Ratio::ZERO)
                    }
                    _ => self.value(&weight),
                };
                (value.map_err(|error| error.under("weight"))?, &Reading::Weight)
            }
        };
        if value < Ratio::ZERO {
            let value = value.to_f64();
            return Err(Error::new(format!("{name:?} has the amount {value}; use 0 for never")));
        }
        Ok(reading(value))
    }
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
    if let (Some((weight, _)), Some((chance, _))) = (weight, chance) {
        let problem =
            format!("{weight:?} has a weight and {chance:?} a chance; use one or the other");
        return Err(Error::at(weight, problem));
    }
    let rests: Vec<_> = readings.iter().filter(|(_, r)| matches!(r, Reading::Rest)).collect();
    if let [(first, _), (second, _), ..] = rests[..] {
        return Err(Error::at(second, format!("only one item can be \"rest\", and {first:?} is")));
    }
    let mut total = Ratio::ZERO;
    let mut slack = Ratio::ZERO;
    for (_, reading) in &readings {
        if let Reading::Chance(chance, rounding) = reading {
            (total, slack) = (total.checked_add(chance)?, &slack + rounding);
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
        Reading::Weight(amount) | Reading::Chance(amount, _) => (name, amount),
        Reading::Rest => (name, rest.clone().max(Ratio::ZERO)),
    };
    Ok(readings.into_iter().map(amount).collect())
}
