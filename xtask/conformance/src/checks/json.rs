//! The JSON form of a tree: written as from CPython's tree, and read back unchanged.

use anyhow::{Result, ensure};
use pyast::{Arena, Mod, json};
use xtask_conformance::{Check, Input, PYTHON_3_14, Run, parse, random_module};

inventory::submit!(Check { name: "json", about: "The JSON form, written and read back", run });

fn run(run: &Run) -> Result<()> {
    let reference = run.reference(PYTHON_3_14, "json_form", "to_json")?;
    run.compare("corpus", &reference, run.corpus()?, ours)?;
    run.compare("random modules", &reference, &run.random(10_000, random_module), ours)
}

fn ours(input: &Input) -> Result<String> {
    let (arena, mut bytes) = (Arena::new(), Vec::new());
    let tree = parse(&arena, input)?;
    json::to_writer(&mut bytes, &tree, Some(PYTHON_3_14))?;
    let text = String::from_utf8(bytes)?;
    ensure!(json::from_str::<Mod>(&arena, &text)? == tree, "reading gives another tree");
    Ok(text)
}
