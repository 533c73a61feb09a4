//! Which rules see which nodes.

use pyast::transform::{self, Edit, Edited, Transformer};
use pyast::{
    Arena, Arg, Cmpop, Comprehension, Expr, Mod, ModModule, Operator, Pattern, PatternMatchMapping,
    PatternMatchValue, Stmt, StmtAnnAssign, StmtAsyncFunctionDef, StmtClassDef, StmtFor,
    StmtFunctionDef,
};

use super::{Folder, Rule};

impl<'a> Folder<'a> {
    #[inline(never)]
    fn fold_expression(&mut self, expr: &mut Expr<'a>) -> Edited<'a, Expr<'a>> {
        if let Expr::BinOp(sum) = expr
            && sum.op == Operator::Add
            && sum.left.is_bin_op()
            && self.is_on(Rule::Arithmetic)
        {
            self.fold_sum(expr);
            return Ok(Edit::Keep);
        }
        transform::walk_expr(self, expr)?;
        match expr {
            Expr::UnaryOp(_) => {
                self.fold_constant(expr);
                self.invert_negated_comparison(expr);
            }
            Expr::BinOp(node) if node.left.is_constant() => {
                self.fold_constant(expr);
                self.convert_percent_format(expr);
            }
            Expr::Tuple(_) | Expr::Subscript(_) | Expr::Name(_) => self.fold_constant(expr),
            Expr::Compare(node) => {
                if let ([.., Cmpop::In | Cmpop::NotIn], [.., last]) =
                    (&node.ops[..], &mut node.comparators[..])
                {
                    self.freeze_iterable(last);
                }
            }
            _ => {}
        }
        Ok(Edit::Keep)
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
            self.fold_documented(&mut node.body);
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

    transform_function!(transform_stmt_function_def, StmtFunctionDef);
    transform_function!(transform_stmt_async_function_def, StmtAsyncFunctionDef);

    fn transform_stmt_class_def(&mut self, node: &mut StmtClassDef<'a>) -> Edited<'a, Stmt<'a>> {
        self.visit(&mut node.decorator_list);
        self.visit(&mut node.type_params);
        self.visit(&mut node.bases);
        self.visit(&mut node.keywords);
        self.fold_documented(&mut node.body);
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

    fn transform_stmt_for(&mut self, node: &mut StmtFor<'a>) -> Edited<'a, Stmt<'a>> {
        transform::walk_stmt_for(self, node)?;
        self.freeze_iterable(&mut node.iter);
        Ok(Edit::Keep)
    }

    fn transform_comprehension(
        &mut self,
        node: &mut Comprehension<'a>,
    ) -> Edited<'a, Comprehension<'a>> {
        transform::walk_comprehension(self, node)?;
        self.freeze_iterable(&mut node.iter);
        Ok(Edit::Keep)
    }

    /// Half of all expressions are names and constants, which this passes without a call.
    #[inline(always)]
    fn transform_expr(&mut self, expr: &mut Expr<'a>) -> Edited<'a, Expr<'a>> {
        match expr {
            Expr::Constant(_) => Ok(Edit::Keep),
            Expr::Name(name) if name.id != "__debug__" => Ok(Edit::Keep),
            _ => self.fold_expression(expr),
        }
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
