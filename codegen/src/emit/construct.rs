//! The part of deserializing that depends on the grammar: making each node from its members.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::outline;
use crate::model::{Grammar, Shape};

pub(super) fn generate(grammar: &Grammar) -> TokenStream {
    let variants: Vec<_> = grammar.node_types().map(|ty| &ty.variant).collect();
    let types: Vec<_> = grammar.node_types().map(|ty| ty.rust()).collect();
    let (held, unboxed): (Vec<_>, Vec<_>) = grammar
        .node_types()
        .map(|ty| match (&ty.shape, ty.rust()) {
            (Shape::Struct, rust) => (quote!(Box<#rust>), quote!(*node)),
            (_, rust) => (rust, quote!(node)),
        })
        .unzip();
    let arms = grammar.kinds().map(|(ty, kind)| {
        let (ident, any, variant, tag) = (&ty.ident, &ty.variant, &kind.variant, &kind.tag);
        let node = kind.literal(|_| quote!(members.take()?), quote!(members.span()?));
        let node = match ty.shape {
            Shape::Sum => quote!(members.arena().node(#node)),
            Shape::Struct => quote!(Box::new(#node)),
            Shape::Simple | Shape::Primitive(_) => quote!(#ident::#variant),
        };
        quote!(NodeKind::#tag => AnyNode::#any(#node))
    });
    let never = (!grammar.node_types().any(|ty| ty.has_lifetime))
        .then(|| quote!(#[allow(dead_code)] Never(std::convert::Infallible, &'a ())));
    let never_arm = never.as_ref().map(|_| quote!(Self::Never(never, _) => match *never {},));
    let uses_members = grammar.sums().next().is_some()
        || grammar.kinds().any(|(_, kind)| !kind.members.is_empty());
    let members = if uses_members { quote!(members) } else { quote!(_) };
    let fingerprint = fingerprint(grammar).to_le_bytes().map(Literal::u8_unsuffixed);
    quote! {
        //! Makes each kind of node from the members that were read.
        use super::super::reflect::FieldType;
        use super::super::*;
        use super::item::{FromItem, Item, Mismatch};
        use super::reader::Members;

        pub(super) const GRAMMAR_FINGERPRINT: [u8; 8] = [#(#fingerprint),*];

        /// A node of any type, until its parent takes it.
        #[allow(unreachable_pub, reason = "it is named by `Item`")]
        pub enum AnyNode<'a> { #(#variants(#held),)* #never }

        impl AnyNode<'_> {
            pub(super) fn kind(&self) -> NodeKind {
                match self { #(Self::#variants(node) => node.as_node().kind(),)* #never_arm }
            }
        }

        pub(super) fn construct<'a>(kind: NodeKind, #members: &mut Members<'_, '_, 'a>) -> Result<AnyNode<'a>, ReadErrorKind> {
            Ok(match kind { #(#arms,)* })
        }

        #(
            impl<'a> FromItem<'a> for #types {
                fn from_item(item: Item<'a>, _: &'a Arena) -> Result<Self, Mismatch> {
                    match item {
                        Item::Node(AnyNode::#variants(node)) => Ok(#unboxed),
                        other => Err(other.mismatch()),
                    }
                }
            }

            impl<'a> Readable<'a> for #types {
                const TYPE: FieldType = FieldType::#variants;
            }
        )*
    }
}

/// An FNV-1a hash of all that the binary format depends on.
fn fingerprint(grammar: &Grammar) -> u64 {
    let reprs: Vec<_> = grammar.types.iter().filter_map(|ty| Some(ty.primitive()?.repr)).collect();
    let layout = format!("{}{reprs:?}", outline::generate(grammar));
    layout.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}
