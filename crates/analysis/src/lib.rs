//! Analyses fairdraw randomizers exactly, tunes them to goals, and audits logs against them.
//!
//! ```
//! use fairdraw_analysis::Model;
//! use fairdraw_spec::Spec;
//!
//! let model = Model::of_spec(&Spec::preset("gameboy")?)?;
//! let answer = model.ask("rate(L)")?;
//! assert!(answer.is_exact() && (answer.value.unwrap() - 0.1074021332).abs() < 1e-9);
//! # Ok::<(), fairdraw_spec::Error>(())
//! ```
//!
//! Each result is plain data that serde can write, and a [`report::Report`] that can be shown as
//! text, Markdown, CSV or HTML.

#![forbid(unsafe_code)]

mod answer;
mod approach;
mod audit;
mod balance;
mod chain;
mod check;
mod compare;
mod effort;
mod exact;
pub mod job;
pub mod log;
mod model;
mod odds;
mod patch;
mod picture;
mod progress;
pub mod report;
mod sampled;
mod source;
mod sweep;
mod timeline;
mod tune;
mod witness;

pub use answer::{Answer, Asked, Method};
pub use approach::{Approach, Shortcut};
pub use audit::*;
pub use balance::{Balance, Skill};
pub use check::{Check, Promise, Standing, check};
pub use compare::{Comparison, compare};
pub use fairdraw_spec::Error;
pub use model::{Model, chosen_drop};
pub use odds::{Odds, odds};
pub use patch::{SavesCheck, check_saves};
pub use picture::{Picture, PictureOptions};
pub use progress::Progress;
pub use sweep::{Sweep, refuse_fixed, sweep};
pub use timeline::{TimedEvent, Timeline};
pub use tune::{Tuning, tune};

/// The Rust examples in the manual run as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;
