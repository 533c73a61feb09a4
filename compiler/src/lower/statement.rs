//! Simple statements, branches and loops.

use pyast::view::For;
use pyast::{
    Expr, Span, Stmt, StmtAssert, StmtAugAssign, StmtIf, StmtImport, StmtImportFrom, StmtWhile,
    stack,
};
use pyast_optimizer::flow::{BinaryOp, CommonConstant, Intrinsic1, NOWHERE};

use super::Lowerer;
use super::expression::{at_attribute, open_slice};
use super::unwind::Block;

impl<'t, 'a> Lowerer<'t, 'a> {
    pub(super) fn statements(&mut self, statements: &'t [Stmt<'a>]) {
        if !stack::has_room() {
            return stack::make_room(|| self.statements(statements));
        }
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &'t Stmt<'a>) {
        match statement {
            Stmt::FunctionDef(node) => self.function((&**node).into()),
            Stmt::AsyncFunctionDef(node) => self.function((&**node).into()),
            Stmt::ClassDef(node) => self.class(node),
            Stmt::TypeAlias(node) => self.type_alias(node),
            Stmt::Return(node) => self.return_statement(node),
            Stmt::Break(node) => self.leave_loop(true, node.span),
            Stmt::Continue(node) => self.leave_loop(false, node.span),
            Stmt::Delete(node) => self.expressions(&*node.targets),
            Stmt::Assign(node) => {
                self.expression(&node.value);
                for (index, target) in node.targets.iter().enumerate() {
                    if index + 1 < node.targets.len() {
                        emit!(self, node.span; Copy(1));
                    }
                    self.expression(target);
                }
            }
            Stmt::AugAssign(node) => self.augmented_assignment(node),
            Stmt::AnnAssign(node) => self.annotated_assignment(node),
            Stmt::For(node) => self.conditionally(|this| this.for_loop((&**node).into())),
            Stmt::AsyncFor(node) => {
                self.conditionally(|this| this.async_for_loop((&**node).into()))
            }
            Stmt::While(node) => self.conditionally(|this| this.while_loop(node)),
            Stmt::If(node) => self.conditionally(|this| this.if_statement(node)),
            Stmt::With(node) => self.conditionally(|this| this.with((&**node).into())),
            Stmt::AsyncWith(node) => self.conditionally(|this| this.with((&**node).into())),
            Stmt::Match(node) => self.conditionally(|this| this.match_statement(node)),
            Stmt::Try(node) => self.conditionally(|this| this.try_statement((&**node).into())),
            Stmt::TryStar(node) => self.conditionally(|this| this.try_statement((&**node).into())),
            Stmt::Raise(node) => {
                let operands = node.exc.iter().chain(&node.cause);
                self.expressions(operands.clone());
                emit!(self, node.span; RaiseVarargs(operands.count()));
            }
            Stmt::Assert(node) => self.assertion(node),
            Stmt::Import(node) => self.import(node),
            Stmt::ImportFrom(node) => self.import_from(node),
            Stmt::Global(_) | Stmt::Nonlocal(_) => {}
            Stmt::Expr(node) if node.value.is_constant() && !self.prints_expressions() => {
                emit!(self, node.span; Nop)
            }
            Stmt::Expr(node) => {
                self.expression(&node.value);
                if self.prints_expressions() {
                    emit!(self, node.span; CallIntrinsic1(Intrinsic1::Print));
                }
                emit!(self, NOWHERE; PopTop);
            }
            Stmt::Pass(node) => emit!(self, node.span; Nop),
        }
    }

    fn conditionally(&mut self, lower: impl FnOnce(&mut Self)) {
        self.unit.conditional_depth += 1;
        lower(self);
        self.unit.conditional_depth -= 1;
    }

    fn augmented_assignment(&mut self, node: &'t StmtAugAssign<'a>) {
        let span = node.target.span();
        let operate = |this: &mut Self| {
            this.expression(&node.value);
            emit!(this, node.span; BinaryOp(BinaryOp::of(node.op, true)));
        };
        match &node.target {
            Expr::Attribute(target) => {
                self.expression(&target.value);
                let (name, at_name) = (self.name_index(target.attr), at_attribute(span, target));
                emit!(self, span; Copy(1));
                emit!(self, at_name; LoadAttr(name << 1));
                operate(self);
                emit!(self, at_name; Swap(2), StoreAttr(name));
            }
            Expr::Subscript(target) if let Some(slice) = open_slice(&target.slice) => {
                self.expression(&target.value);
                self.bounds(slice);
                emit!(self, span; Copy(3), Copy(3), Copy(3), BinarySlice);
                operate(self);
                emit!(self, span; Swap(4), Swap(3), Swap(2), StoreSlice);
            }
            Expr::Subscript(target) => {
                self.expressions([&target.value, &target.slice]);
                emit!(self, span; Copy(2), Copy(2), BinaryOp(BinaryOp::Subscr));
                operate(self);
                emit!(self, span; Swap(3), Swap(2), StoreSubscr);
            }
            target => {
                let name = target.as_name().map_or("", |name| name.id);
                self.load(name, span);
                operate(self);
                self.store(name, span);
            }
        }
    }

    fn if_statement(&mut self, node: &'t StmtIf<'a>) {
        let [otherwise, end] = self.labels();
        self.jump_if(false, &node.test, otherwise);
        self.statements(node.body);
        if !node.orelse.is_empty() {
            emit!(self, NOWHERE; JumpNoInterrupt -> end);
        }
        self.bind(otherwise);
        self.statements(node.orelse);
        self.bind(end);
    }

    fn while_loop(&mut self, node: &'t StmtWhile<'a>) {
        let [start, exhausted, end] = self.labels();
        self.bind(start);
        self.jump_if(false, &node.test, exhausted);
        self.block(Block::Loop { start, end, has_iterator: false }, node.body);
        emit!(self, NOWHERE; Jump -> start);
        self.bind(exhausted);
        self.statements(node.orelse);
        self.bind(end);
    }

    fn for_loop(&mut self, view: For<'t, 'a>) {
        let [start, exhausted, end] = self.labels();
        self.iterator(view.iter, false);
        self.bind(start);
        emit!(self, view.iter.span(); ForIter -> exhausted);
        // A tracer sees the target's line, even where its first instruction has another.
        emit!(self, view.target.span(); Nop);
        self.expression(view.target);
        self.block(Block::Loop { start, end, has_iterator: true }, view.body);
        emit!(self, NOWHERE; Jump -> start);
        self.bind(exhausted);
        emit!(self, NOWHERE; EndFor, PopIter);
        self.statements(view.orelse);
        self.bind(end);
    }

    fn async_for_loop(&mut self, view: For<'t, 'a>) {
        let [start, exhausted, end] = self.labels();
        self.iterator(view.iter, true);
        self.bind(start);
        let send = self.await_next(exhausted, view.span);
        emit!(self, view.span; NotTaken);
        self.expression(view.target);
        self.block(Block::Loop { start, end, has_iterator: true }, view.body);
        emit!(self, NOWHERE; Jump -> start);
        self.bind(exhausted);
        emit!(self, view.iter.span(); EndAsyncFor -> send);
        self.statements(view.orelse);
        self.bind(end);
    }

    fn assertion(&mut self, node: &'t StmtAssert<'a>) {
        if self.level > 0 {
            return;
        }
        let [holds] = self.labels();
        self.jump_if(true, &node.test, holds);
        emit!(self, node.span; LoadCommonConstant(CommonConstant::AssertionError));
        if let Some(message) = &node.msg {
            self.expression(message);
            emit!(self, node.span; Call(0));
        }
        emit!(self, node.test.span(); RaiseVarargs(1));
        self.bind(holds);
    }

    fn refuse_lazy(&mut self, is_lazy: Option<i32>, span: Span) {
        if is_lazy.unwrap_or(0) != 0 {
            self.needs_3_15("a lazy import", span);
        }
    }

    fn import(&mut self, node: &'t StmtImport<'a>) {
        let span = node.span;
        self.refuse_lazy(node.is_lazy, span);
        for alias in &*node.names {
            self.load_constant(0, span);
            self.load_none(span);
            emit!(self, span; ImportName(self.name_index(alias.name)));
            match (alias.name.split_once('.'), alias.asname) {
                (Some((_, path)), Some(name)) => {
                    for (index, step) in path.split('.').enumerate() {
                        if index > 0 {
                            emit!(self, span; Swap(2), PopTop);
                        }
                        emit!(self, span; ImportFrom(self.unit.names.get_or_insert(step.into(), ()).0));
                    }
                    self.store(name, span);
                    emit!(self, span; PopTop);
                }
                (Some((package, _)), None) => self.store(package, span),
                (None, name) => self.store(name.unwrap_or(alias.name), span),
            }
        }
    }

    fn import_from(&mut self, node: &'t StmtImportFrom<'a>) {
        let span = node.span;
        self.refuse_lazy(node.is_lazy, span);
        self.load_constant(i64::from(node.level.unwrap_or(0)), span);
        self.load_names(node.names.iter().map(|alias| alias.name), span);
        emit!(self, span; ImportName(self.name_index(node.module.unwrap_or(""))));
        if node.names.first().is_some_and(|alias| alias.name.starts_with('*')) {
            emit!(self, span; CallIntrinsic1(Intrinsic1::ImportStar));
            return emit!(self, NOWHERE; PopTop);
        }
        for alias in &*node.names {
            emit!(self, span; ImportFrom(self.name_index(alias.name)));
            self.store(alias.asname.unwrap_or(alias.name), span);
        }
        emit!(self, span; PopTop);
    }
}
