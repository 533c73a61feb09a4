//! Trees and their text with Python 3.15 selected.

use anyhow::Result;
use pyast::{Arena, unparse_for};
use pyast_parser::Options;
use xtask_conformance::{
    Check, Input, PYTHON_3_15, Run, compare_parsing, parse_with, syntax_samples, with_options,
};

inventory::submit!(Check { name: "python-3.15", about: "dump -a and unparse under 3.15", run });

fn run(run: &Run) -> Result<()> {
    let options = Options { feature_version: PYTHON_3_15, ..Options::default() };
    let text = run.reference(PYTHON_3_15, "unparsing", "faithful_text")?;
    for (label, inputs) in
        [("corpus", run.corpus_for(PYTHON_3_15)?), ("samples", syntax_samples()?)]
    {
        let requests: Vec<Input> = inputs.iter().map(|it| with_options(it, &options)).collect();
        compare_parsing(run, &format!("dump -a of the {label}"), PYTHON_3_15, &requests)?;
        run.compare(&format!("unparse of the {label}"), &text, &inputs, |input| {
            Ok(unparse_for(parse_with(&Arena::new(), input, &options)?, PYTHON_3_15))
        })?;
    }
    Ok(())
}
