//! Which columns tell one game or player from another, where the user has not said.

use super::Vocabulary;
use fairdraw_spec::grid::{Record, cell};
use std::collections::HashSet;

/// In a UIGF export, the banners that share a pity count have one `uigf_gacha_type`.
const HEADERS: [&str; 8] =
    ["game", "player", "account", "uid", "user", "run", "session", "uigfgachatype"];

/// Those that are headed as such, and hold neither draws nor a number for each row.
pub fn columns(titles: &Record, body: &[&Record], vocabulary: &Vocabulary) -> Vec<usize> {
    let tells_runs = |&column: &usize| {
        let values: HashSet<&str> = body.iter().map(|record| cell(record, column)).collect();
        let is_draw =
            |value: &&str| value.parse::<f64>().is_err() && vocabulary.place(value).is_some();
        values.len() < body.len() && !values.contains("") && !values.iter().all(is_draw)
    };
    (0..titles.len())
        .filter(|&column| names_runs(cell(titles, column)))
        .filter(tells_runs)
        .collect()
}

fn names_runs(title: &str) -> bool {
    let key = title.rsplit('.').next().unwrap_or(title).to_lowercase().replace([' ', '_', '-'], "");
    let is_header =
        |ending: &&str| key.strip_suffix(*ending).is_some_and(|key| HEADERS.contains(&key));
    ["", "id", "name"].iter().any(is_header)
}
