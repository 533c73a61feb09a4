//! Collects the variables that a tree reads.

use pyast::visit::Visitor;
use pyast::{Arena, Builder, ExprContext, ExprName, Operator};

struct Reads<'a>(Vec<&'a str>);

impl<'a> Visitor<'_, 'a> for Reads<'a> {
    fn visit_expr_name(&mut self, name: &ExprName<'a>) {
        if name.ctx.is_load() {
            self.0.push(name.id);
        }
    }
}

fn main() {
    let arena = Arena::new();
    let b = Builder::new(&arena);
    // x = a + b
    let sum = b.bin_op(b.name("a"), Operator::Add, b.name("b"));
    let assign = b.assign(sum).targets([b.name("x").ctx(ExprContext::Store)]).finish();

    let mut reads = Reads(Vec::new());
    reads.visit_stmt(&assign);
    assert_eq!(reads.0, ["a", "b"]);
    println!("{:?}", reads.0);
}
