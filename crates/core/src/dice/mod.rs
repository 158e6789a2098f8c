//! Where a step gets its luck.
//!
//! Each primitive has a played form ([`Played`]) and an explored form ([`Explorer`]).

mod deck;
mod explorer;
mod played;
mod rerolls;
mod stock;
mod urn;
mod weights;

pub use explorer::Explorer;
pub use played::Played;
#[doc(hidden)]
pub use rerolls::Rerolls;
#[doc(hidden)]
pub use stock::Stock;
#[doc(hidden)]
pub use urn::Urn;
#[doc(hidden)]
pub use weights::Weights;

/// An empty place in a list of entries.
pub(crate) const NONE: u32 = u32::MAX;

/// The source of all luck in a [`Step`](crate::Step). No primitive has any bias.
pub trait Dice {
    /// A whole number from 0 to `n - 1`, all equally likely. Gives 0 if `n` is 0.
    fn below(&mut self, n: u64) -> u64;

    /// Splits `total` into `parts`, in order, and returns the one that a roll lands in.
    /// A part gets no more than is left. Landing past the last part returns their number.
    fn pick(&mut self, total: u64, parts: impl Iterator<Item = u64>) -> usize;

    /// An entry, in proportion to its weight.
    #[doc(hidden)]
    fn choose(&mut self, weights: &Weights) -> usize;

    /// An entry by weight, among those that are open. At least one of those has some weight.
    #[doc(hidden)]
    fn choose_among(&mut self, weights: &Weights, is_open: &dyn Fn(usize) -> bool) -> usize;

    /// An entry by weight, rolled again while it is in `avoid` and rolls remain.
    /// Where rolls are unlimited, `avoid` lists no entry twice and leaves something to draw.
    #[doc(hidden)]
    fn choose_avoiding(&mut self, rerolls: &Rerolls, avoid: &[u32]) -> usize;

    /// Takes one of the things left in an urn, and returns its entry. An urn that runs low is refilled.
    #[doc(hidden)]
    fn take(&mut self, stock: &Stock, urn: &mut Urn) -> usize;

    /// The same, if that needs neither luck nor a look at the stock.
    #[doc(hidden)]
    #[inline(always)]
    fn take_in_hand(&mut self, _: &mut Urn) -> Option<usize> {
        None
    }

    /// An entry in proportion to what is left of it in a settled urn, other than those in `avoid`,
    /// which lists none twice. It takes just the luck that [`pick`](Self::pick) would.
    #[doc(hidden)]
    fn pick_apart(&mut self, stock: &Stock, urn: &Urn, avoid: &[u32]) -> usize {
        let left = urn.settled(stock);
        let open = |entry: usize| if avoid.contains(&(entry as u32)) { 0 } else { left(entry) };
        self.pick(urn.left_apart(stock, avoid), (0..stock.counts().len()).map(open))
    }

    /// The same as one [`take`](Self::take) for each place in `out`.
    #[doc(hidden)]
    fn take_many<O>(
        &mut self,
        stock: &Stock,
        urn: &mut Urn,
        out: &mut [O],
        convert: impl Fn(usize) -> O,
    ) {
        out.fill_with(|| convert(self.take(stock, urn)));
    }

    /// A position in a list of `len` things.
    #[inline]
    fn index(&mut self, len: usize) -> usize {
        self.below(len as u64) as usize
    }

    /// True `times` in every `out_of`.
    #[inline]
    fn chance(&mut self, times: u64, out_of: u64) -> bool {
        self.pick(out_of, [times].into_iter()) == 0
    }
}
