//! The generated API, on random trees of every kind.

#[path = "../../codegen/tests/support/random_tree.rs"]
mod random_tree;
#[path = "../../codegen/tests/support/round_trip.rs"]
mod round_trip;

use std::collections::HashSet;
use std::ops::ControlFlow;

use pyast as tree;
use pyast::reflect::{FieldType, Quantity, Repr};
use pyast::transform::{self, Edit, Edited, Transformer};
use pyast::visit::{self, Visitor};
use pyast::visit_mut::{self, VisitorMut};
use pyast::*;
use random_tree::RandomTrees;
use serde_json::Value;

/// Every value of a tree in the order of a walk, as its type's name and its JSON. It also records
/// each field that held something.
fn expected_walk(
    ty: FieldType,
    value: &Value,
    walk: &mut Vec<(&str, Value)>,
    filled: &mut HashSet<String>,
) {
    let kind = value["_type"].as_str().and_then(NodeKind::from_name);
    walk.push((ty.name(), value.clone()));
    for field in kind.iter().flat_map(|kind| kind.fields()) {
        let content = &value[field.name];
        let items = content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice);
        for item in items.iter().filter(|item| !item.is_null() || field.quantity == Quantity::One) {
            filled.insert(format!("{}.{}", value["_type"], field.name));
            expected_walk(field.ty, item, walk, filled);
        }
    }
}

struct Recorder<'a>(&'a Arena, Vec<(&'static str, Value)>);

macro_rules! record {
    (
        nodes: $($name:literal $ty:ty: $visit:ident $transform:ident $walk:ident),*;
        leaves: $($leaf_name:literal $leaf:ty, $shared:ty: $visit_leaf:ident),*
    ) => {
        impl<'t, 'a> Visitor<'t, 'a> for Recorder<'a> {
            $(fn $visit(&mut self, node: &'t $ty) {
                self.1.push(($name, serde_json::json!(node)));
                visit::$walk(self, node)
            })*
            $(fn $visit_leaf(&mut self, value: $shared) {
                self.1.push(($leaf_name, serde_json::json!(value)));
            })*
        }

        impl<'a> VisitorMut<'a> for Recorder<'a> {
            $(fn $visit(&mut self, node: &mut $ty) {
                self.1.push(($name, serde_json::json!(node)));
                visit_mut::$walk(self, node)
            })*
            $(fn $visit_leaf(&mut self, value: &mut $leaf) {
                self.1.push(($leaf_name, serde_json::json!(value)));
            })*
        }

        impl<'a> Transformer<'a> for Recorder<'a> {
            fn arena(&self) -> &'a Arena {
                self.0
            }
            $(fn $transform(&mut self, node: &mut $ty) -> Edited<'a, $ty> {
                self.1.push(($name, serde_json::json!(node)));
                transform::$walk(self, node)?;
                Ok(Edit::Splice(self.0.list([node.clone_in(self.0)])))
            })*
        }
    };
}

record! {
    nodes:
    "mod" Mod<'a>: visit_mod transform_mod walk_mod,
    "stmt" Stmt<'a>: visit_stmt transform_stmt walk_stmt,
    "expr" Expr<'a>: visit_expr transform_expr walk_expr,
    "expr_context" ExprContext: visit_expr_context transform_expr_context walk_expr_context,
    "boolop" Boolop: visit_boolop transform_boolop walk_boolop,
    "operator" Operator: visit_operator transform_operator walk_operator,
    "unaryop" Unaryop: visit_unaryop transform_unaryop walk_unaryop,
    "cmpop" Cmpop: visit_cmpop transform_cmpop walk_cmpop,
    "comprehension" Comprehension<'a>: visit_comprehension transform_comprehension walk_comprehension,
    "excepthandler" ExceptHandler<'a>: visit_except_handler transform_except_handler walk_except_handler,
    "arguments" Arguments<'a>: visit_arguments transform_arguments walk_arguments,
    "arg" Arg<'a>: visit_arg transform_arg walk_arg,
    "keyword" Keyword<'a>: visit_keyword transform_keyword walk_keyword,
    "alias" Alias<'a>: visit_alias transform_alias walk_alias,
    "withitem" Withitem<'a>: visit_withitem transform_withitem walk_withitem,
    "match_case" MatchCase<'a>: visit_match_case transform_match_case walk_match_case,
    "pattern" Pattern<'a>: visit_pattern transform_pattern walk_pattern,
    "type_ignore" TypeIgnore<'a>: visit_type_ignore transform_type_ignore walk_type_ignore,
    "type_param" TypeParam<'a>: visit_type_param transform_type_param walk_type_param;
    leaves:
    "identifier" &'a str, &'a str: visit_identifier,
    "string" &'a str, &'a str: visit_string,
    "int" i32, i32: visit_int,
    "constant" Constant<'a>, &'t Constant<'a>: visit_constant
}

