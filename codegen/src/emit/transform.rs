//! `Transformer`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::docs::doc;
use super::stack_guard;
use crate::model::{Grammar, Kind, Shape, Type};

pub(super) fn generate(grammar: &Grammar) -> TokenStream {
    let (methods, walks): (Vec<_>, Vec<_>) =
        grammar.node_types().flat_map(|ty| transforms(grammar, ty)).unzip();
    let editable = grammar.node_types().map(|ty| {
        let (rust, transform) = (ty.rust(), ty.method("transform"));
        quote! {
            impl<'a> Editable<'a> for #rust {
                #[inline(always)]
                fn transform<X: Transformer<'a> + ?Sized>(&mut self, transformer: &mut X) -> Edited<'a, Self> {
                    transformer.#transform(self)
                }
            }
        }
    });
    quote! {
        //! Rewriting a tree, with the powers of Python's `NodeTransformer`.
        use super::*;
        pub use super::edit::{Edit, EditError, Editable, Edited, Slot, apply};

        /// Decides for each node whether it is kept, replaced, deleted or spliced over.
        ///
        /// Each method transforms the node's children by calling its `walk_` function, which an
        /// override may call too. Start with [`apply`]. A list is reallocated only if an item of
        /// it is deleted or spliced over.
        pub trait Transformer<'a> {
            /// The arena of the tree, for the lists that change length.
            fn arena(&self) -> &'a Arena;
            #(#methods)*
        }
        #(#walks)*
        #(#editable)*
    }
}

fn transforms(grammar: &Grammar, ty: &Type) -> Vec<(TokenStream, TokenStream)> {
    let walk = ty.method("walk");
    let guard = grammar.needs_guard(ty).then(|| stack_guard(quote!(#walk(transformer, node))));
    let constructor = |kind: &Kind, guard: Option<&TokenStream>| {
        let body = edit_children(grammar, kind).map(|edits| quote!(#guard #edits));
        transform(ty, &kind.name, &kind.stem, kind.rust(), body)
    };
    match ty.shape {
        Shape::Sum => {
            let rust = ty.rust();
            let signature = quote!(<'a, X: Transformer<'a> + ?Sized>(transformer: &mut X, node: &mut #rust) -> Edited<'a, #rust>);
            let whole = transform(
                ty,
                &ty.name,
                &ty.stem,
                ty.rust(),
                Some(grammar.dispatch(
                    ty,
                    &quote!(transformer),
                    "transform",
                    &signature,
                    &quote!(Ok(Edit::Keep)),
                )),
            );
            [whole].into_iter().chain(ty.kinds.iter().map(|kind| constructor(kind, None))).collect()
        }
        Shape::Struct => ty.kinds.iter().map(|kind| constructor(kind, guard.as_ref())).collect(),
        Shape::Simple | Shape::Primitive(_) => {
            vec![transform(ty, &ty.name, &ty.stem, ty.rust(), None)]
        }
    }
}

fn edit_children(grammar: &Grammar, kind: &Kind) -> Option<TokenStream> {
    let children = kind.stored().filter(|field| grammar.type_of(field).primitive().is_none());
    let edits: Vec<_> = children
        .map(|field| {
            let (name, place) = (&field.ident, format!("{}.{}", kind.name, field.name));
            quote!(node.#name.edit(transformer, #place)?;)
        })
        .collect();
    (!edits.is_empty()).then(|| quote!(#(#edits)* Ok(Edit::Keep)))
}

/// A method of the trait and its `walk_` function. `body` is absent for a node without children.
fn transform(
    ty: &Type,
    name: &str,
    stem: &str,
    node: TokenStream,
    body: Option<TokenStream>,
) -> (TokenStream, TokenStream) {
    let (method, walk, held) =
        (format_ident!("transform_{stem}"), format_ident!("walk_{stem}"), ty.rust());
    let (method_docs, walk_docs) =
        (doc(format!("Transforms `{name}`.")), doc(format!("Transforms what `{name}` holds.")));
    let (parameters, body) = match body {
        Some(body) => (quote!(transformer: &mut X, node: &mut #node), body),
        None => (quote!(_: &mut X, _: &mut #node), quote!(Ok(Edit::Keep))),
    };
    (
        quote!(#method_docs #[inline] fn #method(&mut self, node: &mut #node) -> Edited<'a, #held> { #walk(self, node) }),
        quote!(#walk_docs #[inline] pub fn #walk<'a, X: Transformer<'a> + ?Sized>(#parameters) -> Edited<'a, #held> { #body }),
    )
}
