//! fairdraw for C. `include/fairdraw.h` is generated from this crate.
//!
//! Pointers arrive as optional references, so a null one is an error rather than a crash. The
//! caller vouches that any other pointer is valid, and that arrays are as long as stated.

mod boundary;
mod changes;
mod counters;
#[cfg(all(target_family = "wasm", feature = "analysis"))]
mod editing;
#[cfg(all(target_family = "wasm", feature = "analysis"))]
mod job;
mod randomizer;
mod setup;
mod spawner;
mod spec;
#[cfg(target_family = "wasm")]
mod wasm;
