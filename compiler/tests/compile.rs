//! Source in, bytecode out.

use pyast::{Arena, Builder, Version};
use pyast_compiler::pyc::Header;
use pyast_compiler::{Options, Preset, Stage, compile, graphs, marshal};
use pyast_parser::Mode;

/// The listing without its stand-ins for addresses, or the error.
fn listing_with(source: &str, mode: Mode, options: &Options) -> String {
    let arena = Arena::new();
    let parsing =
        pyast_parser::Options { mode, feature_version: options.version, ..Default::default() };
    let mut tree = pyast_parser::parse_with(&arena, source, &parsing).unwrap().tree;
    let text = match compile(&arena, &mut tree, options) {
        Ok(program) => program.listing("file").to_string(),
        Err(error) => return error.to_string(),
    };
    let mut parts = text.split(" at 0x");
    let first = parts.next().unwrap().to_owned();
    first + &String::from_iter(parts.map(|part| part.trim_start_matches(char::is_alphanumeric)))
}

fn listing(source: &str, options: &Options) -> String {
    listing_with(source, Mode::Exec, options)
}

#[test]
fn each_construct_gives_cpythons_listing() {
    let programs: Vec<_> = include_str!("listings.txt").split("\n>>> ").skip(1).collect();
    assert!(programs.len() > 10);
    for (source, expected) in programs.iter().map(|program| program.split_once('\n').unwrap()) {
        assert_eq!(listing(&source.replace('⏎', "\n"), &Options::default()), expected, "{source}");
    }
}

#[test]
fn early_rewrites_change_no_code() {
    for program in include_str!("listings.txt").lines().filter_map(|line| line.strip_prefix(">>> "))
    {
        let (arena, source) = (Arena::new(), program.replace('⏎', "\n"));
        let tree = || pyast_parser::parse(&arena, &source).unwrap();
        // To show the graphs as they were lowered, the compiler leaves every rewrite to the passes.
        let late =
            graphs(&arena, &mut tree(), &Options::default(), Stage::Lowered).unwrap().program;
        let early = compile(&arena, &mut tree(), &Options::default()).unwrap();
        assert_eq!(
            marshal(&early, "f".into()).unwrap(),
            marshal(&late, "f".into()).unwrap(),
            "{source}"
        );
    }
}

#[test]
fn formats_and_debug_are_rewritten_wherever_they_are() {
    let places = [
        "#",
        "def f(a=#): pass",
        "class C:\n def f():\n  while a: g(lambda: [# for b in c])",
        "a: #",
        "type T[U: #] = 1",
    ];
    for place in places {
        let has =
            |code, text| listing(&place.replace('#', code), &Options::default()).contains(text);
        assert!(has("x('%s' % (a,))", "CONVERT_VALUE") && has("x(__debug__)", "(True)"), "{place}");
    }
}

#[test]
fn modes_print_or_return_a_value() {
    let text = |mode| listing_with("a\n", mode, &Options::default());
    assert!(text(Mode::Single).contains("INTRINSIC_PRINT"));
    assert!(text(Mode::Eval).ends_with("(a)\n              RETURN_VALUE\n"));
}

#[test]
fn levels_drop_assertions_and_then_docstrings() {
    let has = |level, text| {
        listing("'doc'\nassert a", &Options { level, ..Options::default() }).contains(text)
    };
    assert_eq!([0, 1, 2].map(|level| has(level, "AssertionError")), [true, false, false]);
    assert_eq!([0, 1, 2].map(|level| has(level, "__doc__")), [true, true, false]);
}

#[test]
fn the_full_preset_folds_more_but_keeps_errors_in_dead_code() {
    let full = Options { preset: Preset::Full, ..Options::default() };
    assert!(listing("a = 1 < 2", &Options::default()).contains("COMPARE_OP"));
    assert!(!listing("a = 1 < 2", &full).contains("COMPARE_OP"));
    assert_eq!(
        listing("if 0: break", &full),
        "SyntaxError: 'break' outside loop (line 1, column 7)"
    );
}

