//! How a save did not fit the spec that loaded it.

use crate::boundary::{FdStatus, bad_argument, c_string, guard, owned, require};
use fairdraw::Change;
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

/// One change. Its strings are valid until this thread's next load.
#[repr(C)]
pub struct FdChange {
    /// How much of a count no longer counts in play.
    lost: u64,
    /// "edited", "added", "removed", "retired", "renamed", "restored", "moved" or "due".
    kind: *const c_char,
    /// The table in which it happened, or NULL.
    table: *const c_char,
    /// The item, counter, input or drop, or NULL.
    name: *const c_char,
    /// The same in words.
    text: *const c_char,
}

/// A change's loss, and its kind, table, name and text.
type Kept = (u64, [Option<CString>; 4]);

thread_local!(static LATEST: RefCell<Vec<Kept>> = RefCell::default());

/// Keeps the changes of a load, and hands over their text if there is a place for it.
pub fn report(changes: Vec<Change>, lines: Option<&mut MaybeUninit<*mut c_char>>) {
    if let Some(lines) = lines {
        let texts: Vec<&str> = changes.iter().map(|change| change.text.as_str()).collect();
        lines.write(owned(texts.join("\n")));
    }
    let keep = |Change { kind, table, name, lost, text }| {
        let strings = [Some(kind.name().into()), table, name, Some(text)];
        (lost, strings.map(|string| string.map(c_string)))
    };
    LATEST.set(changes.into_iter().map(keep).collect());
}

/// How many changes this thread's latest load made.
#[unsafe(no_mangle)]
pub extern "C" fn fd_change_count() -> usize {
    LATEST.with_borrow(Vec::len)
}

/// One of them.
#[unsafe(no_mangle)]
pub extern "C" fn fd_change(index: usize, out: Option<&mut MaybeUninit<FdChange>>) -> FdStatus {
    guard(|| {
        require!(out);
        LATEST.with_borrow(|changes| {
            let past_end = || bad_argument("index", "is past the last change");
            let (lost, strings) = changes.get(index).ok_or_else(past_end)?;
            let [kind, table, name, text] = strings
                .each_ref()
                .map(|string| string.as_ref().map_or(std::ptr::null(), |string| string.as_ptr()));
            out.write(FdChange { lost: *lost, kind, table, name, text });
            Ok(())
        })
    })
}
