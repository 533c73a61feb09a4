//! The methods of `Builder` and the setters of `Draft`.

use proc_macro2::TokenStream;
use quote::quote;

use super::docs::{self, doc};
use crate::model::{Field, Grammar, Kind, Quantity, Repr, Shape};

pub(super) fn generate(grammar: &Grammar) -> TokenStream {
    let builders = grammar.structs().map(|(_, kind)| builder(grammar, kind));
    let setters = grammar.structs().map(|(_, kind)| setters(grammar, kind));
    let finished = grammar.node_types().filter(|ty| !ty.is_simple()).map(|ty| ty.rust());
    quote! {
        //! A builder for each constructor, and a setter for each field that has a default.
        use super::*;
        impl<'a> Builder<'a> { #(#builders)* }
        #(#setters)*
        #(
            impl<'a, T: Constructor<'a, Held = Self>> From<Draft<'a, T>> for #finished {
                fn from(draft: Draft<'a, T>) -> Self { draft.finish() }
            }
        )*
    }
}

fn default_value(grammar: &Grammar, field: &Field) -> Option<TokenStream> {
    let ty = grammar.type_of(field);
    match field.quantity {
        Quantity::One => ty.default.map(|index| {
            let (ty, variant) = (&ty.ident, &ty.kinds[index].variant);
            quote!(#ty::#variant)
        }),
        Quantity::Optional => Some(quote!(None)),
        Quantity::List | Quantity::ListOfOptional => Some(quote!(&mut [])),
    }
}

/// The parameter that gives a field, and the expression that makes the field of it.
fn parameter(grammar: &Grammar, field: &Field) -> (TokenStream, TokenStream) {
    let (name, ty) = (&field.setter, grammar.type_of(field));
    let rust = ty.rust();
    let converts = match &ty.shape {
        Shape::Sum | Shape::Struct => true,
        Shape::Simple => false,
        Shape::Primitive(primitive) => matches!(primitive.repr, Repr::Constant | Repr::BigInt),
    };
    let (item, value) = if converts {
        (quote!(impl Into<#rust>), quote!(#name.into()))
    } else {
        (rust.clone(), quote!(#name))
    };
    let (given, value) = match field.quantity {
        Quantity::One => (item, value),
        Quantity::Optional if grammar.is_boxed(field) => {
            (item, quote!(Some(self.arena.alloc(#value))))
        }
        Quantity::Optional => (item, quote!(Some(#value))),
        Quantity::List => {
            (quote!(impl IntoIterator<Item = #item>), quote!(self.arena.collect(#name)))
        }
        Quantity::ListOfOptional => {
            (quote!(impl IntoIterator<Item = Option<#rust>>), quote!(self.arena.collect(#name)))
        }
    };
    (quote!(#name: #given), value)
}

fn builder(grammar: &Grammar, kind: &Kind) -> TokenStream {
    let docs = doc(format!("Starts {}.", docs::declaration(grammar, kind)));
    let required = kind.stored().filter(|field| default_value(grammar, field).is_none());
    let parameters = required.map(|field| parameter(grammar, field).0);
    let value = |field: &Field| {
        default_value(grammar, field).unwrap_or_else(|| parameter(grammar, field).1)
    };
    let (method, built, node) =
        (&kind.builder, kind.rust(), kind.literal(value, quote!(Span::MISSING)));
    quote! {
        #docs #[inline]
        pub fn #method(self, #(#parameters),*) -> Draft<'a, #built> { self.draft(#node) }
    }
}

fn setters(grammar: &Grammar, kind: &Kind) -> Option<TokenStream> {
    let defaulted = kind.stored().filter(|field| default_value(grammar, field).is_some());
    let mut setters: Vec<_> = defaulted
        .map(|field| {
            let docs = doc(format!("Sets `{}`.", field.name));
            let (method, target, (parameter, value)) = (&field.setter, &field.ident, parameter(grammar, field));
            quote!(#docs #[inline] pub fn #method(mut self, #parameter) -> Self { self.node.#target = #value; self })
        })
        .collect();
    if kind.has_span {
        setters.push(quote! {
            /// Sets the position.
            #[inline]
            pub fn span(mut self, span: Span) -> Self { self.node.span = span; self }
        });
    }
    let built = kind.rust();
    let header = if kind.has_lifetime {
        quote!(impl<'a> Draft<'a, #built>)
    } else {
        quote!(impl Draft<'_, #built>)
    };
    (!setters.is_empty()).then(|| quote!(#header { #(#setters)* }))
}
