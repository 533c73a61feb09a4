//! `pyast optimize`.

use pyast::{Arena, ColumnUnit};
use pyast_optimizer::Options;

use crate::failure::Result;
use crate::input::FileArguments;
use crate::{output, render};

const EXAMPLES: &str = "\
Examples:
  pyast optimize app.py                                 Print the optimized source
  pyast optimize -O 2 --explain app.py                  Drop asserts and docstrings, and list the changes
  pyast optimize --preset cpython --format text app.py  Show the tree as CPython 3.13 folds it";

/// Fold constants and remove dead code
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Optimize {
    #[command(flatten)]
    file: FileArguments,
    /// The rules to apply
    #[arg(long, value_enum, default_value_t = Preset::Full)]
    preset: Preset,
    /// Optimize for that many of Python's -O flags [default: 0 for cpython; for full, any number]
    #[arg(short = 'O', value_name = "LEVEL", value_parser = clap::value_parser!(u8).range(0..=2))]
    level: Option<u8>,
    /// Trust that no other module rebinds `range`
    #[arg(long)]
    assume_builtins: bool,
    /// List each rewrite, and each constant expression left alone, on standard error
    #[arg(long)]
    explain: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Source)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Preset {
    /// Every rule, where the program's behaviour stays the same
    Full,
    /// What CPython 3.13 does to the tree
    Cpython,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Python source
    Source,
    /// The tree, as `dump` prints it
    Text,
    /// The tree, as `dump --format json` prints it
    Json,
}

impl Optimize {
    pub(crate) fn run(self) -> Result {
        let (input, arena) = (self.file.read()?, Arena::new());
        let mut tree = input.tree(&arena, &input.options())?;
        let preset = match self.preset {
            Preset::Full => Options::full(),
            Preset::Cpython => Options::cpython(),
        };
        let options = Options {
            level: self.level.or(preset.level),
            assume_builtins: self.assume_builtins,
            explain: self.explain,
            ..preset
        };
        // An error in dead code would go with it.

        let checked = input.check(&tree, options.level.unwrap_or(0));
        let checked = checked.map_err(|rejected| input.rejection(rejected.into_diagnostics()))?;
        input.warn(&checked.warnings, ColumnUnit::Byte);
        let report = pyast_optimizer::optimize(&arena, &mut tree, &options).to_string();
        let line = |entry| render::escape_controls(&format!("{}:{entry}", input.name)) + "\n";
        output::to_stderr(&report.lines().map(line).collect::<String>());
        match self.format {
            Format::Source => output::source(&tree, input.version()),
            Format::Text => output::dump(&tree, &output::dump_options(input.version())),
            Format::Json => output::json(&tree, input.version()),
        }
    }
}
