//! Between positions in a tree and places in its source text.

use std::borrow::Cow;
use std::iter;
use std::ops::Range;

use crate::{Node, Span};

/// What a column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ColumnUnit {
    /// UTF-8 bytes, as the tree does.
    Byte,
    /// Code points, as Python's strings and syntax errors do.
    Char,
    /// UTF-16 code units, as JavaScript and the Language Server Protocol do.
    Utf16,
}

impl ColumnUnit {
    fn count(self, text: &str) -> usize {
        match self {
            Self::Byte => text.len(),
            Self::Char => text.chars().count(),
            Self::Utf16 => text.encode_utf16().count(),
        }
    }

    /// The byte at which `column` starts, unless that is within a character or past the end.
    fn find(self, text: &str, column: usize) -> Option<usize> {
        let width = match self {
            Self::Byte => return text.is_char_boundary(column).then_some(column),
            Self::Char => |_| 1,
            Self::Utf16 => char::len_utf16,
        };
        let (mut characters, mut left) = (text.chars(), column);
        while left > 0 {
            left = left.checked_sub(width(characters.next()?))?;
        }
        Some(text.len() - characters.as_str().len())
    }
}

/// A place between two characters of a source text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position {
    /// The line, counted from 1.
    pub line: usize,
    /// The column, counted from 0 in some [`ColumnUnit`].
    pub column: usize,
}

/// The lines of a source text, for converting between positions, offsets and columns.
///
/// Lines end as Python's do: at `\n`, `\r\n` or `\r`. Each method returns `None` for a place that
/// is not in the text, or is within a character.
///
/// ```
/// use pyast::{ColumnUnit, LineIndex, Position};
///
/// let lines = LineIndex::new("pass\r\n'🐍' + x");
/// let x = Position { line: 2, column: 9 };
/// assert_eq!(lines.offset(x, ColumnUnit::Byte), Some(15));
/// assert_eq!(lines.position(15, ColumnUnit::Char), Some(Position { line: 2, column: 6 }));
/// assert_eq!(lines.convert(x, ColumnUnit::Byte, ColumnUnit::Utf16).unwrap().column, 7);
/// ```
#[derive(Clone, Debug)]
pub struct LineIndex<'s> {
    source: &'s str,
    starts: Vec<usize>,
    is_ascii: bool,
}

impl<'s> LineIndex<'s> {
    /// Finds the lines of `source`.
    pub fn new(source: &'s str) -> Self {
        Self::up_to(source, usize::MAX)
    }

    /// An index that is right for the lines up to `last`.
    fn up_to(source: &'s str, last: usize) -> Self {
        let bytes = source.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes);
        let ends = ends.filter(|&end| !bytes[end..].starts_with(b"\r\n")).take(last);
        let starts = iter::once(0).chain(ends.map(|end| end + 1)).collect();
        Self { source, starts, is_ascii: last == usize::MAX && source.is_ascii() }
    }

    /// The text of a line, with its line ending. The line after the last ending is empty.
    pub fn line(&self, line: usize) -> Option<&'s str> {
        let start = *self.starts.get(line.checked_sub(1)?)?;
        Some(&self.source[start..self.starts.get(line).copied().unwrap_or(self.source.len())])
    }

    /// The byte offset of a position whose column counts `unit`.
    pub fn offset(&self, position: Position, unit: ColumnUnit) -> Option<usize> {
        let column = self.simplest(unit).find(self.line(position.line)?, position.column)?;
        Some(self.starts[position.line - 1] + column)
    }

    /// The position of a byte offset, with its column counted in `unit`.
    pub fn position(&self, offset: usize, unit: ColumnUnit) -> Option<Position> {
        let line = self.starts.partition_point(|&start| start <= offset);
        let before = self.source.get(self.starts[line - 1]..offset)?;
        Some(Position { line, column: self.simplest(unit).count(before) })
    }

    /// The same position, with its column counted in another unit.
    pub fn convert(
        &self,
        position: Position,
        from: ColumnUnit,
        to: ColumnUnit,
    ) -> Option<Position> {
        self.position(self.offset(position, from)?, to)
    }

    /// The bytes that a span covers. As in Python, a column past the end of its line is that end.
    pub fn range(&self, span: Span) -> Option<Range<usize>> {
        let offset = |line: i32, column: i32| {
            let line = usize::try_from(line).ok()?;
            let column = usize::try_from(column).ok()?.min(self.line(line)?.len());
            self.offset(Position { line, column }, ColumnUnit::Byte)
        };
        let start = offset(span.lineno, span.col_offset)?;
        Some(start..offset(span.end_lineno, span.end_col_offset)?.max(start))
    }

    /// The span of a range of bytes: the inverse of [`LineIndex::range`].
    pub fn span(&self, range: Range<usize>) -> Option<Span> {
        let place = |offset| {
            let Position { line, column } = self.position(offset, ColumnUnit::Byte)?;
            Some((i32::try_from(line).ok()?, i32::try_from(column).ok()?))
        };
        let (start, end) = (place(range.start)?, place(range.end)?);
        Some(Span::new(start.0, start.1, end.0, end.1))
    }

    /// What [`get_source_segment`] returns, without searching for the lines again.
    pub fn segment(&self, span: Span, padded: bool) -> Option<Cow<'s, str>> {
        let range = self.range(span)?;
        let text = &self.source[range.clone()];
        if !padded || span.lineno == span.end_lineno {
            return Some(text.into());
        }
        let before = &self.source[self.starts[span.lineno as usize - 1]..range.start];
        let padding = before.chars().map(|c| if c == '\t' || c == '\x0c' { c } else { ' ' });
        Some((padding.collect::<String>() + text).into())
    }

    fn simplest(&self, unit: ColumnUnit) -> ColumnUnit {
        if self.is_ascii { ColumnUnit::Byte } else { unit }
    }
}

/// The part of `source` that a node was parsed from, unless its position is missing or outside it.
///
/// With `padded`, the first line of a node of several lines keeps its column. For many nodes of one
/// source, make a [`LineIndex`] once and call [`LineIndex::segment`].
///
/// ```
/// use pyast::{Arena, Builder, Span, get_source_segment};
///
/// let arena = Arena::new();
/// let list = Builder::new(&arena).list().span(Span::new(1, 4, 2, 5)).finish();
/// assert_eq!(get_source_segment("x = [\n    ]", &list, true).unwrap(), "    [\n    ]");
/// ```
pub fn get_source_segment<'s, 'a>(
    source: &'s str,
    node: impl Node<'a>,
    padded: bool,
) -> Option<Cow<'s, str>> {
    let span = node.as_node().span()?;
    let last = usize::try_from(span.lineno.max(span.end_lineno)).ok()?;
    LineIndex::up_to(source, last).segment(span, padded)
}
