//! What stands in brackets: groups, tuples, lists, sets, dicts and comprehensions.

use super::call::{mistaken_unpacking, unpacked};
use super::expression::{
    argument_expression, bitwise_or, conditional, disjunction, named_expression,
    star_named_expression, yield_expression,
};
use super::target::{loop_target_mistake, targets};
use super::*;

const STARRED_VALUE: &str = "cannot use a starred expression in a dictionary value";

fn element(search: &mut Recognizer<'_>) -> Found {
    let mapping = blame_before(DoubleStar, bitwise_or, "cannot use dict unpacking here");
    search
        .take(Any((since_3_15(mistake(Any((mapping, mistaken_unpacking)))), star_named_expression)))
}

/// `items` in brackets, as an expression that has their parts.
fn sequence(form: Form, [opening, closing]: [Kind; 2], items: impl Rule) -> impl Rule {
    rule(move |search| {
        let start = search.position;
        let parts = search.take(within(opening, maybe(items), closing))?.parts;
        Some(Phrase { form, parts, ..search.since(start) })
    })
}

pub(super) fn list(search: &mut Recognizer<'_>) -> Found {
    search.take(sequence(Form::List, [LeftBracket, RightBracket], list_of(element)))
}

pub(super) fn tuple(search: &mut Recognizer<'_>) -> Found {
    let items = after(ahead((element, Comma)), list_of(element));
    search.take(sequence(Form::Tuple, [LeftParen, RightParen], items))
}

pub(super) fn group(search: &mut Recognizer<'_>) -> Found {
    let mistakes = Any((
        blame_before(unpacked, RightParen, "cannot use starred expression here"),
        blame_before(
            DoubleStar,
            (expression, RightParen),
            "cannot use double starred expression here",
        ),
    ));
    search.take(Any((
        within(LeftParen, Any((yield_expression, named_expression)), RightParen),
        mistake((LeftParen, mistakes)),
    )))
}

pub(super) fn generator(search: &mut Recognizer<'_>) -> Found {
    let element = Any((argument_expression, since_3_15(unpacked)));
    let valid = form(Form::Generator, (LeftParen, element, clauses, RightParen));
    search.take(Any((valid, mistake(mistaken_comprehension))))
}

pub(super) fn list_comprehension(search: &mut Recognizer<'_>) -> Found {
    search.take(comprehension(Form::ListComprehension, [LeftBracket, RightBracket]))
}

fn comprehension(kind: Form, [opening, closing]: [Kind; 2]) -> impl Rule {
    let element = Any((since_3_15(star_named_expression), named_expression));
    Any((form(kind, (opening, element, clauses, closing)), mistake(mistaken_comprehension)))
}

fn mistaken_comprehension(search: &mut Recognizer<'_>) -> Found {
    let mapping = |message| blame_before(ending_with(DoubleStar, expression), clauses, message);
    let several = ending_with(
        star_named_expression,
        Any((after(Comma, list_of(star_named_expression)), Comma)),
    );
    search.take(Any((
        before_3_15((
            [LeftBracket, LeftParen, LeftBrace],
            blame_before(unpacked, clauses, "iterable unpacking cannot be used in comprehension"),
        )),
        since_3_15((LeftBracket, mapping("cannot use dict unpacking in list comprehension"))),
        since_3_15((LeftParen, mapping("cannot use dict unpacking in generator expression"))),
        (
            [LeftBracket, LeftBrace],
            blame_before(
                several,
                clauses,
                "did you forget parentheses around the comprehension target?",
            ),
        ),
    )))
}

/// The `for` and `if` clauses of a comprehension.
pub(super) fn clauses(search: &mut Recognizer<'_>) -> Found {
    search.take(some(clause))
}

fn clause(search: &mut Recognizer<'_>) -> Found {
    let keyword = (maybe(Async), For);
    if search.take((keyword, targets, In)).is_some() {
        let iterable = search.take(disjunction)?;
        return Some(search.take(some(after(If, disjunction))).unwrap_or(iterable));
    }
    let missing_in = fail("'in' expected after for-loop variables");
    search.take(Any((
        mistake((keyword, list_of(bitwise_or), not(In), missing_in)),
        loop_target_mistake,
    )))
}

/// A dict or a set, or a comprehension of either.
pub(super) fn braced(search: &mut Recognizer<'_>) -> Found {
    let unpacking = blame_before(
        DoubleStar,
        (bitwise_or, clauses, RightBrace),
        "dict unpacking cannot be used in dict comprehension",
    );
    let item = Any((pair, since_3_15((DoubleStar, expression))));
    let displays = Any((
        form(Form::Dict, (LeftBrace, maybe(list_of(entry)), RightBrace)),
        // CPython looks for these on its first pass too.
        (LeftBrace, mistaken_entries),
        form(Form::Set, (LeftBrace, list_of(element), RightBrace)),
    ));
    let comprehensions = Any((
        form(Form::DictComprehension, (LeftBrace, item, clauses, RightBrace)),
        before_3_15(mistake((LeftBrace, unpacking))),
        comprehension(Form::SetComprehension, [LeftBrace, RightBrace]),
    ));
    search.take(ordered(displays, comprehensions))
}

/// Either of the two. Since 3.15, CPython tries a comprehension first.
pub(super) fn ordered(display: impl Rule, comprehension: impl Rule) -> impl Rule {
    Any((since_3_15(comprehension), display, before_3_15(comprehension)))
}

fn entry(search: &mut Recognizer<'_>) -> Found {
    search.take(Any(((DoubleStar, bitwise_or), pair)))
}

fn pair(search: &mut Recognizer<'_>) -> Found {
    search.take((expression, Colon, expression))
}

fn mistaken_entries(search: &mut Recognizer<'_>) -> Found {
    let missing_colon = rule(|search| {
        let key = search.take(within((), expression, not(Colon)))?;
        search.reject(Blame::EndOf(key), "':' expected after dictionary key")
    });
    let no_value = "expression expected after dictionary key and ':'";
    let bad_value = Any((
        (expression, Colon, blame_from((Star, bitwise_or), STARRED_VALUE)),
        (expression, blame_before(Colon, ahead([RightBrace, Comma]), no_value)),
    ));
    let (later, unpacking) = (Any((missing_colon, bad_value)), since_3_15(misplaced_unpacking));
    search.take(Any((
        unpacking,
        (
            commas(entry),
            Comma,
            Any((before_3_15(later), since_3_15(mistake(later)), mistake(unpacking))),
        ),
        bad_value,
    )))
}

fn misplaced_unpacking(search: &mut Recognizer<'_>) -> Found {
    let advice = "invalid double starred expression. \
                  Did you forget to wrap the conditional expression in parentheses?";
    let (iterable, mapping) = (ending_with(Star, bitwise_or), ending_with(DoubleStar, bitwise_or));
    let value = (Colon, expression);
    search.take(Any((
        blame((DoubleStar, conditional), advice),
        blame_before(iterable, value, "cannot use a starred expression in a dictionary key"),
        blame_before(mapping, value, "cannot use dict unpacking in a dictionary key"),
        (expression, Colon, blame(iterable, STARRED_VALUE)),
        (expression, Colon, blame(mapping, "cannot use dict unpacking in a dictionary value")),
    )))
}
