//! The `asdl-gen` command.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use asdl_codegen::{Error, Generator};
use clap::Parser;

const EXAMPLES: &str = "\
Examples:
  asdl-gen Python.asdl --out python-ast --default expr_context=Load
  asdl-gen std-types.asdl ir.asdl --out ir --type location=u32 --type label=String";

/// Writes a Rust crate with the syntax tree of an ASDL grammar.
#[derive(Parser)]
#[command(name = "asdl-gen", version, after_help = EXAMPLES)]
struct Arguments {
    /// The files of the grammar, whose modules may import each other
    #[arg(required = true, value_name = "GRAMMAR")]
    grammars: Vec<PathBuf>,
    /// The folder of the crate
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The Rust type of one of the grammar's own primitives
    #[arg(long = "type", value_name = "NAME=RUST_TYPE", value_parser = pair)]
    primitives: Vec<(String, String)>,
    /// What builders and the JSON reader put in a field of TYPE that is left out
    #[arg(long = "default", value_name = "TYPE=CONSTRUCTOR", value_parser = pair)]
    defaults: Vec<(String, String)>,
    /// The type of a whole tree [default: the first type of the last module]
    #[arg(long, value_name = "TYPE")]
    root: Option<String>,
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected a name, `=` and a value")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(report) => {
            // The crate is written, so a closed pipe is no failure.
            _ = io::stdout().write_all(report.as_bytes());
            ExitCode::SUCCESS
        }
        Err(error) => {
            _ = writeln!(io::stderr(), "{error}");
            ExitCode::from(error.exit_status())
        }
    }
}

fn run(arguments: Arguments) -> Result<String, Error> {
    let mut generator = arguments.grammars.into_iter().fold(Generator::new(), Generator::file);
    generator = arguments.root.into_iter().fold(generator, Generator::root);
    for (name, rust_type) in arguments.primitives {
        generator = generator.primitive(name, rust_type);
    }
    for (name, constructor) in arguments.defaults {
        generator = generator.default_constructor(name, constructor);
    }
    let update = generator.generate()?.as_crate(&arguments.out)?;
    update.apply()?;
    let mut lines = update.grammar_changes().to_vec();
    lines.extend(
        update.kept_files().iter().map(|path| format!("kept {path:?}, which is not generated")),
    );
    lines.push(format!("updated {} files in {:?}\n", update.stale_files().count(), arguments.out));
    Ok(lines.join("\n"))
}
