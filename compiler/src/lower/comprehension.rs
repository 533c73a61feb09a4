//! Comprehensions and generator expressions.

use pyast::view::{Comprehension, ComprehensionKind};
use pyast::{Expr, Span, stack};
use pyast_optimizer::flow::NOWHERE;
use pyast_optimizer::symbols::{Binding, Role, Scope, ScopeKind};

use super::Lowerer;
use super::expression::Awaited;
use super::unit::Header;

impl<'t, 'a> Lowerer<'t, 'a> {
    pub(super) fn comprehension(&mut self, view: Comprehension<'t, 'a>) {
        let (Some(id), [outermost, ..]) =
            (self.symbols.opened_by(view.node, Role::Body), view.generators)
        else {
            return;
        };
        let (scope, span, is_generator) =
            (&self.symbols[id], view.span, view.kind == ComprehensionKind::Generator);
        if view.kind == ComprehensionKind::Dict && view.value.is_none() {
            self.needs_3_15("unpacking in a comprehension", span);
        }
        if scope.is_inlined {
            self.iterator(&outermost.iter, outermost.is_async != 0);
            return self.inline(scope, span, |this| {
                this.start_result(view);
                emit!(this, span; Swap(2));
                this.clause(view, 0, 1);
            });
        }
        let header = Header { positional: 1, ..Header::new(view.kind.scope_name(), span.lineno) };
        let code = self.code_object(Some(id), header, |this| {
            this.start_result(view);
            emit!(this, span; LoadFast(0));
            this.clause(view, 0, 1);
            if !is_generator {
                emit!(this, span; ReturnValue);
            }
        });
        self.make_function(code, 0, span);
        self.iterator(&outermost.iter, outermost.is_async != 0);
        emit!(self, span; Call(0));
        if scope.is_coroutine && !is_generator {
            self.await_top(Awaited::Value, span);
        }
    }

    pub(super) fn iterator(&mut self, iterable: &'t Expr<'a>, is_async: bool) {
        self.expression(iterable);
        if is_async {
            emit!(self, iterable.span(); GetAiter);
        } else {
            emit!(self, iterable.span(); GetIter);
        }
    }

    fn start_result(&mut self, view: Comprehension<'t, 'a>) {
        match view.kind {
            ComprehensionKind::List => emit!(self, view.span; BuildList(0)),
            ComprehensionKind::Set => emit!(self, view.span; BuildSet(0)),
            ComprehensionKind::Dict => emit!(self, view.span; BuildMap(0)),
            ComprehensionKind::Generator => {}
        }
    }

    /// Lowers the `for` at `index` and those after it. The result is `depth` down the stack, not
    /// counting this clause's iterator, which is there already for the first.
    fn clause(&mut self, view: Comprehension<'t, 'a>, index: usize, depth: usize) {
        let Some(clause) = view.generators.get(index) else { return self.add_element(view, depth) };
        let ([start, rejected, exhausted], is_async) = (self.labels(), clause.is_async != 0);
        let body = |this: &mut Self, depth| {
            this.expression(&clause.target);
            clause.ifs.iter().for_each(|test| this.jump_if(false, test, rejected));
            stack::guard(|| this.clause(view, index + 1, depth));
            this.bind(rejected);
        };
        if index > 0 {
            // `for name in [value]` is how a comprehension assigns, and needs no loop.
            if let Some(value) = only_item(&clause.iter).filter(|_| !is_async) {
                self.expression(value);
                return body(self, depth);
            }
            self.iterator(&clause.iter, is_async);
        }
        self.bind(start);
        let send = is_async.then(|| self.await_next(exhausted, view.span));
        if !is_async {
            emit!(self, clause.iter.span(); ForIter -> exhausted);
        }
        body(self, depth + 1);
        let is_last = index + 1 == view.generators.len();
        emit!(self, if is_last { element_span(view) } else { view.element.span() }; Jump -> start);
        self.bind(exhausted);
        match send {
            Some(send) => emit!(self, view.span; EndAsyncFor -> send),
            None => emit!(self, NOWHERE; EndFor, PopIter),
        }
    }

