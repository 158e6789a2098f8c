use crate::digest::Digest;
use rand_core::SeedableRng;

/// The generator behind every seeded [`Randomizer`](crate::Randomizer).
pub type Generator = rand_xoshiro::Xoshiro256PlusPlus;

/// Where a sequence of draws starts. Any `u64` converts into one.
///
/// Things that must not disturb each other take different streams of one seed. Streams are hashed,
/// so neither nearby seeds nor different names are correlated.
///
/// ```
/// use fairdraw::Seed;
///
/// let world = Seed::from(42);
/// assert_ne!(world.stream("loot"), world.stream("map"));
/// let seventh_enemy = world.stream("enemies").numbered(7);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed(pub(crate) u128);

impl From<u64> for Seed {
    fn from(seed: u64) -> Self {
        Self(seed.into())
    }
}

impl Seed {
    /// The stream with this name.
    #[must_use]
    pub fn stream(self, name: &str) -> Self {
        Self(self.digest(0).bytes(name.as_bytes()).wide())
    }

    /// The stream with this number, such as a player's id.
    #[must_use]
    pub fn numbered(self, number: u64) -> Self {
        Self(self.digest(1).number(number).wide())
    }

    /// The generator at the start of this stream.
    pub fn generator(self) -> Generator {
        let mut bytes = [0; 32];
        bytes[..16].copy_from_slice(&self.digest(2).wide().to_le_bytes());
        bytes[16..].copy_from_slice(&self.digest(3).wide().to_le_bytes());
        Generator::from_seed(bytes)
    }

    fn digest(self, purpose: u64) -> Digest {
        let mut digest = Digest::default();
        digest.number(purpose).number(self.0 as u64).number((self.0 >> 64) as u64);
        digest
    }
}
