//! `pyast dis`.

use pyast::{Arena, ColumnUnit};
use pyast_compiler::{Options, Stage};

use crate::failure::Result;
use crate::input::{FileArguments, ModeArgument};
use crate::output;

const EXAMPLES: &str = "\
Examples:
  pyast dis app.py                               Show the bytecode, as `python -m dis` does
  pyast dis --unoptimized app.py                 Show the instructions before the flow-graph passes
  pyast dis --format dot app.py | dot -Tsvg      Draw the flow graph with Graphviz";

/// Print CPython 3.14's bytecode, as `python -m dis` does
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Dis {
    #[command(flatten)]
    file: FileArguments,
    /// What kind of code the source is
    #[arg(short, long, value_enum, default_value_t)]
    mode: ModeArgument,
    /// Show the instructions before the flow-graph passes
    #[arg(long)]
    unoptimized: bool,
    /// A listing, or a picture of the flow graph for Graphviz
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// As Python's -O: 1 drops assertions, and 2 docstrings too
    #[arg(short = 'O', value_name = "LEVEL", default_value_t = 0, value_parser = clap::value_parser!(u8).range(..=2))]
    level: u8,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Dot,
}

impl Dis {
    pub(crate) fn run(self) -> Result {
        let (input, arena) = (self.file.read()?, Arena::new());
        let mut tree = input
            .tree(&arena, &pyast_parser::Options { mode: self.mode.into(), ..input.options() })?;
        let options = Options { level: self.level, version: input.version(), ..Options::default() };
        let stage = if self.unoptimized { Stage::Lowered } else { Stage::Optimized };
        let graphs = pyast_compiler::graphs(&arena, &mut tree, &options, stage)
            .map_err(|error| input.rejection(error.into_diagnostics()))?;
        input.warn(&graphs.program.warnings, ColumnUnit::Byte);
        output::write(|out| match (self.format, stage) {
            (Format::Dot, _) => write!(out, "{}", graphs.dot(&input.name)),
            (Format::Text, Stage::Lowered) => write!(out, "{}", graphs.listing(&input.name)),
            (Format::Text, Stage::Optimized) => {
                write!(out, "{}", graphs.program.listing(&input.name))
            }
        })
    }
}
