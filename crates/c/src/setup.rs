//! What a randomizer or a spawner starts with, where that is more than a seed and a named stream.

use crate::boundary::{Failure, FdStatus, guard, require, text};
use fairdraw::{Seed, Setting};
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// A seed, its streams, and inputs and exclusions. It can serve any number of new games.
pub struct FdSetup {
    pub(crate) seed: Seed,
    pub(crate) setting: Setting,
}

impl FdSetup {
    /// `stream` may be null.
    pub(crate) unsafe fn plain(seed: u64, stream: *const c_char) -> Result<Self, Failure> {
        let mut seed = Seed::from(seed);
        if !stream.is_null() {
            seed = seed.stream(unsafe { text(stream, "stream") }?);
        }
        Ok(Self { seed, setting: Setting::default() })
    }
}

/// With no stream, and every input at its default.
#[unsafe(no_mangle)]
pub extern "C" fn fd_setup_new(seed: u64, out: Option<&mut MaybeUninit<*mut FdSetup>>) -> FdStatus {
    guard(|| {
        require!(out);
        out.write(Box::into_raw(Box::new(FdSetup {
            seed: seed.into(),
            setting: Setting::default(),
        })));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn fd_setup_free(setup: Option<Box<FdSetup>>) {
    drop(setup);
}

/// Moves on to the stream with this name. Streams nest, so each call goes one level down.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_setup_stream(
    setup: Option<&mut FdSetup>,
    name: *const c_char,
) -> FdStatus {
    guard(|| {
        require!(setup);
        setup.seed = setup.seed.stream(unsafe { text(name, "name") }?);
        Ok(())
    })
}

/// Moves on to the stream with this number, such as a player's id.
#[unsafe(no_mangle)]
pub extern "C" fn fd_setup_numbered(setup: Option<&mut FdSetup>, number: u64) -> FdStatus {
    guard(|| {
        require!(setup);
        setup.seed = setup.seed.numbered(number);
        Ok(())
    })
}

/// Sets an input. The name and the value are checked when a game is made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_setup_input(
    setup: Option<&mut FdSetup>,
    name: *const c_char,
    value: i64,
) -> FdStatus {
    guard(|| {
        require!(setup);
        setup.setting.inputs.insert(unsafe { text(name, "name") }?.into(), value);
        Ok(())
    })
}

/// Makes an item count as 0. The name is checked when a game is made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_setup_exclude(
    setup: Option<&mut FdSetup>,
    name: *const c_char,
) -> FdStatus {
    guard(|| {
        require!(setup);
        setup.setting.excluded.insert(unsafe { text(name, "name") }?.into());
        Ok(())
    })
}
