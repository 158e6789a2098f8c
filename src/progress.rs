use fairdraw_analysis::Progress;
use indicatif::{ProgressBar, ProgressStyle};
use std::io::IsTerminal;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

/// Jobs shorter than this show nothing.
const PATIENCE: Duration = Duration::from_millis(600);
const STEPS: u64 = 1000;

/// Runs `job`, with a progress bar on the terminal if it turns out to be long.
pub fn watch<T>(job: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    if !std::io::stderr().is_terminal() {
        return job(progress);
    }
    std::thread::scope(|scope| {
        let (_running, ended) = channel::<()>();
        scope.spawn(move || {
            let bar = ProgressBar::new(STEPS).with_message("working");
            let mut pause = PATIENCE;
            while ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                let share = progress.share().filter(|&share| share < 1.0);
                let template = share.map_or(
                    "{spinner} {msg} ({elapsed})",
                    |_| "{spinner} {msg} {bar:30} {percent}%",
                );
                bar.set_style(
                    ProgressStyle::with_template(template).expect("the template is valid"),
                );
                bar.set_position((share.unwrap_or(0.0) * STEPS as f64) as u64);
                bar.tick();
                pause = Duration::from_millis(100);
            }
            bar.finish_and_clear();
        });
        job(progress)
    })
}
