//! The question language, which serves `ask`, promises and tuning goals.

use crate::Error;
use crate::expression::{Dialect, Expr, Fault, Form, Formula, parse};
use crate::text::advice;
use fairdraw::chance::{FAINTEST, NEARLY_SURE};
use fairdraw::{Named, Ratio};
use std::collections::HashMap;
use std::fmt::{self, Display};

/// The most draws that `after` may list.
const MAX_AFTER: usize = 30;
/// Two values this close, relatively, are equal.
pub const TIE: f64 = 1e-9;
/// Below this, a figure is only known to be that small.
pub const SMALLEST: f64 = 1e-300;

/// What a question can name: items, and then tables.
#[derive(Clone, Debug)]
pub struct Names {
    all: Vec<String>,
    items: usize,
    places: HashMap<String, usize>,
}

/// Positions in [`Names`], sorted. A draw is in the set if it ends at or passes through any.
pub type Set = Vec<usize>;

/// A question with one number as its answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    /// The long-run share of draws, right after the given ones. `None` stands for any draw.
    Rate(Set, Vec<Option<Set>>),
    /// The chance that a draw equals the one before.
    Repeat,
    /// One figure of a distribution.
    Of(Statistic, Quantity),
}

/// One figure of a distribution.
#[expect(missing_docs, reason = "each is named as questions name it")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Statistic {
    Mean,
    Sd,
    Min,
    Max,
    /// The share at or below, and the share above. Both are kept, so that neither is rounded.
    Quantile(f64, f64),
    Chance(Relation, f64),
}

/// A whole number that varies from game to game.
#[expect(missing_docs, reason = "each is named as questions name it")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Quantity {
    Drought(Set),
    Streak(Set),
    Wait(Set, u64),
    Count(Set, u64),
    LongestDrought(Set, u64),
    /// `None` stands for `same`.
    LongestStreak(Option<Set>, u64),
    /// `None` stands for `all`.
    Collect(Option<Set>),
}

/// How one number stands to another.
#[expect(missing_docs, reason = "the names say it")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    AtLeast,
    More,
}

/// A promise or a goal: a question, a relation and a number.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    /// The drop that is the unit, if the claim opens with its name and a colon.
    pub drop: Option<String>,
    /// The question, as written.
    pub asked: String,
    /// The question.
    pub question: Question,
    /// How its answer should stand to the target.
    pub relation: Relation,
    /// The number.
    pub target: f64,
}

const RELATIONS: [(&str, Relation); 5] = [
    ("<", Relation::Less),
    ("<=", Relation::AtMost),
    ("=", Relation::Equal),
    (">=", Relation::AtLeast),
    (">", Relation::More),
];
const FIGURES: [(&str, &str); 8] = [
    ("rate", "rate(X) or rate(X after A, B)"),
    ("repeat", "repeat()"),
    ("mean", "mean(drought(X))"),
    ("sd", "sd(drought(X))"),
    ("min", "min(drought(X))"),
    ("max", "max(drought(X))"),
    ("quantile", "quantile(wait(X), 99%)"),
    ("P", "P(drought(X) > 20)"),
];
const QUANTITIES: [(&str, &str); 7] = [
    ("drought", "drought(X)"),
    ("streak", "streak(X)"),
    ("wait", "wait(X) or wait(X, 3)"),
    ("count", "count(X, 100)"),
    ("longest_drought", "longest_drought(X, 100)"),
    ("longest_streak", "longest_streak(X, 100) or longest_streak(same, 100)"),
    ("collect", "collect(A|B|C) or collect(all)"),
];

impl Relation {
    /// Whether `value` stands so to `target`, exactly.
    pub fn holds(self, value: f64, target: f64) -> bool {
        match self {
            Self::Less => value < target,
            Self::AtMost => value <= target,
            Self::Equal => value == target,
            Self::AtLeast => value >= target,
            Self::More => value > target,
        }
    }
}

impl Claim {
    /// Whether it holds, given its question's exact answer. `None` if the two numbers are closer
    /// than the answer is known, and may yet differ in a way that counts.
    pub fn holds(&self, value: f64) -> Option<bool> {
        let target = self.target;
        let (low, high) = (value.min(target), value.max(target));
        let gap = high - low;
        let is_tied = if self.question.is_whole() {
            // Past here, a float or the quantile's own tie may be out by a whole number.
            let is_quantile = matches!(self.question, Question::Of(Statistic::Quantile(..), _));
            let trusted = if is_quantile { 1e8 } else { 2f64.powi(53) };
            if value >= trusted && gap <= 4.0 * TIE * low {
                return None;
            }
            false
        } else if low == 0.0 || (self.question.is_chance() && high == 1.0) {
            false
        } else if high < SMALLEST && low > 0.0 {
            return None;
        } else if self.question.is_chance() {
            // Near 100%, it is the chance of failing that has to agree.
            if low >= 1.0 - 4.0 * f64::EPSILON {
                return None;
            }
            gap <= TIE * low.min(1.0 - high) + f64::EPSILON * high
        } else {
            gap <= TIE * low.abs()
        };
        Some(self.relation.holds(if is_tied { target } else { value }, target))
    }
}

