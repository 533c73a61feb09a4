//! `literal_eval`. The expected texts are CPython 3.14's.

use pyast::{Arena, Builder, literal_eval};
use pyast_parser::{Mode, Options, parse_with};

#[track_caller]
fn gives(source: &str, expected: &str) {
    let arena = Arena::new();
    let options = Options { mode: Mode::Eval, ..Options::default() };
    let tree = parse_with(&arena, source, &options).unwrap().tree;
    let outcome = literal_eval(&arena, &tree);
    assert_eq!(outcome.map_or_else(|error| error.to_string(), |value| value.to_string()), expected);
}

#[test]
fn evaluates_literals() {
    gives("(1, [-2.0, +3], {'a': b''}, set(), ...)", "(1, [-2.0, 3], {'a': b''}, set(), Ellipsis)");
    gives("[-1+2j, 1-0j, ([],)]", "[(-1+2j), (1-0j), ([],)]");
    gives("{1: 2, 1.0: 3, True: 4}, {1, 1.0}", "({1: 4}, {1})");
}

#[test]
fn shows_the_node_that_is_no_literal() {
    let malformed = "ValueError: malformed node or string";
    gives("-True", &format!("{malformed} on line 1: Constant(value=True, kind=None)"));
    gives("{**a}", &format!("{malformed}: None"));
    gives(
        "[\na < b < c.d.e.f < g.h.i.j]",
        &format!(
            "{malformed} on line 2: Compare(left=Name(id='a', ctx=Load()), ops=[Lt(), ..., Lt()], \
             comparators=[Name(id='b', ctx=Load()), ..., Attribute(value=Attribute(value=\
             Attribute(...), attr='i', ctx=Load(...)), attr='j', ctx=Load())])"
        ),
    );
}

#[test]
fn raises_what_building_the_value_raises() {
    gives("{[], x}", "TypeError: cannot use 'list' as a set element (unhashable type: 'list')");
    gives("{(1, {}): 2}", "TypeError: cannot use 'tuple' as a dict key (unhashable type: 'dict')");
    gives(&format!("1{}+1j", "0".repeat(400)), "OverflowError: int too large to convert to float");
}

#[test]
fn takes_any_depth() {
    let arena = Arena::new();
    let b = Builder::new(&arena);
    let nested = (0..50_000).fold(b.list().finish(), |inner, _| b.list().elts([inner]).finish());
    assert_eq!(literal_eval(&arena, &nested).unwrap().to_string().len(), 100_002);
}
