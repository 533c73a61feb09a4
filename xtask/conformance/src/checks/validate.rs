//! The errors and warnings of `compile()`, for trees that a program built.

use anyhow::Result;
use pyast::Arena;
use pyast_compiler::{Error, compile};
use pyast_optimizer::CheckOptions;
use xtask_conformance::{
    Check, PYTHON_3_14, Run, describe, random_scoped_program, snippets, tree_mutations, verdict,
};

inventory::submit!(Check { name: "validate", about: "The verdict of compile(tree)", run });

fn run(run: &Run) -> Result<()> {
    let mut rng = run.rng();
    let mut sources = snippets(run.corpus()?, run.scaled(5000), &mut rng);
    sources.extend(run.random(2000, random_scoped_program));
    let trees = tree_mutations(&sources, run.scaled(30_000), &mut rng);
    run.compare(
        "mutated trees",
        &run.reference(PYTHON_3_14, "checking", "tree_verdict")?,
        &trees,
        |input| {
            let arena = Arena::new();
            Ok(match pyast::json::from_str(&arena, str::from_utf8(&input.bytes)?) {
                Ok(mut tree) => {
                    let checked = verdict(&tree, Vec::new(), &CheckOptions::default());
                    // As in CPython, a wrong context in the target of `:=` shows only in the code's stack.
                    match compile(&arena, &mut tree, &Default::default()) {
                        Err(error @ Error::Flow(_)) => describe(&error.into_diagnostics()[0]),
                        _ => checked,
                    }
                }
                Err(error) => describe(&error.into()),
            })
        },
    )
}
