//! Python's syntax as rules for the recognizer, each beside the mistakes that are common in it.

mod call;
mod compound;
mod definition;
mod display;
mod expression;
mod import;
mod pattern;
mod skip;
mod statement;
mod string;
mod target;

// This keeps its usual meaning, although it is also a kind of token.
use std::option::Option::None;

use self::expression::{expression, expressions};
use super::phrase::{Form, Phrase};
use super::recognizer::{Blame, Found, Memo, Recognizer};
use super::rule::*;
use crate::lexer::Kind::{self, *};
use crate::{Mode, literal};

/// A whole source, in the mode of the options.
pub(super) fn root(search: &mut Recognizer<'_>) -> Found {
    let end = (many(Newline), End);
    match search.options.mode {
        Mode::Exec => search.take((many(statement::statement), End)),
        Mode::Single => {
            search.take(Any(((compound::compound_statement, Newline), statement::line, Newline)))
        }
        Mode::Eval => search.take((expressions, end)),
        Mode::FuncType => {
            search.take((LeftParen, maybe(argument_types), RightParen, Arrow, expression, end))
        }
    }
}

fn argument_types(search: &mut Recognizer<'_>) -> Found {
    let keywords = (DoubleStar, expression);
    let starred = Any(((Star, expression, maybe((Comma, keywords))), keywords));
    search.take(Any(((commas(expression), maybe((Comma, starred))), starred)))
}

fn name(search: &mut Recognizer<'_>) -> Found {
    let (index, kind) = (search.position, search.peek());
    let name = search.take_if(Kind::is_name)?;
    if kind == UnicodeName
        && let Err(error) = literal::normalize(search.text(index))
    {
        return search.raise(Blame::Furthest, error.diagnostic());
    }
    Some(name.of(Form::Name))
}
