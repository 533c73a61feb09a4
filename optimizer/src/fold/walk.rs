//! Which rules see which nodes.

use pyast::transform::{self, Edit, Edited, Transformer};
use pyast::visit::Visitor;
use pyast::{
    Arena, Arg, Cmpop, Comprehension, Constant, Expr, ExprBinOp, ExprCall, ExprCompare,
    ExprDictComp, ExprFormattedValue, ExprGeneratorExp, ExprInterpolation, ExprLambda,
    ExprListComp, ExprSet, ExprSetComp, ExprSubscript, Mod, ModInteractive, ModModule, Node,
    Operator, Pattern, PatternMatchMapping, PatternMatchValue, Stmt, StmtAnnAssign, StmtAssert,
    StmtAsyncFunctionDef, StmtClassDef, StmtFor, StmtFunctionDef, StmtTypeAlias, TypeParam,
};

use super::place::{Place, is_debug};
use super::scopes::ScopeKind;
use super::{Folder, Rule, Rules, constant_of};

impl<'a> Folder<'a> {
    /// Half of all expressions are names and constants, which this passes without a call.
    #[inline(always)]
    pub(super) fn fold_at(&mut self, expr: &mut Expr<'a>, place: Place) {
        match expr {
            Expr::Constant(_) => {}
            Expr::Name(_) if !is_debug(expr) => {}
            _ => self.fold_expression(expr, place),
        }
    }

    #[inline(never)]
    fn fold_expression(&mut self, expr: &mut Expr<'a>, place: Place) {
        let place = if self.like_cpython { Place::Plain } else { place };
        if let Expr::BinOp(sum) = expr
            && sum.op == Operator::Add
            && sum.left.is_bin_op()
            && self.is_on(Rule::Arithmetic)
        {
            return self.fold_sum(expr, place);
        }
        // Beside `is`, a tuple would warn if its items became constants.
        if place != Place::Identity || !expr.is_tuple() {
            let _ = transform::walk_expr(self, expr);
        }
        match expr {
            Expr::UnaryOp(_) => {
                self.fold_constant(expr, place);
                self.invert_negated_comparison(expr);
            }
            Expr::BinOp(node) if node.left.is_constant() => {
                self.convert_percent_format(expr, place);
                self.fold_constant(expr, place);
            }
            // A tuple is a literal before it is folded too.
            Expr::Tuple(_) => self.fold_constant(expr, Place::Plain),
            Expr::Subscript(_) | Expr::Name(_) | Expr::Compare(_) => {
                self.fold_constant(expr, place)
            }
            Expr::BoolOp(_) => self.fold_boolean(expr, place),
            Expr::IfExp(_) => self.fold_conditional(expr, place),
            Expr::JoinedStr(_) => self.fold_f_string(expr, place),
            _ => {}
        }
    }

    fn fold_annotation(&mut self, annotation: Option<&mut Expr<'a>>) {
        if let Some(annotation) = annotation.filter(|_| !self.keeps_annotations) {
            self.visit(annotation);
        }
    }

    fn fold_in_pattern(&mut self, expr: &mut Expr<'a>) {
        if self.is_on(Rule::PatternNumber) {
            self.fold_pattern_number(expr);
        }
    }
}

/// The method for `def`, and for `async def`, whose node has the same fields.
macro_rules! transform_function {
    ($method:ident, $node:ident) => {
        fn $method(&mut self, node: &mut $node<'a>) -> Edited<'a, Stmt<'a>> {
            self.visit(&mut node.decorator_list);
            self.visit(&mut node.type_params);
            self.visit(&mut node.args);
            self.fold_annotation(node.returns.as_mut());
            self.in_scope(
                ScopeKind::Function,
                node,
                |node, names| {
                    names.parameters(&node.args);
                    names.block(node.body);
                },
                |this, node| this.fold_documented(&mut node.body),
            );
            Ok(Edit::Keep)
        }
    };
}

/// The method for a kind of comprehension.
macro_rules! transform_comprehension {
    ($method:ident, $walk:ident, $node:ident, $kind:ident) => {
        fn $method(&mut self, node: &mut $node<'a>) -> Edited<'a, Expr<'a>> {
            self.in_scope(
                ScopeKind::$kind,
                node,
                |node, names| names.targets(node.generators),
                |this, node| _ = transform::$walk(this, node),
            );
            Ok(Edit::Keep)
        }
    };
}

