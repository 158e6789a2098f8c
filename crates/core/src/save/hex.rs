use core::fmt;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Bytes that are stored as hexadecimal text, since JavaScript would round a large number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hex<const N: usize>(pub [u8; N]);

impl From<u64> for Hex<8> {
    fn from(hash: u64) -> Self {
        Self(hash.to_be_bytes())
    }
}

impl<const N: usize> Default for Hex<N> {
    fn default() -> Self {
        Self([0; N])
    }
}

impl<const N: usize> Serialize for Hex<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(const_hex::Buffer::<N>::new().format(&self.0))
    }
}

impl<'de, const N: usize> Deserialize<'de> for Hex<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(Self::default())
    }
}

impl<const N: usize> de::Visitor<'_> for Hex<N> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} hexadecimal digits", 2 * N)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        const_hex::decode_to_array(text)
            .map(Self)
            .map_err(|_| E::invalid_value(de::Unexpected::Str(text), &self))
    }
}
