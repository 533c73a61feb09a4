//! Blank space, line structure and indentation.

use std::cmp::Ordering;

use super::block::skip_spaces;
use super::{Kind, LexErrorKind, Lexer};
use crate::Mode;

/// The most blocks that can be open, the module's own included.
const MAX_INDENTS: usize = 100;
const TAB_WIDTH: usize = 8;

/// A line's indentation, measured two ways. Blocks must nest alike by both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Indentation {
    wide_tabs: usize,
    narrow_tabs: usize,
}

impl Indentation {
    fn spaces(count: usize) -> Self {
        Self { wide_tabs: count, narrow_tabs: count }
    }
}

impl Lexer<'_> {
    /// Moves from a `Newline` to the first token of the next logical line.
    #[inline(never)]
    pub(crate) fn next_line(&mut self) {
        if self.token.at_implied_newline {
            return self.after_implied_newline();
        }
        let mut line_start = self.token.end;
        loop {
            self.begin_line(line_start);
            let mut start = skip_spaces(self.bytes(), line_start);
            let mut indentation = Indentation::spaces(start - line_start);
            if matches!(self.byte(start), b'\t' | b'\x0c' | b'\\') {
                let Some(measured) = self.measure_unusual(line_start) else { return };
                (start, indentation) = measured;
            }
            match self.byte(start) {
                b'\n' => line_start = start + 1,
                b'#' => match self.comment(start) {
                    None => return,
                    Some(end) if end == self.source.len() && self.ignores_types_on_line() => {
                        line_start = end
                    }
                    Some(end) if end == self.source.len() => return self.end_on_blank_line(),
                    Some(end) => line_start = end + 1,
                },
                0 if self.options.mode == Mode::Exec => return self.end_on_blank_line(),
                _ if indentation == self.indentation => return self.first_token(start),
                _ => return self.change_indentation(start, indentation),
            }
        }
    }

    /// Moves on from a `Dedent`.
    #[inline]
    pub(crate) fn leave_dedent(&mut self) {
        match self.pending_dedents {
            0 => self.first_token(self.token.end),
            _ => self.pending_dedents -= 1,
        }
    }

    #[inline(always)]
    fn first_token(&mut self, start: usize) {
        if start == self.source.len() && self.options.mode == Mode::Exec {
            self.begin_token(start);
            return self.emit(Kind::End, start);
        }
        self.scan(start);
    }

    /// Finds the end and the width of indentation that is not all spaces.
    fn measure_unusual(&mut self, mut offset: usize) -> Option<(usize, Indentation)> {
        let (mut wide_tabs, mut narrow_tabs) = (0, 0);
        // The first backslash that is indented at all settles the indentation.
        let mut settled = None;
        loop {
            (wide_tabs, narrow_tabs) = match self.byte(offset) {
                b' ' => (wide_tabs + 1, narrow_tabs + 1),
                b'\t' => ((wide_tabs / TAB_WIDTH + 1) * TAB_WIDTH, narrow_tabs + 1),
                b'\x0c' => (0, 0),
                b'\\' => {
                    settled = settled.or((wide_tabs > 0).then_some(Indentation::spaces(wide_tabs)));
                    offset = self.continue_line(offset)?;
                    continue;
                }
                _ => {
                    return Some((
                        offset,
                        settled.unwrap_or(Indentation { wide_tabs, narrow_tabs }),
                    ));
                }
            };
            offset += 1;
        }
    }

    fn change_indentation(&mut self, start: usize, new: Indentation) {
        self.begin_token(start);
        let line = self.token.line_start..start;
        if new.wide_tabs > self.indentation.wide_tabs {
            if self.outer_indentation.len() + 1 >= MAX_INDENTS {
                return self.fail(LexErrorKind::IndentationTooDeep, line);
            }
            if new.narrow_tabs <= self.indentation.narrow_tabs {
                return self.fail(LexErrorKind::InconsistentTabs, line);
            }
            self.outer_indentation.push(std::mem::replace(&mut self.indentation, new));
            return self.emit(Kind::Indent, start);
        }
        let open = self.outer_indentation.len();
        while new.wide_tabs < self.indentation.wide_tabs {
            self.indentation = self.outer_indentation.pop().unwrap_or_default();
        }
        match new.wide_tabs.cmp(&self.indentation.wide_tabs) {
            Ordering::Equal if new == self.indentation => {
                self.pending_dedents = open - self.outer_indentation.len() - 1;
                self.emit(Kind::Dedent, start);
            }
            Ordering::Equal => self.fail(LexErrorKind::InconsistentTabs, line),
            _ => self.fail(LexErrorKind::UnmatchedDedent, line),
        }
    }

    /// Reads the next token, from a byte that is blank or starts a comment or a continuation.
    #[inline(never)]
    pub(super) fn scan_after_blanks(&mut self, mut offset: usize) {
        loop {
            let next = match self.byte(offset) {
                b'\n' if self.token.brackets > 0 => {
                    self.begin_line(offset + 1);
                    Some(offset + 1)
                }
                b' ' | b'\t' | b'\x0c' => Some(offset + 1),
                b'#' => self.comment(offset),
                b'\\' => self.continue_line(offset),
                _ => return self.scan(offset),
            };
            let Some(next) = next else { return };
            offset = skip_spaces(self.bytes(), next);
        }
    }

    /// Passes a backslash and the line ending after it.
    fn continue_line(&mut self, backslash: usize) -> Option<usize> {
        let error = match (self.byte(backslash + 1), self.byte(backslash + 2)) {
            (b'\n', 1..) => {
                self.begin_line(backslash + 2);
                return Some(backslash + 2);
            }
            (b'\n', 0) => LexErrorKind::EndAfterContinuation,
            (0, _) if self.options.mode == Mode::Exec => LexErrorKind::EndAfterContinuation,
            _ => LexErrorKind::TextAfterContinuation,
        };
        self.fail(error, backslash..backslash + 1);
        None
    }

    /// Gives the token for the end of the source. A module or a statement gets a last `Newline`.
    #[cold]
    pub(super) fn end_of_source(&mut self) {
        let has_tokens = self.token.previous_end.line() > 0;
        self.token.at_implied_newline = self.token.brackets == 0
            && has_tokens
            && matches!(self.options.mode, Mode::Exec | Mode::Single);
        let kind = if self.token.at_implied_newline { Kind::Newline } else { Kind::End };
        self.begin_token(self.source.len());
        self.emit(kind, self.source.len());
    }

    fn end_on_blank_line(&mut self) {
        match self.options.mode {
            Mode::Exec => self.close_blocks(),
            _ => self.end_of_source(),
        }
    }

    #[cold]
    fn after_implied_newline(&mut self) {
        self.token.at_implied_newline = false;
        self.close_blocks();
    }

    fn close_blocks(&mut self) {
        let end = self.source.len();
        if self.outer_indentation.is_empty() {
            self.begin_token(end);
            self.emit(Kind::End, end);
        } else {
            self.change_indentation(end, Indentation::default());
        }
    }
}
