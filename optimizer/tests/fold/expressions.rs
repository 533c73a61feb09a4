//! The rules of the preset `full` for expressions.

use pyast_optimizer::{Options, Rule, Rules};

use crate::{at_level, folds, folds_with, keeps, optimized, rewrites};

#[test]
fn compares_constants() {
    folds("1 < 2 <= 2, 'a' == 'a', 5 in [5, 6, 7], 'b' not in 'abc'", "(True, True, True, False)");
    folds("2 < 1 < 'never compared', (1, 2) < (1, 3), 1 in {1.0}", "(False, True, True)");
    folds("9007199254740993 == 9007199254740992.0, 10 ** 20 < 1e999", "(False, True)");
    folds("None is None, (1 < 2) is not True, 1 is None", "(True, False, False)");
    keeps("1 < a, 1 < 2 < a, 1 < 'a', 1000 is 1000, () is ()");
}

#[test]
fn leaves_what_warns_at_run_time() {
    keeps("~True, b'a' == 'a', b'a' in (1, 2), f\"{b'a'}\"");
}

#[test]
fn leaves_a_nan() {
    keeps("1e999 - 1e999, 1e999 * 0");
}

#[test]
fn drops_operands_that_a_constant_decides() {
    folds("True and a, 0 and a, '' or a, 1 or a", "(a, 0, a, 1)");
    folds("a and 1 and b, a and 0 and b, a or 0 or 2 or b", "(a and b, a and 0, a or 2)");
    folds("(0 and f()) + 1, a if 1 < 2 else b, a if () else b", "(1, a, b)");
    keeps("a and True, a or False, 1 if a else 1");
}

#[test]
fn keeps_operands_that_shape_their_scope() {
    keeps("def f(): return 0 and (yield), 1 if 1 else (x := 2)");
    keeps("async def f(): return (0 and await x for x in y)");
    keeps("def f(x): return lambda: 0 and x");
    keeps("class C:\n def f(self): return 0 and super()");
    rewrites("def f(): return 1 and 0 and (yield)", "def f(): return 0 and (yield)");
    rewrites("def f(x): return lambda y: 0 and y + z", "def f(x): return lambda y: 0");
    rewrites("def f(x): return [0 and x for y in z]", "def f(x): return [0 for y in z]");
}

#[test]
fn slices_constants() {
    folds(
        "'abcd'[1:], 'é世x'[::-1], (1, 2, 3)[-2:9], b'abc'[True:None]",
        "('bcd', 'x世é', (2, 3), b'bc')",
    );
    keeps("'ab'[::0], 'ab'[1.0:], 'ab'[a:], a[1:]");
}

#[test]
fn folds_the_constant_parts_of_f_strings() {
    folds(
        "f'{1}-{a}', f'{1.5:>6.2f}{\"é\"!a}', f'', f'a' 'b'",
        "(f'1-{a}', \"  1.50'\\\\xe9'\", '', 'ab')",
    );
    folds("f'{a:{2 * 4}.{2}f}', f'{1 + 1 = }'", "(f'{a:8.2f}', '1 + 1 = 2')");
    folds("'%s=%r' % ('k', a)", "f'k={a!r}'");
    keeps("f'{1:s}{a}', f'{1:n}', f'{1:5000}', f'{1:{a}}'");
}

#[test]
fn annotations_and_templates_keep_their_spelling() {
    keeps("def f[T: 1 + 1](a: 1 < 2) -> 'a' + 'b': x: 1 and y\ntype A = 2 * 3\nt'{1 + 1}'");
}

#[test]
fn makes_no_literal_where_the_compiler_would_warn() {
    keeps("a is 1 + 1, a is (1 < 2, 3), (1 + 1)(), (1 + 1)[a], 'ab'['a' + 'b'], (1 and [a])()");
    keeps("assert 1 and (a, b)");
    rewrites("(1 and f)(), a is (1 and None)", "f(), a is None");
}

#[test]
fn makes_no_format_that_the_compiler_would_reorder() {
    keeps("('%s' + '%s') % (f(), g()), '%s%s' % (1 and (f(), g()))");
}

#[test]
fn keeps_the_order_of_sets() {
    keeps("{8, 16, 1 and 0}, [a for a in 1 and {8, 16, 0}]");
    folds("{a, 1 and 0}, {2 * 4, 16}", "({a, 0}, {8, 16})");
}

#[test]
fn folds_debug_only_for_a_level() {
    keeps("__debug__");
    folds_with(at_level(0), "__debug__", "True");
    folds_with(at_level(1), "__debug__ and f()", "False");
}

#[test]
fn takes_the_forms_of_python_3_15() {
    rewrites(
        "{**(1 and a) for a in [b]}, [*(0 or a) for a in b]",
        "{**a for a in (b,)}, [*a for a in b]",
    );
    rewrites("if 1: lazy import a\nelse: lazy from b import c", "lazy import a");
    keeps("def f(x): return lambda: 0 and {**x for y in z}");
}

#[test]
fn each_rule_can_be_switched_on_its_own() {
    let options = Options { assume_builtins: true, ..at_level(2) };
    let samples = [
        (Rule::Arithmetic, "v = 1 + 1"),
        (Rule::NegatedComparison, "not a is b"),
        (Rule::Subscript, "v = 'ab'[0]"),
        (Rule::Iterable, "a in [b]"),
        (Rule::PercentFormat, "v = '%s' % (a,)"),
        (Rule::Debug, "__debug__"),
        (Rule::Docstring, "'text'"),
        (Rule::Assert, "assert a"),
        (Rule::Comparison, "1 < 2"),
        (Rule::Boolean, "1 and a"),
        (Rule::Conditional, "a if 1 else b"),
        (Rule::Slice, "v = 'ab'[1:]"),
        (Rule::FString, "v = f'{1}'"),
        (Rule::ConstantTest, "if 0: a"),
        (Rule::Unreachable, "raise\na"),
        (Rule::EmptyLoop, "for a in (): b"),
        (Rule::EmptyRange, "for a in range(0): b"),
    ];
    for (rule, source) in samples {
        let with = |rules| optimized(Options { rules, ..options }, source);
        assert_eq!(with(Rules::ALL.without(rule)), with(Rules::NONE), "{rule}");
        assert_eq!(with(Rules::of(&[rule])), with(Rules::ALL), "{rule}");
        assert_ne!(with(Rules::ALL), with(Rules::NONE), "{rule}");
    }
}
