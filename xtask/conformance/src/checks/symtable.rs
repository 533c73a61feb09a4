//! Symbol tables.

use anyhow::Result;
use pyast::Arena;
use pyast_optimizer::symbols::SymbolTable;
use pyast_parser::Options;
use xtask_conformance::{Check, PYTHON_3_14, PYTHON_3_15, Run, parse_with, random_scoped_program};

inventory::submit!(Check { name: "symtable", about: "The output of python -m symtable", run });

fn run(run: &Run) -> Result<()> {
    for version in [PYTHON_3_14, PYTHON_3_15] {
        let reference = run.reference(version, "checking", "symbols")?;
        let options = Options { feature_version: version, ..Options::default() };
        let random = run.random(20_000, random_scoped_program);
        for (label, inputs) in [("corpus", run.corpus_for(version)?), ("random programs", random)] {
            run.compare(&format!("{version}, {label}"), &reference, &inputs, |input| {
                let arena = Arena::new();
                let table = SymbolTable::new(&parse_with(&arena, input, &options)?, version)?;
                Ok(in_steady_order(&table.listing("file").to_string()))
            })?;
        }
    }
    Ok(())
}

/// Sorts each run of names that a scope only passes on, which CPython has in hash order.
fn in_steady_order(listing: &str) -> String {
    let mut lines: Vec<_> = listing.split_inclusive('\n').collect();
    let is_passed_on = |line: &str| line.ends_with(": \n");
    lines.chunk_by_mut(|a, b| is_passed_on(a) && is_passed_on(b)).for_each(<[_]>::sort_unstable);
    lines.concat()
}
