use crate::{Error, ErrorKind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// Lets another thread watch a long job, and stop it.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU64,
    total: AtomicU64,
    cancelled: AtomicBool,
}

impl Progress {
    /// How much of the current stage is done, from 0 to 1, if that is known.
    pub fn share(&self) -> Option<f64> {
        let total = self.total.load(Relaxed);
        (total > 0).then(|| (self.done.load(Relaxed) as f64 / total as f64).min(1.0))
    }

    /// Makes the job end soon, with an error.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Starts a stage with this much work, or 0 if that is not known.
    pub fn begin(&self, total: u64) {
        self.done.store(0, Relaxed);
        self.total.store(total, Relaxed);
    }

    /// Notes some work as done. Fails if the job has been cancelled.
    pub fn advance(&self, work: u64) -> Result<(), Error> {
        self.done.fetch_add(work, Relaxed);
        if self.cancelled.load(Relaxed) {
            return Err(Error::new("cancelled").of_kind(ErrorKind::Cancelled));
        }
        Ok(())
    }
}
