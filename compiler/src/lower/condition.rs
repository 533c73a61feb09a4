//! Comparisons and Boolean operators, as values and as the tests of jumps.

use pyast::{Cmpop, Expr, ExprBoolOp, ExprCompare, ExprIfExp, Span, stack};
use pyast_optimizer::flow::{Label, NOWHERE};

use super::Lowerer;

/// The low bits of `COMPARE_OP` tell for which orders of its operands it is true.
const UNORDERED: u32 = 1;
const LESS: u32 = 2;
const GREATER: u32 = 4;
const EQUAL: u32 = 8;

impl<'t, 'a> Lowerer<'t, 'a> {
    pub(super) fn compare(&mut self, op: Cmpop, span: Span) {
        let (index, orders) = match op {
            Cmpop::Lt => (0, LESS),
            Cmpop::LtE => (1, LESS | EQUAL),
            Cmpop::Eq => (2, EQUAL),
            Cmpop::NotEq => (3, UNORDERED | LESS | GREATER),
            Cmpop::Gt => (4, GREATER),
            Cmpop::GtE => (5, GREATER | EQUAL),
            Cmpop::Is | Cmpop::IsNot => return emit!(self, span; IsOp(op == Cmpop::IsNot)),
            Cmpop::In | Cmpop::NotIn => return emit!(self, span; ContainsOp(op == Cmpop::NotIn)),
        };
        emit!(self, span; CompareOp(index << 5 | orders));
    }

    /// Lowers each link of a chain. After each but the last, its right operand is under its result,
    /// and `test` jumps away if that is false.
    fn chain(&mut self, node: &'t ExprCompare<'a>, test: impl Fn(&mut Self)) {
        self.expression(&node.left);
        for (index, (&op, right)) in node.ops.iter().zip(&*node.comparators).enumerate() {
            self.expression(right);
            if index + 1 == node.ops.len() {
                return self.compare(op, node.span);
            }
            emit!(self, node.span; Swap(2), Copy(2));
            self.compare(op, node.span);
            test(self);
        }
    }

    pub(super) fn comparison(&mut self, node: &'t ExprCompare<'a>) {
        let [is_false, end] = self.labels();
        self.chain(
            node,
            |this| emit!(this, node.span; Copy(1), ToBool, PopJumpIfFalse -> is_false, PopTop),
        );
        if node.ops.len() > 1 {
            emit!(self, NOWHERE; JumpNoInterrupt -> end);
            self.bind(is_false);
            emit!(self, node.span; Swap(2), PopTop);
            self.bind(end);
        }
    }

    pub(super) fn boolean_operation(&mut self, node: &'t ExprBoolOp<'a>) {
        let [end] = self.labels();
        for (index, value) in node.values.iter().enumerate() {
            match index {
                0 => {}
                _ if node.op.is_and() => emit!(self, node.span; JumpIfFalse -> end, PopTop),
                _ => emit!(self, node.span; JumpIfTrue -> end, PopTop),
            }
            self.expression(value);
        }
        self.bind(end);
    }

    /// Has `lower` lower each branch of a conditional expression.
    pub(super) fn conditional(
        &mut self,
        node: &'t ExprIfExp<'a>,
        lower: impl Fn(&mut Self, &'t Expr<'a>),
    ) {
        let [otherwise, end] = self.labels();
        self.jump_if(false, &node.test, otherwise);
        lower(self, &node.body);
        emit!(self, NOWHERE; JumpNoInterrupt -> end);
        self.bind(otherwise);
        lower(self, &node.orelse);
        self.bind(end);
    }

    /// Jumps to `target` if the truth of `test` is `wanted`.
    pub(super) fn jump_if(&mut self, wanted: bool, test: &'t Expr<'a>, target: Label) {
        if !stack::has_room() {
            return stack::make_room(|| self.jump_if(wanted, test, target));
        }
        match test {
            Expr::UnaryOp(node) if node.op.is_not() => self.jump_if(!wanted, &node.operand, target),
            Expr::BoolOp(node) if let [first @ .., last] = &*node.values => {
                let ([end], deciding) = (self.labels(), node.op.is_or());
                let decided = if deciding == wanted { target } else { end };
                first.iter().for_each(|value| self.jump_if(deciding, value, decided));
                self.jump_if(wanted, last, target);
                self.bind(end);
            }
            Expr::IfExp(node) => {
                self.conditional(node, |this, branch| this.jump_if(wanted, branch, target))
            }
            Expr::Compare(node) if node.ops.len() > 1 => {
                let [is_false, end] = self.labels();
                self.chain(node, |this| this.pop_jump_if(false, is_false, node.span));
                self.pop_jump_if(wanted, target, node.span);
                emit!(self, NOWHERE; JumpNoInterrupt -> end);
                self.bind(is_false);
                emit!(self, node.span; PopTop);
                if !wanted {
                    emit!(self, NOWHERE; JumpNoInterrupt -> target);
                }
                self.bind(end);
            }
            _ => {
                self.expression(test);
                self.pop_jump_if(wanted, target, test.span());
            }
        }
    }

    pub(super) fn pop_jump_if(&mut self, wanted: bool, target: Label, span: Span) {
        if wanted {
            emit!(self, span; ToBool, PopJumpIfTrue -> target);
        } else {
            emit!(self, span; ToBool, PopJumpIfFalse -> target);
        }
    }
}
