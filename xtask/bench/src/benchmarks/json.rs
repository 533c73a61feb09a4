//! Storing a tree and reading it back.

use std::hint::black_box;
use std::time::Duration;

use anyhow::Result;
use pyast::{Arena, Mod, binary, json};
use xtask_harness::PYTHON_3_14;

use crate::{Bench, Benchmark};

inventory::submit!(Benchmark {
    name: "json",
    about: "Write each tree as JSON, and read it back",
    run
});

fn run(bench: &Bench) -> Result<()> {
    let arena = Arena::new();
    let trees = bench.trees(&arena)?;
    // JSON holds the positions, so its peer is the dump that has them too.
    let write = || trees.iter().for_each(|tree| drop(black_box(to_json(tree))));
    let peer = "ast.dump with attributes";
    bench.beside_python("json", peer, PYTHON_3_14, "trees.dump_attributes_on_one_line", write)?;

    let note =
        |name, time: Duration| bench.note(name, &format!("{:>10.2} ms", time.as_secs_f64() * 1e3));
    let texts: Vec<String> =
        trees.iter().map(|tree| Ok(String::from_utf8(to_json(tree)?)?)).collect::<Result<_>>()?;
    let read =
        |text: &String| json::from_str::<Mod>(&Arena::new(), text).map(|tree| _ = black_box(tree));
    texts.iter().try_for_each(read)?;
    note("json-read", bench.best_time(|| texts.iter().try_for_each(read)));

    let write = || trees.iter().map(binary::to_vec).collect::<Result<Vec<_>, _>>();
    let stored = write()?;
    let read = |bytes: &Vec<u8>| {
        binary::from_slice::<Mod>(&Arena::new(), bytes).map(|tree| _ = black_box(tree))
    };
    stored.iter().try_for_each(read)?;
    note("binary", bench.best_time(write));
    note("binary-read", bench.best_time(|| stored.iter().try_for_each(read)));
    Ok(())
}

fn to_json(tree: &Mod<'_>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    json::to_writer(&mut bytes, tree, Some(PYTHON_3_14))?;
    Ok(bytes)
}