    fn add_element(&mut self, view: Comprehension<'t, 'a>, depth: usize) {
        self.expression(view.element);
        self.expressions(view.value);
        let span = element_span(view);
        match view.kind {
            ComprehensionKind::List => emit!(self, span; ListAppend(depth)),
            ComprehensionKind::Set => emit!(self, span; SetAdd(depth)),
            ComprehensionKind::Dict => emit!(self, span; MapAdd(depth)),
            ComprehensionKind::Generator => {
                self.yield_top(span);
                emit!(self, span; PopTop);
            }
        }
    }

    /// Lowers a comprehension in this frame, with its symbols in place of those of the same names.
    fn inline(&mut self, scope: &'t Scope<'a>, span: Span, lower: impl FnOnce(&mut Self)) {
        let unit = &mut *self.unit;
        let is_class_body = unit.scope.kind == ScopeKind::Class && unit.inlined_depth == 0;
        let (mut replaced, mut variables) = (Vec::new(), Vec::new());
        for (name, symbol) in scope.symbols.iter() {
            let Some(position) = unit.scope.symbols.position(name).filter(|_| name != ".0") else {
                continue;
            };
            let slot = &mut unit.slots[position];
            replaced.push((position, slot.symbol, slot.is_hidden));
            let outside = slot.symbol.binding;
            let shares_cell = matches!(
                (symbol.binding, outside),
                (Binding::Free, _) | (Binding::Cell, Binding::Free)
            );
            if is_class_body || (symbol.binding != outside && !shares_cell) {
                slot.symbol = *symbol;
            }
            if symbol.is_own_variable() {
                slot.is_hidden = !unit.scope.kind.is_function_like();
                slot.was_hidden = slot.is_hidden;
                let is_free = slot.symbol.binding == Binding::Free;
                let cell = (symbol.binding == Binding::Cell)
                    .then(|| unit.cell_index(name.clone(), is_free));
                variables.push((unit.local_index(position), cell));
            }
        }
        self.unit.inlined_depth += 1;
        self.with_cleared(&variables, span, lower);
        self.unit.inlined_depth -= 1;
        for (position, symbol, is_hidden) in replaced {
            let slot = &mut self.unit.slots[position];
            (slot.symbol, slot.is_hidden) = (symbol, is_hidden);
        }
    }

    /// Keeps the values of some locals on the stack while `lower`'s code runs. Each local that is a
    /// cell comes with the index of that, and gets a new one.
    fn with_cleared(
        &mut self,
        variables: &[(u32, Option<usize>)],
        span: Span,
        lower: impl FnOnce(&mut Self),
    ) {
        if variables.is_empty() {
            return lower(self);
        }
        let restore = |this: &mut Self| {
            emit!(this, span; Swap(variables.len() + 1));
            variables
                .iter()
                .rev()
                .for_each(|&(local, _)| emit!(this, span; StoreFastMaybeNull(local)));
        };
        let [on_error, end] = self.labels();
        for &(local, cell) in variables {
            emit!(self, span; LoadFastAndClear(local));
            cell.into_iter().for_each(|cell| emit!(self, span; MakeCell(cell)));
        }
        emit!(self, span; Swap(variables.len() + 1), SetupFinally -> on_error);
        lower(self);
        emit!(self, NOWHERE; PopBlock, JumpNoInterrupt -> end);
        self.bind(on_error);
        emit!(self, NOWHERE; Swap(2), PopTop);
        restore(self);
        emit!(self, NOWHERE; Reraise(0));
        self.bind(end);
        restore(self);
    }
}

fn element_span(view: Comprehension<'_, '_>) -> Span {
    view.element.span().to(view.value.unwrap_or(view.element).span())
}

fn only_item<'t, 'a>(iterable: &'t Expr<'a>) -> Option<&'t Expr<'a>> {
    let items = match iterable {
        Expr::List(list) => &*list.elts,
        Expr::Tuple(tuple) => &*tuple.elts,
        _ => &[],
    };
    items.first().filter(|only| items.len() == 1 && !only.is_starred())
}
