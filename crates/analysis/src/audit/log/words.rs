//! What people call their columns, and how they write counts.

/// In a UIGF export, the banners that share a pity count have one `uigf_gacha_type`.
const RUNS: &[&str] =
    &["game", "player", "account", "uid", "user", "run", "session", "uigfgachatype"];
const COUNTS: &[&str] = &[
    "count",
    "counts",
    "times",
    "freq",
    "frequency",
    "total",
    "tally",
    "observed",
    "seen",
    "occurrences",
    "hits",
    "drops",
    "successes",
    "wins",
];
const QUANTITIES: &[&str] = &["quantity", "qty", "amount", "quantities"];
const A_TRY: &[&str] = &[
    "kc",
    "kill",
    "try",
    "attempt",
    "trial",
    "pull",
    "wish",
    "roll",
    "spin",
    "run",
    "clear",
    "encounter",
    "drop",
    "chest",
    "box",
    "pack",
    "batch",
];
const SINCE_LAST: &[&str] = &["pity", "dry", "drystreak", "wait", "gap"];
const RARITIES: &[&str] = &["rarity", "star", "stars", "rank", "ranktype", "⭐", "星级"];
const DRAWS: &[&str] =
    &["item", "name", "piece", "result", "outcome", "drop", "draw", "prize", "loot"];
const MISSES: &[&str] = &["nothing", "none", "miss", "nodrop", "empty", "blank", "fail"];
const SUMS: &[&str] = &["total", "totals", "grandtotal", "overall", "sum", "all"];
const SUMMARIES: &[&str] = &["average", "avg", "mean", "rate", "expected", "percent", "percentage"];
const YESES: &[&str] = &["x", "✓", "✔", "y", "yes", "true"];
const NOES: &[&str] = &["-", "n", "no", "false"];

/// The most that a count may be.
const MAX_COUNT: u64 = 1_000_000_000_000;

/// In lower case, with no spaces or punctuation. Of a nested key, the last part.
pub fn key(title: &str) -> String {
    let title = title.trim().trim_end_matches('.');
    let last = title.rsplit('.').next().unwrap_or(title).to_lowercase();
    last.replace(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric(), "")
}

/// Whether a title is one of `words` with one of the `endings`.
fn is_among(title: &str, words: &[&str], endings: &[&str]) -> bool {
    let key = key(title);
    endings.iter().filter_map(|ending| key.strip_suffix(ending)).any(|stem| words.contains(&stem))
}

pub fn names_runs(title: &str) -> bool {
    is_among(title, RUNS, &["", "id", "name"])
}

pub fn names_counts(title: &str) -> bool {
    is_among(title, COUNTS, &["", "seen", "rolled", "dropped"])
}

pub fn names_quantities(title: &str) -> bool {
    QUANTITIES.iter().any(|word| key(title).ends_with(word))
}

/// As in "kill no", which numbers one try.
pub fn names_a_try(title: &str, drop: Option<&str>) -> bool {
    let endings = ["", "no", "nr", "num", "number", "id", "index"];
    is_among(title, A_TRY, &endings)
        || drop.is_some_and(|drop| is_among(title, &[&key(drop)], &endings))
}

/// As in "kills", which says how many there have been.
pub fn names_tries(title: &str, drop: Option<&str>) -> bool {
    let key = key(title);
    let title = key.strip_prefix("total").unwrap_or(&key);
    let endings = ["s", "es", "count", "sopened", "esopened"];
    ["kc", "tries", "opened", "outof", "samples", "samplesize"].contains(&title)
        || is_among(title, A_TRY, &endings)
        || drop.is_some_and(|drop| is_among(title, &[&self::key(drop)], &endings))
}

/// As in "pity", which counts from the last success.
pub fn names_tries_since_last(title: &str) -> bool {
    is_among(title, SINCE_LAST, &["", "count"]) || key(title).contains("since")
}

/// The row of a tally that says how many tries there were.
pub fn names_the_tries(name: &str, drop: Option<&str>) -> bool {
    names_tries(name, drop) || drop.is_some_and(|drop| key(drop) == key(name))
}

/// A row that adds up the others.
pub fn names_a_sum(name: &str) -> bool {
    is_among(name, SUMS, &[""])
}

/// Any row that is worked out from the others.
pub fn names_a_summary(name: &str) -> bool {
    names_a_sum(name) || is_among(name, SUMMARIES, &[""])
}

/// Whether a title is one that says what its column is for.
pub fn is_usual_title(title: &str) -> bool {
    names_draws(title) > 0 || names_counts(title) || names_runs(title) || names_a_try(title, None)
}

/// How surely a title says that its column holds the draws, from 0.
pub fn names_draws(title: &str) -> u8 {
    match title {
        _ if is_among(title, RARITIES, &[""]) => 2,
        _ => is_among(title, DRAWS, &["", "name"]).into(),
    }
}

pub fn is_miss(name: &str) -> bool {
    name.trim() == "-" || is_among(name, MISSES, &[""])
}

/// The row at which a running count was first watched.
pub fn is_start(name: &str) -> bool {
    name.trim().eq_ignore_ascii_case("start")
}

/// Whether an item stands for whatever was hoped for, as that of a typed chance does.
pub fn is_any_success(item: &str) -> bool {
    item == "hit"
}

/// A count, or a mark that stands for 1 or 0.
pub fn marked(text: &str) -> Option<u64> {
    let is_any = |marks: &[&str]| marks.iter().any(|mark| mark.eq_ignore_ascii_case(text));
    whole(text).or(is_any(YESES).then_some(1)).or(is_any(NOES).then_some(0))
}

/// Takes 1234, 1,234, 1.234 and a spreadsheet's 1234.0.
pub fn whole(text: &str) -> Option<u64> {
    let text = text.trim();
    let text = text.strip_suffix(".0").or(text.strip_suffix(".00")).unwrap_or(text);
    // With a point, these may be 1 or 1000, and a fraction.
    if text.ends_with(".000") && text.len() < 8 || text.starts_with("0.") {
        return None;
    }
    let mut groups = text.split([',', '.', '_', '\'', ' ', '\u{a0}', '\u{202f}']);
    let first = groups.next().filter(|first| first.len() <= 3 || first.len() == text.len())?;
    let digits = |group: &str| group.parse::<u64>().ok().filter(|_| !group.starts_with('+'));
    let add = |sum: u64, group: &str| {
        sum.checked_mul(1000)?.checked_add(digits(group).filter(|_| group.len() == 3)?)
    };
    groups.try_fold(digits(first)?, add).filter(|&count| count <= MAX_COUNT)
}

/// A count, or why `text` is not one.
pub fn count(text: &str) -> Result<u64, String> {
    let shown: String = text.chars().take(60).collect();
    marked(text).ok_or_else(|| format!("{shown:?} is not a whole number from 0 to a trillion"))
}
