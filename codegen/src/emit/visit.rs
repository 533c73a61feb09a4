//! `Visitor` and `VisitorMut`, which differ only in how they borrow.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::docs::doc;
use super::stack_guard;
use crate::model::{Field, Grammar, Kind, Quantity, Repr, Shape, Type};

pub(super) fn generate(grammar: &Grammar) -> TokenStream {
    let (methods, walks) = Emitter { grammar, is_mut: false }.methods_and_walks();
    quote! {
        //! Reading a tree, node by node.
        use super::*;
        pub use super::flow::Flow;

        /// Visits a tree in the grammar's order of fields.
        ///
        /// Each method descends by calling its `walk_` function, which an override may call too.
        /// `'t` is the borrow of the tree, so a visitor can keep the nodes that it sees. To stop
        /// early, choose `ControlFlow` for `R`.
        pub trait Visitor<'t, 'a, R: Flow = ()> {
            /// Visits a node's position, before its fields.
            #[inline]
            fn visit_span(&mut self, _span: &'t Span) -> R { R::proceed() }
            #(#methods)*
        }
        #(#walks)*
    }
}

pub(super) fn generate_mut(grammar: &Grammar) -> TokenStream {
    let (methods, walks) = Emitter { grammar, is_mut: true }.methods_and_walks();
    let accepts = grammar.types.iter().flat_map(accepts);
    quote! {
        //! Changing a tree in place, node by node.
        use super::*;
        pub use super::flow::Flow;

        /// Visits a tree in the grammar's order of fields, and may change it.
        ///
        /// Each method descends by calling its `walk_` function, which an override may call too.
        /// To stop early, choose `ControlFlow` for `R`.
        pub trait VisitorMut<'a, R: Flow = ()> {
            /// Visits a node's position, before its fields.
            #[inline]
            fn visit_span(&mut self, _span: &mut Span) -> R { R::proceed() }
            /// Visits a node's position again, after its fields.
            #[inline]
            fn leave_span(&mut self, _span: &mut Span) -> R { R::proceed() }
            #(#methods)*
        }

        /// Any node, for code that changes trees whatever their root is.
        pub trait NodeMut<'a>: Node<'a> {
            /// Calls the visitor's method for this type of node.
            fn accept<R: Flow>(&mut self, visitor: &mut impl VisitorMut<'a, R>) -> R;
        }
        #(#walks)*
        #(#accepts)*
    }
}

/// Implements `NodeMut` for a type, and for the struct of each of its constructors.
fn accepts(ty: &Type) -> Vec<TokenStream> {
    let whole = (ty.rust(), ty.method("visit"));
    let constructors = ty.kinds.iter().map(|kind| (kind.rust(), kind.method("visit")));
    let nodes: Vec<_> = match ty.shape {
        Shape::Primitive(_) => Vec::new(),
        Shape::Simple => vec![whole],
        Shape::Sum => [whole].into_iter().chain(constructors).collect(),
        Shape::Struct => constructors.collect(),
    };
    let accept = |(rust, visit)| {
        quote! {
            impl<'a> NodeMut<'a> for #rust {
                fn accept<R: Flow>(&mut self, visitor: &mut impl VisitorMut<'a, R>) -> R {
                    visitor.#visit(self)
                }
            }
        }
    };
    nodes.into_iter().map(accept).collect()
}

struct Emitter<'g> {
    grammar: &'g Grammar,
    is_mut: bool,
}

/// A method of the trait, and the function that it descends with.
type Visit = (TokenStream, Option<TokenStream>);

