//! `pyast completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::failure::Result;
use crate::{Arguments, output};

const EXAMPLES: &str = "\
Examples:
  source <(pyast completions bash)
  pyast completions fish > ~/.config/fish/completions/pyast.fish";

/// Print a script that completes pyast's commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Completions {
    /// The shell to write the script for
    shell: Shell,
}

impl Completions {
    pub(crate) fn run(self) -> Result {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "pyast", &mut script);
        output::write(|out| out.write_all(&script))
    }
}
