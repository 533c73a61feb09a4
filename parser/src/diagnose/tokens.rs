//! All the tokens of a source, up to its end or to the first that the lexer refuses.

use crate::Options;
use crate::lexer::{Kind, LexError, LexErrorKind, Style, TokenStream};

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) kind: Kind,
    /// The style of a `String`, a `FormatStart` or a `FormatText`.
    pub(super) style: Style,
    /// Whether a bracket is open after the token.
    pub(super) in_brackets: bool,
    start: u32,
    end: u32,
}

impl Token {
    pub(super) fn start(self) -> usize {
        self.start as usize
    }

    pub(super) fn end(self) -> usize {
        self.end as usize
    }

    pub(super) fn text(self, source: &str) -> &str {
        &source[self.start()..self.end()]
    }
}

pub(super) struct Tokens {
    /// The last is an `End` or an `Error`.
    pub(super) list: Vec<Token>,
    pub(super) error: Option<LexError>,
    /// Where the innermost bracket that is open after the last token is.
    pub(super) open_bracket: Option<usize>,
    /// Whether an f-string or a t-string is open there.
    pub(super) in_format_string: bool,
    /// The index of the token from which `<>` takes the place of `!=`.
    pub(super) diamond_from: Option<usize>,
}

impl Tokens {
    pub(super) fn of(source: &str, options: &Options) -> Self {
        let mut stream = TokenStream::new(source, &Options { comments: false, ..*options });
        let mut list = Vec::<Token>::with_capacity(source.len() / 6);
        let (mut diamond_from, mut imports_future) = (None, false);
        let mut error = loop {
            let before = list.last().map_or(0, |token| token.end());
            let (kind, style, mut range, error) = match stream.next_token() {
                Ok(token) => (token.kind, token.style, token.start..token.end, None),
                Err(error) => (Kind::Error, Style::default(), before..before, Some(error)),
            };
            // To CPython, the comment at the end of a line is part of its `Newline`, unless it is a token.
            if kind == Kind::Newline
                && range.start > before
                && !range.is_empty()
                && !stream.ignores_types_on_line()
            {
                range.start =
                    source[before..range.start].find('#').map_or(range.start, |at| before + at);
            }
            match kind {
                Kind::Import => {
                    imports_future = matches!(list[..], [.., from, module] if from.kind == Kind::From && module.text(source) == "__future__")
                }
                Kind::Newline | Kind::Semicolon => {
                    imports_future = false;
                    if diamond_from.is_some() {
                        stream.enable_diamond_operator();
                    }
                }
                Kind::Name if imports_future && &source[range.clone()] == "barry_as_FLUFL" => {
                    diamond_from.get_or_insert(list.len());
                }
                _ => {}
            }
            let (start, end) = (range.start as u32, range.end as u32);
            list.push(Token {
                kind,
                style,
                in_brackets: stream.open_bracket().is_some(),
                start,
                end,
            });
            if matches!(kind, Kind::End | Kind::Error) {
                break error;
            }
        };
        if let Some(LexError { kind: LexErrorKind::TextAfterContinuation, range }) = &mut error {
            range.start = start_of_joined_lines(source, &list, range.start);
        }
        let (open_bracket, in_format_string) = (stream.open_bracket(), stream.in_format_string());
        Self { list, error, open_bracket, in_format_string, diamond_from }
    }

    /// The error that the source ends in, if CPython prefers it to any that the parser raises first.
    pub(super) fn overriding_error(&self) -> Option<&LexError> {
        use LexErrorKind::*;
        self.error.as_ref().filter(|error| {
            !matches!(
                error.kind,
                UnclosedBracket
                    | TextAfterContinuation
                    | EndAfterContinuation
                    | IndentationTooDeep
                    | UnmatchedDedent
                    | InconsistentTabs
            )
        })
    }
}

/// Where the first of the lines starts that strings and backslashes join to the one at `offset`.
fn start_of_joined_lines(source: &str, tokens: &[Token], mut offset: usize) -> usize {
    while let Some(ending) = source[..offset].rfind('\n') {
        let before = tokens.iter().take(tokens.partition_point(|token| token.start() <= ending));
        let is_joined =
            before.rev().find(|token| token.kind != Kind::Error).is_some_and(|token| match source
                .get(token.end()..ending)
            {
                _ if matches!(token.kind, Kind::Newline | Kind::Indent | Kind::Dedent) => false,
                Some(gap) => {
                    gap.ends_with('\\') && !gap.rsplit('\n').take(1).any(|line| line.contains('#'))
                }
                None => true,
            });
        if !is_joined {
            return ending + 1;
        }
        offset = ending;
    }
    0
}
