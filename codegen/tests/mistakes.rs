//! What the generator says about grammars that it refuses.

use asdl_codegen::{Generator, MAX_GRAMMAR_SIZE};

fn report(grammar: &str) -> String {
    Generator::new().source("g.asdl", grammar).generate().unwrap_err().to_string()
}

/// Asserts each error's `line:column message`, in order.
#[track_caller]
fn refuses(grammar: &str, expected: &[&str]) {
    let report = report(grammar);
    let errors = report.split("\n\n").map(|error| {
        let mut lines = error.lines();
        let message = lines.next().unwrap().strip_prefix("error: ").unwrap();
        format!("{} {message}", lines.next().unwrap().split_once("g.asdl:").unwrap().1)
    });
    assert_eq!(errors.collect::<Vec<_>>(), expected, "{report}");
}

#[test]
fn shows_the_line_and_the_nearest_name() {
    let expected = "\
error: unknown type `exrp`
 --> g.asdl:2:16
  |
2 |   expr = Minus(exrp operand) | Zero
  |                ^^^^
  |
  = help: did you mean `expr`? Or, if it is a primitive, map it with `--type exrp=RUST_TYPE`";
    assert_eq!(report("module M {\n  expr = Minus(exrp operand) | Zero\n}"), expected);
}

#[test]
fn reports_every_kind_of_mistake_in_one_run() {
    refuses(
        "module M {\n\
         a = A(int x, int x) | B(nope y)\n\
         a = (int x)\n\
         b = A | C(int uid) attributes (int uid)\n\
         c = D(int x int y) | E\n\
         d = (d next, c fine)\n\
         } extra",
        &[
            "2:18 duplicate field `x`",
            "2:25 unknown type `nope`",
            "3:1 duplicate type `a`",
            "4:5 duplicate constructor `A`",
            "4:36 duplicate field `uid`",
            "5:13 expected `,` or `)`",
            "6:1 type `d` can have no finite value",
            "7:3 unexpected text after the module's closing `}`",
        ],
    );
}

#[test]
fn finds_endless_types_through_sums_and_aliases() {
    refuses(
        "module M {\na = A(b x) | B(a x)\nb = (c x)\nc = a\nfine = (a? x, a* y)\n}",
        &["2:1 type `a` can have no finite value", "3:1 type `b` can have no finite value"],
    );
    refuses("module M { a = a }", &["1:16 `a` leads through aliases that never reach a type"]);
}

#[test]
fn names_a_truncated_file() {
    let cut = "the file ends before the module's closing `}`: is it truncated?";
    refuses("module M {\n a = A(later x)\n", &[&format!("2:16 {cut}")]);
    refuses("module M {\n a = A(int x,", &["2:14 expected a type or `)`", &format!("2:14 {cut}")]);
    refuses("-- nothing\n", &["1:1 the file holds no module"]);
}

#[test]
fn every_prefix_of_a_grammar_is_refused_or_whole() {
    let grammar = "module A { a = X(int? x) | Y attributes (int n) }\nview V { %% é %% }\nmodule B (import A) { b = (A.a*) }";
    let accepted: Vec<_> = (0..=grammar.len())
        .filter_map(|end| grammar.get(..end))
        .filter(|prefix| Generator::new().source("g", *prefix).generate().is_ok())
        .map(|prefix| prefix.trim_end().lines().count())
        .collect();
    assert_eq!(accepted, [1, 1, 2, 2, 3]);
}

#[test]
fn names_the_constructs_of_private_dialects() {
    refuses(
        "# note\nmodule M {\n use core value { value }\n a = A %B | C(List[a] x)\n}",
        &[
            "1:1 a `#` comment belongs to a private dialect of ASDL",
            "3:2 a `use` clause belongs to a private dialect of ASDL",
            "4:8 a shared variant (`%Type`) belongs to a private dialect of ASDL",
            "4:15 a generic type, such as `List[T]`, belongs to a private dialect of ASDL",
        ],
    );
}

#[test]
fn refuses_what_is_past_a_limit() {
    assert!(report(&" ".repeat(MAX_GRAMMAR_SIZE + 1)).contains("at most 262144 bytes"));
    refuses(
        &format!("module M {{ a = ({}) }}", "int,".repeat(256)),
        &["1:12 `a` has more than 255 fields and attributes"],
    );
    assert!(report(&format!("module M {{}} view V {}", "{".repeat(100_000))).contains("truncated"));
}

#[test]
fn refuses_settings_that_do_not_fit() {
    let generator = Generator::new().source("g", "module M { a = A(int x) | B }");
    let message = |generator: Generator| generator.generate().unwrap_err().to_string();
    assert!(message(generator.clone().primitive("int", "fn {")).contains("not a Rust type"));
    assert!(message(generator.clone().root("b")).contains("no sum or product named \"b\""));
    assert!(message(generator.default_constructor("a", "B")).contains("cannot be the default"));
}