#[test]
fn each_traversal_reaches_every_field_of_every_kind() {
    let mut filled = HashSet::new();
    let fields: usize = NodeKind::ALL.iter().map(|kind| kind.fields().len()).sum();
    for seed in 0..5000 {
        if seed >= 100 && filled.len() == fields {
            break;
        }
        // Most kinds are found only in statements.
        let root = FieldType::Mod.kinds().get(seed as usize % 16).unwrap_or(&NodeKind::Module);
        let written = RandomTrees::new(seed).node(*root, 5);
        let mut expected = Vec::new();
        expected_walk(FieldType::Mod, &written, &mut expected, &mut filled);

        let arena = Arena::new();
        let mut root: Mod = json::from_str(&arena, &written.to_string()).unwrap();
        let mut recorder = Recorder(&arena, Vec::new());
        Visitor::visit_mod(&mut recorder, &root);
        assert_eq!(recorder.1.split_off(0), expected);
        VisitorMut::visit_mod(&mut recorder, &mut root);
        assert_eq!(recorder.1.split_off(0), expected);

        transform::apply(&mut recorder, &mut root).unwrap();
        expected.retain(|(ty, _)| NodeKind::ALL.iter().any(|kind| kind.ty().name() == *ty));
        assert_eq!(recorder.1, expected);
        assert_eq!(serde_json::to_value(&root).unwrap(), written);
    }
    assert_eq!(filled.len(), fields, "some field was always empty");
}

#[test]
fn a_visitor_can_stop_early_with_a_node() {
    struct FirstCall(usize);
    impl<'t, 'a> Visitor<'t, 'a, ControlFlow<&'t ExprCall<'a>>> for FirstCall {
        fn visit_expr_call(&mut self, call: &'t ExprCall<'a>) -> ControlFlow<&'t ExprCall<'a>> {
            ControlFlow::Break(call)
        }
        fn visit_identifier(&mut self, _: &'a str) -> ControlFlow<&'t ExprCall<'a>> {
            self.0 += 1;
            ControlFlow::Continue(())
        }
    }
    let arena = Arena::new();
    let b = Builder::new(&arena);
    let list = b
        .list()
        .elts([b.name("a").finish(), b.call(b.name("f")).finish(), b.name("z").finish()])
        .finish();
    let mut visitor = FirstCall(0);
    let call = visitor.visit_expr(&list).break_value().unwrap();
    assert_eq!((call.func.as_name().unwrap().id, visitor.0), ("f", 1));
}

/// Deletes the name `gone`, doubles `twice`, and renames `old`.
struct ByName<'a>(&'a Arena);

impl<'a> Transformer<'a> for ByName<'a> {
    fn arena(&self) -> &'a Arena {
        self.0
    }

    fn transform_expr_name(&mut self, name: &mut ExprName<'a>) -> Edited<'a, Expr<'a>> {
        let b = Builder::new(self.0);
        Ok(match name.id {
            "gone" => Edit::Delete,
            "twice" => Edit::Splice(self.0.collect([b.name("twice"), b.name("twice")])),
            "old" => Edit::Replace(b.name("new").finish()),
            _ => Edit::Keep,
        })
    }
}

