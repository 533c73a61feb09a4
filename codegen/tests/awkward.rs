//! Awkward grammars give crates that pass clippy and rustdoc, and whose code works.
//!
//! Each `awkward/NAME.asdl` has its tests in `awkward/NAME.rs`, which run inside its crate.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use asdl_codegen::Generator;

const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests");

fn scratch() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("awkward")
}

fn write_crate(name: &str, generator: Generator) -> PathBuf {
    let folder = scratch().join(name);
    generator.generate().unwrap().as_crate(&folder).unwrap().apply().unwrap();
    // Our own versions of the dependencies are on this machine already.
    _ = fs::copy(Path::new(TESTS).join("../../Cargo.lock"), folder.join("Cargo.lock"));
    folder
}

fn cargo(folder: &Path, arguments: &str) {
    let output = Command::new(env!("CARGO"))
        .args(arguments.split(' '))
        .current_dir(folder)
        .env("CARGO_TARGET_DIR", scratch().join("target"))
        .env("CARGO_PROFILE_DEV_DEBUG", "false")
        .env("RUSTDOCFLAGS", "-D warnings")
        .output()
        .unwrap();
    let [out, errors] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "cargo {arguments} in {folder:?}\n{out}\n{errors}");
}

fn passes_lints_and_its_tests(name: &str, library: &str) {
    let grammar =
        Generator::new().file(format!("{TESTS}/awkward/{name}.asdl")).primitive("site", "(u8, u8)");
    let folder = write_crate(name, grammar);
    cargo(&folder, "clippy -- -D warnings");
    cargo(&folder, "clippy --features serde -- -D warnings");
    cargo(&folder, "doc --no-deps --features serde");

    let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap();
    fs::write(folder.join("Cargo.toml"), manifest + "[dev-dependencies]\nfastrand = \"2\"\n")
        .unwrap();
    let test = format!(
        "use {library} as tree;\n\
         #[path = {:?}] mod random_tree;\n#[path = {:?}] mod round_trip;\n{}",
        format!("{TESTS}/support/random_tree.rs"),
        format!("{TESTS}/support/round_trip.rs"),
        fs::read_to_string(format!("{TESTS}/awkward/{name}.rs")).unwrap(),
    );
    fs::create_dir_all(folder.join("tests")).unwrap();
    fs::write(folder.join("tests/run.rs"), test).unwrap();
    cargo(&folder, "test --features serde");
}

#[test]
fn hard_names() {
    passes_lints_and_its_tests("hard_names", "self_ast");
}

#[test]
fn classic_dialect() {
    passes_lints_and_its_tests("classic", "code_ast");
}

#[test]
fn no_fields() {
    passes_lints_and_its_tests("tiny", "tiny_ast");
}

#[test]
fn degenerate_grammars_pass_clippy() {
    for (name, text) in [
        ("empty", "module Empty {}"),
        ("primitives", "primitive module P { bool nat other }"),
        ("product", "module Point { point = (int x, int y) }"),
        ("unit", "module Unit { unit = () }"),
    ] {
        let folder = write_crate(name, Generator::new().source(name, text));
        cargo(&folder, "clippy --features serde -- -D warnings");
    }
}
