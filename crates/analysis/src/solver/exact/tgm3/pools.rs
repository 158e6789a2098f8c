//! Numbers every way to share a pool's slots among seven pieces.
//!
//! Pieces go by their *place* in the queue: 0 has waited longest, and 6 came last. Only places 3 to 6
//! can be recent, and a failed roll moves a slot from one of those to place 0. So it stays within a
//! *block* of pools that agree on places 1 and 2, and goes down one *layer*: the slots in 3 to 6.

/// The slots that each place holds.
pub type Pool = [usize; 7];

pub struct Pools {
    pub slots: usize,
    /// The slots of places 3 to 6, layer by layer. Each block has a first part of these.
    pub tails: Vec<[u8; 4]>,
    /// Where each block begins, by the slots of places 1 and 2.
    starts: Vec<Vec<usize>>,
    pub count: usize,
}

/// The tails in the layers below this one.
pub fn layer_start(layer: usize) -> usize {
    layer * (layer + 1) * (layer + 2) * (layer + 3) / 24
}

/// A tail's place within its layer.
#[inline(always)]
pub fn in_layer([_, b, c, d]: [usize; 4]) -> usize {
    let (two, three) = (c + d, b + c + d);
    three * (three + 1) * (three + 2) / 6 + two * (two + 1) / 2 + d
}

impl Pools {
    pub fn new(slots: usize) -> Self {
        let mut tails = Vec::new();
        for layer in 0..=slots {
            for three in 0..=layer {
                for two in 0..=three {
                    let tail =
                        |d: usize| [layer - three, three - two, two - d, d].map(|held| held as u8);
                    tails.extend((0..=two).map(tail));
                }
            }
        }
        let mut pools = Self { slots, tails, starts: vec![Vec::new(); slots + 1], count: 0 };
        for [first, second] in pools.blocks() {
            pools.starts[first].push(pools.count);
            pools.count += pools.block_size([first, second]);
        }
        pools
    }

    /// The slots of places 1 and 2, in order.
    pub fn blocks(&self) -> Vec<[usize; 2]> {
        let seconds = |first: usize| (0..=self.slots - first).map(move |second| [first, second]);
        (0..=self.slots).flat_map(seconds).collect()
    }

    fn block_size(&self, [first, second]: [usize; 2]) -> usize {
        layer_start(self.slots - first - second + 1)
    }

    /// Cuts a list with a value for each pool into its blocks.
    pub fn split<'a, T>(&self, mut values: &'a mut [T]) -> Vec<&'a mut [T]> {
        let sizes = self.blocks().into_iter().map(|block| self.block_size(block));
        sizes.filter_map(|size| values.split_off_mut(..size)).collect()
    }

    #[inline(always)]
    pub fn number(&self, [_, first, second, a, b, c, d]: Pool) -> usize {
        self.starts[first][second] + layer_start(a + b + c + d) + in_layer([a, b, c, d])
    }
}
