//! The droughts and streaks of up to 31 sets, along one game.

use super::{Histogram, Samples, set_bits};

/// Added to a streak that began before counting did, so that it can be thrown away.
const INHERITED: u64 = 1 << 62;
const NEVER: u64 = u64::MAX;

/// A draw or a drop is seen as a mask, with a bit for each set that it is in.
pub struct Runs {
    sets: usize,
    clock: u64,
    latest: [Latest; 32],
    droughts: Vec<Histogram>,
    streaks: Vec<Histogram>,
    /// A bit for each set whose drought, and whose streak, outlasted the game.
    open_droughts: u32,
    open_streaks: u32,
}

/// When a set last came, and how long its streak was then.
#[derive(Clone, Copy)]
struct Latest {
    when: u64,
    streak: u64,
}

impl Runs {
    /// `before` is the mask just before counting starts.
    pub fn new(sets: usize, before: u32) -> Self {
        let mut latest = [Latest { when: NEVER, streak: 0 }; 32];
        for set in set_bits(before) {
            latest[set].streak = INHERITED;
        }
        // The place after the last set takes the draws that are in none, which saves a branch.
        let histograms = vec![Histogram::default(); sets + 1];
        Self {
            sets,
            clock: 0,
            latest,
            droughts: histograms.clone(),
            streaks: histograms,
            open_droughts: 0,
            open_streaks: 0,
        }
    }

    #[inline(always)]
    fn came(&mut self, set: usize) {
        let Latest { when, streak } = self.latest[set % 32];
        let is_again = when.wrapping_add(1) == self.clock;
        if when != NEVER {
            self.droughts[set].add((self.clock - when - 1) as i64);
            // A streak goes on, or else the last one is complete. Length 0 is thrown away later.
            self.streaks[set].add(if is_again { 0 } else { streak as i64 });
        }
        let streak = if is_again { streak + 1 } else { 1 };
        self.latest[set % 32] = Latest { when: self.clock, streak };
    }

    pub fn add(&mut self, mask: u32) {
        for set in set_bits(mask) {
            self.came(set);
        }
        self.clock += 1;
    }

    /// Adds a draw that is in just this set, or else gives the number of sets.
    #[inline(always)]
    pub fn add_one(&mut self, set: usize) {
        self.came(set);
        self.clock += 1;
    }

    /// Follows the droughts and streaks still open to their ends, since the long ones would
    /// otherwise be lost.
    pub fn finish(&mut self, mut masks: impl Iterator<Item = u32>) {
        let came = self.latest.map(|latest| latest.when);
        for set in (0..self.sets).filter(|&set| came[set] != NEVER) {
            self.open_droughts |= 1 << set;
            self.open_streaks |= u32::from(self.latest[set].streak < INHERITED) << set;
        }
        while self.open_droughts | self.open_streaks != 0
            && let Some(mask) = masks.next()
        {
            for set in set_bits(self.open_droughts & mask) {
                self.droughts[set].add((self.clock - came[set] - 1) as i64);
            }
            self.open_droughts &= !mask;
            for set in set_bits(self.open_streaks) {
                let Latest { when, streak } = self.latest[set];
                if mask >> set & 1 == 1 && when + 1 == self.clock {
                    self.latest[set] = Latest { when: self.clock, streak: streak + 1 };
                } else {
                    self.streaks[set].add(streak as i64);
                    self.open_streaks &= !(1 << set);
                }
            }
            self.clock += 1;
        }
    }

    /// How many droughts of a set were counted, which is how often it came.
    pub fn times(&self, set: usize) -> u64 {
        self.droughts[set].iter().map(|(_, count)| count).sum()
    }

    /// A set's droughts in all games, unless one outlasted its game.
    pub fn droughts<'a>(games: impl Iterator<Item = &'a Self>, set: usize) -> Option<Samples> {
        let ended =
            |runs: &Self| (runs.open_droughts >> set & 1 == 0).then(|| runs.droughts[set].clone());
        games.map(ended).collect::<Option<_>>().map(Samples::new)
    }

    /// The same for its streaks.
    pub fn streaks<'a>(games: impl Iterator<Item = &'a Self>, set: usize) -> Option<Samples> {
        let ended = |runs: &Self| {
            (runs.open_streaks >> set & 1 == 0).then(|| runs.streaks[set].only(1..INHERITED as i64))
        };
        games.map(ended).collect::<Option<_>>().map(Samples::new)
    }
}
