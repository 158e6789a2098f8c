//! One file for each command.

macro_rules! commands {
    ($($module:ident::$name:ident),*) => {
        $(mod $module;)*

        #[derive(clap::Subcommand)]
        pub enum Command {
            $($name($module::$name)),*
        }

        impl Command {
            pub fn run(self) -> crate::Outcome {
                match self {
                    $(Self::$name(command) => command.run()),*
                }
            }
        }
    };
}

commands!(
    draw::Draw,
    analyze::Analyze,
    ask::Ask,
    simulate::Simulate,
    compare::Compare,
    check::Check,
    tune::Tune,
    odds::Odds,
    audit::Audit,
    identify::Identify,
    fit::Fit,
    spawn::Spawn,
    play::Play,
    counters::Counters,
    convert::Convert,
    presets::Presets,
    show::Show,
    schema::Schema,
    completions::Completions
);
