//! The commands, one to a file.

mod check;
mod compile;
mod completions;
mod dis;
mod dump;
mod optimize;
mod symtable;
mod unparse;

use crate::failure::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Dump(dump::Dump),
    Unparse(unparse::Unparse),
    Check(check::Check),
    Optimize(optimize::Optimize),
    Symtable(symtable::Symtable),
    Dis(dis::Dis),
    Compile(Box<compile::Compile>),
    Completions(completions::Completions),
}

impl Command {
    pub(crate) fn run(self) -> Result {
        match self {
            Self::Dump(command) => command.run(),
            Self::Unparse(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Optimize(command) => command.run(),
            Self::Symtable(command) => command.run(),
            Self::Dis(command) => command.run(),
            Self::Compile(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
