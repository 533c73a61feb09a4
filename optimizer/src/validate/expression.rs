//! Expressions, and the parts that they share with statements.

use pyast::view::Comprehension;
use pyast::{Arg, Arguments, Class, Constant, Expr, ExprCall, ExprContext, Keyword, Node, stack};

use super::Validator;

impl Validator {
    #[inline(always)]
    pub(super) fn load(&mut self, expr: &Expr<'_>) {
        self.expression(expr, ExprContext::Load);
    }

    #[inline]
    pub(super) fn loads<'t, 'a: 't>(&mut self, exprs: impl IntoIterator<Item = &'t Expr<'a>>) {
        exprs.into_iter().for_each(|expr| self.load(expr));
    }

    /// Names and constants are half of all expressions, and pass here without a call.
    #[inline(always)]
    pub(super) fn expression(&mut self, expr: &Expr<'_>, context: ExprContext) {
        match expr {
            Expr::Name(name) if name.ctx == context => {
                self.position(expr, name.span);
                self.name(expr, name.id);
            }
            Expr::Constant(node) if context.is_load() => {
                self.position(expr, node.span);
                self.constant(expr, node.value);
            }
            _ => self.compound_expression(expr, context),
        }
    }

    #[inline(never)]
    fn compound_expression(&mut self, expr: &Expr<'_>, context: ExprContext) {
        if !stack::has_room() {
            return stack::make_room(|| self.compound_expression(expr, context));
        }
        // The commonest kinds take one test of the kind, and not one for each step.
        match expr {
            Expr::Attribute(node) if node.ctx == context => {
                self.position(expr, node.span);
                return self.descend(expr, |this| this.load(&node.value));
            }
            Expr::Call(node) if context.is_load() => {
                self.position(expr, node.span);
                return self.descend(expr, |this| this.call(node));
            }
            _ => self.position(expr, expr.span()),
        }
        if let Expr::Name(name) = expr {
            self.name(expr, name.id);
        }
        if expr.context().unwrap_or(ExprContext::Load) != context {
            self.wrong_context(expr, context);
        }
        self.descend(expr, |this| this.operands(expr, context));
    }

    #[cold]
    fn wrong_context(&mut self, expr: &Expr<'_>, context: ExprContext) {
        let name = |context: ExprContext| context.as_node().kind().name();
        let wanted = name(context);
        let message = match expr.context().map(name) {
            Some(found) => format!("expression must have {wanted} context but has {found} instead"),
            None => format!("expression which can't be assigned to in {wanted} context"),
        };
        self.report(expr.as_node(), Class::ValueError, message);
    }

    #[inline(always)]
    fn operands(&mut self, expr: &Expr<'_>, context: ExprContext) {
        match expr {
            Expr::BoolOp(node) => {
                self.require(node.values.len() >= 2, expr, "BoolOp with less than 2 values");
                self.loads(&*node.values);
            }
            Expr::NamedExpr(node) => {
                if !node.target.is_name() {
                    let message = "NamedExpr target must be a Name";
                    self.report(expr.as_node(), Class::TypeError, message.into());
                }
                self.any_position(node.target.span());
                self.load(&node.value);
            }
            Expr::BinOp(node) => self.loads([&node.left, &node.right]),
            Expr::UnaryOp(node) => self.load(&node.operand),
            Expr::Lambda(node) => {
                self.arguments(&node.args);
                self.load(&node.body);
            }
            Expr::IfExp(node) => self.loads([&node.test, &node.body, &node.orelse]),
            Expr::Dict(node) => {
                let message = "Dict doesn't have the same number of keys as values";
                self.require(node.keys.len() == node.values.len(), expr, message);
                self.loads(node.keys.iter().flatten());
                self.loads(&*node.values);
            }
            Expr::Set(node) => self.loads(&*node.elts),
            Expr::ListComp(node) => self.comprehension((&**node).into()),
            Expr::SetComp(node) => self.comprehension((&**node).into()),
            Expr::GeneratorExp(node) => self.comprehension((&**node).into()),
            Expr::DictComp(node) => {
                self.version_of(expr);
                self.comprehension((&**node).into());
            }
            Expr::Await(node) => self.load(&node.value),
            Expr::Yield(node) => self.loads(&node.value),
            Expr::YieldFrom(node) => self.load(&node.value),
            Expr::Compare(node) => {
                let count = node.comparators.len();
                self.require(count > 0, expr, "Compare with no comparators");
                let message = "Compare has a different number of comparators and operands";
                self.require(count == 0 || count == node.ops.len(), expr, message);
                self.loads(&*node.comparators);
                self.load(&node.left);
            }
            Expr::Call(node) => self.call(node),
            Expr::FormattedValue(node) => {
                self.loads([&node.value].into_iter().chain(&node.format_spec))
            }
            Expr::Interpolation(node) => {
                self.loads([&node.value].into_iter().chain(&node.format_spec));
                self.constant(expr, node.str);
            }
            Expr::JoinedStr(node) => self.loads(&*node.values),
            Expr::TemplateStr(node) => self.loads(&*node.values),
            Expr::Constant(node) => self.constant(expr, node.value),
            Expr::Attribute(node) => self.load(&node.value),
            Expr::Subscript(node) => self.loads([&node.slice, &node.value]),
            Expr::Starred(node) => self.expression(&node.value, context),
            Expr::Name(_) => {}
            Expr::List(node) => self.expressions(node.elts, context),
            Expr::Tuple(node) => self.expressions(node.elts, context),
            Expr::Slice(node) => {
                self.loads([&node.lower, &node.upper, &node.step].into_iter().flatten())
            }
        }
    }

    #[inline(always)]
    fn call(&mut self, node: &ExprCall<'_>) {
        self.load(&node.func);
        self.loads(&*node.args);
        self.keywords(node.keywords);
    }

    pub(super) fn expressions(&mut self, exprs: &[Expr<'_>], context: ExprContext) {
        exprs.iter().for_each(|expr| self.expression(expr, context));
    }

    /// Every `Constant` has a valid type, which leaves only its depth.
    #[inline]
    fn constant(&mut self, expr: &Expr<'_>, value: Constant<'_>) {
        if let Constant::Tuple(items) | Constant::FrozenSet(items) = value {
            self.descend(expr, |this| {
                items.iter().for_each(|&item| stack::guard(|| this.constant(expr, item)))
            });
        }
    }

    fn comprehension(&mut self, view: Comprehension<'_, '_>) {
        self.require(!view.generators.is_empty(), view.node, "comprehension with no generators");
        for generator in view.generators {
            self.expression(&generator.target, ExprContext::Store);
            self.load(&generator.iter);
            self.loads(&*generator.ifs);
        }
        self.load(view.element);
        self.loads(view.value);
    }

    #[inline]
    pub(super) fn keywords(&mut self, keywords: &[Keyword<'_>]) {
        for keyword in keywords {
            self.any_position(keyword.span);
            self.load(&keyword.value);
        }
    }

    pub(super) fn arguments(&mut self, node: &Arguments<'_>) {
        self.parameters(node.posonlyargs);
        self.parameters(node.args);
        self.starred_parameter(node.vararg.as_deref());
        self.parameters(node.kwonlyargs);
        self.starred_parameter(node.kwarg.as_deref());
        let has_room = node.defaults.len() <= node.posonlyargs.len() + node.args.len();
        self.require(has_room, node, "more positional defaults than args on arguments");
        let message = "length of kwonlyargs is not the same as kw_defaults on arguments";
        self.require(node.kw_defaults.len() == node.kwonlyargs.len(), node, message);
        self.loads(&*node.defaults);
        self.loads(node.kw_defaults.iter().flatten());
    }

    fn parameters(&mut self, parameters: &[Arg<'_>]) {
        for parameter in parameters {
            self.position(parameter, parameter.span);
            self.loads(&parameter.annotation);
        }
    }

    fn starred_parameter(&mut self, parameter: Option<&Arg<'_>>) {
        if let Some(parameter) = parameter {
            self.any_position(parameter.span);
            self.loads(&parameter.annotation);
        }
    }
}
