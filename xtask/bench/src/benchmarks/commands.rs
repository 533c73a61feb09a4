//! The `pyast` command, as a whole process.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use xtask_harness::{PYTHON_3_14, Python, workspace_root};

use crate::process::{cargo, output};
use crate::{Bench, Benchmark};

inventory::submit!(Benchmark {
    name: "commands",
    about: "The pyast command, beside python -m",
    run
});

fn run(bench: &Bench) -> Result<()> {
    let folder = workspace_root().join("target/bench-commands");
    let (pyast, python) = (build()?, Python::find(PYTHON_3_14)?);
    let compare = |name: &str, ours: &str, theirs: &str, path: &Path| {
        let run = |mut command: Command, arguments: &str| {
            output(command.args(arguments.split(' ')).arg(path))
        };
        let peer = format!("CPython {} -m {theirs}", python.release);
        bench.beside_commands(
            name,
            &peer,
            20,
            || run(Command::new(&pyast), ours),
            || run(python.command(), &format!("-m {theirs}")),
        )
    };

    let small = workspace_root().join("examples/fold_me.py");
    for (ours, theirs) in [("dump", "ast"), ("symtable", "symtable"), ("dis", "dis")] {
        compare(&format!("{ours}-small"), ours, theirs, &small)?;
    }

    fs::create_dir_all(&folder)?;
    for (index, source) in bench.sources().iter().enumerate() {
        // The text is decoded already, so a coding line must not count.
        fs::write(folder.join(format!("module{index}.py")), format!("#\n#\n{source}"))?;
    }
    compare("compile-j1", "compile -qf -j 1", "compileall -qf -j 1", &folder)?;
    compare("compile-j2", "compile -qf -j 2", "compileall -qf -j 2", &folder)?;
    compare("compile-full", "compile -qf -j 1 --preset full", "compileall -qf -j 1", &folder)?;
    compare("compile-cached", "compile -q -j 1", "compileall -q -j 1", &folder)?;
    Ok(fs::remove_dir_all(&folder)?)
}

fn build() -> Result<PathBuf> {
    let target = workspace_root().join("target");
    output(
        cargo(workspace_root(), "build --release --package pyast-cli --target-dir").arg(&target),
    )?;
    Ok(target.join("release/pyast"))
}
