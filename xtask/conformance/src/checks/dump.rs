//! The parser's trees and positions, as `dump` shows them.

use anyhow::Result;
use pyast::{Arena, DumpOptions, dump};
use pyast_parser::Options;
use xtask_conformance::{Check, Input, PYTHON_3_14, Run, parse, parse_with, random_module};

inventory::submit!(Check { name: "dump", about: "ast.dump of the parsed tree", run });

fn run(run: &Run) -> Result<()> {
    let reference = run.reference(PYTHON_3_14, "dumps", "with_attributes")?;
    run.compare("dump -a", &reference, run.corpus()?, with_attributes)?;
    let reference = run.reference(PYTHON_3_14, "dumps", "with_options")?;
    run.compare("other options", &reference, run.corpus()?, with_options)?;
    run.compare("random modules", &reference, &run.random(20_000, random_module), with_options)
}

fn with_attributes(input: &Input) -> Result<String> {
    let arena = Arena::new();
    let (note, tree) =
        match parse_with(&arena, input, &Options { type_comments: true, ..Options::default() }) {
            Ok(tree) => ("", tree),
            Err(_) => ("a type comment is misplaced\n", parse(&arena, input)?),
        };
    let options =
        DumpOptions { include_attributes: true, indent: Some("   "), ..DumpOptions::default() };
    Ok(note.to_owned() + &dump(&tree, &options))
}

fn with_options(input: &Input) -> Result<String> {
    let has_bit = |bit| input.bytes.len() & bit != 0;
    let options = DumpOptions {
        annotate_fields: has_bit(1),
        include_attributes: has_bit(2),
        show_empty: has_bit(4),
        indent: has_bit(8).then_some("\t"),
        ..DumpOptions::default()
    };
    Ok(dump(parse(&Arena::new(), input)?, &options))
}
