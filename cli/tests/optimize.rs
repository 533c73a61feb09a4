//! `pyast optimize`.

mod common;

use common::{fails, prints, pyast};

#[test]
fn prints_source_under_each_preset_and_level() {
    let source = "'doc'\nassert a\nif 1 < 2: f(2 * 3, __debug__)";
    prints(&["optimize"], source, "\"\"\"doc\"\"\"\nassert a\nf(6, __debug__)\n");
    prints(&["optimize", "-O", "2"], source, "f(6, False)\n");
    prints(&["optimize", "--preset", "cpython"], "a = 1 < 2, 2 * 3", "a = (1 < 2, 6)\n");
    prints(&["optimize", "--assume-builtins"], "for a in range(0): b", "pass\n");
}

#[test]
fn prints_and_reads_trees() {
    let tree = pyast(&["optimize", "--format", "json"], "a = 1 + 1").stdout;
    prints(&["optimize", "--from", "json"], tree, "a = 2\n");
    let text = "Module(\n   body=[\n      Expr(\n         value=Constant(value=2))])\n";
    prints(&["optimize", "--format", "text"], "1 + 1", text);
}

#[test]
fn explains_on_standard_error() {
    let ran = pyast(&["optimize", "--explain"], "a = 2 * 3, 1 / 0");
    assert_eq!((ran.status, &*ran.stdout), (0, "a = (6, 1 / 0)\n"));
    let report = "\
<stdin>:1:5: arithmetic: 2 * 3 => 6
<stdin>:1:12: left alone: 1 / 0: it would raise ZeroDivisionError
";
    assert_eq!(ran.stderr, report);
}

#[test]
fn refuses_an_error_in_dead_code_and_a_malformed_tree() {
    fails(&["optimize"], "if 0: break", 1, "'break' outside loop");
    let tree = r#"{"_type": "Expression", "body": {"_type": "BoolOp", "op": {"_type": "Or"}}}"#;
    fails(&["optimize", "--from", "json"], tree, 1, "BoolOp");
}
