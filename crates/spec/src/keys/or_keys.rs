use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use std::fmt;
use std::marker::PhantomData;

/// A short form, or keys in braces.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
#[serde(untagged)]
pub enum OrKeys<P, K> {
    Plain(P),
    Keys(K),
}

impl<P, K> OrKeys<P, K> {
    pub fn keys(&self) -> Option<&K> {
        if let Self::Keys(keys) = self { Some(keys) } else { None }
    }
}

/// By hand, because an untagged enum would lose the place of an error inside it.
impl<'de, P: Deserialize<'de>, K: Deserialize<'de>> Deserialize<'de> for OrKeys<P, K> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Either(PhantomData))
    }
}

struct Either<P, K>(PhantomData<(P, K)>);

macro_rules! visit_plain {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E: de::Error>(self, value: $type) -> Result<Self::Value, E> {
            P::deserialize(value.into_deserializer()).map(OrKeys::Plain)
        }
    )*};
}

impl<'de, P: Deserialize<'de>, K: Deserialize<'de>> Visitor<'de> for Either<P, K> {
    type Value = OrKeys<P, K>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value, or keys in braces")
    }

    visit_plain!(visit_bool: bool, visit_u64: u64, visit_i64: i64, visit_f64: f64, visit_str: &str);

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        P::deserialize(SeqAccessDeserializer::new(list)).map(OrKeys::Plain)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        K::deserialize(MapAccessDeserializer::new(map)).map(OrKeys::Keys)
    }
}
