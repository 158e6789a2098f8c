use crate::{Cli, Ending, output};
use clap::CommandFactory;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairdraw completions bash > ~/.local/share/bash-completion/completions/fairdraw")]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Ending {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "fairdraw", &mut script);
        output::print(&String::from_utf8(script)?)?;
        Ok(true)
    }
}
