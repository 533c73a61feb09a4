//! `try` and `with`.

use pyast::view::{Try, With};
use pyast::{ExceptHandler, Span};
use pyast_optimizer::flow::{Intrinsic2, Label, NOWHERE, SpecialMethod};

use super::Lowerer;
use super::expression::Awaited;
use super::unwind::Block;

impl<'t, 'a> Lowerer<'t, 'a> {
    pub(super) fn try_statement(&mut self, view: Try<'t, 'a>) {
        if view.finalbody.is_empty() {
            return self.try_except(view);
        }
        let [on_error, cleanup, end] = self.labels();
        emit!(self, view.span; SetupFinally -> on_error);
        self.within(Block::Guarded(view.finalbody), |this| match view.handlers {
            [] => this.statements(view.body),
            _ => this.try_except(view),
        });
        emit!(self, NOWHERE; PopBlock);
        self.statements(view.finalbody);
        emit!(self, NOWHERE; JumpNoInterrupt -> end);

        self.start_handling(on_error, cleanup, NOWHERE);
        self.copy(view.span, |this| this.block(Block::FinallyForException, view.finalbody));
        emit!(self, NOWHERE; Reraise(0));
        self.restore_and_reraise(cleanup);
        self.bind(end);
    }

    /// Makes an exception the current one. If its handler fails, `cleanup` restores the one before.
    fn start_handling(&mut self, on_error: Label, cleanup: Label, span: Span) {
        self.bind(on_error);
        emit!(self, span; SetupCleanup -> cleanup, PushExcInfo);
    }

    fn restore_and_reraise(&mut self, cleanup: Label) {
        self.bind(cleanup);
        emit!(self, NOWHERE; Copy(3), PopExcept, Reraise(1));
    }

    fn try_except(&mut self, view: Try<'t, 'a>) {
        let [on_error, cleanup, no_error, end] = self.labels();
        emit!(self, view.span; SetupFinally -> on_error);
        self.block(Block::Try, view.body);
        emit!(self, NOWHERE; PopBlock);
        let (before, after) =
            if view.is_star { (&[][..], view.orelse) } else { (view.orelse, &[][..]) };
        self.statements(before);
        emit!(self, NOWHERE; JumpNoInterrupt -> no_error);

        self.start_handling(on_error, cleanup, NOWHERE);
        if view.is_star {
            self.group_handlers(view.handlers, end);
        } else {
            view.handlers.iter().for_each(|handler| self.handler(handler, end));
            emit!(self, NOWHERE; Reraise(0));
        }
        self.restore_and_reraise(cleanup);
        self.bind(no_error);
        self.statements(after);
        self.bind(end);
    }

    fn bind_exception(&mut self, handler: &ExceptHandler<'a>) {
        match handler.name {
            Some(name) => self.store(name, handler.span),
            None => emit!(self, handler.span; PopTop),
        }
    }

