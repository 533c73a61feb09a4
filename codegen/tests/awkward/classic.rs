use tree::*;

#[test]
fn modules_aliases_and_primitives_resolve() {
    let arena = Arena::new();
    let b = Builder::new(&arena);
    let width: Width = -8;
    let node = b.code_int(u64::MAX, b.types_int(width), 3).finish();
    assert_eq!(
        serde_json::to_string(&node).unwrap(),
        r#"{"_type":"Code.INT","uint64":18446744073709551615,"ty":{"_type":"Types.INT","width":-8},"id":3}"#
    );
    let at = b.at(Foreign((1, 2)), b.code_ty(width), 4).finish();
    assert_eq!(at.as_at().unwrap().site.0, (1u8, 2u8));
}
