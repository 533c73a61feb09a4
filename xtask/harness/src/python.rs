//! Finding a CPython interpreter of a given version.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use pyast::Version;

/// The reference for the folded tree.
pub const PYTHON_3_13: Version = Version::new(3, 13);
/// The reference for nearly everything.
pub const PYTHON_3_14: Version = Version::new(3, 14);
/// The reference for its own new syntax.
pub const PYTHON_3_15: Version = Version::new(3, 15);

const DESCRIBE: &str = "\
import sys, sysconfig
print(sys.implementation.name, '%d.%d' % sys.version_info[:2])
print(sys.version.split()[0])
print(sysconfig.get_path('stdlib'))";

/// An installed CPython.
#[derive(Clone, Debug)]
pub struct Python {
    program: OsString,
    /// The full version, such as `3.14.2`.
    pub release: String,
    /// The folder of its standard library.
    pub standard_library: PathBuf,
}

impl Python {
    /// Finds the interpreter that `PYAST_PYTHON_3_N` names, or else one on `PATH`.
    pub fn find(version: Version) -> Result<Self> {
        let variable = format!("PYAST_PYTHON_{}_{}", version.major, version.minor);
        if let Some(program) = env::var_os(&variable) {
            return Self::probe(&program, version).with_context(|| {
                format!("{variable} is {}, which does not run CPython {version}", program.display())
            });
        }
        let programs = [&format!("python{version}"), "python3", "python"];
        let found = programs.iter().find_map(|program| Self::probe(program.as_ref(), version));
        found.with_context(|| {
            format!(
                "CPython {version} is not on PATH. Install it, for example with\n    \
                 micromamba create --channel conda-forge --prefix ~/python{version} python={version}\n\
                 and then put it on PATH, or set {variable}=~/python{version}/bin/python"
            )
        })
    }

    fn probe(program: &OsStr, version: Version) -> Option<Self> {
        let output = isolated(program).args(["-c", DESCRIBE]).output().ok()?;
        let description = String::from_utf8(output.stdout).ok()?;
        let mut lines = description.lines();
        if lines.next()? != format!("cpython {version}") {
            return None;
        }
        let (release, standard_library) = (lines.next()?.into(), lines.next()?.into());
        Some(Self { program: program.into(), release, standard_library })
    }

    /// A command that starts the interpreter with fixed hashes, and free of the user's settings.
    pub fn command(&self) -> Command {
        isolated(&self.program)
    }
}

fn isolated(program: &OsStr) -> Command {
    let mut command = Command::new(program);
    for (name, _) in env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"PYTHON") {
            command.env_remove(name);
        }
    }
    command.args(["-s", "-X", "utf8"]).env("PYTHONHASHSEED", "0");
    command
}
