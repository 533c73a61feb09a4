//! Borrowed loads of locals.

use crate::flow::opcode::Class;
use crate::flow::{Graph, Instruction, Opcode};

/// A value on the stack that came from a load in the current block.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reference {
    /// The place on the stack, counted from the top at the start of the block.
    place: i64,
    /// The index of the load.
    load: usize,
    local: Option<u32>,
}

/// Loads a local without counting a reference, where the value is used up within the block, is not
/// stored in a local, and its own local is not rebound meanwhile.
///
/// Nothing may change the graph afterwards. As in CPython, code that is reached only through a
/// handler or an empty block is left alone.
pub fn borrow_locals(graph: &mut Graph) {
    if !graph.holds.meets(Class::LOAD_LOCAL) {
        return;
    }
    let mut references = std::mem::take(&mut graph.scratch.references);
    graph.start_traversal();
    while let Some(block) = graph.next_discovered() {
        let holds = graph.blocks[block].holds;
        let code = graph.instructions_mut(block);
        if holds.meets(Class::LOAD_LOCAL) {
            Stack { code, references: &mut references, depth: 0 }.run();
        }
        let target = match &*code {
            [] => continue,
            [.., branch, last] if last.opcode == Opcode::NotTaken => branch.target(),
            [.., last] => last.target(),
        };
        for successor in [target, graph.fallthrough(block)].into_iter().flatten() {
            graph.discover(successor);
        }
    }
    graph.scratch.references = references;
}

/// Follows the loaded values through one block. Each load borrows until it proves unable to.
struct Stack<'s> {
    code: &'s mut [Instruction],
    /// Sorted by place.
    references: &'s mut Vec<Reference>,
    depth: i64,
}

impl Stack<'_> {
    fn run(&mut self) {
        for index in 0..self.code.len() {
            self.step(index);
        }
        while let Some(left_over) = self.references.pop() {
            own(&mut self.code[left_over.load]);
        }
    }

    #[inline]
    fn step(&mut self, index: usize) {
        use Opcode::*;
        let Instruction { opcode, arg, .. } = self.code[index];
        match opcode {
            LoadFast => {
                self.code[index].opcode = LoadFastBorrow;
                self.push_load(index, Some(arg));
            }
            LoadFastLoadFast => {
                self.code[index].opcode = LoadFastBorrowLoadFastBorrow;
                self.push_load(index, Some(arg >> 4));
                self.push_load(index, Some(arg & 15));
            }
            // CPython credits what these push to the block's first instruction.
            GetAnext | GetLen | ImportFrom | MatchKeys | MatchMapping | MatchSequence
            | WithExceptStart => self.push_load(0, None),
            // Places matter only relative to a reference.
            _ if self.references.is_empty() => {}
            DeleteFast => self.rebind(arg),
            LoadFastAndClear => {
                self.rebind(arg);
                self.push(None);
            }
            StoreFast => self.store(arg),
            StoreFastLoadFast => {
                self.store(arg >> 4);
                self.push(None);
            }
            StoreFastStoreFast => {
                self.store(arg >> 4);
                self.store(arg & 15);
            }
            Copy => {
                let original = self.find(self.depth - i64::from(arg)).ok();
                self.push(original.map(|index| self.references[index]));
            }
            Swap => self.swap(self.depth - i64::from(arg.max(1))),
            // These leave their operand, or something that depends on it, on top.
            EndSend | SetFunctionAttribute | LoadSpecial | PushExcInfo => {
                self.keep_top(opcode, arg)
            }
            LoadAttr | LoadSuperAttr if arg & 1 == 1 => self.keep_top(opcode, arg),
            _ => {
                let results = results(opcode, arg);
                self.cut(self.depth + opcode.stack_effect(arg, false) - results);
                self.depth += results;
            }
        }
    }

    fn find(&self, place: i64) -> Result<usize, usize> {
        self.references.binary_search_by_key(&place, |reference| reference.place)
    }

    #[inline]
    fn push_load(&mut self, load: usize, local: Option<u32>) {
        self.push(Some(Reference { place: 0, load, local }));
    }

    #[inline]
    fn push(&mut self, reference: Option<Reference>) {
        if let Some(reference) = reference {
            self.references.push(Reference { place: self.depth, ..reference });
        }
        self.depth += 1;
    }

    #[inline]
    fn pop(&mut self) -> Option<Reference> {
        self.depth -= 1;
        self.references.pop_if(|top| top.place == self.depth)
    }

    #[inline]
    fn cut(&mut self, depth: i64) {
        self.depth = depth;
        while self.references.pop_if(|top| top.place >= depth).is_some() {}
    }

    fn keep_top(&mut self, opcode: Opcode, arg: u32) {
        let final_depth = self.depth + opcode.stack_effect(arg, false);
        let top = self.pop();
        if opcode == Opcode::LoadSuperAttr {
            self.cut(self.depth - 2);
        }
        self.cut(final_depth - 1);
        self.push(top);
    }

    fn swap(&mut self, place: i64) {
        let top = self.pop();
        if place == self.depth {
            return self.push(top);
        }
        let found = self.find(place);
        let deep = found.ok().map(|index| self.references.remove(index));
        if let (Some(top), Ok(index) | Err(index)) = (top, found) {
            self.references.insert(index, Reference { place, ..top });
        }
        self.push(deep);
    }

    fn store(&mut self, local: u32) {
        if let Some(stored) = self.pop() {
            own(&mut self.code[stored.load]);
        }
        self.rebind(local);
    }

    fn rebind(&mut self, local: u32) {
        for reference in self.references.iter().filter(|it| it.local == Some(local)) {
            own(&mut self.code[reference.load]);
        }
    }
}

