//! The node types.

use proc_macro2::TokenStream;
use quote::quote;

use super::docs::{self, doc};
use super::with_lifetime;
use crate::model::{Grammar, Kind, Repr, Shape, Type};

pub(super) fn generate(grammar: &Grammar) -> TokenStream {
    let types = grammar.node_types().map(|ty| node_type(grammar, ty));
    let aliases = grammar.aliases.iter().map(|alias| {
        let ty = &grammar.types[alias.ty];
        let docs = doc(docs::comment_or(&alias.comment, &format!("The type `{}`.", alias.name)));
        let (name, target) = (with_lifetime(&alias.ident, ty.has_lifetime, quote!('a)), ty.rust());
        quote!(#docs pub type #name = #target;)
    });
    let root = grammar.root.map(|root| {
        let root = grammar.types[root].rust();
        quote! {
            /// The type of a whole tree.
            pub type Root<'a> = #root;
        }
    });
    let uses = |repr| {
        grammar
            .types
            .iter()
            .any(|ty| ty.primitive().is_some_and(|primitive| primitive.repr == repr))
    };
    let imports = [
        (uses(Repr::Constant), quote!(Constant)),
        (uses(Repr::Foreign), quote!(Foreign)),
        (uses(Repr::BigInt), quote!(Int)),
        (grammar.kinds().any(|(_, kind)| kind.has_span), quote!(Span)),
    ];
    let imports = imports.into_iter().filter(|(is_used, _)| *is_used).map(|(_, name)| name);
    quote! {
        //! The node types.
        #(use super::#imports;)*
        #root
        #(#types)*
        #(#aliases)*
    }
}

fn node_type(grammar: &Grammar, ty: &Type) -> TokenStream {
    let name = ty.rust();
    let docs = doc(docs::comment_or(&ty.comment, &format!("The type `{}`.", ty.name)));
    let variants = ty.kinds.iter().enumerate().map(|(index, kind)| {
        let docs = doc(docs::comment_or(&kind.comment, &docs::declaration(grammar, kind)));
        let default = (ty.default == Some(index)).then(|| quote!(#[default]));
        let (variant, content) = (&kind.variant, kind.rust());
        if ty.is_simple() {
            quote!(#docs #default #variant)
        } else {
            quote!(#docs #variant(&'a mut #content))
        }
    });
    let structs = ty.kinds.iter().map(|kind| node_struct(grammar, ty, kind));
    match ty.shape {
        Shape::Simple => {
            let default = ty.default.map(|_| quote!(Default,));
            quote! {
                #docs
                #[derive(Clone, Copy, Debug, #default PartialEq, Eq, Hash)]
                pub enum #name { #(#variants,)* }
            }
        }
        Shape::Sum => quote!(#docs pub enum #name { #(#variants,)* } #(#structs)*),
        Shape::Struct | Shape::Primitive(_) => quote!(#(#structs)*),
    }
}

fn node_struct(grammar: &Grammar, ty: &Type, kind: &Kind) -> TokenStream {
    let name = kind.rust();
    let mut comment = kind.comment.clone();
    if matches!(ty.shape, Shape::Struct) && comment.lines != ty.comment.lines {
        comment.lines.splice(..0, ty.comment.lines.iter().cloned());
    }
    let docs = doc(docs::comment_or(&comment, &docs::declaration(grammar, kind)));
    let fields = kind.stored().map(|field| {
        let docs = doc(docs::comment_or(
            &field.comment,
            &format!("`{}`", docs::field_declaration(grammar, field)),
        ));
        let (name, ty) = (&field.ident, grammar.field_type(field));
        quote!(#docs pub #name: #ty)
    });
    let span = kind.has_span.then(|| {
        quote! {
            /// The place in the source.
            pub span: Span,
        }
    });
    quote!(#docs pub struct #name { #(#fields,)* #span })
}
