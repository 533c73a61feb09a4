//! Borrowed loads of locals.

use crate::flow::class::Class;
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
        if graph.blocks[block].holds.meets(Class::LOAD_LOCAL) {
            follow(graph.instructions_mut(block), &mut references);
        }
        if graph.blocks[block].len > 0 {
            graph.discover_successors(block);
        }
    }
    graph.scratch.references = references;
}

/// Follows the loaded values through one block. Each load borrows until it proves unable to.
fn follow(code: &mut [Instruction], references: &mut Vec<Reference>) {
    // No instruction adds more than two references, and the first one is never taken.
    let room = 2 * code.len() + 2;
    if references.len() < room {
        references.resize(room, Reference { place: i64::MIN, load: 0, local: None });
    }
    let mut stack = Stack { code, references, top: 0, depth: 0 };
    for index in 0..stack.code.len() {
        let Instruction { opcode, arg, .. } = stack.code[index];
        match USES[opcode as usize] {
            Some(Use { results, becomes }) => {
                // The commonest instructions take turns at random, so they share one path.
                stack.cut(stack.depth + opcode.stack_effect(arg, false) - i64::from(results));
                stack.references[stack.top + 1] =
                    Reference { place: stack.depth, load: index, local: Some(arg) };
                stack.top += usize::from(opcode == Opcode::LoadFast);
                stack.depth += i64::from(results);
                stack.code[index].opcode = becomes;
            }
            None => stack.step(index, opcode, arg),
        }
    }
    for left_over in &stack.references[1..=stack.top] {
        own(&mut stack.code[left_over.load]);
    }
}

struct Stack<'s> {
    code: &'s mut [Instruction],
    /// Those from 1 to `top` are on the stack, sorted by place.
    references: &'s mut [Reference],
    top: usize,
    depth: i64,
}

impl Stack<'_> {
    /// Follows an instruction that has no [`Use`].
    #[inline]
    fn step(&mut self, index: usize, opcode: Opcode, arg: u32) {
        use Opcode::*;
        match opcode {
            LoadFastLoadFast => {
                self.code[index].opcode = LoadFastBorrowLoadFastBorrow;
                self.push_load(index, Some(arg >> 4));
                self.push_load(index, Some(arg & 15));
            }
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
            UnpackSequence | UnpackEx => {
                self.cut(self.depth - 1);
                self.depth += opcode.stack_effect(arg, false) + 1;
            }
            // A method's `self` stays on top, and any other attribute takes its owner's place.
            LoadAttr => {
                let (is_method, top) = (arg & 1 == 1, &mut self.references[self.top]);
                let is_loaded = top.place == self.depth - 1;
                top.place += i64::from(is_loaded & is_method);
                self.top -= usize::from(is_loaded & !is_method);
                self.depth += i64::from(is_method);
            }
            LoadSuperAttr if arg & 1 == 0 => {
                self.cut(self.depth - 3);
                self.push(None);
            }
            // These leave their operand, or something that depends on it, on top.
            EndSend | SetFunctionAttribute | LoadSpecial | PushExcInfo | LoadSuperAttr => {
                self.keep_top(opcode, arg)
            }
            // CPython credits what the others push to the block's first instruction.
            _ => self.push_load(0, None),
        }
    }

    #[inline]
    fn find(&self, place: i64) -> Result<usize, usize> {
        self.references[..=self.top].binary_search_by_key(&place, |reference| reference.place)
    }

    #[inline]
    fn push_load(&mut self, load: usize, local: Option<u32>) {
        self.push(Some(Reference { place: 0, load, local }));
    }

    #[inline]
    fn push(&mut self, reference: Option<Reference>) {
        if let Some(reference) = reference {
            self.top += 1;
            self.references[self.top] = Reference { place: self.depth, ..reference };
        }
        self.depth += 1;
    }

    #[inline]
    fn pop(&mut self) -> Option<Reference> {
        self.depth -= 1;
        let top = Some(self.references[self.top]).filter(|top| top.place == self.depth);
        self.top -= usize::from(top.is_some());
        top
    }

    #[inline]
    fn cut(&mut self, depth: i64) {
        self.depth = depth;
        self.top -= usize::from(self.references[self.top].place >= depth);
        while self.references[self.top].place >= depth {
            self.top -= 1;
        }
    }

    #[inline]
    fn keep_top(&mut self, opcode: Opcode, arg: u32) {
        let final_depth = self.depth + opcode.stack_effect(arg, false);
        let top = self.pop();
        if opcode == Opcode::LoadSuperAttr {
            self.cut(self.depth - 2);
        }
        self.cut(final_depth - 1);
        self.push(top);
    }

    #[inline]
    fn swap(&mut self, place: i64) {
        let top = self.pop();
        if place == self.depth {
            return self.push(top);
        }
        let found @ (Ok(index) | Err(index)) = self.find(place);
        let deep = found.ok().map(|index| self.references[index]);
        if deep.is_some() {
            self.references.copy_within(index + 1..=self.top, index);
            self.top -= 1;
        }
        if let Some(top) = top {
            self.references.copy_within(index..self.top + 1, index + 1);
            self.references[index] = Reference { place, ..top };
            self.top += 1;
        }
        self.push(deep);
    }

    #[inline(always)]
    fn store(&mut self, local: u32) {
        if let Some(stored) = self.pop() {
            own(&mut self.code[stored.load]);
        }
        self.rebind(local);
    }

    #[inline(always)]
    fn rebind(&mut self, local: u32) {
        for reference in self.references[1..=self.top].iter().filter(|it| it.local == Some(local)) {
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

/// How an instruction that only takes values and leaves new ones is followed.
#[derive(Clone, Copy)]
struct Use {
    /// The number of new values on top. With the effect on the stack, that gives how many it takes.
    results: u8,
    becomes: Opcode,
}

const USES: [Option<Use>; Opcode::ALL.len()] = per_opcode!(|opcode| use_of(opcode));

const fn use_of(opcode: Opcode) -> Option<Use> {
    use Opcode::*;
    let results = match opcode {
        LoadFast => return Some(Use { results: 1, becomes: LoadFastBorrow }),
        LoadFastLoadFast | DeleteFast | LoadFastAndClear | StoreFast | StoreFastLoadFast
        | StoreFastStoreFast | Copy | Swap | UnpackSequence | UnpackEx | LoadAttr
        | LoadSuperAttr | EndSend | SetFunctionAttribute | LoadSpecial | PushExcInfo | GetAnext
        | GetLen | ImportFrom | MatchKeys | MatchMapping | MatchSequence | WithExceptStart => {
            return None;
        }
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
    };
    Some(Use { results, becomes: opcode })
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
