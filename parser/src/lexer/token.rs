//! The kinds of token, and places in the source.

use pyast::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[rustfmt::skip]
pub(crate) enum Kind {
    // Names. `Match`, `Case` and `Type` are keywords only in their own statements.
    Name, Match, Case, Type,
    /// A name that is not all ASCII, and so has to be normalized.
    UnicodeName,

    // The other tokens that can start an expression.
    /// A plain decimal integer, whose value the lexer has worked out.
    SmallInteger,
    Integer, Float, Imaginary,
    /// A whole string or bytes literal.
    String,
    /// The prefix and opening quote of an f-string or a t-string.
    FormatStart,
    None, True, False, Ellipsis, LeftParen, LeftBracket, LeftBrace,
    Plus, Minus, Tilde, Star, Not, Lambda, Await,

    // The other keywords.
    And, As, Assert, Async, Break, Class, Continue, Def, Del, Elif, Else, Except, Finally, For,
    From, Global, If, Import, In, Is, Nonlocal, Or, Pass, Raise, Return, Try, While, With, Yield,

    // The other punctuation.
    RightParen, RightBracket, RightBrace, Comma, Colon, Semicolon, Dot, Arrow, Exclamation,
    Equal, Walrus, Slash, DoubleSlash, Percent, At, DoubleStar, LeftShift, RightShift, Ampersand,
    Pipe, Caret, Less, LessEqual, Greater, GreaterEqual, DoubleEqual,
    /// `!=` or `<>`.
    NotEqual,
    /// Any of `+=`, `-=` and their like.
    AugmentedAssign,

    /// Literal text in an f-string or a t-string.
    FormatText,
    /// The closing quote of an f-string or a t-string.
    FormatEnd,
    TypeComment, Newline, Indent, Dedent, End,
    /// An ASCII character that Python has no use for: `$`, `?` or a backquote.
    Stray,
    /// The lexer failed, and holds the reason.
    Error,
}

impl Kind {
    #[inline(always)]
    pub(crate) fn is_name(self) -> bool {
        self <= Self::UnicodeName
    }

    /// Whether an expression, starred or not, can start with this.
    #[inline(always)]
    pub(crate) fn starts_expression(self) -> bool {
        self <= Self::Await
    }

    #[inline(always)]
    pub(crate) fn starts_string(self) -> bool {
        matches!(self, Self::String | Self::FormatStart)
    }
}

/// A line and a column in bytes, packed so that they move as one word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place(u64);

impl Place {
    #[inline(always)]
    pub(crate) fn new(line: i32, column: usize) -> Self {
        Self(u64::from(line as u32) | (column as u64) << 32)
    }

    pub(crate) fn start_of(span: Span) -> Self {
        Self::new(span.lineno, span.col_offset as usize)
    }

    #[inline(always)]
    pub(crate) fn line(self) -> i32 {
        self.0 as i32
    }

    #[inline(always)]
    pub(crate) fn to(self, end: Self) -> Span {
        Span::new(self.line(), (self.0 >> 32) as i32, end.line(), (end.0 >> 32) as i32)
    }
}

/// The prefix and the quotes of a string literal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Style {
    /// A set of the flags below.
    pub(super) flags: u8,
    pub(crate) quote: u8,
    /// 1 or 3.
    pub(crate) quote_length: u8,
    pub(crate) prefix_length: u8,
}

impl Style {
    pub(crate) const RAW: u8 = 1;
    pub(crate) const BYTES: u8 = 2;
    pub(crate) const UNICODE: u8 = 4;
    pub(crate) const FORMAT: u8 = 8;
    pub(crate) const TEMPLATE: u8 = 16;
    /// The text of the token holds a backslash.
    pub(crate) const BACKSLASH: u8 = 32;
    /// The token is a `FormatText` that ends in `{{` or `}}`.
    pub(crate) const DOUBLED_BRACE: u8 = 64;

    /// Whether any of `flags` is set.
    #[inline(always)]
    pub(crate) fn has(self, flags: u8) -> bool {
        self.flags & flags != 0
    }

    /// The letter that messages call an f-string or a t-string by.
    pub(crate) fn letter(self) -> char {
        if self.has(Self::TEMPLATE) { 't' } else { 'f' }
    }

    /// Whether the text of the token differs from its value.
    #[inline(always)]
    pub(crate) fn has_escapes(self) -> bool {
        self.flags & (Self::BACKSLASH | Self::RAW) == Self::BACKSLASH
    }
}
