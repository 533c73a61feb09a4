//! The preset `cpython`. The expected values are those that CPython 3.14 prints.

use pyast::{Arena, DumpOptions, dump};
use pyast_optimizer::{Options, optimize};

use crate::{folds_with, optimized, rewrites_with};

#[track_caller]
fn folds(expression: &str, expected: &str) {
    folds_with(Options::cpython(), expression, expected);
}

#[track_caller]
fn keeps(source: &str) {
    rewrites_with(Options::cpython(), source, source);
}

#[track_caller]
fn tree_has(source: &str, part: &str) {
    let arena = Arena::new();
    let mut tree = pyast_parser::parse(&arena, source).unwrap();
    optimize(&arena, &mut tree, &Options::cpython());
    let text = dump(&tree, &DumpOptions::default());
    assert!(text.contains(part), "{text}");
}

#[test]
fn integers_are_exact_and_floor() {
    folds("-7 // 2, 7 // -2, -7 % 3, 7 % -3, -5 >> 200, ~5", "(-4, -4, 2, -2, -1, -6)");
    folds("9223372036854775807 + 1", "9223372036854775808");
    folds("-9223372036854775808 // -1", "9223372036854775808");
    folds("-(1 << 66) & 0xFFFF_FFFF_FFFF_FFFF_FF", "4648579506574807007232");
    folds("True + True, True & False, +True, ~True", "(2, False, 1, -2)");
    folds("9007199254740993 / 3, 2 ** -1", "(3002399751580331.0, 0.5)");
}

#[test]
fn floats_and_complex_numbers_keep_their_signs() {
    folds("0.0 * -3, -0.0 + 0, 0.0 % -5, 0 / -7", "(-0.0, 0.0, -0.0, -0.0)");
    folds("1 // 0.1, 1 % 0.1, 1e308 * 10", "(9.0, 0.09999999999999995, 1e309)");
    folds("(1 + 2j) * (3 - 1j), 1j ** 2", "((5+5j), (-1+0j))");
}

#[test]
fn sequences_join_repeat_and_index() {
    folds("'ab' + 'c' * 2, b'a' * 2, (1,) + (2, 3)", "('abcc', b'aa', (1, 2, 3))");
    folds("'a🐍b'[1], b'abc'[-1], (1, (2, 3))[1][0]", "('🐍', 99, 2)");
    folds(r"'\ud83c' + '\udf50'", r"'\ud83c\udf50'");
}

#[test]
fn the_size_limits_are_cpythons() {
    folds("2 ** 64, 1 << 127", "(18446744073709551616, 170141183460469231731687303715884105728)");
    assert_eq!(optimized(Options::cpython(), "v = '-' * 4096").len(), 4102);
    for source in ["4 ** 64", "1 << 128", "'-' * 4097", "(1,) * 257", "((1, 2, 3, 4),) * 256"] {
        keeps(source);
    }
}

#[test]
fn what_would_raise_is_left() {
    for source in
        ["1 / 0", "5.0 // 0", "9.0 ** 999", "'x' + 1", "-'x'", "2 @ 3", "'xy'[2]", "'%d' % 1"]
    {
        keeps(source);
    }
}

#[test]
fn inverts_identity_and_membership_only() {
    folds("not a is b, not a not in b", "(a is not b, a in b)");
    keeps("not a == b, not a is b is c");
}

#[test]
fn freezes_what_is_only_searched_or_run_through() {
    tree_has("x in [1, 2]", "comparators=[Constant(value=(1, 2))]");
    tree_has("for x in {1, 1.0}: pass", "iter=Constant(value=frozenset({1}))");
    folds("[x for x in [a, b]]", "[x for x in (a, b)]");
    keeps("x in [*a], x in {a}, x in [1] == y, [1, 2][0]");
}

#[test]
fn percent_formats_become_f_strings() {
    folds("'%-5s|%5r|%.2a %%' % (a, b, c)", "f'{a!s:5}|{b!r:>5}|{c!a:.2} %'");
    keeps("'%d' % (a,), '%s' % a, '%s' % (*a,), '%s %s' % (a,)");
}

#[test]
fn folds_debug_and_numbers_in_patterns() {
    folds("__debug__", "True");
    folds_with(Options { level: Some(1), ..Options::cpython() }, "__debug__", "False");
    tree_has("match x:\n case {-1: -2 + 3j}: pass", "keys=[Constant(value=-1)]");
    tree_has("match x:\n case -2 + 3j: pass", "MatchValue(value=Constant(value=(-2+3j)))");
}

#[test]
fn a_folded_string_is_no_docstring() {
    rewrites_with(Options::cpython(), "def f(): 'a' + 'b'", "def f(): f'ab'");
}

#[test]
fn folds_annotations_unless_they_are_postponed() {
    rewrites_with(Options::cpython(), "x: 1 + 1", "x: 2");
    keeps("from __future__ import annotations\ndef f(x: 1 + 1) -> 2 * 2: y: 3 - 3");
}

#[test]
fn leaves_what_cpython_leaves() {
    keeps("v = 1 < 2, 1 and a, a if 1 else b, 'abc'[1:], f'{1}'\nif 0: a");
}
