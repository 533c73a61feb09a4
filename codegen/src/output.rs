//! Generated files, and how they reach the disk.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::Error;
use crate::emit::{MARKER, outline, package};

/// The code for a grammar, not yet written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    pub(crate) grammar_name: String,
    pub(crate) files: BTreeMap<String, String>,
}

/// What it takes to bring a folder up to date. Nothing is written until [`Update::apply`].
#[derive(Debug, Default)]
#[must_use]
pub struct Update {
    writes: Vec<(PathBuf, String)>,
    removals: Vec<PathBuf>,
    kept: Vec<PathBuf>,
    changes: Vec<String>,
}

impl Output {
    /// Each file of the module: its path within the module's folder, and its text.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|(path, text)| (path.as_str(), text.as_str()))
    }

    /// Compares the module with what `folder` holds. Its root is `mod.rs`.
    ///
    /// # Errors
    ///
    /// If something in the folder cannot be read.
    pub fn as_module(&self, folder: impl AsRef<Path>) -> Result<Update, Error> {
        let folder = folder.as_ref();
        let mut update = Update::default();
        for (path, text) in self.files() {
            let target = folder.join(path);
            let old = read(&target)?;
            if let (outline::FILE, Some(old)) = (path, &old) {
                update.changes = outline::changes(old, text);
            }
            if old.as_deref() != Some(text) {
                update.writes.push((target, text.to_owned()));
            }
        }
        for subfolder in ["", "stored"] {
            for entry in fs::read_dir(folder.join(subfolder)).into_iter().flatten().flatten() {
                let is_current = self.files.keys().any(|path| folder.join(path) == entry.path());
                if !is_current
                    && entry.path().is_file()
                    && read(&entry.path())?.is_some_and(|text| is_ours(&text))
                {
                    update.removals.push(entry.path());
                }
            }
        }
        update.removals.sort();
        Ok(update)
    }

    /// Compares a whole crate with what `folder` holds. A `Cargo.toml` or `src/lib.rs` that the
    /// generator did not write is kept.
    ///
    /// # Errors
    ///
    /// If something in the folder cannot be read.
    pub fn as_crate(&self, folder: impl AsRef<Path>) -> Result<Update, Error> {
        let mut update = self.as_module(folder.as_ref().join("src/generated"))?;
        for (path, text) in package::files(&self.grammar_name) {
            let target = folder.as_ref().join(path);
            match read(&target)? {
                Some(old) if old == text => {}
                Some(old) if !is_ours(&old) => update.kept.push(target),
                _ => update.writes.push((target, text)),
            }
        }
        Ok(update)
    }
}

impl Update {
    /// The files that would be written or removed.
    pub fn stale_files(&self) -> impl Iterator<Item = &Path> {
        self.writes.iter().map(|(path, _)| path).chain(&self.removals).map(PathBuf::as_path)
    }

    /// The user's own files that stand where the generator would write.
    pub fn kept_files(&self) -> &[PathBuf] {
        &self.kept
    }

    /// The kinds and fields that the grammar has added, removed or retyped, a line each.
    pub fn grammar_changes(&self) -> &[String] {
        &self.changes
    }

    /// Writes the files that differ, and removes those that are no longer generated.
    ///
    /// # Errors
    ///
    /// If a file cannot be written. All are written in full before the first takes its place.
    pub fn apply(&self) -> Result<(), Error> {
        let staged =
            self.writes.iter().map(|(path, text)| stage(path, text).map_err(Error::io(path)));
        for (file, (path, _)) in
            staged.collect::<Result<Vec<_>, _>>()?.into_iter().zip(&self.writes)
        {
            file.persist(path).map_err(|failure| Error::io(path)(failure.error))?;
        }
        self.removals.iter().try_for_each(|path| fs::remove_file(path).map_err(Error::io(path)))
    }
}

fn is_ours(text: &str) -> bool {
    text.lines().next().is_some_and(|line| line.contains(MARKER))
}

fn read(path: &Path) -> Result<Option<String>, Error> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(String::from_utf8_lossy(&bytes).into_owned())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Error::io(path)(error)),
    }
}

/// Writes `text` to a new file beside `path`, with the permissions of any new file.
fn stage(path: &Path, text: &str) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(text.as_bytes())?;
    Ok(file)
}
