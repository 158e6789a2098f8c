use super::{Dialect, Expr, Fault, Form, RULES_OPERATORS, dice, parse};
use crate::text::advice;
use fairdraw::{Count, Error, Ratio};

/// Each function, with the least and most arguments that it takes.
const FUNCTIONS: [(&str, usize, usize); 5] =
    [("min", 2, usize::MAX), ("max", 2, usize::MAX), ("mod", 2, 2), ("floor", 1, 1), ("if", 3, 3)];

/// An expression with its names looked up, to be worked out in exact ratios. True is 1, false is 0.
#[derive(Clone, Debug)]
pub enum Formula {
    Constant(Ratio),
    Variable(usize),
    Dice(Count),
    Apply(&'static str, Vec<Formula>),
}

impl Formula {
    /// Variables are numbered by their place in `names`.
    pub fn parse(text: &str, names: &[String]) -> Result<Self, Error> {
        let compiled = parse(text, Dialect::Rules).and_then(|expr| Self::compile(&expr, names));
        compiled.map_err(|fault| fault.in_string(text))
    }

    /// As [`parse`](Self::parse), where a word may also be dice, such as `2d6`.
    pub fn parse_with_dice(text: &str, names: &[String]) -> Result<Self, Error> {
        let compiled = parse(text, Dialect::Rules).and_then(|expr| Self::read(&expr, names, true));
        compiled.map_err(|fault| fault.in_string(text))
    }

    pub fn compile(expr: &Expr, names: &[String]) -> Result<Self, Fault> {
        Self::read(expr, names, false)
    }

    fn word(word: &str, names: &[String], takes_dice: bool) -> Result<Self, String> {
        if let Some(variable) = names.iter().position(|name| name == word) {
            return Ok(Self::Variable(variable));
        }
        if let Ok(number) = word.parse() {
            return Ok(Self::Constant(number));
        }
        match (dice::read(word), names) {
            (Some(dice), _) if takes_dice => dice.map(Self::Dice).map_err(|error| error.message),
            (Some(_), _) => Err(format!("dice such as {word} go only in times and quantities")),
            (None, _)
                if takes_dice
                    && (names.is_empty() || word.starts_with(|c: char| c.is_ascii_digit())) =>
            {
                Err(format!(
                    "{word:?} is not a number, an input, or dice such as d20, 2d6, 4d6kh3 or 2d20kl1"
                ))
            }
            (None, []) => Err(format!("{word:?} is not a number, and the spec has no inputs")),
            (None, _) => {
                Err(format!("{word:?} is not a counter or an input; {}", advice(word, names)))
            }
        }
    }

    fn read(expr: &Expr, names: &[String], takes_dice: bool) -> Result<Self, Fault> {
        let (operator, operands) = match &expr.form {
            Form::Word(word) | Form::Quoted(word) => {
                return Self::word(word, names, takes_dice).map_err(|problem| expr.fault(problem));
            }
            Form::Operation("|" | "&" | "after" | "then", _) => {
                return Err(expr.fault(format!("expected a number; {RULES_OPERATORS}")));
            }
            Form::Operation(operator, operands) => (*operator, operands),
            Form::Call(name, arguments) => {
                let unknown = || {
                    let advice = advice(name, FUNCTIONS.map(|(name, ..)| name));
                    expr.fault(format!("there is no function {name:?}; {advice}"))
                };
                let &(name, least, most) =
                    FUNCTIONS.iter().find(|(known, ..)| known == name).ok_or_else(unknown)?;
                if !(least..=most).contains(&arguments.len()) {
                    let more = if most > least { " or more" } else { "" };
                    return Err(expr.fault(format!("{name} takes {least}{more} values")));
                }
                (name, arguments)
            }
        };
        let operands = operands.iter().map(|operand| Self::read(operand, names, takes_dice));
        Ok(Self::Apply(operator, operands.collect::<Result<_, _>>()?))
    }

    /// Whether it, or any part of it, passes `test`.
    pub fn has(&self, test: &impl Fn(&Self) -> bool) -> bool {
        match self {
            _ if test(self) => true,
            Self::Apply(_, operands) => operands.iter().any(|operand| operand.has(test)),
            _ => false,
        }
    }

    pub fn uses(&self, variable: usize) -> bool {
        self.has(&|part| matches!(part, Self::Variable(own) if *own == variable))
    }

    pub fn has_dice(&self) -> bool {
        self.has(&|part| matches!(part, Self::Dice(_)))
    }

    /// For one with no dice.
    pub fn value(&self, variables: &[i64]) -> Result<Ratio, Error> {
        let (operator, operands) = match self {
            Self::Constant(value) => return Ok(value.clone()),
            Self::Variable(variable) => return Ok(variables[*variable].into()),
            Self::Dice(_) => return Err(Error::new("dice have no one value")),
            Self::Apply(operator, operands) => (*operator, &operands[..]),
        };
        let operand = |place: usize| operands[place].value(variables);
        let holds = |place: usize| Ok::<_, Error>(operand(place)? != Ratio::ZERO);
        let truth = |holds: bool| Ratio::from(i32::from(holds));
        let divide =
            |a: &Ratio, b: &Ratio| a.checked_div(b).ok_or_else(|| Error::new("this divides by 0"));
        Ok(match (operator, operands.len()) {
            ("if", _) => operand(if holds(0)? { 1 } else { 2 })?,
            ("and", _) => truth(holds(0)? && holds(1)?),
            ("or", _) => truth(holds(0)? || holds(1)?),
            ("not", _) => truth(!holds(0)?),
            ("-", 1) => -operand(0)?,
            ("%", _) => &operand(0)? * &Ratio::new(1, 100),
            ("floor", _) => operand(0)?.floor(),
            (_, count) => (1..count).try_fold(operand(0)?, |a, place| {
                let b = operand(place)?;
                Ok::<_, Error>(match operator {
                    "min" => a.min(b),
                    "max" => a.max(b),
                    "+" => &a + &b,
                    "-" => &a - &b,
                    "*" => &a * &b,
                    "/" => divide(&a, &b)?,
                    "mod" => &a - &(&b * &divide(&a, &b)?.floor()),
                    "<" => truth(a < b),
                    "<=" => truth(a <= b),
                    "=" => truth(a == b),
                    "!=" => truth(a != b),
                    ">=" => truth(a >= b),
                    _ => truth(a > b),
                })
            })?,
        })
    }
}
