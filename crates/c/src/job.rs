//! The analysis, for JavaScript.

use crate::boundary::{FdStatus, contents, guard, owned, require, text};
use fairdraw_analysis::job::{LogSource, Reply, Request, Subject};
use fairdraw_spec::{Error, Spec};
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// Runs a request on `specs`, which is JSON: pairs of a name and a text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_job(
    request: *const c_char,
    specs: *const c_char,
    log_name: *const c_char,
    log: *const u8,
    log_length: usize,
    out: Option<&mut MaybeUninit<*mut Reply>>,
) -> FdStatus {
    guard(|| {
        require!(out);
        let request = Request::parse(unsafe { text(request, "request") }?)?;
        let specs: Vec<(String, String)> =
            serde_json::from_str(unsafe { text(specs, "specs") }?).map_err(Error::new)?;
        let mut subjects = Vec::new();
        for (name, text) in &specs {
            subjects.push(Subject::Spec(Spec::named(name, text)?.into()));
        }
        let log_name = unsafe { text(log_name, "log_name") }?;
        let log = LogSource::Read(log_name.into(), Box::new(unsafe { contents(log, log_length) }?));
        out.write(Box::into_raw(Box::new(request.run(
            &subjects,
            Some(log),
            &Default::default(),
        )?)));
        Ok(())
    })
}

/// Writes a reply out in the format of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_reply_render(
    reply: Option<&Reply>,
    format: *const c_char,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> FdStatus {
    guard(|| {
        require!(reply, out);
        out.write(owned(reply.render(unsafe { text(format, "format") }?.parse()?)?));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn fd_reply_free(reply: Option<Box<Reply>>) {
    drop(reply);
}
