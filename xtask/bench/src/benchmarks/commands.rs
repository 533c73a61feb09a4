//! The `pyast` command, as a whole process.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use xtask_harness::{PYTHON_3_14, Python, workspace_root};

use crate::process::{build_command, module_path, output, write_modules};
use crate::{Bench, Benchmark};

inventory::submit!(Benchmark {
    name: "commands",
    about: "The pyast command, beside python -m",
    run
});

fn run(bench: &Bench) -> Result<()> {
    if !bench.runs_commands() {
        return Ok(());
    }
    let folder = workspace_root().join("target/bench-commands");
    let (pyast, python) = (build_command()?, Python::find(PYTHON_3_14)?);
    let compare =
        |name: &str, ours: &str, theirs: &str, path: &Path, prepare: &dyn Fn() -> Result<()>| {
            let run = |mut command: Command, arguments: &str| {
                output(command.args(arguments.split(' ')).arg(path))
            };
            let peer = format!("CPython {} -m {theirs}", python.release);
            bench.beside_commands(
                name,
                &peer,
                20,
                prepare,
                || run(Command::new(&pyast), ours),
                || run(python.command(), &format!("-m {theirs}")),
            )
        };
    let (keep, cache) = (|| Ok(()), folder.join("__pycache__"));
    let forget = || Ok(if cache.exists() { fs::remove_dir_all(&cache) } else { Ok(()) }?);

    write_modules(&folder, bench.sources())?;
    let small = workspace_root().join("examples/fold_me.py");
    let largest = (0..).zip(bench.sources()).max_by_key(|(_, source)| source.len());
    let large = module_path(&folder, largest.map_or(0, |(index, _)| index));
    for (ours, theirs) in [("dump", "ast"), ("symtable", "symtable"), ("dis", "dis")] {
        compare(&format!("{ours}-small"), ours, theirs, &small, &keep)?;
        compare(&format!("{ours}-large"), ours, theirs, &large, &keep)?;
    }
    for jobs in 1..=2 {
        let [ours, theirs] = ["compile", "compileall"].map(|it| format!("{it} -qf -j {jobs}"));
        compare(&format!("compile-j{jobs}"), &ours, &theirs, &folder, &forget)?;
        compare(&format!("recompile-j{jobs}"), &ours, &theirs, &folder, &keep)?;
    }
    compare(
        "compile-full",
        "compile -qf -j 1 --preset full",
        "compileall -qf -j 1",
        &folder,
        &forget,
    )?;
    compare("compile-cached", "compile -q -j 1", "compileall -q -j 1", &folder, &keep)?;
    Ok(fs::remove_dir_all(&folder)?)
}
