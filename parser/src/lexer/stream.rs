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
    pub(crate) fn next_token(&mut self) -> Result<Cursor, LexError> {
        let text = self.format_strings.last().and_then(|open| Some((open.style, open.text?)));
        match (text, self.lexer.token.kind) {
            (Some((style, context)), _) => self.lexer.format_text(style, context),
            (None, Kind::Newline) => self.lexer.next_line(),
            (None, Kind::Dedent) => self.lexer.leave_dedent(),
            (None, _) => self.lexer.advance(),
        }
        if let Some(error) = self.lexer.error.take() {
            return Err(error);
        }
        self.follow_format_strings()?;
        self.follow_brackets()?;
        Ok(self.lexer.token)
    }

    fn error(&self, kind: LexErrorKind) -> LexError {
        LexError { kind, range: self.lexer.token.start..self.lexer.token.end }
    }

    fn follow_format_strings(&mut self) -> Result<(), LexError> {
        let Cursor { kind, style, .. } = self.lexer.token;
        if kind == Kind::FormatStart {
            if self.format_strings.len() == MAX_FORMAT_DEPTH {
                return Err(self.error(LexErrorKind::FormatStringsTooDeep));
            }
            let (outer_brackets, text) = (self.brackets.len(), Some(TextContext::Body));
            self.format_strings.push(FormatString { style, outer_brackets, open_fields: 0, text });
            return Ok(());
        }
        let Some(open) = self.format_strings.last_mut() else { return Ok(()) };
        let directly_in_field = self.brackets.len() == open.outer_brackets + open.open_fields;
        match kind {
            Kind::FormatEnd => drop(self.format_strings.pop()),
            Kind::LeftBrace if open.text.is_some() => {
                (open.open_fields, open.text) = (open.open_fields + 1, None);
                if open.open_fields > MAX_FIELD_DEPTH {
                    return Err(self.error(LexErrorKind::FieldsTooDeep));
                }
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
        let character = |offset| char::from(self.lexer.byte(offset));
        match kind {
            Kind::LeftParen | Kind::LeftBracket | Kind::LeftBrace => self.brackets.push(start),
            Kind::RightParen | Kind::RightBracket | Kind::RightBrace => {
                match (self.brackets.pop().map(character), character(start)) {
                    (Some('('), ')') | (Some('['), ']') | (Some('{'), '}') => {}
                    (Some(opening), closing) => {
                        return Err(
                            self.error(LexErrorKind::MismatchedBracket { opening, closing })
                        );
                    }
                    (None, closing) => {
                        return Err(self.error(LexErrorKind::UnmatchedBracket(closing)));
                    }
                }
            }
            Kind::End => {
                if let Some(&opening) = self.brackets.last() {
                    let kind = LexErrorKind::UnclosedBracket(character(opening));
                    return Err(LexError { kind, range: opening..opening + 1 });
                }
            }
            _ => {}
        }
        Ok(())
    }
}
