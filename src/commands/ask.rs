use crate::arguments::JobArgs;
use crate::output::Output;
use crate::{Ending, jobs};
use fairdraw_analysis::job::Job;
use std::path::PathBuf;

/// Answer questions, one a line
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairdraw ask nes 'rate(I)' 'P(drought(I) > 20)' 'rate(T after J)'
  fairdraw ask banner.toml 'quantile(wait(featured, 7), 99%)' 'median(wait(featured)) * 1.98'
  fairdraw ask 4d6kh3 'worth()'

Numbers:        rate(X), rate(X after A, B), repeat()
Distributions:  drought(X), streak(X), amount(X), worth(), worth(n), count(X, n), wait(X),
                wait(X, k), collect(3 * A|each(T)), collect(all), wait(A) then wait(B, input = 2),
                longest_drought(X, n), longest_streak(X, n), longest_streak(same, n)
Ask those as:   Q alone, mean(Q), median(Q), mode(Q), sd(Q), min(Q), max(Q), quantile(Q, 99%),
                P(Q > 20), and join any figures with + - * /
X is an item, a table or a tag, or several joined by | for any, or by & for all in one drop.")]
pub struct Ask {
    /// A spec file, a sheet or a preset
    spec: PathBuf,
    /// See the examples below
    #[arg(required = true, value_name = "QUESTION")]
    questions: Vec<String>,
    /// Start from this save
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    output: Output,
}

impl Ask {
    pub fn run(self) -> Ending {
        self.output.spare(self.state.iter().chain([&self.spec]))?;
        let request = self.job.request(Job::Ask { questions: self.questions })?;
        let subjects = self.job.read().subjects([&self.spec])?;
        let reply = jobs::run_from_save(request, &subjects, self.state.as_deref())?;
        // Answers are a line each, so this goes apart from them.
        reply.readings.iter().for_each(|reading| crate::output::remark(reading));
        self.output.reply(&reply)
    }
}
