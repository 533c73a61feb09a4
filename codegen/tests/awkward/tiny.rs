#[test]
fn a_simple_type_is_a_plain_enum() {
    assert!(tree::Answer::Yes.is_yes());
    assert_eq!(serde_json::to_string(&tree::Answer::No).unwrap(), r#"{"_type":"No"}"#);
}

/// The form that a `build.rs` uses.
pub mod included {
    include!("../src/generated/mod.rs");
}

#[test]
fn the_module_can_be_included() {
    assert_eq!(included::NodeKind::ALL.len(), 2);
}
