//! The lexer. It holds one token, and keeps no list of them.
//!
//! It has no modes to test on each token. Instead its caller, who knows where it is in the grammar,
//! picks the way to go on: [`Lexer::advance`] within a line, [`Lexer::next_line`] after a `Newline`,
//! [`Lexer::leave_dedent`] after a `Dedent`, and [`Lexer::format_text`] in an f-string.
//! [`TokenStream`] makes those choices by itself.

mod block;
mod comment;
mod error;
mod layout;
mod name;
mod number;
mod stream;
mod string;
mod token;

use std::ops::Range;

pub(crate) use error::{LexError, LexErrorKind};
use pyast::{Diagnostic, TypeIgnore};
pub(crate) use stream::TokenStream;
pub(crate) use string::{MAX_FIELD_DEPTH, MAX_FORMAT_DEPTH, TextContext};
pub(crate) use token::{Kind, Place, Style};

use self::layout::Indentation;
use crate::{Comment, Options};

const MAX_BRACKETS: u32 = 200;

/// The current token, and all else that changes within a logical line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor {
    pub(crate) kind: Kind,
    /// The offset of the token's first byte.
    pub(crate) start: usize,
    /// The offset after its last byte, where the search for the next token begins.
    pub(crate) end: usize,
    /// Where the token starts.
    pub(crate) place: Place,
    /// Where the token before it ends, layout apart.
    pub(crate) previous_end: Place,
    /// The value of a `SmallInteger`.
    pub(crate) integer: i64,
    /// The style of a `String`, a `FormatStart` or a `FormatText`.
    pub(crate) style: Style,
    /// How many brackets are open, the token included.
    pub(crate) brackets: u32,
    /// The line that `end` is on, and the offset at which that starts.
    line: i32,
    line_start: usize,
    /// Whether the last token was a `Newline` that stands for the end of the source.
    at_implied_newline: bool,
}

pub(crate) struct Lexer<'a> {
    pub(crate) token: Cursor,
    /// Has no NUL and no carriage return.
    pub(crate) source: &'a str,
    pub(crate) options: Options,
    /// The indentation of the innermost block, and of those around it.
    indentation: Indentation,
    outer_indentation: Vec<Indentation>,
    /// How many `Dedent`s follow the current one.
    pending_dedents: usize,
    /// Whether `<>` has taken the place of `!=`, by the future import `barry_as_FLUFL`.
    pub(crate) diamond_operator: bool,
    /// Why the token is an `Error`.
    pub(crate) error: Option<LexError>,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) comments: Vec<Comment<'a>>,
    pub(crate) type_ignores: Vec<TypeIgnore<'a>>,
}

/// A state to go back to, from later in the same logical line.
pub(crate) struct Checkpoint {
    token: Cursor,
    warnings: usize,
    comments: usize,
    type_ignores: usize,
}

impl<'a> Lexer<'a> {
    /// Makes a lexer that is before the first line: call [`Lexer::next_line`] first.
    #[inline]
    pub(crate) fn new(source: &'a str, options: &Options) -> Self {
        let token = Cursor {
            kind: Kind::Newline,
            start: 0,
            end: 0,
            place: Place::default(),
            previous_end: Place::default(),
            integer: 0,
            style: Style::default(),
            brackets: 0,
            line: 0,
            line_start: 0,
            at_implied_newline: false,
        };
        Self {
            token,
            source,
            options: *options,
            indentation: Indentation::default(),
            outer_indentation: Vec::new(),
            pending_dedents: 0,
            diamond_operator: false,
            error: None,
            warnings: Vec::new(),
            comments: Vec::new(),
            type_ignores: Vec::new(),
        }
    }

