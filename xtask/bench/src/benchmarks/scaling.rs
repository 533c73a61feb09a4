//! How the command's time and memory grow at ten times the input, in one file and in many.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use xtask_harness::workspace_root;

use crate::process::{build_command, module_path, write_modules};
use crate::shapes::Shape;
use crate::{Bench, Benchmark};

inventory::submit!(Benchmark {
    name: "scaling",
    about: "Each command at ten times the input",
    run
});

const FACTOR: usize = 10;
const ON_FOLDERS: [&str; 2] = ["check", "compile -qf"];
const ON_FILES: [&str; 6] =
    ["dump", "dump --format json", "unparse", "optimize", "symtable", "dis"];

fn run(bench: &Bench) -> Result<()> {
    if !bench.runs_commands() {
        return Ok(());
    }
    let (pyast, root) = (build_command()?, workspace_root().join("target/bench-scaling"));
    let folders = [root.join("once"), root.join("tenfold")];
    let compare = |input: &str, command: &str, paths: &[&Path; 2]| -> Result<()> {
        let [once, tenfold] = paths.map(|path| measure(bench, &pyast, command, path));
        let ((ms, megabytes), (more_ms, more_megabytes)) = (once?, tenfold?);
        let (time, memory) = (more_ms / ms, more_megabytes / megabytes);
        bench.note("scaling", &format!(
            "{input:<10} {command:<19}{more_ms:>7.0} ms {time:>5.1}x {more_megabytes:>6.0} MB {memory:>5.1}x"
        ));
        Ok(())
    };

    for (folder, copies) in folders.iter().zip([1, FACTOR]) {
        write_modules(folder, (0..copies).flat_map(|_| bench.sources()))?;
    }
    for command in ON_FOLDERS {
        compare("corpus", command, &[&folders[0], &folders[1]])?;
    }
    for shape in Shape::value_variants() {
        for (folder, items) in folders.iter().zip([Shape::ITEMS, FACTOR * Shape::ITEMS]) {
            write_modules(folder, [&shape.source(items)])?;
        }
        let files = folders.each_ref().map(|folder| module_path(folder, 0));
        for command in ON_FOLDERS.into_iter().chain(ON_FILES) {
            compare(&shape.name(), command, &[&files[0], &files[1]])?;
        }
    }
    Ok(fs::remove_dir_all(&root)?)
}

/// The best time in milliseconds, and the peak of resident memory in megabytes.
fn measure(bench: &Bench, pyast: &Path, command: &str, path: &Path) -> Result<(f64, f64)> {
    // A child of this process would start with this one's peak.
    let mut timed = Command::new("time");
    timed.args(["--format", "%M"]).arg(pyast).args(command.split(' ')).arg(path);
    timed.stdout(Stdio::null());
    let mut outcome = None;
    let time = bench.best_time(|| outcome = Some(timed.output()));
    let output = outcome.context("no pass has run")?.context("cannot start GNU time")?;
    let report = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{timed:?} failed: {report}");
    let kilobytes: f64 = report.lines().next_back().unwrap_or_default().parse()?;
    Ok((time.as_secs_f64() * 1e3, kilobytes / 1e3))
}
