//! A tree as text.

use std::hint::black_box;

use anyhow::Result;
use pyast::{Arena, DumpOptions};
use xtask_harness::PYTHON_3_14;

use crate::{Bench, Benchmark};

inventory::submit!(Benchmark {
    name: "dump",
    about: "Dump each tree, plain and as `-a` does",
    run
});

fn run(bench: &Bench) -> Result<()> {
    let arena = Arena::new();
    let trees = &bench.trees(&arena)?;
    let ours = |options| {
        move || trees.iter().for_each(|tree| drop(black_box(pyast::dump(tree, &options))))
    };
    let plain = DumpOptions::default();
    bench.beside_python("dump", "ast.dump", PYTHON_3_14, "trees.dump", ours(plain))?;
    let full = DumpOptions { include_attributes: true, indent: Some("   "), ..plain };
    bench.beside_python(
        "dump-attributes",
        "ast.dump",
        PYTHON_3_14,
        "trees.dump_attributes",
        ours(full),
    )
}