    /// The text of the current token.
    #[inline(always)]
    pub(crate) fn text(&self) -> &'a str {
        &self.source[self.token.start..self.token.end]
    }

    /// Where the current token ends.
    #[inline(always)]
    pub(crate) fn end_place(&self) -> Place {
        self.place_of(self.token.end)
    }

    /// Moves to the next token of the logical line.
    #[inline(never)]
    pub(crate) fn advance(&mut self) {
        let end = self.token.end;
        self.token.previous_end = self.place_of(end);
        // Whether one space comes first is too even a bet to branch on.
        self.scan_inline(end + usize::from(self.byte(end) == b' '));
    }

    /// Whether the token touches a `=` that is not part of `==`.
    #[inline(always)]
    pub(crate) fn equal_sign_follows(&self) -> bool {
        self.byte(self.token.end) == b'=' && self.byte(self.token.end + 1) != b'='
    }

    pub(crate) fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            token: self.token,
            warnings: self.warnings.len(),
            comments: self.comments.len(),
            type_ignores: self.type_ignores.len(),
        }
    }

    pub(crate) fn rewind(&mut self, checkpoint: &Checkpoint) {
        self.token = checkpoint.token;
        self.error = None;
        self.warnings.truncate(checkpoint.warnings);
        self.comments.truncate(checkpoint.comments);
        self.type_ignores.truncate(checkpoint.type_ignores);
    }

    #[inline(always)]
    fn bytes(&self) -> &'a [u8] {
        self.source.as_bytes()
    }

    /// The byte at `offset`, or NUL past the end.
    #[inline(always)]
    pub(crate) fn byte(&self, offset: usize) -> u8 {
        self.bytes().get(offset).copied().unwrap_or(0)
    }

    /// The place of an offset on the current line.
    #[inline(always)]
    fn place_of(&self, offset: usize) -> Place {
        Place::new(self.token.line, offset - self.token.line_start)
    }

    #[inline(always)]
    fn begin_line(&mut self, offset: usize) {
        self.token.line += 1;
        self.token.line_start = offset;
    }

    #[inline(always)]
    fn begin_token(&mut self, start: usize) {
        self.token.start = start;
        self.token.place = self.place_of(start);
    }

    #[inline(always)]
    fn emit(&mut self, kind: Kind, end: usize) {
        self.token.kind = kind;
        self.token.end = end;
    }

    #[cold]
    #[inline(never)]
    fn fail(&mut self, kind: LexErrorKind, range: Range<usize>) {
        self.token.kind = Kind::Error;
        self.error = Some(LexError { kind, range });
    }

    /// Reads the first token from `start` on.
    #[inline(never)]
    fn scan(&mut self, start: usize) {
        self.scan_inline(start);
    }

    #[inline(always)]
    fn scan_inline(&mut self, start: usize) {
        self.begin_token(start);
        let byte = self.byte(start);
        if name::starts_name(byte) {
            return self.name(start);
        }
        match byte {
            b'(' => self.open(Kind::LeftParen, start),
            b'[' => self.open(Kind::LeftBracket, start),
            b'{' => self.open(Kind::LeftBrace, start),
            b')' => self.close(Kind::RightParen, start),
            b']' => self.close(Kind::RightBracket, start),
            b'}' => self.close(Kind::RightBrace, start),
            b',' => self.emit(Kind::Comma, start + 1),
            b':' => self.maybe_with_equal(start + 1, Kind::Colon, Kind::Walrus),
            b'=' => self.maybe_with_equal(start + 1, Kind::Equal, Kind::DoubleEqual),
            b'.' if !matches!(self.byte(start + 1), b'.'..=b'9') => self.emit(Kind::Dot, start + 1),
            b'\n' if self.token.brackets == 0 => self.emit(Kind::Newline, start + 1),
            b'\n' | b' ' | b'\t' | b'\x0c' | b'#' | b'\\' => self.scan_after_blanks(start),
            b'0'..=b'9' => self.number(start),
            b'"' | b'\'' => self.string(start, 0),
            _ => self.operator(start),
        }
    }

    #[inline(always)]
    fn open(&mut self, kind: Kind, start: usize) {
        self.token.brackets += 1;
        if self.token.brackets > MAX_BRACKETS {
            return self.fail(LexErrorKind::BracketsTooDeep, start..start + 1);
        }
        self.emit(kind, start + 1);
    }

    /// Whether the bracket matches an opening one is for the caller to see.
    #[inline(always)]
    fn close(&mut self, kind: Kind, start: usize) {
        self.token.brackets = self.token.brackets.saturating_sub(1);
        self.emit(kind, start + 1);
    }

    #[inline(always)]
    fn maybe_with_equal(&mut self, end: usize, without: Kind, with: Kind) {
        let has_equal = self.byte(end) == b'=';
        self.emit(if has_equal { with } else { without }, end + usize::from(has_equal));
    }

    #[inline(never)]
    fn operator(&mut self, start: usize) {
        let (kind, length) = match (self.byte(start), self.byte(start + 1)) {
            (b'.', b'0'..=b'9') => return self.number(start),
            (b'.', b'.') if self.byte(start + 2) == b'.' => {
                return self.emit(Kind::Ellipsis, start + 3);
            }
            (b'.', _) => return self.emit(Kind::Dot, start + 1),
            (b'-', b'>') => return self.emit(Kind::Arrow, start + 2),
            (b'<', b'>') if self.diamond_operator => return self.emit(Kind::NotEqual, start + 2),
            (b';', _) => return self.emit(Kind::Semicolon, start + 1),
            (b'~', _) => return self.emit(Kind::Tilde, start + 1),
            (b'*', b'*') => (Kind::DoubleStar, 2),
            (b'/', b'/') => (Kind::DoubleSlash, 2),
            (b'<', b'<') => (Kind::LeftShift, 2),
            (b'>', b'>') => (Kind::RightShift, 2),
            (b'<', _) => return self.maybe_with_equal(start + 1, Kind::Less, Kind::LessEqual),
            (b'>', _) => {
                return self.maybe_with_equal(start + 1, Kind::Greater, Kind::GreaterEqual);
            }
            (b'!', _) => {
                return self.maybe_with_equal(start + 1, Kind::Exclamation, Kind::NotEqual);
            }
            (b'+', _) => (Kind::Plus, 1),
            (b'-', _) => (Kind::Minus, 1),
            (b'*', _) => (Kind::Star, 1),
            (b'/', _) => (Kind::Slash, 1),
            (b'%', _) => (Kind::Percent, 1),
            (b'@', _) => (Kind::At, 1),
            (b'&', _) => (Kind::Ampersand, 1),
            (b'|', _) => (Kind::Pipe, 1),
            (b'^', _) => (Kind::Caret, 1),
            (b'$' | b'?' | b'`', _) => return self.emit(Kind::Stray, start + 1),
            (0, _) => return self.end_of_source(),
            (byte, _) => {
                return self.fail(LexErrorKind::InvalidCharacter(byte.into()), start..start + 1);
            }
        };
        self.maybe_with_equal(start + length, kind, Kind::AugmentedAssign);
    }
}
