//! Whole numbers that may depend on dice and inputs: times, quantities, and the things in a bag.

use super::Context;
use crate::expression::Formula;
use crate::inputs::combinations;
use crate::keys::{self, Term, Whole};
use crate::text::grouped;
use fairdraw::{Count, Error, MAX_QUANTITY, MAX_ROLLS, Ratio};

/// A count is checked at load under every setting of its inputs, if that takes no more values than
/// this to be worked out. Otherwise it is checked at the ends of their ranges.
const MAX_TRIED: usize = 1000;
const USE_CHANCE: &str = "for something that only sometimes comes, use chance";

/// The most that a count may be, and what to do about more.
#[derive(Clone, Copy)]
struct Limit(u64, &'static str);

const TIMES: Limit = Limit(MAX_ROLLS, "for more of an item, use quantity");
const QUANTITY: Limit = Limit(MAX_QUANTITY, "use a bigger unit");

impl Context<'_> {
    /// The key `times`.
    pub fn times(&self, count: Option<&keys::Count>) -> Result<Count, Error> {
        self.count(count, TIMES)
    }

    /// The key `quantity`.
    pub fn quantity(&self, count: Option<&keys::Count>) -> Result<Count, Error> {
        self.count(count, QUANTITY)
    }

    /// Only reads a count, for a roll that is not made.
    pub fn read_count(&self, count: Option<&keys::Count>) -> Result<(), Error> {
        let terms = match count {
            None => &[][..],
            Some(keys::Count::One(term)) => std::slice::from_ref(term),
            Some(keys::Count::Range(ends)) => ends,
        };
        terms.iter().try_for_each(|Whole(term)| self.formula(term).map(drop))
    }

    /// How many of something a bag holds.
    pub fn things(&self, name: &str, term: &Term) -> Result<Ratio, Error> {
        let text = term.text();
        let is_unfit = |number: Ratio| number < Ratio::ZERO || number != number.floor();
        if text == "rest" || text.contains('%') || text.parse().is_ok_and(is_unfit) {
            return Err(Error::new(format!("a bag holds a whole number of {name:?}, 0 or more")));
        }
        Ok(self.value(&text)?.floor().max(Ratio::ZERO))
    }

    /// A whole number of a spawner. An expression is rounded down.
    pub fn whole<N: TryFrom<i64>>(&self, Whole(term): &Whole) -> Result<N, Error> {
        let value = self.value(&term.text())?;
        let value = if let Term::Text(_) = term { value.floor() } else { value };
        let whole = value.to_i64().and_then(|whole| whole.try_into().ok());
        whole.ok_or_else(|| {
            Error::new(format!(
                "expected a whole number that fits here, and this is {}",
                value.to_f64()
            ))
        })
    }

    fn count(&self, count: Option<&keys::Count>, limit: Limit) -> Result<Count, Error> {
        let [least, most] = match count {
            None => return Ok(Count::ONE),
            Some(keys::Count::One(Whole(term))) => return self.one_count(term, limit),
            Some(keys::Count::Range(ends)) => {
                ends.each_ref().map(|end| self.one_count(&end.0, limit))
            }
        };
        let (least, most) = (least?.range(), most?.range());
        if least.start() != least.end() || most.start() != most.end() {
            return Err(Error::new("the ends of a range take no dice; write the dice alone"));
        }
        let (least, most) = (*least.start(), *most.start());
        if least > most {
            return Err(Error::new(format!(
                "a range is [least, most], and this is [{least}, {most}]"
            )));
        }
        Ok((least..=most).into())
    }

    fn one_count(&self, term: &Term, limit: Limit) -> Result<Count, Error> {
        let formula = self.formula(term)?;
        let totals = formula.whole_totals(&self.input_values, Some(&Ratio::ZERO))?;
        if self.is_first {
            self.check_reach(&formula, MAX_TRIED / totals.len(), limit)?;
        }
        let mut weights = Vec::new();
        for (value, chance) in totals {
            weights.push((limit.admit(&value)?, chance));
        }
        Count::weighted(weights)
    }

    /// Refuses what was surely not meant as a count.
    fn formula(&self, term: &Term) -> Result<Formula, Error> {
        let text = term.text();
        let is_numeral = |part: &str| part.trim().parse::<u64>().is_ok();
        let problem = match (text.split_once('-'), text.parse::<Ratio>()) {
            _ if text.contains('%') => format!("a count holds no %; {USE_CHANCE}"),
            (Some((least, most)), _) if is_numeral(least) && is_numeral(most) => {
                let mut ends = [least.trim(), most.trim()];
                ends.sort_by_key(|end| end.parse::<u64>().ok());
                format!("for a range, write [{}] with no quotes", ends.join(", "))
            }
            _ if text.contains(" in ") => {
                format!("for a chance, write {:?}", text.replace(" in ", "/"))
            }
            (_, Ok(number)) if number < Ratio::ZERO => {
                "a count is a whole number, 0 or more".into()
            }
            (_, Ok(number)) if number != number.floor() => {
                format!("a count is a whole number, or [least, most]; {USE_CHANCE}")
            }
            _ => return Ok(self.noted(Formula::parse_with_dice(&text, &self.input_names)?)),
        };
        Err(Error::new(problem))
    }

    /// Refuses a count that some setting makes huge, and one that is always rounded down to nothing.
    fn check_reach(&self, formula: &Formula, tries: usize, limit: Limit) -> Result<(), Error> {
        let mut highest = Ratio::ZERO;
        for inputs in self.settings_to_try(formula, tries) {
            // A setting that fails here is refused when the game asks for it.
            let totals = formula.totals(&inputs).unwrap_or_default();
            highest = totals.into_keys().next_back().unwrap_or_default().max(highest);
        }
        if highest > Ratio::ZERO && highest < Ratio::ONE {
            let problem =
                format!("a count is rounded down, and this never reaches 1; {USE_CHANCE}");
            return Err(Error::new(problem));
        }
        limit.admit(&highest.floor()).map(drop)
    }

    fn settings_to_try(&self, formula: &Formula, tries: usize) -> Vec<Vec<i64>> {
        let inputs = Vec::from_iter(self.inputs.values().enumerate());
        let ranges = |range: fn(&crate::Input) -> std::ops::RangeInclusive<i64>| {
            inputs.iter().map(move |&(number, input)| {
                if formula.uses(number) { range(input) } else { input.default..=input.default }
            })
        };
        if let Some(every) = combinations(ranges(|input| input.min..=input.max), tries) {
            return every;
        }
        let mut corners = combinations(ranges(|_| 0..=1), tries.max(4)).unwrap_or_default();
        for corner in &mut corners {
            for &(number, input) in inputs.iter().filter(|(number, _)| formula.uses(*number)) {
                corner[number] = if corner[number] == 0 { input.min } else { input.max };
            }
        }
        corners.push(self.input_values.clone());
        corners
    }
}

impl Limit {
    fn admit(self, value: &Ratio) -> Result<u64, Error> {
        let Self(most, advice) = self;
        match value.to_i64().map(i64::cast_unsigned) {
            Some(value) if value <= most => Ok(value),
            _ => Err(Error::new(format!(
                "this can be {}, and the limit is {}; {advice}",
                value
                    .to_i64()
                    .map_or(format!("{:e}", value.to_f64()), |value| grouped(&value.to_string())),
                grouped(&most.to_string())
            ))),
        }
    }
}