    fn handler(&mut self, handler: &'t ExceptHandler<'a>, end: Label) {
        let ([no_match, on_error], &ExceptHandler { name, span, .. }) = (self.labels(), handler);
        if let Some(class) = &handler.r#type {
            self.expression(class);
            emit!(self, span; CheckExcMatch, PopJumpIfFalse -> no_match);
        }
        self.bind_exception(handler);
        if name.is_some() {
            emit!(self, span; SetupCleanup -> on_error);
        }
        self.block(Block::Handler(name), handler.body);
        self.undo(Block::Handler(name), false, &mut { NOWHERE });
        emit!(self, NOWHERE; JumpNoInterrupt -> end);
        if name.is_some() {
            self.bind(on_error);
            self.unbind(name, NOWHERE);
            emit!(self, NOWHERE; Reraise(1));
        }
        self.bind(no_match);
    }

    /// Each `except*` takes its part of the group. What they raise, and the rest, is raised together.
    fn group_handlers(&mut self, handlers: &'t [ExceptHandler<'a>], end: Label) {
        if let [first, ..] = handlers {
            emit!(self, first.span; BuildList(0), Copy(2));
        }
        handlers.iter().for_each(|handler| self.group_handler(handler));
        let [combine, reraise] = self.labels();
        emit!(self, NOWHERE; ListAppend(1), JumpNoInterrupt -> combine);
        self.bind(combine);
        emit!(self, NOWHERE; CallIntrinsic2(Intrinsic2::PrepReraiseStar), Copy(1), PopJumpIfNotNone -> reraise);
        emit!(self, NOWHERE; PopTop, PopBlock, PopExcept, JumpNoInterrupt -> end);
        self.bind(reraise);
        emit!(self, NOWHERE; PopBlock, Swap(2), PopExcept, Reraise(0));
    }

    fn group_handler(&mut self, handler: &'t ExceptHandler<'a>) {
        let ([no_match, on_error, handled, next], &ExceptHandler { name, span, .. }) =
            (self.labels(), handler);
        if let Some(class) = &handler.r#type {
            self.expression(class);
            emit!(self, span; CheckEgMatch, Copy(1), PopJumpIfNone -> no_match);
        }
        self.bind_exception(handler);
        emit!(self, span; SetupCleanup -> on_error);
        self.block(Block::Handler(name), handler.body);
        emit!(self, NOWHERE; PopBlock);
        self.unbind(name, NOWHERE);
        emit!(self, NOWHERE; JumpNoInterrupt -> handled);

        self.bind(on_error);
        self.unbind(name, NOWHERE);
        emit!(self, NOWHERE; ListAppend(3), PopTop, JumpNoInterrupt -> next);
        self.bind(handled);
        emit!(self, NOWHERE; Nop, JumpNoInterrupt -> next);
        self.bind(no_match);
        emit!(self, span; PopTop);
        self.bind(next);
    }

    pub(super) fn with(&mut self, view: With<'t, 'a>) {
        let With { is_async, items: [item, rest @ ..], .. } = view else {
            return self.statements(view.body);
        };
        let ([on_error, cleanup, suppressed, end], span) =
            (self.labels(), item.context_expr.span());
        let (enter, exit) = if is_async {
            (SpecialMethod::Aenter, SpecialMethod::Aexit)
        } else {
            (SpecialMethod::Enter, SpecialMethod::Exit)
        };
        self.expression(&item.context_expr);
        emit!(self, span; Copy(1), LoadSpecial(exit), Swap(2), Swap(3), LoadSpecial(enter), Call(0));
        if is_async {
            self.await_top(Awaited::Enter, span);
        }
        emit!(self, span; SetupWith -> on_error);
        self.within(Block::With { is_async, span }, |this| {
            match &item.optional_vars {
                Some(target) => this.expression(target),
                None => emit!(this, span; PopTop),
            }
            let mut inner = view;
            inner.items = rest;
            this.with(inner);
        });
        emit!(self, if is_async { span } else { NOWHERE }; PopBlock);
        self.exit_normally(is_async, span);
        emit!(self, span; Jump -> end);

        self.start_handling(on_error, cleanup, span);
        emit!(self, span; WithExceptStart);
        if is_async {
            self.await_top(Awaited::Exit, span);
        }
        emit!(self, NOWHERE; ToBool, PopJumpIfTrue -> suppressed, Reraise(2));
        self.bind(suppressed);
        emit!(self, NOWHERE; PopTop, PopBlock, PopExcept, PopTop, PopTop, PopTop, JumpNoInterrupt -> end);
        self.restore_and_reraise(cleanup);
        self.bind(end);
    }

    /// Calls `__exit__(None, None, None)`.
    pub(super) fn exit_normally(&mut self, is_async: bool, span: Span) {
        (0..3).for_each(|_| self.load_none(span));
        emit!(self, span; Call(3));
        if is_async {
            self.await_top(Awaited::Exit, span);
        }
        emit!(self, span; PopTop);
    }
}
