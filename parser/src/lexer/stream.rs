//! The tokens of a source, read without a parser.

use super::{
    Cursor, Kind, LexError, LexErrorKind, Lexer, MAX_FIELD_DEPTH, MAX_FORMAT_DEPTH, Style,
    TextContext,
};
use crate::Options;

/// Drives a [`Lexer`] by following brackets and f-strings, and checks that brackets match.
pub(crate) struct TokenStream<'a> {
    lexer: Lexer<'a>,
    /// The offsets of the open brackets.
    brackets: Vec<usize>,
    format_strings: Vec<FormatString>,
}

/// An f-string or a t-string that is open.
struct FormatString {
    style: Style,
    /// The offset of its prefix.
    start: usize,
    /// How many brackets were open at its start.
    outer_brackets: usize,
    open_fields: usize,
    /// Where the next token is, unless that is in a field's expression.
    text: Option<TextContext>,
}

impl<'a> TokenStream<'a> {
    pub(crate) fn new(source: &'a str, options: &Options) -> Self {
        let lexer = Lexer::new(source, options);
        Self { lexer, brackets: Vec::new(), format_strings: Vec::new() }
    }

    /// The next token. Do not ask again after an error or the `End`.
    pub(crate) fn next_token(&mut self) -> Result<&Cursor, LexError> {
        let text = self.format_strings.last().and_then(|open| Some((open.style, open.text?)));
        match (text, self.lexer.token.kind) {
            (Some((style, context)), _) => self.lexer.format_text(style, context),
            (None, Kind::Newline) => self.lexer.next_line(),
            (None, Kind::Dedent) => self.lexer.leave_dedent(),
            (None, _) => self.lexer.advance(),
        }
        if let Some(error) = self.lexer.error.take() {
            return Err(self.in_context(error));
        }
        self.follow_format_strings()?;
        self.follow_brackets()?;
        Ok(&self.lexer.token)
    }

    /// Whether the current line has a `# type: ignore` that counts.
    pub(crate) fn ignores_types_on_line(&self) -> bool {
        self.lexer.ignores_types_on_line()
    }

    /// Makes `<>` one token from here on.
    pub(crate) fn enable_diamond_operator(&mut self) {
        self.lexer.diamond_operator = true;
    }

    /// The offset of the innermost bracket that is open.
    pub(crate) fn open_bracket(&self) -> Option<usize> {
        self.brackets.last().copied()
    }

    pub(crate) fn in_format_string(&self) -> bool {
        !self.format_strings.is_empty()
    }

    /// Puts the blame for a string that does not end on the f-string that is open, if any.
    fn in_context(&self, mut error: LexError) -> LexError {
        let (LexErrorKind::UnterminatedString(style), Some(open)) =
            (error.kind, self.format_strings.last())
        else {
            return error;
        };
        if open.text.is_some() {
            error.range.start = open.start;
        } else if (style.quote, style.quote_length) == (open.style.quote, open.style.quote_length) {
            let field = self.brackets.get(open.outer_brackets + open.open_fields - 1);
            error.kind = LexErrorKind::UnterminatedField {
                style: open.style,
                opening: field.copied().unwrap_or(open.start),
            };
        }
        error
    }

    fn error(&self, kind: LexErrorKind) -> LexError {
        LexError { kind, range: self.lexer.token.start..self.lexer.token.end }
    }

    fn follow_format_strings(&mut self) -> Result<(), LexError> {
        let Cursor { kind, style, start, .. } = self.lexer.token;
        if kind == Kind::FormatStart {
            if self.format_strings.len() == MAX_FORMAT_DEPTH {
                return Err(self.error(LexErrorKind::FormatStringsTooDeep));
            }
            let (outer_brackets, text) = (self.brackets.len(), Some(TextContext::Body));
            self.format_strings.push(FormatString {
                style,
                start,
                outer_brackets,
                open_fields: 0,
                text,
            });
            return Ok(());
        }
        let Some(open) = self.format_strings.last_mut() else { return Ok(()) };
        let directly_in_field = self.brackets.len() == open.outer_brackets + open.open_fields;
        match kind {
            Kind::FormatEnd => {
                // A quote in a format spec leaves its fields open, and they belong to no outer string.
                let left_open = open.open_fields;
                self.format_strings.pop();
                self.format_strings.iter_mut().for_each(|outer| outer.outer_brackets += left_open);
            }
            Kind::LeftBrace if open.text.is_some() => {
                (open.open_fields, open.text) = (open.open_fields + 1, None);
                if open.open_fields > MAX_FIELD_DEPTH {
                    let kind = LexErrorKind::FieldsTooDeep(open.style);
                    return Err(self.error(kind));
                }
            }
            Kind::RightParen | Kind::RightBracket if directly_in_field => {
                let kind = LexErrorKind::UnmatchedInField(open.style);
                return Err(self.error(kind));
            }
            Kind::RightBrace if directly_in_field => {
                open.open_fields -= 1;
                let in_spec = open.open_fields > 0;
                open.text =
                    Some(if in_spec { TextContext::SpecAfterField } else { TextContext::Body });
            }
            _ if directly_in_field && self.lexer.starts_format_spec() => {
                open.text = Some(TextContext::Spec);
            }
            _ => {}
        }
        Ok(())
    }

    fn follow_brackets(&mut self) -> Result<(), LexError> {
        let Cursor { kind, start, .. } = self.lexer.token;
        match kind {
            Kind::LeftParen | Kind::LeftBracket | Kind::LeftBrace => self.brackets.push(start),
            Kind::RightParen | Kind::RightBracket | Kind::RightBrace => {
                let opening = self
                    .brackets
                    .pop()
                    .ok_or_else(|| self.error(LexErrorKind::UnmatchedBracket))?;
                let pair = [self.lexer.byte(opening), self.lexer.byte(start)];
                if !matches!(&pair, b"()" | b"[]" | b"{}") {
                    return Err(self.error(LexErrorKind::MismatchedBracket { opening }));
                }
            }
            Kind::End if !self.brackets.is_empty() => {
                return Err(self.error(LexErrorKind::UnclosedBracket));
            }
            _ => {}
        }
        Ok(())
    }
}
