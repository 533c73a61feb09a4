//! `cargo xtask conformance`: compares pyast with real CPython and prints the counts.

mod checks;

use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::Parser;
use xtask_conformance::{Check, Options, Run};

/// Compares pyast with real CPython and prints the counts.
///
/// Each CPython is found on PATH, or through PYAST_PYTHON_3_14 and the like. Its answers are kept in
/// the folder PYAST_CONFORMANCE_CACHE, or else under target/.
#[derive(Parser)]
#[command(bin_name = "cargo xtask conformance")]
struct Arguments {
    /// The checks to run [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// List the checks
    #[arg(long)]
    list: bool,
    #[command(flatten)]
    options: Options,
}

fn main() -> ExitCode {
    run(Arguments::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

fn run(Arguments { names, list, options }: Arguments) -> Result<ExitCode> {
    let mut checks: Vec<&Check> = inventory::iter::<Check>().collect();
    checks.sort_by_key(|check| check.name);
    if let Some(name) = names.iter().find(|&name| checks.iter().all(|check| check.name != name)) {
        bail!("there is no check named {name}; --list shows them");
    }
    checks.retain(|check| names.is_empty() || names.iter().any(|name| name == check.name));
    if list {
        checks.iter().for_each(|check| println!("{:<20}{}", check.name, check.about));
        return Ok(ExitCode::SUCCESS);
    }

    let run = Run::new(options);
    let mut failed = Vec::new();
    for check in checks {
        if !run.passes(check)? {
            failed.push(check.name);
        }
    }
    if failed.is_empty() {
        return Ok(ExitCode::SUCCESS);
    }
    println!("failed: {}", failed.join(", "));
    Ok(ExitCode::FAILURE)
}
