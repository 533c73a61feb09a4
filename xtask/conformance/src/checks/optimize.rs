//! The preset `full`: programs do on CPython 3.14 what they did before.

use std::collections::BTreeMap;
use std::sync::Mutex;

use anyhow::{Result, ensure};
use pyast::{Arena, CloneIn, Mod, json, unparse};
use pyast_optimizer::{CheckOptions, Options, Rule, check, optimize};
use xtask_conformance::{
    Answer, Check, Input, Outcome, PYTHON_3_14, Run, cases, compare_suites, parse,
    random_printed_expression, random_program,
};

inventory::submit!(Check {
    name: "optimize",
    about: "What programs do, before and after the preset full",
    run: programs
});
inventory::submit!(Check {
    name: "optimize-corpus",
    about: "The preset full leaves valid trees that a second run keeps, and each rule's count",
    run: corpus
});
inventory::submit!(Check {
    name: "optimize-suites",
    about: "The test suites of packages, with their source optimized",
    run: suites
});

/// This case prints its own columns, which source cannot keep.
const PRINTS_COLUMNS: &str = "case twin-code-objects-keep-positions";

/// A level to optimize for, and the counts of `-O` to run the original and the result with.
#[derive(Clone, Copy)]
struct Setting(Option<u8>, u8, u8);

const SETTINGS: [Setting; 5] = [
    Setting(None, 0, 0),
    Setting(None, 1, 1),
    Setting(Some(0), 0, 0),
    Setting(Some(1), 1, 0),
    Setting(Some(2), 2, 0),
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Through {
    Source,
    Tree,
}

fn options(level: Option<u8>) -> Options {
    Options { level, assume_builtins: true, explain: true, ..Options::full() }
}

fn programs(run: &Run) -> Result<()> {
    let cases = cases(&["run"])?;
    let expressions = run.random(100_000, random_printed_expression);
    let programs = run.random(10_000, random_program);
    for through in [Through::Source, Through::Tree] {
        let cases = cases.iter().filter(|it| through == Through::Tree || it.name != PRINTS_COLUMNS);
        let each = cases.flat_map(|case| SETTINGS.map(|setting| (case, setting)));
        compare_runs(run, "cases, in five settings", through, each.collect())?;
        for (label, inputs) in
            [("random expressions", &expressions), ("random programs", &programs)]
        {
            compare_runs(run, label, through, inputs.iter().map(with_setting).collect())?;
        }
    }
    Ok(())
}

/// A t-string's source text can spell `__debug__`, which only the interpreter's own flag folds.
fn with_setting(input: &Input) -> (&Input, Setting) {
    let Setting(level, before, after) = SETTINGS[input.bytes.len() % SETTINGS.len()];
    let has_template = input.bytes.windows(3).any(|text| text == b"t'{");
    (input, Setting(level, before, if has_template { before } else { after }))
}

fn compare_runs(
    run: &Run,
    label: &str,
    through: Through,
    all: Vec<(&Input, Setting)>,
) -> Result<()> {
    let request = |input: &Input, count: u8, form: u8, program: &[u8]| {
        Input::new(format!("-O{count} {}", input.name), [&[b'0' + count, form], program].concat())
    };
    let (mut originals, mut results, mut faults) = (Vec::new(), Vec::new(), Vec::new());
    for (input, Setting(level, before, after)) in all {
        let program = optimized(input, level, through);
        let form = if through == Through::Tree { b't' } else { b's' };
        originals.push(request(input, before, b's', &input.bytes));
        results.push(request(input, after, form, program.as_deref().unwrap_or_default()));
        faults.push(program.err());
    }
    let reference = run.reference(PYTHON_3_14, "running", "behaviour")?;
    let (before, after) = (reference.answers(&originals)?, reference.answers(&results)?);
    run.verify(&format!("{label}, through {through:?}"), &originals, |index, _| {
        match (&before[index], &faults[index]) {
            (Err(reason), _) => Ok(Outcome::Skip(reason.clone())),
            (Ok(_), Some(fault)) => Ok(Outcome::Mismatch(format!("{fault:#}"))),
            (Ok(before), None) => judge(before, &after[index]),
        }
    });
    Ok(())
}

/// The compiler's warnings go with the code that is removed, but there must be no new one.
fn judge(before: &str, after: &Answer) -> Result<Outcome> {
    fn parts(answer: &str) -> Result<(Vec<String>, &str)> {
        let (warnings, output) = answer.split_once('\n').unwrap_or_default();
        Ok((serde_json::from_str(warnings)?, output))
    }
    let after = after.as_deref().map_err(|reason| anyhow::anyhow!("afterwards {reason}"))?;
    let ((old_warnings, before), (warnings, after)) = (parts(before)?, parts(after)?);
    ensure!(warnings.len() <= old_warnings.len(), "new warnings: {warnings:?}");
    Ok(if asks_no_more(before, after) { Outcome::Match } else { Outcome::of(before, after) })
}

/// Whether two outputs are equal, except that the first may ask again for a truth that it has just
/// been told. Whether CPython does so depends on the jumps between two tests.
fn asks_no_more(before: &str, after: &str) -> bool {
    let (mut after, mut previous) = (after.split('\n').peekable(), "");
    let is_matched = |line| {
        let is_repeat =
            std::mem::replace(&mut previous, line) == line && line.starts_with("truth of");
        after.next_if_eq(&line).is_some() || is_repeat
    };
    before.split('\n').all(is_matched) && after.next().is_none()
}

fn optimized(input: &Input, level: Option<u8>, through: Through) -> Result<Vec<u8>> {
    let (arena, mut bytes) = (Arena::new(), Vec::new());
    let mut tree = parse(&arena, input)?;
    optimize(&arena, &mut tree, &options(level));
    ensure_settled(&arena, &tree, &options(level))?;
    match through {
        Through::Source => bytes = unparse(&tree).into(),
        Through::Tree => json::to_writer(&mut bytes, &tree, Some(PYTHON_3_14))?,
    }
    Ok(bytes)
}

fn ensure_settled<'a>(arena: &'a Arena, tree: &Mod<'a>, options: &Options) -> Result<()> {
    let mut again = tree.clone_in(arena);
    let report = optimize(arena, &mut again, &Options { explain: true, ..*options });
    ensure!(report.rewrites.is_empty(), "a second run rewrites {}", report.rewrites[0]);
    ensure!(again == *tree, "a second run changes the tree");
    Ok(())
}

