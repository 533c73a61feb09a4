//! Why a tree does not compile.

use std::fmt;

use pyast::{Class, Diagnostic};
use pyast_optimizer::{Rejected, flow};

/// Why a tree does not compile.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// CPython would refuse it too.
    Rejected(Rejected),
    /// It uses syntax that 3.14's bytecode cannot express, or passes a limit.
    Unsupported(Diagnostic),
    /// Its code uses the stack inconsistently, as only that of a built tree can.
    Flow(flow::Error),
}

impl Error {
    /// Every error and warning.
    pub fn into_diagnostics(self) -> Vec<Diagnostic> {
        match self {
            Self::Rejected(rejected) => rejected.into_diagnostics(),
            Self::Unsupported(diagnostic) => vec![diagnostic],
            Self::Flow(error) => {
                let message = match error {
                    flow::Error::InconsistentStack { .. } => {
                        "Invalid CFG, inconsistent stackdepth".into()
                    }
                    flow::Error::StackUnderflow => "Invalid CFG, stack underflow".into(),
                    other => other.to_string(),
                };
                vec![Diagnostic::new(Class::ValueError, message)]
            }
        }
    }
}

impl From<Rejected> for Error {
    fn from(rejected: Rejected) -> Self {
        Self::Rejected(rejected)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rejected(rejected) => rejected.fmt(formatter),
            Self::Unsupported(diagnostic) => diagnostic.fmt(formatter),
            Self::Flow(error) => error.fmt(formatter),
        }
    }
}

impl std::error::Error for Error {}
