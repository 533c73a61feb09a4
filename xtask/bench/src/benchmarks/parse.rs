//! Parsing and freeing: real code, code with an error, and sources of odd shapes.

use std::hint::black_box;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use pyast::Arena;

use crate::shapes::Shape;
use crate::{Bench, Benchmark};

inventory::submit!(Benchmark { name: "parse", about: "Parse and free", run });

const PEER: &str = "ruff_python_parser 0.0.10";

fn run(bench: &Bench) -> Result<()> {
    compare(bench, "parse", bench.sources(), true)?;
    let broken: Vec<String> = bench.sources().iter().map(|it| format!("{it}\nf(a b)\n")).collect();
    compare(bench, "parse-error", &broken, false)?;
    for shape in Shape::value_variants() {
        compare(bench, &format!("parse-{}", shape.name()), &[shape.source(Shape::ITEMS)], true)?;
    }
    memory(bench)
}

fn compare(bench: &Bench, name: &str, sources: &[String], are_valid: bool) -> Result<()> {
    let count = |is_valid: fn(&str) -> bool| sources.iter().filter(|it| is_valid(it)).count();
    let ours = || count(|source| black_box(pyast_parser::parse(&Arena::new(), source)).is_ok());
    let theirs = || count(|source| black_box(ruff_python_parser::parse_module(source)).is_ok());
    let expected = if are_valid { sources.len() } else { 0 };
    ensure!(ours() == expected && theirs() == expected, "a side misjudges a source of {name}");
    bench.beside(name, PEER, ours, theirs)
}

/// Ours borrows names and strings from the source, which ruff's copies.
fn memory(bench: &Bench) -> Result<()> {
    let (mut source_bytes, mut used, mut reserved) = (0, 0, 0);
    for source in bench.sources() {
        let mut arena = Arena::new();
        pyast_parser::parse(&arena, source)?;
        source_bytes += source.len();
        used += arena.used_bytes();
        reserved += arena.reserved_bytes();
    }
    let theirs: usize = bench.ruff_trees()?.iter().map(get_size2::GetSize::get_heap_size).sum();
    let [used, reserved, theirs] =
        [used, reserved, theirs].map(|it| it as f64 / source_bytes as f64);
    let text = format!(
        "{used:.2} bytes used and {reserved:.2} reserved per source byte; ruff's tree holds {theirs:.2}"
    );
    bench.note("parse-memory", &text);
    Ok(())
}
