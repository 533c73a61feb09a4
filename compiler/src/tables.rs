//! The encodings of `co_linetable` and `co_exceptiontable`.
//!
//! Both count in units of two bytes, and write numbers six bits to a byte. The top bit marks the
//! first byte of an entry.

use std::ops::Range;
use std::{hint, iter, mem};

use pyast::Span;
use pyast_optimizer::flow::{Handler, NOWHERE};

const ENTRY: u8 = 0x80;
const MORE: u8 = 0x40;
const DIGIT: u8 = 0x3f;

/// The most units that an entry of the line table covers.
const LONGEST_ENTRY: u32 = 8;
/// The forms below this one hold the column, in eights, of a short range on the same line.
const ONE_LINE: u8 = 10;
const NO_COLUMNS: u8 = 13;
const LONG: u8 = 14;
const NO_LINE: u8 = 15;

/// Writes a line table.
#[derive(Default)]
pub(crate) struct LineWriter {
    bytes: Vec<u8>,
    /// The line of the last entry that had one.
    line: i32,
    /// The position of the units that are not yet written, and their number.
    pending: (Span, u32),
}

impl LineWriter {
    pub(crate) fn start(&mut self, first_line: i32) {
        self.bytes.clear();
        (self.line, self.pending) = (first_line, (NOWHERE, 0));
    }

    #[inline]
    pub(crate) fn add(&mut self, span: Span, units: u32) {
        // One test for all four numbers, since which of them differs is hard to predict.
        let Span { lineno, col_offset, end_lineno, end_col_offset } = self.pending.0;
        let lines = (lineno ^ span.lineno) | (end_lineno ^ span.end_lineno);
        if lines | (col_offset ^ span.col_offset) | (end_col_offset ^ span.end_col_offset) != 0 {
            self.flush();
            self.pending.0 = span;
        }
        self.pending.1 += units;
    }

    pub(crate) fn finish(&mut self) -> &[u8] {
        self.flush();
        &self.bytes
    }

    #[inline]
    fn flush(&mut self) {
        let (span, mut units) = (self.pending.0, mem::take(&mut self.pending.1));
        while units > 0 {
            let covered = units.min(LONGEST_ENTRY);
            self.entry(span, covered as u8);
            units -= covered;
        }
    }

    #[inline(always)]
    fn entry(&mut self, span: Span, units: u8) {
        let Span { lineno, col_offset: column, end_lineno, end_col_offset: end_column } = span;
        let head = |form: u8| ENTRY | form << 3 | (units - 1);
        if lineno < 0 {
            return self.bytes.push(head(NO_LINE));
        }
        let step = lineno.wrapping_sub(self.line);
        self.line = lineno;
        if (end_lineno == lineno)
            & (0..3).contains(&step)
            & (0..128).contains(&(column | end_column))
        {
            // These two forms take turns at random, so the choice is made without a branch.
            let (column, width) = (column as u8, (end_column - column) as u8);
            let is_short = (step == 0) & (column < 80) & (width < 16);
            let short = [head(column / 8), (column % 8) << 4 | width, 0];
            let one_line = [head(ONE_LINE + step as u8), column, end_column as u8];
            self.bytes.extend(hint::select_unpredictable(is_short, short, one_line));
            self.bytes.truncate(self.bytes.len() - usize::from(is_short));
        } else if (column < 0 || end_column < 0) && (end_lineno == lineno || end_lineno < 0) {
            self.bytes.push(head(NO_COLUMNS));
            self.number(signed(step));
        } else {
            self.bytes.push(head(LONG));
            self.number(signed(step));
            for number in [
                end_lineno.wrapping_sub(lineno),
                column.wrapping_add(1),
                end_column.wrapping_add(1),
            ] {
                self.number(number as u32);
            }
        }
    }

    /// Writes the lowest digit first.
    #[inline]
    fn number(&mut self, mut number: u32) {
        while number > u32::from(DIGIT) {
            self.bytes.push(MORE | (number as u8 & DIGIT));
            number >>= 6;
        }
        self.bytes.push(number as u8);
    }
}

fn signed(number: i32) -> u32 {
    number.unsigned_abs() << 1 | u32::from(number < 0)
}

/// The line of each unit of a code object.
pub(crate) fn lines(table: &[u8], mut line: i32) -> impl Iterator<Item = Option<i32>> {
    table.chunk_by(|_, next| next & ENTRY == 0).flat_map(move |entry| {
        let form = entry[0] >> 3 & 15;
        line = line.wrapping_add(match form {
            ONE_LINE..NO_COLUMNS => i32::from(form - ONE_LINE),
            NO_COLUMNS | LONG => {
                let digits = entry[1..].split_inclusive(|digit| digit & MORE == 0).next();
                let step = from_digits(digits.unwrap_or_default().iter().rev());
                (step >> 1) as i32 * if step & 1 == 1 { -1 } else { 1 }
            }
            _ => 0,
        });
        iter::repeat_n((form != NO_LINE).then_some(line), usize::from(entry[0] & 7) + 1)
    })
}

fn from_digits<'d>(highest_first: impl Iterator<Item = &'d u8>) -> u32 {
    highest_first.fold(0, |number, digit| number << 6 | u32::from(digit & DIGIT))
}

/// An entry of an exception table.
pub(crate) struct ExceptionRange {
    pub(crate) units: Range<u32>,
    pub(crate) target: u32,
    pub(crate) handler: Handler,
}

impl ExceptionRange {
    pub(crate) fn write(&self, table: &mut Vec<u8>) {
        let (Self { units, target, handler }, first) = (self, table.len());
        let depth = handler.depth << 1 | u32::from(handler.pushes_offset);
        for number in [units.start, units.end - units.start, *target, depth] {
            for place in (0..=(number | 1).ilog2() / 6).rev() {
                table
                    .push((number >> (6 * place)) as u8 & DIGIT | if place > 0 { MORE } else { 0 });
            }
        }
        table[first] |= ENTRY;
    }

    pub(crate) fn read_all(table: &[u8]) -> impl Iterator<Item = Self> {
        let mut numbers = table
            .split_inclusive(|digit| digit & MORE == 0)
            .map(|digits| from_digits(digits.iter()));
        iter::from_fn(move || {
            let (start, length, target, depth) =
                (numbers.next()?, numbers.next()?, numbers.next()?, numbers.next()?);
            let handler = Handler { depth: depth >> 1, pushes_offset: depth & 1 == 1 };
            Some(Self { units: start..start + length, target, handler })
        })
    }
}
