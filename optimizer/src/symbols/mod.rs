//! Symbol tables: the scopes of a program, and where each name's value is kept.
//!
//! ```
//! use pyast::{Arena, Version};
//! use pyast_optimizer::symbols::{Binding, Role, SymbolTable};
//!
//! let arena = Arena::new();
//! let tree = pyast_parser::parse(&arena, "def adder(n):\n    return lambda x: abs(x + n)")?;
//! let (table, nodes) = SymbolTable::with_nodes(&tree, Version::DEFAULT)?;
//!
//! let adder = table.opened_by(&tree.statements()[0], Role::Body).unwrap();
//! assert_eq!(table[adder].lookup("n").unwrap().binding, Binding::Cell);
//!
//! let call = pyast::walk(&tree).find(|node| node.kind().name() == "Call").unwrap();
//! let lambda = &table[nodes.scope_of(call).unwrap()];
//! assert_eq!(lambda.lookup("n").unwrap().binding, Binding::Free);
//! assert_eq!(lambda.lookup("abs").unwrap().binding, Binding::GlobalImplicit);
//! # Ok::<(), pyast::Diagnostic>(())
//! ```

mod collect;
mod listing;
mod mangle;
mod resolve;
mod scope;

use std::fmt::Display;
use std::ops::Index;

use pyast::{Class, Diagnostic, Mod, Node, NodeId, Span, Version};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::mangle::mangle;
pub(crate) use self::mangle::may_be_special;
pub use self::resolve::is_class_cell;
pub use self::scope::{Binding, Flags, Scope, ScopeId, ScopeKind, Symbol};
use crate::Future;

/// The deepest nesting of scopes. CPython's parser stops before it.
pub const MAX_SCOPE_DEPTH: usize = 4000;

/// Which of a node's scopes is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// That of a function, lambda, class or comprehension, or of the value of a type alias.
    Body,
    /// The type parameters of a function, class or type alias.
    TypeParameters,
    /// The annotations of a function.
    Annotations,
    /// The bound or constraints of a type parameter.
    Bound,
    /// The default of a type parameter.
    Default,
}

/// The scopes of a tree. Index it with a [`ScopeId`].
///
/// It does not borrow the tree, and stays right for the nodes that a rewrite leaves in place.
#[derive(Clone, Debug)]
pub struct SymbolTable<'a> {
    scopes: Vec<Scope<'a>>,
    opened: FxHashMap<(NodeId, Role), ScopeId>,
    /// The statements within which there is something for `preprocess` to look at, but for
    /// docstrings. Few have, so noting them on this walk spares most of another.
    pub(crate) to_preprocess: FxHashSet<NodeId>,
}

/// The scope in which each statement, expression and pattern of a tree runs.
#[derive(Clone, Debug, Default)]
pub struct NodeScopes(FxHashMap<NodeId, ScopeId>);

/// How much a table records.
pub(crate) enum Detail<'n> {
    /// The scopes that have code: a function without annotations gets no scope for them.
    Code,
    /// All the scopes of Python's `symtable`.
    Scopes,
    /// Those, and the scope of each node.
    Nodes(&'n mut NodeScopes),
}

impl NodeScopes {
    /// The scope in which a statement, expression or pattern runs.
    pub fn scope_of<'a>(&self, node: impl Node<'a>) -> Option<ScopeId> {
        self.0.get(&node.as_node().id()).copied()
    }
}

impl<'a> SymbolTable<'a> {
    /// Makes the table of a tree, as Python's `symtable.symtable` does.
    ///
    /// # Errors
    ///
    /// The first misuse of a name or a scope. [`check`](crate::check) reports all of them.
    pub fn new(tree: &Mod<'a>, version: Version) -> Result<Self, Diagnostic> {
        Self::or_first_error(tree, version, Detail::Scopes)
    }

    /// Makes the table, and also records the scope of each node.
    ///
    /// # Errors
    ///
    /// As for [`SymbolTable::new`].
    pub fn with_nodes(tree: &Mod<'a>, version: Version) -> Result<(Self, NodeScopes), Diagnostic> {
        let mut nodes = NodeScopes::default();
        Ok((Self::or_first_error(tree, version, Detail::Nodes(&mut nodes))?, nodes))
    }

    fn or_first_error(
        tree: &Mod<'a>,
        version: Version,
        detail: Detail<'_>,
    ) -> Result<Self, Diagnostic> {
        let (future, mut errors) = (Future::of(tree), Vec::from_iter(pyast::future::errors(tree)));
        let table = Self::build(tree, future, version, detail, &mut errors);
        errors.into_iter().next().map_or(Ok(table), Err)
    }

    pub(crate) fn build(
        tree: &Mod<'a>,
        future: Future,
        version: Version,
        detail: Detail<'_>,
        errors: &mut Vec<Diagnostic>,
    ) -> Self {
        let (mut table, declarations) = collect::collect(tree, future, version, detail, errors);
        resolve::resolve(&mut table.scopes, &declarations, errors);
        table
    }

    /// The scope that a node opens.
    pub fn opened_by<'n>(&self, node: impl Node<'n>, role: Role) -> Option<ScopeId> {
        self.opened.get(&(node.as_node().id(), role)).copied()
    }

    /// Every scope, in the order in which they open.
    pub fn scopes(&self) -> impl ExactSizeIterator<Item = (ScopeId, &Scope<'a>)> {
        self.scopes.iter().enumerate().map(|(index, scope)| (ScopeId(index as u32), scope))
    }
}

/// As in CPython, a part of the place that is below zero is left out.
#[cold]
fn syntax_error(span: Span, message: impl Display) -> Diagnostic {
    let error = Diagnostic::new(Class::SyntaxError, message.to_string()).at(span);
    let [offset, end_lineno, end_offset] = [error.offset, error.end_lineno, error.end_offset]
        .map(|part| part.filter(|&part| part >= 0));
    Diagnostic { offset, end_lineno, end_offset, ..error }
}

/// Panics on the id of another, larger table.
impl<'a> Index<ScopeId> for SymbolTable<'a> {
    type Output = Scope<'a>;

    #[inline]
    fn index(&self, id: ScopeId) -> &Scope<'a> {
        &self.scopes[id.index()]
    }
}
