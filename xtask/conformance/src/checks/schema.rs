//! The JSON Schema, as another implementation reads it: it takes real trees, and no damaged one.

use anyhow::Result;
use pyast::{Arena, json};
use xtask_conformance::{Check, Input, Outcome, PYTHON_3_14, Run, parse};

inventory::submit!(Check { name: "schema", about: "JSON trees against the JSON Schema", run });

/// The JSON of a whole corpus is too large to hold.
const FILES_AT_ONCE: usize = 200;

/// Each replaces a text by one that no tree may have.
const DAMAGES: [(&str, &str); 5] = [
    (r#""_type":"Name""#, r#""_type":"Noun""#),
    (r#""_type":"Load""#, r#""_type":"Add""#),
    (r#""id":"a","#, ""),
    (r#""id":"a""#, r#""id":"a","extra":1"#),
    (r#""value":1,"#, r#""value":{"int":"one"},"#),
];

fn run(run: &Run) -> Result<()> {
    let reference = run.reference(PYTHON_3_14, "schema", "verdict")?;
    let request = |name: &str, tree: &str| Input::new(name, format!("{}\0{tree}", json::SCHEMA));
    let (corpus, mut outcomes) = (run.corpus()?, Vec::new());
    for inputs in corpus.chunks(FILES_AT_ONCE) {
        let trees: Vec<_> = inputs.iter().map(|input| tree_of(input).ok()).collect();
        let requests: Vec<_> = trees.iter().flatten().map(|tree| request("a tree", tree)).collect();
        let mut verdicts = reference.answers(&requests)?.into_iter().flatten();
        outcomes.extend(trees.iter().map(|tree| match tree {
            Some(_) => Outcome::of("valid", &verdicts.next().unwrap_or_default()),
            None => Outcome::Skip("not valid Python".into()),
        }));
    }
    run.verify("files", corpus, |index, _| Ok(outcomes[index].clone()));

    let tree = tree_of(&Input::generated("a + 1"))?;
    let damaged = DAMAGES.map(|(old, new)| request(new, &tree.replace(old, new)));
    run.compare("damaged trees", &reference, &damaged, |_| Ok("invalid".into()))
}

fn tree_of(input: &Input) -> Result<String> {
    let mut bytes = Vec::new();
    json::to_writer(&mut bytes, &parse(&Arena::new(), input)?, Some(PYTHON_3_14))?;
    Ok(String::from_utf8(bytes)?)
}
