//! The column that counts or numbers the tries.

use super::{Casting, Unit};
use crate::audit::log::words::{self, whole};

impl Casting<'_> {
    /// One that shows the tries between successes is preferred, and then one that says how many.
    pub(super) fn tries_column(&self) -> Option<usize> {
        let headed = |test: &dyn Fn(&str) -> bool| {
            let is_own = |title: &str| {
                test(title) && !words::names_counts(title) && self.vocabulary.place(title).is_none()
            };
            self.wholes().find(|&column| is_own(self.table.title(column)))
        };
        let drop = self.drop_name();
        let since_last = headed(&words::names_tries_since_last);
        since_last
            .filter(|&column| self.skips_tries(column, true))
            .or_else(|| headed(&|title| words::names_tries(title, drop)))
            .or_else(|| headed(&|title| words::names_a_try(title, drop)))
    }

    /// Whether most rows come after tries that have none.
    fn skips_tries(&self, column: usize, since_last: bool) -> bool {
        let numbers =
            Vec::from_iter(self.table.cells(column).filter_map(whole).map(|number| number as i64));
        let mut steps = self.table.steps(column, self.by);
        // A pity count that goes up row by row belongs to a full log.
        if since_last && self.table.is_index(column, self.by) {
            return false;
        }
        steps.retain(|&step| step != 0);
        let gaps = if since_last || steps.is_empty() { numbers } else { steps };
        2 * gaps.iter().filter(|gap| gap.abs() > 1).count() > gaps.len()
    }

    /// `None` unless only successes have rows.
    pub(super) fn successes(&self, column: usize) -> Option<Unit> {
        let since_last = words::names_tries_since_last(self.table.title(column));
        self.skips_tries(column, since_last).then(|| self.success(column))
    }

    pub(super) fn success(&self, column: usize) -> Unit {
        let since_last = words::names_tries_since_last(self.table.title(column));
        Unit::Success { column, since_last }
    }

    /// Whether it goes one way through each run, as a running count does.
    pub(super) fn is_running(&self, column: usize) -> bool {
        let steps = self.table.steps(column, self.by);
        let rises = steps.iter().any(|&step| step > 0);
        rises != steps.iter().any(|&step| step < 0)
    }
}
