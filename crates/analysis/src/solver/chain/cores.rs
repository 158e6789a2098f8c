//! Shares work out among plain threads. A pool could lend this thread to a job that waits for the
//! very result that it is working on.

use std::sync::LazyLock;

/// The fewest steps that are worth a thread.
const THREAD_STEPS: usize = 100_000;

static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

/// How many threads so many steps are worth.
pub fn threads_for(steps: usize) -> usize {
    match steps / THREAD_STEPS {
        0 | 1 => 1,
        threads => threads.min(*CORES),
    }
}

/// Each part has a thread, and the first has this one.
pub fn side_by_side<P: Send>(mut parts: impl ExactSizeIterator<Item = P>, work: impl Fn(P) + Sync) {
    let Some(own) = parts.next() else { return };
    if parts.len() == 0 {
        return work(own);
    }
    std::thread::scope(|scope| {
        for part in parts {
            scope.spawn(|| work(part));
        }
        work(own);
    });
}
