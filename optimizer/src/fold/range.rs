//! Calls of `range` that give nothing.

use pyast::value::{as_int, compare};
use pyast::{Cmpop, Constant, Expr, Mod, Node, NodeId, NodeRef, Version, walk};
use rustc_hash::FxHashSet;

use super::{Folder, Rule, constant_of};
use crate::symbols::{Binding, Flags, Scope, SymbolTable};

const RANGE: &str = "range";

impl<'a> Folder<'a> {
    /// Whether this is the builtin `range`, called with integers that leave it empty.
    pub(super) fn is_empty_range(&self, iterable: &Expr<'a>) -> bool {
        self.empty_ranges.contains(&iterable.as_node().id())
    }

    /// Finds the loops over such calls. Each pass asks again, as it may have made their arguments
    /// constants, or removed what bound the name.
    pub(super) fn find_empty_ranges(&mut self, tree: &Mod<'a>) {
        if self.is_on(Rule::EmptyRange) {
            self.empty_ranges = empty_ranges(tree).unwrap_or_default();
        }
    }
}

fn empty_ranges(tree: &Mod<'_>) -> Option<FxHashSet<NodeId>> {
    let mut calls = Vec::new();
    for node in walk(tree) {
        match node {
            NodeRef::For(node) if calls_empty_range(&node.iter) == Some(true) => {
                calls.push(&node.iter)
            }
            NodeRef::Alias(alias) if alias.name == "*" => return None,
            _ => {}
        }
    }
    calls.first()?;
    let (table, nodes) = SymbolTable::with_nodes(tree, Version::NEWEST).ok()?;
    let binds_global = |(_, scope): (_, &Scope<'_>)| {
        scope.lookup(RANGE).is_some_and(|symbol| {
            let is_global = scope.parent.is_none() || symbol.binding == Binding::GlobalExplicit;
            is_global && symbol.flags.intersects(Flags::BOUND)
        })
    };
    let is_builtin = |call: &&Expr<'_>| {
        let symbol = nodes.scope_of(*call).and_then(|scope| table[scope].lookup(RANGE));
        symbol.is_some_and(|it| {
            matches!(it.binding, Binding::GlobalImplicit | Binding::GlobalExplicit)
        })
    };
    let ids = calls.into_iter().filter(is_builtin).map(|call| call.as_node().id());
    (!table.scopes().any(binds_global)).then(|| ids.collect())
}

fn calls_empty_range(iterable: &Expr<'_>) -> Option<bool> {
    let call = iterable.as_call().filter(|call| call.keywords.is_empty())?;
    call.func.as_name().filter(|name| name.id == RANGE)?;
    let integer = |argument| as_int(constant_of(argument)?).map(Constant::Int);
    let (zero, one) = (Constant::from(0), Constant::from(1));
    let (start, stop, step) = match &*call.args {
        [stop] => (zero, integer(stop)?, one),
        [start, stop] => (integer(start)?, integer(stop)?, one),
        [start, stop, step] => {
            (integer(start)?, integer(stop)?, integer(step).filter(|&it| it != zero)?)
        }
        _ => return None,
    };
    let is_past = if compare(step, Cmpop::Gt, zero).ok()? { Cmpop::GtE } else { Cmpop::LtE };
    compare(start, is_past, stop).ok()
}
