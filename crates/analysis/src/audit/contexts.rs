//! What came, beside what the rule expected, sorted by where it came: at which place in its run, in
//! which run, and under which setting.

use super::cells::Cell;

/// So many places at the start of a run are each counted alone. Later ones are in stretches that double.
const FIRST_PLACES: usize = 16;
const POSITIONS: usize = FIRST_PLACES + 40;
/// A run's count is not worth a closer look unless it is so many deviations out.
const NOTABLE: f64 = 2.0;

/// The first place of a position, from 0.
pub fn position_start(position: usize) -> u64 {
    match position.checked_sub(FIRST_PLACES) {
        Some(doublings) => (FIRST_PLACES as u64) << doublings,
        None => position as u64,
    }
}

#[derive(Clone, Debug)]
pub struct Contexts {
    /// By position, and then group.
    pub positions: Vec<Cell>,
    /// By setting, and then group.
    pub settings: Vec<Cell>,
    /// Of all the counts of one group in one run, the furthest out, and how many there are.
    pub worst_run: Option<RunCount>,
    pub run_counts: usize,
    /// For each group: by how much the runs' squared errors exceed their variances, and the sum of
    /// the squares of those amounts.
    pub excess: Vec<(f64, f64)>,
}

#[derive(Clone, Copy, Debug)]
pub struct RunCount {
    pub run: usize,
    pub group: usize,
    pub cell: Cell,
    pub tail: f64,
}

impl Contexts {
    pub fn add(&mut self, other: &Self) {
        Cell::add_all(&mut self.positions, &other.positions);
        Cell::add_all(&mut self.settings, &other.settings);
        self.run_counts += other.run_counts;
        other.worst_run.into_iter().for_each(|count| self.note(count));
        for (sum, more) in self.excess.iter_mut().zip(&other.excess) {
            *sum = (sum.0 + more.0, sum.1 + more.1);
        }
    }

    fn note(&mut self, count: RunCount) {
        if self.worst_run.is_none_or(|worst| count.tail < worst.tail) {
            self.worst_run = Some(count);
        }
    }
}

/// Gathers contexts along runs. Draws are summed first, and sorted only when a context changes.
pub struct Sorter {
    contexts: Contexts,
    /// Of two groups, each count mirrors the other, so this one is passed over.
    mirror: Option<usize>,
    /// By group: since a context last changed, and in the run so far.
    pending: Vec<Cell>,
    run: Vec<Cell>,
    position: usize,
    /// The draws before the next position.
    left: u64,
    setting: usize,
}

impl Sorter {
    pub fn new(groups: usize, mirror: Option<usize>, settings: usize) -> Self {
        let cells = |rows: usize| vec![Cell::default(); rows * groups];
        let contexts = Contexts {
            positions: cells(POSITIONS),
            settings: cells(settings),
            worst_run: None,
            run_counts: 0,
            excess: vec![(0.0, 0.0); groups],
        };
        Self {
            contexts,
            mirror,
            pending: cells(1),
            run: cells(1),
            position: 0,
            left: 1,
            setting: 0,
        }
    }

    #[inline]
    pub fn watch(&mut self, group: usize, chances: &[f64]) {
        for (cell, &chance) in self.pending.iter_mut().zip(chances) {
            cell.expect(chance);
        }
        self.pending[group].observed += 1.0;
        self.left -= 1;
        if self.left == 0 {
            self.sort_pending();
            self.position += 1;
            self.left = position_start(self.position + 1) - position_start(self.position);
        }
    }

    fn sort_pending(&mut self) {
        let groups = self.pending.len();
        Cell::add_all(&mut self.contexts.positions[self.position * groups..], &self.pending);
        Cell::add_all(&mut self.contexts.settings[self.setting * groups..], &self.pending);
        Cell::add_all(&mut self.run, &self.pending);
        self.pending.fill(Cell::default());
    }

    pub fn switch_to(&mut self, setting: usize) {
        self.sort_pending();
        self.setting = setting;
    }

    pub fn end_run(&mut self, run: usize) {
        self.sort_pending();
        let contexts = &mut self.contexts;
        for (group, &cell) in self.run.iter().enumerate() {
            if !cell.is_random() || Some(group) == self.mirror {
                continue;
            }
            let square = (cell.observed - cell.expected).powi(2);
            let excess = (square - cell.variance) / cell.trials;
            contexts.excess[group].0 += excess;
            contexts.excess[group].1 += excess * excess;
            contexts.run_counts += 1;
            if square > NOTABLE * NOTABLE * cell.variance || contexts.worst_run.is_none() {
                contexts.note(RunCount { run, group, cell, tail: cell.tail() });
            }
        }
        self.run.fill(Cell::default());
        self.position = 0;
        self.left = 1;
    }

    pub fn finish(self) -> Contexts {
        self.contexts
    }
}
