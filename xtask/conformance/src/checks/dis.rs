//! Listings of bytecode.

use anyhow::Result;
use pyast::Arena;
use pyast_compiler::{Options, compile};
use xtask_conformance::{Check, PYTHON_3_14, Run, parse};

inventory::submit!(Check { name: "dis", about: "The listing of python -m dis", run });

fn run(run: &Run) -> Result<()> {
    run.compare(
        "corpus",
        &run.reference(PYTHON_3_14, "bytecode", "listing")?,
        run.corpus()?,
        |input| {
            let arena = Arena::new();
            let program = compile(&arena, &mut parse(&arena, input)?, &Options::default())?;
            let listing = program.listing("file").to_string();
            Ok(listing
                .split_terminator('\n')
                .map(|line| format!("{}\n", steady_part(line)))
                .collect())
        },
    )
}

/// A line up to an address or the items of a set, which vary between CPython's runs.
fn steady_part(line: &str) -> &str {
    let is_address = |&start: &usize| {
        line[start + 6..]
            .trim_start_matches(|digit: char| digit.is_ascii_hexdigit())
            .starts_with(", file")
    };
    let addresses = line.match_indices(" at 0x").map(|(start, _)| start).filter(is_address);
    &line[..addresses.chain(line.find("(frozenset({")).min().unwrap_or(line.len())]
}
