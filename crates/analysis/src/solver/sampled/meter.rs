use crate::Model;
use crate::solver::chain::Exact;
use crate::solver::exact::{Amounts, Members};
use crate::solver::model::Labelling;
use fairdraw_spec::question::Quantity;

/// Measures a quantity along a sequence of rolls.
pub struct Meter {
    pub quantity: Quantity,
    pub labelling: Labelling,
    rolls: u64,
    amounts: Amounts,
    members: Option<Members>,
}

/// What a [`Meter`] has seen so far.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Reading {
    /// The rolls of the current drop, and their labels.
    rolled: u64,
    labels: u32,
    /// The draws or drops so far. Droughts and streaks do not need them.
    clock: i64,
    run: i64,
    /// The count, the longest run, or the members found.
    score: i64,
    last: Option<u32>,
    found: Vec<bool>,
}

impl Meter {
    pub fn new(model: &Model, quantity: &Quantity) -> Exact<Self> {
        use Quantity::{Collect, Count, Drought, LongestDrought, LongestStreak, Streak, Wait};
        let mut amounts = Amounts::new();
        let mut members = None;
        let labelling = match quantity {
            Drought(set)
            | Streak(set)
            | Wait(set, _)
            | LongestDrought(set, _)
            | LongestStreak(Some(set), _) => model.bits(&[set]),
            LongestStreak(None, _) => model.identity(),
            Count(set, _) => {
                let labelling;
                (labelling, amounts) = model.amounts(set);
                labelling
            }
            Collect(set) => members.insert(model.members(set.as_deref())?).labelling.clone(),
        };
        Ok(Self { quantity: quantity.clone(), labelling, rolls: model.rolls(), amounts, members })
    }

    pub fn is_long_run(&self) -> bool {
        matches!(self.quantity, Quantity::Drought(_) | Quantity::Streak(_))
    }

    /// The most that one roll can add to a value.
    pub fn jump(&self) -> f64 {
        self.amounts.iter().map(|&(_, most)| most).fold(1, i64::max) as f64
    }

    /// No value is above this.
    pub fn ceiling(&self) -> f64 {
        match self.quantity {
            Quantity::Count(_, draws) => draws as f64 * self.rolls as f64 * self.jump(),
            Quantity::LongestDrought(_, draws) | Quantity::LongestStreak(_, draws) => draws as f64,
            _ => f64::INFINITY,
        }
    }

    /// Takes one roll, and returns a value if that completes one. `amount` picks a quantity.
    #[inline]
    pub fn feed(
        &self,
        reading: &mut Reading,
        label: u32,
        amount: impl FnOnce((i64, i64)) -> i64,
    ) -> Option<i64> {
        if let Some(&range) = self.amounts.get(label as usize) {
            reading.score += amount(range);
        }
        if let Some(members) = &self.members {
            reading.found.resize(members.len(), false);
            let is_new = |&member: &usize| !std::mem::replace(&mut reading.found[member], true);
            reading.score += members.brought(label).filter(is_new).count() as i64;
        }
        reading.rolled += 1;
        reading.labels |= label;
        if reading.rolled < self.rolls {
            return None;
        }
        reading.rolled = 0;
        let label = std::mem::take(&mut reading.labels);
        self.feed_unit(reading, label)
    }

    #[inline]
    fn feed_unit(&self, reading: &mut Reading, label: u32) -> Option<i64> {
        let Reading { clock, run, score, last, .. } = reading;
        let is_x = label == 1;
        let before = *run;
        *clock += i64::from(!self.is_long_run());
        let draws = match self.quantity {
            Quantity::Drought(_) => {
                *run = if is_x || last.is_none() { 0 } else { before + 1 };
                return is_x.then(|| last.replace(1)).flatten().map(|_| before);
            }
            Quantity::Streak(_) => {
                *run = if is_x { before + 1 } else { 0 };
                return (!is_x && before > 0).then_some(before);
            }
            Quantity::Wait(_, times) => {
                *score += i64::from(is_x);
                return (*score == times as i64).then_some(*clock);
            }
            Quantity::Collect(_) => {
                return (*score as usize == reading.found.len()).then_some(*clock);
            }
            Quantity::Count(_, draws) => draws,
            Quantity::LongestDrought(_, draws) | Quantity::LongestStreak(_, draws) => {
                *run = match self.quantity {
                    Quantity::LongestDrought(..) => (before + 1) * i64::from(!is_x),
                    Quantity::LongestStreak(Some(_), _) => (before + 1) * i64::from(is_x),
                    _ => before * i64::from(last.replace(label) == Some(label)) + 1,
                };
                *score = (*run).max(*score);
                draws
            }
        };
        (*clock == draws as i64).then_some(*score)
    }

    /// The least that the value being measured can still come to, once it has begun.
    pub fn at_least(&self, reading: &Reading) -> Option<i64> {
        match self.quantity {
            Quantity::Drought(_) => reading.last.map(|_| reading.run),
            Quantity::Streak(_) => Some(reading.run).filter(|&run| run > 0),
            Quantity::Wait(..) | Quantity::Collect(_) => Some(reading.clock + 1),
            _ => Some(reading.score),
        }
    }
}
