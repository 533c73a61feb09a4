//! What holds of every tree, on the samples in testdata/ and on seeded mutations of them.

use fastrand::Rng;
use pyast::{
    Arena, DumpOptions, LineIndex, Mod, NodeRef, Version, compare, dump, iter_child_nodes,
    unparse_for, walk,
};
use pyast_parser::{Mode, Options, decode, parse, parse_with};

const NEWEST: Options = Options {
    mode: Mode::Exec,
    type_comments: false,
    feature_version: Version::NEWEST,
    comments: false,
};

fn testdata(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../testdata/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The valid samples, and those under "Mistakes".
fn samples() -> (Vec<String>, Vec<String>) {
    let sources = |text: &str| {
        let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with("##"));
        lines.map(|line| line.replace('⏎', "\n") + "\n").collect()
    };
    let text = testdata("syntax.txt");
    let (valid, invalid) = text.split_once("## Mistakes").unwrap();
    (sources(valid), sources(invalid))
}

/// The names and the bytes of the cases of a kind.
fn cases(kind: &str) -> Vec<(String, Vec<u8>)> {
    let read = |line: &str| {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let bytes = match case["source_hex"].as_str() {
            Some(hex) => {
                let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
                (0..hex.len()).step_by(2).map(byte).collect()
            }
            None => case["source"].as_str().unwrap().as_bytes().to_vec(),
        };
        (case["kind"] == kind).then(|| (case["id"].as_str().unwrap().into(), bytes))
    };
    testdata("cases.jsonl").lines().filter_map(read).collect()
}

/// Every node lies in the source and within its parent, and a name's text is at its place.
fn check_positions(tree: &Mod<'_>, source: &str) {
    let lines = LineIndex::new(source);
    let range = |node: NodeRef<'_, '_>| Some(lines.range(node.span()?).expect(source));
    for node in walk(tree) {
        let Some(outer) = range(node) else { continue };
        if let NodeRef::Name(name) = node
            && source[outer.clone()].is_ascii()
        {
            assert_eq!(&source[outer.clone()], name.id, "{source}");
        }
        // A definition starts after its decorators.
        let is_decorated =
            source[..outer.start].contains('@') && node.kind().name().ends_with("Def");
        for inner in iter_child_nodes(node).filter_map(range) {
            assert!(
                (is_decorated || outer.start <= inner.start) && inner.end <= outer.end,
                "{source}"
            );
        }
    }
}

#[test]
fn gives_cpythons_tree_and_positions() {
    let options =
        DumpOptions { include_attributes: true, annotate_fields: false, ..DumpOptions::default() };
    let expected = include_str!("trees.txt").lines().filter(|line| !line.starts_with('#'));
    let lines: Vec<&str> = expected.collect();
    assert!(lines.len() > 20);
    for [source, expected] in lines.as_chunks().0 {
        let (arena, source) = (Arena::new(), source.replace('⏎', "\n"));
        let text = dump(parse(&arena, &source).unwrap(), &options);
        let labels = [", end_lineno=", ", end_col_offset=", ", col_offset=", "lineno="];
        let text = labels
            .iter()
            .zip(["-", ":", ":", ""])
            .fold(text, |text, (old, new)| text.replace(old, new));
        assert_eq!(text, expected.trim_start(), "{source}");
    }
}

#[test]
fn parses_the_valid_cases_and_samples() {
    let files = [cases("parse"), cases("run")].concat();
    assert!(files.len() > 20);
    let decoded = files.iter().map(|(name, bytes)| decode(bytes).expect(name).into_owned());
    for source in decoded.chain(samples().0) {
        let arena = Arena::new();
        check_positions(&parse_with(&arena, &source, &NEWEST).expect(&source).tree, &source);
    }
}

#[test]
fn refuses_the_cases_that_cpythons_parser_refuses() {
    let error = |(name, bytes): (String, Vec<u8>)| {
        let error =
            decode(&bytes).and_then(|source| parse(&Arena::new(), &source).map(drop)).err()?;
        Some(format!("{name}: {}\n", error.message))
    };
    let errors: String = cases("reject").into_iter().filter_map(error).collect();
    assert_eq!(errors, include_str!("rejected.txt"));
}

fn mutate(samples: &[String], rng: &mut Rng) -> String {
    let mut text: Vec<char> = rng.choice(samples).unwrap().chars().collect();
    for _ in 0..rng.usize(1..4) {
        let donor: Vec<char> = rng.choice(samples).unwrap().chars().collect();
        let (at, from) = (rng.usize(..=text.len()), rng.usize(..donor.len()));
        let removed = at..text.len().min(at + rng.usize(..3));
        text.splice(removed, donor[from..].iter().copied().take(rng.usize(..4)));
    }
    text.into_iter().collect()
}

#[test]
fn a_mutation_gives_a_sound_tree_or_an_error_in_the_source() {
    let (valid, invalid) = samples();
    let (samples, mut rng, mut accepted) = ([valid, invalid].concat(), Rng::with_seed(1), 0);
    for _ in 0..10_000 {
        let (arena, source) = (Arena::new(), mutate(&samples, &mut rng));
        let mode =
            rng.choice([Mode::Exec, Mode::Exec, Mode::Single, Mode::Eval, Mode::FuncType]).unwrap();
        match parse_with(&arena, &source, &Options { mode, comments: rng.bool(), ..NEWEST }) {
            Ok(parsed) => {
                accepted += 1;
                check_positions(&parsed.tree, &source);
                // `unparse` writes `<>` as `!=`, which that import forbids.
                if mode == Mode::Exec && !source.contains("barry") {
                    let text = unparse_for(&parsed.tree, Version::NEWEST);
                    let again = parse_with(&arena, arena.str(&text), &NEWEST).expect(&text).tree;
                    assert!(compare(&parsed.tree, &again, false), "{source}");
                }
            }
            Err(error) => {
                let last = source.split('\n').count() as i32;
                assert!(error.lineno.is_some_and(|line| (0..=last).contains(&line)), "{source}");
            }
        }
    }
    assert!(accepted > 500, "{accepted}");
}
