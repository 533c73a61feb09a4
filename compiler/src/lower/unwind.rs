//! `return`, `break` and `continue`, which undo each block that they leave.

use pyast::{Expr, ExprContext, Span, Stmt, StmtReturn};
use pyast_optimizer::flow::{Label, NOWHERE};

use super::Lowerer;

/// A construct that has something on the stack, or a handler in force.
#[derive(Clone, Copy)]
pub(super) enum Block<'t, 'a> {
    Loop {
        start: Label,
        end: Label,
        has_iterator: bool,
    },
    /// The body of a `try` with handlers.
    Try,
    /// The body of a `try` with this `finally` clause.
    Guarded(&'t [Stmt<'a>]),
    /// A `finally` clause that runs for an exception.
    FinallyForException,
    /// A `finally` clause that runs for a `return`, whose value is on the stack.
    FinallyForReturn,
    /// An `except` clause, and the name that it binds.
    Handler(Option<&'a str>),
    With {
        is_async: bool,
        span: Span,
    },
}

impl<'t, 'a> Lowerer<'t, 'a> {
    pub(super) fn within(&mut self, block: Block<'t, 'a>, lower: impl FnOnce(&mut Self)) {
        self.unit.blocks.push(block);
        lower(self);
        self.unit.blocks.pop();
    }

    pub(super) fn block(&mut self, block: Block<'t, 'a>, body: &'t [Stmt<'a>]) {
        self.within(block, |this| this.statements(body));
    }

    pub(super) fn return_statement(&mut self, node: &'t StmtReturn<'a>) {
        let mut span = node.span;
        // A constant is loaded after the blocks are left, and any other value before.
        let early = node.value.as_ref().filter(|value| !value.is_constant());
        self.expressions(early);
        if let Some(Expr::Constant(constant)) = &node.value {
            span = constant.span;
            emit!(self, span; Nop);
        }
        if node.value.as_ref().is_none_or(|value| value.span().lineno != node.span.lineno) {
            span = node.span;
            emit!(self, span; Nop);
        }
        self.unwind(0, early.is_some(), &mut span);
        match &node.value {
            None => self.load_none(span),
            Some(Expr::Constant(constant)) => self.load_constant(constant.value, span),
            Some(_) => {}
        }
        emit!(self, span; ReturnValue);
    }

    pub(super) fn leave_loop(&mut self, is_break: bool, mut span: Span) {
        emit!(self, span; Nop);
        let mut blocks = self.unit.blocks.iter().enumerate().rev();
        let Some((depth, &Block::Loop { start, end, .. })) =
            blocks.find(|(_, block)| matches!(block, Block::Loop { .. }))
        else {
            return;
        };
        self.unwind(if is_break { depth } else { depth + 1 }, false, &mut span);
        emit!(self, span; Jump -> if is_break { end } else { start });
    }

    /// Undoes the blocks from the innermost to the one at `depth`. `keeps_top` saves the value on
    /// top of the stack. `span` becomes the position of the code that follows.
    fn unwind(&mut self, depth: usize, keeps_top: bool, span: &mut Span) {
        if self.unit.blocks.len() > depth
            && let Some(block) = self.unit.blocks.pop()
        {
            self.undo(block, keeps_top, span);
            self.unwind(depth, keeps_top, span);
            self.unit.blocks.push(block);
        }
    }

    pub(super) fn undo(&mut self, block: Block<'t, 'a>, keeps_top: bool, place: &mut Span) {
        let span = *place;
        let expose = |this: &mut Self| {
            if keeps_top {
                emit!(this, span; Swap(2));
            }
        };
        match block {
            Block::Loop { has_iterator: false, .. } => {}
            Block::Loop { .. } | Block::FinallyForReturn => {
                expose(self);
                emit!(self, span; PopTop);
            }
            Block::Try => emit!(self, span; PopBlock),
            Block::Guarded(body) => {
                emit!(self, span; PopBlock);
                self.copy(span, |this| {
                    if keeps_top {
                        this.block(Block::FinallyForReturn, body)
                    } else {
                        this.statements(body)
                    }
                });
                *place = NOWHERE;
            }
            Block::FinallyForException => {
                expose(self);
                emit!(self, span; PopTop);
                expose(self);
                emit!(self, span; PopBlock, PopExcept);
            }
            Block::Handler(name) => {
                if name.is_some() {
                    emit!(self, span; PopBlock);
                }
                expose(self);
                emit!(self, span; PopBlock, PopExcept);
                self.unbind(name, span);
            }
            Block::With { is_async, span } => {
                emit!(self, span; PopBlock);
                if keeps_top {
                    emit!(self, span; Swap(3), Swap(2));
                }
                self.exit_normally(is_async, span);
                *place = NOWHERE;
            }
        }
    }

    /// Deletes the name of a caught exception, which the handler may have deleted already.
    pub(super) fn unbind(&mut self, name: Option<&'a str>, span: Span) {
        if let Some(name) = name {
            self.load_none(span);
            self.store(name, span);
            self.variable(name, ExprContext::Del, span);
        }
    }
}
