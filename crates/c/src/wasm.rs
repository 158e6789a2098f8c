//! What JavaScript needs beyond the C functions: memory to pass arguments in, and the analysis.

/// Aligned for any argument.
#[unsafe(no_mangle)]
pub extern "C" fn fd_alloc(words: usize) -> *mut u64 {
    Box::into_raw(vec![0u64; words].into_boxed_slice()).cast()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_dealloc(pointer: *mut u64, words: usize) {
    drop(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(pointer, words)) });
}

/// Runs a request on `specs`, which is JSON: pairs of a name and a text.
#[cfg(feature = "analysis")]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_job(
    request: *const std::ffi::c_char,
    specs: *const std::ffi::c_char,
    log_name: *const std::ffi::c_char,
    log: *mut u8,
    log_length: usize,
    out: Option<&mut *mut std::ffi::c_char>,
) -> crate::boundary::FdStatus {
    use crate::boundary::{array, guard, owned, require, text};
    use fairdraw_analysis::job::{LogSource, Request, Subject};
    use fairdraw_spec::{Error, Spec};
    guard(|| {
        require!(out);
        let (request, specs, name) = unsafe {
            (text(request, "request")?, text(specs, "specs")?, text(log_name, "log_name")?)
        };
        let specs: Vec<(String, String)> = serde_json::from_str(specs).map_err(Error::new)?;
        let subjects = specs
            .iter()
            .map(|(name, text)| Spec::named(name, text).map(|spec| Subject::Spec(spec.into())));
        let subjects: Vec<Subject> = subjects.collect::<Result<_, _>>()?;
        let log = LogSource::Read(name.into(), Box::new(&*unsafe { array(log, log_length) }?));
        *out = owned(
            Request::parse(request)?
                .run(&subjects, Some(log), &Default::default())?
                .to_json()
                .to_string(),
        );
        Ok(())
    })
}
