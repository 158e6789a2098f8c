use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Display};

/// Why a rule could not be built, or a save could not be loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The keys that lead to the fault, as a spec names them: `["tiers", "0", "chance"]`.
    pub path: Vec<String>,
    /// What is wrong, and what would work.
    pub message: String,
}

impl Error {
    /// A fault with no particular place.
    pub fn new(message: impl Display) -> Self {
        Self { path: Vec::new(), message: message.to_string() }
    }

    /// A fault in the value of one key.
    pub fn at(key: impl Display, message: impl Display) -> Self {
        Self::new(message).under(key)
    }

    /// The same fault, seen from one level further up.
    #[must_use]
    pub fn under(mut self, key: impl Display) -> Self {
        self.path.insert(0, key.to_string());
        self
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path.join("."))?;
        }
        f.write_str(&self.message)
    }
}

impl core::error::Error for Error {}
