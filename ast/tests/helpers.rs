//! `dump` and the small functions of Python's `ast` module.

use pyast::{
    Arena, ColumnUnit, DumpOptions, LineIndex, Mod, NodeKind, NodeRef, Position, Span, compare,
    copy_location, dump, dump_to, fix_missing_locations, get_docstring, get_source_segment,
    increment_lineno, unparse, walk,
};
use pyast_parser::{Options, parse, parse_with};

fn first<'t, 'a>(tree: &'t Mod<'a>, kind: NodeKind) -> NodeRef<'t, 'a> {
    walk(tree).find(|node| node.kind() == kind).unwrap()
}

#[track_caller]
fn dumps(source: &str, kind: NodeKind, options: DumpOptions<'_>, expected: &str) {
    let arena = Arena::new();
    assert_eq!(dump(first(&parse(&arena, source).unwrap(), kind), &options), expected);
}

#[test]
fn dump_names_fields_only_after_a_gap_if_asked() {
    let bare = DumpOptions { annotate_fields: false, ..DumpOptions::default() };
    dumps("f()", NodeKind::Call, bare, "Call(Name('f', Load()))");
    dumps(
        "f(**None)",
        NodeKind::Call,
        bare,
        "Call(Name('f', Load()), [], [keyword(value=Constant(None))])",
    );
    dumps(
        "lambda *, a: 0",
        NodeKind::Arguments,
        bare,
        "arguments(kwonlyargs=[arg('a')], kw_defaults=[None])",
    );
}

#[test]
fn dump_breaks_lines_only_in_long_or_nested_nodes() {
    let indented = DumpOptions { indent: Some("  "), ..DumpOptions::default() };
    dumps(
        "[a]",
        NodeKind::List,
        indented,
        "List(\n  elts=[\n    Name(id='a', ctx=Load())],\n  ctx=Load())",
    );
    dumps(
        "[]",
        NodeKind::List,
        DumpOptions { show_empty: true, ..indented },
        "List(elts=[], ctx=Load())",
    );
    let located = DumpOptions { include_attributes: true, ..indented };
    dumps(
        "pass",
        NodeKind::Pass,
        located,
        "Pass(\n  lineno=1,\n  col_offset=0,\n  end_lineno=1,\n  end_col_offset=4)",
    );
}

#[test]
fn deep_trees_need_no_deep_stack() {
    let sum = format!("1{}", " + 1".repeat(45_000));
    let branches = format!("if a:\n    b{}", "\nelif a:\n    b".repeat(6_000));
    for source in [sum, branches] {
        let arena = Arena::new();
        let mut tree = parse(&arena, &source).unwrap();
        fix_missing_locations(&mut tree);
        increment_lineno(&mut tree, 1);
        assert!(unparse(&tree) == source);
        assert!(compare(&tree, parse(&arena, &source).unwrap(), false));
        let mut written = Vec::new();
        dump_to(&mut written, &tree, &DumpOptions::default()).unwrap();
        assert!(written == dump(&tree, &DumpOptions::default()).as_bytes());
    }
}

#[test]
fn compare_sees_positions_only_if_asked() {
    let arena = Arena::new();
    let same = |a, b, exact| compare(parse(&arena, a).unwrap(), parse(&arena, b).unwrap(), exact);
    assert!(same("a+1", "a + 1", false));
    assert!(!same("a+1", "a + 1", true));
    assert!(!same("1", "1.0", false));
}

#[test]
fn positions_are_copied_filled_and_moved() {
    let arena = Arena::new();
    let b = pyast::Builder::new(&arena);
    let mut new = b.starred(b.name("a")).span(Span::new(1, 2, 3, 4)).finish();
    copy_location(
        &mut new,
        b.pass().span(Span::from_attributes([Some(7), None, None, Some(9)])).finish(),
    );
    assert_eq!(new.span().attributes(), [Some(7), Some(2), None, Some(9)]);
    assert_eq!(new.as_starred().unwrap().value.span(), Span::MISSING);
    fix_missing_locations(&mut new);
    assert_eq!(new.as_starred().unwrap().value.span(), Span::new(7, 2, 1, 9));

    let options = Options { type_comments: true, ..Options::default() };
    let mut tree = parse_with(&arena, "a # type: ignore", &options).unwrap().tree;
    increment_lineno(&mut tree, 2);
    assert_eq!(first(&tree, NodeKind::Name).span(), Some(Span::new(3, 0, 3, 1)));
    assert_eq!(tree.as_module().unwrap().type_ignores[0].lineno, 3);
}

#[test]
fn docstrings_are_cleaned_as_inspect_does() {
    let arena = Arena::new();
    let cleaned = |source| get_docstring(&arena, parse(&arena, source).unwrap(), true)?.as_str();
    assert_eq!(cleaned(r"'  a\tb\n\n    c\n\td\n  \n'"), Some("a     b\n\nc\n    d"));
    assert_eq!(cleaned(r"'\n\n  '"), Some("  "));
    assert_eq!(cleaned("b'a'"), None);
    assert_eq!(cleaned("pass\n'a'"), None);
}

#[test]
fn segments_follow_every_line_ending() {
    let (arena, source) = (Arena::new(), "a\rb\r\né =\t[1,\r\n2]\n");
    let tree = parse(&arena, source).unwrap();
    let list = first(&tree, NodeKind::List);
    assert_eq!(get_source_segment(source, list, false).unwrap(), "[1,\r\n2]");
    assert_eq!(get_source_segment(source, list, true).unwrap(), "   \t[1,\r\n2]");
    assert_eq!(get_source_segment("too short", list, false), None);
    assert_eq!(get_source_segment(source, &tree, false), None);
}

#[test]
fn places_outside_the_text_or_within_a_character_are_refused() {
    let lines = LineIndex::new("🐍a\n");
    let offset = |line, column, unit| lines.offset(Position { line, column }, unit);
    assert_eq!(offset(1, 2, ColumnUnit::Utf16), Some(4));
    assert_eq!(offset(2, 0, ColumnUnit::Char), Some(6));
    assert_eq!(offset(1, 1, ColumnUnit::Utf16), None);
    assert_eq!(offset(1, 1, ColumnUnit::Byte), None);
    assert_eq!(offset(1, 9, ColumnUnit::Char), None);
    assert_eq!(offset(0, 0, ColumnUnit::Char), None);
    assert_eq!(lines.position(7, ColumnUnit::Byte), None);
    assert_eq!(lines.span(4..6), Some(Span::new(1, 4, 2, 0)));
}

#[test]
fn a_newer_field_is_listed_only_if_it_holds_something() {
    let arena = Arena::new();
    let import = || pyast::Builder::new(&arena).import();
    let names = |node| pyast::iter_fields(&node).map(|(name, _)| name).collect::<Vec<_>>();
    assert_eq!(names(import().finish()), ["names"]);
    assert_eq!(names(import().is_lazy(1).finish()), ["names", "is_lazy"]);
}
