//! The hand-written code that is the same for every grammar. It is copied beside the generated
//! code, so that the result depends on no crate of ours.

macro_rules! runtime_files {
    ($($path:literal)*) => {
        &[$(($path, include_str!(concat!("../../runtime/", $path)))),*]
    };
}

const FOR_ANY_GRAMMAR: &[(&str, &str)] =
    runtime_files!("arena.rs" "constant.rs" "float_repr.rs" "span.rs" "stack.rs" "version.rs");

const FOR_NODES: &[(&str, &str)] = runtime_files!(
    "copy.rs" "debug.rs" "draft.rs" "edit.rs" "equality.rs" "flow.rs" "foreign.rs" "node_traits.rs"
    "path.rs" "reflect.rs" "tree.rs" "stored/binary.rs" "stored/compact.rs" "stored/constant.rs"
    "stored/error.rs" "stored/item.rs" "stored/json.rs" "stored/mod.rs" "stored/named.rs"
    "stored/reader.rs" "stored/text.rs" "stored/write.rs"
);

/// Each file's path and text.
pub(super) fn files(has_nodes: bool) -> impl Iterator<Item = (&'static str, &'static str)> {
    FOR_ANY_GRAMMAR.iter().chain(if has_nodes { FOR_NODES } else { &[] }).copied()
}
