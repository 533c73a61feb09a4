//! The encodings of `co_linetable` and `co_exceptiontable`.
//!
//! Both count in units of two bytes, and write numbers six bits to a byte. The top bit marks the
//! first byte of an entry.

use std::hint::select_unpredictable;
use std::iter;
use std::ops::Range;

use pyast::Span;
use pyast_optimizer::flow::Handler;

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

/// The most bytes that one step of the writer fills: a head and four numbers, and one to spare.
const ROOM: usize = 32;

/// Writes a line table.
pub(crate) struct LineWriter<'t> {
    /// Its length is only the room that there is, so that a step can write past its last byte.
    buffer: &'t mut Vec<u8>,
    len: usize,
    /// The line of the last entry that had one.
    line: i32,
}

impl<'t> LineWriter<'t> {
    pub(crate) fn new(buffer: &'t mut Vec<u8>, first_line: i32) -> Self {
        Self { buffer, len: 0, line: first_line }
    }

    pub(crate) fn finish(self) -> &'t [u8] {
        &self.buffer[..self.len]
    }

    /// Adds the entries for all the units in a row that have one position.
    #[inline(always)]
    pub(crate) fn add(&mut self, span: &Span, mut units: u32) {
        while units > 0 {
            let room = match self.buffer.get_mut(self.len..self.len + ROOM) {
                Some(room) => room,
                None => grow(self.buffer, self.len),
            };
            let step = span.lineno.wrapping_sub(self.line);
            let is_wide = (span.col_offset | span.end_col_offset) >> 7;
            let is_odd = is_wide | (span.end_lineno ^ span.lineno) | span.lineno >> 31;
            if is_odd == 0 && (0..3).contains(&step) {
                let covered = units.min(2 * LONGEST_ENTRY);
                self.len += write_compact(room, span, step as u32, covered);
                (self.line, units) = (span.lineno, units - covered);
            } else {
                let covered = units.min(LONGEST_ENTRY);
                self.len += write_general(room, span, step, covered);
                self.line = if span.lineno < 0 { self.line } else { span.lineno };
                units -= covered;
            }
        }
    }
}

#[cold]
fn grow(buffer: &mut Vec<u8>, len: usize) -> &mut [u8] {
    buffer.resize(2 * len + 32 * ROOM, 0);
    &mut buffer[len..len + ROOM]
}

#[inline(always)]
fn head(form: u32, units: u32) -> u32 {
    u32::from(ENTRY) | form << 3 | (units - 1) & 7
}

/// Writes one or two entries for a range within one line, which is less than three after the last.
/// Returns their length. The forms take turns at random, so they are chosen without a branch.
#[inline(always)]
fn write_compact(room: &mut [u8], span: &Span, step: u32, units: u32) -> usize {
    let (column, end_column) = (span.col_offset as u32, span.end_col_offset as u32);
    let width = end_column.wrapping_sub(column);
    let fits_short = (column < 80) & (width < 16);
    let short = head(column / 8, 1) | ((column % 8) << 4 | width) << 8;
    let one_line = head(u32::from(ONE_LINE), 1) | column << 8 | end_column << 16;

    let is_short = fits_short & (step == 0);
    let first = select_unpredictable(is_short, short, one_line + (step << 3));
    room[..4].copy_from_slice(&(first + units.min(LONGEST_ENTRY) - 1).to_le_bytes());
    let len = 3 - usize::from(is_short);
    if units <= LONGEST_ENTRY {
        return len;
    }
    let second = select_unpredictable(fits_short, short, one_line);
    room[len..len + 4].copy_from_slice(&(second + units - LONGEST_ENTRY - 1).to_le_bytes());
    len + 3 - usize::from(fits_short)
}

/// Writes an entry for any position, and returns its length.
#[inline(never)]
fn write_general(room: &mut [u8], span: &Span, step: i32, units: u32) -> usize {
    let Span { lineno, col_offset: column, end_lineno, end_col_offset: end_column } = *span;
    let mut write = |form: u8, numbers: &[u32]| {
        room[0] = head(form.into(), units) as u8;
        numbers.iter().fold(1, |len, &number| write_number(room, len, number))
    };
    if lineno < 0 {
        write(NO_LINE, &[])
    } else if (column < 0 || end_column < 0) && (end_lineno == lineno || end_lineno < 0) {
        write(NO_COLUMNS, &[signed(step)])
    } else {
        let [column, end_column] = [column, end_column].map(|it| it.wrapping_add(1) as u32);
        write(LONG, &[signed(step), end_lineno.wrapping_sub(lineno) as u32, column, end_column])
    }
}

/// Writes the lowest digit first, from `at`, and returns the index after the last.
#[inline(always)]
fn write_number(room: &mut [u8], mut at: usize, mut number: u32) -> usize {
    while number > u32::from(DIGIT) {
        room[at] = MORE | (number as u8 & DIGIT);
        (at, number) = (at + 1, number >> 6);
    }
    room[at] = number as u8;
    at + 1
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
            for place in (1..1 + (number | 1).ilog2() / 6).rev() {
                table.push((number >> (6 * place)) as u8 & DIGIT | MORE);
            }
            table.push(number as u8 & DIGIT);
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
