//! Finding the column that names what came.

use super::Casting;
use crate::Error;
use crate::audit::log::table::looks_drawn;
use crate::audit::log::words;
use fairdraw_spec::flags::flag;

impl Casting<'_> {
    /// With no spec to say otherwise, a running count holds no names.
    pub(super) fn candidates(&self, tries: Option<usize>) -> Vec<usize> {
        let only_counts = |&column: &usize| {
            let cells = Vec::from_iter(self.table.cells(column));
            let rises = self.table.steps(column, self.by).iter().all(|&step| step >= 0);
            !self.expect.is_strict && self.free.len() > 1 && rises && !looks_drawn(&cells)
        };
        let passed_over = tries.filter(only_counts);
        self.free.iter().copied().filter(|&column| Some(column) != passed_over).collect()
    }

    pub(super) fn known_cells(&self, column: usize) -> usize {
        let is_known = |text: &&str| match self.expect.drop {
            Some(_) => !text.is_empty() && self.vocabulary.things(text).is_ok(),
            None => self.vocabulary.place(text).is_some(),
        };
        self.table.cells(column).filter(is_known).count()
    }

    /// The one column that holds names, and whether they are the vocabulary's.
    pub(super) fn name_column(&self, candidates: &[usize]) -> Result<(usize, bool), Error> {
        let Self { table, expect, .. } = self;
        let shares = Vec::from_iter(candidates.iter().map(|&column| self.known_cells(column)));
        let best = shares.iter().copied().max().unwrap_or(0);
        let best_column = candidates.iter().zip(&shares).find(|&(_, &share)| share == best);
        // A drop that gave nothing may have an empty cell.
        let rows = match (&expect.drop, best_column) {
            (Some(_), Some((&column, _))) => {
                table.cells(column).filter(|text| !text.is_empty()).count()
            }
            _ => table.body.len(),
        };
        let are_known = 10 * best >= if expect.is_strict { 5 } else { 9 } * rows && best > 0;
        let fits = |&(&column, &share): &(&usize, &usize)| match are_known {
            true => 10 * share >= 9 * best,
            false => !expect.is_strict && looks_drawn(&Vec::from_iter(table.cells(column))),
        };
        let mut fitting =
            Vec::from_iter(candidates.iter().zip(&shares).filter(fits).map(|(&column, _)| column));
        if !expect.is_strict && !are_known {
            fitting = self.likeliest(candidates, fitting);
        }
        let is_count = |column: &usize| {
            words::names_counts(table.title(*column))
                || words::names_quantities(table.title(*column))
                || words::names_tries(table.title(*column), None)
        };
        if !fitting.iter().all(is_count) {
            fitting.retain(|column| !is_count(column));
        }
        let problem = match (candidates, &fitting[..]) {
            (&[column], _) | (_, &[column]) => return Ok((column, are_known)),
            ([], _) => "there are no draws".into(),
            (_, []) if expect.is_strict => format!(
                "no column holds the spec's names ({}); the columns are {}",
                self.vocabulary.examples(),
                table.names(candidates)
            ),
            (_, []) => format!(
                "it is unclear which column holds the draws; pick one of {} with {}",
                table.names(candidates),
                flag("--column")
            ),
            _ => format!(
                "the columns {} could each hold the draws; pick one with {}, or repeat that \
                 if they all do, or use {} for one that says how often each came",
                table.names(&fitting),
                flag("--column"),
                flag("--count")
            ),
        };
        Err(Error::new(problem))
    }

    /// With no spec to go by: the names of a tally, or else those of the `drawn` that are best headed.
    fn likeliest(&self, candidates: &[usize], mut drawn: Vec<usize>) -> Vec<usize> {
        let table = self.table;
        let is_listing =
            |&column: &usize| table.is_distinct(&[&self.groups[..], &[column]].concat());
        let is_count = |&column: &usize| {
            words::names_counts(table.title(column)) && table.holds_wholes(column)
        };
        let mut names = Vec::from_iter(
            candidates.iter().copied().filter(|column| is_listing(column) && !is_count(column)),
        );
        // Numbers are names only where nothing else could be.
        if names.iter().any(|&column| !table.holds_wholes(column)) || self.wholes().count() > 2 {
            names.retain(|&column| !table.holds_wholes(column));
        }
        let is_pair =
            candidates.len() == 2 && candidates.iter().any(|&column| table.holds_wholes(column));
        let is_numbering =
            names.iter().all(|&column| table.is_index(column, self.by)) && !drawn.is_empty();
        if !names.is_empty()
            && !is_numbering
            && (candidates.iter().any(is_count) || (is_pair && drawn.is_empty()))
        {
            names.truncate(1);
            return names;
        }
        let sureness = |column: &usize| words::names_draws(table.title(*column));
        let surest = drawn.iter().map(sureness).max();
        drawn.retain(|column| Some(sureness(column)) == surest);
        drawn
    }
}
