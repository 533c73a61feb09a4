//! `def` and `lambda`.

use pyast::view::Function;
use pyast::{Arguments, Constant, Expr, ExprLambda, Span, compiled_docstring, docstring_of};
use pyast_optimizer::flow::{CodeId, Const, Intrinsic2};
use pyast_optimizer::symbols::{Binding, Role, ScopeKind, is_class_cell};

use super::Lowerer;
use super::unit::Header;
use crate::{flags, kinds};

/// The arguments of `SET_FUNCTION_ATTRIBUTE`, each for a value that waits on the stack.
pub(super) const DEFAULTS: u32 = 0x01;
const KEYWORD_DEFAULTS: u32 = 0x02;
const CLOSURE: u32 = 0x08;
pub(super) const ANNOTATE: u32 = 0x10;

impl<'t, 'a> Lowerer<'t, 'a> {
    pub(super) fn function(&mut self, function: Function<'t, 'a>) {
        let Function { node, span, name: &name, args, type_params, .. } = function;
        self.decorated(function.decorator_list, name, span, |this, first_line| {
            let defaults = this.defaults(args, span);
            if type_params.is_empty() {
                return this.define(function, first_line, defaults);
            }
            // The defaults are evaluated outside the scope of the type parameters, and passed in.
            let passed = defaults.count_ones();
            if passed == 2 {
                emit!(this, span; Swap(2));
            }
            this.generic(
                node,
                Header { positional: passed, ..Header::new(name, first_line) },
                span,
                |this| {
                    this.type_parameters(type_params);
                    (0..passed).for_each(|index| emit!(this, span; LoadFast(index)));
                    this.define(function, first_line, defaults);
                    emit!(this, span; Swap(2), CallIntrinsic2(Intrinsic2::SetFunctionTypeParams));
                },
            );
        });
    }

    /// Lowers a definition, which gets the first line of its code, and binds the decorated result.
    pub(super) fn decorated(
        &mut self,
        decorators: &'t [Expr<'a>],
        name: &'a str,
        span: Span,
        define: impl FnOnce(&mut Self, i32),
    ) {
        self.expressions(decorators);
        define(self, decorators.first().map_or(span, Expr::span).lineno);
        decorators.iter().rev().for_each(|decorator| emit!(self, decorator.span(); Call(0)));
        self.store(name, span);
    }

    fn define(&mut self, function: Function<'t, 'a>, first_line: i32, defaults: u32) {
        let attributes = defaults | self.signature_annotations(function);
        let docstring = docstring_of(function.body);
        let mut header = Header::new(function.name, first_line).with_parameters(function.args);
        header.flags |= docstring.map_or(0, |_| flags::HAS_DOCSTRING);
        let code =
            self.code_object(self.symbols.opened_by(function.node, Role::Body), header, |this| {
                if let Some(text) = docstring {
                    this.unit.constants.add(Constant::Str(compiled_docstring(this.arena, text)));
                }
                this.statements(&function.body[docstring.is_some().into()..]);
            });
        self.make_function(code, attributes, function.span);
    }

    pub(super) fn lambda(&mut self, node: &'t ExprLambda<'a>) {
        let (defaults, scope) =
            (self.defaults(&node.args, node.span), self.symbols.opened_by(node, Role::Body));
        let returns_top = scope.is_some_and(|scope| self.symbols[scope].is_generator);
        let header =
            Header { is_lambda: true, returns_top, ..Header::new("<lambda>", node.span.lineno) };
        let code = self.code_object(scope, header.with_parameters(&node.args), |this| {
            this.expression(&node.body);
            if !returns_top {
                emit!(this, node.body.span(); ReturnValue);
            }
        });
        self.make_function(code, defaults, node.span);
    }

    /// Pushes the defaults, and returns the attributes that they are for.
    fn defaults(&mut self, args: &'t Arguments<'a>, span: Span) -> u32 {
        let (mut attributes, mut count) = (0, 0);
        if !args.defaults.is_empty() {
            self.expressions(&*args.defaults);
            emit!(self, span; BuildTuple(args.defaults.len()));
            attributes |= DEFAULTS;
        }
        for (parameter, default) in args.kwonlyargs.iter().zip(&*args.kw_defaults) {
            let Some(default) = default else { continue };
            self.load_mangled(parameter.arg, span);
            self.expression(default);
            count += 1;
        }
        if count > 0 {
            emit!(self, span; BuildMap(count));
            attributes |= KEYWORD_DEFAULTS;
        }
        attributes
    }

    pub(super) fn load_mangled(&mut self, name: &'a str, span: Span) {
        self.load_constant(self.keep(&self.scope().mangle(name)), span);
    }

    /// Makes a function of a code object, with its closure and the attributes on the stack.
    pub(super) fn make_function(&mut self, code: CodeId, mut attributes: u32, span: Span) {
        let variables = self.codes[code.0 as usize].variables;
        let free =
            &variables[variables.partition_point(|variable| variable.kind & kinds::FREE == 0)..];
        for variable in free {
            let is_made_here = self.scope().kind == ScopeKind::Class
                && is_class_cell(variable.name)
                || self.unit.binding(variable.name) == Some(Binding::Cell);
            emit!(self, span; LoadClosure(self.unit.cell_index(variable.name.into(), !is_made_here)));
        }
        if !free.is_empty() {
            emit!(self, span; BuildTuple(free.len()));
            attributes |= CLOSURE;
        }
        self.load_const(Const::Code(code), span);
        emit!(self, span; MakeFunction);
        for attribute in [CLOSURE, ANNOTATE, KEYWORD_DEFAULTS, DEFAULTS] {
            if attributes & attribute != 0 {
                emit!(self, span; SetFunctionAttribute(attribute));
            }
        }
    }
}
