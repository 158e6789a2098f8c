//! The `fairdraw` command.

mod arguments;
mod commands;
mod files;
mod jobs;
mod output;
mod progress;

use clap::Parser;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

/// Controlled randomness for games: play it, analyse it exactly, tune it, audit it.
///
/// A SPEC is a TOML or JSON file, a sheet (CSV, TSV, xlsx, xls, ods), a preset's name, dice such
/// as 4d6kh3, or a chance such as 1/512.
#[derive(Parser)]
#[command(name = "fairdraw", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

const EXAMPLES: &str = "\
Examples:
  fairdraw analyze gameboy --order 2
  fairdraw ask 7-bag 'max(drought(I))'
  fairdraw draw loot.toml -n 10 --seed 42
  fairdraw audit nes games.csv --by game

Exit status: 0 fine; 1 the answer is no; 2 bad input.";

/// Whether a command's answer is yes, or why it has none.
type Ending = Result<bool, Box<dyn std::error::Error>>;

/// A quarter of the time of a big report goes on allocation with the system's own.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(yes) => ExitCode::from(u8::from(!yes)),
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|e: &std::io::Error| e.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            _ = writeln!(anstream::stderr(), "\x1b[1;31merror\x1b[0m: {error}");
            ExitCode::from(2)
        }
    }
}
