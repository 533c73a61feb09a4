//! Adds up integer constants.

use pyast::transform::{self, Edit, EditError, Edited, Transformer};
use pyast::{Arena, Builder, Constant, Expr, ExprBinOp, Operator};

struct AddConstants<'a>(&'a Arena);

impl<'a> Transformer<'a> for AddConstants<'a> {
    fn arena(&self) -> &'a Arena {
        self.0
    }
    fn transform_expr_bin_op(&mut self, node: &mut ExprBinOp<'a>) -> Edited<'a, Expr<'a>> {
        transform::walk_expr_bin_op(self, node)?;
        let sum = int(&node.left).zip(int(&node.right)).and_then(|(a, b)| a.checked_add(b));
        let Some(sum) = sum.filter(|_| node.op.is_add()) else { return Ok(Edit::Keep) };
        Ok(Edit::Replace(Builder::new(self.0).constant(sum).span(node.span).finish()))
    }
}

fn int(expr: &Expr<'_>) -> Option<i64> {
    if let Constant::Int(value) = expr.as_constant()?.value { value.as_i64() } else { None }
}

fn main() -> Result<(), EditError> {
    let arena = Arena::new();
    let b = Builder::new(&arena);
    // 1 + 2 + 3
    let left = b.bin_op(b.constant(1), Operator::Add, b.constant(2));
    let mut sum = b.bin_op(left, Operator::Add, b.constant(3)).finish();

    transform::apply(&mut AddConstants(&arena), &mut sum)?;
    assert_eq!(sum, b.constant(6).finish());
    println!("{sum:?}");
    Ok(())
}
