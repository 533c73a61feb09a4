//! `unparse`, on parsed, folded and malformed trees.

use pyast::visit_mut::{self, VisitorMut};
use pyast::{Arena, Builder, Constant, Expr, Int, Mod, Str, unparse, unparse_annotation};
use pyast_parser::{Mode, Options, parse, parse_with};

#[track_caller]
fn rewrites(source: &str, expected: &str) {
    assert_eq!(unparse(parse(&Arena::new(), source).unwrap()), expected);
}

#[track_caller]
fn keeps(source: &str) {
    rewrites(source, source);
}

/// Puts `value` in place of each name `K` of the source, as folding would.
#[track_caller]
fn folded<'v>(source: &str, value: impl Into<Constant<'v>>, expected: &str) {
    struct Substitute<'a>(Builder<'a>, Constant<'a>);

    impl<'a> VisitorMut<'a> for Substitute<'a> {
        fn visit_expr(&mut self, node: &mut Expr<'a>) {
            match node {
                Expr::Name(name) if name.id == "K" => *node = self.0.constant(self.1).finish(),
                Expr::Attribute(dotted) if dotted.attr == "K" => {
                    *node = self.0.constant(self.1).finish()
                }
                _ => visit_mut::walk_expr(self, node),
            }
        }
    }

    let arena = Arena::new();
    let mut tree = parse(&arena, source).unwrap();
    Substitute(Builder::new(&arena), value.into().clone_in(&arena)).visit_mod(&mut tree);
    assert_eq!(unparse(&tree), expected);
}

#[test]
fn parenthesizes_as_cpython_does() {
    keeps("(a + b) * c - (d - e)");
    keeps("(a ** b) ** c ** (-d)");
    keeps("a or b or (c and d)");
    keeps("(lambda: a) if (b if c else d) else lambda *, e=1: (f := (g + 1))");
    keeps("for a, b in (c, *d):\n    x[a:b, ::2] = y = (yield (a, b))");
    rewrites("f(x for x in y)", "f((x for x in y))");
    rewrites("(1).real, True.real, 1.0.real", "(1 .real, True .real, 1.0.real)");
}

#[test]
fn lays_out_blocks() {
    rewrites("if a: b\nelse:\n if c: d\n else: e", "if a:\n    b\nelif c:\n    d\nelse:\n    e");
    keeps(
        "import a\n\n@b\nclass C[T: int, *U](D, e=f):\n\n    async def g(a, /, b=1, *c: int, d, **e) -> h:\n        pass",
    );
    keeps("match a:\n    case [1 | (2 as b), *_] | C(d, e={'f': None, **g}) if h:\n        pass");
}

