//! The ways in which a command ends badly, and their exit statuses.

use std::io;
use std::path::Path;
use std::process::ExitCode;

use crate::{output, render};

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

/// An exit status. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Success = 0,
    /// The input has errors.
    Invalid = 1,
    /// The usage is wrong, or I/O failed.
    Trouble = 2,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

/// What ends a command early, or the work on one of its files.
#[derive(Debug)]
pub(crate) struct Failure {
    pub(crate) status: Status,
    /// The rendered text for standard error. It is empty if there is nothing more to say.
    pub(crate) message: String,
}

impl Failure {
    pub(crate) fn quiet(status: Status) -> Self {
        Self { status, message: String::new() }
    }

    /// Wrong usage, or a failure that has no single path.
    pub(crate) fn trouble(message: &str) -> Self {
        Self { status: Status::Trouble, message: render::error(message) }
    }

    /// A failure to `verb` a file, such as "read".
    pub(crate) fn io(verb: &str, path: &Path, error: &io::Error) -> Self {
        Self::trouble(&format!("cannot {verb} {}: {error}", path.display()))
    }

    pub(crate) fn report(self) -> Status {
        output::to_stderr(&self.message);
        self.status
    }
}
