//! A randomizer's counters.

use crate::boundary::{FdStatus, c_string, guard, require, text};
use crate::randomizer::FdRandomizer;
use fairdraw_spec::Player;
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

/// One counter of one table.
#[repr(C)]
pub struct FdCounter {
    value: i64,
    /// The top one is "main".
    table: *const c_char,
    name: *const c_char,
}

/// A list of counters, and the strings that it points to.
#[derive(Default)]
pub struct Listing {
    counters: Vec<FdCounter>,
    strings: Vec<CString>,
}

impl Listing {
    fn of(player: &Player) -> Self {
        let mut listing = Self::default();
        for (table, counters) in player.counters() {
            let table = listing.keep(table);
            for (name, value) in counters {
                let name = listing.keep(name);
                listing.counters.push(FdCounter { value, table, name });
            }
        }
        listing
    }

    fn keep(&mut self, text: String) -> *const c_char {
        self.strings.push(c_string(text));
        self.strings[self.strings.len() - 1].as_ptr()
    }
}

/// Lists every counter, by table and then by name. The list and its strings are valid until this
/// is called again on the same randomizer, or that is freed.
#[unsafe(no_mangle)]
pub extern "C" fn fd_counters(
    randomizer: Option<&mut FdRandomizer>,
    out: Option<&mut MaybeUninit<*const FdCounter>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> FdStatus {
    guard(|| {
        require!(randomizer, out, count);
        randomizer.listing = Listing::of(&randomizer.player);
        out.write(randomizer.listing.counters.as_ptr());
        count.write(randomizer.listing.counters.len());
        Ok(())
    })
}

/// Reads a counter, such as a pity tier's misses. The top table is "main".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_counter(
    randomizer: Option<&FdRandomizer>,
    table: *const c_char,
    name: *const c_char,
    out: Option<&mut MaybeUninit<i64>>,
) -> FdStatus {
    guard(|| {
        require!(randomizer, out);
        let table = unsafe { text(table, "table") }?;
        let name = unsafe { text(name, "name") }?;
        out.write(randomizer.player.try_counter(table, name)?);
        Ok(())
    })
}

/// Sets one. A value that it cannot have is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_set_counter(
    randomizer: Option<&mut FdRandomizer>,
    table: *const c_char,
    name: *const c_char,
    value: i64,
) -> FdStatus {
    guard(|| {
        require!(randomizer);
        let table = unsafe { text(table, "table") }?;
        let name = unsafe { text(name, "name") }?;
        Ok(randomizer.player.set_counter(table, name, value)?)
    })
}
