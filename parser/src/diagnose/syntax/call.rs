//! The arguments of calls, and subscripts.

use super::display::clauses;
use super::expression::{
    MEANT_COMPARISON_OR_WALRUS, argument_expression, conditional, named_expression, starred,
};
use super::*;

const BARE_GENERATOR: &str = "Generator expression must be parenthesized";

pub(super) fn slices(search: &mut Recognizer<'_>) -> Found {
    let bound = maybe(expression);
    let slice = Any(((bound, Colon, bound, maybe((Colon, bound))), named_expression));
    search.take(list_of(Any((slice, unpacked))))
}

/// A `*` and any expression.
pub(super) fn unpacked(search: &mut Recognizer<'_>) -> Found {
    search.take(Any((
        mistake(mistaken_unpacking),
        starred(expression),
        mistake((Star, fail("Invalid star expression"))),
    )))
}

pub(super) fn mistaken_unpacking(search: &mut Recognizer<'_>) -> Found {
    let advice = "invalid starred expression. \
                  Did you forget to wrap the conditional expression in parentheses?";
    search.take(Any((
        since_3_15(blame((Star, conditional), advice)),
        blame(assigned_unpacking(Star), "cannot assign to iterable argument unpacking"),
    )))
}

fn assigned_unpacking(stars: Kind) -> impl Rule {
    ending_with((stars, expression, Equal), expression)
}

pub(super) fn arguments(search: &mut Recognizer<'_>) -> Found {
    let valid = (argument_list, maybe(Comma), ahead(RightParen));
    search.remembered(Memo::Arguments, Any((valid, mistake(mistaken_arguments))))
}

/// Its parts are the positional arguments, with the starred ones that follow a keyword.
fn argument_list(search: &mut Recognizer<'_>) -> Found {
    let start = search.position;
    let positional = search.take(positional_arguments);
    let keywords = match positional {
        Some(_) => search.take(after(Comma, keyword_arguments)),
        None => Some(search.take(keyword_arguments)?),
    };
    let mut parts = positional.map_or(Vec::new(), |it| search.parts(it).to_vec());
    let late = keywords.iter().flat_map(|&it| search.parts(it));
    parts.extend(late.filter(|part| part.form == Form::Starred));
    Some(search.compose(search.since(start), keywords.map_or(Form::Other, |it| it.form), &parts))
}

fn positional_arguments(search: &mut Recognizer<'_>) -> Found {
    search.take(commas(Any((unpacked, within((), argument_expression, not(Equal))))))
}

/// Its parts are the arguments before the first `**`.
fn keyword_arguments(search: &mut Recognizer<'_>) -> Found {
    let mappings = form(Form::UnpackedKeywords, commas(Any((keyword, (DoubleStar, expression)))));
    let Some(first) = search.take(commas(Any((keyword, unpacked)))) else {
        return search.take(mappings);
    };
    Some(search.take(after(Comma, mappings)).map_or(first, |rest| first.of(rest.form)))
}

fn keyword(search: &mut Recognizer<'_>) -> Found {
    let constant = rule(|search| {
        let word = search.text(search.position);
        let culprit = search.take(([True, False, Kind::None], Equal))?;
        search.reject(Blame::Phrase(culprit), format!("cannot assign to {word}"))
    });
    let not_a_name = ending_with(expression, Equal);
    let advice = "expression cannot contain assignment, perhaps you meant \"==\"?";
    let mistakes = Any((
        constant,
        generator_after_keyword,
        missing_value,
        (not((name, Equal)), blame(not_a_name, advice)),
        blame(assigned_unpacking(DoubleStar), "cannot assign to keyword argument unpacking"),
    ));
    search.take(Any((mistake(mistakes), (name, Equal, expression))))
}

fn generator_after_keyword(search: &mut Recognizer<'_>) -> Found {
    search.take(blame_before((name, Equal), (expression, clauses), MEANT_COMPARISON_OR_WALRUS))
}

fn missing_value(search: &mut Recognizer<'_>) -> Found {
    let end = ahead([Comma, RightParen]);
    search.take(blame_before((name, Equal), end, "expected argument value expression"))
}

fn mistaken_arguments(search: &mut Recognizer<'_>) -> Found {
    let with_keywords = Any(((positional_arguments, Comma, keyword_arguments), keyword_arguments));
    let late_unpacking = blame_from(
        (Comma, commas((unpacked, not(Equal)))),
        "iterable argument unpacking follows keyword argument unpacking",
    );
    let generator = ending_with(expression, clauses);
    search.take(Any((
        (with_keywords, late_unpacking),
        blame_before(generator, (Comma, maybe(Any((argument_list, generator)))), BARE_GENERATOR),
        generator_after_keyword,
        (maybe((argument_list, Comma)), missing_value),
    )));
    let before = search.take(argument_list)?;
    if let Some(clauses) = search.take(clauses) {
        let &[_, .., element] = search.parts(before) else { return None };
        return search.reject(Blame::Phrase(element.to(clauses)), BARE_GENERATOR);
    }
    search.take((Comma, Any((blame(generator, BARE_GENERATOR), argument_list))))?;
    let unpacking = if before.form == Form::UnpackedKeywords { " unpacking" } else { "" };
    search
        .reject(Blame::Furthest, format!("positional argument follows keyword argument{unpacking}"))
}
