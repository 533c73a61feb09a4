//! The flow graphs of a program, as text and as pictures.

use std::fmt::{self, Display};

use pyast_optimizer::flow::{BlockId, CodeId, Const, Graph, Instruction, Operand};
use rustc_hash::FxHashMap;

use crate::Program;
use crate::listing::Rows;
use crate::operand::{Referents, nested_order};

/// When the graphs are taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    /// Before any pass, with pseudo-instructions.
    Lowered,
    /// After all passes, just before assembly.
    Optimized,
}

/// The flow graph of each code object of a program.
#[derive(Clone, Debug)]
pub struct Graphs<'a> {
    /// The compiled program.
    pub program: Program<'a>,
    /// One for each of its code objects.
    pub(crate) snapshots: Vec<Snapshot<'a>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Snapshot<'a> {
    pub(crate) graph: Graph,
    pub(crate) constants: &'a [Const<'a>],
    /// The slot of each cell, if the instructions do not yet name cells by their slots.
    pub(crate) cell_slots: Vec<u32>,
}

/// One graph, ready to be shown.
struct View<'v, 'a> {
    id: CodeId,
    snapshot: &'v Snapshot<'a>,
    referents: Referents<'v, 'a>,
    /// The number of each block that is jumped to.
    labels: FxHashMap<BlockId, usize>,
}

impl<'a> Graphs<'a> {
    /// The instructions, laid out as `dis` lays them out.
    pub fn listing(&self, file_name: &str) -> impl Display {
        fmt::from_fn(move |out| {
            self.views(file_name).try_for_each(|view| {
                if view.id != self.program.module {
                    writeln!(out, "\nDisassembly of {}:", view.referents.title(view.id))?;
                }
                view.list(out)
            })
        })
    }

    /// A picture in Graphviz's language. Jumps are bold, and the ways of exceptions are dashed.
    pub fn dot(&self, file_name: &str) -> impl Display {
        fmt::from_fn(move |out| {
            writeln!(out, "digraph {{\n  node [shape=box, fontname=\"monospace\"];")?;
            self.views(file_name).try_for_each(|view| view.draw(out))?;
            writeln!(out, "}}")
        })
    }

    fn views<'v>(&'v self, file_name: &'v str) -> impl Iterator<Item = View<'v, 'a>> {
        let snapshot = |id: CodeId| &self.snapshots[id.0 as usize];
        nested_order(self.program.module, move |id| snapshot(id).constants).map(move |id| {
            let (program, snapshot) = (&self.program, snapshot(id));
            let targets =
                snapshot.graph.all_instructions().flat_map(|it| [it.target(), it.handler]);
            let mut labels: FxHashMap<_, _> = targets.flatten().map(|block| (block, 0)).collect();
            let labelled: Vec<_> =
                snapshot.graph.blocks().filter(|block| labels.contains_key(block)).collect();
            labels.extend(labelled.into_iter().zip(1..));
            let referents =
                Referents { program, file_name, code: &program[id], constants: snapshot.constants };
            View { id, snapshot, referents, labels }
        })
    }
}

impl View<'_, '_> {
    fn label(&self, block: BlockId) -> String {
        self.labels.get(&block).map_or(String::new(), |number| format!("L{number}"))
    }

    fn text(&self, instruction: &Instruction) -> String {
        let Instruction { opcode, arg, .. } = *instruction;
        if let Some(target) = instruction.target() {
            return format!("{:26} (to {})", opcode.name(), self.label(target));
        }
        let slot = self.snapshot.cell_slots.get(arg as usize).filter(|_| opcode.works_on_cell());
        self.referents.instruction(opcode, *slot.unwrap_or(&arg), None)
    }

    fn list(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let graph = &self.snapshot.graph;
        let line = |it: &Instruction| Some(it.span.lineno).filter(|&line| line >= 0);
        let lines: Vec<_> = graph.all_instructions().map(line).collect();
        let mut rows = Rows::new(lines.into_iter(), self.labels.len());
        for block in graph.blocks() {
            let mut label = self.label(block);
            for instruction in graph.instructions(block) {
                rows.write(
                    out,
                    line(instruction),
                    &std::mem::take(&mut label),
                    &self.text(instruction),
                )?;
            }
        }
        Ok(())
    }

    fn draw(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (graph, CodeId(number)) = (&self.snapshot.graph, self.id);
        // An empty block stands for the next one that has instructions.
        let (order, mut shown) = (Vec::from_iter(graph.blocks()), vec![0; graph.block_capacity()]);
        order.iter().rev().fold(0, |next, &block| {
            shown[block.index()] =
                if graph.instructions(block).is_empty() { next } else { block.index() };
            shown[block.index()]
        });
        let node = |block: BlockId| format!("code{number}_{}", shown[block.index()]);
        writeln!(
            out,
            "  subgraph cluster_{number} {{\n    label=\"{}\";",
            escape(&self.referents.title(self.id))
        )?;
        for block in graph.blocks() {
            let instructions = graph.instructions(block);
            if instructions.is_empty() {
                continue;
            }
            let heading = self.labels.get(&block).map(|number| format!("L{number}:"));
            let rows = heading.into_iter().chain(instructions.iter().map(|it| self.text(it)));
            writeln!(
                out,
                "    {} [label=\"{}\"];",
                node(block),
                rows.map(|row| escape(&row) + "\\l").collect::<String>()
            )?;

            let mut edges: Vec<_> =
                graph.fallthrough(block).map(|next| (next, "solid")).into_iter().collect();
            for it in instructions {
                let style = if it.opcode.operand() == Operand::Handler { "dashed" } else { "bold" };
                edges.extend(it.target().map(|target| (target, style)));
                edges.extend(it.handler.map(|handler| (handler, "dashed")));
            }
            edges.sort_unstable_by_key(|&(target, style)| (target.index(), style));
            edges.dedup();
            for (target, style) in edges {
                writeln!(out, "    {} -> {} [style={style}];", node(block), node(target))?;
            }
        }
        writeln!(out, "  }}")
    }
}

/// A row of a label. Graphviz refuses a very long one, and reads `\` and `&` as the start of escapes.
fn escape(text: &str) -> String {
    const LONGEST_ROW: usize = 160;
    let shown = &text[..text.floor_char_boundary(LONGEST_ROW)];
    let escaped = shown.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    escaped + if shown.len() < text.len() { "…" } else { "" }
}
