use super::{ChangeKind, Persist, Saveable, save_tables};
use crate::{Error, ErrorKind, Randomizer, Step};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

impl<S: Saveable, R> Randomizer<S, R> {
    /// Every counter, by table and then by name.
    ///
    /// A pity tier or a PRD counts the misses since its item last came, under that item's name.
    /// A bag counts how many of each item this bagful has given. Rules have their own counters.
    pub fn counters(&self) -> BTreeMap<String, BTreeMap<String, i64>> {
        let tables = save_tables(&*self.rule, &self.state).into_iter();
        tables.map(|(name, table)| (name, table.counters)).collect()
    }

    /// One of the [`counters`](Self::counters). The top table is [`MAIN`](crate::MAIN).
    ///
    /// ```
    /// use fairdraw::{MAIN, Pity, Randomizer, Ratio, Tier};
    ///
    /// let prize = Tier { certain: Some(90), ..Tier::new("prize", Ratio::ZERO) };
    /// let mut banner = Randomizer::new(Pity::new([prize], "nothing")?, 7);
    /// banner.set_counter(MAIN, "prize", 36)?;
    /// banner.draw();
    /// assert_eq!(banner.counter(MAIN, "prize"), Some(37));
    /// # Ok::<(), fairdraw::Error>(())
    /// ```
    pub fn counter(&self, table: &str, name: &str) -> Option<i64> {
        let tables = self.rule.tables();
        let mut states = tables.iter().zip(S::split(&self.state));
        let (table, state) = states.find(|(known, _)| known.name == table)?;
        table.save(state).counters.get(name).copied()
    }

    /// As [`counter`](Self::counter), with an error if there is none.
    pub fn try_counter(&self, table: &str, name: &str) -> Result<i64, Error> {
        self.counter(table, name).ok_or_else(|| self.unknown_counter(table, name))
    }

    fn unknown_counter(&self, table: &str, name: &str) -> Error {
        let all = self.counters();
        let problem = match all.get(table) {
            Some(counters) => {
                format!("table {table:?} has no counter {name:?}; {}", choices(counters.keys()))
            }
            None => format!("there is no table {table:?}; {}", choices(all.keys())),
        };
        Error::new(problem).of_kind(ErrorKind::Input)
    }

    /// Sets a counter. A value that it cannot have is refused, and changes nothing.
    pub fn set_counter(&mut self, table: &str, name: &str, value: i64) -> Result<(), Error> {
        self.set_counters(table, &[(name, value)])
    }

    /// Sets several counters of one table together, for rules whose counters depend on each other.
    pub fn set_counters(&mut self, table: &str, values: &[(&str, i64)]) -> Result<(), Error> {
        self.rule.check_names()?;
        let states = self.states_with(table, values);
        let states = states.map_err(|error| error.of_kind(ErrorKind::Input))?;
        // What is carried is superseded as by a draw, but must first learn of any refill.
        self.carried = self.carried().boxed();
        self.state = S::join(states);
        self.dice.has_drawn = true;
        Ok(())
    }

    /// The state of each table, with some counters of one of them changed.
    fn states_with(
        &self,
        table: &str,
        values: &[(&str, i64)],
    ) -> Result<Vec<<S::Table as Step>::State>, Error> {
        let tables = self.rule.tables();
        let Some(place) = tables.iter().position(|known| known.name == table) else {
            return Err(self.unknown_counter(table, ""));
        };
        let mut states = S::split(&self.state).to_vec();
        let mut saved = tables[place].save(&states[place]);
        for &(name, value) in values {
            let unknown = || self.unknown_counter(table, name);
            *saved.counters.get_mut(name).ok_or_else(unknown)? = value;
        }
        saved.layout.clear();

        let mut changes = Vec::new();
        states[place] = tables[place].rule.load(&saved, &mut changes)?;
        let is_set = |name: &str| values.iter().any(|&(set, _)| set == name);
        let is_past_cap = changes.iter().any(|change| {
            change.kind == ChangeKind::Due && change.name.as_deref().is_some_and(is_set)
        });
        let nearest = tables[place].save(&states[place]).counters;
        if !is_past_cap && nearest == saved.counters {
            return Ok(states);
        }
        let values: Vec<String> =
            values.iter().map(|(name, value)| format!("{name:?} = {value}")).collect();
        let moved = nearest.iter().find(|&(name, value)| saved.counters.get(name) != Some(value));
        let cause = match moved {
            Some((name, value)) if !is_past_cap => {
                format!("; the nearest that it can has {name:?} = {value}")
            }
            _ => ", since the prize comes for certain before then".into(),
        };
        Err(Error::new(format!("table {table:?} cannot have {}{cause}", values.join(", "))))
    }
}

fn choices<'a>(names: impl ExactSizeIterator<Item = &'a String>) -> String {
    const LISTED: usize = 8;
    let more = if names.len() > LISTED { ", ..." } else { "" };
    let listed = Vec::from_iter(names.take(LISTED).map(|name| format!("{name:?}")));
    if listed.is_empty() {
        "there are none".into()
    } else {
        format!("the choices are {}{more}", listed.join(", "))
    }
}
