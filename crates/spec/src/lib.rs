//! Loads fairdraw randomizers from TOML, JSON and spreadsheets.
//!
//! ```
//! use fairdraw_spec::Spec;
//!
//! let spec = Spec::parse(r#"{ "kind": "bag", "items": { "grunt": 5, "mage": 1 } }"#)?;
//! let mut enemies = spec.randomizer(42);
//! assert_eq!(enemies.by_ref().take(6).filter(|enemy| enemy == "mage").count(), 1);
//! # Ok::<(), fairdraw_spec::Error>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod build;
mod cases;
mod document;
mod edit;
mod error;
mod expression;
mod file;
#[doc(hidden)]
pub mod flags;
#[cfg(feature = "forms")]
#[doc(hidden)]
pub mod form;
#[cfg(feature = "sheets")]
#[doc(hidden)]
pub mod grid;
mod include;
mod inputs;
mod keys;
mod kinds;
mod labels;
mod layout;
#[cfg(feature = "sheets")]
mod minecraft;
mod part;
mod presets;
#[doc(hidden)]
pub mod question;
#[cfg(feature = "toml")]
mod quoting;
mod reading;
#[cfg(feature = "schema")]
mod schema;
#[cfg(feature = "sheets")]
mod sheet;
mod source;
mod spec;
#[doc(hidden)]
pub mod text;
mod typed;
mod variants;

#[doc(hidden)]
pub use cases::{Case, Cases, Dependence, MAX_CASES, Spans};
pub use edit::{Knob, Unit};
pub use error::{Error, Place};
pub use fairdraw::ErrorKind;
pub use file::Input;
pub use inputs::describe;
#[doc(hidden)]
pub use kinds::{Example, KINDS};
#[cfg(feature = "sheets")]
pub use minecraft::DataPack;
#[doc(hidden)]
pub use part::Part;
pub use question::Names;
pub use reading::{Choice, Doubt, Pick, ReadOptions, Reading};
#[cfg(feature = "schema")]
pub use schema::json_schema;
#[cfg(feature = "sheets")]
#[doc(hidden)]
pub use source::is_sheet_file;
pub use spec::{Player, Spec, drop_size};
#[doc(hidden)]
pub use spec::{drops_named, unknown_drop};
