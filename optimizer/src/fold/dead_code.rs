//! The rules that remove statements.

use std::mem;

use pyast::value::{self, truth};
use pyast::visit::Visitor;
use pyast::{CloneIn, Expr, Span, Stmt, StmtFor, compare, stack, unparse};

use super::{Folder, Rule, constant_of, one_line};

type Block<'a> = &'a mut [Stmt<'a>];

/// What is left of a block so far.
#[derive(Default)]
struct Live<'a> {
    statements: Vec<Stmt<'a>>,
    /// Whether a statement has left the block for good.
    has_ended: bool,
}

impl<'a> Folder<'a> {
    /// Removes the dead statements of a module, class or function, whose expressions are folded.
    pub(super) fn remove_dead_code(&mut self, body: &mut Block<'a>, has_docstring: bool) {
        if !self.rules.removes_statements() {
            return;
        }
        let (start, span) = (usize::from(has_docstring), body.first().map(Stmt::span));
        let earlier = body.get(start).filter(|it| self.scopes.is_some() && is_like_stand_in(it));
        let earlier = earlier.map(|statement| statement.clone_in(self.arena));
        let (removals, rewrites) =
            (self.removals, self.report.as_ref().map(|it| it.rewrites.len()));
        self.sweep(body);

        if let Some(mut stand_in) = self.stand_in(body) {
            // A stand-in is dead code itself, and making the same one again is no rewrite.
            if let Some(earlier) = earlier.filter(|earlier| compare(earlier, &stand_in, false))
                && self.is_on(Rule::ConstantTest)
                && self.removals > removals
            {
                stand_in = earlier;
                self.removals -= 1;
                if let (Some(report), Some(index)) = (&mut self.report, rewrites) {
                    report.rewrites.remove(index);
                }
            }
            let mut statements: Vec<_> = body.iter_mut().map(|it| it.take(self.arena)).collect();
            statements.insert(start, stand_in);
            *body = self.arena.list(statements);
        }
        self.fill(body, span);
    }

    /// Gives `pass` to a block that has lost its statements, the first of which was at `span`.
    fn fill(&self, block: &mut Block<'a>, span: Option<Span>) {
        if let Some(span) = span.filter(|_| block.is_empty()) {
            *block = self.arena.list([self.build().pass().span(span).finish()]);
        }
    }

    fn sweep_required(&mut self, block: &mut Block<'a>) {
        let span = block.first().map(Stmt::span);
        self.sweep(block);
        self.fill(block, span);
    }

    fn sweep(&mut self, block: &mut Block<'a>) {
        let [leading @ .., _] = &**block else { return };
        let has_dead_code = self.is_on(Rule::Unreachable) && leading.iter().any(is_exit)
            || block.iter().any(|statement| self.rule_for(statement).is_some());
        if has_dead_code {
            let mut live = Live::default();
            self.keep_live(mem::take(block), &mut live);
            *block = self.arena.list(live.statements);
        } else {
            block.iter_mut().for_each(|statement| self.sweep_within(statement));
        }
    }

    /// Goes from the outside in, so that a chain of `elif`s moves its live block only once.
    fn keep_live(&mut self, block: Block<'a>, live: &mut Live<'a>) {
        for statement in block {
            let span = statement.span();
            if live.has_ended && self.discard(span, true, |names| names.visit_stmt(statement)) {
                self.record(Rule::Unreachable, span, || (one_line(&*statement), String::new()));
            } else if let Some(survivors) = self.dissolve(statement) {
                stack::guard(|| self.keep_live(survivors, live));
            } else {
                self.sweep_within(statement);
                live.has_ended |= is_exit(statement) && self.is_on(Rule::Unreachable);
                live.statements.push(statement.take(self.arena));
            }
        }
    }

    /// Sweeps a statement's own blocks. Functions and classes have been swept as scopes.
    fn sweep_within(&mut self, statement: &mut Stmt<'a>) {
        if !stack::has_room() {
            return stack::make_room(|| self.sweep_within(statement));
        }
        let (body, handlers, orelse, finalbody) = match statement {
            // This `else` has had to stay, and each `elif` in it would search the rest again.
            Stmt::If(node)
                if truth_of(&node.test) == Some(true) && self.is_on(Rule::ConstantTest) =>
            {
                (&mut node.body, None, None, None)
            }
            Stmt::If(node) => (&mut node.body, None, Some(&mut node.orelse), None),
            Stmt::While(node) => (&mut node.body, None, Some(&mut node.orelse), None),
            Stmt::For(node) => (&mut node.body, None, Some(&mut node.orelse), None),
            Stmt::AsyncFor(node) => (&mut node.body, None, Some(&mut node.orelse), None),
            Stmt::With(node) => (&mut node.body, None, None, None),
            Stmt::AsyncWith(node) => (&mut node.body, None, None, None),
            Stmt::Try(node) => (
                &mut node.body,
                Some(&mut *node.handlers),
                Some(&mut node.orelse),
                Some(&mut node.finalbody),
            ),
            Stmt::TryStar(node) => (
                &mut node.body,
                Some(&mut *node.handlers),
                Some(&mut node.orelse),
                Some(&mut node.finalbody),
            ),
            Stmt::Match(node) => {
                return node.cases.iter_mut().for_each(|case| self.sweep_required(&mut case.body));
            }
            _ => return,
        };
        self.sweep_required(body);
        handlers.into_iter().flatten().for_each(|handler| self.sweep_required(&mut handler.body));
        orelse.into_iter().for_each(|block| self.sweep(block));
        finalbody.into_iter().for_each(|block| self.sweep_required(block));
    }

