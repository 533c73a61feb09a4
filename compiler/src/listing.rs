//! The listing of `python -m dis`.

use std::fmt::{self, Display};

use pyast_optimizer::flow::{Opcode, Operand};

use crate::Program;
use crate::operand::{Referents, nested_order};
use crate::tables::{ExceptionRange, lines};

impl Program<'_> {
    /// What `python -m dis` prints for a file of this name. In place of its address, a code object
    /// shows its number.
    pub fn listing(&self, file_name: &str) -> impl Display {
        fmt::from_fn(move |out| {
            nested_order(self.module, |id| self[id].constants).try_for_each(|id| {
                let referents = Referents {
                    program: self,
                    file_name,
                    code: &self[id],
                    constants: self[id].constants,
                };
                if id != self.module {
                    writeln!(out, "\nDisassembly of {}:", referents.title(id))?;
                }
                list(out, referents)
            })
        })
    }
}

/// An instruction of bytecode. Offsets are in units of two bytes.
struct Decoded {
    offset: u32,
    opcode: Opcode,
    arg: u32,
    target: Option<u32>,
}

fn decode(bytecode: &[u8]) -> Vec<Decoded> {
    let (mut decoded, mut extension) = (Vec::new(), 0);
    for (offset, unit) in (0..).zip(bytecode.chunks_exact(2)) {
        let Some(opcode) = Opcode::from_byte(unit[0]).filter(|&opcode| opcode != Opcode::Cache)
        else {
            continue;
        };
        let (arg, next): (u32, u32) =
            (extension | u32::from(unit[1]), offset + 1 + opcode.cache_units());
        extension = if opcode == Opcode::ExtendedArg { arg << 8 } else { 0 };
        let target = match opcode {
            Opcode::JumpBackward | Opcode::JumpBackwardNoInterrupt | Opcode::EndAsyncFor => {
                next.checked_sub(arg)
            }
            _ => (opcode.operand() == Operand::Jump).then(|| next + arg),
        };
        decoded.push(Decoded { offset, opcode, arg, target });
    }
    decoded
}

fn list(out: &mut fmt::Formatter<'_>, referents: Referents<'_, '_>) -> fmt::Result {
    let code = referents.code;
    let (instructions, ranges): (_, Vec<_>) =
        (decode(code.bytecode), ExceptionRange::read_all(code.exception_table).collect());
    let mut labels: Vec<u32> = instructions.iter().filter_map(|it| it.target).collect();
    labels
        .extend(ranges.iter().flat_map(|range| [range.units.start, range.units.end, range.target]));
    labels.sort_unstable();
    labels.dedup();
    let label = |offset| {
        labels.binary_search(&offset).map_or(String::new(), |index| format!("L{}", index + 1))
    };

    let lines: Vec<_> = lines(code.line_table, code.first_line).collect();
    let mut rows = Rows::new(lines.iter().copied(), labels.len());
    for Decoded { offset, opcode, arg, target } in instructions {
        let preposition = if opcode == Opcode::EndAsyncFor { "from" } else { "to" };
        let text = referents.instruction(
            opcode,
            arg,
            target.map(|target| format!("{preposition} {}", label(target))),
        );
        rows.write(out, lines.get(offset as usize).copied().flatten(), &label(offset), &text)?;
    }
    if !ranges.is_empty() {
        writeln!(out, "ExceptionTable:")?;
    }
    ranges.iter().try_for_each(|ExceptionRange { units, target, handler }| {
        let [start, end, target] = [units.start, units.end, *target].map(label);
        writeln!(
            out,
            "  {start} to {end} -> {target} [{}]{}",
            handler.depth,
            if handler.pushes_offset { " lasti" } else { "" }
        )
    })
}

/// Writes the columns of lines and labels before each instruction.
pub(crate) struct Rows {
    line_width: usize,
    label_width: usize,
    previous: Option<Option<i32>>,
}

impl Rows {
    pub(crate) fn new(lines: impl Iterator<Item = Option<i32>> + Clone, labels: usize) -> Self {
        let narrowest = if lines.clone().any(|line| line.is_none()) { 4 } else { 3 };
        let last = lines.flatten().filter(|&line| line > 0).max();
        let line_width = last.map_or(0, |last| last.to_string().len().max(narrowest));
        Self { line_width, label_width: 4 + labels.to_string().len(), previous: None }
    }

    pub(crate) fn write(
        &mut self,
        out: &mut fmt::Formatter<'_>,
        line: Option<i32>,
        label: &str,
        instruction: &str,
    ) -> fmt::Result {
        let Self { line_width, label_width, previous } = *self;
        self.previous = Some(line);
        match line {
            _ if line_width == 0 => {}
            _ if previous == Some(line) => write!(out, "{:line_width$} ", "")?,
            _ => {
                let line = line.map_or("--".into(), |line| line.to_string());
                write!(out, "{}{line:>line_width$} ", if previous.is_some() { "\n" } else { "" })?;
            }
        }
        let label = if label.is_empty() { String::new() } else { format!("{label}:") };
        writeln!(out, "{label:>label_width$}     {instruction}")
    }
}
