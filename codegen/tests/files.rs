//! How `asdl-gen` reads grammars and writes crates.

use std::fs;
use std::path::Path;
use std::process::Command;

use asdl_codegen::Generator;
use tempfile::tempdir;

const GRAMMAR: &str = "module M {\n\t-- Either.\n\ta = A(int x, string y) | B\n}\n";

/// Runs the command on `grammar`, and returns its status and all that it printed.
fn asdl_gen(folder: &Path, grammar: impl AsRef<[u8]>) -> (i32, String) {
    fs::write(folder.join("g.asdl"), grammar).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_asdl-gen"));
    let output = command.args(["g.asdl", "--out", "out"]).current_dir(folder).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[test]
fn a_file_saved_on_windows_gives_the_same_crate() {
    let folder = tempdir().unwrap();
    assert_eq!(asdl_gen(folder.path(), GRAMMAR).0, 0);
    for saved in
        [format!("\u{feff}{}", GRAMMAR.replace('\n', "\r\n")), GRAMMAR.trim().replace('\n', "\r")]
    {
        assert_eq!(asdl_gen(folder.path(), saved), (0, "updated 0 files in \"out\"\n".into()));
    }
    let utf16: Vec<u8> = GRAMMAR.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(asdl_gen(folder.path(), utf16).1.contains("UTF-16"));
    assert!(asdl_gen(folder.path(), b"\n-- caf\xe9").1.contains("line 2 is not UTF-8"));
}

#[test]
fn says_what_a_grammar_change_did() {
    let folder = tempdir().unwrap();
    asdl_gen(folder.path(), GRAMMAR);
    let (_, printed) = asdl_gen(folder.path(), "module M { a = A(int? x, int z) | C(int n) }");
    let expected = [
        "removed field A.y: string",
        "removed kind B: a",
        "retyped field A.x: int -> int?",
        "added field A.z: int",
        "added kind C: a",
    ];
    assert_eq!(printed.lines().take(5).collect::<Vec<_>>(), expected);
}

#[test]
fn a_mistake_leaves_the_old_crate_whole() {
    let folder = tempdir().unwrap();
    asdl_gen(folder.path(), GRAMMAR);
    assert_eq!(asdl_gen(folder.path(), "module M { a = A(what x) }").0, 1);
    let output = Generator::new().source("g", GRAMMAR).generate().unwrap();
    assert_eq!(output.as_crate(folder.path().join("out")).unwrap().stale_files().count(), 0);
}

#[test]
fn keeps_the_users_files_and_removes_its_own() {
    let folder = tempdir().unwrap();
    let out = folder.path().join("out");
    asdl_gen(folder.path(), GRAMMAR);
    fs::write(out.join("src/lib.rs"), "// mine").unwrap();
    fs::write(out.join("src/generated/notes.txt"), "mine").unwrap();
    assert!(asdl_gen(folder.path(), "module M {}").1.contains("kept \"out/src/lib.rs\""));
    assert_eq!(fs::read_to_string(out.join("src/lib.rs")).unwrap(), "// mine");
    assert!(out.join("src/generated/notes.txt").exists());
    assert!(!out.join("src/generated/visit.rs").exists());
}

#[test]
fn comments_become_rustdoc_and_marks_become_data() {
    let grammar =
        "module M {\n-- A <tag>.\na = (\n int x, -- The [x].\n -- @since 3.15\n int? y)\n}";
    let output = Generator::new().source("g", grammar).generate().unwrap();
    let file = |name| output.files().find(|(path, _)| *path == name).unwrap().1;
    let expected = "\
/// A \\<tag\\>.
pub struct A {
    /// The \\[x\\].
    pub x: i32,
    /// `int? y`
    ///
    /// New in version 3.15.
    pub y: Option<i32>,
}
";
    assert!(file("nodes.rs").ends_with(expected), "{}", file("nodes.rs"));
    assert!(file("kinds.rs").contains("since: Some(super::Version::new(3, 15))"));
}