fn corpus(run: &Run) -> Result<()> {
    let counts: Mutex<BTreeMap<Rule, [usize; 3]>> = Mutex::default();
    let presets = [Options::cpython(), Options::full(), options(Some(2))];
    run.verify("files", run.corpus()?, |_, input| {
        let arena = Arena::new();
        let compiles = |tree: &Mod<'_>| check(tree, &CheckOptions::default()).is_ok();
        let Some(original) = parse(&arena, input).ok().filter(compiles) else {
            return Ok(Outcome::Skip("not valid Python".into()));
        };
        for (column, preset) in presets.into_iter().enumerate() {
            let mut tree = original.clone_in(&arena);
            let report = optimize(&arena, &mut tree, &Options { explain: true, ..preset });
            check(&tree, &CheckOptions::default())?;
            if !preset.like_cpython {
                ensure_settled(&arena, &tree, &preset)?;
            }
            if let (false, Ok(mut counts)) = (input.name.starts_with("case "), counts.lock()) {
                report
                    .rewrites
                    .iter()
                    .for_each(|it| counts.entry(it.rule).or_default()[column] += 1);
            }
        }
        Ok(Outcome::Match)
    });
    println!("  | Rule | cpython | full | full -O 2 --assume-builtins |");
    for (rule, [cpython, full, most]) in counts.into_inner()? {
        println!("  | {rule} | {cpython} | {full} | {most} |");
    }
    Ok(())
}

fn suites(run: &Run) -> Result<()> {
    compare_suites(run, None, |path, input| {
        Ok(std::fs::write(path, optimized(input, None, Through::Source)?)?)
    })
}

#[cfg(test)]
mod tests {
    use xtask_conformance::{Rng, random_module};

    use super::*;

    #[test]
    fn the_cases_and_random_programs_still_compile_and_then_rest() {
        let (mut rng, mut inputs) = (Rng::with_seed(0), cases(&["parse", "run"]).unwrap());
        for generate in [random_program, random_printed_expression, random_module] {
            inputs.extend((0..300).map(|_| Input::generated(generate(&mut rng))));
        }
        let compiles = |input: &Input| {
            parse(&Arena::new(), input).is_ok_and(|tree| check(&tree, &Default::default()).is_ok())
        };
        inputs.retain(compiles);
        assert!(inputs.len() > 500, "only {} inputs compile", inputs.len());
        for (input, Setting(level, ..)) in inputs.iter().map(with_setting) {
            let source = optimized(input, level, Through::Source).expect(&input.name);
            assert!(compiles(&Input::new("", source)), "{}", input.name);
        }
    }

    #[test]
    fn only_a_repeated_question_may_go() {
        assert!(asks_no_more("truth of a\ntruth of a\n1", "truth of a\n1"));
        assert!(!asks_no_more("truth of a\n1", "truth of a\ntruth of a\n1"));
        assert!(!asks_no_more("truth of a\n1", "1"));
        assert!(!asks_no_more("1\n1", "1"));
    }
}
