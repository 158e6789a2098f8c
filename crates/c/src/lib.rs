//! fairdraw for C. `include/fairdraw.h` is generated from this crate.
//!
//! Pointers arrive as optional references, so a null one is an error rather than a crash. The
//! caller vouches that any other pointer is valid, and that arrays are as long as stated.
//! C need not initialise the places that results go to, so those are `MaybeUninit`.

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

/// Rises whenever a program built on an older header could break. New functions do not raise it.
pub const FD_ABI_VERSION: u32 = 1;

/// That of the library. A program that loads it at run time should compare this with `FD_ABI_VERSION`.
#[unsafe(no_mangle)]
pub extern "C" fn fd_abi_version() -> u32 {
    FD_ABI_VERSION
}
