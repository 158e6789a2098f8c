use fairdraw_spec::question::Names;
use fairdraw_spec::text::{advice, near_miss};
use std::collections::HashMap;
use unicode_normalization::UnicodeNormalization;

/// The names that a log may hold, and the other ways in which they get written.
pub struct Vocabulary<'a> {
    names: &'a Names,
    /// `None` where two names differ only in case.
    folded: HashMap<String, Option<usize>>,
}

/// Lower case, with a number in its plainest form: spreadsheets turn 5 into 5.0.
fn fold(text: &str) -> String {
    let text: String = text.split(" #").next().unwrap_or("").trim().nfkc().collect();
    text.parse::<f64>()
        .ok()
        .filter(|number| number.is_finite())
        .map_or_else(|| text.to_lowercase(), |n| n.to_string())
}

impl<'a> Vocabulary<'a> {
    pub fn new(names: &'a Names) -> Self {
        let mut folded = HashMap::new();
        for (place, name) in names.all().iter().enumerate() {
            folded.entry(fold(name)).and_modify(|known| *known = None).or_insert(Some(place));
        }
        Self { names, folded }
    }

    pub fn place(&self, text: &str) -> Option<usize> {
        self.names.get(text).or_else(|| *self.folded.get(&fold(text))?)
    }

    pub fn name(&self, text: &str) -> Option<&'a str> {
        Some(&self.names.all()[self.place(text)?])
    }

    pub fn complaint(&self, text: &str) -> String {
        let shown: String = text.chars().take(60).collect();
        format!(
            "{shown:?} is not an item or a table of the spec; {}",
            advice(text, self.names.all())
        )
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
