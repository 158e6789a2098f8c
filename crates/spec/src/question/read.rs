//! From text to questions and claims.

use super::{Claim, Collection, Names, Operator, Quantity, Query, Question, RELATIONS, Relation};
use super::{Set, Statistic, Stretch, quote, split_opening};
use crate::Error;
use crate::expression::{Dialect, Expr, Fault, Form, Formula, parse};
use crate::text::advice;
use fairdraw::Ratio;
use fairdraw::chance::{FAINTEST, NEARLY_SURE};
use indexmap::IndexMap;
use std::collections::{BTreeMap, HashSet};

/// The most draws that `after` may list, and the most stretches in a plan.
const MAX_LISTED: usize = 30;
/// The most names, or lists of names, that `&` may join in one set.
const MAX_PARTS: usize = 16;

const FIGURES: [(&str, &str); 10] = [
    ("rate", "rate(X) or rate(X after A, B)"),
    ("repeat", "repeat()"),
    ("mean", "mean(drought(X))"),
    ("median", "median(wait(X))"),
    ("mode", "mode(wait(X))"),
    ("sd", "sd(drought(X))"),
    ("min", "min(drought(X))"),
    ("max", "max(drought(X))"),
    ("quantile", "quantile(wait(X), 99%)"),
    ("P", "P(drought(X) > 20)"),
];
const QUANTITIES: [(&str, &str); 10] = [
    ("drought", "drought(X)"),
    ("streak", "streak(X)"),
    ("amount", "amount(X)"),
    ("worth", "worth() or worth(10)"),
    ("wait", "wait(X), wait(X, 3) or wait(X, 3, banner = 2)"),
    ("count", "count(X, 100)"),
    ("longest_drought", "longest_drought(X, 100)"),
    ("longest_streak", "longest_streak(X, 100) or longest_streak(same, 100)"),
    ("collect", "collect(A|B|C), collect(3 * A|each(T)) or collect(all)"),
    ("score", "score(450, 85%), for a player's reaction in milliseconds and accuracy"),
];

#[doc(hidden)]
impl Names {
    /// Reads a question with one number as its answer.
    pub fn question(&self, text: &str) -> Result<Question, Error> {
        read(text, Dialect::Questions, |expr| self.read_question(expr))
    }

    /// Reads a question, which may also ask for a whole distribution.
    pub fn query(&self, text: &str) -> Result<Query, Error> {
        read(text, Dialect::Questions, |expr| match varying(expr) {
            Some(_) => self.read_quantity(expr).map(Query::Distribution),
            None => self.read_question(expr).map(Query::Figure),
        })
    }

    /// Reads a promise or a goal.
    pub fn claim(&self, text: &str) -> Result<Claim, Error> {
        let (drop, text) = split_opening(text);
        let drop = drop.map(|drop| drop.trim().into());
        read(text, Dialect::Questions, |expr| {
            let example = "expected a question, a relation and a number, as in rate(X) >= 5%";
            let (left, relation, right) = relation(expr).ok_or_else(|| expr.fault(example))?;
            let asked = text[left.span.clone()].into();
            let question = self.read_question(left)?;
            let target = match (&right.form, number(right)) {
                (Form::Word(word), _) if word == "inf" => f64::INFINITY,
                (_, Ok(target)) => rounded_inward(&target),
                (Form::Word(_), Err(fault)) => return Err(fault),
                _ => {
                    let sides = Box::new([question, self.read_question(right)?]);
                    let asked = format!("{asked} - ({})", &text[right.span.clone()]);
                    let question = Question::Arithmetic(Operator::Minus, sides);
                    return Ok(Claim { drop, asked, question, relation, target: 0.0 });
                }
            };
            if question.is_chance() && target > 1.0 {
                return Err(right.fault("a chance is at most 1, or 100%; is a % missing?"));
            }
            Ok(Claim { drop, asked, question, relation, target })
        })
    }

    /// Reads a name as it is, or several joined by `|` or `&`.
    pub fn set(&self, text: &str) -> Result<Set, Error> {
        match self.lookup(text) {
            Err(_) if text.contains(['|', '&', '\'']) => {
                read(text, Dialect::Names, |expr| self.read_set(expr))
            }
            found => found,
        }
    }

    fn read_question(&self, expr: &Expr) -> Result<Question, Fault> {
        if let Some(name) = varying(expr) {
            return Err(expr.fault(format!(
                "{name} varies, so ask for one figure of it: mean(...), median(...), max(...), \
                 quantile(..., 99%) or P(... > 20)"
            )));
        }
        let unknown = || expr.fault("expected a question, such as rate(X) or mean(drought(X))");
        let (operator, operands) = match &expr.form {
            Form::Call(name, arguments) => return self.read_figure(expr, name, arguments),
            _ if number(expr).is_ok() => return Err(unknown()),
            Form::Operation(symbol, operands) => {
                (Operator::of(symbol).ok_or_else(unknown)?, operands)
            }
            _ => return Err(unknown()),
        };
        let term = |expr: &Expr| match number(expr) {
            Ok(number) => Ok(Question::Number(number.to_f64())),
            Err(_) => self.read_question(expr),
        };
        let terms = match &operands[..] {
            [first, second] => [term(first)?, term(second)?],
            _ => [Question::Number(0.0), term(&operands[0])?],
        };
        Ok(Question::Arithmetic(operator, terms.into()))
    }

