//! Changing a name wherever an expression uses it.

use super::{Dialect, Expr, Form, TAKE_NAMES, parse};
use std::ops::Range;

/// `new` is as it is to be written. A text that does not parse stays as it is.
pub fn renamed(text: &str, dialect: Dialect, old: &str, new: &str) -> String {
    let mut spans = Vec::new();
    if let Ok(expr) = parse(text, dialect) {
        find(&expr, old, dialect, &mut spans);
    }
    let mut text = text.to_owned();
    for span in spans.into_iter().rev() {
        text.replace_range(span, new);
    }
    text
}

/// An item may be called 5, so only the words that stand where a name does count.
fn find(expr: &Expr, name: &str, dialect: Dialect, spans: &mut Vec<Range<usize>>) {
    match &expr.form {
        Form::Word(word) | Form::Quoted(word) => {
            spans
                .extend((dialect != Dialect::Questions && word == name).then(|| expr.span.clone()));
        }
        Form::Call(call, arguments)
            if dialect == Dialect::Questions && TAKE_NAMES.contains(&&call[..]) =>
        {
            arguments.iter().take(1).for_each(|own| find(own, name, Dialect::Names, spans));
        }
        Form::Operation("*", parts) if dialect == Dialect::Names => {
            parts.iter().skip(1).for_each(|own| find(own, name, dialect, spans));
        }
        Form::Call(_, parts) | Form::Operation(_, parts) => {
            parts.iter().for_each(|own| find(own, name, dialect, spans));
        }
    }
}
