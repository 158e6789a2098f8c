use crate::dice::Weights;
use crate::digest::Digest;
use crate::reduce::{Hints, Labels, Lump, Lumped, Memory, Target, class_totals, classes};
use crate::save::{Change, Persist, SavedTable};
use crate::{Dice, Error, Named, Ratio, Step, Table, TableState};
use alloc::vec::Vec;
use core::fmt::{Debug, Display};

/// Independent draws, each in proportion to the weights. Nothing is remembered.
///
/// ```
/// use fairdraw::{Randomizer, Weighted};
///
/// let loot = Randomizer::new(Weighted::new([("junk", 3), ("gem", 1)])?, 7);
/// assert_eq!(loot.odds(), [0.75, 0.25]);
/// # Ok::<(), fairdraw::Error>(())
/// ```
///
/// The odds are exact for weights of any size. A draw takes constant time.
#[derive(Clone, Debug)]
pub struct Weighted<T> {
    items: Vec<T>,
    weights: Weights,
}

impl<T: Ord + Debug> Weighted<T> {
    /// From pairs of an item and its weight: an integer, a float or a [`Ratio`].
    pub fn new(
        items: impl IntoIterator<Item = (T, impl TryInto<Ratio, Error: Display>)>,
    ) -> Result<Self, Error> {
        Weights::split(items).map(|(items, weights)| Self { items, weights })
    }

    /// From a list in which each mention weighs 1.
    pub fn of(items: impl IntoIterator<Item = T>) -> Result<Self, Error> {
        Self::new(items.into_iter().map(|item| (item, 1)))
    }
}

impl<T> Weighted<T> {
    #[inline(always)]
    pub(crate) fn weights(&self) -> &Weights {
        &self.weights
    }
}

impl<T> Step for Weighted<T> {
    type Item = T;
    type State = ();

    fn items(&self) -> &[T] {
        &self.items
    }

    fn start(&self) {}

    #[inline(always)]
    fn step(&self, _: &mut (), dice: &mut impl Dice) -> usize {
        dice.choose(&self.weights)
    }

    fn lumped(&self, state: &(), labels: &Labels) -> Option<Lumped> {
        Lumped::single(self, state, labels)
    }

    fn hints(&self, _: &()) -> Hints {
        Hints {
            shares: Some(self.weights.shares()),
            rates: Some(self.weights.shares()),
            comes: Some(self.weights.exact.iter().map(|weight| !weight.is_zero()).collect()),
            settling: Some(0.0),
            symmetry: Some(classes(&self.weights.exact).0),
            memory: Some(Memory::Draws(0)),
            ..Hints::default()
        }
    }
}

impl<T> Lump for Weighted<T> {
    fn lump(&self, _: &(), targets: &[Target]) -> (Table<Target>, TableState) {
        let (class_of, items) = classes(targets.iter().copied());
        let totals = class_totals(&class_of, self.weights.exact.iter().cloned());
        (Weighted { items, weights: Weights::from_whole(totals) }.into(), TableState::Weighted(()))
    }
}

impl<T: Named> Persist for Weighted<T> {
    fn kind(&self) -> &'static str {
        "weighted"
    }

    fn fingerprint(&self, digest: &mut Digest) {
        self.weights.fingerprint(digest);
    }

    fn state_shape(&self, _: &mut Digest) {}

    fn save(&self, _: &(), _: &mut SavedTable) {}

    fn load(&self, _: &SavedTable, _: &mut Vec<Change>) -> Result<(), Error> {
        Ok(())
    }
}
