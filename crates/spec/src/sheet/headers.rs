//! What a column's header says that it holds.

/// What a column is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Item,
    Weight,
    Chance,
    /// Weights or chances, each with those above it added.
    Cumulative,
    /// The totals of dice that give the row.
    Die,
    /// Tables may list one another as items.
    Table,
    /// A monster or another source, which no table lists.
    Owner,
    Quantity,
    Min,
    Max,
    Rolls,
    /// The weight of nothing, in a table that takes one row.
    NoDrop,
    /// The least or the greatest value of an input at which the row can come.
    Gate,
    Tags,
    /// A quantity or a weight: only the user knows.
    Count,
    /// Conditions in words, which cannot be followed.
    Condition,
}

impl Role {
    /// Its name in a report.
    pub fn name(self) -> &'static str {
        match self {
            Self::Item => "items",
            Self::Weight | Self::Count => "weights",
            Self::Chance => "chances",
            Self::Cumulative => "running totals",
            Self::Die => "rolls of dice",
            Self::Table | Self::Owner => "tables",
            Self::Quantity => "quantities",
            Self::Min => "least quantities",
            Self::Max => "greatest quantities",
            Self::Rolls => "rolls a drop",
            Self::NoDrop => "the weight of nothing",
            Self::Gate | Self::Condition => "a gate",
            Self::Tags => "tags",
        }
    }
}

const LEAST: &str = "min minimum required req unlock";
const GREATEST: &str = "max maximum";
/// What games gate their loot by.
const STAGES: &str = "level lvl lv floor depth wave stage rank day";
const QUANTITIES: &str = "quantity quantitie qty amount amt count num number drop dropped";
const OWNERS: &str = "monster enemy enemie boss bosse mob npc creature source chest container";

/// A header has the first of these roles for which it has a word. Where several columns have one
/// role, an earlier line wins.
const WORDS: [(Role, &str); 15] = [
    (Role::Cumulative, "cumulative threshold"),
    (Role::NoDrop, "nodrop"),
    (Role::Weight, "weight"),
    (Role::Chance, "chance probability probabilitie prob rate odd percent percentage pct %"),
    (Role::Rolls, "roll pick"),
    (Role::Quantity, "quantity quantitie qty amount"),
    (Role::Count, "count"),
    (Role::Condition, "condition requirement when enabled active"),
    (Role::Tags, "rarity type category tier quality tag"),
    (Role::Table, "table subtable"),
    (Role::Table, "pool parent"),
    (Role::Owner, OWNERS),
    (Role::Item, "item entry entrie"),
    (Role::Item, "name"),
    (Role::Item, "drop loot reward outcome result prize treasure object piece card"),
];

/// A column's header.
#[derive(Clone, Debug, Default)]
pub struct Header {
    pub title: String,
    /// In lower case and singular.
    words: Vec<String>,
}

impl Header {
    pub fn new(title: &str) -> Self {
        let mut spaced = String::new();
        for (c, before) in title.chars().zip(" ".chars().chain(title.chars())) {
            let starts_word = (c.is_uppercase() && before.is_lowercase())
                || (c.is_ascii_digit() && before.is_alphabetic());
            if c == '%' || before == '%' || starts_word {
                spaced.push(' ');
            }
            spaced.extend(c.to_lowercase());
        }
        let spaced = spaced.replace("no drop", "nodrop");
        let words = spaced.split(|c: char| !c.is_alphanumeric() && c != '%');
        let singular = |word: &str| match word.strip_suffix('s') {
            Some(stem) if !stem.ends_with('s') => stem.to_owned(),
            _ => word.to_owned(),
        };
        Self {
            title: title.into(),
            words: words.filter(|word| !word.is_empty()).map(singular).collect(),
        }
    }

    /// Whether it has any of these words, which are joined by spaces.
    pub fn has(&self, words: &str) -> bool {
        self.words.iter().any(|word| is_among(word, words))
    }

    /// Whether it has only words from these lists.
    fn has_only(&self, lists: &[&str]) -> bool {
        self.words.iter().all(|word| lists.iter().any(|list| is_among(word, list)))
    }

