//! One file for each command.

mod analyze;
mod ask;
mod audit;
mod check;
mod compare;
mod completions;
mod convert;
mod counters;
mod draw;
mod fit;
mod identify;
mod odds;
mod play;
mod presets;
mod schema;
mod show;
mod simulate;
mod spawn;
mod tune;

#[derive(clap::Subcommand)]
pub enum Command {
    Draw(draw::Draw),
    Analyze(analyze::Analyze),
    Ask(ask::Ask),
    Simulate(simulate::Simulate),
    Compare(compare::Compare),
    Check(check::Check),
    Tune(tune::Tune),
    Odds(odds::Odds),
    Audit(audit::Audit),
    Identify(identify::Identify),
    Fit(fit::Fit),
    Spawn(spawn::Spawn),
    Play(play::Play),
    Counters(counters::Counters),
    Convert(convert::Convert),
    Presets(presets::Presets),
    Show(show::Show),
    Schema(schema::Schema),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> crate::Ending {
        match self {
            Self::Draw(command) => command.run(),
            Self::Analyze(command) => command.run(),
            Self::Ask(command) => command.run(),
            Self::Simulate(command) => command.run(),
            Self::Compare(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Tune(command) => command.run(),
            Self::Odds(command) => command.run(),
            Self::Audit(command) => command.run(),
            Self::Identify(command) => command.run(),
            Self::Fit(command) => command.run(),
            Self::Spawn(command) => command.run(),
            Self::Play(command) => command.run(),
            Self::Counters(command) => command.run(),
            Self::Convert(command) => command.run(),
            Self::Presets(command) => command.run(),
            Self::Show(command) => command.run(),
            Self::Schema(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
