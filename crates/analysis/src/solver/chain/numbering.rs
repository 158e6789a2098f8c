//! Numbers a walk's states, each kept as a few bytes.

use hashbrown::HashTable;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

/// Some states, end to end: what hashing each one reads, with small numbers in one byte each.
#[derive(Default)]
pub struct Packed(Vec<u8>);

/// One of those states.
pub struct Key {
    bytes: Range<usize>,
    hash: u32,
}

impl Packed {
    pub fn push(&mut self, state: &impl Hash) -> Key {
        let start = self.0.len();
        state.hash(self);
        Key { bytes: start..self.0.len(), hash: hash_of(&self.0[start..]) as u32 }
    }

    /// Forgets the latest.
    pub fn pop(&mut self, key: Key) {
        self.0.truncate(key.bytes.start);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    fn get(&self, key: &Key) -> &[u8] {
        &self.0[key.bytes.clone()]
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
    /// Each state's number, beside its hash, so that growing need not read its bytes.
    numbers: HashTable<(u32, u32)>,
    bytes: Vec<u8>,
    /// Where each state's bytes begin, and then where the last one's end.
    starts: Vec<usize>,
    /// The states themselves, where their bytes may not tell them apart.
    whole: Option<Vec<S>>,
}

/// The table looks at both ends of a hash.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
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

    pub fn find(&self, state: &S, packed: &Packed, key: &Key) -> Option<u32> {
        let is_it = |&(number, hash): &(u32, u32)| {
            let number = number as usize;
            hash == key.hash
                && self.bytes[self.starts[number]..self.starts[number + 1]] == *packed.get(key)
                && self.whole.as_ref().is_none_or(|whole| whole[number] == *state)
        };
        self.numbers.find(spread(key.hash), is_it).map(|&(number, _)| number)
    }

    /// For a state that has no number yet.
    pub fn add(&mut self, state: &S, packed: &Packed, key: &Key) -> u32 {
        let number = self.len() as u32;
        self.numbers.insert_unique(spread(key.hash), (number, key.hash), |&(_, hash)| spread(hash));
        self.bytes.extend_from_slice(packed.get(key));
        self.starts.push(self.bytes.len());
        if let Some(whole) = &mut self.whole {
            whole.push(state.clone());
        }
        number
    }
}