    /// Its role, and how well it fits: the lower the better.
    pub fn role(&self) -> Option<(Role, usize)> {
        if self.dice().is_some() || self.title.eq_ignore_ascii_case("roll") {
            return Some((Role::Die, 0));
        }
        if self.is_one_in() {
            return Some((Role::Chance, usize::MAX));
        }
        if self.has(LEAST) || self.has(GREATEST) {
            return self.bound().map(|role| (role, 0));
        }
        let (line, &(role, _)) =
            WORDS.iter().enumerate().find(|(_, (_, words))| self.has(words))?;
        // Of "item id" and "item name", the name.
        let looseness = match self.words.len() {
            1 => 0,
            _ if self.has("name") => 1,
            _ => 2,
        };
        match role {
            Role::Owner if self.has("drop loot item reward") => Some((Role::Item, 3 * WORDS.len())),
            Role::Owner if !self.has_only(&[OWNERS, "name id"]) => None,
            Role::Rolls if !self.has_only(&["roll pick num number of count"]) => None,
            _ => Some((role, 3 * line + looseness)),
        }
    }

    /// The role of a header that says "min" or "max". Most, such as "max damage", have none.
    fn bound(&self) -> Option<Role> {
        if self.has(STAGES) {
            Some(Role::Gate)
        } else if self.has_only(&["min minimum", QUANTITIES]) {
            Some(Role::Min)
        } else if self.has_only(&[GREATEST, QUANTITIES]) {
            Some(Role::Max)
        } else {
            None
        }
    }

    /// Whether its numbers are the N of "1 in N".
    pub fn is_one_in(&self) -> bool {
        let says_in =
            self.words.windows(2).any(|pair| is_among(&pair[0], "1 one") && pair[1] == "in");
        (says_in || self.title.contains("1/")) && self.scale().is_none()
    }

    /// What its numbers are out of, in a header such as "Rate (1/10000)" or "Chance per mille".
    pub fn scale(&self) -> Option<u64> {
        if self.title.contains('‰') || self.has("mille permille") {
            return Some(1000);
        }
        let title = self.title.to_lowercase().replace(',', "");
        let after =
            ["/", "per", "of", " in"].into_iter().filter_map(|mark| title.rsplit_once(mark));
        after
            .filter_map(|(_, rest)| rest.trim_matches([' ', '_', ')', ']']).parse().ok())
            .find(|&scale| scale > 1)
    }

    pub fn says_percent(&self) -> bool {
        self.has("% percent percentage pct")
    }

    /// The number of dice and their sides, in a header such as "d100", "d%" or "Roll (2d6)".
    pub fn dice(&self) -> Option<(usize, usize)> {
        let title = self.title.to_lowercase().replace("d%", "d100");
        let words = title.split(|c: char| !c.is_alphanumeric());
        let mut words =
            words.filter(|word| !word.is_empty() && !is_among(word, "roll die dice result"));
        let (count, sides) = words.next().filter(|_| words.next().is_none())?.split_once('d')?;
        Some((if count.is_empty() { 1 } else { count.parse().ok()? }, sides.parse().ok()?))
    }

    /// For a gate: the input's name, and whether the column holds its greatest value.
    pub fn gate(&self) -> (String, bool) {
        let is_bound = |word: &&String| is_among(word, LEAST) || is_among(word, GREATEST);
        let words: Vec<&str> =
            self.words.iter().filter(|word| !is_bound(word)).map(String::as_str).collect();
        (words.join("_"), self.has(GREATEST))
    }

    /// The number that ends a header such as "Item 2".
    pub fn number(&self) -> Option<u32> {
        self.words.last()?.parse().ok().filter(|_| self.words.len() > 1)
    }

    /// Whether a user's `name` for a column means this one.
    pub fn is_named(&self, name: &str) -> bool {
        self.title == name || (!self.words.is_empty() && self.words == Self::new(name).words)
    }
}

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known == word)
}
