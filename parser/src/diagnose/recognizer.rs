//! The state of a backtracking search through the tokens, and the ways to end it with an error.
//!
//! CPython's errors depend on the order in which its parser tries things, and on how far it has
//! looked. So the rules in [`super::syntax`] try things in the same order, and this keeps the score.

use std::mem;

use pyast::{Class, Diagnostic, Version, stack};

use super::lexical::lexical_error;
use super::phrase::{Form, Phrase};
use super::placement::{Places, Point};
use super::rule::Rule;
use super::tokens::{Token, Tokens};
use crate::Options;
use crate::lexer::Kind;

/// How deep rules may be nested. CPython gives up sooner.
const MAX_NESTING: usize = 12_000;
/// How often the search may look at a token, for each token and in addition. It keeps the time linear.
const LOOKS_PER_TOKEN: usize = 2_000;
const SPARE_LOOKS: usize = 1_000_000;
/// Past so many looks, a specific message is not worth the wait.
const MAX_LOOKS: usize = 40_000_000;

pub(super) type Found = Option<Phrase>;

/// The rules whose results are remembered.
#[derive(Clone, Copy, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum Memo {
    SimpleStatement, Block, Expression, Disjunction, Inversion, BitwiseOr, Factor, Strings,
    Template, Arguments, Target, TargetChain, DeletionTarget, MistakenAssignment, ClosedPattern,
}

struct Remembered {
    rule: Memo,
    found: Found,
    end: u32,
    /// One more than the index of the entry before it for the same token, or 0.
    earlier: u32,
}

/// Why the search ended early.
pub(super) enum Halt {
    /// A rule raised this.
    Rejected(Diagnostic),
    /// A rule looked at the token that the lexer refused.
    Lexical(Diagnostic),
    /// The source is too deep or too long to explain.
    Exhausted,
}

/// Where an error is put.
#[derive(Clone, Copy)]
pub(super) enum Blame {
    Phrase(Phrase),
    /// From the start of the phrase to as far as any rule has looked.
    From(Phrase),
    /// The last byte of the phrase.
    EndOf(Phrase),
    /// The columns of the phrase, both on its last line.
    LastLineOf(Phrase),
    /// The lines of the phrase, with no columns.
    LineOf(Phrase),
    /// The furthest token that any rule has looked at.
    Furthest,
    /// The token that comes next.
    Next,
}

pub(super) struct Recognizer<'s> {
    pub(super) places: &'s Places<'s>,
    pub(super) tokens: &'s Tokens,
    pub(super) options: Options,
    /// The offset before which the parser found no fault.
    pub(super) valid_until: usize,
    /// The index of the next token, and of the furthest that any rule has looked at.
    pub(super) position: usize,
    pub(super) furthest: usize,
    /// Whether the rules for common mistakes are tried. CPython tries them on a second pass.
    pub(super) seeks_mistakes: bool,

    /// How many searches for a `print` statement are open.
    pub(super) open_probes: usize,
    pub(super) halt: Option<Halt>,
    parts: Vec<Phrase>,
    memos: Vec<Remembered>,
    /// For each token, one more than the index of its latest memo, or 0.
    latest_memo: Vec<u32>,
    nesting: usize,
    looks_left: usize,
}

impl<'s> Recognizer<'s> {
    pub(super) fn new(
        places: &'s Places<'s>,
        tokens: &'s Tokens,
        options: &Options,
        valid_until: usize,
    ) -> Self {
        let looks = tokens.list.len().saturating_mul(LOOKS_PER_TOKEN);
        Self {
            places,
            tokens,
            options: *options,
            valid_until,
            position: 0,
            furthest: 0,
            seeks_mistakes: false,

            open_probes: 0,
            halt: None,
            parts: Vec::new(),
            memos: Vec::new(),
            latest_memo: vec![0; tokens.list.len() + 1],
            nesting: 0,
            looks_left: looks.min(MAX_LOOKS) + SPARE_LOOKS,
        }
    }

    /// Goes back to the first token, to look for common mistakes.
    pub(super) fn begin_second_pass(&mut self) {
        (self.position, self.seeks_mistakes) = (0, true);
        self.parts.clear();
        self.memos.clear();
        self.latest_memo = vec![0; self.latest_memo.len()];
    }

    pub(super) fn has_3_15_syntax(&self) -> bool {
        self.options.feature_version >= Version::PYTHON_3_15
    }

    pub(super) fn token(&self, index: usize) -> Token {
        self.tokens.list[index.min(self.tokens.list.len() - 1)]
    }

