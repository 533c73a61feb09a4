//! Visiting the blocks that edges lead to.

use std::hint::select_unpredictable;
use std::mem;

use super::{BlockId, Graph};

/// Hands out each block that is discovered, once.
///
/// Nearly all edges lead forward, so it sweeps through the blocks and lists only those that are
/// discovered behind it.
#[derive(Clone, Debug, Default)]
pub(super) struct Traversal {
    /// The index of the last block that the sweep has passed.
    passed: usize,
    behind: Vec<BlockId>,
}

impl Graph {
    /// Starts a traversal at the entry. A block's mark then says whether it has been discovered.
    #[inline]
    pub(super) fn start_traversal(&mut self) {
        self.clear_marks();
        self.scratch.traversal.behind.clear();
        self.scratch.traversal.passed = 0;
        self.blocks[BlockId::ENTRY].seen = true;
    }

    #[inline]
    pub(super) fn clear_marks(&mut self) {
        self.blocks.0.iter_mut().for_each(|block| block.seen = false);
        self.blocks.end_of(None).seen = true;
    }

    /// Discovers the block that an edge leads to, and tells whether that is news.
    #[inline(always)]
    pub(super) fn discover(&mut self, edge: Option<BlockId>) -> bool {
        let is_new = !mem::replace(&mut self.blocks.end_of(edge).seen, true);
        let traversal = &mut self.scratch.traversal;
        if select_unpredictable(is_new, edge.map_or(0, BlockId::index), usize::MAX)
            <= traversal.passed
        {
            traversal.behind.extend(edge);
        }
        is_new
    }

    #[inline(always)]
    pub(super) fn discover_successors(&mut self, block: BlockId) {
        for edge in self.blocks[block].edges() {
            self.discover(edge);
        }
    }

    #[inline(always)]
    pub(super) fn next_discovered(&mut self) -> Option<BlockId> {
        let traversal = &mut self.scratch.traversal;
        while let Some(block) = self.blocks.0.get(traversal.passed + 1) {
            traversal.passed += 1;
            if block.seen {
                return Some(BlockId::new(traversal.passed as u32));
            }
        }
        traversal.behind.pop()
    }
}
