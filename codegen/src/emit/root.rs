//! The root of the generated module. It has no inner attributes, so that `include!` accepts it.

use proc_macro2::TokenStream;
use quote::quote;

use crate::model::Grammar;

pub(super) fn generate(grammar: &Grammar) -> TokenStream {
    let rest = if grammar.root.is_some() {
        for_nodes()
    } else {
        quote! {
            /// A value of a grammar's own primitive type.
            pub type Foreign<T> = T;
        }
    };
    let exports = (!grammar.types.is_empty()).then(|| {
        quote!(
            pub use nodes::*;
        )
    });
    quote! {
        mod arena;
        mod constant;
        mod float_repr;
        #[allow(clippy::enum_variant_names, clippy::type_complexity, clippy::upper_case_acronyms)]
        mod nodes;
        mod span;
        pub mod stack;
        mod version;
        pub use arena::{Arena, Constructor};
        pub use constant::{Constant, Int, Str};
        pub use float_repr::FloatRepr;
        #exports
        pub use span::Span;
        pub use stack::MAX_DEPTH;
        pub use version::Version;
        #rest
    }
}

fn for_nodes() -> TokenStream {
    // These lints judge names and arities, which are the grammar's.
    let as_in_grammar = quote! {
        #[allow(
            clippy::disallowed_names, clippy::len_without_is_empty, clippy::should_implement_trait,
            clippy::too_many_arguments, clippy::wrong_self_convention, clippy::self_named_constructors
        )]
    };
    quote! {
        #as_in_grammar mod access;
        #as_in_grammar mod build;
        mod clone;
        mod copy;
        mod debug;
        mod draft;
        mod edit;
        mod equality;
        mod flow;
        mod foreign;
        mod kinds;
        #[allow(clippy::match_single_binding)]
        mod node_ref;
        mod node_traits;
        mod path;
        pub mod reflect;
        #[cfg(feature = "serde")]
        mod stored;
        pub mod transform;
        mod tree;
        pub mod visit;
        pub mod visit_mut;
        pub use copy::{CloneIn, Relocate};
        pub use draft::{Builder, Draft};
        pub use equality::WithoutPositions;
        pub use foreign::Foreign;
        pub use kinds::NodeKind;
        pub use node_ref::NodeRef;
        pub use path::{Path, Step};
        pub use reflect::{Node, NodeId};
        #[cfg(feature = "serde")]
        pub use stored::{ReadError, ReadErrorKind, Readable, binary, json};
        pub use tree::Tree;
    }
}
