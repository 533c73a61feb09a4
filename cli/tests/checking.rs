//! `pyast check` and `pyast symtable`.

mod common;

use std::fs;

use common::{fails, prints, pyast};

#[test]
fn check_reports_every_finding_as_json_with_cpythons_error_first() {
    let ran = pyast(&["check", "--format", "json", "-"], "break\ndef f(é, é): 1 is 1");
    let expected = r#"{"file": "<stdin>", "type": "SyntaxError", "message": "duplicate argument 'é' in function definition", "lineno": 2, "offset": 11, "end_lineno": 2, "end_offset": 13}
{"file": "<stdin>", "type": "SyntaxError", "message": "'break' outside loop", "lineno": 1, "offset": 1, "end_lineno": 1, "end_offset": 6}
{"file": "<stdin>", "type": "SyntaxWarning", "message": "\"is\" with 'int' literal. Did you mean \"==\"?", "lineno": 2, "offset": 16, "end_lineno": 2, "end_offset": 22}
"#;
    assert_eq!((ran.status, &*ran.stdout, &*ran.stderr), (1, expected, ""));
}

#[test]
fn check_goes_on_past_bad_and_missing_files_in_order() {
    let folder = tempfile::tempdir().unwrap();
    for (name, source) in [("a.py", "x = (\n"), ("b.py", "pass"), ("c.py", "assert (1, 2)")] {
        fs::write(folder.path().join(name), source).unwrap();
    }
    let ran = pyast(&["check", "missing.py", folder.path().to_str().unwrap()], "");
    let places =
        ["'(' was never closed", "a.py:1:5", "1 | x = (", "assertion is always true", "c.py:1:1"];
    assert!(places.map(|text| ran.stdout.find(text).expect(text)).is_sorted(), "{}", ran.stdout);
    assert!(ran.stderr.contains("cannot read missing.py"));
    assert!(ran.stderr.ends_with("Checked 3 files: 1 error, 1 warning\n"));
    assert_eq!(ran.status, 2);
}

#[test]
fn a_malformed_tree_gets_cpythons_class_and_message_and_its_path() {
    let module = |statement| format!(r#"{{"_type": "Module", "body": [{statement}]}}"#);
    let cases = [
        (
            r#"{"_type": "Pass"}"#,
            "TypeError: required field \"lineno\" missing from stmt",
            "body[0]",
        ),
        (
            r#"{"_type": "Expr"}"#,
            "TypeError: required field \"value\" missing from Expr",
            "body[0]",
        ),
        ("null", "ValueError: None disallowed in statement list", "body[0]"),
        (
            r#"{"_type": "Global", "lineno": 1, "col_offset": 0}"#,
            "ValueError: empty names on Global",
            "body[0]",
        ),
    ];
    for (statement, error, path) in cases {
        let ran = pyast(&["check", "--from", "json", "-"], module(statement));
        assert!(
            ran.status == 1 && ran.stdout.contains(error) && ran.stdout.contains(path),
            "{ran:#?}"
        );
        fails(&["symtable", "--from", "json"], module(statement), 1, error);
    }
}

#[test]
fn symtable_prints_what_python_does() {
    let expected = "\
symbol table for module from file '<stdin>':
    local symbol 'C': def_local

    symbol table for class 'C':
        local symbol '_C__f': def_local

        symbol table for function 'lambda':
            cell symbol 'a': def_param

            symbol table for nested function 'genexpr':
                local symbol '.0': def_param
                local symbol 'b': def_local, def_comp_iter
                free symbol 'a': use

";
    let source = "class C: __f = lambda a: (a for b in ())";
    prints(&["symtable"], source, expected);
    fails(&["symtable"], "nonlocal a", 1, "nonlocal declaration not allowed at module level");
}
