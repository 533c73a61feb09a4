//! Deep and long sources, on a small stack.

use std::thread;

use pyast::{Arena, Class, MAX_DEPTH};
use pyast_parser::parse;

/// The class and the message of the error, if there is one.
fn error(source: String) -> Option<(Class, String)> {
    let work = move || parse(&Arena::new(), &source).err().map(|it| (it.class, it.message));
    thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap()
}

fn nested(opening: &str, middle: &str, closing: &str, depth: usize) -> String {
    format!("{}{middle}{}", opening.repeat(depth), closing.repeat(depth))
}

fn blocks(depth: usize, last: &str) -> String {
    let headers: String = (0..depth).map(|level| format!("{}if a:\n", " ".repeat(level))).collect();
    format!("{headers}{}{last}", " ".repeat(depth))
}

/// Every kind of chain, as its start, a link and its end.
const CHAINS: [(&str, &str, &str); 11] = [
    ("", "1 + ", "1"),
    ("", "2 ** ", "1"),
    ("", "-", "1"),
    ("", "not ", "a"),
    ("a", ".b", ""),
    ("a", "()", ""),
    ("a", "[0]", ""),
    ("", "lambda: ", "a"),
    ("", "a if b else ", "c"),
    ("if a: b\n", "elif a: b\n", "else: c"),
    ("match a:\n case b", ".c", ": d"),
];

const BRACKETS: [(&str, &str); 8] = [
    ("(", ")"),
    ("[", "]"),
    ("{", "}"),
    ("{a: ", "}"),
    ("f(", ")"),
    ("f(a=", ")"),
    ("a[", "]"),
    ("[a for a in ", "]"),
];

#[test]
fn parses_chains_longer_than_cpython_does() {
    for (start, link, end) in CHAINS {
        assert_eq!(error(format!("{start}{}{end}", link.repeat(45_000))), None, "{link}");
    }
}

#[test]
fn refuses_chains_past_the_deepest_tree() {
    let too_deep = (Class::RecursionError, "source is nested more than 100000 levels deep".into());
    for (start, link, end) in CHAINS {
        let source = format!("{start}{}{end}", link.repeat(MAX_DEPTH + 1));
        assert_eq!(error(source).as_ref(), Some(&too_deep), "{link}");
    }
}

#[test]
fn adds_up_the_chains_on_a_path_but_not_those_side_by_side() {
    let chain = ".a".repeat(MAX_DEPTH * 3 / 5);
    assert_eq!(error(format!("if a:\n [b, c{chain}, d{chain}]\n e{chain}")), None);
    for inner in [format!("[b, c{chain}, d]"), format!("{{b: c, d: e{chain}, f: g}}")] {
        assert_eq!(error(format!("if a:\n {inner}{chain}\n b")).unwrap().0, Class::RecursionError);
    }
}

#[test]
fn finds_an_error_after_a_long_chain() {
    for (start, link, end) in CHAINS {
        let source = format!("{start}{}{end} $", link.repeat(3_000));
        assert_eq!(error(source), Some((Class::SyntaxError, "invalid syntax".into())), "{link}");
    }
}

#[test]
fn nests_brackets_200_deep() {
    for (opening, closing) in BRACKETS {
        let message = |middle, depth| error(nested(opening, middle, closing, depth)).map(|it| it.1);
        assert_eq!(message("a", 200), None, "{opening}");
        assert_eq!(message("a", 201).unwrap(), "too many nested parentheses", "{opening}");
        assert_eq!(message("a +", 200).unwrap(), "invalid syntax", "{opening}");
    }
    assert_eq!(error(format!("match a:\n case {}: c", nested("[", "b", "]", 200))), None);
    assert_eq!(error(format!("{} = b", nested("[", "a", "]", 200))), None);
}

#[test]
fn nests_blocks_and_f_strings_as_deep_as_cpython_does() {
    assert_eq!(error(blocks(99, &nested("(", "a", ")", 200))), None);
    assert_eq!(error(blocks(99, "a b")).unwrap().1, "invalid syntax");
    assert_eq!(error(blocks(100, "a")).unwrap().1, "too many levels of indentation");
    assert_eq!(error(nested("f'{", "a", "}'", 149)), None);
    assert_eq!(
        error(nested("f'{", "a", "}'", 150)).unwrap().1,
        "too many nested f-strings or t-strings"
    );
}

#[test]
fn explains_an_error_at_the_end_of_a_long_list() {
    for item in ["1, ", "a[0], ", "a - 1, ", "(a, 'b'), "] {
        let (_, message) = error(format!("a = [{}b c]", item.repeat(2_000))).unwrap();
        assert_eq!(message, "invalid syntax. Perhaps you forgot a comma?", "{item}");
    }
}

#[test]
fn limits_the_digits_of_decimal_integers_only() {
    assert_eq!(error("9".repeat(4300)), None);
    assert!(error("9".repeat(4301)).unwrap().1.starts_with("Exceeds the limit (4300 digits)"));
    for start in ["0x1", "0", "1.", "0b1"] {
        assert_eq!(error(format!("{start}{}", "0".repeat(100_000))), None);
    }
}
