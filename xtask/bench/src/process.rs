//! Running other programs.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use xtask_harness::workspace_root;

pub(crate) fn cargo(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args(arguments.split(' ')).current_dir(folder);
    command
}

/// What a command prints, if it succeeds.
pub(crate) fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(
        output.status.success(),
        "{command:?} failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(output.stdout)
}

/// Builds `pyast`, and returns its path.
pub(crate) fn build_command() -> Result<PathBuf> {
    let target = workspace_root().join("target");
    output(
        cargo(workspace_root(), "build --release --package pyast-cli --target-dir").arg(&target),
    )?;
    Ok(target.join("release/pyast"))
}

pub(crate) fn module_path(folder: &Path, index: usize) -> PathBuf {
    folder.join(format!("module{index}.py"))
}

/// Makes `folder` hold a file for each source, and nothing else.
pub(crate) fn write_modules<'s>(
    folder: &Path,
    sources: impl IntoIterator<Item = &'s String>,
) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir_all(folder)?;
    for (index, source) in sources.into_iter().enumerate() {
        // The text is decoded already, so a coding line must not count.
        fs::write(module_path(folder, index), format!("#\n#\n{source}"))?;
    }
    Ok(())
}
