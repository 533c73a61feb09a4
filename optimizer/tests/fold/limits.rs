//! Long and deep programs, on a small stack and in memory in proportion to their size.

use std::thread;

use pyast::{Arena, unparse};
use pyast_optimizer::{Options, optimize};

use crate::{folds, keeps};

const TERMS: usize = 45_000;

/// Optimizes and unparses on a stack of 2 MiB, with and without a report.
#[track_caller]
fn gives(source: &str, expected: &str) {
    let run = |explain| {
        let mut arena = Arena::new();
        let mut tree = pyast_parser::parse(&arena, source).unwrap();
        let report = optimize(&arena, &mut tree, &Options { explain, ..Options::full() });
        let text = unparse(&tree);
        (text, arena.used_bytes() + report.to_string().len())
    };
    for explain in [false, true] {
        let small_stack = thread::Builder::new().stack_size(2 << 20);
        let (text, bytes) = thread::scope(|scope| {
            small_stack.spawn_scoped(scope, || run(explain)).unwrap().join().unwrap()
        });
        assert!(text == expected, "{text:.200}");
        assert!(bytes < 200 * source.len(), "{bytes} bytes for {} of source", source.len());
    }
}

fn chain(term: &str, operator: &str) -> String {
    format!("v = {}", vec![term; TERMS].join(operator))
}

#[test]
fn long_sums() {
    gives(&chain("1", " + "), "v = 45000");
    gives(&chain("0.5", " + "), "v = 22500.0");
    gives(&chain("'ab'", " + "), &format!("v = '{}'", "ab".repeat(TERMS)));
    gives(&chain("f'{1}'", " + "), &format!("v = '{}'", "1".repeat(TERMS)));
    gives(&chain("(1,)", " + "), &format!("v = ({})", ["1"; TERMS].join(", ")));
    gives(&chain("a", " + "), &chain("a", " + "));
    gives(&chain("1", " and "), "v = 1");
}

#[test]
fn long_chains_on_a_large_constant() {
    let slices = format!("v = '{}'{}", "a".repeat(20_000), "[1:]".repeat(5000));
    gives(&slices, &slices);

    let differences = format!("0x{}{}", "f".repeat(200_000), " - 1".repeat(TERMS));
    let mut arena = Arena::new();
    let mut tree = pyast_parser::parse(&arena, &differences).unwrap();
    optimize(&arena, &mut tree, &Options::cpython());
    assert!(arena.used_bytes() < 24 << 20);
}

#[test]
fn long_chains_of_elif() {
    let chain = |test: &str| {
        format!("if {test}:\n    a\n{}else:\n    b", format!("elif {test}:\n    a\n").repeat(5999))
    };
    gives(&chain("x"), &chain("x"));
    gives(&chain("0"), "b");
    gives(&chain("1"), "a");
    gives(&format!("{}\n    c: int", chain("1")), &format!("{}\n    c: int", chain("1")));
}

#[test]
fn deep_brackets() {
    let nested = |open: &str, inside: &str, close: &str| {
        format!("v = {}{inside}{}", open.repeat(200), close.repeat(200))
    };
    gives(&nested("[", "1 + 1", "]"), &nested("[", "2", "]"));
    gives(&nested("(1 + ", "1", ")"), "v = 201");
    gives(&nested("(1 and ", "a", ")"), "v = a");
    gives(&format!("v = 0 and {}", &nested("[", "a", " for a in b]")[4..]), "v = 0");
}

#[test]
fn a_built_tree_that_leans_to_the_right() {
    let arena = Arena::new();
    let b = pyast::Builder::new(&arena);
    let add = |left, right| b.bin_op(left, pyast::Operator::Add, right).finish();
    let one = || b.constant(1).finish();
    let sum = (0..TERMS).fold(one(), |rest, _| add(add(one(), one()), rest));
    let mut tree = b.expression(sum).finish();
    optimize(&arena, &mut tree, &Options::full());
    assert_eq!(unparse(&tree), "90001");
}

#[test]
fn huge_results_are_never_computed() {
    folds("9 ** 9 ** 9 ** 9", "9 ** 9 ** 387420489");
    keeps(
        "1 << 99999999999999999999, 'a' * 99999999999, f'{1:99999999999}', f'{1.5:.9999999999f}'",
    );
    let escaped = (0..40).fold(r"'\\'".to_string(), |inner, _| format!("f'{{{inner}!r}}'"));
    assert!(crate::optimized(Options::full(), &escaped).len() < 20_000);
}
