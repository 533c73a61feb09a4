//! Operators, attributes, subscripts, `yield` and `await`.

use pyast::{
    Constant, Expr, ExprAttribute, ExprContext, ExprSlice, ExprSubscript, Span, Unaryop, stack,
};
use pyast_optimizer::flow::{BinaryOp, Const, Intrinsic1, Label, NOWHERE};

use super::Lowerer;
use super::display::Collection;

/// The argument of `GET_AWAITABLE`, which words its error by it.
#[derive(Clone, Copy)]
pub(super) enum Awaited {
    Value,
    Enter,
    Exit,
}

/// The argument of `RESUME`.
#[derive(Clone, Copy)]
enum After {
    Yield = 1,
    YieldFrom,
    Await,
}

impl<'t, 'a> Lowerer<'t, 'a> {
    #[inline]
    pub(super) fn expressions(&mut self, exprs: impl IntoIterator<Item = &'t Expr<'a>>) {
        exprs.into_iter().for_each(|expr| self.expression(expr));
    }

    /// Pushes a value or, by the expression's context, stores the top of the stack or deletes.
    #[inline]
    pub(super) fn expression(&mut self, expr: &'t Expr<'a>) {
        match expr {
            Expr::Name(node) => self.variable(node.id, node.ctx, node.span),
            Expr::Constant(node) => self.load_constant(node.value, node.span),
            _ => self.compound_expression(expr),
        }
    }

    fn compound_expression(&mut self, expr: &'t Expr<'a>) {
        if !stack::has_room() {
            return stack::make_room(|| self.compound_expression(expr));
        }
        match expr {
            Expr::Name(_) | Expr::Constant(_) => self.expression(expr),
            Expr::NamedExpr(node) => {
                self.expression(&node.value);
                emit!(self, node.span; Copy(1));
                self.expression(&node.target);
            }
            Expr::BoolOp(node) => self.boolean_operation(node),
            Expr::BinOp(node) => {
                self.expressions([&node.left, &node.right]);
                emit!(self, node.span; BinaryOp(BinaryOp::of(node.op, false)));
            }
            Expr::UnaryOp(node) => {
                self.expression(&node.operand);
                match node.op {
                    Unaryop::Invert => emit!(self, node.span; UnaryInvert),
                    Unaryop::Not => emit!(self, node.span; ToBool, UnaryNot),
                    Unaryop::UAdd => {
                        emit!(self, node.span; CallIntrinsic1(Intrinsic1::UnaryPositive))
                    }
                    Unaryop::USub => emit!(self, node.span; UnaryNegative),
                }
            }
            Expr::Lambda(node) => self.lambda(node),
            Expr::IfExp(node) => self.conditional(node, Self::expression),
            Expr::Dict(node) => self.dictionary(node),
            Expr::Set(node) => self.collect(Collection::Set, 0, node.elts, None, node.span),
            Expr::List(node) => self.sequence(Collection::List, node.elts, node.ctx, node.span),
            Expr::Tuple(node) => self.sequence(Collection::Tuple, node.elts, node.ctx, node.span),
            Expr::ListComp(node) => self.comprehension((&**node).into()),
            Expr::SetComp(node) => self.comprehension((&**node).into()),
            Expr::DictComp(node) => self.comprehension((&**node).into()),
            Expr::GeneratorExp(node) => self.comprehension((&**node).into()),
            Expr::Await(node) => {
                self.expression(&node.value);
                self.await_top(Awaited::Value, node.span);
            }
            Expr::Yield(node) => {
                self.value_or_none(&node.value, node.span);
                self.yield_top(node.span);
            }
            Expr::YieldFrom(node) => {
                self.expression(&node.value);
                emit!(self, node.span; GetYieldFromIter);
                self.delegate(After::YieldFrom, node.span);
            }
            Expr::Compare(node) => self.comparison(node),
            Expr::Call(node) => self.call(node),
            Expr::JoinedStr(node) => self.f_string(node),
            Expr::FormattedValue(node) => self.formatted_value(node),
            Expr::TemplateStr(node) => self.template(node),
            Expr::Interpolation(node) => self.interpolation(node),
            Expr::Attribute(node) => self.attribute(node),
            Expr::Subscript(node) => self.subscript(node),
            Expr::Slice(node) => self.slice(node),
            // The checks allow it nowhere else that is left.
            Expr::Starred(node) => self.needs_3_15("unpacking in a comprehension", node.span),
        }
    }

    fn value_or_none(&mut self, value: &'t Option<Expr<'a>>, span: Span) {
        match value {
            Some(value) => self.expression(value),
            None => self.load_none(span),
        }
    }