impl Display for Relation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(RELATIONS[*self as usize].0)
    }
}

impl Question {
    /// Whether the answer is a chance.
    pub fn is_chance(&self) -> bool {
        matches!(self, Self::Rate(..) | Self::Repeat | Self::Of(Statistic::Chance(..), _))
    }

    /// Whether the answer is a whole number, if it is finite.
    pub fn is_whole(&self) -> bool {
        matches!(self, Self::Of(Statistic::Min | Statistic::Max | Statistic::Quantile(..), _))
    }
}

/// A name as a question has to write it.
pub fn quote(name: &str) -> String {
    let plain = name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'));
    if plain && !matches!(name, "" | "all" | "any" | "same" | "after") {
        return name.into();
    }
    format!("'{}'", name.replace('\'', "''"))
}

impl Names {
    /// From a rule's items and its tables.
    pub fn new<T: Named>(items: &[T], tables: &[T]) -> Self {
        let all: Vec<String> = items.iter().chain(tables).map(T::name).collect();
        Self { places: all.iter().cloned().zip(0..).collect(), items: items.len(), all }
    }

    /// The items, and then the tables.
    pub fn all(&self) -> &[String] {
        &self.all
    }

    /// The items.
    pub fn items(&self) -> &[String] {
        &self.all[..self.items]
    }

    /// The position of a name, if it is one.
    pub fn get(&self, name: &str) -> Option<usize> {
        self.places.get(name).copied()
    }

    /// The position of a name, or else what was probably meant.
    pub fn find(&self, name: &str) -> Result<usize, Error> {
        let unknown =
            || Error::new(format!("there is no item {name:?}; {}", advice(name, &self.all)));
        self.get(name).ok_or_else(unknown)
    }

    /// A set's names, joined by `|`.
    pub fn joined(&self, set: &[usize]) -> String {
        set.iter().map(|&name| self.all[name].as_str()).collect::<Vec<_>>().join("|")
    }

    /// Reads a question.
    pub fn question(&self, text: &str) -> Result<Question, Error> {
        read(text, |expr| self.read_question(expr))
    }

    /// Reads a promise or a goal.
    pub fn claim(&self, text: &str) -> Result<Claim, Error> {
        let (drop, text) = match text.split_once(':').filter(|(drop, _)| !drop.contains('(')) {
            Some((drop, rest)) => (Some(drop.trim().into()), rest),
            None => (None, text),
        };
        read(text, |expr| {
            let example = "expected a question, a relation and a number, as in rate(X) >= 5%";
            let (left, relation, right) = relation(expr).ok_or_else(|| expr.fault(example))?;
            let asked = text[left.span.clone()].into();
            let question = self.read_question(left)?;
            let target = match &right.form {
                Form::Word(word) if word == "inf" => f64::INFINITY,
                _ => rounded_inward(&number(right)?),
            };
            if question.is_chance() && target > 1.0 {
                return Err(right.fault("a chance is at most 1, or 100%; is a % missing?"));
            }
            Ok(Claim { drop, asked, question, relation, target })
        })
    }

    /// Reads a name as it is, or several joined by `|`.
    pub fn set(&self, text: &str) -> Result<Set, Error> {
        match self.find(text) {
            Err(_) if text.contains(['|', '\'']) => read(text, |expr| self.read_set(expr)),
            found => Ok(vec![found?]),
        }
    }

    fn read_question(&self, expr: &Expr) -> Result<Question, Fault> {
        let Form::Call(name, arguments) = &expr.form else {
            return Err(expr.fault("expected a question, such as rate(X) or mean(drought(X))"));
        };
        let of = |statistic, quantity| Ok(Question::Of(statistic, self.read_quantity(quantity)?));
        match (name.as_str(), &arguments[..]) {
            ("rate", [Expr { form: Form::Operation("after", pair), .. }, later @ ..]) => {
                if later.len() >= MAX_AFTER {
                    return Err(expr.fault(format!("after takes at most {MAX_AFTER} draws")));
                }
                let past = pair[1..].iter().chain(later).map(|draw| self.set_or(draw, "any"));
                Ok(Question::Rate(self.read_set(&pair[0])?, past.collect::<Result<_, _>>()?))
            }
            ("rate", [set]) => Ok(Question::Rate(self.read_set(set)?, Vec::new())),
            ("repeat", []) => Ok(Question::Repeat),
            ("mean", [quantity]) => of(Statistic::Mean, quantity),
            ("sd", [quantity]) => of(Statistic::Sd, quantity),
            ("min", [quantity]) => of(Statistic::Min, quantity),
            ("max", [quantity]) => of(Statistic::Max, quantity),
            ("quantile", [quantity, level]) => {
                let share = number(level)?;
                if !(Ratio::ZERO..=Ratio::ONE).contains(&share) {
                    return Err(level.fault("expected a share from 0% to 100%, such as 99%"));
                }
                of(Statistic::Quantile(share.to_f64(), (&Ratio::ONE - &share).to_f64()), quantity)
            }
            ("P", [event]) => match relation(event) {
                Some((quantity, relation, bound)) => {
                    of(Statistic::Chance(relation, number(bound)?.to_f64()), quantity)
                }
                None => Err(misused(expr, name, &FIGURES)),
            },
            _ if QUANTITIES.iter().any(|(known, _)| known == name) => Err(expr.fault(format!(
                "{name} varies, so ask for one figure of it: mean({name}(...)), max({name}(...)), \
                 quantile({name}(...), 99%) or P({name}(...) > 20)"
            ))),
            _ => Err(misused(expr, name, &FIGURES)),
        }
    }

