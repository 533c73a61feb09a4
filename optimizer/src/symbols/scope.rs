//! A scope, and what it knows of each name.

use std::borrow::Cow;
use std::sync::Arc;

use pyast::Span;
use pyast::view::ComprehensionKind;
use rustc_hash::FxHashSet;

use super::mangle::{mangle, may_be_special};
use crate::NameMap;

/// The number of a [`Scope`] in its table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ScopeId(pub(super) u32);

impl ScopeId {
    /// The module's scope.
    pub const MODULE: Self = Self(0);

    /// A number below that of the table's scopes, for side tables.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What opens a scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScopeKind {
    /// The root of the tree.
    Module,
    /// A `def` or a `lambda`.
    Function,
    /// A comprehension or a generator expression.
    Comprehension(ComprehensionKind),
    /// The body of a class.
    Class,
    /// The annotations of a function's signature, or of the variables of a body.
    Annotation,
    /// The value of a `type` statement.
    TypeAlias,
    /// The type parameters of a function, class or alias, and all that can see them.
    TypeParameters,
    /// The bound, constraints or default of a type parameter.
    TypeVariable,
}

impl ScopeKind {
    /// Whether the scope's names are a function's variables, and not keys of a namespace.
    #[inline]
    pub fn is_function_like(self) -> bool {
        !matches!(self, Self::Module | Self::Class)
    }
}

/// Where a name's value is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binding {
    /// In this scope, and no inner scope reads it.
    Local,
    /// In this scope, in a cell that inner scopes share.
    Cell,
    /// In a cell of an outer scope.
    Free,
    /// In the module, by a `global` statement.
    GlobalExplicit,
    /// In the module or the builtins, since no scope on the way binds it.
    GlobalImplicit,
}

bitflags::bitflags! {
    /// What a scope does with a name. The values are those of Python's `_symtable`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        /// It is declared `global`.
        const GLOBAL = 1;
        /// It is assigned or deleted.
        const LOCAL = 1 << 1;
        /// It is a parameter.
        const PARAMETER = 1 << 2;
        /// It is declared `nonlocal`.
        const NONLOCAL = 1 << 3;
        /// It is read.
        const USED = 1 << 4;
        /// A class has a name of its own, and also passes on a cell of that name.
        const FREE_IN_CLASS = 1 << 6;
        /// It is imported.
        const IMPORTED = 1 << 7;
        /// It is annotated.
        const ANNOTATED = 1 << 8;
        /// It is in the target of a comprehension's `for`.
        const ITERATION = 1 << 9;
        /// It is a type parameter.
        const TYPE_PARAMETER = 1 << 10;
        /// It is a cell of a comprehension that is inlined here.
        const COMPREHENSION_CELL = 1 << 11;
    }
}

impl Flags {
    /// The flags that give a name a value.
    pub const BOUND: Self = Self::LOCAL.union(Self::PARAMETER).union(Self::IMPORTED);
}

/// What a scope knows of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Symbol {
    /// What the scope does with it.
    pub flags: Flags,
    /// Where its value is kept.
    pub binding: Binding,
}

impl Symbol {
    /// Whether the scope assigns the name for itself, and not through `nonlocal`.
    #[inline]
    pub fn is_own_variable(self) -> bool {
        self.flags.contains(Flags::LOCAL) && !self.flags.contains(Flags::NONLOCAL)
    }

    pub(super) const UNUSED: Self =
        Self { flags: Flags::empty(), binding: Binding::GlobalImplicit };
}

/// A block of code with names of its own.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scope<'a> {
    /// What opens it.
    pub kind: ScopeKind,
    /// Its name in Python's `symtable`.
    pub name: &'a str,
    /// Where it is.
    pub span: Span,
    /// The scope around it.
    pub parent: Option<ScopeId>,
    /// Its symbols, under their mangled names, in the order of their first mention.
    pub symbols: NameMap<'a, Symbol>,
    /// It is within a function-like scope.
    pub is_nested: bool,
    /// It has a `yield`, or is a generator expression.
    pub is_generator: bool,
    /// It is an `async def`, or a comprehension that awaits.
    pub is_coroutine: bool,
    /// It is a comprehension that runs in its parent's frame, which holds its symbols too.
    pub is_inlined: bool,
    /// It looks names up in the class around it, as annotations and type parameters do.
    pub can_see_class: bool,
    /// It has an annotated variable, or is the annotations of a function that has some.
    pub has_annotations: bool,
    /// It keeps the set `__conditional_annotations__`, of the annotations that were reached.
    pub has_conditional_annotations: bool,
    /// It is a class whose methods use `__class__` or `super`.
    pub needs_class_cell: bool,
    /// It is a class whose namespace an inner scope reads, through `__classdict__`.
    pub needs_class_dict: bool,
    /// The scope of the annotations of its variables.
    pub annotations: Option<ScopeId>,
    pub(super) privacy: Privacy<'a>,
    /// The scopes within it. As in Python's `symtable`, an inlined comprehension gives its place to
    /// its own children, and annotations that stay strings are left out.
    pub children: Vec<ScopeId>,
}

/// Which names are private to which class.
#[derive(Clone, Debug, Default)]
pub(super) struct Privacy<'a> {
    pub(super) class_name: Option<&'a str>,
    /// In the bases and type parameters of a generic class, only those parameters are private.
    pub(super) only: Option<Arc<FxHashSet<&'a str>>>,
}

impl<'a> Scope<'a> {
    /// The name under which this scope knows `name`.
    #[inline(always)]
    pub fn mangle<'n>(&self, name: &'n str) -> Cow<'n, str> {
        if may_be_special(name) { self.mangle_private(name) } else { Cow::Borrowed(name) }
    }

    #[inline(never)]
    fn mangle_private<'n>(&self, name: &'n str) -> Cow<'n, str> {
        let Privacy { class_name, only } = &self.privacy;
        match class_name {
            Some(class_name) if only.as_ref().is_none_or(|only| only.contains(name)) => {
                mangle(class_name, name)
            }
            _ => Cow::Borrowed(name),
        }
    }

    /// The symbol for a name as it is written in this scope.
    #[inline]
    pub fn lookup(&self, name: &str) -> Option<Symbol> {
        self.symbols.get(&self.mangle(name)).copied()
    }

    pub(super) fn new(kind: ScopeKind, name: &'a str, span: Span) -> Self {
        Self {
            kind,
            name,
            span,
            parent: None,
            symbols: NameMap::default(),
            is_nested: false,
            is_generator: false,
            is_coroutine: false,
            is_inlined: false,
            can_see_class: false,
            has_annotations: false,
            has_conditional_annotations: false,
            needs_class_cell: false,
            needs_class_dict: false,
            annotations: None,
            privacy: Privacy::default(),
            children: Vec::new(),
        }
    }
}
