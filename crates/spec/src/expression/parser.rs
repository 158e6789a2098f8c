use super::lexer::{Token, tokens};
use super::{Dialect, Expr, Fault, Form};
use std::ops::Range;

/// How deeply brackets and operators may nest.
const MAX_DEPTH: usize = 200;
const COMPARISON: u8 = 4;
const JOINING: u8 = 6;
const NEGATION: u8 = 9;

/// How tightly an infix operator binds.
fn binding(symbol: &str) -> Option<u8> {
    Some(match symbol {
        "or" => 1,
        "and" => 2,
        "<" | "<=" | "=" | "!=" | ">=" | ">" => COMPARISON,
        "after" | "then" => 5,
        "|" | "&" => JOINING,
        "+" | "-" => 7,
        "*" | "/" => 8,
        "%" => 10,
        _ => return None,
    })
}

pub fn parse(text: &str, dialect: Dialect) -> Result<Expr, Fault> {
    let mut parser = Parser { tokens: tokens(text, dialect)?, next: 0, dialect };
    let expr = parser.expression(0, 0)?;
    match parser.peek() {
        Token::End => Ok(expr),
        _ => Err(parser.expected("an operator or the end")),
    }
}

struct Parser {
    tokens: Vec<(Token, Range<usize>)>,
    next: usize,
    dialect: Dialect,
}

impl Parser {
    fn peek(&self) -> &Token {
        &self.tokens[self.next].0
    }

    fn accept(&mut self, symbol: &'static str) -> bool {
        let found = *self.peek() == Token::Symbol(symbol);
        self.next += usize::from(found);
        found
    }

    fn fault(&self, message: String) -> Fault {
        Fault { span: self.tokens[self.next].1.clone(), message }
    }

    fn expected(&self, wanted: &str) -> Fault {
        let hint = match (self.peek(), self.dialect) {
            (Token::Word(_), Dialect::Rules) => "; % means percent, and mod(a, b) is the remainder",
            (Token::Symbol(","), Dialect::Rules) => "; a number has no commas: write 1000, or 0.5",
            (Token::Word(_), _) => "; a name with spaces goes in single quotes",
            _ => "",
        };
        self.fault(format!("expected {wanted}{hint}"))
    }

    fn since(&self, start: usize, form: Form) -> Expr {
        Expr { span: start..self.tokens[self.next - 1].1.end, form }
    }

    /// Parses as far as the operators bind more tightly than `above`.
    fn expression(&mut self, above: u8, mut depth: usize) -> Result<Expr, Fault> {
        let start = self.tokens[self.next].1.start;
        let mut left = self.operand(depth)?;
        let mut latest = 0;
        while let Token::Symbol(symbol) = *self.peek() {
            let Some(binds) = binding(symbol).filter(|&binds| binds > above) else { break };
            match (latest, binds) {
                (COMPARISON, COMPARISON) => {
                    return Err(self.fault("comparisons do not chain; write two of them".into()));
                }
                (JOINING, JOINING) => {
                    let problem = "brackets must say whether & or | goes first, as in A & (B|C)";
                    return Err(self.fault(problem.into()));
                }
                _ => latest = binds,
            }
            depth += 1;
            self.check(depth)?;
            self.next += 1;
            let makes_list = matches!(symbol, "|" | "&" | "then");
            let mut operands = vec![left];
            while symbol != "%" && (operands.len() == 1 || (makes_list && self.accept(symbol))) {
                operands.push(self.expression(binds, depth)?);
            }
            left = self.since(start, Form::Operation(symbol, operands));
        }
        Ok(left)
    }

    fn check(&self, depth: usize) -> Result<(), Fault> {
        if depth > MAX_DEPTH {
            return Err(self.fault(format!("this nests over {MAX_DEPTH} deep; simplify it")));
        }
        Ok(())
    }

    fn operand(&mut self, depth: usize) -> Result<Expr, Fault> {
        self.check(depth)?;
        let (token, span) = self.tokens[self.next].clone();
        if !matches!(token, Token::Word(_) | Token::Quoted(_) | Token::Symbol("(" | "-" | "not")) {
            return Err(self.expected("a name or a number"));
        }
        self.next += 1;
        let form = match token {
            Token::Word(name) if self.accept("(") => Form::Call(name, self.arguments(depth + 1)?),
            Token::Word(word) => Form::Word(word),
            Token::Quoted(name) => Form::Quoted(name),
            Token::Symbol("-") => Form::Operation("-", vec![self.expression(NEGATION, depth + 1)?]),
            Token::Symbol("not") => {
                Form::Operation("not", vec![self.expression(COMPARISON - 1, depth + 1)?])
            }
            _ => {
                let inner = self.expression(0, depth + 1)?;
                return if self.accept(")") { Ok(inner) } else { Err(self.expected("\")\"")) };
            }
        };
        Ok(self.since(span.start, form))
    }

    fn arguments(&mut self, depth: usize) -> Result<Vec<Expr>, Fault> {
        let mut arguments = Vec::new();
        while !self.accept(")") {
            if !arguments.is_empty() && !self.accept(",") {
                return Err(self.expected("\",\" or \")\""));
            }
            arguments.push(self.expression(0, depth)?);
        }
        Ok(arguments)
    }
}
