//! Moving a node out of a tree, to put it somewhere else.

use std::mem;

use crate::{Arena, Builder, Constant, Expr, Stmt};

impl<'a> Expr<'a> {
    /// Moves the expression out, and leaves the constant `None` in its place.
    pub fn take(&mut self, arena: &'a Arena) -> Self {
        mem::replace(self, Builder::new(arena).constant(Constant::None).finish())
    }
}

impl<'a> Stmt<'a> {
    /// Moves the statement out, and leaves `pass` in its place.
    pub fn take(&mut self, arena: &'a Arena) -> Self {
        mem::replace(self, Builder::new(arena).pass().finish())
    }
}
