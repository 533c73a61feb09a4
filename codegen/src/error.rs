//! Why nothing was generated.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// Why the generator failed. Its `Debug` is its message, which is what a `build.rs` prints.
#[non_exhaustive]
pub enum Error {
    /// The grammar has mistakes. The text shows each with its file, line and snippet.
    Grammar(String),
    /// A setting does not fit the grammar, or is not well formed.
    Setting(String),
    /// A file could not be read or written.
    Io {
        /// The file.
        path: PathBuf,
        /// The cause.
        source: io::Error,
    },
}

impl Error {
    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Io { path: path.to_owned(), source }
    }

    /// The exit status for a command: 1 for a mistake in the grammar, else 2.
    pub fn exit_status(&self) -> u8 {
        if matches!(self, Self::Grammar(_)) { 1 } else { 2 }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Grammar(report) => formatter.write_str(report),
            Self::Setting(message) => write!(formatter, "error: {message}"),
            Self::Io { path, source } => write!(formatter, "error: {path:?}: {source}"),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}
