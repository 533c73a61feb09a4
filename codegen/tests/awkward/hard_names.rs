use tree::visit::{self, Visitor};
use tree::*;

#[test]
fn keywords_and_prelude_names_are_usable() {
    let arena = Arena::new();
    let b = Builder::new(&arena);
    let inner = b.self_2().self_(b.self_2());
    let node = b.self_(Type::Self_, b.super_(7).super_(inner), 1, 2).finish();

    let Crate::Self_(fields) = &node else { panic!("{node:?}") };
    assert_eq!((fields.r#type, fields.crate_, fields.r#gen), (Type::Self_, 1, 2));
    assert_eq!((fields.super_.span_, fields.super_.span), (7, Span::MISSING));
    assert!(b.none().finish().is_none());

    struct Count(usize);
    impl<'a> Visitor<'_, 'a> for Count {
        fn visit_self(&mut self, node: &Self_<'a>) {
            self.0 += 1;
            visit::walk_self(self, node);
        }
    }
    let mut count = Count(0);
    count.visit_crate(&node);
    assert_eq!(count.0, 2);
}

#[test]
fn unnamed_fields_are_named_after_their_types() {
    let names: Vec<_> = NodeKind::from_name("node").unwrap().fields().iter().map(|field| field.name).collect();
    assert_eq!(names, ["int", "int3", "string_list", "int2"]);
}

#[test]
fn a_product_can_hold_itself_very_deeply() {
    let arena = Arena::new();
    let b = Builder::new(&arena);
    let deep = (0..50_000).fold(b.self_2(), |inner, _| b.self_2().self_(inner)).finish();
    assert!(deep.clone_in(&arena) == deep);
    struct Nothing;
    impl Visitor<'_, '_> for Nothing {}
    Nothing.visit_self(&deep);
}
