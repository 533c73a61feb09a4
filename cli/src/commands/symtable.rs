//! `pyast symtable`.

use pyast::{Arena, ColumnUnit};
use pyast_optimizer::symbols::SymbolTable;

use crate::failure::Result;
use crate::input::FileArguments;
use crate::output;

const EXAMPLES: &str = "\
Examples:
  pyast symtable app.py                  Show each scope, and what it does with each name
  echo 'lambda a: a + b' | pyast symtable";

/// Print the symbol table, as `python -m symtable` does
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Symtable {
    #[command(flatten)]
    file: FileArguments,
}

impl Symtable {
    pub(crate) fn run(self) -> Result {
        let (input, arena) = (self.file.read()?, Arena::new());
        let tree = input.tree(&arena, &input.options())?;
        input.validate(&tree)?;
        let table = SymbolTable::new(&tree, input.version())
            .map_err(|error| input.failure(&error, ColumnUnit::Byte))?;
        output::write(|out| write!(out, "{}", table.listing(&input.name)))
    }
}
