//! A whole log in a few words: "127 of 5508".

use super::complete::MISS;
use super::words::whole;
use super::{Expect, Form, Log, Tally, Vocabulary, in_log};
use crate::Error;

/// So many of so many tries gave something.
pub struct Seen<'a> {
    hits: u64,
    item: &'a str,
    tries: u64,
}

impl<'a> Seen<'a> {
    /// Takes "3 of 900", "3 hilt in 900 kills", "3 out of 900 for hilt" and "3/900".
    pub fn parse(text: &'a str) -> Option<Self> {
        let text = Some(text.trim()).filter(|text| !text.contains('\n'))?;
        let (text, last) = text.split_once(" for ").unwrap_or((text, ""));
        let marks = [" out of ", " of ", " in ", "/"].into_iter();
        marks.filter_map(|mark| text.rsplit_once(mark)).find_map(|(came, tried)| {
            let (hits, item) = came.trim().split_once(' ').unwrap_or((came, ""));
            let (tries, unit) = tried.trim().split_once(' ').unwrap_or((tried, ""));
            let seen = Self {
                hits: whole(hits)?,
                item: if item.is_empty() { last } else { item }.trim(),
                tries: whole(tries)?,
            };
            unit.chars().all(char::is_alphabetic).then_some(seen)
        })
    }

    pub fn log(&self, expect: &Expect) -> Result<Log, Error> {
        let Self { hits, tries, .. } = *self;
        if tries == 0 || hits > tries {
            return Err(Error::new("give the successes first, and then all of the tries"));
        }
        let name = format!("{hits} of {tries}");
        let mut log = Log { name, form: Form::Tallies, ..Log::default() };
        let mut amounts = std::collections::BTreeMap::new();
        if expect.is_strict {
            amounts.insert(log.add_value(self.item(expect)?, 1)?, hits);
            log.is_partial = true;
        } else {
            let item = if self.item.is_empty() { "hit" } else { self.item };
            amounts.insert(log.add_value(item, 1)?, hits);
            amounts.insert(log.add_value(MISS, 1)?, tries - hits);
        }
        log.tallies.push(Tally { name: "1".into(), setting: 0, tries, amounts });
        Ok(log)
    }

    fn item<'e>(&self, expect: &'e Expect) -> Result<&'e str, Error> {
        let vocabulary = Vocabulary::new(&expect.names);
        let singular = || vocabulary.place(self.item.strip_suffix('s')?);
        match (vocabulary.place(self.item).or_else(singular), &expect.prize) {
            (Some(place), _) => Ok(vocabulary.name(place)),
            (None, _) if !self.item.is_empty() => Err(Error::new(vocabulary.complaint(self.item))),
            (None, Some(prize)) => Ok(prize),
            (None, None) => Err(Error::new(format!(
                "say which item came, as in \"{} of {} for {}\"; the spec has {}",
                self.hits,
                self.tries,
                vocabulary.name(0),
                vocabulary.examples()
            ))),
        }
    }
}

impl Log {
    /// From words such as "127 of 5508", or "3 hilt in 900" where the spec has several prizes.
    pub fn seen(text: &str, expect: &Expect) -> Result<Self, Error> {
        let unreadable = || Error::new("write how many came in how many tries, as in \"3 of 900\"");
        let log = Seen::parse(text).ok_or_else(unreadable).and_then(|seen| seen.log(expect));
        log.map_err(|error| in_log(text, error))
    }
}
