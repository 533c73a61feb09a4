//! `dump`, `unparse`, and what every command shares: input, errors and exit statuses.

mod common;

use std::process::{Command, Stdio};

use common::{fails, prints, pyast};

#[test]
fn dump_has_the_defaults_and_flags_of_python() {
    prints(&["dump"], "", "Module()\n");
    prints(&["dump", "-", "--show-empty"], "", "Module(body=[], type_ignores=[])\n");
    prints(&["dump", "-m", "eval"], "a", "Expression(\n   body=Name(id='a', ctx=Load()))\n");
    prints(
        &["dump", "-ai", "-1", "--mode", "single"],
        "pass",
        "Interactive(\nbody=[\nPass(\nlineno=1,\ncol_offset=0,\nend_lineno=1,\nend_col_offset=4)])\n",
    );
    assert!(pyast(&["dump"], "a = 1 # type: int").stdout.contains("type_comment='int'"));
    assert!(!pyast(&["dump", "--no-type-comments"], "a = 1 # type: int").stdout.contains("int"));
}

#[test]
fn the_feature_version_limits_the_syntax() {
    fails(&["dump", "--feature-version", "3.7"], "(a := 1)", 1, "SyntaxError");
    fails(&["dump", "--feature-version", "2.7"], "", 2, "expected a version from 3.7");
}

#[test]
fn json_is_read_back_as_windows_saves_it() {
    let json = pyast(&["dump", "--format", "json"], "é = 1e999").stdout;
    let from_json = ["unparse", "--from", "json"];
    prints(&from_json, &json, "é = 1e309\n");
    prints(&from_json, format!("\u{feff}{}", json.replace(',', ",\r\n")), "é = 1e309\n");
    for start in ["\u{feff}", ""] {
        let units: Vec<u16> = (start.to_owned() + &json).encode_utf16().collect();
        for bytes_of in [u16::to_le_bytes, u16::to_be_bytes] {
            fails(
                &from_json,
                units.iter().copied().flat_map(bytes_of).collect::<Vec<_>>(),
                1,
                "UTF-16",
            );
        }
    }
    fails(&from_json, b"\"\xe9\"", 1, "not UTF-8 at byte 1");
    fails(&from_json, r#"{"_type": "Expression"}"#, 1, "body");
}

#[test]
fn an_error_shows_its_line_without_colour_or_control_characters() {
    let ran = pyast(&["unparse"], "pass\r\n'é\x1b\u{9b}' + )\r\n");
    assert_eq!(ran.status, 1);
    assert_eq!(
        ran.stderr,
        "SyntaxError: unmatched ')'\n --> <stdin>:2:9\n  |\n2 | 'é␛¿' + )\n  |         ^\n"
    );
}

#[test]
fn a_file_that_cannot_be_read_is_named() {
    fails(&["dump", "no\x1bfile.py"], "", 2, r"cannot read no\u{1b}file.py");
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "a = 1\n".repeat(20_000)).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_pyast"));
    command.arg("dump").arg(file.path()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &[][..]));
}

#[test]
fn completions_know_the_options() {
    assert!(pyast(&["completions", "bash"], "").stdout.contains("--include-attributes"));
}
