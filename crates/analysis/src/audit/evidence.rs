//! What came, beside what the rule expected, sorted by the draws that went before.

use super::cells::Cell;

/// How many draws back a repeat is looked for.
pub const LAGS: usize = 8;
/// The spans, in draws, over which evenness is judged.
pub const SPANS: [f64; 4] = [8.0, 32.0, 128.0, 512.0];
/// Waits are sorted into this many lengths.
pub const WAIT_BUCKETS: usize = 128;
const MAX_TRIPLE_GROUPS: usize = 8;
/// A draw with less chance than this is unlikely.
pub const UNLIKELY: f64 = 0.01;

#[derive(Clone, Debug)]
pub struct Evidence {
    /// By label.
    pub rates: Vec<Cell>,
    /// By the group before, and then the group.
    pub pairs: Vec<Cell>,
    pub triples: Vec<Cell>,
    /// By group, and then the draws since it last came. Unfinished droughts count too.
    pub waits: Vec<Cell>,
    /// By how far back the same item last came.
    pub repeats: [Cell; LAGS],
    pub unlikely: Cell,
    /// For each span: how far the draws leaned towards items that were lately ahead, and its variance.
    pub leaning: Vec<(f64, f64)>,
}

impl Evidence {
    pub fn add(&mut self, other: &Self) {
        Cell::add_all(&mut self.rates, &other.rates);
        Cell::add_all(&mut self.pairs, &other.pairs);
        Cell::add_all(&mut self.triples, &other.triples);
        Cell::add_all(&mut self.waits, &other.waits);
        Cell::add_all(&mut self.repeats, &other.repeats);
        self.unlikely.add(&other.unlikely);
        for (sum, more) in self.leaning.iter_mut().zip(&other.leaning) {
            *sum = (sum.0 + more.0, sum.1 + more.1);
        }
    }

    pub fn expect_rates(&mut self, expected: &[f64], draws: f64) {
        for (cell, &expected) in self.rates.iter_mut().zip(expected) {
            *cell = Cell {
                trials: draws,
                expected,
                variance: (expected * (1.0 - expected / draws)).max(0.0),
                ..*cell
            };
        }
    }
}

/// Eight buckets for each doubling, so the first sixteen are exact.
#[inline(always)]
pub fn bucket(misses: u32) -> usize {
    let shift = (misses | 8).ilog2() - 3;
    ((8 * shift + (misses >> shift)) as usize).min(WAIT_BUCKETS - 1)
}

/// The fewest misses in a bucket.
pub fn bucket_start(bucket: usize) -> u64 {
    if bucket < 8 { bucket as u64 } else { (8 + bucket as u64 % 8) << (bucket / 8 - 1) }
}

/// Gathers evidence along runs.
pub struct Watcher {
    evidence: Evidence,
    groups: usize,
    /// The groups of the two draws before.
    past: [Option<usize>; 2],
    /// For each group, the draws since it came, once it has.
    misses: Vec<Option<u32>>,
    /// For each group and span, how far it has lately been ahead of its chances.
    ahead: Vec<[f32; 4]>,
}

impl Watcher {
    pub fn new(groups: usize, labels: usize, draws: usize) -> Self {
        let cells = |count: usize| vec![Cell::default(); count];
        let evidence = Evidence {
            rates: cells(labels),
            pairs: cells(groups * groups),
            triples: cells(if groups <= MAX_TRIPLE_GROUPS { groups.pow(3) } else { 0 }),
            waits: cells(groups * WAIT_BUCKETS),
            repeats: Default::default(),
            unlikely: Cell::default(),
            leaning: SPANS
                .iter()
                .filter(|&&span| 16.0 * span <= draws as f64)
                .map(|_| (0.0, 0.0))
                .collect(),
        };
        Self {
            evidence,
            groups,
            past: [None; 2],
            misses: vec![None; groups],
            ahead: vec![[0.0; 4]; groups],
        }
    }

    pub fn begin_run(&mut self) {
        self.past = [None; 2];
        self.misses.fill(None);
        self.ahead.fill([0.0; 4]);
    }

