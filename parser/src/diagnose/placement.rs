//! The lines and offsets of errors, with all of CPython's irregularities.

use pyast::{ColumnUnit, Diagnostic, LineIndex};

use super::tokens::Token;
use crate::lexer::Kind;

/// A line, and a column in bytes. Both count from 1, and a lower column means "unknown".
pub(super) type Point = (i32, i32);

pub(super) struct Places<'s> {
    pub(super) source: &'s str,
    lines: LineIndex<'s>,
}

impl<'s> Places<'s> {
    pub(super) fn new(source: &'s str) -> Self {
        Self { source, lines: LineIndex::new(source) }
    }

    fn locate(&self, offset: usize, unit: ColumnUnit) -> Point {
        let position = self.lines.position(self.source.floor_char_boundary(offset), unit);
        position.map_or((0, 0), |position| (position.line as i32, position.column as i32 + 1))
    }

    /// The byte at `offset`.
    pub(super) fn at(&self, offset: usize) -> Point {
        self.locate(offset, ColumnUnit::Byte)
    }

    /// The character that holds the byte at `offset`, with its column in characters.
    pub(super) fn character_at(&self, offset: usize) -> Point {
        self.locate(offset, ColumnUnit::Char)
    }

    /// The last byte before `offset`, which may be a line's ending.
    pub(super) fn before(&self, offset: usize) -> Point {
        match self.source.as_bytes()[..offset].last() {
            Some(b'\n') => self.at(offset - 1),
            Some(_) => (self.at(offset).0, self.at(offset).1 - 1),
            None => (0, 0),
        }
    }

    /// The last byte that CPython's tokenizer has read when it gives `token`.
    pub(super) fn cursor(&self, token: Token) -> Point {
        if self.has_no_columns(token) && token.end() < self.source.len() {
            let (line, column) = self.at(token.end());
            return (line, column - 1);
        }
        self.before(token.end())
    }

    pub(super) fn has_no_columns(&self, token: Token) -> bool {
        matches!(token.kind, Kind::Indent | Kind::Dedent | Kind::End)
            || token.start() == self.source.len()
    }

    pub(super) fn start(&self, token: Token) -> Point {
        if self.has_no_columns(token) { (self.cursor(token).0, 0) } else { self.at(token.start()) }
    }

    pub(super) fn end(&self, token: Token) -> Point {
        let (line, column) = self.cursor(token);
        (line, if self.has_no_columns(token) { 0 } else { column + 1 })
    }

    /// Places an error that is raised when the tokenizer is on `current_line`.
    ///
    /// CPython turns both columns into characters by the text of the first line.
    pub(super) fn place(
        &self,
        error: Diagnostic,
        start: Point,
        end: Point,
        current_line: i32,
    ) -> Diagnostic {
        let line = self.lines.line(start.0 as usize).unwrap_or_default();
        let line = if current_line > start.0 { line.trim_end_matches('\n') } else { line };
        let in_characters = |(number, column): Point| {
            let Ok(length) = usize::try_from(column) else { return (number, column) };
            let count = line[..line.ceil_char_boundary(length)].chars().count();
            (number, count as i32 + i32::from(length > line.len()))
        };
        error.between(in_characters(start), in_characters(end))
    }
}
