//! Blocks, and the statements that fit one line.

use pyast::{Class, Diagnostic};

use super::compound::compound_statement;
use super::definition::type_parameters;
use super::display::{list, tuple};
use super::expression::{star_expressions, star_named_expression, value, yield_expression};
use super::import::import;
use super::skip::accepted_statement;
use super::target::{Usage, bad_target, deletion_target, member_target, single_target, targets};
use super::*;

pub(super) const MEANT_COMPARISON: &str =
    "cannot assign to {} here. Maybe you meant '==' instead of '='?";

pub(super) fn statement(search: &mut Recognizer<'_>) -> Found {
    search.take(Any((accepted_statement, compound_statement, line)))
}

pub(super) fn block(search: &mut Recognizer<'_>) -> Found {
    let unindented = rule(|search| {
        search.take((Newline, not(Indent)))?;
        let error = Diagnostic::new(Class::IndentationError, "expected an indented block");
        search.raise(Blame::Furthest, error)
    });
    let indented = (Newline, Indent, some(statement), Dedent);
    search.remembered(Memo::Block, Any((indented, line, mistake(unindented))))
}

/// Simple statements, and the end of their line.
pub(super) fn line(search: &mut Recognizer<'_>) -> Found {
    search.take((simple_statement, many((Semicolon, simple_statement)), maybe(Semicolon), Newline))
}

pub(super) fn simple_statement(search: &mut Recognizer<'_>) -> Found {
    let alias = (Type, name, maybe(type_parameters), Equal, expression);
    let alias = new_in(12, "Type statement is", alias);
    let statement = Any((assignment, alias, import, star_expressions, keyword_statement));
    search.remembered(Memo::SimpleStatement, statement)
}

fn keyword_statement(search: &mut Recognizer<'_>) -> Found {
    match search.peek() {
        Return => search.take((Return, maybe(star_expressions))),
        Raise => raise(search),
        Assert => assertion(search),
        Del => search.take(Any((
            (Del, list_of(deletion_target), ahead([Semicolon, Newline])),
            mistake((Del, bad_target(star_expressions, Usage::Deletion))),
        ))),
        Global | Nonlocal => search.take(([Global, Nonlocal], commas(name))),
        _ => search.take(Any((yield_expression, [Pass, Break, Continue]))),
    }
}

fn raise(search: &mut Recognizer<'_>) -> Found {
    let mistakes = Any((
        blame((Raise, From), "did you forget an expression between 'raise' and 'from'?"),
        (Raise, expression, blame(From, "did you forget an expression after 'from'?")),
    ));
    search.take(Any((
        (Raise, expression, From, expression),
        since_3_15(mistake(mistakes)),
        (Raise, maybe(expression)),
    )))
}

fn assertion(search: &mut Recognizer<'_>) -> Found {
    let binding = |sign: Kind| ending_with(expression, after(sign, expression));
    let in_either_part = |item| (Assert, Any((item, (expression, Comma, item))));
    let named = "cannot use named expression without parentheses here";
    let mistakes = Any((
        in_either_part(blame(binding(Equal), MEANT_COMPARISON)),
        in_either_part(blame(binding(Walrus), named)),
    ));
    search.take(Any((
        since_3_15(mistake(mistakes)),
        (Assert, expression, maybe((Comma, expression))),
    )))
}

fn assignment(search: &mut Recognizer<'_>) -> Found {
    let annotation = (Colon, expression, maybe((Equal, value)));
    let valid = Any((
        (name, annotation),
        (Any(((LeftParen, single_target, RightParen), member_target)), annotation),
        (some((targets, Equal)), value, not(Equal), maybe(TypeComment)),
    ));
    search.take(valid).or_else(|| match search.take((single_target, AugmentedAssign)) {
        Some(_) => search.take(value),
        None => search.take(mistake(mistaken_assignment)),
    })
}

fn mistaken_assignment(search: &mut Recognizer<'_>) -> Found {
    let (annotation, earlier) = ((Colon, expression), many((targets, Equal)));
    let rest_of_tuple = (Comma, many(list_of(star_named_expression)), annotation);
    search.take(Any((
        blame_before(sequence, annotation, "only single target (not {}) can be annotated"),
        blame_before(
            star_named_expression,
            rest_of_tuple,
            "only single target (not tuple) can be annotated",
        ),
        blame_before(expression, annotation, "illegal target for annotation"),
        (earlier, bad_target(within((), star_expressions, Equal), Usage::Assignment)),
        (
            earlier,
            blame_before(yield_expression, Equal, "assignment to yield expression not possible"),
        ),
        blame_before(
            star_expressions,
            (AugmentedAssign, value),
            "'{}' is an illegal expression for augmented assignment",
        ),
    )))
}

/// A list or a tuple, in any number of parentheses.
fn sequence(search: &mut Recognizer<'_>) -> Found {
    search.nested(Any((list, tuple, within(LeftParen, sequence, RightParen))))
}
