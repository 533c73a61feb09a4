//! `NodeKind` and `FieldType`, with the tables behind them.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::docs::doc;
use crate::model::{Field, Grammar, Kind, Type, Version};

pub(super) fn generate(grammar: &Grammar) -> TokenStream {
    let (node_kind, field_type) = (node_kind(grammar), field_type(grammar));
    let has_members = grammar.kinds().any(|(_, kind)| !kind.members.is_empty());
    let member_imports = has_members.then(|| {
        quote!(
            use super::reflect::{FieldInfo, Quantity::*};
        )
    });
    quote! {
        //! The kinds and types of the grammar, as data.
        use super::reflect::{KindInfo, Repr};
        #member_imports
        #node_kind
        #field_type
    }
}

fn node_kind(grammar: &Grammar) -> TokenStream {
    let tags: Vec<_> = grammar.kinds().map(|(_, kind)| &kind.tag).collect();
    let names: Vec<_> = grammar.kinds().map(|(_, kind)| &kind.name).collect();
    let docs = names.iter().map(|name| doc(format!("`{name}`")));
    let count = Literal::usize_unsuffixed(tags.len());
    let infos = grammar.kinds().map(|(ty, kind)| kind_info(grammar, ty, kind));
    let attributes = grammar.node_types().filter_map(|ty| {
        let attributes: Vec<_> =
            ty.kinds.first()?.attributes().map(|field| field_info(grammar, field)).collect();
        let name = attributes_constant(ty);
        (!attributes.is_empty()).then(|| quote!(const #name: &[FieldInfo] = &[#(#attributes),*];))
    });
    quote! {
        /// A constructor or a product.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum NodeKind { #(#docs #tags,)* }

        impl NodeKind {
            /// Every kind, in the grammar's order.
            pub const ALL: &[Self] = &[#(Self::#tags),*];

            /// The kind that has this name in the grammar.
            pub fn from_name(name: &str) -> Option<Self> {
                match name { #(#names => Some(Self::#tags),)* _ => None }
            }

            #[inline]
            pub(super) const fn info(self) -> &'static KindInfo { &KINDS[self as usize] }
        }

        #(#attributes)*
        static KINDS: [KindInfo; #count] = [#(#infos),*];
    }
}

fn attributes_constant(ty: &Type) -> proc_macro2::Ident {
    format_ident!("{}_ATTRIBUTES", ty.stem.to_uppercase())
}

fn version(version: Option<Version>) -> TokenStream {
    let Some((major, minor)) = version else { return quote!(None) };
    let (major, minor) = (Literal::u8_unsuffixed(major), Literal::u8_unsuffixed(minor));
    quote!(Some(super::Version::new(#major, #minor)))
}

fn kind_info(grammar: &Grammar, ty: &Type, kind: &Kind) -> TokenStream {
    let (name, variant, has_span, since) =
        (&kind.name, &ty.variant, kind.has_span, version(kind.comment.since));
    let fields = kind.fields().map(|field| field_info(grammar, field));
    let (attributes, is_leaf) = (attributes_constant(ty), grammar.is_leaf(kind));
    let attributes =
        if kind.attributes().next().is_some() { quote!(#attributes) } else { quote!(&[]) };
    quote! {
        KindInfo {
            name: #name, ty: FieldType::#variant, fields: &[#(#fields),*], attributes: #attributes,
            has_span: #has_span, is_leaf: #is_leaf, since: #since,
        }
    }
}

fn field_info(grammar: &Grammar, field: &Field) -> TokenStream {
    let (name, ty, quantity) = (
        &field.name,
        &grammar.type_of(field).variant,
        format_ident!("{}", format!("{:?}", field.quantity)),
    );
    let plain = quote!(FieldInfo::new(#name, FieldType::#ty, #quantity));
    if field.comment.since.or(field.comment.optional_since).is_none() {
        return plain;
    }
    let (since, optional_since) =
        (version(field.comment.since), version(field.comment.optional_since));
    quote!(FieldInfo { since: #since, optional_since: #optional_since, ..#plain })
}

fn field_type(grammar: &Grammar) -> TokenStream {
    let variants: Vec<_> = grammar.types.iter().map(|ty| &ty.variant).collect();
    let names: Vec<_> = grammar.types.iter().map(|ty| &ty.name).collect();
    let docs = names.iter().map(|name| doc(format!("`{name}`")));
    let reprs = grammar.types.iter().map(|ty| match ty.primitive() {
        Some(primitive) => format_ident!("{}", format!("{:?}", primitive.repr)),
        None => format_ident!("Node"),
    });
    let defaults =
        grammar.types.iter().map(|ty| match ty.default.map(|index| &ty.kinds[index].tag) {
            Some(tag) => quote!(Some(NodeKind::#tag)),
            None => quote!(None),
        });
    let mut start = 0;
    let ranges = grammar.types.iter().map(|ty| {
        let [first, end] = [start, start + ty.kinds.len()].map(Literal::usize_unsuffixed);
        start += ty.kinds.len();
        quote!(#first..#end)
    });
    quote! {
        /// A type of the grammar: a sum, a product or a primitive.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum FieldType { #(#docs #variants,)* }

        impl FieldType {
            /// Its name in the grammar.
            pub fn name(self) -> &'static str {
                match self { #(Self::#variants => #names,)* }
            }

            /// How its values are reflected.
            #[inline]
            pub fn repr(self) -> Repr {
                match self { #(Self::#variants => Repr::#reprs,)* }
            }

            /// Its constructors, or the product itself. A primitive has none.
            pub fn kinds(self) -> &'static [NodeKind] {
                let range = match self { #(Self::#variants => #ranges,)* };
                &NodeKind::ALL[range]
            }

            /// The constructor that a field of this type holds unless it is given.
            #[inline]
            pub fn default_kind(self) -> Option<NodeKind> {
                match self { #(Self::#variants => #defaults,)* }
            }
        }
    }
}
