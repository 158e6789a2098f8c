use super::{Dialect, Fault};
use std::ops::Range;

/// Each spelling of a symbol, longest first, and the symbol that it stands for.
const SYMBOLS: [(&str, &str); 18] = [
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

pub fn tokens(text: &str, dialect: Dialect) -> Result<Vec<(Token, Range<usize>)>, Fault> {
    let keywords: &[&'static str] = match dialect {
        Dialect::Rules => &["and", "or", "not"],
        Dialect::Questions => &["after"],
    };
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        let fault = |message| Fault { span: start..start + first.len_utf8(), message };
        let word = &rest[..word_length(rest, dialect)];
        let (token, length) = if let Some(keyword) = keywords.iter().find(|&&k| k == word) {
            (Token::Symbol(keyword), word.len())
        } else if !word.is_empty() {
            (Token::Word(word.into()), word.len())
        } else if matches!(first, '\'' | '"') {
            quoted(rest, first).ok_or_else(|| fault("this quote is never closed".into()))?
        } else if let Some((spelling, symbol)) = SYMBOLS.iter().find(|(s, _)| rest.starts_with(s)) {
            (Token::Symbol(symbol), spelling.len())
        } else {
            let hint = match dialect {
                Dialect::Rules => "the operators are + - * / %, comparisons, and, or, not",
                Dialect::Questions => "a name with punctuation goes in single quotes",
            };
            return Err(fault(format!("{first:?} means nothing here; {hint}")));
        };
        tokens.push((token, start..start + length));
        rest = rest[length..].trim_start();
    }
    tokens.push((Token::End, text.len()..text.len()));
    Ok(tokens)
}

fn word_length(text: &str, dialect: Dialect) -> usize {
    let in_exponent = |at: usize| {
        text.starts_with(|c: char| c.is_ascii_digit()) && text[..at].ends_with(['e', 'E'])
    };
    let belongs = |&(at, c): &(usize, char)| match c {
        '-' => dialect == Dialect::Questions || in_exponent(at),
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
