//! The test suites of pure-Python packages, run before and after a change to their modules.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::json;
use xtask_harness::python_files;

use crate::{Answer, Input, Outcome, PYTHON_3_14, Run};

/// A release on PyPI, the folder of its modules, and that of its tests. The quickest come first.
const SUITES: [(&str, &str, &str); 5] = [
    ("toolz==1.2.0", "toolz", "toolz/tests"),
    ("pyflakes==4.1.0", "pyflakes", "pyflakes/test"),
    ("pycparser==3.13", "pycparser", "tests"),
    ("more-itertools==11.2.1", "more_itertools", "tests"),
    ("pygments==2.21.1", "pygments", "tests"),
];

/// Compares each test's outcome with what it is after `change` has had every module of the package.
///
/// `change` gets a module's path and content in a scratch copy, and may write over it or put a
/// `.pyc` in `cache`, which is then Python's `pycache_prefix`. pip fetches the packages once, to `PYAST_DOWNLOADS` or else
/// `target/downloads`. `--quick` runs one suite.
pub fn compare_suites(
    run: &Run,
    cache: Option<&Path>,
    change: impl Fn(&Path, &Input) -> Result<()>,
) -> Result<()> {
    let unpack = run.reference(PYTHON_3_14, "suites", "unpack")?;
    let outcomes = run.reference(PYTHON_3_14, "suites", "outcomes")?;
    for (requirement, modules, tests) in &SUITES[..run.scaled(SUITES.len())] {
        let mut request = json!({"requirement": requirement, "tests": tests});
        let original = Input::new(*requirement, request.to_string());
        let before = read(outcomes.answers(&[original])?.remove(0))?;

        let root = tempfile::tempdir()?;
        (request["root"], request["cache"]) = (json!(root.path()), json!(cache));
        let changed = Input::new(*requirement, request.to_string());
        unpack.ask(&changed)?.map_err(|reason| anyhow!(reason))?;
        let mut files = python_files(&root.path().join(modules))?;
        files.retain(|file| !Path::new(&file.name).starts_with(root.path().join(tests)));
        ensure!(!files.is_empty(), "{requirement} has no modules in {modules}");
        for file in &files {
            change(file.name.as_ref(), file).with_context(|| file.name.clone())?;
        }
        let after = read(outcomes.ask(&changed)?)?;

        let added = after.keys().filter(|test| !before.contains_key(*test));
        let names: Vec<_> = before.keys().chain(added).map(|test| Input::new(test, [])).collect();
        run.verify(&format!("{requirement}, {} modules", files.len()), &names, |_, test| {
            let [before, after] =
                [&before, &after].map(|all| all.get(&test.name).map_or("absent", String::as_str));
            Ok(match Outcome::of(before, after) {
                Outcome::Match if before != "passed" => {
                    Outcome::Skip(format!("{before} both times"))
                }
                outcome => outcome,
            })
        });
    }
    Ok(())
}

fn read(answer: Answer) -> Result<BTreeMap<String, String>> {
    Ok(serde_json::from_str(&answer.map_err(|reason| anyhow!(reason))?)?)
}
