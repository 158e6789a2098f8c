//! The one parser for rules' expressions and for questions.

mod dice;
mod formula;
mod lexer;
mod parser;
#[cfg(feature = "forms")]
mod rename;

pub use dice::is_dice;
pub use formula::Formula;
pub use parser::parse;
#[cfg(feature = "forms")]
pub use rename::renamed;

use std::ops::Range;

/// Which language a text, or a part of one, is in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// `and`, `or` and `not` are operators.
    Rules,
    /// `then` is an operator. The brackets of `rate`, `wait` and their like hold names.
    Questions,
    /// `-` is part of a name, and `after` is an operator.
    Names,
}

const RULES_OPERATORS: &str = "the operators are + - * / %, comparisons, and, or, not";

/// The calls of a question whose arguments are in [`Dialect::Names`].
const TAKE_NAMES: [&str; 9] = [
    "rate",
    "drought",
    "streak",
    "amount",
    "wait",
    "count",
    "longest_drought",
    "longest_streak",
    "collect",
];

#[derive(Clone, Debug)]
pub struct Expr {
    pub span: Range<usize>,
    pub form: Form,
}

#[derive(Clone, Debug)]
pub enum Form {
    /// A number, a name or a keyword, depending on where it stands.
    Word(String),
    Quoted(String),
    Call(String, Vec<Expr>),
    /// An operator, with one operand or two. Those that make lists may have more.
    Operation(&'static str, Vec<Expr>),
}

/// What is wrong with some bytes of an expression.
#[derive(Clone, Debug)]
pub struct Fault {
    pub span: Range<usize>,
    pub message: String,
}

impl Expr {
    pub fn fault(&self, message: impl Into<String>) -> Fault {
        Fault { span: self.span.clone(), message: message.into() }
    }
}

impl Fault {
    pub fn in_text(self, text: &str) -> crate::Error {
        crate::Error::at(text, self.span, self.message)
    }

    /// For an expression inside a spec, where the error points at the whole string.
    pub fn in_string(self, text: &str) -> fairdraw::Error {
        let column = text[..self.span.start].chars().count() + 1;
        fairdraw::Error::new(format!("at character {column} of the expression, {}", self.message))
    }
}
