//! Every command that analyses goes through the same requests as the bindings do.

use crate::arguments::GivenLog;
use crate::files;
use crate::progress::watch;
use fairdraw_analysis::job::{LogSource, Reply, Request, Subject};
use fairdraw_analysis::log::Log;
use fairdraw_spec::{Error, ErrorKind, Spec};
use std::path::Path;

pub fn subject(spec: Spec) -> Subject {
    Subject::Spec(spec.into())
}

pub fn run(request: &Request, subjects: &[Subject]) -> Result<Reply, Error> {
    watch(|progress| request.run(subjects, None, progress))
}

/// Starts from the save at `state`, if there is one, and says on stderr what no longer applies.
pub fn run_from_save(
    mut request: Request,
    subjects: &[Subject],
    state: Option<&Path>,
) -> Result<Reply, Error> {
    let Some(path) = state else { return run(&request, subjects) };
    request.situation.save = Some(files::read_save(path)?);
    let reply = run(&request, subjects).map_err(|error| match error.kind {
        ErrorKind::Save => error.in_file(&path.to_string_lossy()),
        _ => error,
    })?;
    files::report(&reply.changes);
    Ok(reply)
}

pub fn run_on_log(request: &Request, subjects: &[Subject], log: GivenLog) -> Result<Reply, Error> {
    watch(|progress| {
        let source = LogSource::Reader(Box::new(|options, expect| match log {
            GivenLog::Named(log) => files::read_log(log, options, expect, progress),
            GivenLog::Seen(seen) => Log::seen(seen, expect),
        }));
        request.run(subjects, Some(source), progress)
    })
}
