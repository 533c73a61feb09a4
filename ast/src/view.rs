//! One type for each family of nodes that have the same fields, such as `For` and `AsyncFor`.
//!
//! ```
//! use pyast::view::For;
//!
//! let arena = pyast::Arena::new();
//! let b = pyast::Builder::new(&arena);
//! let statement = b.async_for(b.name("x"), b.name("xs")).body([b.pass()]).finish();
//! let view = For::from(statement.as_async_for().unwrap());
//! assert!(view.is_async && view.body.len() == 1);
//! ```

use crate::{
    Arg, Arguments, ExceptHandler, Expr, ExprDictComp, ExprGeneratorExp, ExprListComp, ExprSetComp,
    Node, NodeRef, Span, Stmt, StmtAsyncFor, StmtAsyncFunctionDef, StmtAsyncWith, StmtFor,
    StmtFunctionDef, StmtTry, StmtTryStar, StmtWith, TypeParam, Withitem,
};

macro_rules! view {
    (
        $(#[$doc:meta])*
        $view:ident($plain:ident, $marked:ident: $flag:ident) $fields:tt
    ) => {
        view!(@struct $(#[$doc])* $view $flag $fields);
        view!(@from $view $plain $flag false $fields);
        view!(@from $view $marked $flag true $fields);
    };
    (@struct $(#[$doc:meta])* $view:ident $flag:ident { $($field:ident: $ty:ty),* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        #[non_exhaustive]
        pub struct $view<'t, 'a> {
            /// The statement.
            pub node: NodeRef<'t, 'a>,
            /// Its position.
            pub span: Span,
            /// Whether it is of the second kind.
            pub $flag: bool,
            $(#[doc = concat!("Its `", stringify!($field), "`.")] pub $field: &'t $ty,)*
        }
    };
    (@from $view:ident $node:ident $flag:ident $value:literal { $($field:ident: $ty:ty),* }) => {
        impl<'t, 'a> From<&'t $node<'a>> for $view<'t, 'a> {
            #[inline]
            fn from(node: &'t $node<'a>) -> Self {
                Self { node: node.as_node(), span: node.span, $flag: $value, $($field: &node.$field),* }
            }
        }
    };
}

view! {
    /// A `FunctionDef` or an `AsyncFunctionDef`.
    Function(StmtFunctionDef, StmtAsyncFunctionDef: is_async) {
        name: &'a str,
        args: Arguments<'a>,
        body: [Stmt<'a>],
        decorator_list: [Expr<'a>],
        returns: Option<Expr<'a>>,
        type_comment: Option<&'a str>,
        type_params: [TypeParam<'a>]
    }
}

view! {
    /// A `For` or an `AsyncFor`.
    For(StmtFor, StmtAsyncFor: is_async) {
        target: Expr<'a>,
        iter: Expr<'a>,
        body: [Stmt<'a>],
        orelse: [Stmt<'a>],
        type_comment: Option<&'a str>
    }
}

view! {
    /// A `With` or an `AsyncWith`.
    With(StmtWith, StmtAsyncWith: is_async) {
        items: [Withitem<'a>],
        body: [Stmt<'a>],
        type_comment: Option<&'a str>
    }
}

view! {
    /// A `Try` or a `TryStar`.
    Try(StmtTry, StmtTryStar: is_star) {
        body: [Stmt<'a>],
        handlers: [ExceptHandler<'a>],
        orelse: [Stmt<'a>],
        finalbody: [Stmt<'a>]
    }
}

/// A `ListComp`, `SetComp`, `DictComp` or `GeneratorExp`.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Comprehension<'t, 'a> {
    /// The expression.
    pub node: NodeRef<'t, 'a>,
    /// Its position.
    pub span: Span,
    /// What it makes.
    pub kind: ComprehensionKind,
    /// Its `elt`, or its `key`.
    pub element: &'t Expr<'a>,
    /// The `value` of a `DictComp`.
    pub value: Option<&'t Expr<'a>>,
    /// Its `generators`.
    pub generators: &'t [crate::Comprehension<'a>],
}

/// What a [`Comprehension`] makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ComprehensionKind {
    /// A list.
    List,
    /// A set.
    Set,
    /// A dictionary.
    Dict,
    /// A generator.
    Generator,
}

impl ComprehensionKind {
    /// The name of its scope, as a traceback shows it.
    pub fn scope_name(self) -> &'static str {
        match self {
            Self::List => "<listcomp>",
            Self::Set => "<setcomp>",
            Self::Dict => "<dictcomp>",
            Self::Generator => "<genexpr>",
        }
    }
}

macro_rules! comprehension_from {
    ($($source:ident => $kind:ident($element:ident, $value:expr);)*) => {$(
        impl<'t, 'a> From<&'t $source<'a>> for Comprehension<'t, 'a> {
            #[inline]
            fn from(node: &'t $source<'a>) -> Self {
                let value: fn(&'t $source<'a>) -> Option<&'t Expr<'a>> = $value;
                Self {
                    node: node.as_node(),
                    span: node.span,
                    kind: ComprehensionKind::$kind,
                    element: &node.$element,
                    value: value(node),
                    generators: node.generators,
                }
            }
        }
    )*};
}

comprehension_from! {
    ExprListComp => List(elt, |_| None);
    ExprSetComp => Set(elt, |_| None);
    ExprDictComp => Dict(key, |node| node.value.as_ref());
    ExprGeneratorExp => Generator(elt, |_| None);
}

impl<'a> Arguments<'a> {
    /// Every parameter, in the order of a code object's `co_varnames`: `*args` and `**kwargs` last.
    pub fn parameters(&self) -> impl Iterator<Item = &Arg<'a>> {
        let named = self.posonlyargs.iter().chain(&*self.args).chain(&*self.kwonlyargs);
        named.chain(self.vararg.as_deref()).chain(self.kwarg.as_deref())
    }

    /// Every parameter, in the order in which CPython evaluates their annotations.
    pub fn annotation_order(&self) -> impl Iterator<Item = &Arg<'a>> {
        let positional = self.args.iter().chain(&*self.posonlyargs).chain(self.vararg.as_deref());
        positional.chain(&*self.kwonlyargs).chain(self.kwarg.as_deref())
    }
}

impl<'a> TypeParam<'a> {
    /// The parameter's name.
    pub fn name(&self) -> &'a str {
        match self {
            Self::TypeVar(node) => node.name,
            Self::ParamSpec(node) => node.name,
            Self::TypeVarTuple(node) => node.name,
        }
    }

    /// The bound or the constraints of a `TypeVar`.
    pub fn bound(&self) -> Option<&Expr<'a>> {
        self.as_type_var()?.bound.as_ref()
    }

    /// The parameter's default.
    pub fn default_value(&self) -> Option<&Expr<'a>> {
        match self {
            Self::TypeVar(node) => node.default_value.as_ref(),
            Self::ParamSpec(node) => node.default_value.as_ref(),
            Self::TypeVarTuple(node) => node.default_value.as_ref(),
        }
    }
}

impl<'a> crate::Mod<'a> {
    /// The statements of a `Module` or an `Interactive`. The other kinds have none.
    pub fn statements(&self) -> &[Stmt<'a>] {
        match self {
            Self::Module(module) => module.body,
            Self::Interactive(module) => module.body,
            Self::Expression(_) | Self::FunctionType(_) => &[],
        }
    }
}

impl<'a> Expr<'a> {
    /// The `ctx` of the kinds that can be assigned to.
    #[inline]
    pub fn context(&self) -> Option<crate::ExprContext> {
        match self {
            Self::Attribute(node) => Some(node.ctx),
            Self::Subscript(node) => Some(node.ctx),
            Self::Starred(node) => Some(node.ctx),
            Self::Name(node) => Some(node.ctx),
            Self::List(node) => Some(node.ctx),
            Self::Tuple(node) => Some(node.ctx),
            _ => None,
        }
    }
}
