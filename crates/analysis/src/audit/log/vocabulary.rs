use super::{Expect, words};
use fairdraw_spec::flags::flag;
use fairdraw_spec::question::Names;
use fairdraw_spec::text::{advice, near_miss, printable};
use std::collections::HashMap;
use unicode_normalization::UnicodeNormalization;

/// The names that a log may hold, and the other ways in which they get written.
pub struct Vocabulary<'a> {
    names: &'a Names,
    /// Those that are printed otherwise than they are spelled.
    printed: HashMap<String, usize>,
    /// `None` where two names differ only in case.
    folded: HashMap<String, Option<usize>>,
    most_commas: usize,
    is_plain: bool,
    /// Whether the unit is a drop, in which only the blank is nothing.
    is_of_drops: bool,
    has_one_prize: bool,
}

/// Lower case, with a number in its plainest form: spreadsheets turn 5 into 5.0.
fn fold(text: &str) -> String {
    let text: String = text.trim().nfkc().collect();
    text.parse::<f64>()
        .ok()
        .filter(|number| number.is_finite())
        .map_or_else(|| text.to_lowercase(), |n| n.to_string())
}

/// Whether a name on a line of its own could pass for several cells, a comment or a quantity.
fn is_awkward(name: &str) -> bool {
    let is_mark = |c: char| !c.is_alphanumeric() && !" _-.'()".contains(c);
    let is_amount = |word: &str| words::whole(word.trim_matches('x')).is_some();
    name.contains(is_mark)
        || (name.starts_with(['-', '\'', ' ']) && name.parse::<f64>().is_err())
        || (name.contains(' ') && name.split(' ').any(|word| word.is_empty() || is_amount(word)))
}

impl<'a> Vocabulary<'a> {
    pub fn new(names: &'a Names) -> Self {
        let mut printed = HashMap::new();
        let mut folded = HashMap::new();
        for (place, name) in names.all().iter().enumerate() {
            folded.entry(fold(name)).and_modify(|known| *known = None).or_insert(Some(place));
            if printable(name) != *name {
                printed.insert(printable(name).into_owned(), place);
            }
        }
        let commas = names.all().iter().map(|name| name.matches(',').count());
        let is_plain = !names.all().iter().any(|name| is_awkward(name));
        Self {
            names,
            printed,
            folded,
            most_commas: commas.max().unwrap_or(0),
            is_plain,
            is_of_drops: true,
            has_one_prize: false,
        }
    }

    pub(super) fn expecting(expect: &'a Expect) -> Self {
        Self {
            is_of_drops: expect.drop.is_some(),
            has_one_prize: expect.prize.is_some(),
            ..Self::new(&expect.names)
        }
    }

    /// A comment may follow the name.
    pub fn place(&self, text: &str) -> Option<usize> {
        let uncommented = || self.loosely(text.split_once(" #")?.0);
        self.exactly(text).or_else(|| self.loosely(text)).or_else(uncommented)
    }

    pub(super) fn exactly(&self, text: &str) -> Option<usize> {
        self.names.get(text).or_else(|| self.printed.get(text).copied())
    }

    pub(super) fn loosely(&self, text: &str) -> Option<usize> {
        self.exactly(text.trim()).or_else(|| *self.folded.get(&fold(text))?)
    }

    /// How many there are.
    pub(super) fn items(&self) -> usize {
        self.names.items().len()
    }

    pub fn name(&self, place: usize) -> &'a str {
        &self.names.all()[place]
    }

    /// Whether it says that nothing came.
    pub(super) fn is_miss(&self, text: &str) -> bool {
        match self.place(text) {
            Some(place) if Some(place) == self.names.blank() => true,
            Some(_) if self.is_of_drops => false,
            _ => words::is_miss(text),
        }
    }

    /// The most in one name.
    pub(super) fn most_commas(&self) -> usize {
        self.most_commas
    }

    /// Whether no name is awkward.
    pub(super) fn is_plain(&self) -> bool {
        self.is_plain
    }

    /// Of a line of draws, it is about the first that is unknown.
    pub fn complaint(&self, text: &str) -> String {
        let (known, unknown): (Vec<_>, Vec<_>) =
            text.split_whitespace().partition(|word| self.place(word).is_some());
        let text = unknown.first().filter(|_| known.len() > unknown.len()).unwrap_or(&text);
        let shown: String = text.trim().chars().take(60).collect();
        let hint = match self.has_one_prize && text.contains(|c: char| c.is_ascii_digit()) {
            true => format!(
                ". For kill counts, head their column kc; for a total, use {}",
                flag("--seen \"3 of 900\"")
            ),
            false => String::new(),
        };
        let advice = advice(text, self.names.all());
        format!("{shown:?} is not an item or a table of the spec; {advice}{hint}")
    }

    /// Whether a cell is more likely a mistyped draw than a header.
    pub fn resembles(&self, text: &str) -> bool {
        let is_short = |text: &str| text.chars().count() == 1;
        text.parse::<f64>().is_ok()
            || (is_short(text) && self.names.all().iter().any(|name| is_short(name)))
            || near_miss(text, self.names.all()).is_some()
    }

    pub fn examples(&self) -> String {
        fairdraw_spec::text::and_list(self.names.all())
    }
}
