//! `pyast dump`.

use pyast::{Arena, DumpOptions};
use pyast_parser::Options;

use crate::failure::Result;
use crate::input::{FileArguments, ModeArgument};
use crate::output;

const EXAMPLES: &str = "\
Examples:
  pyast dump app.py                          Show the tree
  echo 'a + 1' | pyast dump -m eval -a       Show an expression, with positions
  pyast dump --format json app.py > app.json Store the tree";

/// Print the syntax tree, as `python -m ast` does
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Dump {
    #[command(flatten)]
    file: FileArguments,
    /// What kind of code the source is
    #[arg(short, long, value_enum, default_value_t)]
    mode: ModeArgument,
    /// Ignore `# type:` comments
    #[arg(long)]
    no_type_comments: bool,
    /// Show the position of each node
    #[arg(short = 'a', long)]
    include_attributes: bool,
    /// The spaces for each level of nesting
    #[arg(short, long, default_value_t = 3, allow_negative_numbers = true)]
    indent: i16,
    /// From 1, show the tree that CPython's code generator gets; from 2, without docstrings
    #[arg(short = 'O', long, value_name = "LEVEL", default_value_t = -1, allow_negative_numbers = true)]
    optimize: i32,
    /// Show empty lists
    #[arg(long)]
    show_empty: bool,
    /// How to print the tree; JSON is one line, and always has every field and position
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Dump {
    pub(crate) fn run(self) -> Result {
        let (input, arena) = (self.file.read()?, Arena::new());
        let options = Options {
            mode: self.mode.into(),
            type_comments: !self.no_type_comments,
            ..input.options()
        };
        let mut tree = input.tree(&arena, &options)?;
        if self.optimize > 0 {
            pyast_optimizer::preprocess(&arena, &mut tree, self.optimize.min(2) as u8);
        }
        let indent = " ".repeat(self.indent.try_into().unwrap_or(0));
        let options = DumpOptions {
            include_attributes: self.include_attributes,
            indent: Some(&indent),
            show_empty: self.show_empty,
            ..output::dump_options(input.version())
        };
        match self.format {
            Format::Text => output::dump(&tree, &options),
            Format::Json => output::json(&tree, input.version()),
        }
    }
}
