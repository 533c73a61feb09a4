//! Reading a file or standard input, as Python source or as a stored tree.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use pyast::{Arena, Class, ColumnUnit, Diagnostic, Mod, Version};
use pyast_optimizer::{CheckOptions, Checked, Rejected};
use pyast_parser::{Mode, Options};

use crate::failure::{Failure, Result, Status};
use crate::{output, render};

/// The path that stands for standard input.
pub(crate) const STDIN: &str = "-";

/// The arguments of a command that reads one file.
#[derive(clap::Args)]
pub(crate) struct FileArguments {
    /// The file to read, or - for standard input
    #[arg(default_value = STDIN)]
    file: PathBuf,
    #[command(flatten)]
    reading: Reading,
}

impl FileArguments {
    pub(crate) fn read(&self) -> Result<Input> {
        Input::read(&self.file, self.reading)
    }
}

/// The arguments that say how to read each input.
#[derive(Clone, Copy, clap::Args)]
pub(crate) struct Reading {
    /// What the input is: Python source, or a tree as `dump --format json` prints it
    #[arg(long = "from", value_enum, value_name = "FORM", default_value_t = Form::Source)]
    pub(crate) form: Form,
    #[command(flatten)]
    pub(crate) version: VersionArgument,
}

#[derive(Clone, Copy, clap::Args)]
pub(crate) struct VersionArgument {
    /// The version of Python whose syntax is accepted
    #[arg(long, value_name = "3.N", default_value_t = Version::DEFAULT, value_parser = parse_version)]
    pub(crate) feature_version: Version,
}

fn parse_version(text: &str) -> std::result::Result<Version, String> {
    let numbers =
        text.split_once('.').and_then(|(major, minor)| major.parse().ok().zip(minor.parse().ok()));
    let version = numbers.map(|(major, minor)| Version::new(major, minor));
    version.filter(|version| (Version::OLDEST..=Version::NEWEST).contains(version)).ok_or_else(
        || format!("expected a version from {} to {}", Version::OLDEST, Version::NEWEST),
    )
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Form {
    Source,
    Json,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
#[value(rename_all = "snake_case")]
pub(crate) enum ModeArgument {
    #[default]
    Exec,
    Single,
    Eval,
    FuncType,
}

impl From<ModeArgument> for Mode {
    fn from(mode: ModeArgument) -> Self {
        match mode {
            ModeArgument::Exec => Self::Exec,
            ModeArgument::Single => Self::Single,
            ModeArgument::Eval => Self::Eval,
            ModeArgument::FuncType => Self::FuncType,
        }
    }
}

/// A file's content, and how to read it.
pub(crate) struct Input {
    /// The path as it was given, or `<stdin>`.
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
    pub(crate) reading: Reading,
}

impl Input {
    pub(crate) fn read(path: &Path, reading: Reading) -> Result<Self> {
        let (shown, bytes) = if path == STDIN {
            let mut bytes = Vec::new();
            (Path::new("<stdin>"), io::stdin().read_to_end(&mut bytes).map(|_| bytes))
        } else {
            (path, fs::read(path))
        };
        let bytes = bytes.map_err(|error| Failure::io("read", shown, &error))?;
        Ok(Self { name: shown.display().to_string(), bytes, reading })
    }

    pub(crate) fn version(&self) -> Version {
        self.reading.version.feature_version
    }

    /// The parser's defaults, with the feature version.
    pub(crate) fn options(&self) -> Options {
        Options { feature_version: self.version(), ..Options::default() }
    }

    /// The tree, with any warnings reported on standard error.
    pub(crate) fn tree<'a>(&'a self, arena: &'a Arena, options: &Options) -> Result<Mod<'a>> {
        let (tree, warnings) =
            self.load(arena, options).map_err(|error| self.failure(&error, ColumnUnit::Char))?;
        self.warn(&warnings, ColumnUnit::Char);
        Ok(tree)
    }

    /// The tree and the parser's warnings. The columns of these diagnostics count characters.
    pub(crate) fn load<'a>(
        &'a self,
        arena: &'a Arena,
        options: &Options,
    ) -> std::result::Result<(Mod<'a>, Vec<Diagnostic>), Diagnostic> {
        if self.reading.form == Form::Json {
            return Ok((pyast::json::from_str(arena, json_text(&self.bytes)?)?, Vec::new()));
        }
        let source = match pyast_parser::decode(&self.bytes)? {
            Cow::Borrowed(source) => source,
            Cow::Owned(source) => arena.str(&source),
        };
        let parsed = pyast_parser::parse_with(arena, source, options)?;
        Ok((parsed.tree, parsed.warnings))
    }

    /// Refuses a stored tree that no program has.
    pub(crate) fn validate(&self, tree: &Mod<'_>) -> Result {
        self.structure(tree).map_err(|rejected| self.rejection(rejected.into_diagnostics()))
    }

    /// What `compile()` finds with `level` flags `-O`. The columns of these diagnostics count bytes.
    pub(crate) fn check<'a>(
        &self,
        tree: &Mod<'a>,
        level: u8,
    ) -> std::result::Result<Checked<'a>, Rejected> {
        self.structure(tree)?;
        pyast_optimizer::check_program(tree, &CheckOptions { version: self.version(), level })
    }

    fn structure(&self, tree: &Mod<'_>) -> std::result::Result<(), Rejected> {
        match self.reading.form {
            Form::Source => Ok(()),
            Form::Json => {
                pyast_optimizer::validate(tree, self.version()).map_err(Rejected::Malformed)
            }
        }
    }

    /// Ends a command with all that the checks found.
    pub(crate) fn rejection(&self, found: Vec<Diagnostic>) -> Failure {
        let message = self.render(&found, ColumnUnit::Byte);
        Failure { status: Status::Invalid, message }
    }

    /// Ends a command with an error whose columns count `unit`.
    pub(crate) fn failure(&self, error: &Diagnostic, unit: ColumnUnit) -> Failure {
        Failure { status: Status::Invalid, message: self.render([error], unit) }
    }

    /// Reports warnings on standard error.
    pub(crate) fn warn(&self, warnings: &[Diagnostic], unit: ColumnUnit) {
        output::to_stderr(&self.render(warnings, unit));
    }

    /// Renders diagnostics whose columns count `unit`, each with its lines of the source.
    pub(crate) fn render<'d>(
        &self,
        diagnostics: impl IntoIterator<Item = &'d Diagnostic>,
        unit: ColumnUnit,
    ) -> String {
        let mut diagnostics = diagnostics.into_iter().peekable();
        let is_shown = self.reading.form == Form::Source && diagnostics.peek().is_some();
        let source = is_shown.then(|| {
            pyast_parser::decode(&self.bytes)
                .unwrap_or_else(|_| String::from_utf8_lossy(&self.bytes))
        });
        render::diagnostics(&self.name, source.as_deref(), diagnostics, unit)
    }
}

/// JSON is UTF-8, but Windows PowerShell's `>` saves UTF-16.
fn json_text(bytes: &[u8]) -> std::result::Result<&str, Diagnostic> {
    let refusal = |cause: &str| {
        Diagnostic::new(Class::ValueError, format!("the JSON text is {cause}; save it as UTF-8"))
    };
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, _, ..] | [_, 0, ..] = bytes {
        return Err(refusal("UTF-16 or UTF-32"));
    }
    str::from_utf8(bytes)
        .map_err(|error| refusal(&format!("not UTF-8 at byte {}", error.valid_up_to())))
}
