//! One draw of TGM3, made from every state at once, with no list of edges.

use super::pools::{Pool, Pools, in_layer, layer_start};
use rayon::prelude::*;

/// The most rolls in a draw.
const ROLLS: usize = 7;
/// The first place that can hold a recent piece.
const TAIL: usize = 3;

/// The shapes of a history. Each has a bit for each of the last four draws, the latest lowest,
/// unless that piece has come again since. Those with the most pieces are first.
const SHAPES: [u8; 8] = [0b1111, 0b0111, 0b1011, 0b1101, 0b0011, 0b0101, 0b1001, 0b0001];
/// In how many of the shapes each of places 3 to 6 is recent.
const RECENT_IN: [usize; 4] = [1, 4, 7, 8];

/// A chance for each shape.
pub type Shapes = [f64; SHAPES.len()];

/// By the place that is drawn and the shape, the next shape.
const NEXT: [[usize; SHAPES.len()]; 7] = {
    let mut next = [[0; SHAPES.len()]; 7];
    let mut cell = 0;
    while cell < 7 * SHAPES.len() {
        let (place, shape) = (cell / SHAPES.len(), cell % SHAPES.len());
        let mut older = SHAPES[shape];
        let mut later = place;
        while later < 6 {
            older &= older.wrapping_sub(1);
            later += 1;
        }
        let bits = ((SHAPES[shape] - older.isolate_lowest_one()) << 1 | 1) & 0b1111;
        while SHAPES[next[place][shape]] != bits {
            next[place][shape] += 1;
        }
        cell += 1;
    }
    next
};

/// The shapes that a piece which is not recent leaves.
const AFTER_FRESH: [usize; 4] = [0, 1, 2, 4];

/// For each of those shapes, the chance of being at a pool on a draw's first roll, and on any later one.
pub type Visits = [[f64; 4]; 2];

/// Where a draw's chances go.
pub struct Outcomes<'a> {
    /// The place of a piece that is watched. Draws of it are only counted.
    pub watched: Option<usize>,
    /// Takes the draws after which it is one place further up. The others stay where they were.
    pub moved_up: Option<&'a mut [Shapes]>,
}

impl Pools {
    /// Moves `mass` on by one draw, and returns the chance that it gave the watched piece.
    /// `visits` is room to work in.
    pub fn deal(
        &self,
        mass: &mut [Shapes],
        visits: &mut [Visits],
        Outcomes { watched, moved_up }: Outcomes,
    ) -> f64 {
        let mut moved_up =
            moved_up.map(|moved_up| self.split(moved_up)).unwrap_or_default().into_iter();
        let block = |(held, stays)| Block {
            pools: self,
            held,
            watched,
            stays,
            moved_up: moved_up.next().unwrap_or_default(),
        };
        let mut blocks = Vec::from_iter(self.blocks().into_iter().zip(self.split(mass)).map(block));
        let rolled = blocks.par_iter_mut().zip(self.split(visits)).with_max_len(1);
        let hits: Vec<f64> = rolled.map(|(block, visits)| block.roll(visits)).collect();
        blocks.par_iter_mut().with_max_len(1).for_each(|block| block.gather(visits));
        hits.iter().sum::<f64>()
    }
}

struct Block<'a> {
    pools: &'a Pools,
    /// The slots of places 1 and 2.
    held: [usize; 2],
    watched: Option<usize>,
    stays: &'a mut [Shapes],
    moved_up: &'a mut [Shapes],
}

