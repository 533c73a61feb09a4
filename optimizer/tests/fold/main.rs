//! Each rule of the tree optimizer: what it rewrites, what it must keep, and that it then rests.

mod cpython;
mod dead_code;
mod expressions;
mod limits;
mod report;

use pyast::{Arena, CloneIn, unparse};
use pyast_optimizer::{CheckOptions, Options, check, optimize};

/// Optimizes source. The result must compile, with no new warning, and a second run must keep it.
#[track_caller]
fn optimized(options: Options, source: &str) -> String {
    let (arena, options) = (Arena::new(), Options { explain: true, ..options });
    let settings = CheckOptions { version: pyast::Version::NEWEST, level: 0 };
    let syntax = pyast_parser::Options { feature_version: settings.version, ..Default::default() };
    let mut tree = pyast_parser::parse_with(&arena, source, &syntax).unwrap().tree;
    let warnings = check(&tree, &settings).unwrap().warnings.len();
    optimize(&arena, &mut tree, &options);
    let after = check(&tree, &settings).unwrap().warnings;
    assert!(options.like_cpython || after.len() <= warnings, "{source} warns: {after:?}");

    let mut again = tree.clone_in(&arena);
    assert_eq!(optimize(&arena, &mut again, &options).rewrites, [], "{source}");
    assert!(again == tree, "a second run changes {source}");
    unparse(&tree)
}

/// The expected source may be laid out in any way.
#[track_caller]
fn rewrites_with(options: Options, source: &str, expected: &str) {
    let as_unparsed =
        optimized(Options { rules: pyast_optimizer::Rules::NONE, ..options }, expected);
    assert_eq!(optimized(options, source), as_unparsed, "{source}");
}

#[track_caller]
fn rewrites(source: &str, expected: &str) {
    rewrites_with(Options::full(), source, expected);
}

#[track_caller]
fn keeps(source: &str) {
    rewrites(source, source);
}

/// Asserts the very text that an expression folds to.
#[track_caller]
fn folds_with(options: Options, expression: &str, expected: &str) {
    assert_eq!(optimized(options, &format!("v = {expression}")), format!("v = {expected}"));
}

#[track_caller]
fn folds(expression: &str, expected: &str) {
    folds_with(Options::full(), expression, expected);
}

fn at_level(level: u8) -> Options {
    Options { level: Some(level), ..Options::full() }
}
