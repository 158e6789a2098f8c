//! Numbers a walk's states, each kept as a few bytes.

use hashbrown::HashTable;
use std::hash::{BuildHasher, Hash, Hasher};

/// What hashing a state reads, with small numbers in one byte each.
#[derive(Default)]
pub struct Packed(Vec<u8>);

impl Packed {
    pub fn pack(&mut self, state: &impl Hash) -> &[u8] {
        self.0.clear();
        state.hash(self);
        &self.0
    }
}

impl Hasher for Packed {
    #[inline]
    fn write_u64(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    #[inline]
    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    /// A list of numbers comes as its bytes, after its length.
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        for &word in words {
            self.write_u64(u32::from_ne_bytes(word).into());
        }
        self.0.extend_from_slice(rest);
    }

    fn finish(&self) -> u64 {
        hash_of(&self.0)
    }
}

fn hash_of(bytes: &[u8]) -> u64 {
    foldhash::fast::FixedState::default().hash_one(bytes)
}

pub struct Numbering<S> {
    /// Each state's number, beside part of its hash, so that growing need not read its bytes.
    numbers: HashTable<(u32, u32)>,
    bytes: Vec<u8>,
    /// Where each state's bytes begin, and then where the last one's end.
    starts: Vec<usize>,
    /// The states themselves, where their bytes may not tell them apart.
    whole: Option<Vec<S>>,
}

/// The table looks at both ends of a hash.
fn spread(part: u32) -> u64 {
    u64::from(part) << 32 | u64::from(part)
}

impl<S: Clone + Eq> Numbering<S> {
    /// `is_hashed_whole` says that different states hash different bytes.
    pub fn new(is_hashed_whole: bool) -> Self {
        let whole = (!is_hashed_whole).then(Vec::new);
        Self { numbers: HashTable::new(), bytes: Vec::new(), starts: vec![0], whole }
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    pub fn find(&self, state: &S, packed: &[u8]) -> Option<u32> {
        let part = hash_of(packed) as u32;
        let is_it = |&(number, own): &(u32, u32)| {
            let number = number as usize;
            own == part
                && self.bytes[self.starts[number]..self.starts[number + 1]] == *packed
                && self.whole.as_ref().is_none_or(|whole| whole[number] == *state)
        };
        self.numbers.find(spread(part), is_it).map(|&(number, _)| number)
    }

    /// For a state that has no number yet.
    pub fn add(&mut self, state: &S, packed: &[u8]) -> u32 {
        let (number, part) = (self.len() as u32, hash_of(packed) as u32);
        self.numbers.insert_unique(spread(part), (number, part), |&(_, part)| spread(part));
        self.bytes.extend_from_slice(packed);
        self.starts.push(self.bytes.len());
        if let Some(whole) = &mut self.whole {
            whole.push(state.clone());
        }
        number
    }
}
