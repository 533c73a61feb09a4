//! What `ast.parse` accepts and refuses, with the class, message and whole place of each error.

use anyhow::Result;
use pyast::Version;
use pyast_parser::{Mode, Options};
use xtask_conformance::{
    Check, Input, PYTHON_3_14, PYTHON_3_15, Run, cases, compare_parsing, damaged_files, extracted,
    jumble, mutations, syntax_samples, with_options,
};

inventory::submit!(Check { name: "syntax-errors", about: "The errors of ast.parse", run });

/// The files of CPython's test suite whose strings are mostly programs, many of them invalid.
const TESTS_OF_THE_PARSER: [&str; 12] = [
    "syntax",
    "exceptions",
    "grammar",
    "fstring",
    "eof",
    "named_expressions",
    "patma",
    "string_literals",
    "type_comments",
    "tstring",
    "type_params",
    "positional_only_arg",
];

fn run(run: &Run) -> Result<()> {
    let (corpus, mut rng) = (run.corpus()?, run.rng());
    let samples = syntax_samples()?;
    let mut sets = vec![
        ("mutations of the corpus", mutations(corpus, run.scaled(50_000), &mut rng)),
        ("mutations of the samples", mutations(&samples, run.scaled(50_000), &mut rng)),
        ("damaged files", damaged_files(corpus, run.scaled(3_000), &mut rng)),
        ("jumbles of tokens", run.random(50_000, jumble)),
        ("samples and reject cases", [samples, cases(&["reject"])?].concat()),
    ];
    let examples = extracted(run, "examples", &["syntax"])?;
    let strings = extracted(run, "strings", &TESTS_OF_THE_PARSER)?;
    let found = [("doctests of test_syntax.py", examples), ("strings of the test suite", strings)];
    sets.extend(found.into_iter().filter(|(_, inputs)| !inputs.is_empty()));
    for version in [PYTHON_3_14, PYTHON_3_15] {
        for (label, inputs) in &sets {
            compare(run, &format!("{version}, {label}"), version, inputs)?;
        }
    }
    Ok(())
}

/// Compares on every input as a module, and on one of the other modes for each.
fn compare(run: &Run, label: &str, version: Version, inputs: &[Input]) -> Result<()> {
    let options = |mode| Options { mode, feature_version: version, ..Options::default() };
    let modules: Vec<_> = inputs.iter().map(|it| with_options(it, &options(Mode::Exec))).collect();
    compare_parsing(run, label, version, &modules)?;
    let modes = [Mode::Single, Mode::Eval, Mode::Single, Mode::Eval, Mode::FuncType];
    let others = inputs.iter().zip(modes.into_iter().cycle()).map(|(input, mode)| {
        let text = String::from_utf8_lossy(&input.bytes);
        let value = text.split_once(" = ").map_or(&*text, |(_, value)| value);
        let text = match mode {
            Mode::Eval => value.into(),
            Mode::FuncType => format!("({}) -> a", value.trim_end()),
            _ => text.to_string(),
        };
        with_options(&Input::generated(text), &options(mode))
    });
    compare_parsing(run, &format!("{label}, other modes"), version, &others.collect::<Vec<_>>())
}
