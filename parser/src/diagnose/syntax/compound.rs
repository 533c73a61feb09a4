//! The statements that hold blocks, apart from definitions and `match`.

use pyast::{Class, Diagnostic};

use super::definition::definition;
use super::expression::{named_expression, star_expressions};
use super::pattern::match_statement;
use super::statement::block;
use super::target::{Usage, bad_target, loop_target_mistake, target, targets};
use super::*;

const EXPECTED_COLON: &str = "expected ':'";

pub(super) fn compound_statement(search: &mut Recognizer<'_>) -> Found {
    match search.peek() {
        If => search.take((
            branch(If, "'if' statement"),
            many(branch(Elif, "'elif' statement")),
            maybe(else_clause),
        )),
        While => search.take((branch(While, "'while' statement"), maybe(else_clause))),
        Try => try_statement(search),
        Match | Case => match_statement(search),
        Def | Kind::Class | At | Async | With | For => {
            search.take(Any((definition, with_statement, for_statement)))
        }
        _ => None,
    }
}

/// Raises the error for a line that ends after `header`, without its colon.
pub(super) fn missing_colon(header: impl Rule) -> impl Rule {
    mistake((header, Newline, fail(EXPECTED_COLON)))
}

/// Raises the error for a `header` and its colon that no indented line follows.
pub(super) fn missing_block(header: impl Rule, subject: &'static str) -> impl Rule {
    mistake(rule(move |search| {
        let start = search.position + usize::from(search.peek() == Async);
        search.take((header, Colon, Newline, not(Indent)))?;
        let line = search.line_of(start);
        let message = format!("expected an indented block after {subject} on line {line}");
        search.raise(Blame::Furthest, Diagnostic::new(Class::IndentationError, message))
    }))
}

/// Raises the errors of both [`missing_colon`] and [`missing_block`].
pub(super) fn unfinished(header: impl Rule, subject: &'static str) -> impl Rule {
    Any((missing_colon(header), missing_block(header, subject)))
}

pub(super) fn colon(search: &mut Recognizer<'_>) -> Found {
    search.take(required(Colon, EXPECTED_COLON))
}

fn branch(keyword: Kind, subject: &'static str) -> impl Rule {
    let header = (keyword, named_expression);
    Any((unfinished(header, subject), (header, Colon, block)))
}

fn else_clause(search: &mut Recognizer<'_>) -> Found {
    search.take(Any((
        missing_block(Else, "'else' statement"),
        mistake((Else, Colon, block, Elif, fail("'elif' block follows an 'else' block"))),
        (Else, colon, block),
    )))
}

fn for_statement(search: &mut Recognizer<'_>) -> Found {
    let opening = (maybe(Async), For, targets, In);
    search.take(unfinished((opening, star_expressions), "'for' statement"));
    if search.take(opening).is_none() {
        return search.take(loop_target_mistake);
    }
    search.take((star_expressions, Colon, maybe(TypeComment), block, maybe(else_clause)))
}

fn with_statement(search: &mut Recognizer<'_>) -> Found {
    let (keyword, bound) = ((maybe(Async), With), maybe((As, target)));
    let bare = (keyword, commas((expression, bound)));
    let enclosed = (keyword, LeftParen, list_of((expressions, bound)), RightParen);
    let items = (LeftParen, list_of(with_item), RightParen, Colon);
    let trailing_comma = blame_before(Comma, Colon, "the last 'with' item has a trailing comma");
    search.take(Any((
        missing_block(bare, "'with' statement"),
        missing_block(enclosed, "'with' statement"),
        (With, items, maybe(TypeComment), block),
        (Async, With, items, block),
        (keyword, commas(with_item), Colon, maybe(TypeComment), block),
        since_3_15(mistake((bare, trailing_comma))),
        missing_colon(bare),
        missing_colon(enclosed),
    )))
}

fn with_item(search: &mut Recognizer<'_>) -> Found {
    let end = ahead([Comma, RightParen, Colon]);
    search.take(Any((
        (expression, As, target, end),
        mistake((expression, As, bad_target(within((), expression, end), Usage::Assignment))),
        expression,
    )))
}

fn try_statement(search: &mut Recognizer<'_>) -> Found {
    let finally = Any((missing_block(Finally, "'finally' statement"), (Finally, colon, block)));
    let ending = (maybe(else_clause), maybe(finally));
    let starred = new_in(11, "Exception groups are", (some(starred_handler), ending));
    search.take(mistake(mistaken_try));
    search.take((Try, colon, block, Any((finally, (some(handler), ending), starred))))
}

fn mistaken_try(search: &mut Recognizer<'_>) -> Found {
    const MIXED: &str = "cannot have both 'except' and 'except*' on the same 'try'";
    let (body, caught) = ((Try, Colon, many(block)), (expression, maybe((As, name))));
    search.take(Any((
        missing_block(Try, "'try' statement"),
        (Try, Colon, block, not([Except, Finally]), fail("expected 'except' or 'finally' block")),
        (body, some(handler), blame_before((Except, Star), (caught, Colon), MIXED)),
        (body, some(starred_handler), blame_before(Except, (maybe(caught), Colon), MIXED)),
    )))
}

fn handler(search: &mut Recognizer<'_>) -> Found {
    let (subject, not_a_name) = ("'except' statement", "cannot use except statement with {}");
    search.take(Any((
        typed_handler(Except, subject, not_a_name),
        unfinished(Except, subject),
        (Except, Colon, block),
    )))
}

fn starred_handler(search: &mut Recognizer<'_>) -> Found {
    search.take(Any((
        typed_handler(
            (Except, Star),
            "'except*' statement",
            "cannot use except* statement with {}",
        ),
        mistake((Except, Star, [Newline, Colon], fail("expected one or more exception types"))),
    )))
}

fn typed_handler(keyword: impl Rule, subject: &'static str, not_a_name: &'static str) -> impl Rule {
    let header = (keyword, expression, maybe((As, name)));
    let several = within((), expression, (Comma, expressions, As, name, Colon));
    let advice = "multiple exception types must be parenthesized when using 'as'";
    Any((
        missing_block(header, subject),
        (header, Colon, block),
        new_in(
            14,
            "except expressions without parentheses are",
            (keyword, expressions, Colon, block),
        ),
        mistake((keyword, blame_from(several, advice))),
        missing_colon(header),
        mistake((keyword, expression, As, blame_before(expression, (Colon, block), not_a_name))),
    ))
}