#[test]
fn newer_syntax_is_refused_by_name() {
    let options = Options { version: Version::PYTHON_3_15, ..Options::default() };
    for (source, what) in [
        ("lazy import a", "a lazy import"),
        ("[*a for a in b]", "unpacking in a comprehension"),
        ("{**a for a in b}", "unpacking in a comprehension"),
    ] {
        assert!(
            listing(source, &options)
                .starts_with(&format!("SyntaxError: {what} is Python 3.15 syntax"))
        );
    }
}

#[test]
fn a_built_tree_needs_only_the_start_of_each_position() {
    let (arena, start) =
        (Arena::new(), pyast::Span { lineno: 7, col_offset: 0, ..pyast::Span::MISSING });
    let b = Builder::new(&arena);
    let mut tree = b.expression(b.name("a").span(start)).finish();
    assert_eq!(compile(&arena, &mut tree, &Options::default()).unwrap().module().names, ["a"]);
    let error =
        compile(&arena, &mut b.expression(b.name("a")).finish(), &Options::default()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "TypeError: required field \"lineno\" missing from expr (at body)"
    );
}

#[test]
fn code_that_doubles_with_each_level_is_refused() {
    let source = format!("{}a{}", "all(a for a in ".repeat(60), ")".repeat(60));
    assert!(listing(&source, &Options::default()).contains("too many copies"));
}

#[test]
fn a_pattern_whose_captures_need_millions_of_swaps_is_refused() {
    let names = String::from_iter((0..20_000).map(|number| format!("a{number},")));
    let source = format!("match a:\n case [{names}]: pass");
    assert!(listing(&source, &Options::default()).contains("too many copies"));
}

#[test]
fn marshal_writes_each_kind_of_constant_and_repeats_none() {
    let arena = Arena::new();
    let source = r"a = 1e0, -2**31 - 1, 'é', '\ud800', b'b', 'é', ...";
    let program =
        compile(&arena, &mut pyast_parser::parse(&arena, source).unwrap(), &Options::default());
    let bytes = marshal(&program.unwrap(), "f".into()).unwrap();
    let tuple: &[u8] =
        b"\xa9\x07r\0\0\0\0\xec\xfd\xff\xff\xff\x01\0\0\0\x02\0\xf5\x02\0\0\0\xc3\xa9\
        \xf5\x03\0\0\0\xed\xa0\x80\xf3\x01\0\0\0br\x03\0\0\0.";
    assert!(bytes.windows(tuple.len()).any(|window| window == tuple), "{}", bytes.escape_ascii());
}

#[test]
fn headers_are_cpythons() {
    let start = [43, 14, 13, 10];
    let timestamp = Header::Timestamp { modified: 0x0102, size: 6 }.to_bytes();
    assert_eq!(timestamp[..], [start, [0; 4], [2, 1, 0, 0], [6, 0, 0, 0]].concat());
    let hash = [29, 178, 182, 50, 92, 162, 130, 167];
    assert_eq!(
        Header::checked_hash(b"x = 1\n").to_bytes()[4..],
        [&[3, 0, 0, 0], &hash[..]].concat()
    );
    assert_eq!(
        Header::unchecked_hash(b"x = 1\n").to_bytes()[4..],
        [&[1, 0, 0, 0], &hash[..]].concat()
    );
}

#[test]
fn graphs_show_pseudo_instructions_and_keep_text_as_text() {
    let arena = Arena::new();
    let mut tree = pyast_parser::parse(&arena, "while a: b = '\"\\l&lt;'").unwrap();
    let graphs = graphs(&arena, &mut tree, &Options::default(), Stage::Lowered).unwrap();
    assert!(graphs.listing("file").to_string().contains("JUMP                       (to L1)"));
    let picture = graphs.dot("file").to_string();
    assert!(
        picture.contains(r#"('\"\\\\l&amp;lt;')\l"#) && picture.contains("[style=bold]"),
        "{picture}"
    );
}
