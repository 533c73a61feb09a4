//! From a tree to source.

use std::hint::black_box;

use anyhow::Result;
use pyast::Arena;
use ruff_python_codegen::{Generator, Indentation};

use crate::{Bench, Benchmark};

inventory::submit!(Benchmark { name: "unparse", about: "Write the source of each tree", run });

fn run(bench: &Bench) -> Result<()> {
    let arena = Arena::new();
    let (trees, ruff_trees) = (bench.trees(&arena)?, bench.ruff_trees()?);
    let indentation = Indentation::default();
    let ours = || trees.iter().for_each(|tree| drop(black_box(pyast::unparse(tree))));
    let theirs = || {
        for tree in &ruff_trees {
            let mut generator = Generator::new(&indentation, Default::default());
            generator.unparse_suite(&tree.body);
            black_box(generator);
        }
    };
    bench.beside("unparse", "ruff_python_codegen 0.0.10", ours, theirs)
}