    /// The rule that finds a part of this statement dead.
    #[inline]
    fn rule_for(&self, statement: &Stmt<'a>) -> Option<Rule> {
        let rule = match statement {
            Stmt::If(node) if node.test.is_constant() => Rule::ConstantTest,
            Stmt::While(node) if !truth_of(&node.test)? || !node.orelse.is_empty() => {
                Rule::ConstantTest
            }
            Stmt::For(node) if is_empty(&node.iter) => Rule::EmptyLoop,
            Stmt::For(node) if self.is_empty_range(&node.iter) => Rule::EmptyRange,
            Stmt::Assert(_) => Rule::Assert,
            _ => return None,
        };
        self.is_on(rule).then_some(rule)
    }

    /// Removes the dead part of a statement. If its header goes too, this returns what is left.
    fn dissolve(&mut self, statement: &mut Stmt<'a>) -> Option<Block<'a>> {
        let (rule, span) = (self.rule_for(statement)?, statement.span());
        let before = if self.report.is_some() { header(statement) } else { String::new() };
        let survivors = match statement {
            Stmt::If(node) if truth_of(&node.test)? => {
                self.discard_block(span, node.orelse).then_some(&mut node.body)?
            }
            Stmt::If(node) => self.discard_block(span, node.body).then_some(&mut node.orelse)?,
            Stmt::While(node) if truth_of(&node.test)? => {
                self.discard_block(span, node.orelse).then(|| mem::take(&mut node.orelse))?;
                self.record(rule, span, || (format!("{before} else: ..."), before));
                return None;
            }
            Stmt::While(node) => self.discard_block(span, node.body).then_some(&mut node.orelse)?,
            Stmt::For(node) => self.discard_loop(node).then_some(&mut node.orelse)?,
            _ => {
                self.discard(span, false, |names| names.visit_stmt(statement)).then_some(())?;
                &mut Block::default()
            }
        };
        self.record(rule, span, || (before, summary(survivors)));
        Some(mem::take(survivors))
    }

    fn discard_block(&mut self, span: Span, block: &[Stmt<'a>]) -> bool {
        self.discard(span, true, |names| names.block(block))
    }

    fn discard_loop(&mut self, node: &StmtFor<'a>) -> bool {
        self.discard(node.span, true, |names| {
            names.visit_expr(&node.target);
            names.block(node.body);
        })
    }
}

#[inline]
fn is_exit(statement: &Stmt<'_>) -> bool {
    matches!(statement, Stmt::Return(_) | Stmt::Raise(_) | Stmt::Break(_) | Stmt::Continue(_))
}

fn truth_of(test: &Expr<'_>) -> Option<bool> {
    constant_of(test).map(truth)
}

fn is_empty(iterable: &Expr<'_>) -> bool {
    match iterable {
        Expr::Constant(node) => value::length(node.value) == Some(0),
        Expr::Tuple(node) => node.elts.is_empty(),
        Expr::List(node) => node.elts.is_empty(),
        Expr::Dict(node) => node.values.is_empty(),
        _ => false,
    }
}

fn is_like_stand_in(statement: &Stmt<'_>) -> bool {
    statement.as_if().is_some_and(|it| truth_of(&it.test) == Some(false) && it.orelse.is_empty())
}

/// A statement's first line. Unparsing all of each `elif` in a chain would take quadratic time.
fn header(statement: &Stmt<'_>) -> String {
    match statement {
        Stmt::If(node) => format!("if {}: ...", unparse(&node.test)),
        Stmt::While(node) => format!("while {}: ...", unparse(&node.test)),
        _ => one_line(statement),
    }
}

fn summary(block: &[Stmt<'_>]) -> String {
    match block {
        [] => String::new(),
        [only] => header(only),
        [first, ..] => format!("{} ...", header(first).trim_end_matches(" ...")),
    }
}