    pub(super) fn text(&self, index: usize) -> &'s str {
        self.token(index).text(self.places.source)
    }

    /// The kind of the next token. Once the search has ended it is `Error`, which no rule takes.
    #[inline]
    pub(super) fn peek(&mut self) -> Kind {
        if self.halt.is_some() {
            return Kind::Error;
        }
        let kind = self.token(self.position).kind;
        self.furthest = self.furthest.max(self.position);
        self.looks_left -= 1;
        if kind == Kind::Error || self.looks_left == 0 {
            self.stop_at_token();
        }
        kind
    }

    #[cold]
    fn stop_at_token(&mut self) {
        self.halt = Some(match &self.tokens.error {
            Some(error) if self.looks_left > 0 => {
                let (bracket, version) = (self.tokens.open_bracket, self.options.feature_version);
                Halt::Lexical(lexical_error(self.places, error, bracket, version))
            }
            _ => Halt::Exhausted,
        });
    }

    /// Passes the next token if `is_wanted` holds for its kind.
    #[inline]
    pub(super) fn take_if(&mut self, is_wanted: impl FnOnce(Kind) -> bool) -> Found {
        is_wanted(self.peek()).then(|| {
            self.position += 1;
            self.since(self.position - 1)
        })
    }

    /// Passes what `rule` matches, or else stays.
    #[inline]
    pub(super) fn take(&mut self, rule: impl Rule) -> Found {
        let start = self.position;
        let found = rule.apply(self);
        if found.is_none() {
            self.position = start;
        }
        found
    }

    /// The tokens from the one at `start` to the last that was passed.
    pub(super) fn since(&self, start: usize) -> Phrase {
        Phrase::new(start, self.position.saturating_sub(1))
    }

    /// As [`Self::take`], for a rule through which the grammar recurses.
    pub(super) fn nested(&mut self, rule: impl Rule) -> Found {
        if self.nesting == MAX_NESTING {
            self.halt.get_or_insert(Halt::Exhausted);
        }
        if self.halt.is_some() {
            return None;
        }
        self.nesting += 1;
        let found = stack::guard(|| self.take(rule));
        self.nesting -= 1;
        found
    }

    /// As [`Self::nested`], but `rule` is applied only once at each token.
    pub(super) fn remembered(&mut self, memo: Memo, rule: impl Rule) -> Found {
        if self.peek() == Kind::Error {
            return None;
        }
        let start = self.position;
        let mut link = *self.latest_memo.get(start)?;
        while let Some(entry) = self.memos.get((link as usize).wrapping_sub(1)) {
            if entry.rule == memo {
                self.position = entry.end as usize;
                return entry.found;
            }
            link = entry.earlier;
        }
        let found = self.nested(rule);
        let earlier = mem::replace(&mut self.latest_memo[start], self.memos.len() as u32 + 1);
        self.memos.push(Remembered { rule: memo, found, end: self.position as u32, earlier });
        found
    }

    /// `whole`, as a phrase of this form that has these parts.
    pub(super) fn compose(&mut self, whole: Phrase, form: Form, parts: &[Phrase]) -> Phrase {
        let start = self.parts.len() as u32;
        self.parts.extend_from_slice(parts);
        Phrase { form, parts: (start, self.parts.len() as u32), ..whole }
    }

    pub(super) fn parts(&self, phrase: Phrase) -> &[Phrase] {
        &self.parts[phrase.part_range()]
    }

    pub(super) fn line_of(&self, token: usize) -> i32 {
        self.places.start(self.token(token)).0
    }

    pub(super) fn end_line_of(&self, token: usize) -> i32 {
        self.places.end(self.token(token)).0
    }

    /// Ends the search with a `SyntaxError`.
    pub(super) fn reject(&mut self, blame: Blame, message: impl Into<String>) -> Found {
        self.raise(blame, Diagnostic::new(Class::SyntaxError, message))
    }

    /// Ends the search, unless it has ended already.
    #[cold]
    pub(super) fn raise(&mut self, blame: Blame, error: Diagnostic) -> Found {
        if matches!(blame, Blame::Next) {
            self.peek();
        }
        if self.halt.is_none() {
            self.halt = Some(Halt::Rejected(self.place(blame, error)));
        }
        None
    }

    pub(super) fn place(&self, blame: Blame, error: Diagnostic) -> Diagnostic {
        if error.class == Class::ValueError {
            return error;
        }
        let (places, cursor) = (self.places, self.places.cursor(self.token(self.furthest)));
        let start = |phrase: Phrase| places.start(self.token(phrase.first as usize));
        let end = |phrase: Phrase| places.end(self.token(phrase.last as usize));
        let whole = |token: Token| -> (Point, Point) {
            match places.has_no_columns(token) {
                true => ((places.start(token).0, cursor.1), (places.end(token).0, -1)),
                false => (places.start(token), places.end(token)),
            }
        };
        let (from, to) = match blame {
            Blame::Phrase(phrase) => (start(phrase), end(phrase)),
            Blame::From(phrase) => (start(phrase), cursor),
            Blame::EndOf(phrase) => ((start(phrase).0, end(phrase).1 - 1), (end(phrase).0, 0)),
            Blame::LastLineOf(phrase) => ((end(phrase).0, start(phrase).1), end(phrase)),
            Blame::LineOf(phrase) => ((start(phrase).0, 0), (end(phrase).0, 0)),
            Blame::Furthest => whole(self.token(self.furthest)),
            Blame::Next => whole(self.token(self.position)),
        };
        places.place(error, from, to, cursor.0)
    }
}
