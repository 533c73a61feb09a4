//! CPython's answers, kept on disk between runs.
//!
//! Each reference function has a folder. Runs only ever add whole files to it, so any number of them
//! can share it.

use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
pub(crate) use xxhash_rust::xxh3::xxh3_128 as digest;

const EXTENSION: &str = "answers";

/// An answer as it is kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Stored {
    Skipped(String),
    Text(String),
    Digest(u128),
}

impl Stored {
    /// Whether the answer was `text`.
    pub(crate) fn is(&self, text: &str) -> bool {
        match self {
            Self::Skipped(_) => false,
            Self::Text(stored) => stored == text,
            Self::Digest(stored) => *stored == digest(text.as_bytes()),
        }
    }
}

/// Answers, by the digests of their inputs.
pub(crate) type Entries = HashMap<u128, Stored>;

#[derive(Debug)]
pub(crate) struct Cache {
    folder: PathBuf,
}

impl Cache {
    pub(crate) fn named(name: &str) -> Self {
        let default = || xtask_harness::workspace_root().join("target/conformance");
        let root = env::var_os("PYAST_CONFORMANCE_CACHE").map_or_else(default, PathBuf::from);
        Self { folder: root.join(name) }
    }

    /// Reads what can be read: whatever is lost is asked again.
    pub(crate) fn load(&self) -> Entries {
        let paths =
            fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|file| file.path());
        let paths = paths.filter(|path| path.extension().is_some_and(|found| found == EXTENSION));
        let read = |path| postcard::from_bytes::<Entries>(&fs::read(path).ok()?).ok();
        paths.filter_map(read).flatten().collect()
    }

    pub(crate) fn add(&self, entries: &Entries) -> Result<()> {
        let write = || -> Result<()> {
            let bytes = postcard::to_stdvec(entries)?;
            fs::create_dir_all(&self.folder)?;
            let mut file = NamedTempFile::new_in(&self.folder)?;
            file.write_all(&bytes)?;
            file.persist(self.folder.join(format!("{:032x}.{EXTENSION}", digest(&bytes))))?;
            Ok(())
        };
        write().with_context(|| format!("cannot write to {}", self.folder.display()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merges_what_runs_add_and_ignores_damage() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache { folder: root.path().join("function") };
        assert_eq!(cache.load(), Entries::new());
        let entries = [(1, Stored::Text("one".into())), (2, Stored::Digest(2))];
        entries.iter().for_each(|entry| cache.add(&[entry.clone()].into()).unwrap());
        fs::write(cache.folder.join("damaged.answers"), [9, 9]).unwrap();
        assert_eq!(cache.load(), entries.into());
    }
}
