//! Files as people save them, and the options of the parser.

use pyast::{Arena, DumpOptions, Version, dump, unparse};
use pyast_parser::{Mode, Options, decode, parse, parse_with};

fn read(bytes: &[u8]) -> String {
    let arena = Arena::new();
    let text = decode(bytes).and_then(|source| Ok(unparse(&parse(&arena, arena.str(&source))?)));
    text.unwrap_or_else(|error| error.to_string())
}

fn tree(source: &str, options: Options) -> String {
    let arena = Arena::new();
    let parsed = parse_with(&arena, source, &options).unwrap();
    dump(&parsed.tree, &DumpOptions { version: options.feature_version, ..DumpOptions::default() })
}

#[test]
fn reads_every_layout() {
    for bytes in [
        &b"if a:\n    b = '''\n'''\n"[..],
        b"\xef\xbb\xbfif a:\r\n    b = '''\r\n'''\r\n",
        b"if a:\r\tb = '''\r'''",
        b"\x0cif \\\n a:\n\n  # c\n\x0c b = \\\n'''\n''' # d",
    ] {
        assert_eq!(read(bytes), "if a:\n    b = '\\n'", "{}", bytes.escape_ascii());
    }
    assert_eq!(read(b""), "");
}

#[test]
fn decodes_by_the_coding_line() {
    for (codec, bytes, text) in [
        ("latin-1", &b"\xe9\x80"[..], "é\\x80"),
        ("cp1252", b"\xe9\x80", "é€"),
        ("ISO_8859-15", b"\xa4", "€"),
        ("koi8-r", b"\xd6", "ж"),
        ("shift_jis", b"\x93\xfa", "日"),
        ("euc-kr", b"\xc7\xd1", "한"),
        ("gbk", b"\xd6\xd0", "中"),
        ("big5", b"\xa4\xa4", "中"),
        ("utf-8-unix", b"\xc3\xa9", "é"),
    ] {
        let header = format!("#!python\n# -*- coding: {codec} -*-\na = '");
        assert_eq!(read(&[header.as_bytes(), bytes, b"'"].concat()), format!("a = '{text}'"));
    }
}

#[test]
fn names_the_cause_when_a_file_is_not_text() {
    for (bytes, cause) in [
        (&b"# coding: klingon\n"[..], "unknown encoding: klingon"),
        (b"# coding: ascii\n'\xe9'", "'ascii' codec can't decode byte 0xe9 in position 17"),
        (b"\xef\xbb\xbf# coding: latin-1\n", "encoding problem: iso-8859-1 with BOM"),
        (b"a\n# coding: latin-1\n'\xe9'", "Non-UTF-8 code starting with '\\xe9' on line 3"),
        (b"# coding: shift_jis\n'\x87\x40 '", "can't decode byte 0x87 in position 21"),
        (b"a = '\0'", "cannot contain null bytes"),
        (b"\xff\xfea\0", "the file is UTF-16"),
    ] {
        assert!(read(bytes).contains(cause), "{}", read(bytes));
    }
}

#[test]
fn parses_in_each_mode() {
    let in_mode = |source, mode| tree(source, Options { mode, ..Options::default() });
    assert_eq!(
        in_mode("1,\n", Mode::Eval),
        "Expression(body=Tuple(elts=[Constant(value=1)], ctx=Load()))"
    );
    assert_eq!(in_mode("pass; pass\n", Mode::Single), "Interactive(body=[Pass(), Pass()])");
    assert_eq!(
        in_mode("(1, *2) -> 3", Mode::FuncType),
        "FunctionType(argtypes=[Constant(value=1), Constant(value=2)], returns=Constant(value=3))"
    );
}

#[test]
fn keeps_type_comments_on_request() {
    let source = "with 1:  # type: a\n    pass  # type: ignore[b]\n# type: ignore";
    let with = "With(items=[withitem(context_expr=Constant(value=1))], body=[Pass()]";
    assert_eq!(tree(source, Options::default()), format!("Module(body=[{with})])"));
    assert_eq!(
        tree(source, Options { type_comments: true, ..Options::default() }),
        format!(
            "Module(body=[{with}, type_comment='a')], \
             type_ignores=[TypeIgnore(lineno=2, tag='[b]'), TypeIgnore(lineno=3, tag='\\n')])"
        )
    );
}

#[test]
fn returns_each_comment_once() {
    let (arena, options) = (Arena::new(), Options { comments: true, ..Options::default() });
    let parsed = parse_with(&arena, "# a\nwith ('#',  # b\n) as c: d  #é", &options).unwrap();
    let comments: Vec<_> =
        parsed.comments.iter().map(|it| (it.text, it.span.lineno, it.span.col_offset)).collect();
    assert_eq!(comments, [("# a", 1, 0), ("# b", 2, 12), ("#é", 3, 11)]);
}

#[test]
fn parses_and_dumps_as_3_15_does() {
    let newer = Options { feature_version: Version::PYTHON_3_15, ..Options::default() };
    assert_eq!(
        tree("lazy import a", newer),
        "Module(body=[Import(names=[alias(name='a')], is_lazy=1)])"
    );
    assert_eq!(
        tree("{**a for b in c}", Options { mode: Mode::Eval, ..newer }),
        "Expression(body=DictComp(key=Name(id='a'), generators=[comprehension(\
         target=Name(id='b', ctx=Store()), iter=Name(id='c'), is_async=0)]))"
    );
}
