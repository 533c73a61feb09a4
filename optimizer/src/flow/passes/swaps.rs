//! Fewer `SWAP` instructions.

use crate::flow::class::Class;
use crate::flow::{Graph, Instruction, Opcode};

/// The deepest swap that is worth modelling the stack for.
const MAX_DEPTH: u32 = 1 << 16;

/// Shortens each run of swaps to the fewest that do the same, and drops a swap where the stores
/// after it can be reordered instead.
pub fn simplify_swaps(graph: &mut Graph) {
    graph.for_each_holding(Class::SWAP, |graph, block| {
        let code = &mut graph.code[graph.blocks[block].range()];
        let mut index = 0;
        while index < code.len() {
            if code[index].opcode == Opcode::Swap {
                let is_in_run = |it: &&Instruction| it.opcode.is(Class::SWAP | Class::NOP);
                let run = index..index + code[index..].iter().take_while(is_in_run).count();
                if shorten(&mut code[run.clone()], &mut graph.scratch.numbers) {
                    index = run.end - 1;
                }
                reorder_stores(code, index);
            }
            index += 1;
        }
        // Stores may have new neighbours, and a swap may be where a `NOP` without a line was.
        graph.note(block, Class::NOP | Class::PAIRS | Class::UNLOCATED);
    });
}

/// Rewrites a run of swaps and `NOP`s, if it has several swaps.
fn shorten(run: &mut [Instruction], permutation: &mut Vec<u32>) -> bool {
    const DONE: u32 = u32::MAX;
    let depths = || run.iter().filter(|it| it.opcode == Opcode::Swap).map(|it| it.arg);
    if depths().count() < 2 || !depths().all(|depth| (1..=MAX_DEPTH).contains(&depth)) {
        return false;
    }
    permutation.clear();
    permutation.extend(0..depths().max().unwrap_or(0));
    depths().for_each(|depth| permutation.swap(0, depth as usize - 1));

    // Each cycle is undone through the top of the stack. That gives the swaps last to first.
    run.iter_mut().for_each(Instruction::erase);
    let mut slots = run.iter_mut().rev();
    for start in 0..permutation.len() as u32 {
        if [DONE, start].contains(&permutation[start as usize]) {
            continue;
        }
        let mut place = start;
        while place != DONE {
            if let Some(slot) = (place != 0).then(|| slots.next()).flatten() {
                slot.set(Opcode::Swap, place + 1);
            }
            place = std::mem::replace(&mut permutation[place as usize], DONE);
        }
    }
    true
}

/// Whether an instruction only takes the top of the stack, and runs no code in doing so.
fn is_movable(instruction: &Instruction) -> bool {
    instruction.opcode == Opcode::PopTop || stored_local(instruction).is_some()
}

fn stored_local(instruction: &Instruction) -> Option<u32> {
    let is_store = matches!(instruction.opcode, Opcode::StoreFast | Opcode::StoreFastMaybeNull);
    is_store.then_some(instruction.arg)
}

/// Works back from `last`, replacing each swap with an exchange of the stores after it.
fn reorder_stores(code: &mut [Instruction], last: usize) {
    for index in (0..=last).rev() {
        let instruction = code[index];
        if instruction.opcode == Opcode::Swap {
            let after = &mut code[index + 1..];
            let Some((top, deep)) = exchangeable_stores(after, instruction.arg) else { return };
            after.swap(top, deep);
            code[index].erase();
        } else if instruction.opcode != Opcode::Nop && !is_movable(&instruction) {
            return;
        }
    }
}

/// Finds the instructions that take the two values of `SWAP depth`, if they can change places.
fn exchangeable_stores(code: &[Instruction], depth: u32) -> Option<(usize, usize)> {
    let top = code.iter().position(|it| it.opcode != Opcode::Nop)?;
    let line = code[top].line();
    // A tracer must not see stores move between lines.
    let mut takers = (top..code.len())
        .take_while(|&index| line < 0 || code[index].line() == line)
        .filter(|&index| code[index].opcode != Opcode::Nop)
        .take_while(|&index| is_movable(&code[index]));
    let deep = takers.nth(depth.checked_sub(1)? as usize)?;
    // Two stores to one local must keep their order.
    let clashes = |end: usize| {
        let local = stored_local(&code[end]);
        local.is_some()
            && (top..=deep).any(|other| other != end && stored_local(&code[other]) == local)
    };
    (!clashes(top) && !clashes(deep)).then_some((top, deep))
}

#[cfg(test)]
mod tests {
    use super::super::testing::{keeps, rewrites};
    use super::*;

    #[test]
    fn shortens_runs() {
        rewrites(simplify_swaps, "SWAP 2; SWAP 2; RETURN_VALUE", "NOP; NOP; RETURN_VALUE");
        rewrites(
            simplify_swaps,
            "SWAP 2; SWAP 3; SWAP 2; SWAP 3; RETURN_VALUE",
            "NOP; NOP; SWAP 3; SWAP 2; RETURN_VALUE",
        );
    }

    #[test]
    fn reorders_stores_where_nobody_can_tell() {
        rewrites(
            simplify_swaps,
            "SWAP 3; STORE_FAST 0; POP_TOP; STORE_FAST 1; RETURN_VALUE",
            "NOP; STORE_FAST 1; POP_TOP; STORE_FAST 0; RETURN_VALUE",
        );
        keeps(simplify_swaps, "SWAP 2; STORE_FAST 0; STORE_FAST 0; RETURN_VALUE");
        keeps(simplify_swaps, "SWAP 3; STORE_FAST 0; STORE_FAST 0; STORE_FAST 1; RETURN_VALUE");
        keeps(simplify_swaps, "SWAP 2; STORE_FAST 0; STORE_FAST 1 @2; RETURN_VALUE");
        keeps(simplify_swaps, "SWAP 2; STORE_FAST 0; STORE_NAME 1; RETURN_VALUE");
    }
}
