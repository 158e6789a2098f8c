//! What the workbench needs to open and edit a design. Results are JSON, or a spec's text.

use crate::boundary::{FdStatus, contents, guard, owned, require, text};
use fairdraw_spec::{Error, ReadOptions, Spec, flags, form};
use serde_json::json;
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// Takes the page's name for each flag.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_name_controls(controls: *const c_char) -> FdStatus {
    guard(|| {
        let controls = unsafe { text(controls, "controls") }?;
        flags::name_controls(serde_json::from_str(controls).map_err(Error::new)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_sections(
    spec: *const c_char,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> FdStatus {
    guard(|| {
        require!(out);
        let sections = form::sections(unsafe { text(spec, "spec") }?)?;
        out.write(owned(serde_json::to_string(&sections).map_err(Error::new)?));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_edit(
    spec: *const c_char,
    edit: *const c_char,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> FdStatus {
    guard(|| {
        require!(out);
        let edit = serde_json::from_str(unsafe { text(edit, "edit") }?).map_err(Error::new)?;
        out.write(owned(form::edited(unsafe { text(spec, "spec") }?, &edit)?));
        Ok(())
    })
}

/// Empty if the forms have no name for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_place_label(
    spec: *const c_char,
    line: usize,
    column: usize,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> FdStatus {
    guard(|| {
        require!(out);
        out.write(owned(
            form::place_label(unsafe { text(spec, "spec") }?, line, column).unwrap_or_default(),
        ));
        Ok(())
    })
}

/// Reads a file, with `answers` as pairs of a key and a value. Gives its `text` and its `reading`,
/// or else a `doubt` that more answers would settle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_open(
    name: *const c_char,
    bytes: *const u8,
    length: usize,
    answers: *const c_char,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> FdStatus {
    guard(|| {
        require!(out);
        let answers: Vec<(String, String)> =
            serde_json::from_str(unsafe { text(answers, "answers") }?).map_err(Error::new)?;
        let options =
            ReadOptions::from_pairs(answers.iter().map(|(key, value)| (&key[..], &value[..])))?;
        let (name, bytes) = unsafe { (text(name, "name")?, contents(bytes, length)?) };
        let opened = match Spec::from_bytes_with(name, bytes, &options) {
            Ok(spec) => {
                let reading = spec.readings().next().map(ToString::to_string);
                json!({ "text": spec.text(), "reading": reading })
            }
            Err(Error { doubt: Some(doubt), .. }) if !doubt.choices.is_empty() => {
                json!({ "doubt": doubt })
            }
            Err(error) => return Err(error.into()),
        };
        out.write(owned(opened.to_string()));
        Ok(())
    })
}
