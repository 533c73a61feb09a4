//! Type parameters and `type` statements.

use pyast::{Constant, Expr, Node, NodeRef, Span, StmtTypeAlias, TypeParam};
use pyast_optimizer::flow::{Intrinsic1, Intrinsic2};
use pyast_optimizer::symbols::{Role, ScopeId};

use super::Lowerer;
use super::function::DEFAULTS;
use super::unit::Header;

impl<'t, 'a> Lowerer<'t, 'a> {
    /// Runs `define` in the scope of a node's type parameters, as a function that is called at once
    /// with the header's number of arguments from the stack.
    pub(super) fn generic(
        &mut self,
        node: NodeRef<'t, 'a>,
        header: Header<'a>,
        span: Span,
        define: impl FnOnce(&mut Self),
    ) {
        let name = self.arena.str(&format!("<generic parameters of {}>", header.name));
        let scope = self.symbols.opened_by(node, Role::TypeParameters);
        let code = self.code_object(scope, Header { name, returns_top: true, ..header }, define);
        self.make_function(code, 0, span);
        match header.positional {
            0 => emit!(self, span; PushNull, Call(0)),
            count => emit!(self, span; Swap(count + 1), Call(count - 1)),
        }
    }

    /// Makes and binds each parameter, and pushes a tuple of them.
    pub(super) fn type_parameters(&mut self, parameters: &'t [TypeParam<'a>]) {
        for parameter in parameters {
            let (name, span) = (parameter.name(), parameter.span());
            let lazy = |this: &mut Self, role, value: &'t Expr<'a>| {
                this.lazy_value(this.symbols.opened_by(parameter, role), name, value, value.span());
            };
            self.load_constant(name, span);
            match (parameter, parameter.bound()) {
                (_, Some(bound)) => {
                    lazy(self, Role::Bound, bound);
                    let make = if bound.is_tuple() {
                        Intrinsic2::TypevarWithConstraints
                    } else {
                        Intrinsic2::TypevarWithBound
                    };
                    emit!(self, span; CallIntrinsic2(make));
                }
                (TypeParam::TypeVar(_), _) => {
                    emit!(self, span; CallIntrinsic1(Intrinsic1::Typevar))
                }
                (TypeParam::ParamSpec(_), _) => {
                    emit!(self, span; CallIntrinsic1(Intrinsic1::Paramspec))
                }
                (TypeParam::TypeVarTuple(_), _) => {
                    emit!(self, span; CallIntrinsic1(Intrinsic1::Typevartuple))
                }
            }
            if let Some(default) = parameter.default_value() {
                lazy(self, Role::Default, default);
                emit!(self, span; CallIntrinsic2(Intrinsic2::SetTypeparamDefault));
            }
            emit!(self, span; Copy(1));
            self.store(name, span);
        }
        if let [first, ..] = parameters {
            emit!(self, first.span(); BuildTuple(parameters.len()));
        }
    }

    pub(super) fn type_alias(&mut self, alias: &'t StmtTypeAlias<'a>) {
        let (name, span) = (alias.name.as_name().map_or("", |name| name.id), alias.span);
        let define = |this: &mut Self| {
            this.load_constant(name, span);
            match *alias.type_params {
                [] => this.load_none(span),
                _ => this.type_parameters(alias.type_params),
            }
            this.lazy_value(this.symbols.opened_by(alias, Role::Body), name, &alias.value, span);
            emit!(this, span; BuildTuple(3), CallIntrinsic1(Intrinsic1::Typealias));
        };
        match *alias.type_params {
            [] => define(self),
            _ => self.generic(alias.as_node(), Header::new(name, span.lineno), span, define),
        }
        self.store(name, span);
    }

    /// Pushes a function that evaluates `value`, by default in the format `VALUE`.
    fn lazy_value(
        &mut self,
        scope: Option<ScopeId>,
        name: &'a str,
        value: &'t Expr<'a>,
        span: Span,
    ) {
        self.load_constant(Constant::Tuple(self.arena.slice(&[1.into()])), span);
        let code = self.evaluator(scope, name, span, |this| this.type_expression(value, span));
        self.make_function(code, DEFAULTS, span);
    }
}
