//! From source to all the errors and warnings of `compile()`.

use std::hint::black_box;

use anyhow::Result;
use pyast::Arena;
use pyast_optimizer::{CheckOptions, check, check_program};
use xtask_harness::PYTHON_3_14;

use crate::{Bench, Benchmark};

inventory::submit!(Benchmark { name: "check", about: "Parse, validate and check each file", run });

fn run(bench: &Bench) -> Result<()> {
    // `pyast check` validates the structure only of stored trees, since a parsed one has no faults.
    for (name, validates) in [("check", true), ("check-source", false)] {
        bench.beside_python(name, "symtable", PYTHON_3_14, "compiling.symbol_table", || {
            for source in bench.sources() {
                let arena = Arena::new();
                let tree = pyast_parser::parse(&arena, source).expect("the corpus parses");
                let check = if validates { check } else { check_program };
                black_box(check(&tree, &CheckOptions::default()).is_ok());
            }
        })?;
    }
    Ok(())
}
