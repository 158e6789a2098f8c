use super::{Dialect, Fault, RULES_OPERATORS, TAKE_NAMES};
use std::ops::Range;

/// Each spelling of a symbol, longest first, and the symbol that it stands for.
const SYMBOLS: [(&str, &str); 19] = [
    ("<=", "<="),
    (">=", ">="),
    ("==", "="),
    ("!=", "!="),
    ("≤", "<="),
    ("≥", ">="),
    ("<", "<"),
    (">", ">"),
    ("=", "="),
    ("+", "+"),
    ("-", "-"),
    ("*", "*"),
    ("/", "/"),
    ("%", "%"),
    ("|", "|"),
    ("&", "&"),
    ("(", "("),
    (")", ")"),
    (",", ","),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Word(String),
    Quoted(String),
    Symbol(&'static str),
    End,
}

pub fn tokens(text: &str, mut dialect: Dialect) -> Result<Vec<(Token, Range<usize>)>, Fault> {
    let mut tokens: Vec<(Token, Range<usize>)> = Vec::new();
    // The dialect outside each open bracket.
    let mut outside = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        let fault = |message| Fault { span: start..start + first.len_utf8(), message };
        let (token, length) = first_token(rest, first, dialect).map_err(fault)?;
        if token == Token::Symbol("(") {
            outside.push(dialect);
            if let (Dialect::Questions, Some((Token::Word(call), _))) = (dialect, tokens.last())
                && TAKE_NAMES.contains(&call.as_str())
            {
                dialect = Dialect::Names;
            }
        } else if token == Token::Symbol(")") {
            dialect = outside.pop().unwrap_or(dialect);
        }
        tokens.push((token, start..start + length));
        rest = rest[length..].trim_start();
    }
    tokens.push((Token::End, text.len()..text.len()));
    Ok(tokens)
}

/// With its length in bytes.
fn first_token(text: &str, first: char, dialect: Dialect) -> Result<(Token, usize), String> {
    let keywords: &[&'static str] = match dialect {
        Dialect::Rules => &["and", "or", "not"],
        Dialect::Questions => &["then"],
        Dialect::Names => &["after"],
    };
    let word = &text[..word_length(text, dialect)];
    if let Some(keyword) = keywords.iter().find(|&&keyword| keyword == word) {
        Ok((Token::Symbol(keyword), word.len()))
    } else if !word.is_empty() {
        Ok((Token::Word(word.into()), word.len()))
    } else if matches!(first, '\'' | '"') {
        quoted(text, first).ok_or_else(|| "this quote is never closed".into())
    } else if let Some((spelling, symbol)) = SYMBOLS.iter().find(|(s, _)| text.starts_with(s)) {
        Ok((Token::Symbol(symbol), spelling.len()))
    } else if dialect == Dialect::Rules {
        Err(format!("{first:?} means nothing here; {RULES_OPERATORS}"))
    } else {
        Err(format!("{first:?} means nothing here; a name with punctuation goes in single quotes"))
    }
}

fn word_length(text: &str, dialect: Dialect) -> usize {
    let in_exponent = |at: usize| {
        text.starts_with(|c: char| c.is_ascii_digit()) && text[..at].ends_with(['e', 'E'])
    };
    let belongs = |&(at, c): &(usize, char)| match c {
        '-' => dialect == Dialect::Names || in_exponent(at),
        '+' => in_exponent(at),
        '_' | '.' => true,
        '≤' | '≥' => false,
        _ => c.is_alphanumeric() || !(c.is_ascii() || c.is_whitespace()),
    };
    text.char_indices().find(|pair| !belongs(pair)).map_or(text.len(), |(at, _)| at)
}

/// A doubled quote stands for itself.
fn quoted(text: &str, quote: char) -> Option<(Token, usize)> {
    let mut name = String::new();
    let mut rest = &text[1..];
    loop {
        let (part, after) = rest.split_once(quote)?;
        name.push_str(part);
        let Some(more) = after.strip_prefix(quote) else {
            return Some((Token::Quoted(name), text.len() - after.len()));
        };
        name.push(quote);
        rest = more;
    }
}