impl<'a> Transformer<'a> for Folder<'a> {
    fn arena(&self) -> &'a Arena {
        self.arena
    }

    fn transform_mod_module(&mut self, node: &mut ModModule<'a>) -> Edited<'a, Mod<'a>> {
        self.fold_documented(&mut node.body);
        Ok(Edit::Keep)
    }

    fn transform_mod_interactive(&mut self, node: &mut ModInteractive<'a>) -> Edited<'a, Mod<'a>> {
        self.visit(&mut node.body);
        self.remove_dead_code(&mut node.body, false);
        Ok(Edit::Keep)
    }

    #[inline]
    fn transform_stmt(&mut self, node: &mut Stmt<'a>) -> Edited<'a, Stmt<'a>> {
        match &self.only {
            Some(only) if !only.contains(&node.as_node().id()) => Ok(Edit::Keep),
            _ => transform::walk_stmt(self, node),
        }
    }

    transform_function!(transform_stmt_function_def, StmtFunctionDef);
    transform_function!(transform_stmt_async_function_def, StmtAsyncFunctionDef);

    fn transform_stmt_class_def(&mut self, node: &mut StmtClassDef<'a>) -> Edited<'a, Stmt<'a>> {
        self.visit(&mut node.decorator_list);
        self.visit(&mut node.type_params);
        self.visit(&mut node.bases);
        self.visit(&mut node.keywords);
        self.in_scope(
            ScopeKind::Class,
            &mut node.body,
            |body, names| names.block(body),
            Self::fold_documented,
        );
        Ok(Edit::Keep)
    }

    fn transform_arg(&mut self, node: &mut Arg<'a>) -> Edited<'a, Arg<'a>> {
        self.fold_annotation(node.annotation.as_mut());
        Ok(Edit::Keep)
    }

    fn transform_stmt_ann_assign(&mut self, node: &mut StmtAnnAssign<'a>) -> Edited<'a, Stmt<'a>> {
        self.visit(&mut node.target);
        self.fold_annotation(Some(&mut node.annotation));
        self.visit(&mut node.value);
        Ok(Edit::Keep)
    }

    /// A program can ask for the text of a bound or of an alias, as of an annotation.
    fn transform_type_param(&mut self, node: &mut TypeParam<'a>) -> Edited<'a, TypeParam<'a>> {
        if self.like_cpython { transform::walk_type_param(self, node) } else { Ok(Edit::Keep) }
    }

    fn transform_stmt_type_alias(&mut self, node: &mut StmtTypeAlias<'a>) -> Edited<'a, Stmt<'a>> {
        if self.like_cpython { transform::walk_stmt_type_alias(self, node) } else { Ok(Edit::Keep) }
    }

    fn transform_stmt_assert(&mut self, node: &mut StmtAssert<'a>) -> Edited<'a, Stmt<'a>> {
        self.fold_at(&mut node.test, Place::Assertion);
        self.visit(&mut node.msg);
        Ok(Edit::Keep)
    }

    fn transform_stmt_for(&mut self, node: &mut StmtFor<'a>) -> Edited<'a, Stmt<'a>> {
        self.visit(&mut node.target);
        self.fold_at(&mut node.iter, Place::Iterable);
        self.freeze_iterable(&mut node.iter);
        self.visit(&mut node.body);
        self.visit(&mut node.orelse);
        Ok(Edit::Keep)
    }

    fn transform_comprehension(
        &mut self,
        node: &mut Comprehension<'a>,
    ) -> Edited<'a, Comprehension<'a>> {
        self.visit(&mut node.target);
        self.fold_at(&mut node.iter, Place::Iterable);
        self.freeze_iterable(&mut node.iter);
        self.visit(&mut node.ifs);
        Ok(Edit::Keep)
    }

    #[inline(always)]
    fn transform_expr(&mut self, expr: &mut Expr<'a>) -> Edited<'a, Expr<'a>> {
        self.fold_at(expr, Place::Plain);
        Ok(Edit::Keep)
    }

    transform_comprehension!(transform_expr_list_comp, walk_expr_list_comp, ExprListComp, Inlined);
    transform_comprehension!(transform_expr_set_comp, walk_expr_set_comp, ExprSetComp, Inlined);
    transform_comprehension!(transform_expr_dict_comp, walk_expr_dict_comp, ExprDictComp, Inlined);
    transform_comprehension!(
        transform_expr_generator_exp,
        walk_expr_generator_exp,
        ExprGeneratorExp,
        Generator
    );

    fn transform_expr_lambda(&mut self, node: &mut ExprLambda<'a>) -> Edited<'a, Expr<'a>> {
        self.visit(&mut node.args);
        self.in_scope(
            ScopeKind::Function,
            node,
            |node, names| {
                names.parameters(&node.args);
                names.visit_expr(&node.body);
            },
            |this, node| this.visit(&mut node.body),
        );
        Ok(Edit::Keep)
    }

    #[inline]
    fn transform_expr_call(&mut self, node: &mut ExprCall<'a>) -> Edited<'a, Expr<'a>> {
        self.fold_at(&mut node.func, Place::Callee);
        self.visit(&mut node.args);
        self.visit(&mut node.keywords);
        Ok(Edit::Keep)
    }

    fn transform_expr_subscript(&mut self, node: &mut ExprSubscript<'a>) -> Edited<'a, Expr<'a>> {
        self.fold_at(&mut node.slice, Place::after(&node.value));
        self.fold_at(&mut node.value, Place::before(&node.slice));
        Ok(Edit::Keep)
    }

    fn transform_expr_bin_op(&mut self, node: &mut ExprBinOp<'a>) -> Edited<'a, Expr<'a>> {
        let is_percent = node.op == Operator::Mod;
        let is_format = is_percent && matches!(constant_of(&node.left), Some(Constant::Str(_)));
        self.fold_at(&mut node.right, if is_format { Place::FormatValues } else { Place::Plain });
        let has_values = is_percent && node.right.is_tuple();
        self.fold_at(&mut node.left, if has_values { Place::Format } else { Place::Plain });
        Ok(Edit::Keep)
    }

    fn transform_expr_compare(&mut self, node: &mut ExprCompare<'a>) -> Edited<'a, Expr<'a>> {
        let has_identity = node.ops.iter().any(|op| matches!(op, Cmpop::Is | Cmpop::IsNot));
        let place = if has_identity { Place::Identity } else { Place::Plain };
        self.fold_at(&mut node.left, place);
        node.comparators.iter_mut().for_each(|operand| self.fold_at(operand, place));
        if let ([.., Cmpop::In | Cmpop::NotIn], [.., last]) = (&*node.ops, &mut *node.comparators) {
            self.freeze_iterable(last);
        }
        Ok(Edit::Keep)
    }

    /// CPython builds a set of constants in another way, which can give it another order. So its
    /// items must become constants only where CPython makes them so.
    fn transform_expr_set(&mut self, node: &mut ExprSet<'a>) -> Edited<'a, Expr<'a>> {
        let rules = self.rules;
        let varies = |item: &Expr<'_>| item.is_name() || item.is_call() || item.is_attribute();
        if node.elts.len() > 1 && !node.elts.iter().any(|item| varies(item) && !is_debug(item)) {
            self.rules = rules.intersection(Rules::CPYTHON);
        }
        self.visit(&mut node.elts);
        self.rules = rules;
        Ok(Edit::Keep)
    }

    fn transform_expr_formatted_value(
        &mut self,
        node: &mut ExprFormattedValue<'a>,
    ) -> Edited<'a, Expr<'a>> {
        self.visit(&mut node.value);
        self.fold_format_spec(&mut node.format_spec);
        Ok(Edit::Keep)
    }

    /// The value's text is part of the template, and is what the value is unparsed as.
    fn transform_expr_interpolation(
        &mut self,
        node: &mut ExprInterpolation<'a>,
    ) -> Edited<'a, Expr<'a>> {
        if self.like_cpython {
            self.visit(&mut node.value);
        }
        self.fold_format_spec(&mut node.format_spec);
        Ok(Edit::Keep)
    }

    fn transform_pattern_match_value(
        &mut self,
        node: &mut PatternMatchValue<'a>,
    ) -> Edited<'a, Pattern<'a>> {
        self.fold_in_pattern(&mut node.value);
        Ok(Edit::Keep)
    }

    fn transform_pattern_match_mapping(
        &mut self,
        node: &mut PatternMatchMapping<'a>,
    ) -> Edited<'a, Pattern<'a>> {
        node.keys.iter_mut().for_each(|key| self.fold_in_pattern(key));
        self.visit(&mut node.patterns);
        Ok(Edit::Keep)
    }
}
