//! Keeping the tree within `MAX_DEPTH`.
//!
//! Brackets and indentation have small limits of their own, so only chains make a tree deep:
//! operators, attributes, calls, lambdas and `elif`s. The parser counts their links, and measures
//! the tree only if there are enough of them for it to be too deep.

use pyast::{MAX_DEPTH, Mod, Node, iter_child_nodes};

use super::{Parse, Parser};
use crate::failure::Reason;

/// More levels than brackets and indentation can add.
const BRACKETED_DEPTH: usize = 5_000;
/// The most levels that one link adds: a lambda, its arguments, and a default's `or`, `and` and `<`.
const LEVELS_PER_LINK: usize = 5;

#[derive(Default)]
pub(super) struct Depth {
    /// No path from the root to a node that has been read has more links than this.
    links: usize,
    /// The links that the parser is recursing through.
    open_links: usize,
}

/// The count of links across a list. A path goes through one item only, so the longest counts.
pub(super) struct Siblings {
    before: usize,
    most: usize,
}

impl Depth {
    #[inline(always)]
    pub(super) fn add_link(&mut self) {
        self.links += 1;
    }

    #[inline(always)]
    pub(super) fn open_list(&self) -> Siblings {
        Siblings { before: self.links, most: self.links }
    }

    #[inline(always)]
    pub(super) fn end_item(&mut self, list: &mut Siblings) {
        list.most = list.most.max(std::mem::replace(&mut self.links, list.before));
    }

    #[inline(always)]
    pub(super) fn close_list(&mut self, list: Siblings) {
        self.links = self.links.max(list.most);
    }
}

impl<'a> Parser<'a> {
    /// Parses the rest of a chain that leans to the right.
    #[inline(always)]
    pub(super) fn chained<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        if self.depth.open_links == MAX_DEPTH {
            return self.fail(Reason::TooDeep);
        }
        self.depth.add_link();
        self.depth.open_links += 1;
        let outcome = parse(self);
        self.depth.open_links -= 1;
        outcome
    }

    pub(super) fn check_depth(&mut self, tree: &Mod<'a>) -> Parse<()> {
        if self.depth.links < (MAX_DEPTH - BRACKETED_DEPTH) / LEVELS_PER_LINK {
            return Ok(());
        }
        let mut path = vec![iter_child_nodes(tree.as_node())];
        while let Some(children) = path.last_mut() {
            match children.next() {
                None => drop(path.pop()),
                Some(_) if path.len() == MAX_DEPTH => return self.fail(Reason::TooDeep),
                Some(child) => path.push(iter_child_nodes(child)),
            }
        }
        Ok(())
    }
}
