//! The blocks that statements are in, and the jumps out of them.

use pyast::{Span, Stmt, StmtReturn};

use super::Checker;

/// The most blocks that one code object may nest.
const MAX_BLOCKS: usize = 21;

/// The place that CPython gives to code that stands for no source.
pub(super) const NOWHERE: Span = Span::new(-1, -1, -1, -1);

/// A construct that a jump out of must undo.
#[derive(Clone, Copy)]
pub(super) enum Block<'t, 'a> {
    Loop,
    /// The body of a `finally` clause.
    Finally,
    /// An `except*` clause, which nothing may jump out of.
    ExceptStar,
    /// Code runs on the way out, after which CPython no longer knows the place of the jump.
    Cleanup,
    /// The body of a `try` with this `finally` clause, which is not yet checked.
    Guarded(&'t [Stmt<'a>]),
    Other,
}

impl<'t, 'a> Checker<'_, 't, 'a> {
    pub(super) fn push_block(&mut self, block: Block<'t, 'a>, span: Span) {
        if self.unit.blocks.len() == MAX_BLOCKS {
            self.error(span, "too many statically nested blocks");
        }
        self.unit.blocks.push(block);
    }

    pub(super) fn in_block(
        &mut self,
        block: Block<'t, 'a>,
        span: Span,
        check: impl FnOnce(&mut Self),
    ) {
        let depth = self.unit.blocks.len();
        self.push_block(block, span);
        check(self);
        self.unit.blocks.truncate(depth);
    }

    pub(super) fn leave_loop(&mut self, keyword: &str, span: Span, outside_loop: &str) {
        self.warn_of_finally(keyword, span);
        if !self.leave_blocks(span, true) {
            self.error(span, format_args!("'{keyword}' {outside_loop}"));
        }
    }

    pub(super) fn leave_function(&mut self, statement: &StmtReturn<'a>) {
        let (scope, span) = (self.scope(), statement.span);
        self.warn_of_finally("return", span);
        if !scope.kind.is_function_like() {
            return self.error(span, "'return' outside function");
        }
        if statement.value.is_some() && scope.is_coroutine && scope.is_generator {
            self.error(span, "'return' with value in async generator");
        }
        let constant = statement.value.as_ref().and_then(|value| value.as_constant());
        let place =
            constant.map(|constant| constant.span).filter(|value| value.lineno == span.lineno);
        self.leave_blocks(place.unwrap_or(span), false);
    }

    /// Tells whether the jump comes to its end, at a loop or an error, within the code object.
    fn leave_blocks(&mut self, mut span: Span, stops_at_loop: bool) -> bool {
        // Only an invalid program has more blocks, and each jump must not cost it their number.
        for depth in (0..self.unit.blocks.len()).rev().take(MAX_BLOCKS) {
            self.finally_clause(depth);
            match self.unit.blocks[depth] {
                Block::Loop if stops_at_loop => return true,
                Block::Cleanup => span = NOWHERE,
                Block::ExceptStar => {
                    self.error(
                        span,
                        "'break', 'continue' and 'return' cannot appear in an except* block",
                    );
                    return true;
                }
                _ => {}
            }
        }
        self.unit.blocks.len() > MAX_BLOCKS
    }

    /// Checks the `finally` clause of the block at `depth` where it is first compiled: at the first
    /// way out of the block.
    pub(super) fn finally_clause(&mut self, depth: usize) {
        if let Some(&Block::Guarded(body)) = self.unit.blocks.get(depth) {
            let mut inner = self.unit.blocks.split_off(depth);
            inner[0] = Block::Cleanup;
            self.unit.blocks.push(Block::Finally);
            self.statements(body);
            self.unit.blocks.splice(depth.., inner);
        }
    }

    fn warn_of_finally(&mut self, keyword: &str, span: Span) {
        let mut blocks = self.unit.blocks.iter().rev().take(MAX_BLOCKS);
        if let Some(Block::Finally) =
            blocks.find(|block| matches!(block, Block::Loop | Block::Finally))
        {
            self.warn(span, format_args!("'{keyword}' in a 'finally' block"));
        }
    }
}