    /// Takes the last of `labels`, which is in `group`. `chances` were those of the groups.
    #[inline]
    pub fn watch(
        &mut self,
        labels: &[u32],
        group: usize,
        chances: &[f64],
        chance_of: impl Fn(u32) -> f64,
    ) {
        let (&label, before) = labels.split_last().expect("there is a draw");
        self.evidence.rates[label as usize].observed += 1.0;
        self.follow(group, chances);
        self.wait(group, chances);
        if !self.has_a_group_for_each_label() {
            self.repeat(label, &before[before.len().saturating_sub(LAGS)..], chance_of);
        }
        let unlikely = chances.iter().map(|&chance| if chance < UNLIKELY { chance } else { 0.0 });
        self.evidence.unlikely.expect(unlikely.sum());
        self.evidence.unlikely.observed += f64::from(chances[group] < UNLIKELY);
        self.lean(group, chances);
    }

    /// If so, the repeats are the short waits of all labels together.
    fn has_a_group_for_each_label(&self) -> bool {
        self.groups == self.evidence.rates.len()
    }

    /// Counts a draw after the one before it, and after the two.
    #[inline]
    fn follow(&mut self, group: usize, chances: &[f64]) {
        let size = self.groups;
        let take_row = |cells: &mut [Cell], context: usize| {
            let row = &mut cells[context * size..][..size];
            for (cell, &chance) in row.iter_mut().zip(chances) {
                cell.expect(chance);
            }
            row[group].observed += 1.0;
        };
        if let [older, Some(latest)] = self.past {
            take_row(&mut self.evidence.pairs, latest);
            if let Some(older) = older.filter(|_| size <= MAX_TRIPLE_GROUPS) {
                take_row(&mut self.evidence.triples, older * size + latest);
            }
        }
        self.past = [self.past[1], Some(group)];
    }

    /// Counts a try for each group that has come before.
    #[inline]
    fn wait(&mut self, group: usize, chances: &[f64]) {
        for (own, (misses, &chance)) in self.misses.iter_mut().zip(chances).enumerate() {
            let Some(misses) = misses else { continue };
            let cell = &mut self.evidence.waits[own * WAIT_BUCKETS + bucket(*misses)];
            cell.expect(chance);
            cell.observed += f64::from(own == group);
            *misses = misses.saturating_add(1);
        }
        self.misses[group] = Some(0);
    }

    /// Counts a try at repeating each of the `recent` labels, where it last came.
    fn repeat(&mut self, label: u32, recent: &[u32], chance_of: impl Fn(u32) -> f64) {
        for (place, &earlier) in recent.iter().enumerate() {
            let since = &recent[place + 1..];
            if !since.contains(&earlier) {
                let cell = &mut self.evidence.repeats[since.len()];
                cell.expect(chance_of(earlier));
                cell.observed += f64::from(earlier == label);
            }
        }
    }

    /// Each group's lead, scaled and held within ±1, is a bet on its coming next. A bag loses these
    /// bets, and a streaky rule wins them.
    #[inline]
    fn lean(&mut self, group: usize, chances: &[f64]) {
        const KEEP: [f32; 4] =
            [1.0 - 1.0 / 8.0, 1.0 - 1.0 / 32.0, 1.0 - 1.0 / 128.0, 1.0 - 1.0 / 512.0];
        const SCALE: [f32; 4] = [1.0, 0.5, 0.25, 0.125];
        let bets = |ahead: &[f32; 4]| -> [f32; 4] {
            std::array::from_fn(|s| (ahead[s] * SCALE[s]).clamp(-1.0, 1.0))
        };
        let won = bets(&self.ahead[group]);
        let mut mean = [0.0; 4];
        let mut square = [0.0; 4];
        for (own, (ahead, &chance)) in self.ahead.iter_mut().zip(chances).enumerate() {
            let bet = bets(ahead);
            let chance = chance as f32;
            for span in 0..4 {
                mean[span] += chance * bet[span];
                square[span] += chance * bet[span] * bet[span];
                ahead[span] = ahead[span] * KEEP[span] + (f32::from(own == group) - chance);
            }
        }
        for (span, (sum, variance)) in self.evidence.leaning.iter_mut().enumerate() {
            *sum += f64::from(won[span] - mean[span]);
            *variance += f64::from(square[span] - mean[span] * mean[span]).max(0.0);
        }
    }

    pub fn finish(mut self) -> Evidence {
        if self.has_a_group_for_each_label() {
            for waits in self.evidence.waits.chunks(WAIT_BUCKETS) {
                Cell::add_all(&mut self.evidence.repeats, waits);
            }
        }
        self.evidence
    }
}