    fn read_quantity(&self, expr: &Expr) -> Result<Quantity, Fault> {
        let Form::Call(name, arguments) = &expr.form else {
            return Err(expr.fault("expected something that varies, such as drought(X) or wait(X)"));
        };
        Ok(match (name.as_str(), &arguments[..]) {
            ("drought", [set]) => Quantity::Drought(self.read_set(set)?),
            ("streak", [set]) => Quantity::Streak(self.read_set(set)?),
            ("wait", [set]) => Quantity::Wait(self.read_set(set)?, 1),
            ("wait", [set, times]) => Quantity::Wait(self.read_set(set)?, count(times)?),
            ("count", [set, draws]) => Quantity::Count(self.read_set(set)?, count(draws)?),
            ("longest_drought", [set, n]) => {
                Quantity::LongestDrought(self.read_set(set)?, count(n)?)
            }
            ("longest_streak", [set, n]) => {
                Quantity::LongestStreak(self.set_or(set, "same")?, count(n)?)
            }
            ("collect", [set]) => Quantity::Collect(self.set_or(set, "all")?),
            _ => return Err(misused(expr, name, &QUANTITIES)),
        })
    }

    fn set_or(&self, expr: &Expr, keyword: &str) -> Result<Option<Set>, Fault> {
        match &expr.form {
            Form::Word(word) if word == keyword => Ok(None),
            _ => self.read_set(expr).map(Some),
        }
    }

    fn read_set(&self, expr: &Expr) -> Result<Set, Fault> {
        match &expr.form {
            Form::Word(word) if matches!(word.as_str(), "all" | "any" | "same") => {
                Err(expr.fault(format!(
                    "the keyword {word} does not fit here; write '{word}' for an item of that name"
                )))
            }
            Form::Word(name) | Form::Quoted(name) => {
                Ok(vec![self.find(name).map_err(|error| expr.fault(error.message))?])
            }
            Form::Operation("|", members) => {
                let sets = members.iter().map(|member| self.read_set(member));
                let mut set = sets.collect::<Result<Vec<Set>, _>>()?.concat();
                set.sort_unstable();
                set.dedup();
                Ok(set)
            }
            _ => Err(expr.fault("expected a name; one with punctuation goes in single quotes")),
        }
    }
}

fn read<T>(text: &str, reader: impl FnOnce(&Expr) -> Result<T, Fault>) -> Result<T, Error> {
    parse(text, Dialect::Questions).and_then(|expr| reader(&expr)).map_err(|f| f.in_text(text))
}

fn misused(expr: &Expr, name: &str, known: &[(&str, &str)]) -> Fault {
    match known.iter().find(|(known, _)| *known == name) {
        Some((_, usage)) => expr.fault(format!("write it like {usage}")),
        None => Fault {
            span: expr.span.start..expr.span.start + name.len(),
            message: format!(
                "{name:?} does not fit here; {}",
                advice(name, known.iter().map(|k| k.0))
            ),
        },
    }
}

fn relation(expr: &Expr) -> Option<(&Expr, Relation, &Expr)> {
    let Form::Operation(symbol, operands) = &expr.form else { return None };
    let (_, relation) = RELATIONS.iter().find(|(known, _)| known == symbol)?;
    Some((&operands[0], *relation, &operands[1]))
}

fn number(expr: &Expr) -> Result<Ratio, Fault> {
    Formula::compile(expr, &[])?.value(&[]).map_err(|error| expr.fault(error.message))
}

/// The nearest float, except that only 0 gives 0, and nothing below 1 gives 1.
fn rounded_inward(number: &Ratio) -> f64 {
    let is_inside = *number > Ratio::ZERO && *number < Ratio::ONE;
    if is_inside { number.to_f64().clamp(FAINTEST, NEARLY_SURE) } else { number.to_f64() }
}

fn count(expr: &Expr) -> Result<u64, Fault> {
    let count = number(expr)?.to_i64().filter(|count| (1..=1 << 53).contains(count));
    count.map(i64::cast_unsigned).ok_or_else(|| expr.fault("expected a whole number, 1 or more"))
}
