//! The `match` statement and its patterns.

use super::compound::unfinished;
use super::expression::{named_expression, number, star_named_expression};
use super::import::dotted_name;
use super::statement::block;
use super::string::strings;
use super::*;

pub(super) fn match_statement(search: &mut Recognizer<'_>) -> Found {
    let several = (star_named_expression, Comma, maybe(list_of(star_named_expression)));
    let header = (Match, Any((several, named_expression)));
    let case = Any((unfinished(case_header, "'case' statement"), (case_header, Colon, block)));
    let stray =
        blame_before((case_header, Colon), block, "case statement must be inside match statement");
    search.take(Any((
        new_in(10, "Pattern matching is", (header, Colon, Newline, Indent, some(case), Dedent)),
        unfinished(header, "'match' statement"),
        since_3_15(mistake(stray)),
    )))
}

fn case_header(search: &mut Recognizer<'_>) -> Found {
    search.take((Case, Any((open_sequence, pattern)), maybe((If, named_expression))))
}

fn pattern(search: &mut Recognizer<'_>) -> Found {
    let start = search.position;
    let first = search.take(closed_pattern)?;
    let mistakes = Any((
        blame("_", "cannot use '_' as a target"),
        blame(expression, "cannot use {} as pattern target"),
    ));
    let end = search.position;
    search.take((many((Pipe, closed_pattern)), maybe((As, Any((capture, mistake(mistakes)))))));
    Some(if search.position == end { first } else { search.since(start) })
}

fn capture(search: &mut Recognizer<'_>) -> Found {
    search.take((not("_"), name, not([Dot, LeftParen, Equal])))
}

fn closed_pattern(search: &mut Recognizer<'_>) -> Found {
    let sequence = Any((
        (LeftBracket, maybe(list_of(element)), RightBracket),
        (LeftParen, maybe(open_sequence), RightParen),
    ));
    let group = within(LeftParen, pattern, RightParen);
    let value = (attribute, not([Dot, LeftParen, Equal]));
    let pattern = Any((literal, capture, "_", value, group, sequence, mapping, class_pattern));
    search.remembered(Memo::ClosedPattern, pattern)
}

fn attribute(search: &mut Recognizer<'_>) -> Found {
    search.take((name, Dot, dotted_name))
}

fn literal(search: &mut Recognizer<'_>) -> Found {
    let sign = maybe(Any((Minus, since_3_15(Plus))));
    let real = Any((blame(Imaginary, "real number required in complex literal"), number));
    let imaginary = Any((Imaginary, blame(number, "imaginary number required in complex literal")));
    search.take(Any((
        (sign, number, not([Plus, Minus])),
        (sign, real, [Plus, Minus], imaginary),
        strings,
        [Kind::None, True, False],
    )))
}

fn element(search: &mut Recognizer<'_>) -> Found {
    search.take(Any(((Star, Any((capture, "_"))), pattern)))
}

fn open_sequence(search: &mut Recognizer<'_>) -> Found {
    search.take((element, Comma, maybe(list_of(element))))
}

fn mapping(search: &mut Recognizer<'_>) -> Found {
    let items = commas((Any((literal, attribute)), Colon, pattern));
    let (rest, end) = (after(DoubleStar, capture), (maybe(Comma), RightBrace));
    let advice =
        "double star pattern must be the last (right-most) subpattern in the mapping pattern";
    let misplaced = (maybe((items, Comma)), blame_before(rest, (Comma, items, end), advice));
    let inside = Any((
        RightBrace,
        (rest, end),
        (items, maybe((Comma, rest)), end),
        since_3_15(mistake(misplaced)),
    ));
    search.take((LeftBrace, inside))
}

fn class_pattern(search: &mut Recognizer<'_>) -> Found {
    let (positional, keywords) = (commas(pattern), commas((name, Equal, pattern)));
    let end = (maybe(Comma), RightParen);
    let misplaced = blame(positional, "positional patterns follow keyword patterns");
    let inside = Any((
        RightParen,
        (positional, end),
        (keywords, end),
        (positional, Comma, keywords, end),
        mistake((maybe((positional, Comma)), keywords, Comma, misplaced)),
    ));
    search.take((dotted_name, LeftParen, inside))
}