    fn read_figure(&self, expr: &Expr, name: &str, arguments: &[Expr]) -> Result<Question, Fault> {
        let of = |statistic, quantity| Ok(Question::Of(statistic, self.read_quantity(quantity)?));
        match (name, arguments) {
            ("rate", [Expr { form: Form::Operation("after", pair), .. }, later @ ..]) => {
                let past = pair[1..].iter().chain(later).map(|draw| self.set_or(draw, "any"));
                let past: Vec<Option<Set>> = past.collect::<Result<_, _>>()?;
                let set = self.read_set(&pair[0])?;
                let parts = past.iter().flatten().map(Set::parts).sum::<usize>();
                if past.len() > MAX_LISTED || parts + set.parts() > MAX_LISTED + 1 {
                    return Err(expr.fault(format!("after takes at most {MAX_LISTED} draws")));
                }
                Ok(Question::Rate(set, past))
            }
            ("rate", [set]) => Ok(Question::Rate(self.read_set(set)?, Vec::new())),
            ("repeat", []) => Ok(Question::Repeat),
            ("mean", [quantity]) => of(Statistic::Mean, quantity),
            ("median", [quantity]) => of(Statistic::MEDIAN, quantity),
            ("mode", [quantity]) => of(Statistic::Mode, quantity),
            ("sd", [quantity]) => of(Statistic::Sd, quantity),
            ("min", [quantity]) => of(Statistic::Min, quantity),
            ("max", [quantity]) => of(Statistic::Max, quantity),
            ("quantile", [quantity, level]) => {
                let share = share(level)?;
                of(Statistic::Quantile(share.to_f64(), (&Ratio::ONE - &share).to_f64()), quantity)
            }
            ("P", [event]) => match relation(event) {
                Some((quantity, relation, bound)) => {
                    of(Statistic::Chance(relation, number(bound)?.to_f64()), quantity)
                }
                None => Err(misused(expr, name, &FIGURES)),
            },
            _ => Err(misused(expr, name, &[&FIGURES[..], &QUANTITIES].concat())),
        }
    }

    fn read_quantity(&self, expr: &Expr) -> Result<Quantity, Fault> {
        let (name, arguments) = match &expr.form {
            Form::Call(name, arguments) => (name.as_str(), &arguments[..]),
            Form::Operation("then", stretches) if stretches.len() <= MAX_LISTED => {
                let stretches = stretches.iter().map(|stretch| self.read_stretch(stretch));
                return stretches.collect::<Result<_, _>>().map(Quantity::Plan);
            }
            Form::Operation("then", _) => {
                return Err(expr.fault(format!("a plan has at most {MAX_LISTED} stretches")));
            }
            _ => return Err(expr.fault(
                "expected something that varies, such as drought(X) or wait(X); arithmetic goes \
                 outside, as in mean(wait(X)) * 2",
            )),
        };
        Ok(match (name, arguments) {
            ("wait" | "collect", [.., Expr { form: Form::Operation("=", _), .. }]) => {
                Quantity::Plan(vec![self.read_stretch(expr)?])
            }
            ("drought", [set]) => Quantity::Drought(self.read_set(set)?),
            ("streak", [set]) => Quantity::Streak(self.read_set(set)?),
            ("amount", [set]) => Quantity::Amount(self.read_set(set)?),
            ("worth", []) => Quantity::Worth(None),
            ("worth", [draws]) => Quantity::Worth(Some(count(draws)?)),
            ("wait", [set]) => Quantity::Wait(self.read_set(set)?, 1),
            ("wait", [set, times]) => Quantity::Wait(self.read_set(set)?, count(times)?),
            ("count", [set, draws]) => Quantity::Count(self.read_set(set)?, count(draws)?),
            ("longest_drought", [set, n]) => {
                Quantity::LongestDrought(self.read_set(set)?, count(n)?)
            }
            ("longest_streak", [set, n]) => {
                Quantity::LongestStreak(self.set_or(set, "same")?, count(n)?)
            }
            ("collect", [members]) => Quantity::Collect(self.read_collection(members)?),
            ("score", [reaction, accuracy]) => {
                Quantity::Score(count(reaction)?, (share(accuracy)?.to_f64() * 1e9).round() as u64)
            }
            _ => return Err(misused(expr, name, &QUANTITIES)),
        })
    }

