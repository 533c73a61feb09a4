//! Code objects: instructions, constants, names, flags, stack size, line and exception tables.

use anyhow::Result;
use pyast::Arena;
use pyast_compiler::{Options, compile, marshal};
use pyast_parser::Mode;
use rayon::prelude::*;
use xtask_conformance::{
    Check, Input, Outcome, PYTHON_3_14, Run, parse_with, program_samples,
    random_constant_expression, random_module, random_printed_expression, random_program,
    random_scoped_program, snippets, syntax_samples, tree_mutations,
};

inventory::submit!(Check { name: "compile", about: "The code objects of compile()", run });

const EXEC: (Mode, &str) = (Mode::Exec, "exec");

fn run(run: &Run) -> Result<()> {
    let (corpus, mut rng) = (run.corpus()?, run.rng());
    for level in 0..=2 {
        compare(run, &format!("corpus at -O {level}"), EXEC, level, corpus)?;
    }
    let statements = snippets(corpus, run.scaled(5000), &mut rng);
    compare(run, "statements, mode single", (Mode::Single, "single"), 0, &statements)?;
    let expressions = run.random(20_000, random_constant_expression);
    compare(run, "constant expressions, mode eval", (Mode::Eval, "eval"), 0, &expressions)?;
    let sets = [
        ("samples", [program_samples()?, syntax_samples()?].concat()),
        ("random scopes", run.random(50_000, random_scoped_program)),
        ("random syntax", run.random(10_000, random_module)),
        ("random control flow", run.random(10_000, random_program)),
        ("random expressions", run.random(10_000, random_printed_expression)),
        ("mutated trees", tree_mutations(&statements, run.scaled(10_000), &mut rng)),
    ];
    sets.iter().try_for_each(|(label, inputs)| compare(run, label, EXEC, 0, inputs))
}

fn compare(
    run: &Run,
    label: &str,
    (mode, name): (Mode, &str),
    level: u8,
    inputs: &[Input],
) -> Result<()> {
    let request = |input: &Input| {
        let header = format!("{name} {level} {}\n", input.bytes.len());
        let code = compiled(input, mode, level).unwrap_or_default();
        Input::new(&input.name, [header.as_bytes(), &input.bytes, &code].concat())
    };
    let requests: Vec<_> = inputs.par_iter().map(request).collect();
    let answers = run.reference(PYTHON_3_14, "bytecode", "difference")?.answers(&requests)?;
    run.verify(label, inputs, |index, _| {
        Ok(match answers[index].clone() {
            Ok(difference) if difference.is_empty() => Outcome::Match,
            Ok(difference) => Outcome::Mismatch(difference),
            Err(reason) => Outcome::Skip(reason),
        })
    });
    Ok(())
}

fn compiled(input: &Input, mode: Mode, level: u8) -> Result<Vec<u8>> {
    let arena = Arena::new();
    let mut tree = match input.bytes.starts_with(b"{\"_type\"") {
        true => pyast::json::from_str(&arena, str::from_utf8(&input.bytes)?)?,
        false => parse_with(&arena, input, &pyast_parser::Options { mode, ..Default::default() })?,
    };
    let program = compile(&arena, &mut tree, &Options { level, ..Options::default() })?;
    Ok(marshal(&program, "file".into())?)
}
