//! The errors and warnings of invalid and suspect sources.

use pyast::{Arena, Diagnostic, Version};
use pyast_parser::{Mode, Options, parse, parse_with};

fn describe(diagnostic: &Diagnostic) -> String {
    let Diagnostic { class, message, lineno, offset, end_lineno, end_offset, .. } = diagnostic;
    let place = match (lineno, offset, end_lineno, end_offset) {
        (Some(line), Some(offset), Some(end_line), Some(end)) => {
            format!("{line}:{offset}-{end_line}:{end} ")
        }
        (Some(line), ..) => format!("{line} "),
        _ => String::new(),
    };
    format!("{place}{}: {message}", class.name())
}

fn outcome(source: &str, options: &Options) -> String {
    match parse_with(&Arena::new(), source, options) {
        Ok(parsed) => parsed.warnings.iter().map(describe).collect::<Vec<_>>().join(" | "),
        Err(error) => describe(&error),
    }
}

fn options(header: &str) -> Options {
    let words: Vec<&str> = header.split(' ').collect();
    let mode = match words[0] {
        "exec" => Mode::Exec,
        "eval" => Mode::Eval,
        "single" => Mode::Single,
        "func_type" => Mode::FuncType,
        other => panic!("{other} is not a mode"),
    };
    let feature_version = Version::new(3, words[1].trim_start_matches("3.").parse().unwrap());
    let type_comments = words.contains(&"type_comments");
    Options { mode, feature_version, type_comments, ..Options::default() }
}

/// Each source of errors.txt, with its options and what CPython says of it.
fn table() -> Vec<(String, Options, &'static str)> {
    let (mut rows, mut current, mut source) = (Vec::new(), Options::default(), "");
    for line in include_str!("errors.txt").lines() {
        if let Some(header) = line.strip_prefix("## ") {
            current = options(header);
        } else if let Some(expected) = line.strip_prefix("    => ") {
            rows.push((source.replace('⏎', "\n"), current, expected));
        }
        source = line;
    }
    assert!(rows.len() > 200);
    rows
}

#[test]
fn gives_cpythons_class_message_and_place() {
    let wrong = table().into_iter().filter_map(|(source, options, expected)| {
        let ours = outcome(&source, &options);
        (ours != expected).then(|| format!("{source:?}\n expected {expected}\n      got {ours}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn line_endings_make_no_difference() {
    for (source, options, expected) in table() {
        for ending in ["\r\n", "\r"] {
            assert_eq!(outcome(&source.replace('\n', ending), &options), expected, "{source:?}");
        }
    }
}

#[test]
fn valid_code_before_an_error_only_moves_it() {
    let valid =
        "@a\nclass B:\n    def c(d):\n        try: e\n        finally: f\nif g: h\nelse: i\n";
    for (source, options, _) in table() {
        let arena = Arena::new();
        let Err(alone) = parse_with(&arena, &source, &options) else { continue };
        // These depend on what the source starts with, or name a line in their message.
        let is_tied = ["line", "__future__", "else"]
            .iter()
            .any(|word| alone.message.contains(word) || source.contains(word));
        if is_tied || options.mode != Mode::Exec {
            continue;
        }
        let later = parse_with(&arena, &format!("{valid}{source}"), &options).unwrap_err();
        let moved = |line: Option<i32>| line.map(|line| line + 7);
        let expected = Diagnostic {
            lineno: moved(alone.lineno),
            end_lineno: moved(alone.end_lineno),
            ..alone
        };
        assert_eq!(later, expected, "{source:?}");
    }
}

#[test]
fn names_the_flag_for_the_syntax_of_3_15_only() {
    let hint = |source| parse(&Arena::new(), source).unwrap_err().hint;
    for source in [
        "lazy import a",
        "[*a for b in c]",
        "{**a for b in c}\nd e",
        "lazy from a import b",
        "f(*a or b async for c in d)",
        "match a:\n case {+1: b}: c",
        "a\u{a7ce}",
        "'\\N{SAUDI RIYAL SIGN}'",
    ] {
        assert!(hint(source).unwrap().contains("--feature-version 3.15"), "{source}");
    }
    assert_eq!(hint("lazy a"), None);
    assert_eq!(hint("[*a for b c]"), None);
}
