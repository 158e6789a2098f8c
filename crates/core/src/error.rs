use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Display};
use serde::Serialize;

/// Why a rule could not be built, a save could not be loaded, or a value could not be set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// What was refused.
    pub kind: ErrorKind,
    /// The keys that lead to the fault, as a spec names them: `["tiers", "0", "chance"]`.
    pub path: Vec<String>,
    /// What is wrong, and what would work.
    pub message: String,
    /// Whether the last key is itself at fault, rather than its value.
    #[doc(hidden)]
    pub blames_key: bool,
}

/// What was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ErrorKind {
    /// A spec, or a rule's definition in code.
    Spec,
    /// A question, a name, a value or an option.
    Input,
    /// A save.
    Save,
    /// A log.
    Log,
    /// Nothing: the job was stopped.
    Cancelled,
}

impl ErrorKind {
    /// Its name in lower case, as in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Spec => "spec",
            Self::Input => "input",
            Self::Save => "save",
            Self::Log => "log",
            Self::Cancelled => "cancelled",
        }
    }
}

impl Error {
    /// A fault in a rule's definition, with no particular place.
    pub fn new(message: impl Display) -> Self {
        let message = message.to_string();
        Self { kind: ErrorKind::Spec, path: Vec::new(), message, blames_key: false }
    }

    /// The same fault, as one in something else.
    #[must_use]
    pub fn of_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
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
