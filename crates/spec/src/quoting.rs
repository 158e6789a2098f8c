//! The commonest slip in TOML, which is to leave out quotes, and what to type instead.

use crate::Error;
use crate::text::toml_string;

/// What ends a key or a value, outside quotes.
const PUNCTUATION: [char; 7] = ['=', ',', '{', '}', '[', ']', '#'];

/// For a parser's fault at the byte `at`. `None` unless quotes would mend the piece that it is in.
pub fn explain(text: &str, at: usize) -> Option<Error> {
    let at = text.floor_char_boundary(at);
    let is_end = |c: char| c == '\n' || PUNCTUATION.contains(&c);
    let start = text[..at].rfind(is_end).map_or(0, |place| place + 1);
    let end = text[at..].find(is_end).map_or(text.len(), |place| at + place);
    let piece = text[start..end].trim();
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    if piece.is_empty() || piece.contains(['"', '\'']) {
        return None;
    }
    let what = match (text[..start].chars().next_back(), text[end..].chars().next()) {
        (_, Some('=')) if piece.chars().all(is_plain) => return None,
        (Some('='), Some('=')) => return None,
        (_, Some('=')) => "a name with spaces or signs",
        (Some('='), _) if piece.parse::<f64>().is_err() && piece.parse::<bool>().is_err() => {
            "a chance, dice or any other text"
        }
        _ => return None,
    };
    let from = start + text[start..end].find(piece)?;
    let problem = format!("{what} goes in quotes: write {}", toml_string(piece));
    Some(Error::at(text, from..from + piece.len(), problem))
}
