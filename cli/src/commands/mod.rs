//! The commands, one to a file.

mod completions;
mod dump;
mod optimize;
mod unparse;

use crate::failure::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Dump(dump::Dump),
    Unparse(unparse::Unparse),
    Optimize(optimize::Optimize),
    Completions(completions::Completions),
}

impl Command {
    pub(crate) fn run(self) -> Result {
        match self {
            Self::Dump(command) => command.run(),
            Self::Unparse(command) => command.run(),
            Self::Optimize(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