#[test]
fn chooses_the_quotes_of_docstrings() {
    rewrites(r"'a\n\tb\\\r'", "\"\"\"a\n\tb\\\\\\r\"\"\"");
    rewrites(r#"'say "a"'"#, r#"'''say "a"'''"#);
    rewrites(r#"'\'\'\' "'"#, r#""""''' \"""""#);
    rewrites(r#"'\'\'\' """'"#, r#"'''\'\'\' """'''"#);
}

#[test]
fn chooses_the_quotes_of_f_strings() {
    keeps(r#"f"{a['b']!r:>{c}}{{\n""#);
    keeps(r#"f'{ {1}}{(lambda: 1)}'"#);
    keeps(r#"f'''\'\'\'{a}"""'''"#);
    keeps("t'{ a+b!r}'");
}

#[test]
fn is_right_where_cpython_is_not() {
    keeps("with ((a, b)):\n    pass");
    keeps("with (*a, b):\n    pass");
    keeps(r"f'{a:\x7b\x7d\r\x00\ud800}'");
    keeps("ｉf.ｉn = 1");
}

#[test]
fn encloses_a_negative_constant_only_where_it_must() {
    folded(
        "K ** K, K.a, K[K], K(), await K, -K, K * K",
        -3,
        "((-3) ** -3, (-3).a, (-3)[-3], (-3)(), await (-3), --3, -3 * -3)",
    );
    folded("K ** 2", -0.0, "(-0.0) ** 2");
    folded("K ** 2", f64::NEG_INFINITY, "(-1e309) ** 2");
    folded("K ** 2", -f64::NAN, "(1e309-1e309) ** 2");
}

#[test]
fn keeps_both_signs_of_a_complex_number() {
    folded("K.a", Constant::Complex(0.0, 1.0), "1j.a");
    folded("K.a", Constant::Complex(0.0, -1.0), "(0-1j).a");
    folded("K.a", Constant::Complex(-0.0, -1.0), "(-1j).a");
    folded("K.a", Constant::Complex(-0.0, 1.0), "(-(0-1j)).a");
    folded("K.a", Constant::Complex(-1.5, f64::NAN), "(-1.5+(1e309j-1e309j)).a");
    folded(
        "match a:\n case {a.K: a.K}: pass",
        Constant::Complex(1.0, 2.0),
        "match a:\n    case {1+2j: (1+2j)}:\n        pass",
    );
}

#[test]
fn writes_containers_without_names_where_it_can() {
    let inner = [Constant::Ellipsis, Constant::Complex(0.0, f64::INFINITY)];
    folded("K", Constant::Tuple(&[Constant::Tuple(&inner)]), "((..., 1e309j),)");
    folded("with K: pass", Constant::Tuple(&[1.into()]), "with ((1,)):\n    pass");
    let set = Constant::FrozenSet(&[1.into(), 2.into()]);
    folded("[a in K for a in K], K", set, "([a in {1, 2} for a in {1, 2}], frozenset({1, 2}))");
    folded("a in K, K", Constant::FrozenSet(&[]), "(a in {*()}, frozenset())");
}

#[test]
fn writes_what_no_plain_literal_can_hold() {
    let arena = Arena::new();
    let limit = Int::from(10).to_bigint().pow(4300);
    folded("K", Int::from_bigint(&arena, &(&limit - 1)), &"9".repeat(4300));
    folded("K", Int::from_bigint(&arena, &limit), &format!("{limit:#x}"));
    folded(
        "a = K",
        Str::from_code_points(&arena, &[0xd83d, 0xde00]).unwrap(),
        r"a = '\ud83d\ude00'",
    );
}

#[test]
fn writes_each_mode_and_type_comments() {
    for (mode, source) in [
        (Mode::Single, "a = 1; b"),
        (Mode::Eval, "(a, b)"),
        (Mode::FuncType, "(a, b) -> c"),
        (Mode::Exec, "a = 1 # type: int\nfor b in c: # type: ignore[tag]\n    pass"),
    ] {
        let options = Options { mode, type_comments: true, ..Options::default() };
        assert_eq!(unparse(parse_with(&Arena::new(), source, &options).unwrap().tree), source);
    }
}

#[test]
fn spells_annotations_as_the_compiler_does() {
    let source = r#"[f(x for x in y), lambda*p: p, a or b or c and d, True.real, f"{a['b']}"]"#;
    let arena = Arena::new();
    let Ok(Mod::Module(module)) = parse(&arena, source) else { panic!("not a module") };
    assert_eq!(unparse_annotation(&module.body[0].as_expr().unwrap().value), source);
}

#[test]
fn makes_the_best_of_built_and_malformed_trees() {
    let arena = Arena::new();
    let b = Builder::new(&arena);
    let assign = b.assign(b.constant(1)).targets([b.name("a")]).type_comment("x\nquit()");
    assert_eq!(unparse(assign.finish()), r"a = 1 # type: x\nquit()");
    assert_eq!(unparse(b.while_(b.name("a")).finish()), "while a:\n    pass");
    let block = b.if_(b.name("a")).body([b.pass()]).finish();
    assert_eq!(
        unparse(b.interactive().body([block, b.break_().finish()]).finish()),
        "if a:\n    pass\nbreak"
    );
    assert_eq!(unparse(b.joined_str().values([b.name("a")]).finish()), "f'{a}'");
    assert_eq!(
        unparse(b.list().elts([b.formatted_value(b.name("a"), i32::MAX)]).finish()),
        "[f'{a}']"
    );
    assert_eq!(unparse(b.dict().values([b.name("a")]).finish()), "{}");
    let parameters = b.arguments().kwonlyargs([b.arg("a")]).defaults([b.name("b")]);
    assert_eq!(unparse(b.lambda(parameters, b.name("")).finish()), "lambda *, a: ");
}
