//! Where a `.pyc` goes, and what it calls its source.

use std::env;
use std::ffi::OsString;
use std::path::{self, Component, Path, PathBuf};

use pyast::{Arena, Str};
use pyast_compiler::pyc::CACHE_TAG;

#[derive(clap::Args)]
pub(super) struct Naming {
    /// Write module.pyc beside module.py, and not in __pycache__
    #[arg(short = 'b')]
    is_beside: bool,
    /// In tracebacks, show DIR in place of each folder that is named
    #[arg(short = 'd', value_name = "DIR", conflicts_with_all = ["strip", "prepend"])]
    replacement: Option<PathBuf>,
    /// In tracebacks, leave DIR off the start of each path
    #[arg(short = 's', value_name = "DIR")]
    strip: Option<PathBuf>,
    /// In tracebacks, start each path with DIR
    #[arg(short = 'p', value_name = "DIR")]
    prepend: Option<PathBuf>,
}

impl Naming {
    /// Where Python looks for the code of `source` when it has `level` flags `-O`.
    pub(super) fn output(&self, source: &Path, level: u8) -> PathBuf {
        if self.is_beside {
            return source.with_extension("pyc");
        }
        let mut name = OsString::from(source.file_stem().unwrap_or_default());
        name.push(match level {
            0 => format!(".{CACHE_TAG}.pyc"),
            _ => format!(".{CACHE_TAG}.opt-{level}.pyc"),
        });
        match env::var_os("PYTHONPYCACHEPREFIX").filter(|prefix| !prefix.is_empty()) {
            Some(prefix) => {
                let absolute = path::absolute(source).unwrap_or_else(|_| source.into());
                let steps = absolute
                    .components()
                    .filter(|step| !matches!(step, Component::Prefix(_) | Component::RootDir));
                Path::new(&prefix).join(PathBuf::from_iter(steps)).with_file_name(name)
            }
            None => source.with_file_name("__pycache__").join(name),
        }
    }

    /// The name of `source` in tracebacks. It was found through one of `roots`.
    pub(super) fn shown(&self, source: &Path, roots: &[PathBuf]) -> PathBuf {
        if let Some(replacement) = &self.replacement {
            let within = roots.iter().find_map(|root| source.strip_prefix(root).ok());
            let within = within.filter(|within| !within.as_os_str().is_empty());
            return replacement
                .join(within.map_or(source.file_name().unwrap_or_default(), Path::as_os_str));
        }
        let stripped = self.strip.as_ref().and_then(|start| source.strip_prefix(start).ok());
        self.prepend.clone().unwrap_or_default().join(stripped.unwrap_or(source))
    }
}

/// A path as Python holds it: each byte that is not UTF-8 becomes a lone surrogate.
pub(super) fn as_python<'a>(arena: &'a Arena, path: &Path) -> Str<'a> {
    let mut points = Vec::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        points.extend(chunk.valid().chars().map(u32::from));
        points.extend(chunk.invalid().iter().map(|&byte| 0xdc00 + u32::from(byte)));
    }
    Str::from_code_points(arena, &points).unwrap_or("".into())
}

/// The paths in a file that has one a line.
pub(super) fn listed(list: &[u8]) -> Vec<PathBuf> {
    let text = String::from_utf8_lossy(list);
    let lines = text.trim_start_matches('\u{feff}').split(['\r', '\n']).map(str::trim);
    lines.filter(|line| !line.is_empty()).map(PathBuf::from).collect()
}
