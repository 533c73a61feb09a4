//! From source to the optimized tree.

use std::hint::black_box;

use anyhow::Result;
use pyast::{Arena, Version};
use pyast_optimizer::{Options, optimize, validate};
use xtask_harness::PYTHON_3_13;

use crate::{Bench, Benchmark};

inventory::submit!(Benchmark {
    name: "optimize",
    about: "Parse, validate and fold each file",
    run
});

fn run(bench: &Bench) -> Result<()> {
    for (name, preset) in [("optimize", Options::cpython()), ("optimize-full", Options::full())] {
        let options = Options { level: Some(1), ..preset };
        let ours = || {
            for source in bench.sources() {
                let arena = Arena::new();
                let mut tree = pyast_parser::parse(&arena, source).expect("the corpus parses");
                validate(&tree, Version::DEFAULT).expect("a parsed tree is valid");
                black_box((optimize(&arena, &mut tree, &options), tree));
            }
        };
        let peer = "ast.parse(optimize=1)";
        bench.beside_python(name, peer, PYTHON_3_13, "optimizing.parse_and_fold", ours)?;
    }
    Ok(())
}
