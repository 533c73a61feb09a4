//! `pyast check`.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use pyast::{Arena, ColumnUnit, Diagnostic};
use serde_json::json;

use crate::failure::{Result, Status};
use crate::input::{Form, Input, Reading};
use crate::output;
use crate::paths::{Search, for_each_file};

const EXAMPLES: &str = "\
Examples:
  pyast check src tests                   Check every Python file in two folders
  pyast check --format json app.py        Print one JSON object for each finding
  pyast check --from json tree.json       Check a tree that a program built";

/// Report the errors and warnings of Python's `compile()`
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Check {
    /// Files, folders to search, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// How many files to work on at once; 0 is one for each core
    #[arg(short = 'j', long, value_name = "N", default_value_t = 0)]
    workers: usize,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(Default)]
struct Counts {
    files: usize,
    errors: usize,
    warnings: usize,
}

impl Check {
    pub(crate) fn run(self) -> Result {
        let search = if self.reading.form == Form::Json { Search::JSON } else { Search::SOURCE };
        let mut total = Counts::default();
        let check = |path: &Path| self.check(path);
        let ended = for_each_file(
            search.files(&self.paths),
            NonZero::new(self.workers),
            check,
            |_, (counts, text)| {
                total.files += counts.files;
                total.errors += counts.errors;
                total.warnings += counts.warnings;
                match self.format {
                    _ if text.is_empty() => {}
                    Format::Text => output::rendered(&text)?,
                    Format::Json => output::write(|out| out.write_all(text.as_bytes()))?,
                }
                Ok(if counts.errors > 0 { Status::Invalid } else { Status::Success })
            },
        );
        if self.format == Format::Text {
            let [files, errors, warnings] =
                [(total.files, "file"), (total.errors, "error"), (total.warnings, "warning")]
                    .map(output::counted);
            output::to_stderr(&format!("Checked {files}: {errors}, {warnings}\n"));
        }
        ended
    }

    fn check(&self, path: &Path) -> Result<(Counts, String)> {
        let (input, arena) = (Input::read(path, self.reading)?, Arena::new());
        let (from_parser, from_checks) = match input.load(&arena, &input.options()) {
            Ok((tree, warnings)) => match input.check(&tree, 0) {
                Ok(checked) => (warnings, checked.warnings),
                Err(rejected) => (warnings, rejected.into_diagnostics()),
            },
            Err(error) => (vec![error], Vec::new()),
        };
        let all = || from_parser.iter().chain(&from_checks);
        let warnings = all().filter(|found| found.is_warning()).count();
        let text = match self.format {
            Format::Text => {
                input.render(&from_parser, ColumnUnit::Char)
                    + &input.render(&from_checks, ColumnUnit::Byte)
            }
            Format::Json => all().map(|found| json_line(&input.name, found)).collect(),
        };
        Ok((Counts { files: 1, errors: all().count() - warnings, warnings }, text))
    }
}

fn json_line(file: &str, found: &Diagnostic) -> String {
    let members = [
        ("file", json!(file)),
        ("type", json!(found.class.name())),
        ("message", json!(found.message)),
        ("lineno", json!(found.lineno)),
        ("offset", json!(found.offset)),
        ("end_lineno", json!(found.end_lineno)),
        ("end_offset", json!(found.end_offset)),
    ];
    format!("{{{}}}\n", members.map(|(key, value)| format!("\"{key}\": {value}")).join(", "))
}
