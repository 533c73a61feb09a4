//! The errors and warnings of `compile()`, for source.

use anyhow::Result;
use pyast::{Arena, Diagnostic, Version};
use pyast_optimizer::CheckOptions;
use pyast_parser::Options;
use xtask_conformance::{
    Check, Input, PYTHON_3_14, PYTHON_3_15, Run, describe, extracted, mutations, program_samples,
    random_scoped_program, syntax_samples, verdict,
};

inventory::submit!(Check { name: "check", about: "The errors and warnings of compile()", run });

fn run(run: &Run) -> Result<()> {
    let (samples, mut rng) = ([program_samples()?, syntax_samples()?].concat(), run.rng());
    let sets = [
        ("mutations of the corpus", mutations(run.corpus()?, run.scaled(50_000), &mut rng)),
        ("mutations of the samples", mutations(&samples, run.scaled(20_000), &mut rng)),
        ("random programs", run.random(50_000, random_scoped_program)),
        ("doctests of test_syntax.py", extracted(run, "examples", &["syntax"])?),
        (
            "strings of the test suite",
            extracted(
                run,
                "strings",
                &[
                    "syntax",
                    "compile",
                    "coroutines",
                    "grammar",
                    "named_expressions",
                    "patma",
                    "scope",
                ],
            )?,
        ),
        ("samples", samples),
    ];
    for version in [PYTHON_3_14, PYTHON_3_15] {
        let reference = run.reference(version, "checking", "verdict")?;
        let corpus = [("corpus", run.corpus_for(version)?)];
        for (label, inputs) in corpus.iter().chain(&sets).filter(|(_, inputs)| !inputs.is_empty()) {
            run.compare(&format!("{version}, {label}"), &reference, inputs, |input| {
                Ok(check(input, version).unwrap_or_else(|error| describe(&error)))
            })?;
        }
    }
    Ok(())
}

fn check(input: &Input, version: Version) -> Result<String, Diagnostic> {
    let (arena, source) = (Arena::new(), pyast_parser::decode(&input.bytes)?);
    let options = Options { feature_version: version, ..Options::default() };
    let parsed = pyast_parser::parse_with(&arena, &source, &options)?;
    Ok(verdict(&parsed.tree, parsed.warnings, &CheckOptions { version, level: 0 }))
}
