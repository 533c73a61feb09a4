//! Visiting every node. Each side counts the statements and expressions.

use anyhow::Result;
use pyast::visit::{self, Visitor};
use pyast::{Arena, Expr, Stmt};
use ruff_python_ast::visitor::{self as ruff, Visitor as _};
use xtask_harness::PYTHON_3_14;

use crate::{Bench, Benchmark};

inventory::submit!(Benchmark { name: "walk", about: "Visit every node", run });

fn run(bench: &Bench) -> Result<()> {
    let arena = Arena::new();
    let (trees, ruff_trees) = (bench.trees(&arena)?, bench.ruff_trees()?);
    let ours = || {
        let mut counter = Counter(0);
        trees.iter().for_each(|tree| counter.visit_mod(tree));
        counter.0
    };
    let theirs = || {
        let mut counter = RuffCounter(0);
        ruff_trees.iter().for_each(|tree| counter.visit_body(&tree.body));
        counter.0
    };
    bench.beside("walk", "ruff_python_ast 0.0.10 Visitor", ours, theirs)?;
    let iterate = || trees.iter().map(|tree| pyast::walk(tree).count()).sum::<usize>();
    bench.beside_python("walk-iterator", "ast.walk", PYTHON_3_14, "trees.walk", iterate)
}

struct Counter(usize);

impl<'t, 'a> Visitor<'t, 'a> for Counter {
    fn visit_stmt(&mut self, node: &'t Stmt<'a>) {
        self.0 += 1;
        visit::walk_stmt(self, node);
    }

    fn visit_expr(&mut self, node: &'t Expr<'a>) {
        self.0 += 1;
        visit::walk_expr(self, node);
    }
}

struct RuffCounter(usize);

impl<'t> ruff::Visitor<'t> for RuffCounter {
    fn visit_stmt(&mut self, node: &'t ruff_python_ast::Stmt) {
        self.0 += 1;
        ruff::walk_stmt(self, node);
    }

    fn visit_expr(&mut self, node: &'t ruff_python_ast::Expr) {
        self.0 += 1;
        ruff::walk_expr(self, node);
    }
}
