//! `cargo xtask bench`: times pyast beside its peers.
//!
//! A benchmark is a file in `src/benchmarks/`, named by a `mod` line there:
//!
//! ```no_run
//! use xtask_bench::{Bench, Benchmark};
//!
//! inventory::submit!(Benchmark { name: "lines", about: "Count lines", run });
//!
//! fn run(bench: &Bench) -> anyhow::Result<()> {
//!     let ours = || bench.sources().iter().map(|text| text.lines().count()).sum::<usize>();
//!     // peers/lines.py holds `def count(source: str) -> object`.
//!     bench.beside_python("lines", "str.count", xtask_harness::PYTHON_3_14, "lines.count", ours)
//! }
//! # fn main() {}
//! ```

mod bench;
mod benchmarks;
mod process;
mod shapes;
mod trees;

use std::env;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, bail, ensure};
pub use bench::Bench;
use clap::{Parser, ValueEnum};

/// A benchmark, which its file registers with `inventory::submit!`.
#[derive(Debug)]
pub struct Benchmark {
    /// The name that selects it on the command line.
    pub name: &'static str,
    /// What it times, in one line.
    pub about: &'static str,
    /// Runs it.
    pub run: fn(&Bench) -> Result<()>,
}

inventory::collect!(Benchmark);

/// The allocator under both sides. It is fixed when a program is linked, so each has a binary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Allocator {
    /// mimalloc, which the `pyast` command uses
    Mimalloc,
    /// The system's allocator
    System,
}

impl Allocator {
    fn name(self) -> &'static str {
        match self {
            Self::Mimalloc => "mimalloc",
            Self::System => "system",
        }
    }
}

/// Times pyast beside its peers: both in turn, on the same files, allocator and build settings.
#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask bench", args_override_self = true)]
struct Options {
    /// The benchmarks to run [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// List the benchmarks
    #[arg(long)]
    list: bool,
    /// A folder or file to run on; may be repeated [default: CPython 3.14's standard library]
    #[arg(long, value_name = "DIR")]
    corpus: Vec<PathBuf>,
    /// Run on one generated file of this shape, in place of a corpus
    #[arg(long, conflicts_with = "corpus")]
    shape: Option<shapes::Shape>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Run on this allocator alone [default: each in turn]
    #[arg(long)]
    allocator: Option<Allocator>,
    /// Take the best of N passes
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..))]
    passes: u32,
    /// Count the process's CPU time in place of elapsed time, which is steadier on a busy machine
    #[arg(long)]
    cpu_time: bool,
}

/// Runs the command in a binary that is linked with `linked`.
pub fn main(linked: Allocator) -> ExitCode {
    match run(&Options::parse(), linked) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn run(options: &Options, linked: Allocator) -> Result<()> {
    let mut benchmarks: Vec<&Benchmark> = inventory::iter::<Benchmark>().collect();
    benchmarks.sort_by_key(|benchmark| benchmark.name);
    let names = &options.names;
    if let Some(name) = names.iter().find(|&name| benchmarks.iter().all(|known| known.name != name))
    {
        bail!("there is no benchmark named {name}; --list shows them");
    }
    benchmarks.retain(|known| names.is_empty() || names.iter().any(|name| name == known.name));
    if options.list {
        benchmarks.iter().for_each(|known| println!("{:<20}{}", known.name, known.about));
        return Ok(());
    }

    for &allocator in Allocator::value_variants() {
        if options.allocator.is_some_and(|only| only != allocator) {
            continue;
        }
        if allocator != linked {
            run_other_binary(allocator)?;
            continue;
        }
        let bench = Bench::new(options, allocator)?;
        for Benchmark { name, run, .. } in &benchmarks {
            run(&bench).with_context(|| format!("cannot run the benchmark {name}"))?;
        }
    }
    Ok(())
}

fn run_other_binary(allocator: Allocator) -> Result<()> {
    let status = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .args(["run", "--release", "--manifest-path", env!("CARGO_MANIFEST_PATH")])
        .args(["--bin", &format!("bench-{}", allocator.name()), "--"])
        .args(env::args_os().skip(1))
        .args(["--allocator", allocator.name()])
        .status()
        .context("cannot start cargo")?;
    ensure!(status.success(), "the run on the {} allocator failed", allocator.name());
    Ok(())
}
