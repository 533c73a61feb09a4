//! Maintainer tasks, run as `cargo xtask TASK`.
//!
//! This crate depends on the generator alone, so that it builds while the generated code is
//! missing or broken. The tasks that need the product are packages of their own.

mod regen;

use std::env;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};

const USAGE: &str = "\
Usage: cargo xtask TASK

  regen-ast [--check]                    Regenerate ast/src/generated from asdl/Python.asdl
  regen-opcodes [--check]                Regenerate the opcode table from CPython 3.14
  conformance [NAME] [--corpus DIR]      Compare with CPython and print the counts
  bench [NAME] [--corpus DIR] [--json]   Time pyast beside its peers";

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let outcome = match arguments.as_slice() {
        ["regen-ast"] => Ok(regen::run(false)),
        ["regen-ast", "--check"] => Ok(regen::run(true)),
        ["regen-opcodes", rest @ ..] => run_package("xtask-opcodes", "dev", rest),
        ["conformance", rest @ ..] => run_package("xtask-conformance", "quick", rest),
        ["bench", rest @ ..] => run_package("xtask-bench", "release", rest),
        ["--help" | "-h" | "help"] => {
            println!("{USAGE}");
            Ok(ExitCode::SUCCESS)
        }
        _ => {
            eprintln!("{USAGE}");
            Ok(ExitCode::from(2))
        }
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

fn workspace_root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask)
}

fn run_package(package: &str, profile: &str, arguments: &[&str]) -> Result<ExitCode> {
    let status = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .args(["run", "--package", package, "--profile", profile])
        .arg("--manifest-path")
        .arg(workspace_root().join("Cargo.toml"))
        .arg("--")
        .args(arguments)
        .status()
        .context("cannot start cargo")?;
    Ok(ExitCode::from(status.code().map_or(2, |code| code as u8)))
}
