//! Where the items of unfinished lists wait, so that each list takes its exact size in the arena.

use pyast::{Alias, Arena, Arg, Expr, Keyword, Stmt};

/// The items of all the open lists of one type, innermost last.
pub(super) struct Stack<T>(Vec<T>);

impl<T> Default for Stack<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Stack<T> {
    /// Room for the lists of a typical file, so that a stack rarely grows twice.
    const FIRST_CAPACITY: usize = 1000 / size_of::<T>();

    /// Opens a list.
    #[inline(always)]
    pub(super) fn mark(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub(super) fn push(&mut self, item: T) {
        if self.0.len() == self.0.capacity() {
            return self.grow_and_push(item);
        }
        self.0.push(item);
    }

    #[cold]
    #[inline(never)]
    fn grow_and_push(&mut self, item: T) {
        self.0.reserve(Self::FIRST_CAPACITY);
        self.0.push(item);
    }

    /// Moves the items since `mark` to the arena.
    #[inline(always)]
    pub(super) fn finish<'a>(&mut self, mark: usize, arena: &'a Arena) -> &'a mut [T] {
        if self.0.len() <= mark { &mut [] } else { self.move_out(mark, arena) }
    }

    #[inline(never)]
    fn move_out<'a>(&mut self, mark: usize, arena: &'a Arena) -> &'a mut [T] {
        arena.list(self.0.drain(mark..))
    }
}

/// The stacks of the lists that are common. The others are plain vectors.
#[derive(Default)]
pub(super) struct Scratch<'a> {
    pub(super) statements: Stack<Stmt<'a>>,
    pub(super) expressions: Stack<Expr<'a>>,
    pub(super) optional_expressions: Stack<Option<Expr<'a>>>,
    pub(super) keywords: Stack<Keyword<'a>>,
    pub(super) parameters: Stack<Arg<'a>>,
    pub(super) aliases: Stack<Alias<'a>>,
}

impl Scratch<'_> {
    /// The heights of the stacks that an expression can push on.
    pub(super) fn marks(&self) -> [usize; 4] {
        let Self { expressions, optional_expressions, keywords, parameters, .. } = self;
        [expressions.mark(), optional_expressions.mark(), keywords.mark(), parameters.mark()]
    }

    pub(super) fn truncate(&mut self, [expressions, optional, keywords, parameters]: [usize; 4]) {
        self.expressions.0.truncate(expressions);
        self.optional_expressions.0.truncate(optional);
        self.keywords.0.truncate(keywords);
        self.parameters.0.truncate(parameters);
    }
}

/// A list of one item.
#[inline(always)]
pub(super) fn single<T>(arena: &Arena, item: T) -> &mut [T] {
    std::slice::from_mut(arena.alloc(item))
}

/// A list that nearly always has one item, and then needs no vector.
#[inline(always)]
pub(super) fn first_and_rest<T>(arena: &Arena, first: T, mut rest: Vec<T>) -> &mut [T] {
    if rest.is_empty() {
        return single(arena, first);
    }
    rest.insert(0, first);
    arena.list(rest)
}
