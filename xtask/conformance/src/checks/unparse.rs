//! `unparse`: CPython's text wherever that is right, and right text everywhere.

use anyhow::Result;
use pyast::{Arena, unparse, unparse_annotation, walk};
use pyast_parser::Options;
use xtask_conformance::{
    Check, Input, PYTHON_3_14, Run, parse, parse_with, random_expression, random_module, round_trip,
};

inventory::submit!(Check {
    name: "unparse",
    about: "ast.unparse, and parsing its text again",
    run
});

fn run(run: &Run) -> Result<()> {
    let reference = |function| run.reference(PYTHON_3_14, "unparsing", function);
    let (corpus, modules) = (run.corpus()?, run.random(50_000, random_module));
    run.compare("text", &reference("faithful_text")?, corpus, |input| {
        Ok(unparse(parse(&Arena::new(), input)?))
    })?;
    let has_type_comment = |input: &&Input| input.bytes.windows(7).any(|text| text == b"# type:");
    let mut commented = xtask_conformance::cases(&["parse"])?;
    commented.extend(corpus.iter().filter(has_type_comment).cloned());
    run.compare(
        "text with type comments",
        &reference("with_type_comments")?,
        &commented,
        |input| {
            let options = Options { type_comments: true, ..Options::default() };
            Ok(unparse(parse_with(&Arena::new(), input, &options)?))
        },
    )?;
    run.verify("round trip", corpus, |_, input| round_trip(input));
    run.verify("round trip of random modules", &modules, |_, input| round_trip(input));
    let sample = &modules[..modules.len() / 5];
    run.compare(
        "text of each node of random modules",
        &reference("each_node")?,
        sample,
        |input| {
            Ok(walk(&parse(&Arena::new(), input)?).map(unparse).collect::<Vec<_>>().join("\n\n"))
        },
    )?;
    let annotations = run.random(50_000, random_expression);
    run.compare("postponed annotations", &reference("annotation")?, &annotations, annotation)
}

fn annotation(input: &Input) -> Result<String> {
    let arena = Arena::new();
    let source = Input::new("", [b"lambda: ", &input.bytes[..]].concat());
    let options = Options { mode: pyast_parser::Mode::Eval, ..Options::default() };
    let tree = parse_with(&arena, &source, &options)?;
    Ok(tree.as_expression().map(|root| unparse_annotation(&root.body)).unwrap_or_default())
}
