//! From a sequence of instructions and labels to a graph.

use pyast::Span;

use super::class::Class;
use super::connect::connect;
use super::graph::{Block, Known};
use super::passes::simplify_pair;
use super::{BlockId, Const, Error, Graph, Instruction, Opcode, Pool};

/// A place in the code, which can be jumped to before or after it is [bound](Builder::bind).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(u32);

/// Collects instructions in order, and splits them into basic blocks.
#[derive(Debug)]
pub struct Builder {
    graph: Graph,
    /// Where the block that is being filled starts.
    start: usize,
    /// What that block holds so far.
    holds: Class,
    /// Whether a label stands for its start.
    is_labelled: bool,
    is_eager: bool,
}

impl Default for Builder {
    fn default() -> Self {
        Self::new()
    }
}

impl Builder {
    /// Makes a builder that holds no instructions.
    pub fn new() -> Self {
        let (graph, holds) = (Graph::empty(), Class::NONE);
        let mut builder = Self { graph, start: 0, holds, is_labelled: false, is_eager: false };
        builder.clear();
        builder
    }

    fn clear(&mut self) {
        let graph = &mut self.graph;
        graph.code.clear();
        graph.blocks.0.clear();
        graph.blocks.0.push(Block::default());
        graph.scratch.labels.clear();
        (graph.holds, graph.known) = (Class::NONE, Known::default());
        (self.start, self.holds, self.is_labelled) = (0, Class::NONE, false);
    }

    /// Chooses whether to make the commonest rewrites while instructions are added.
    ///
    /// That is quicker than leaving them to the passes, and the optimized code is the same.
    pub fn set_eager(&mut self, is_eager: bool) {
        self.is_eager = is_eager;
    }

    /// The instructions so far, with a spare `NOP` after each that ends a block.
    pub fn instructions(&self) -> &[Instruction] {
        &self.graph.code
    }

    /// Whether an instruction that is added now could run: the one before runs into it, or a label
    /// stands for it.
    pub fn is_open(&self) -> bool {
        self.is_labelled
            || self.graph.code.len() > self.start
            || self.graph.blocks.0.last().is_none_or(|last| !last.is_closed)
    }

    /// Makes a label that is not yet bound.
    #[inline]
    pub fn label(&mut self) -> Label {
        let labels = &mut self.graph.scratch.labels;
        labels.push(None);
        Label(labels.len() as u32 - 1)
    }

    /// Makes a label stand for the next instruction.
    pub fn bind(&mut self, label: Label) {
        if self.graph.code.len() > self.start {
            self.end_block(Opcode::Nop);
        }
        self.is_labelled = true;
        let block = BlockId::new(self.graph.blocks.0.len() as u32);
        if let Some(place) = self.graph.scratch.labels.get_mut(label.0 as usize) {
            *place = Some(block);
        }
    }

