//! A transformer that changes nothing. Each side counts the expressions, so that it must descend.

use std::cell::Cell;

use anyhow::Result;
use pyast::transform::{self, Edited, Transformer};
use pyast::{Arena, Expr};
use ruff_python_ast::visitor::transformer::{self as ruff, Transformer as _};

use crate::{Bench, Benchmark};

inventory::submit!(Benchmark {
    name: "transform",
    about: "Run a transformer that changes nothing",
    run
});

fn run(bench: &Bench) -> Result<()> {
    let arena = Arena::new();
    let (mut trees, mut ruff_trees) = (bench.trees(&arena)?, bench.ruff_trees()?);
    let ours = || {
        let mut counter = Counter { arena: &arena, count: 0 };
        trees
            .iter_mut()
            .try_for_each(|tree| transform::apply(&mut counter, tree))
            .map(|()| counter.count)
    };
    let theirs = || {
        let counter = RuffCounter(Cell::new(0));
        ruff_trees.iter_mut().for_each(|tree| counter.visit_body(&mut tree.body));
        counter.0
    };
    bench.beside("transform", "ruff_python_ast 0.0.10 Transformer", ours, theirs)
}

struct Counter<'a> {
    arena: &'a Arena,
    count: usize,
}

impl<'a> Transformer<'a> for Counter<'a> {
    fn arena(&self) -> &'a Arena {
        self.arena
    }

    fn transform_expr(&mut self, node: &mut Expr<'a>) -> Edited<'a, Expr<'a>> {
        self.count += 1;
        transform::walk_expr(self, node)
    }
}

struct RuffCounter(Cell<usize>);

impl ruff::Transformer for RuffCounter {
    fn visit_expr(&self, node: &mut ruff_python_ast::Expr) {
        self.0.update(|count| count + 1);
        ruff::walk_expr(self, node);
    }
}
