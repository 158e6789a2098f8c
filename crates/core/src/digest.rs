//! A hash that is the same on every platform and in every release, for seeds and saves.

use crate::Setting;
use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use core::fmt::Display;
use core::hash::Hasher;
use siphasher::sip128::{Hasher128, SipHasher13};

#[derive(Clone, Default)]
pub struct Digest(SipHasher13);

impl Digest {
    #[inline]
    pub fn number(&mut self, number: u64) -> &mut Self {
        // Reads the number as little-endian bytes on every platform.
        self.0.write_u64(number.to_le());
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

    pub fn setting(&mut self, setting: &Setting) -> &mut Self {
        self.named_numbers(&setting.inputs).number(setting.excluded.len() as u64);
        setting.excluded.iter().fold(self, |digest, name| digest.bytes(name.as_bytes()))
    }

    pub fn wide(&self) -> u128 {
        // Unlike `as_u128`, this is the same on big-endian machines.
        self.0.finish128().into()
    }

    pub fn short(&self) -> u64 {
        self.wide() as u64
    }
}
