use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

/// Writes a struct whose empty fields are left out of text. A binary format may know a field only
/// by its place, so there all are written, which serde's `skip_serializing_if` cannot do.
pub struct Fields<S: Serializer> {
    inner: S::SerializeStruct,
    is_text: bool,
}

impl<S: Serializer> Fields<S> {
    pub fn new(serializer: S, name: &'static str, most: usize) -> Result<Self, S::Error> {
        let is_text = serializer.is_human_readable();
        Ok(Self { inner: serializer.serialize_struct(name, most)?, is_text })
    }

    pub fn add(&mut self, key: &'static str, value: &impl Serialize) -> Result<(), S::Error> {
        self.inner.serialize_field(key, value)
    }

    /// A text format leaves the field out if it `is_empty`.
    pub fn add_unless(
        &mut self,
        is_empty: bool,
        key: &'static str,
        value: &impl Serialize,
    ) -> Result<(), S::Error> {
        if self.is_text && is_empty {
            return self.inner.skip_field(key);
        }
        self.add(key, value)
    }

    pub fn end(self) -> Result<S::Ok, S::Error> {
        self.inner.end()
    }
}