impl Emitter<'_> {
    fn methods_and_walks(&self) -> (Vec<TokenStream>, Vec<Option<TokenStream>>) {
        self.grammar.types.iter().flat_map(|ty| self.visits(ty)).unzip()
    }

    fn pick(&self, shared: TokenStream, unique: TokenStream) -> TokenStream {
        if self.is_mut { unique } else { shared }
    }

    fn borrowed(&self, rust: &TokenStream) -> TokenStream {
        self.pick(quote!(&'t #rust), quote!(&mut #rust))
    }

    /// Those of a `walk_` function.
    fn generics(&self) -> TokenStream {
        self.pick(
            quote!(<'t, 'a, R: Flow, V: Visitor<'t, 'a, R> + ?Sized>),
            quote!(<'a, R: Flow, V: VisitorMut<'a, R> + ?Sized>),
        )
    }

    fn visits(&self, ty: &Type) -> Vec<Visit> {
        let (ident, rust) = (&ty.ident, ty.rust());
        let arms = ty.kinds.iter().map(|kind| {
            let (variant, visit) = (&kind.variant, kind.method("visit"));
            quote!(#ident::#variant => visitor.#visit())
        });
        let walk = ty.method("walk");
        let guard = self.grammar.needs_guard(ty).then(|| stack_guard(quote!(#walk(visitor, node))));
        let whole =
            |body| self.descent(&ty.name, ty.method("visit"), ty.method("walk"), &rust, Some(body));
        match &ty.shape {
            Shape::Primitive(_) => {
                vec![leaf(&ty.name, ty.method("visit"), self.primitive_parameter(ty))]
            }
            Shape::Simple => {
                let constructors =
                    ty.kinds.iter().map(|kind| leaf(&kind.name, kind.method("visit"), quote!()));
                [whole(quote!(match node { #(#arms,)* }))].into_iter().chain(constructors).collect()
            }
            Shape::Sum => {
                let constructors = ty.kinds.iter().map(|kind| self.constructor(kind, None));
                let (generics, node) = (self.generics(), self.borrowed(&rust));
                let signature = quote!(#generics(visitor: &mut V, node: #node) -> R);
                [whole(self.grammar.dispatch(
                    ty,
                    &quote!(visitor),
                    "visit",
                    &signature,
                    &quote!(R::proceed()),
                ))]
                .into_iter()
                .chain(constructors)
                .collect()
            }
            Shape::Struct => {
                ty.kinds.iter().map(|kind| self.constructor(kind, guard.as_ref())).collect()
            }
        }
    }

    /// Whether a read-only visitor gets a primitive by value.
    fn by_value(&self, ty: &Type) -> bool {
        !self.is_mut
            && ty
                .primitive()
                .is_some_and(|primitive| !matches!(primitive.repr, Repr::Constant | Repr::Foreign))
    }

    fn primitive_parameter(&self, ty: &Type) -> TokenStream {
        let rust = ty.rust();
        if self.by_value(ty) {
            quote!(_value: #rust)
        } else {
            self.pick(quote!(_value: &'t #rust), quote!(_value: &mut #rust))
        }
    }

    fn constructor(&self, kind: &Kind, guard: Option<&TokenStream>) -> Visit {
        let span = self.pick(quote!(&node.span), quote!(&mut node.span));
        let enter = kind.has_span.then(|| quote!(visitor.visit_span(#span)));
        let leave = (kind.has_span && self.is_mut).then(|| quote!(visitor.leave_span(#span)));
        let mut steps =
            enter.into_iter().chain(kind.stored().map(|field| self.step(field))).chain(leave);
        let body = steps.next().map(|first| quote!(#guard #first #(.then(|| #steps))*));
        self.descent(&kind.name, kind.method("visit"), kind.method("walk"), &kind.rust(), body)
    }

    fn step(&self, field: &Field) -> TokenStream {
        let ty = self.grammar.type_of(field);
        let (name, visit) = (&field.ident, ty.method("visit"));
        let items = self.pick(quote!(node.#name.iter()), quote!(node.#name.iter_mut()));
        let item = if self.by_value(ty) { quote!(&item) } else { quote!(item) };
        match field.quantity {
            Quantity::One if self.by_value(ty) => quote!(visitor.#visit(node.#name)),
            Quantity::One => self
                .pick(quote!(visitor.#visit(&node.#name)), quote!(visitor.#visit(&mut node.#name))),
            Quantity::Optional | Quantity::List => {
                quote!(R::each(#items, |#item| visitor.#visit(item)))
            }
            Quantity::ListOfOptional => {
                quote!(R::each(#items.flatten(), |#item| visitor.#visit(item)))
            }
        }
    }

    /// `body` is absent for a node that holds nothing.
    fn descent(
        &self,
        name: &str,
        visit: Ident,
        walk: Ident,
        rust: &TokenStream,
        body: Option<TokenStream>,
    ) -> Visit {
        let (generics, node) = (self.generics(), self.borrowed(rust));
        let visit_docs = doc(format!("Visits `{name}`."));
        let method = quote!(#visit_docs #[inline] fn #visit(&mut self, node: #node) -> R { #walk(self, node) });

        let walk_docs = doc(format!("Descends into `{name}`."));
        let walk = match body {
            Some(body) => {
                quote!(pub fn #walk #generics(visitor: &mut V, node: #node) -> R { #body })
            }
            None => quote!(pub fn #walk #generics(_: &mut V, _: #node) -> R { R::proceed() }),
        };
        (method, Some(quote!(#walk_docs #[inline] #walk)))
    }
}

fn leaf(name: &str, visit: Ident, parameter: TokenStream) -> Visit {
    let docs = doc(format!("Visits `{name}`."));
    (quote!(#docs #[inline] fn #visit(&mut self, #parameter) -> R { R::proceed() }), None)
}
