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
//! text, Markdown, CSV or HTML. A program that only asks questions can turn the default feature off,
//! and then compiles no reader of sheets and no renderer.

#![forbid(unsafe_code)]
#![warn(missing_docs)]
// The lower layers have parts that only the upper ones use.
#![cfg_attr(not(feature = "reports"), allow(dead_code, unused_imports))]

// The layers, from the bottom. Each feature builds alone, so no layer can import one above it.
mod solver;

#[cfg(feature = "statistics")]
mod audit;
#[cfg(feature = "statistics")]
mod design;
#[cfg(feature = "statistics")]
mod knobs;

#[cfg(feature = "reports")]
pub mod report;

#[cfg(feature = "reports")]
pub mod job;
#[cfg(feature = "schema")]
mod schema;
#[cfg(feature = "reports")]
mod worded;

pub use fairdraw_spec::{Error, ErrorKind};
#[cfg(feature = "schema")]
pub use schema::results_schema;
pub use solver::{
    Answer, Asked, Budget, Chances, Method, Model, Outcome, Per, Progress, Shortcut, Situation,
    Skill, chosen_drop,
};

#[cfg(feature = "reports")]
pub use worded::{analyze, check, check_saves, compare, fit, identify, odds};
#[cfg(feature = "statistics")]
pub use {
    audit::{
        Audit, AuditOptions, Candidate, FALSE_ALARMS, Fit, FittedValue, Identification, Impossible,
        Observed, Scope, Test, Verdict, fit_numbers, log,
    },
    design::balance::{Balance, PlayerScore, Range},
    design::check::{Check, Promise, Standing},
    design::compare::{Comparison, Difference, InputChange, ItemChange, Measure},
    design::odds::{
        AtFirst, ItemOdds, Odds, Path, Quantities, Ramp, Source, Sources, Tries, sources,
    },
    design::patch::SavesCheck,
    design::picture::{
        Curves, Dependence, Detail, Drought, Favour, Figure, ItemRate, Lead, Loop, Picture,
        PictureOptions, Streak, Tail, TransitionRow, Transitions, Wait, Worth,
    },
    design::sweep::{Sweep, SweepOptions, SweptItem, sweep},
    design::timeline::{TimedEvent, Timeline},
    design::tune::{Goal, TunedValue, Tuning, tune},
};

/// The Rust examples in the manual run as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;