    fn attribute(&mut self, node: &'t ExprAttribute<'a>) {
        if node.ctx.is_load() {
            return self.load_attribute(node, false);
        }
        self.expression(&node.value);
        let (name, span) = (self.name_index(node.attr), at_attribute(node.span, node));
        if node.ctx.is_store() {
            self.note_static_attribute(node);
            emit!(self, span; StoreAttr(name));
        } else {
            emit!(self, span; DeleteAttr(name));
        }
    }

    fn subscript(&mut self, node: &'t ExprSubscript<'a>) {
        self.expression(&node.value);
        let slice = open_slice(&node.slice).filter(|_| !node.ctx.is_del());
        match slice {
            Some(slice) => self.bounds(slice),
            None => self.expression(&node.slice),
        }
        match (node.ctx, slice) {
            (ExprContext::Load, Some(_)) => emit!(self, node.span; BinarySlice),
            (ExprContext::Load, None) => emit!(self, node.span; BinaryOp(BinaryOp::Subscr)),
            (ExprContext::Store, Some(_)) => emit!(self, node.span; StoreSlice),
            (ExprContext::Store, None) => emit!(self, node.span; StoreSubscr),
            (ExprContext::Del, _) => emit!(self, node.span; DeleteSubscr),
        }
    }

    pub(super) fn bounds(&mut self, slice: &'t ExprSlice<'a>) {
        self.value_or_none(&slice.lower, slice.span);
        self.value_or_none(&slice.upper, slice.span);
    }

    fn slice(&mut self, node: &'t ExprSlice<'a>) {
        if let Some(parts) = constant_parts(node) {
            return self.load_const(Const::Slice(self.arena.alloc(parts)), node.span);
        }
        self.bounds(node);
        self.expressions(&node.step);
        emit!(self, node.span; BuildSlice(if node.step.is_some() { 3 } else { 2 }));
    }

    pub(super) fn yield_top(&mut self, span: Span) {
        if self.scope().is_coroutine {
            emit!(self, span; CallIntrinsic1(Intrinsic1::AsyncGenWrap));
        }
        emit!(self, span; YieldValue(0), Resume(After::Yield));
    }

    pub(super) fn await_top(&mut self, what: Awaited, span: Span) {
        emit!(self, span; GetAwaitable(what));
        self.delegate(After::Await, span);
    }

    /// Awaits the next item of an asynchronous iterator, and returns the label of its `SEND`.
    pub(super) fn await_next(&mut self, exhausted: Label, span: Span) -> Label {
        emit!(self, span; SetupFinally -> exhausted, GetAnext);
        let send = self.delegate(After::Await, span);
        emit!(self, span; PopBlock);
        send
    }

    /// Passes values to and from the iterator on the stack, and returns the label of the `SEND`.
    fn delegate(&mut self, after: After, span: Span) -> Label {
        let [send, thrown, done] = self.labels();
        self.load_none(span);
        self.bind(send);
        emit!(self, span; Send -> done, SetupFinally -> thrown, YieldValue(1));
        emit!(self, NOWHERE; PopBlock);
        emit!(self, span; Resume(after), JumpNoInterrupt -> send);
        self.bind(thrown);
        emit!(self, span; CleanupThrow);
        self.bind(done);
        emit!(self, span; EndSend);
        send
    }
}

fn constant_parts<'a>(slice: &ExprSlice<'a>) -> Option<[Constant<'a>; 3]> {
    let value = |part: &Option<Expr<'a>>| {
        part.as_ref().map_or(Some(Constant::None), |part| Some(part.as_constant()?.value))
    };
    Some([value(&slice.lower)?, value(&slice.upper)?, value(&slice.step)?])
}

/// An index that is a slice without a step, and no constant. Its bounds need no slice object.
pub(super) fn open_slice<'t, 'a>(index: &'t Expr<'a>) -> Option<&'t ExprSlice<'a>> {
    index.as_slice().filter(|slice| slice.step.is_none() && constant_parts(slice).is_none())
}

/// `span`, but starting at an attribute's name if that is on a later line, as in a chain of calls.
#[inline]
pub(super) fn at_attribute(span: Span, attribute: &ExprAttribute<'_>) -> Span {
    let Span { end_lineno: line, end_col_offset: name_end, .. } = attribute.span;
    if span.lineno == line {
        return span;
    }
    let (column, end_column) = match name_end.saturating_sub(attribute.attr.chars().count() as i32)
    {
        column @ 0.. => (column, span.end_col_offset),
        _ => (-1, -1),
    };
    let end_line = span.end_lineno.max(line);
    Span::new(
        line,
        column,
        end_line,
        if line == end_line { end_column.max(column) } else { end_column },
    )
}
