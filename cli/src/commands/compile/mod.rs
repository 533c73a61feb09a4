//! `pyast compile`.

mod names;
mod store;

use std::collections::BTreeSet;
use std::env;
use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::ArgAction;
use pyast::{Arena, ColumnUnit, Constant};
use pyast_compiler::pyc::{self, Header};
use pyast_compiler::{Options, Preset};
use regex_lite::Regex;

use self::names::Naming;
use crate::failure::{Failure, Result, Status};
use crate::input::{Form, Input, Reading, STDIN, VersionArgument};
use crate::output;
use crate::paths::{Search, for_each_file};

const EXAMPLES: &str = "\
Examples:
  pyast compile src                        Write src/**/__pycache__/*.cpython-314.pyc
  pyast compile -q -o 0 -o 2 src           Quietly, for both `python` and `python -OO`
  pyast compile -f --preset full src       Rebuild everything, with the tree optimizer first
  SOURCE_DATE_EPOCH=0 pyast compile src    Stamp the files with hashes in place of times";

/// Write .pyc files for CPython 3.14, as `python -m compileall` does
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Compile {
    /// Files, folders to search, or - to compile standard input to standard output
    #[arg(value_name = "PATH", required_unless_present = "list")]
    paths: Vec<PathBuf>,
    /// Also take the paths in FILE, one a line, or with - those on standard input
    #[arg(short = 'i', value_name = "FILE")]
    list: Option<PathBuf>,
    /// Enter no subfolders
    #[arg(short = 'l')]
    is_flat: bool,
    /// Enter this many levels of subfolders, whatever -l says
    #[arg(short = 'r', value_name = "N", allow_negative_numbers = true)]
    depth: Option<isize>,
    /// Skip the files whose path has a match of REGEXP
    #[arg(short = 'x', value_name = "REGEXP")]
    excluded: Option<Regex>,
    /// Skip the links that point outside DIR
    #[arg(short = 'e', value_name = "DIR", value_parser = names::any_path())]
    link_limit: Option<PathBuf>,
    /// Compile even the files that are up to date
    #[arg(short = 'f')]
    force: bool,
    /// Print only errors; with -qq, not those either
    #[arg(short = 'q', action = ArgAction::Count)]
    quiet: u8,
    #[command(flatten)]
    naming: Naming,
    /// How Python tells that a source has changed [default: timestamp, or checked-hash if
    /// SOURCE_DATE_EPOCH is set]
    #[arg(long, value_enum, value_name = "MODE")]
    invalidation_mode: Option<Invalidation>,
    /// Compile for this many -O flags; may be repeated [default: PYTHONOPTIMIZE, or 0]
    #[arg(short = 'o', value_name = "LEVEL", allow_negative_numbers = true, value_parser = clap::value_parser!(i8).range(-1..=2))]
    levels: Vec<i8>,
    /// Make one file of those that several levels have in common
    #[arg(long)]
    hardlink_dupes: bool,
    /// How many files to work on at once; 0 is one for each core
    #[arg(short = 'j', long, value_name = "N", default_value_t = 0)]
    workers: usize,
    /// Which rewrites the tree gets: only CPython's, or all of `pyast optimize`
    #[arg(long, value_enum, default_value_t = PresetArgument::Cpython)]
    preset: PresetArgument,
    #[command(flatten)]
    version: VersionArgument,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Invalidation {
    Timestamp,
    CheckedHash,
    UncheckedHash,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum PresetArgument {
    Cpython,
    Full,
}

/// What to say of a path.
#[derive(Default)]
struct Report {
    /// What was done with it, if anything.
    verb: Option<&'static str>,
    warnings: String,
}

impl Compile {
    pub(crate) fn run(mut self) -> Result {
        if self.hardlink_dupes && self.levels().len() < 2 {
            return Err(Failure::trouble("--hardlink-dupes needs more than one -o level"));
        }
        if env::var_os("SOURCE_DATE_EPOCH").is_some_and(|epoch| !epoch.is_empty()) {
            self.invalidation_mode.get_or_insert(Invalidation::CheckedHash);
        }
        if let Some(list) = &self.list {
            self.paths.extend(names::listed(&Input::read(list, self.reading())?.bytes));
        }
        if self.paths.iter().any(|path| path == STDIN)
            && (self.paths.len() > 1 || self.levels().len() > 1)
        {
            return Err(Failure::trouble(
                "- writes one .pyc to standard output, so it takes no other path or level",
            ));
        }
        let depth = self.depth.unwrap_or(if self.is_flat { 0 } else { isize::MAX }).max(0) as usize;
        let search = Search { extensions: &["py"], depth, lists_folders: self.quiet == 0 };
        let work = |path: &Path| {
            self.path(path).map_err(|failure| {
                if self.quiet < 2 { failure } else { Failure::quiet(failure.status) }
            })
        };
        for_each_file(
            search.files(&self.paths),
            NonZero::new(self.workers),
            work,
            |path, report| {
                if let (Some(verb), 0) = (report.verb, self.quiet) {
                    let arena = Arena::new();
                    let name = Constant::Str(names::as_python(&arena, path)).repr();
                    // The files are the result, so the work goes on when nobody reads of it.
                    let _ = output::write(|out| writeln!(out, "{verb} {name}..."));
                }
                if self.quiet < 2 {
                    output::to_stderr(&report.warnings);
                }
                Ok(Status::Success)
            },
        )
    }

    fn reading(&self) -> Reading {
        Reading { form: Form::Source, version: self.version }
    }

    /// As in `compileall`, -1 stands for the default.
    fn levels(&self) -> BTreeSet<u8> {
        let setting = env::var("PYTHONOPTIMIZE").ok().filter(|setting| !setting.is_empty());
        let default = setting.map_or(0, |setting| setting.parse().unwrap_or(1));
        let levels = self.levels.iter().map(|&level| u8::try_from(level).unwrap_or(default));
        levels.chain(self.levels.is_empty().then_some(default)).collect()
    }

    fn path(&self, path: &Path) -> Result<Report> {
        if path == STDIN {
            return self.standard_input();
        }
        if self.is_excluded(path) && !path.is_dir() {
            return Ok(Report::default());
        }
        // Taken before the content, a time can only be too old, which has Python compile afresh.
        let metadata = match fs::metadata(path) {
            // Editors leave links that point nowhere, as locks.
            Err(error) if error.kind() == ErrorKind::NotFound && path.is_symlink() => {
                return Ok(Report::default());
            }
            metadata => metadata.map_err(|error| Failure::io("read", path, &error))?,
        };
        if metadata.is_dir() {
            Ok(Report { verb: Some("Listing"), ..Report::default() })
        } else if metadata.is_file() && path.as_os_str().as_encoded_bytes().ends_with(b".py") {
            self.file(path, &metadata)
        } else {
            Ok(Report::default())
        }
    }

    fn is_excluded(&self, path: &Path) -> bool {
        let leaves = |limit: &PathBuf| {
            let (limit, target) = (limit.canonicalize().ok(), path.canonicalize().ok());
            path.is_symlink()
                && target.zip(limit).is_none_or(|(target, limit)| !target.starts_with(limit))
        };
        self.excluded.as_ref().is_some_and(|pattern| pattern.is_match(&path.to_string_lossy()))
            || self.link_limit.as_ref().is_some_and(|limit| limit != "" && leaves(limit))
    }

    fn file(&self, path: &Path, metadata: &Metadata) -> Result<Report> {
        let read = || Input::read(path, self.reading());
        let (header, input) = match self.invalidation_mode {
            None | Some(Invalidation::Timestamp) => (store::timestamp(metadata), None),
            Some(_) => read().map(|input| (self.hash(&input), Some(input)))?,
        };
        let outputs: Vec<_> = self
            .levels()
            .into_iter()
            .map(|level| (level, self.naming.output(path, level)))
            .collect();
        if !self.force && outputs.iter().all(|(_, output)| store::has_header(output, header)) {
            return Ok(Report::default());
        }
        let (input, shown) = (input.map_or_else(read, Ok)?, self.naming.shown(path, &self.paths));
        // Every level is compiled before any is written, so that a file with an error changes none.
        let compile = |&(level, _): &(u8, PathBuf)| self.compile(&input, &shown, level, header);
        let compiled: Vec<_> = outputs.iter().map(compile).collect::<Result<_>>()?;
        for (index, (_, output)) in outputs.iter().enumerate() {
            let twin = index
                .checked_sub(1)
                .filter(|&before| self.hardlink_dupes && compiled[before].0 == compiled[index].0);
            match twin {
                Some(before) => store::link(&outputs[before].1, output),
                None => store::write(output, &compiled[index].0, metadata),
            }
            .map_err(|error| Failure::io("write", output, &error))?;
        }
        Ok(Report { verb: Some("Compiling"), warnings: self.naming.warning(path) + &compiled[0].1 })
    }

    fn standard_input(&self) -> Result<Report> {
        let input = Input::read(Path::new(STDIN), self.reading())?;
        let level = self.levels().pop_first().unwrap_or(0);
        let (content, warnings) = self.compile(
            &input,
            &self.naming.shown(Path::new(&input.name), &[]),
            level,
            self.hash(&input),
        )?;
        output::write(|out| out.write_all(&content))?;
        Ok(Report { verb: None, warnings })
    }

    fn hash(&self, input: &Input) -> Header {
        match self.invalidation_mode {
            Some(Invalidation::UncheckedHash) => Header::unchecked_hash(&input.bytes),
            _ => Header::checked_hash(&input.bytes),
        }
    }

    /// The content of a `.pyc`, and the rendered warnings.
    fn compile(
        &self,
        input: &Input,
        shown: &Path,
        level: u8,
        header: Header,
    ) -> Result<(Vec<u8>, String)> {
        let arena = Arena::new();
        let (mut tree, warnings) = input
            .load(&arena, &input.options())
            .map_err(|error| input.failure(&error, ColumnUnit::Char))?;
        let preset = match self.preset {
            PresetArgument::Cpython => Preset::CPython,
            PresetArgument::Full => Preset::Full,
        };
        let refused = |error: pyast_compiler::Error| input.rejection(error.into_diagnostics());
        let options = Options { level: level.min(2), preset, version: input.version() };
        let program =
            pyast_compiler::compile_parsed(&arena, &mut tree, &options).map_err(refused)?;
        let content =
            pyc::write(header, &program, names::as_python(&arena, shown)).map_err(refused)?;
        Ok((
            content,
            input.render(&warnings, ColumnUnit::Char)
                + &input.render(&program.warnings, ColumnUnit::Byte),
        ))
    }
}
