//! The two import statements.

use super::*;

const NO_NAMES: &str = "Expected one or more names after 'import'";

pub(super) fn import(search: &mut Recognizer<'_>) -> Found {
    let mistakes = Any((
        blame_from(
            (Import, commas(dotted_name), From, dotted_name),
            "Did you mean to use 'from ... import ...' instead?",
        ),
        (Import, blame_from(Newline, NO_NAMES)),
    ));
    let modules = (maybe(since_3_15("lazy")), Import, commas(alias(dotted_name)));
    search.take(Any((mistake(mistakes), modules, import_from)))
}

fn import_from(search: &mut Recognizer<'_>) -> Found {
    let dots = many([Dot, Ellipsis]);
    let advice = "use 'lazy from ... ' instead of 'from ... lazy import'";
    let misplaced = blame_before("lazy", (Import, imported_names), advice);
    search.take(since_3_15(mistake((From, dots, dotted_name, misplaced))));

    let lazy = search.take(since_3_15("lazy"));
    let module = search.take(after(From, Any(((dots, dotted_name), some([Dot, Ellipsis])))))?;
    let names = search.take(after(Import, imported_names))?;
    let is_future =
        module.first == module.last && search.text(module.first as usize) == "__future__";
    match lazy {
        Some(lazy) if is_future => {
            search.reject(Blame::Phrase(lazy), "lazy from __future__ import is not allowed")
        }
        _ => Some(names),
    }
}

fn imported_names(search: &mut Recognizer<'_>) -> Found {
    let names = commas(alias(name));
    let trailing_comma = fail("trailing comma not allowed without surrounding parentheses");
    search.take(Any((
        within(LeftParen, names, (maybe(Comma), RightParen)),
        within((), names, not(Comma)),
        Star,
        mistake(Any(((names, Comma, Newline, trailing_comma), blame_from(Newline, NO_NAMES)))),
    )))
}

fn alias(original: impl Rule) -> impl Rule {
    let plain_name = (name, [Comma, RightParen, Semicolon, Newline]);
    let not_a_name = (not(plain_name), blame(expression, "cannot use {} as import target"));
    Any((mistake((original, As, not_a_name)), (original, maybe((As, name)))))
}

pub(super) fn dotted_name(search: &mut Recognizer<'_>) -> Found {
    search.take((name, many((Dot, name))))
}