    fn read_stretch(&self, expr: &Expr) -> Result<Stretch, Fault> {
        let misfit = || {
            expr.fault("a plan is made of waits and collections, as in wait(A, 3) then wait(B, banner = 2)")
        };
        let Form::Call(name, arguments) = &expr.form else { return Err(misfit()) };
        let mut arguments = &arguments[..];
        let mut inputs = BTreeMap::new();
        while let [others @ .., Expr { form: Form::Operation("=", pair), .. }] = arguments {
            let Form::Word(input) = &pair[0].form else {
                return Err(pair[0].fault("expected an input's name"));
            };
            let value = number(&pair[1])?
                .to_i64()
                .ok_or_else(|| pair[1].fault("expected a whole number"))?;
            if inputs.insert(input.clone(), value).is_some() {
                return Err(pair[0].fault(format!("{input} is set twice")));
            }
            arguments = others;
        }
        let until = match (name.as_str(), arguments) {
            ("wait", [set]) => Collection::of(self.read_set(set)?, 1),
            ("wait", [set, times]) => Collection::of(self.read_set(set)?, count(times)?),
            ("collect", [members]) => self.read_collection(members)?,
            ("wait" | "collect", _) => return Err(misused(expr, name, &QUANTITIES)),
            _ => return Err(misfit()),
        };
        Ok(Stretch { until, inputs })
    }

    fn read_collection(&self, expr: &Expr) -> Result<Collection, Fault> {
        let listed = match &expr.form {
            Form::Word(word) if word == "all" => {
                return Ok(Collection { members: None, doubt: None });
            }
            Form::Operation("|", members) => &members[..],
            _ => std::slice::from_ref(expr),
        };
        let mut members = IndexMap::<Set, u64>::new();
        let mut written = HashSet::new();
        let mut doubt = None;
        for member in listed {
            let (times, wanted) = match &member.form {
                Form::Operation("*", pair) => (count(&pair[0])?, &pair[1]),
                _ => (1, member),
            };
            let sets = match &wanted.form {
                Form::Call(name, group) if name == "each" && group.len() == 1 => {
                    self.read_each(&group[0])?
                }
                _ => vec![self.read_set(wanted)?],
            };
            if let Form::Word(name) | Form::Quoted(name) = &wanted.form {
                let spelt = quote(name);
                if !written.insert(name) {
                    doubt =
                        Some(format!("{name:?} is given twice; for two of it, write 2 * {spelt}"));
                } else if std::ptr::eq(wanted, expr) && self.is_group(name) {
                    doubt = Some(format!(
                        "{name:?} stands for several items; for every one of them, write \
                         collect(each({spelt})), and for any one, wait({spelt})"
                    ));
                }
            }
            for set in sets {
                let most = members.entry(set).or_default();
                *most = times.max(*most);
            }
        }
        Ok(Collection { members: Some(members.into_iter().collect()), doubt })
    }

    fn read_each(&self, group: &Expr) -> Result<Vec<Set>, Fault> {
        let set = self.read_set(group)?;
        let items = self.items_within(&set.names);
        if items.is_empty() || !set.joints.is_empty() {
            return Err(group.fault("each takes a table or a tag that has some items"));
        }
        Ok(items.into_iter().map(Set::from).collect())
    }

    fn set_or(&self, expr: &Expr, keyword: &str) -> Result<Option<Set>, Fault> {
        match &expr.form {
            Form::Word(word) if word == keyword => Ok(None),
            _ => self.read_set(expr).map(Some),
        }
    }

    fn read_set(&self, expr: &Expr) -> Result<Set, Fault> {
        let read_all = |members: &[Expr]| -> Result<Vec<Set>, Fault> {
            members.iter().map(|member| self.read_set(member)).collect()
        };
        let set = match &expr.form {
            Form::Word(word) if matches!(word.as_str(), "all" | "any" | "same") => {
                return Err(expr.fault(format!(
                    "the keyword {word} does not fit here; write '{word}' for an item of that name"
                )));
            }
            Form::Word(name) | Form::Quoted(name) => {
                self.lookup(name).map_err(|error| expr.fault(error.message))?
            }
            Form::Operation("|", members) => {
                let members = read_all(members)?;
                let names = members.iter().flat_map(|member| member.names.iter().copied());
                let any = Set::any_of(names);
                Set {
                    joints: members.into_iter().flat_map(|member| member.joints).collect(),
                    ..any
                }
            }
            Form::Operation("&", members) => {
                Set { names: Vec::new(), joints: vec![read_all(members)?] }
            }
            _ => {
                return Err(
                    expr.fault("expected a name; one with punctuation goes in single quotes")
                );
            }
        };
        if set.parts() > MAX_PARTS {
            return Err(expr.fault(format!("& joins at most {MAX_PARTS} parts")));
        }
        Ok(set)
    }
}

/// What to call an expression that varies from game to game, if it is one.
fn varying(expr: &Expr) -> Option<&str> {
    match &expr.form {
        Form::Call(name, _) if QUANTITIES.iter().any(|(known, _)| known == name) => Some(name),
        Form::Operation("then", _) => Some("a plan"),
        _ => None,
    }
}

fn read<T>(
    text: &str,
    dialect: Dialect,
    reader: impl FnOnce(&Expr) -> Result<T, Fault>,
) -> Result<T, Error> {
    parse(text, dialect).and_then(|expr| reader(&expr)).map_err(|fault| fault.in_text(text))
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

fn share(expr: &Expr) -> Result<Ratio, Fault> {
    let share = number(expr)?;
    if !(Ratio::ZERO..=Ratio::ONE).contains(&share) {
        return Err(expr.fault("expected a share from 0% to 100%, such as 99%"));
    }
    Ok(share)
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
