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
pub(crate) struct LineWriter<'t> {
    table: &'t mut Vec<u8>,
    /// The line of the last entry that had one.
    line: i32,
    /// The position of the units that are not yet written.
    span: Span,
    units: u32,
}

impl<'t> LineWriter<'t> {
    pub(crate) fn new(table: &'t mut Vec<u8>, first_line: i32) -> Self {
        table.clear();
        Self { table, line: first_line, span: NOWHERE, units: 0 }
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, span: Span, units: u32) {
        if packed(span) != packed(self.span) {
            self.flush();
            self.span = span;
        }
        self.units += units;
    }

    #[inline(always)]
    pub(crate) fn flush(&mut self) {
        let (span, units) = (self.span, mem::take(&mut self.units));
        let Span { lineno, col_offset: column, end_lineno, end_col_offset: end_column } = span;
        let step = lineno.wrapping_sub(self.line);
        let is_usual = (end_lineno == lineno) & (0..3).contains(&step) & (lineno >= 0);
        if !(is_usual
            & (0..128).contains(&(column | end_column))
            & (1..=LONGEST_ENTRY).contains(&units))
        {
            self.line = write_any(self.table, span, units, self.line);
            return;
        }
        self.line = lineno;
        write_compact(self.table, step as u8, [column as u8, end_column as u8], units);
    }
}

/// One number for all four, since which of them differs is hard to predict.
#[inline(always)]
fn packed(span: Span) -> u128 {
    let parts = [span.end_col_offset, span.end_lineno, span.col_offset, span.lineno];
    parts.into_iter().fold(0, |all, part| all << 32 | u128::from(part as u32))
}

#[inline(always)]
fn head(form: u8, units: u32) -> u8 {
    ENTRY | form << 3 | (units - 1) as u8
}

/// Writes an entry for a range within one line, which is less than three after the last.
#[inline(always)]
fn write_compact(table: &mut Vec<u8>, step: u8, [column, end_column]: [u8; 2], units: u32) {
    // These two forms take turns at random, so the choice is made without a branch.
    let width = end_column.wrapping_sub(column);
    let is_short = (step == 0) & (column < 80) & (width < 16);
    let short = u32::from_le_bytes([head(column / 8, units), (column % 8) << 4 | width, 0, 0]);
    let one_line = u32::from_le_bytes([head(ONE_LINE + step, units), column, end_column, 0]);
    let end = table.len() + 3 - usize::from(is_short);
    table.extend_from_slice(&hint::select_unpredictable(is_short, short, one_line).to_le_bytes());
    table.truncate(end);
}

/// Writes the entries for any number of units at any position, and returns the line after them.
#[inline(never)]
fn write_any(table: &mut Vec<u8>, span: Span, mut left: u32, mut line: i32) -> i32 {
    let Span { lineno, col_offset: column, end_lineno, end_col_offset: end_column } = span;
    while left > 0 {
        let units = left.min(LONGEST_ENTRY);
        left -= units;
        if lineno < 0 {
            table.push(head(NO_LINE, units));
            continue;
        }
        let step = lineno.wrapping_sub(mem::replace(&mut line, lineno));
        if end_lineno == lineno
            && (0..3).contains(&step)
            && (0..128).contains(&(column | end_column))
        {
            write_compact(table, step as u8, [column as u8, end_column as u8], units);
        } else if (column < 0 || end_column < 0) && (end_lineno == lineno || end_lineno < 0) {
            table.push(head(NO_COLUMNS, units));
            write_number(table, signed(step));
        } else {
            table.push(head(LONG, units));
            write_number(table, signed(step));
            for number in [
                end_lineno.wrapping_sub(lineno),
                column.wrapping_add(1),
                end_column.wrapping_add(1),
            ] {
                write_number(table, number as u32);
            }
        }
    }
    line
}

/// Writes the lowest digit first.
#[inline]
fn write_number(table: &mut Vec<u8>, mut number: u32) {
    while number > u32::from(DIGIT) {
        table.push(MORE | (number as u8 & DIGIT));
        number >>= 6;
    }
    table.push(number as u8);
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
