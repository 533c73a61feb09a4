//! The `pyast` command: arguments, files, threads and rendering, with no language logic.

mod commands;
mod failure;
mod input;
mod output;
mod paths;
mod render;

use std::process::ExitCode;

use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const EXAMPLES: &str = "\
Examples:
  pyast dump app.py                    Show the tree, as `python -m ast` does
  pyast check src                      Report the errors and warnings of every file in a folder
  pyast optimize --explain app.py      Fold constants, and say what was done
  pyast compile src                    Write .pyc files, as `python -m compileall` does
  pyast dump --help                    Show a command's options and examples

Exit status: 0 on success, 1 if the input has errors, 2 on wrong usage or an I/O failure.";

/// CPython's syntax tree, errors and bytecode, without CPython.
#[derive(Parser)]
#[command(name = "pyast", version, after_help = EXAMPLES)]
#[command(args_override_self = true, infer_long_args = true)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    match Arguments::parse().command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report().into(),
    }
}
