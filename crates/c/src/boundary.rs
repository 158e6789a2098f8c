//! Errors, strings and arrays on their way across.

use fairdraw_spec::{Error, ErrorKind};
use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

#[repr(C)]
pub enum FdStatus {
    Ok = 0,
    /// A null pointer, text that is not UTF-8, or an array that is too short.
    BadArgument = 1,
    /// A spec, a save, a name or a value was refused.
    BadInput = 2,
    /// A bug in fairdraw.
    Internal = 3,
}

pub struct Failure(FdStatus, Error);

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(FdStatus::BadInput, error.into())
    }
}

#[cold]
pub fn bad_argument(name: &str, problem: &str) -> Failure {
    Failure(FdStatus::BadArgument, Error::new(format!("the argument `{name}` {problem}")))
}

/// A failure as C reads it.
#[derive(Default)]
struct LastError {
    message: CString,
    kind: CString,
    line: usize,
    column: usize,
}

thread_local!(static LAST_ERROR: RefCell<LastError> = RefCell::default());

/// Runs a call's body. No panic gets past this.
#[inline(always)]
pub fn guard(body: impl FnOnce() -> Result<(), Failure>) -> FdStatus {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => FdStatus::Ok,
        Ok(Err(failure)) => record(failure),
        Err(_) => {
            record(Failure(FdStatus::Internal, Error::new("fairdraw has a bug; please report it")))
        }
    }
}

#[cold]
fn record(Failure(status, error): Failure) -> FdStatus {
    let (line, column) = error.place.as_ref().map_or((0, 0), |place| (place.line, place.column));
    let message = c_string(error.to_string());
    LAST_ERROR.set(LastError { message, kind: c_string(error.kind.name()), line, column });
    status
}

/// Unwraps pointer arguments, or fails with the name of one that is null.
macro_rules! require {
    ($($name:ident),*) => {$(
        let $name = $name.ok_or_else(|| $crate::boundary::bad_argument(stringify!($name), "is null"))?;
    )*};
}
pub(crate) use require;

pub unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str, Failure> {
    if pointer.is_null() {
        return Err(bad_argument(name, "is null"));
    }
    unsafe { CStr::from_ptr(pointer) }.to_str().map_err(|_| bad_argument(name, "is not UTF-8"))
}

/// Places to write to. C need not have initialised them, so they are never read.
pub unsafe fn places<'a, T>(
    out: *mut T,
    length: usize,
) -> Result<&'a mut [MaybeUninit<T>], Failure> {
    match length {
        0 => Ok(&mut []),
        _ if out.is_null() || !out.is_aligned() => {
            Err(bad_argument("out", "is null or misaligned"))
        }
        _ if length > isize::MAX as usize / size_of::<T>() => {
            Err(bad_argument("out", "cannot be that long"))
        }
        _ => Ok(unsafe { std::slice::from_raw_parts_mut(out.cast(), length) }),
    }
}

/// The start of `out`, if it has room for `needed`.
pub unsafe fn room<'a, T>(
    out: *mut T,
    capacity: usize,
    needed: usize,
) -> Result<&'a mut [MaybeUninit<T>], Failure> {
    if capacity < needed {
        Err(bad_argument("out", &format!("needs room for {needed}")))
    } else {
        unsafe { places(out, needed) }
    }
}

/// The contents of a file.
#[cfg(all(target_family = "wasm", feature = "analysis"))]
pub unsafe fn contents<'a>(bytes: *const u8, length: usize) -> Result<&'a [u8], Failure> {
    match length {
        0 => Ok(&[]),
        _ if bytes.is_null() => Err(bad_argument("bytes", "is null")),
        _ if length > isize::MAX as usize => Err(bad_argument("bytes", "cannot be that long")),
        _ => Ok(unsafe { std::slice::from_raw_parts(bytes, length) }),
    }
}

/// Of text with no NUL in it.
pub fn c_string(text: impl Into<Vec<u8>>) -> CString {
    CString::new(text).unwrap_or_default()
}

/// Hands text over, to be freed by `fd_string_free`.
pub fn owned(text: String) -> *mut c_char {
    c_string(text).into_raw()
}

pub fn unreadable_save(error: serde_json::Error) -> Error {
    Error::new(format!("this is not a save that can be read: {error}")).of_kind(ErrorKind::Save)
}

/// Why this thread's latest failed call failed. Valid until its next one.
#[unsafe(no_mangle)]
pub extern "C" fn fd_error() -> *const c_char {
    LAST_ERROR.with_borrow(|error| error.message.as_ptr())
}

/// What it refused: "spec", "save", or "input" for a name, a value or an argument.
#[unsafe(no_mangle)]
pub extern "C" fn fd_error_kind() -> *const c_char {
    LAST_ERROR.with_borrow(|error| error.kind.as_ptr())
}

/// The line of that error in a spec, from 1; or 0.
#[unsafe(no_mangle)]
pub extern "C" fn fd_error_line() -> usize {
    LAST_ERROR.with_borrow(|error| error.line)
}

/// Its column, in characters from 1; or 0.
#[unsafe(no_mangle)]
pub extern "C" fn fd_error_column() -> usize {
    LAST_ERROR.with_borrow(|error| error.column)
}

/// Frees a save, or a list of changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_string_free(string: *mut c_char) {
    if !string.is_null() {
        drop(unsafe { CString::from_raw(string) });
    }
}
