//! What can be assigned to or deleted.

use super::expression::{atom, member, star_expressions, trailer};
use super::*;

/// What a target is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    Assignment,
    Deletion,
    /// An expression in its place runs on past the `in`.
    Loop,
}

pub(super) fn targets(search: &mut Recognizer<'_>) -> Found {
    search.take(list_of(target))
}

pub(super) fn target(search: &mut Recognizer<'_>) -> Found {
    let starred = (Star, not(Star), target);
    search.remembered(Memo::Target, Any((starred, member_target, name, enclosed(target))))
}

pub(super) fn deletion_target(search: &mut Recognizer<'_>) -> Found {
    search.remembered(Memo::DeletionTarget, Any((member_target, name, enclosed(deletion_target))))
}

fn enclosed(item: impl Rule) -> impl Rule {
    // A starred target in parentheses needs a comma.
    let in_parentheses = Any(((item, Comma, maybe(list_of(item))), (not(Star), item), ()));
    Any((
        (LeftParen, in_parentheses, RightParen),
        (LeftBracket, maybe(list_of(item)), RightBracket),
    ))
}

/// A target that unpacks nothing.
pub(super) fn single_target(search: &mut Recognizer<'_>) -> Found {
    search.nested(Any((member_target, name, (LeftParen, single_target, RightParen))))
}

/// An attribute or a subscript.
pub(super) fn member_target(search: &mut Recognizer<'_>) -> Found {
    let more = [LeftParen, LeftBracket, Dot];
    let owner = (atom, ahead(more), many((Any((member, trailer)), ahead(more))));
    search.remembered(Memo::TargetChain, (owner, member, not(more)))
}

pub(super) fn loop_target_mistake(search: &mut Recognizer<'_>) -> Found {
    search.take(mistake((maybe(Async), For, bad_target(star_expressions, Usage::Loop))))
}

/// Raises an error at the first part of `item` that is not a target, if there is one.
pub(super) fn bad_target(item: impl Rule, usage: Usage) -> impl Rule {
    rule(move |search| {
        let whole = search.take(item)?;
        let culprit = first_non_target(search, whole, usage)?;
        let verb = if usage == Usage::Deletion { "delete" } else { "assign to" };
        search
            .reject(Blame::Phrase(culprit), format!("cannot {verb} {}", culprit.form.description()))
    })
}

fn first_non_target(search: &Recognizer<'_>, whole: Phrase, usage: Usage) -> Found {
    let mut waiting = vec![whole];
    while let Some(phrase) = waiting.pop() {
        match (phrase.form, usage) {
            (Form::Name | Form::Attribute | Form::Subscript, _)
            | (Form::Comparison, Usage::Loop) => {}
            (Form::List | Form::Tuple, _)
            | (Form::Starred, Usage::Assignment | Usage::Loop)
            | (Form::Membership, Usage::Loop) => waiting.extend(search.parts(phrase).iter().rev()),
            _ => return Some(phrase),
        }
    }
    None
}
