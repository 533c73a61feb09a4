//! `pyast unparse`.

use pyast::Arena;
use pyast_parser::Options;

use crate::failure::Result;
use crate::input::{FileArguments, ModeArgument};
use crate::output;

const EXAMPLES: &str = "\
Examples:
  pyast unparse app.py                 Normalize the layout, and drop the comments
  pyast unparse --from json tree.json  Turn a stored tree into source";

/// Print the source code of a tree, as `ast.unparse` does
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Unparse {
    #[command(flatten)]
    file: FileArguments,
    /// What kind of code the source is
    #[arg(short, long, value_enum, default_value_t)]
    mode: ModeArgument,
    /// Keep `# type:` comments
    #[arg(long)]
    type_comments: bool,
}

impl Unparse {
    pub(crate) fn run(self) -> Result {
        let (input, arena) = (self.file.read()?, Arena::new());
        let options = Options {
            mode: self.mode.into(),
            type_comments: self.type_comments,
            ..input.options()
        };
        output::source(&input.tree(&arena, &options)?, options.feature_version)
    }
}
