//! Comparing all that parsing gives: the tree and the warnings, or else the error.

use anyhow::{Context, Result};
use pyast::{Arena, Diagnostic, DumpOptions, Version, dump};
use pyast_parser::{Mode, Options};

use crate::{Input, PYTHON_3_14, Run};

const MODES: [(Mode, &str); 4] = [
    (Mode::Exec, "exec"),
    (Mode::Eval, "eval"),
    (Mode::Single, "single"),
    (Mode::FuncType, "func_type"),
];

/// Puts the options before a source, as [`compare_parsing`] takes its inputs.
pub fn with_options(input: &Input, options: &Options) -> Input {
    let mode = MODES.iter().find(|mode| mode.0 == options.mode).map_or("", |mode| mode.1);
    let header = format!("{mode} {} {}", options.feature_version.minor, options.type_comments);
    Input::new(
        format!("({header}) {}", input.name),
        [header.as_bytes(), b"\n", &input.bytes].concat(),
    )
}

/// Compares with `ast.parse` of `python`, on inputs from [`with_options`].
pub fn compare_parsing(run: &Run, label: &str, python: Version, inputs: &[Input]) -> Result<()> {
    run.compare(label, &run.reference(python, "parsing", "outcome")?, inputs, |input| {
        let (options, source) = split(&input.bytes).context("the input has no options")?;
        Ok(outcome(source, &options, python).unwrap_or_else(|error| describe(&error)))
    })
}

fn split(bytes: &[u8]) -> Option<(Options, &[u8])> {
    let end = bytes.iter().position(|&byte| byte == b'\n')?;
    let mut words = str::from_utf8(&bytes[..end]).ok()?.split(' ');
    let mode = words.next().and_then(|word| MODES.iter().find(|mode| mode.1 == word))?.0;
    let feature_version = Version::new(3, words.next()?.parse().ok()?);
    let type_comments = words.next()?.parse().ok()?;
    Some((Options { mode, feature_version, type_comments, comments: false }, &bytes[end + 1..]))
}

fn outcome(bytes: &[u8], options: &Options, version: Version) -> Result<String, Diagnostic> {
    let (arena, source) = (Arena::new(), pyast_parser::decode(bytes)?);
    let parsed = pyast_parser::parse_with(&arena, &source, options)?;
    let line =
        |warning: &Diagnostic| format!("{}: {}\n", warning.lineno.unwrap_or(0), warning.message);
    let options = DumpOptions { include_attributes: true, version, ..DumpOptions::default() };
    Ok(parsed.warnings.iter().map(line).collect::<String>() + &dump(&parsed.tree, &options))
}

/// The place, class and message of an error.
pub fn describe(error: &Diagnostic) -> String {
    let [line, offset, end_line, end_offset] =
        [error.lineno, error.offset, error.end_lineno, error.end_offset]
            .map(|number| number.map_or("None".into(), |number| number.to_string()));
    format!("{line}:{offset} {end_line}:{end_offset} {}: {}", error.class.name(), error.message)
}

/// Reads testdata/syntax.txt: a small program for each form of syntax, and for each error.
pub fn syntax_samples() -> Result<Vec<Input>> {
    samples("syntax.txt", |line| line.starts_with("##"))
}

/// Reads testdata/programs.txt: a small program for each error and warning after parsing.
pub fn program_samples() -> Result<Vec<Input>> {
    samples("programs.txt", |line| line.starts_with(['#', ' ']))
}

/// The programs of a file that has one a line, with `⏎` for a line break.
fn samples(name: &str, is_remark: fn(&str) -> bool) -> Result<Vec<Input>> {
    let path = xtask_harness::workspace_root().join("testdata").join(name);
    let text = std::fs::read_to_string(&path)
        .with_context(|| format!("cannot read {}", path.display()))?;
    let samples = text.lines().filter(|line| !line.is_empty() && !is_remark(line));
    Ok(samples.map(|line| Input::generated(line.replace('⏎', "\n") + "\n")).collect())
}

/// The programs that `function` finds in those of the named test files that the corpus has.
pub fn extracted(run: &Run, function: &str, tests: &[&str]) -> Result<Vec<Input>> {
    let is_wanted =
        |file: &&Input| tests.iter().any(|it| file.name.ends_with(&format!("test_{it}.py")));
    let files: Vec<Input> = run.corpus()?.iter().filter(is_wanted).cloned().collect();
    let mut programs = Vec::new();
    for list in run.reference(PYTHON_3_14, "parsing", function)?.answers(&files)?.iter().flatten() {
        programs
            .extend(serde_json::from_str::<Vec<String>>(list)?.into_iter().map(Input::generated));
    }
    Ok(programs)
}
