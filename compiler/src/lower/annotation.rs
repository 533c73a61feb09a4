//! Annotations, which run in functions of their own when they are asked for.

use std::mem;

use pyast::view::Function;
use pyast::{Cmpop, Expr, Span, StmtAnnAssign, stack, unparse_annotation};
use pyast_optimizer::flow::{CodeId, CommonConstant};
use pyast_optimizer::symbols::{Role, ScopeId, ScopeKind};

use super::Lowerer;
use super::function::ANNOTATE;
use super::unit::Header;

/// The highest `annotationlib.Format` that compiled code provides.
const VALUE_WITH_FAKE_GLOBALS: i64 = 2;
/// The set of the numbers of the conditional annotations that were reached.
const REACHED: &str = "__conditional_annotations__";

impl<'t, 'a> Lowerer<'t, 'a> {
    /// Makes the code of a function that takes a format, and returns what `evaluate` pushes.
    pub(super) fn evaluator(
        &mut self,
        scope: Option<ScopeId>,
        name: &'a str,
        span: Span,
        evaluate: impl FnOnce(&mut Self),
    ) -> CodeId {
        let header = Header { positional: 1, positional_only: 1, ..Header::new(name, span.lineno) };
        self.code_object(scope, header, |this| {
            let [is_supported] = this.labels();
            emit!(this, span; LoadFast(0));
            this.load_constant(VALUE_WITH_FAKE_GLOBALS, span);
            this.compare(Cmpop::Gt, span);
            emit!(this, span; PopJumpIfFalse -> is_supported);
            emit!(this, span; LoadCommonConstant(CommonConstant::NotImplementedError), RaiseVarargs(1));
            this.bind(is_supported);
            evaluate(this);
            emit!(this, span; ReturnValue);
        })
    }

    /// An expression in a place where `*Ts` stands for the one item of `Ts`.
    pub(super) fn type_expression(&mut self, expr: &'t Expr<'a>, span: Span) {
        self.expression(expr.as_starred().map_or(expr, |starred| &starred.value));
        if expr.is_starred() {
            emit!(self, span; UnpackSequence(1));
        }
    }

    fn annotation_text(&mut self, annotation: &Expr<'a>) {
        self.load_constant(self.arena.str(&unparse_annotation(annotation)), annotation.span());
    }

    /// Pushes a function's `__annotate__` if it needs one, and returns the attribute for it.
    pub(super) fn signature_annotations(&mut self, function: Function<'t, 'a>) -> u32 {
        let parameters = function
            .args
            .annotation_order()
            .filter_map(|it| Some((it.arg, it.annotation.as_ref()?)));
        let mut annotations =
            parameters.chain(function.returns.iter().map(|it| ("return", it))).peekable();
        if annotations.peek().is_none() {
            return 0;
        }
        let (scope, span) =
            (self.symbols.opened_by(function.node, Role::Annotations), function.span);
        let code = self.evaluator(scope, "__annotate__", span, |this| {
            let mut count = 0;
            for (name, annotation) in annotations {
                this.load_mangled(name, span);
                if this.future.annotations {
                    this.annotation_text(annotation);
                } else {
                    this.type_expression(annotation, span);
                }
                count += 1;
            }
            emit!(this, span; BuildMap(count));
        });
        self.make_function(code, 0, span);
        ANNOTATE
    }

    pub(super) fn annotated_assignment(&mut self, node: &'t StmtAnnAssign<'a>) {
        match (&node.value, &node.target) {
            (Some(value), target) => self.expressions([value, target]),
            (None, Expr::Attribute(target)) => self.discard(&target.value),
            (None, Expr::Subscript(target)) => {
                self.discard(&target.value);
                self.discard_index(&target.slice);
            }
            (None, _) => {}
        }
        if let Expr::Name(target) = &node.target
            && node.simple != 0
            && !self.scope().kind.is_function_like()
        {
            if self.future.annotations {
                self.annotation_text(&node.annotation);
                emit!(self, node.span; LoadName(self.name_index("__annotations__")));
                self.load_mangled(target.id, node.span);
                emit!(self, node.span; StoreSubscr);
            } else {
                self.defer(node);
            }
        }
    }

    fn discard(&mut self, expr: &'t Expr<'a>) {
        self.expression(expr);
        emit!(self, expr.span(); PopTop);
    }

    fn discard_index(&mut self, index: &'t Expr<'a>) {
        match index {
            Expr::Slice(slice) => [&slice.lower, &slice.upper, &slice.step]
                .into_iter()
                .flatten()
                .for_each(|part| self.discard(part)),
            Expr::Tuple(tuple) => {
                tuple.elts.iter().for_each(|item| stack::guard(|| self.discard_index(item)))
            }
            _ => self.discard(index),
        }
    }

    fn defer(&mut self, node: &'t StmtAnnAssign<'a>) {
        // A module can be looked at while it is only partly run.
        let is_module = self.scope().kind == ScopeKind::Module;
        let number = (is_module || self.unit.conditional_depth > 0)
            .then_some(self.unit.conditional_annotations);
        self.unit.annotations.push((node, number));
        let Some(number) = number else { return };
        self.unit.conditional_annotations += 1;
        if is_module {
            emit!(self, node.span; LoadName(self.name_index(REACHED)));
        } else {
            emit!(self, node.span; LoadDeref(self.own_cell(REACHED)));
        }
        self.load_constant(number, node.span);
        emit!(self, node.span; SetAdd(1), PopTop);
    }

    /// Defines the `__annotate__` of a module or class, if it has annotated variables.
    pub(super) fn deferred_annotations(&mut self, span: Span) {
        let (annotations, is_module) =
            (mem::take(&mut self.unit.annotations), self.scope().kind == ScopeKind::Module);
        if annotations.is_empty() {
            return;
        }
        let code = self.evaluator(self.scope().annotations, "__annotate__", span, |this| {
            emit!(this, span; BuildMap(0));
            for (node, number) in annotations {
                let [skip] = this.labels();
                if let Some(number) = number {
                    this.load_constant(number, node.span);
                    if is_module {
                        emit!(this, node.span; LoadGlobal(this.name_index(REACHED) << 1));
                    } else {
                        emit!(this, node.span; LoadDeref(this.unit.cell_index(REACHED.into(), true)));
                    }
                    emit!(this, node.span; ContainsOp(0), PopJumpIfFalse -> skip);
                }
                this.expression(&node.annotation);
                emit!(this, node.span; Copy(2));
                this.load_mangled(node.target.as_name().map_or("", |name| name.id), node.span);
                emit!(this, span; StoreSubscr);
                this.bind(skip);
            }
        });
        if is_module {
            self.as_prologue(|this| {
                this.make_function(code, 0, span);
                this.store("__annotate__", span);
            });
        } else {
            self.make_function(code, 0, span);
            self.store("__annotate_func__", span);
        }
    }

    /// Puts the instructions of `lower` at the start of the code.
    fn as_prologue(&mut self, lower: impl FnOnce(&mut Self)) {
        let body = mem::take(&mut self.unit.code);
        lower(self);
        self.unit.prologue = mem::replace(&mut self.unit.code, body).instructions().into();
    }
}
