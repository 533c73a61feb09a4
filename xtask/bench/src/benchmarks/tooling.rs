//! What a maintainer and a downstream crate wait for: regenerating, and building.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use xtask_harness::{PYTHON_3_14, Python, workspace_root};

use crate::process::{cargo, output};
use crate::{Bench, Benchmark};

inventory::submit!(Benchmark {
    name: "regen",
    about: "cargo xtask regen-ast, beside RustPython's script",
    run: regen
});
inventory::submit!(Benchmark {
    name: "build",
    about: "A clean build of pyast, beside ruff_python_ast",
    run: build
});

fn regen(bench: &Bench) -> Result<()> {
    // The script and its grammar are part of the published crate.
    let scratch = scratch_crate("regen", r#"rustpython-ast = "=0.4.0""#)?;
    let metadata: serde_json::Value =
        serde_json::from_slice(&output(&mut cargo(&scratch, "metadata --format-version 1"))?)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let manifest = packages
        .find(|package| package["name"] == "rustpython-ast")
        .and_then(|package| package["manifest_path"].as_str());
    let script =
        Path::new(manifest.context("rustpython-ast was not fetched")?).with_file_name("asdl_rs.py");
    let python = Python::find(PYTHON_3_14)?;

    // With `--check` all the code is generated and compared, as in a run that changes nothing.
    let ours = || output(&mut cargo(workspace_root(), "xtask regen-ast --check"));
    bench.beside_commands(
        "regen",
        "RustPython's asdl_rs.py and rustfmt",
        7,
        || Ok(()),
        ours,
        || {
            let mut generate = python.command();
            generate.arg("-B").arg(&script).arg(script.with_file_name("Python.asdl"));
            output(generate.args("-A . -P . -O . -M module.rs".split(' ')).current_dir(&scratch))?;
            let paths = fs::read_dir(&scratch)?.flatten().map(|entry| entry.path());
            let written =
                paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs"));
            output(Command::new("rustfmt").args(["--edition", "2021"]).args(written))
        },
    )
}

fn build(bench: &Bench) -> Result<()> {
    let ours =
        scratch_crate("ours", &format!("pyast = {{ path = {:?} }}", workspace_root().join("ast")))?;
    let theirs = scratch_crate("theirs", r#"ruff_python_ast = "=0.0.10""#)?;
    let clean_build = |folder: &Path| {
        output(&mut cargo(folder, "clean --target-dir target"))?;
        output(&mut cargo(folder, "build --target-dir target"))
    };
    bench.beside_commands(
        "build",
        "ruff_python_ast",
        1,
        || Ok(()),
        || clean_build(&ours),
        || clean_build(&theirs),
    )
}

/// An empty crate with one dependency, which is fetched.
fn scratch_crate(name: &str, dependency: &str) -> Result<PathBuf> {
    let folder = workspace_root().join("target/bench-tooling").join(name);
    fs::create_dir_all(folder.join("src"))?;
    fs::write(folder.join("src/lib.rs"), "")?;
    let manifest = format!(
        "[package]\nname = \"{name}\"\nedition = \"2024\"\n[workspace]\n[dependencies]\n{dependency}\n"
    );
    fs::write(folder.join("Cargo.toml"), manifest)?;
    // An empty configuration keeps ours from applying to the peer's code.
    fs::write(folder.join("rustfmt.toml"), "")?;
    fs::copy(workspace_root().join("Cargo.lock"), folder.join("Cargo.lock"))?;
    output(&mut cargo(&folder, "fetch"))?;
    Ok(folder)
}
