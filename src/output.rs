use crate::{Ending, files};
use clap::Args;
use fairdraw_analysis::job::Reply;
use fairdraw_analysis::report::{Report, Terminal};
use fairdraw_spec::Spec;
use fairdraw_spec::text::printable;
use same_file::Handle;
use std::error::Error;
use std::io::{ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

const INPUT_ENDINGS: [&str; 9] =
    ["toml", "json", "jsonl", "csv", "tsv", "xlsx", "xls", "ods", "txt"];

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// Print JSON
    #[arg(long, group = "format")]
    pub json: bool,
    /// Print the first table as CSV, or the one named
    #[arg(long, group = "format", value_name = "TABLE", num_args = 0..=1, require_equals = true)]
    csv: Option<Option<String>>,
    /// Print Markdown
    #[arg(long, group = "format")]
    markdown: bool,
    /// Also write a page with charts, which needs no network
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

impl Output {
    /// Refuses to write the page over one of the command's `inputs`, or over what looks like another.
    pub fn spare(
        &self,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<(), Box<dyn Error>> {
        let Some(page) = &self.html else { return Ok(()) };
        let target = page.canonicalize().unwrap_or(page.clone());
        let has_input_ending = [page, &target]
            .iter()
            .filter_map(|path| path.extension())
            .any(|ending| INPUT_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)));
        // Opening a pipe to compare it would wait for its other end.
        let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
        let mut read =
            inputs.into_iter().filter_map(|path| handle(path.as_ref())).chain(Handle::stdin());
        if has_input_ending || handle(page).is_some_and(|page| read.any(|input| input == page)) {
            let problem = "--html takes the page to write, and this looks like an input";
            return Err(files::in_file(page, problem).into());
        }
        Ok(())
    }

    pub fn is_text(&self) -> bool {
        !self.json && !self.markdown && self.csv.is_none()
    }

    pub fn show(&self, report: &impl Report) -> Result<(), Box<dyn Error>> {
        self.show_or(report, || report.document().text(terminal(&std::io::stdout())))
    }

    /// Shows a job's reply, and gives its verdict.
    pub fn reply(&self, reply: &Reply) -> Ending {
        match reply.spec() {
            Some(spec) => self.show_spec(reply, spec)?,
            None => self.show_or(reply, || reply.text(terminal(&std::io::stdout())))?,
        }
        Ok(reply.is_yes())
    }

    /// As `show`, with another `text`.
    fn show_or(
        &self,
        report: &impl Report,
        text: impl FnOnce() -> String,
    ) -> Result<(), Box<dyn Error>> {
        if let Some(path) = &self.html {
            files::replace(path, &report.document().html())?;
        }
        print(&match &self.csv {
            Some(table) => report.document().csv(table.as_deref())?,
            None if self.json => serde_json::to_string_pretty(report)? + "\n",
            None if self.markdown => report.document().markdown(),
            None => text(),
        })
    }

    /// Prints a spec, with the report about it on stderr.
    pub fn show_spec(&self, report: &impl Report, spec: &str) -> Result<(), Box<dyn Error>> {
        self.show_or(report, || {
            _ = write!(
                anstream::stderr(),
                "{}",
                report.document().text(terminal(&std::io::stderr()))
            );
            spec.into()
        })
    }
}

pub fn terminal<S: anstream::stream::RawStream + IsTerminal>(stream: &S) -> Terminal {
    let columns = crossterm::terminal::size().ok().filter(|_| IsTerminal::is_terminal(stream));
    let colour = anstream::AutoStream::choice(stream) != anstream::ColorChoice::Never;
    Terminal {
        width: columns.map_or(100, |(columns, _)| usize::from(columns).clamp(40, 100)),
        colour,
    }
}

/// A closed pipe is no error, so the exit status still gives the answer.
pub fn print(text: &str) -> Result<(), Box<dyn Error>> {
    match anstream::AutoStream::always(std::io::stdout()).write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

pub fn print_spec(spec: &Spec, as_json: bool) -> Result<(), Box<dyn Error>> {
    if as_json { print(&format!("{:#}\n", spec.json())) } else { print(&spec.whole_text()) }
}

/// A line on stderr.
pub fn remark(text: &str) {
    _ = writeln!(std::io::stderr(), "{}", printable(text));
}