#[test]
fn a_transformer_deletes_replaces_and_splices() {
    let arena = Arena::new();
    let b = Builder::new(&arena);
    let list =
        |names: &[&'static str]| b.list().elts(names.iter().map(|name| b.name(name))).finish();
    let mut edited = list(&["a", "gone", "twice", "old", "b", "gone"]);
    transform::apply(&mut ByName(&arena), &mut edited).unwrap();
    assert_eq!(edited, list(&["a", "twice", "twice", "new", "b"]));

    let mut same_length = list(&["a", "old"]);
    let (address, used) =
        (same_length.as_list().unwrap().elts.as_ptr(), same_length.as_node().id());
    transform::apply(&mut ByName(&arena), &mut same_length).unwrap();
    assert_eq!(
        (same_length.as_list().unwrap().elts.as_ptr(), same_length.as_node().id()),
        (address, used)
    );

    let mut optional = b.return_().value(b.name("gone")).finish();
    transform::apply(&mut ByName(&arena), &mut optional).unwrap();
    assert_eq!(optional, b.return_().finish());
}

#[test]
fn an_edit_that_does_not_fit_is_an_error_and_loses_nothing() {
    let arena = Arena::new();
    let b = Builder::new(&arena);
    for name in ["gone", "twice"] {
        let misfit = || b.starred(b.name(name)).finish();
        let mut list =
            b.list().elts([b.name("gone").finish(), misfit(), b.name("old").finish()]).finish();
        let error = transform::apply(&mut ByName(&arena), &mut list).unwrap_err();
        assert_eq!(error.field, "Starred.value");
        assert_eq!(list, b.list().elts([misfit(), b.name("old").finish()]).finish());
    }
}

#[test]
fn equality_sees_positions_types_and_signs() {
    let arena = Arena::new();
    let b = Builder::new(&arena);
    let (placed, bare) = (b.name("x").span(Span::new(1, 0, 1, 1)).finish(), b.name("x").finish());
    assert_ne!(placed, bare);
    assert_eq!(
        HashSet::from([&placed, &bare].map(|node| WithoutPositions(node.as_node()))).len(),
        1
    );
    assert_ne!(placed.as_node().id(), bare.as_node().id());

    let constants: [Constant; 6] =
        [1.into(), 1.0.into(), true.into(), 0.0.into(), (-0.0).into(), 1.into()];
    assert_eq!(HashSet::from(constants).len(), 5);
    assert_eq!(format!("{placed:?}"), r#"Name { id: "x", ctx: Load, span: 1:0-1:1 }"#);
}

#[test]
fn kinds_describe_their_fields() {
    let fields = NodeKind::Dict.fields().iter().map(|field| (field.name, field.ty, field.quantity));
    let expected = [
        ("keys", FieldType::Expr, Quantity::ListOfOptional),
        ("values", FieldType::Expr, Quantity::List),
    ];
    assert_eq!(fields.collect::<Vec<_>>(), expected);
    assert_eq!(NodeKind::Arg.attributes()[2].name, "end_lineno");
    assert_eq!((NodeKind::Add.ty().name(), FieldType::Identifier.repr()), ("operator", Repr::Str));
}

#[test]
fn a_deep_tree_works_on_a_small_stack() {
    let work = || {
        let arena = Arena::new();
        let b = Builder::new(&arena);
        let add = |sum, _| b.bin_op(sum, Operator::Add, b.name("old")).finish();
        let mut sum = (1..45_000).fold(b.name("x").finish(), add);
        let copy = sum.clone_in(&arena);
        assert!(HashSet::from([&copy]).contains(&sum));
        assert!(format!("{sum:#?}").len() < 45_000 * 4_000);
        assert!(
            json::from_str::<Expr>(&arena, &serde_json::to_string(&sum).unwrap()).unwrap() == sum
        );
        assert!(binary::from_slice::<Expr>(&arena, &binary::to_vec(&sum).unwrap()).unwrap() == sum);
        transform::apply(&mut ByName(&arena), &mut sum).unwrap();
        assert!(sum != copy);
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

// The memory that a tree takes, and the speed of parsing, follow from these.
#[cfg(target_pointer_width = "64")]
const _: () = {
    assert!(size_of::<Expr>() == 16 && size_of::<Option<Expr>>() == 16 && size_of::<Stmt>() == 16);
    assert!(size_of::<Constant>() == 24 && size_of::<ExprConstant>() == 56);
    assert!(size_of::<ExprName>() == 40 && size_of::<ExprAttribute>() == 56);
    assert!(size_of::<ExprBinOp>() == 56 && size_of::<ExprCall>() == 64);
    assert!(!std::mem::needs_drop::<StmtFunctionDef>());
};

#[test]
fn an_arena_holds_little_more_than_it_uses_and_keeps_that_when_reset() {
    let mut arena = Arena::new();
    let fill = |arena: &Arena| (0..10_000).for_each(|_| _ = arena.alloc([0u64; 7]));
    for _ in 0..10 {
        fill(&arena);
        assert!(arena.reserved_bytes() < arena.used_bytes() * 13 / 10);
    }
    arena.reset();
    let reserved = arena.reserved_bytes();
    (0..10).for_each(|_| fill(&arena));
    assert_eq!(arena.reserved_bytes(), reserved);
}