impl Block<'_> {
    fn top_layer(&self) -> usize {
        self.pools.slots - self.held[0] - self.held[1]
    }

    fn pool(&self, number: usize) -> Pool {
        let [a, b, c, d] = self.pools.tails[number].map(usize::from);
        [self.top_layer() - a - b - c - d, self.held[0], self.held[1], a, b, c, d]
    }

    /// Where the draws of a place go. `None` for the watched one.
    #[inline(always)]
    fn outcome(&mut self, place: usize, number: usize) -> Option<&mut Shapes> {
        match self.watched {
            Some(watched) if place == watched => None,
            Some(watched) if place < watched => Some(&mut self.moved_up[number]),
            _ => Some(&mut self.stays[number]),
        }
    }

    /// Follows the failed rolls down the layers, and makes the draws of places 3 to 6, which stay
    /// in the block. Returns the chance of the watched piece.
    fn roll(&mut self, visits: &mut [Visits]) -> f64 {
        let each = 1.0 / self.pools.slots as f64;
        let top = self.top_layer();
        let width = layer_start(top + 1) - layer_start(top);
        // For each pool of a layer that is ever reached, the chance of being there on each roll.
        let mut here: Vec<Option<[Shapes; ROLLS]>> = vec![None; width];
        let mut below = here.clone();
        let mut hits = 0.0;
        self.take_layer(top, &mut here);
        for layer in (0..=top).rev() {
            if layer > 0 {
                self.take_layer(layer - 1, &mut below);
            }
            let numbers = layer_start(layer)..layer_start(layer + 1);
            for (number, rolls) in numbers.zip(&here) {
                let Some(rolls) = rolls else {
                    visits[number] = Visits::default();
                    continue;
                };
                let pool = self.pool(number);
                let later: Shapes =
                    std::array::from_fn(|shape| rolls[1..].iter().map(|roll| roll[shape]).sum());
                visits[number] = [rolls[0], later].map(after_fresh);
                if let Some(place @ ..TAIL) = self.watched {
                    hits += visits[number].as_flattened().iter().sum::<f64>()
                        * pool[place] as f64
                        * each;
                }
                hits += self.pick::<3>(pool, rolls, &later, &mut below)
                    + self.pick::<4>(pool, rolls, &later, &mut below)
                    + self.pick::<5>(pool, rolls, &later, &mut below)
                    + self.pick::<6>(pool, rolls, &later, &mut below);
            }
            std::mem::swap(&mut here, &mut below);
        }
        hits
    }

    /// Empties a layer, whose chances become those of a first roll.
    fn take_layer(&mut self, layer: usize, into: &mut [Option<[Shapes; ROLLS]>]) {
        for (mass, rolls) in
            self.stays[layer_start(layer)..layer_start(layer + 1)].iter_mut().zip(into)
        {
            *rolls = None;
            if *mass != Shapes::default() {
                rolls.insert([Shapes::default(); ROLLS])[0] = std::mem::take(mass);
            }
        }
    }

    /// Every roll that lands on one place of the tail. Returns the chance of the watched piece.
    #[inline(always)]
    fn pick<const PLACE: usize>(
        &mut self,
        pool: Pool,
        rolls: &[Shapes; ROLLS],
        later: &Shapes,
        below: &mut [Option<[Shapes; ROLLS]>],
    ) -> f64 {
        if pool[PLACE] == 0 {
            return 0.0;
        }
        let chance = pool[PLACE] as f64 / self.pools.slots as f64;
        let recent = RECENT_IN[PLACE - TAIL];
        let mut tail = [pool[3], pool[4], pool[5], pool[6]];
        tail[PLACE - TAIL] -= 1;
        let failed = below[in_layer(tail)].get_or_insert([Shapes::default(); ROLLS]);
        for roll in 1..ROLLS {
            for shape in 0..recent {
                failed[roll][shape] += chance * rolls[roll - 1][shape];
            }
        }

        let mut drawn = Shapes::default();
        for shape in 0..SHAPES.len() {
            let stands = if shape < recent {
                rolls[ROLLS - 1][shape]
            } else {
                rolls[0][shape] + later[shape]
            };
            drawn[NEXT[PLACE][shape]] += chance * stands;
        }
        let queued = std::array::from_fn(|at| {
            tail[if at == 3 { PLACE - TAIL } else { at + usize::from(at >= PLACE - TAIL) }]
        });
        let number = layer_start(tail.iter().sum()) + in_layer(queued);
        let Some(outcome) = self.outcome(PLACE, number) else { return drawn.iter().sum() };
        outcome.iter_mut().zip(drawn).for_each(|(total, more)| *total += more);
        0.0
    }

    /// Adds the draws of places 0 to 2, which come from other blocks.
    fn gather(&mut self, visits: &[Visits]) {
        let pools = self.pools;
        for number in 0..self.stays.len() {
            let [longest, first, second, a, b, c, latest] = self.pool(number);
            let mut add = |place: usize, before: Pool, rolls: std::ops::Range<usize>| {
                let chance = before[place] as f64 / pools.slots as f64;
                let Some(outcome) = self.outcome(place, number) else { return };
                for visits in &visits[pools.number(before)][rolls] {
                    for (shape, visits) in AFTER_FRESH.into_iter().zip(visits) {
                        outcome[shape] += chance * visits;
                    }
                }
            };
            // The machine's bug: after a failed roll, the longest-awaited piece keeps its slot.
            add(0, [latest, longest, first, second, a, b, c], 1..2);
            let Some(longest) = longest.checked_sub(1) else { continue };
            add(0, [latest + 1, longest, first, second, a, b, c], 0..1);
            add(1, [longest, latest + 1, first, second, a, b, c], 0..2);
            add(2, [longest, first, latest + 1, second, a, b, c], 0..2);
        }
    }
}

#[inline(always)]
fn after_fresh(shapes: Shapes) -> [f64; 4] {
    let mut next = Shapes::default();
    for (shape, chance) in shapes.into_iter().enumerate() {
        next[NEXT[0][shape]] += chance;
    }
    AFTER_FRESH.map(|shape| next[shape])
}
