//! Reading JSON and binary trees that others wrote, well or badly.

use pyast::*;

fn constant(json: &str) -> Result<String, String> {
    let arena = Arena::new();
    let node =
        json::from_str::<Expr>(&arena, &format!(r#"{{"value": {json}, "_type": "Constant"}}"#));
    node.map(|node| format!("{:?}", node.as_constant().unwrap().value))
        .map_err(|error| error.to_string())
}

fn error(json: &str) -> String {
    json::from_str::<Mod>(&Arena::new(), json).unwrap_err().to_string()
}

#[test]
fn writes_the_documented_form() {
    let arena = Arena::new();
    let name = Builder::new(&arena).name("x").span(Span::new(1, 0, 1, 1)).finish();
    assert_eq!(
        serde_json::to_string(&name).unwrap(),
        r#"{"_type":"Name","id":"x","ctx":{"_type":"Load"},"lineno":1,"col_offset":0,"end_lineno":1,"end_col_offset":1}"#
    );
}

#[test]
fn fills_in_what_is_left_out() {
    let arena = Arena::new();
    let b = Builder::new(&arena);
    let text =
        "\u{feff}{\"func\": {\"id\": \"f\", \"_type\": \"Name\"},\r\n\"_type\": \"Call\"}\r\n";
    assert_eq!(json::from_str::<Expr>(&arena, text).unwrap(), b.call(b.name("f")).finish());
}

#[test]
fn a_plain_number_is_a_float_only_with_a_fraction_or_an_exponent() {
    for (json, expected) in
        [("1.0", "Float(1.0)"), ("1e+30", "Float(1e30)"), ("-0.0", "Float(-0.0)"), ("-0", "Int(0)")]
    {
        assert_eq!(constant(json).as_deref(), Ok(expected));
    }
    for json in ["9007199254740992", "-100000000000000000000"] {
        assert!(constant(json).unwrap_err().contains("2**53 or more"), "{json}");
    }
}

#[test]
fn refuses_malformed_constants() {
    for json in [
        r#"{"int": "12"}"#,
        r#"{"bytes": "0"}"#,
        r#"{"str": [1114112]}"#,
        r#"{"complex": ["1"]}"#,
        r#"{"set": []}"#,
    ] {
        assert!(
            constant(json).unwrap_err().ends_with("is not a well-formed constant (at value)"),
            "{json}"
        );
    }
}

#[test]
fn errors_name_the_path() {
    let within = |value| {
        error(&format!(
            r#"{{"_type":"Module","body":[{{"_type":"Pass"}},{{"_type":"Expr","value":{value}}}]}}"#
        ))
    };
    for (value, expected) in [
        (r#"{"_type":"Name"}"#, r#"required field "id" missing from Name (at body[1].value)"#),
        (r#"{"_type":"Nome"}"#, r#"there is no kind of node named "Nome" (at body[1].value)"#),
        (
            r#"{"_type":"Pass"}"#,
            r#"field "value" of Expr takes expr, but got Pass (at body[1].value)"#,
        ),
        (
            r#"{"_type":"Set","elts":[null]}"#,
            r#"field "elts" of Set takes a list of expr, but got null (at body[1].value.elts[0])"#,
        ),
        (r#"{"_type":"Set","size":1}"#, r#"Set has no field "size" (at body[1].value)"#),
        (
            r#"{"_type":"Set","elts":[],"elts":[]}"#,
            r#"Set repeats the field "elts" (at body[1].value)"#,
        ),
        (
            r#"{"_type":"Set","lineno":4294967296}"#,
            "4294967296 is out of range (at body[1].value.lineno)",
        ),
    ] {
        assert_eq!(within(value), expected);
    }
    assert_eq!(error(r#"{"_type":"Pass"}"#), "expected mod, but got Pass (at the root)");
    assert_eq!(error("{\"body\":\n["), "EOF while parsing a list at line 2 column 1 (at body[0])");
}

#[test]
fn refuses_nesting_past_the_limit() {
    for opening in ["[", r#"{"value":"#] {
        let error = json::from_str::<Mod>(&Arena::new(), &opening.repeat(1_000_000)).unwrap_err();
        assert_eq!(error.kind, ReadErrorKind::TooDeep);
        assert!(error.to_string().len() < 400);
    }
}

#[test]
fn damaged_binary_data_is_an_error() {
    let arena = Arena::new();
    let b = Builder::new(&arena);
    let bytes = binary::to_vec(b.module().body([b.expr(b.constant("text"))]).finish()).unwrap();
    let read = |bytes: &[u8]| {
        binary::from_slice::<Mod>(&arena, bytes).map(|_| ()).map_err(|error| error.kind.to_string())
    };
    assert_eq!(read(&bytes), Ok(()));
    assert!((0..bytes.len()).all(|end| read(&bytes[..end]).is_err()));
    assert_eq!(
        read(&[&bytes[..], &[0]].concat()).unwrap_err(),
        "there is more data after the tree"
    );
    assert_eq!(read(b"ASDL12345678").unwrap_err(), "the tree was written for another grammar");
    let huge_list = [&bytes[..13], &[0xff; 8], &[0x7f]].concat();
    assert_eq!(read(&huge_list).unwrap_err(), "the data ends too soon");
}

#[test]
fn an_owned_tree_works_with_plain_serde() {
    let mut tree: Tree = serde_json::from_str(r#"{"_type": "Module"}"#).unwrap();
    let empty = tree.clone();
    tree.with_mut(|arena, root| {
        root.as_module_mut().unwrap().body = arena.collect([Builder::new(arena).pass()])
    });
    assert_ne!(tree, empty);
    assert_eq!(postcard::from_bytes::<Tree>(&postcard::to_stdvec(&tree).unwrap()).unwrap(), tree);
}
