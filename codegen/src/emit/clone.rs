//! `CloneIn` and `Relocate`.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::with_lifetime;
use crate::model::{Grammar, Kind, Shape, Type};

pub(super) fn generate(grammar: &Grammar) -> TokenStream {
    let types = grammar.node_types().map(|ty| {
        let structs =
            ty.kinds.iter().filter(|_| !ty.is_simple()).map(|kind| clone_struct(grammar, kind));
        let (clone, relocate) = (clone_enum(ty), relocate(ty));
        quote!(#clone #relocate #(#structs)*)
    });
    quote! {
        //! Copying nodes into an arena, and moving them within one.
        use super::*;
        #(#types)*
    }
}

fn clone_impl(
    ident: &Ident,
    has_lifetime: bool,
    uses_arena: bool,
    body: TokenStream,
) -> TokenStream {
    let (original, cloned) = (
        with_lifetime(ident, has_lifetime, quote!('_)),
        with_lifetime(ident, has_lifetime, quote!('b)),
    );
    let arena = if uses_arena { quote!(arena) } else { quote!(_) };
    quote! {
        impl<'b> CloneIn<'b> for #original {
            type Cloned = #cloned;
            #[inline]
            fn clone_in(&self, #arena: &'b Arena) -> #cloned { #body }
        }
    }
}

fn clone_enum(ty: &Type) -> Option<TokenStream> {
    let ident = &ty.ident;
    let arms = ty.kinds.iter().map(|Kind { variant, .. }| quote!(Self::#variant(node) => #ident::#variant(copy::boxed(&**node, arena))));
    match ty.shape {
        Shape::Simple => Some(clone_impl(ident, false, false, quote!(*self))),
        Shape::Sum => Some(clone_impl(ident, true, true, quote!(match self { #(#arms,)* }))),
        Shape::Struct | Shape::Primitive(_) => None,
    }
}

fn clone_struct(grammar: &Grammar, kind: &Kind) -> TokenStream {
    let body = kind.literal(
        |field| {
            let name = &field.ident;
            if grammar.is_boxed(field) {
                quote!(self.#name.as_deref().map(|node| copy::boxed(node, arena)))
            } else {
                quote!(self.#name.clone_in(arena))
            }
        },
        quote!(self.span),
    );
    clone_impl(&kind.ident, kind.has_lifetime, kind.stored().next().is_some(), body)
}

fn relocate(ty: &Type) -> TokenStream {
    let variants: Vec<_> = ty.kinds.iter().map(|kind| &kind.variant).collect();
    let body = match (&ty.shape, &ty.kinds[..]) {
        (Shape::Struct, [kind]) => kind.literal(
            |field| {
                let name = &field.ident;
                quote!(Relocate::relocate(&mut self.#name))
            },
            quote!(self.span),
        ),
        (Shape::Sum, _) => {
            quote!(match self { #(Self::#variants(node) => Self::#variants(node),)* })
        }
        _ => quote!(*self),
    };
    let name = ty.rust();
    quote! {
        impl<'a> Relocate<'a> for #name {
            #[inline]
            fn relocate(&'a mut self) -> Self { #body }
        }
    }
}
