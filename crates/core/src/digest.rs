//! A hash that is the same on every platform and in every release, for seeds and saves.

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use core::fmt::Display;
use core::hash::Hasher;
use siphasher::sip128::{Hasher128, SipHasher13};

#[derive(Clone, Default)]
pub struct Digest(SipHasher13);

impl Digest {
    pub fn number(&mut self, number: u64) -> &mut Self {
        self.0.write(&number.to_le_bytes());
        self
    }

    /// The length goes first, so that "ab", "c" and "a", "bc" differ.
    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.number(bytes.len() as u64).0.write(bytes);
        self
    }

    pub fn text(&mut self, text: impl Display) -> &mut Self {
        self.bytes(text.to_string().as_bytes())
    }

    pub fn numbers(&mut self, numbers: impl ExactSizeIterator<Item = u64>) -> &mut Self {
        self.number(numbers.len() as u64);
        numbers.fold(self, Self::number)
    }

    pub fn named_numbers(&mut self, numbers: &BTreeMap<String, i64>) -> &mut Self {
        self.number(numbers.len() as u64);
        let pair = |digest, (name, n): (&String, &i64)| {
            Self::bytes(digest, name.as_bytes()).number(n.cast_unsigned())
        };
        numbers.iter().fold(self, pair)
    }

    pub fn wide(&self) -> u128 {
        self.0.finish128().as_u128()
    }

    pub fn short(&self) -> u64 {
        self.wide() as u64
    }
}

pub fn to_hex(hash: u64) -> String {
    const_hex::encode(hash.to_be_bytes())
}

pub fn is_hex_of(text: &str, hash: u64) -> bool {
    const_hex::decode_to_array(text) == Ok(hash.to_be_bytes())
}
