//! From source to code objects.

use std::hint::black_box;

use anyhow::Result;
use pyast::Arena;
use pyast_compiler::{Options, compile_parsed};
use xtask_harness::PYTHON_3_14;

use crate::{Bench, Benchmark};

inventory::submit!(Benchmark { name: "compile", about: "Compile each file in memory", run });

fn run(bench: &Bench) -> Result<()> {
    bench.beside_python("compile", "compile()", PYTHON_3_14, "compiling.code", || {
        for source in bench.sources() {
            let arena = Arena::new();
            let mut tree = pyast_parser::parse(&arena, source).expect("the corpus parses");
            black_box(compile_parsed(&arena, &mut tree, &Options::default()).is_ok());
        }
    })
}
