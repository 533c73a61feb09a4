//! Conversions between a sum type and its constructors.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::docs::doc;
use crate::model::{Grammar, Kind, Shape, Type};

pub(super) fn generate(grammar: &Grammar) -> TokenStream {
    let enums = grammar.node_types().filter(|ty| !matches!(ty.shape, Shape::Struct));
    let accessors = enums.map(accessors);
    let conversions = grammar.structs().map(|(ty, kind)| conversions(ty, kind));
    quote! {
        //! Conversions between sum types and their constructors.
        use super::*;
        #(#accessors)*
        #(#conversions)*
    }
}

fn accessors(ty: &Type) -> TokenStream {
    let methods = ty.kinds.iter().map(|kind| {
        let (variant, content, stem) = (&kind.variant, kind.rust(), &kind.accessor);
        let (is, shared, unique) = (
            format_ident!("is_{stem}"),
            format_ident!("as_{stem}"),
            format_ident!("as_{stem}_mut"),
        );
        let is_docs = doc(format!("Whether this is `{}`.", kind.name));
        if ty.is_simple() {
            return quote!(#is_docs #[inline] pub fn #is(self) -> bool { self == Self::#variant });
        }
        let as_docs = doc(format!("The node, if it is `{}`.", kind.name));
        quote! {
            #is_docs #[inline]
            pub fn #is(&self) -> bool { self.#shared().is_some() }
            #as_docs #[inline]
            pub fn #shared(&self) -> Option<&#content> {
                if let Self::#variant(node) = self { Some(node) } else { None }
            }
            #as_docs #[inline]
            pub fn #unique(&mut self) -> Option<&mut #content> {
                if let Self::#variant(node) = self { Some(node) } else { None }
            }
        }
    });
    let span = ty.kinds.iter().any(|kind| kind.has_span).then(|| {
        let variants: Vec<_> = ty.kinds.iter().map(|kind| &kind.variant).collect();
        quote! {
            /// The place in the source.
            #[inline]
            pub fn span(&self) -> Span {
                match self { #(Self::#variants(node) => node.span,)* }
            }
            /// The place in the source, to change.
            #[inline]
            pub fn span_mut(&mut self) -> &mut Span {
                match self { #(Self::#variants(node) => &mut node.span,)* }
            }
        }
    });
    let (name, generics) =
        (ty.rust(), ty.kinds.iter().any(|kind| kind.has_lifetime).then(|| quote!(<'a>)));
    let name = if generics.is_none() && ty.has_lifetime {
        super::with_lifetime(&ty.ident, true, quote!('_))
    } else {
        name
    };
    quote!(impl #generics #name { #span #(#methods)* })
}

fn conversions(ty: &Type, kind: &Kind) -> TokenStream {
    let (held, content, sum, variant) = (ty.rust(), kind.rust(), &ty.ident, &kind.variant);
    if matches!(ty.shape, Shape::Struct) {
        return quote! {
            impl<'a> Constructor<'a> for #content {
                type Held = Self;
                #[inline(always)]
                fn into_held(self, _: &'a Arena) -> Self { self }
            }
        };
    }
    quote! {
        impl<'a> Constructor<'a> for #content {
            type Held = #held;
            #[inline(always)]
            fn into_held(self, arena: &'a Arena) -> #held { #sum::#variant(arena.alloc(self)) }
        }
        impl<'a> From<&'a mut #content> for #held {
            #[inline]
            fn from(node: &'a mut #content) -> Self { Self::#variant(node) }
        }
    }
}
