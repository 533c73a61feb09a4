//! Where a `.pyc` goes, and what it calls its source.

use std::env;
use std::ffi::OsString;
use std::path::{self, Component, Path, PathBuf};

use clap::builder::{OsStringValueParser, TypedValueParser};
use pyast::{Arena, Str};
use pyast_compiler::pyc::CACHE_TAG;

use crate::render;

#[derive(clap::Args)]
pub(super) struct Naming {
    /// Write module.pyc beside module.py, and not in __pycache__
    #[arg(short = 'b')]
    is_beside: bool,
    /// In tracebacks, show DIR in place of each folder that is named
    #[arg(short = 'd', value_name = "DIR", value_parser = any_path(), conflicts_with_all = ["strip", "prepend"])]
    replacement: Option<PathBuf>,
    /// In tracebacks, leave DIR off the start of each path
    #[arg(short = 's', value_name = "DIR", value_parser = any_path())]
    strip: Option<PathBuf>,
    /// In tracebacks, start each path with DIR
    #[arg(short = 'p', value_name = "DIR", value_parser = any_path())]
    prepend: Option<PathBuf>,
}

/// Unlike clap's own parser of paths, this takes an empty one, which is what an unset `$DESTDIR` gives.
pub(super) fn any_path() -> impl TypedValueParser<Value = PathBuf> {
    OsStringValueParser::new().map(PathBuf::from)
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
        self.prepend.clone().unwrap_or_default().join(self.stripped(source).unwrap_or(source))
    }

    /// What to tell the user if `-s` does not apply to `source`.
    pub(super) fn warning(&self, source: &Path) -> String {
        let Some(start) = self.strip.as_ref().filter(|_| self.stripped(source).is_none()) else {
            return String::new();
        };
        render::warning(&format!(
            "-s is ignored for {}, which does not start with {start:?}",
            source.display()
        ))
    }

    /// As in `compileall`, an empty `-s` stands for the root.
    fn stripped<'s>(&self, source: &'s Path) -> Option<&'s Path> {
        let start = self.strip.as_deref()?;
        source
            .strip_prefix(if start == "" { Path::new(path::MAIN_SEPARATOR_STR) } else { start })
            .ok()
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
