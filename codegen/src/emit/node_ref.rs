//! `NodeRef`, through which reflection reaches any node.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::docs::doc;
use crate::model::{Grammar, Kind, Shape, Type};

/// A variant of `NodeRef`: a struct, or a whole simple type.
enum Variant<'g> {
    Struct(&'g Kind),
    Simple(&'g Type),
}

impl Variant<'_> {
    fn name(&self) -> &Ident {
        match self {
            Self::Struct(kind) => &kind.tag,
            Self::Simple(ty) => &ty.tag,
        }
    }
}

pub(super) fn generate(grammar: &Grammar) -> TokenStream {
    let simple = grammar.node_types().filter(|ty| ty.is_simple()).map(Variant::Simple);
    let variants: Vec<_> =
        grammar.structs().map(|(_, kind)| Variant::Struct(kind)).chain(simple).collect();
    let (definition, methods, impls) =
        (definition(&variants), methods(&variants), node_impls(grammar, &variants));
    let reflect = grammar.structs().any(|(_, kind)| kind.stored().next().is_some()).then(|| {
        quote!(
            use super::reflect::Reflect;
        )
    });
    quote! {
        //! A reference to any node.
        use super::node_traits::node_traits;
        use super::reflect::Value;
        #reflect
        use super::*;
        #definition
        #methods
        #impls
    }
}

/// A grammar may have no node that borrows, and then the lifetime needs another use.
fn unused_lifetime(variants: &[Variant<'_>]) -> bool {
    !variants.iter().any(|variant| matches!(variant, Variant::Struct(kind) if kind.has_lifetime))
}

fn definition(variants: &[Variant<'_>]) -> TokenStream {
    let declared = variants.iter().map(|variant| {
        let (written, content) = match variant {
            Variant::Struct(kind) => (&kind.name, kind.rust()),
            Variant::Simple(ty) => (&ty.name, ty.rust()),
        };
        let (docs, name) = (doc(format!("`{written}`")), variant.name());
        quote!(#docs #name(&'t #content))
    });
    let never = unused_lifetime(variants)
        .then(|| quote!(#[doc(hidden)] Never(std::convert::Infallible, &'t &'a ())));
    quote! {
        /// A reference to a node of any kind. Like the node, it compares by content and position.
        #[derive(Clone, Copy)]
        pub enum NodeRef<'t, 'a> { #(#declared,)* #never }
    }
}

fn methods(variants: &[Variant<'_>]) -> TokenStream {
    let names = variants.iter().map(Variant::name);
    // In two steps, so that the first is a table and takes no jump.
    let first_kinds = variants.iter().map(|variant| {
        let first = match variant {
            Variant::Struct(kind) => &kind.tag,
            Variant::Simple(ty) => &ty.kinds[0].tag,
        };
        let name = variant.name();
        quote!(Self::#name(_) => NodeKind::#first)
    });
    let simple_kinds = variants.iter().filter(|it| matches!(it, Variant::Simple(_))).map(|it| {
        let name = it.name();
        quote!(Self::#name(node) => NodeKind::ALL[first as usize + *node as usize])
    });
    let spans = variants.iter().map(|variant| match (variant, variant.name()) {
        (Variant::Struct(Kind { has_span: true, .. }), name) => {
            quote!(Self::#name(node) => Some(node.span))
        }
        (_, name) => quote!(Self::#name(_) => None),
    });
    let members = variants.iter().flat_map(|variant| {
        let (name, kind) =
            (variant.name(), if let Variant::Struct(kind) = variant { Some(kind) } else { None });
        kind.into_iter().flat_map(|kind| kind.stored()).enumerate().map(move |(index, field)| {
            let (index, field) = (Literal::usize_unsuffixed(index), &field.ident);
            quote!((Self::#name(node), #index) => Reflect::value(&node.#field))
        })
    });
    let each_member = variants.iter().map(|variant| match (variant, variant.name()) {
        (Variant::Struct(kind), name) if kind.stored().next().is_some() => {
            let (indices, fields) =
                ((0..).map(Literal::usize_unsuffixed), kind.stored().map(|field| &field.ident));
            quote!(Self::#name(node) => apart(move || { #(each(NodeKind::#name, #indices, Reflect::value(&node.#fields))?;)* Ok(()) }),)
        }
        (_, name) => quote!(Self::#name(_) => Ok(()),),
    });
    quote! {
        impl<'t, 'a> NodeRef<'t, 'a> {
            /// The node's constructor or product.
            #[inline(always)]
            #[allow(unreachable_patterns, clippy::match_single_binding, reason = "it depends on the grammar")]
            pub fn kind(self) -> NodeKind {
                let first = match self { #(#first_kinds,)* };
                match self { #(#simple_kinds,)* _ => first }
            }

            /// The node's place in the source, if its kind has one.
            #[inline]
            pub fn span(self) -> Option<Span> {
                match self { #(#spans,)* }
            }

            #[inline(always)]
            pub(super) fn address(self) -> usize {
                match self { #(Self::#names(node) => std::ptr::from_ref(node).addr(),)* }
            }

            /// The field at `index`. Attributes other than a position follow the fields.
            pub(super) fn member(self, index: usize) -> Value<'t, 'a> {
                match (self, index) { #(#members,)* _ => Value::None }
            }

            #[inline(always)]
            #[allow(unused_mut, unused_variables, reason = "a grammar may have no fields")]
            pub(super) fn try_each_member<E>(
                self,
                mut each: impl FnMut(NodeKind, usize, Value<'t, 'a>) -> Result<(), E>,
            ) -> Result<(), E> {
                /// An arm of a large `match` counts as cold, and nothing would be inlined into it.
                #[inline(never)]
                #[allow(dead_code, reason = "a grammar may have no fields")]
                fn apart<R>(arm: impl FnOnce() -> R) -> R { arm() }
                match self { #(#each_member)* }
            }
        }
    }
}

fn node_impls(grammar: &Grammar, variants: &[Variant<'_>]) -> TokenStream {
    let direct = variants.iter().map(|variant| {
        let name = variant.name();
        let rust = match variant {
            Variant::Struct(kind) => kind.rust(),
            Variant::Simple(ty) => ty.rust(),
        };
        (rust, quote!(NodeRef::#name(self)))
    });
    let sums = grammar.sums().map(|ty| {
        let arms = ty
            .kinds
            .iter()
            .map(|Kind { variant, tag, .. }| quote!(Self::#variant(node) => NodeRef::#tag(node)));
        (ty.rust(), quote!(match self { #(#arms,)* }))
    });
    let (types, bodies): (Vec<_>, Vec<_>) = sums.chain(direct).unzip();
    let simple =
        grammar.types.iter().filter(|ty| matches!(ty.shape, Shape::Simple)).map(|ty| &ty.ident);
    let structs = |has_lifetime| {
        grammar
            .structs()
            .filter(move |(_, kind)| kind.has_lifetime == has_lifetime)
            .map(|(_, kind)| &kind.ident)
    };
    let (owned, borrowing) =
        (structs(false), grammar.sums().map(|ty| &ty.ident).chain(structs(true)));
    quote! {
        #(
            impl<'a> Node<'a> for #types {
                #[inline(always)]
                fn as_node(&self) -> NodeRef<'_, 'a> { #bodies }
            }
        )*
        node_traits!(simple: #(#simple),*);
        node_traits!(owned: #(#owned),*);
        node_traits!(borrowing: #(#borrowing),*);
    }
}