fn own(load: &mut Instruction) {
    match load.opcode {
        Opcode::LoadFastBorrow => load.opcode = Opcode::LoadFast,
        Opcode::LoadFastBorrowLoadFastBorrow => load.opcode = Opcode::LoadFastLoadFast,
        _ => {}
    }
}

/// The number of new values that an instruction leaves. With its effect, that gives how many it
/// uses up.
#[inline]
fn results(opcode: Opcode, arg: u32) -> i64 {
    use Opcode::*;
    match opcode {
        LoadGlobal => 1 + i64::from(arg & 1),
        UnpackSequence | UnpackEx => opcode.stack_effect(arg, false) + 1,
        CheckEgMatch | CleanupThrow => 2,
        // The first two may hand on their operand itself.
        FormatSimple
        | GetYieldFromIter
        | Nop
        | NotTaken
        | Resume
        | Jump
        | JumpNoInterrupt
        | JumpForward
        | JumpBackward
        | JumpBackwardNoInterrupt
        | JumpIfFalse
        | JumpIfTrue
        | PopJumpIfFalse
        | PopJumpIfTrue
        | PopJumpIfNone
        | PopJumpIfNotNone
        | PopTop
        | PopIter
        | PopExcept
        | EndFor
        | EndAsyncFor
        | RaiseVarargs
        | Reraise
        | StoreName
        | StoreGlobal
        | StoreDeref
        | StoreAttr
        | StoreSubscr
        | StoreSlice
        | StoreFastMaybeNull
        | DeleteName
        | DeleteGlobal
        | DeleteDeref
        | DeleteAttr
        | DeleteSubscr
        | ListAppend
        | ListExtend
        | SetAdd
        | SetUpdate
        | MapAdd
        | DictMerge
        | DictUpdate
        | MakeCell
        | CopyFreeVars
        | SetupAnnotations
        | SetupFinally
        | SetupCleanup
        | SetupWith
        | PopBlock => 0,
        _ => 1,
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{keeps, rewrites};
    use super::*;

    #[test]
    fn borrows_what_is_used_up_at_once() {
        rewrites(
            borrow_locals,
            "LOAD_FAST 0; LOAD_ATTR 1; LOAD_FAST_LOAD_FAST 18; CALL 2; STORE_FAST 0; RERAISE 0",
            "LOAD_FAST_BORROW 0; LOAD_ATTR 1; LOAD_FAST_BORROW_LOAD_FAST_BORROW 18; CALL 2;
             STORE_FAST 0; RERAISE 0",
        );
    }

    #[test]
    fn owns_what_is_stored_or_outlives_its_local_or_its_block() {
        keeps(borrow_locals, "LOAD_FAST 0; STORE_FAST 1; RERAISE 0");
        keeps(borrow_locals, "LOAD_FAST 0; COPY 1; STORE_FAST 1; POP_TOP; RERAISE 0");
        keeps(borrow_locals, "LOAD_FAST 0; PUSH_NULL; SWAP 2; STORE_FAST 1; POP_TOP; RERAISE 0");
        keeps(borrow_locals, "LOAD_FAST 0; DELETE_FAST 0; RETURN_VALUE");
        keeps(borrow_locals, "LOAD_FAST 0; LOAD_ATTR 1; DELETE_FAST 0; CALL 0; RETURN_VALUE");
        keeps(borrow_locals, "LOAD_FAST 0; JUMP a; a: RETURN_VALUE");
    }
}