    /// Adds an instruction. For one that has a target, see [`Builder::jump`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn emit(&mut self, opcode: Opcode, arg: u32, span: Span) {
        let mut new = Instruction::new(opcode, arg, span);
        if opcode.ends_pairs() {
            self.pair_with_last(&mut new);
        }
        self.graph.code.push(new);
        self.holds |= opcode.class();
        if opcode == Opcode::LoadConst {
            let loaded = &mut self.graph.known.loaded_constants;
            *loaded += u32::from(arg.wrapping_sub(1) == *loaded);
        }
        if span.lineno < 0 {
            self.locate_last();
        }
        if opcode.is(Class::JUMP | Class::EXIT) {
            self.end_block(opcode);
        }
    }

    /// Adds the load of a constant, which goes in `pool` if it has to.
    #[inline]
    pub fn load<'a>(&mut self, pool: &mut Pool<'a>, constant: Const<'a>, span: Span) {
        match constant.as_small_int() {
            // A pool's first constant stays even if it is not used.
            Some(value) if self.is_eager && !pool.constants().is_empty() => {
                self.emit(Opcode::LoadSmallInt, value, span);
            }
            _ => self.emit(Opcode::LoadConst, pool.add(constant), span),
        }
    }

    /// Adds a jump, or an instruction that sets up a handler.
    #[inline]
    pub fn jump(&mut self, opcode: Opcode, target: Label, span: Span) {
        self.emit(opcode, target.0, span);
    }

    /// Returns the graph.
    ///
    /// # Errors
    ///
    /// If a label that is used has no instruction after it, or the code can run past its end.
    pub fn finish(mut self) -> Result<Graph, Error> {
        self.connect(&[])?;
        Ok(self.graph)
    }

    /// Lends the graph to `use_graph`, and then starts afresh with its memory.
    ///
    /// `prologue` is what is only known once the rest is there. It goes after the very first
    /// instruction, and must neither have a target nor leave the code.
    ///
    /// # Errors
    ///
    /// Those of [`Builder::finish`] and of `use_graph`, and [`Error::UnboundLabel`] for a wrong
    /// prologue.
    pub fn finish_with<T>(
        &mut self,
        prologue: &[Instruction],
        use_graph: impl FnOnce(&mut Graph) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let result = self.connect(prologue).and_then(|()| use_graph(&mut self.graph));
        self.clear();
        result
    }

    fn connect(&mut self, prologue: &[Instruction]) -> Result<(), Error> {
        let is_whole = self.graph.code.len() == self.start;
        let last = self.graph.blocks.0.last_mut().filter(|last| is_whole && last.is_closed);
        last.ok_or(Error::FallsOffTheEnd)?.next = None;
        connect(&mut self.graph, prologue)
    }

    /// Notes what a new instruction and the one before it are together, or simplifies them at once.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pair_with_last(&mut self, new: &mut Instruction) {
        // The pair may have a label between them, which counts for nothing if it is never used.
        let is_eager = self.is_eager & (self.graph.code.len() > self.start);
        let Some(last) = self.graph.code.last_mut() else { return };
        // The other rules must wait, since a fold may need their pair as it is.
        let is_routine = matches!(
            (new.opcode, last.opcode),
            (Opcode::PushNull, Opcode::LoadGlobal) | (Opcode::ToBool, Opcode::CompareOp)
        );
        let added = if is_routine && is_eager { simplify_pair(last, new) } else { None };
        self.holds |= added.unwrap_or_else(|| Class::of_pair(last, new));
    }

    /// Looks after an instruction that has no line.
    #[inline(never)]
    fn locate_last(&mut self) {
        if let [.., before, last] = &mut self.graph.code[self.start..]
            && self.is_eager
            && last.is_unlocated()
            && before.line() >= 0
        {
            last.span = before.span;
        } else {
            self.holds |= Class::UNLOCATED;
        }
    }

    #[inline(never)]
    fn end_block(&mut self, last: Opcode) {
        let Graph { code, blocks, holds, .. } = &mut self.graph;
        let len = (code.len() - self.start) as u32;
        // Most blocks that jump gain an instruction, and with a spare slot they need not move.
        let spare = u32::from(last.is(Class::JUMP | Class::EXIT));
        if spare > 0 {
            code.push(Instruction::BLANK);
        }
        blocks.0.push(Block {
            start: self.start as u32,
            len,
            room: len + spare,
            next: Some(BlockId::new(blocks.0.len() as u32 + 1)),
            is_closed: !last.falls_through(),
            holds: self.holds,
            ..Block::default()
        });
        *holds |= self.holds;
        (self.start, self.holds, self.is_labelled) = (code.len(), Class::NONE, false);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flow::NOWHERE;
    use crate::flow::passes::testing::{error_of, rewrites};

    #[test]
    fn splits_after_jumps_and_at_used_labels_only() {
        let count = |graph: &mut Graph| assert_eq!(graph.blocks().count(), 3);
        rewrites(
            count,
            "NOP; unused: POP_JUMP_IF_TRUE a; NOP; a: also: NOP; spare: RETURN_VALUE",
            "NOP; POP_JUMP_IF_TRUE a; NOP; a: NOP; RETURN_VALUE",
        );
    }

    #[test]
    fn refuses_loose_ends() {
        assert_eq!(error_of("JUMP nowhere"), Some(Error::UnboundLabel));
        assert_eq!(error_of("JUMP end; end:"), Some(Error::UnboundLabel));
        assert_eq!(error_of("NOP"), Some(Error::FallsOffTheEnd));
        assert_eq!(error_of("a: POP_JUMP_IF_TRUE a"), Some(Error::FallsOffTheEnd));
        assert_eq!(Builder::new().finish().err(), Some(Error::FallsOffTheEnd));
    }

    #[test]
    fn a_prologue_follows_the_first_instruction() {
        let mut builder = Builder::new();
        builder.emit(Opcode::Resume, 0, NOWHERE);
        builder.emit(Opcode::ReturnValue, 0, NOWHERE);
        let prologue = [Instruction::new(Opcode::PushNull, 0, NOWHERE)];
        let opcodes =
            |graph: &mut Graph| Ok(graph.all_instructions().map(|it| it.opcode).collect());
        let opcodes: Vec<_> = builder.finish_with(&prologue, opcodes).unwrap();
        assert_eq!(opcodes, [Opcode::Resume, Opcode::PushNull, Opcode::ReturnValue]);
    }
}
