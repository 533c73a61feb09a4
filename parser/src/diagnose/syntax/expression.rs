//! Operands, and the operators between them.

use std::mem;

use super::call::{arguments, slices};
use super::definition::{Owner, parameters};
use super::display::{braced, generator, group, list, list_comprehension, ordered, tuple};
use super::statement::{MEANT_COMPARISON, simple_statement};
use super::string::strings;
use super::*;

pub(super) const MEANT_COMPARISON_OR_WALRUS: &str =
    "invalid syntax. Maybe you meant '==' or ':=' instead of '='?";
const MISPLACED_NOT: &str = "'not' after an operator must be parenthesized";
/// In a list such as `a[0], a[1], …`, each item starts a search through all the later ones.
const MAX_OPEN_PROBES: usize = 8;

/// What can be assigned, or stand in an f-string's field.
pub(super) fn value(search: &mut Recognizer<'_>) -> Found {
    search.take(Any((yield_expression, star_expressions)))
}

pub(super) fn yield_expression(search: &mut Recognizer<'_>) -> Found {
    search.take(form(Form::Yield, (Yield, Any(((From, expression), star_expressions, ())))))
}

pub(super) fn expressions(search: &mut Recognizer<'_>) -> Found {
    search.take(one_or_tuple(expression))
}

pub(super) fn star_expressions(search: &mut Recognizer<'_>) -> Found {
    search.take(one_or_tuple(star_expression))
}

pub(super) fn star_expression(search: &mut Recognizer<'_>) -> Found {
    search.take(Any((starred(bitwise_or), expression)))
}

pub(super) fn star_named_expression(search: &mut Recognizer<'_>) -> Found {
    search.take(Any((starred(bitwise_or), named_expression)))
}

pub(super) fn starred(operand: impl Rule) -> impl Rule {
    rule(move |search| {
        let start = search.position;
        let operand = search.take(after(Star, operand))?;
        Some(search.compose(search.since(start), Form::Starred, &[operand]))
    })
}

pub(super) fn named_expression(search: &mut Recognizer<'_>) -> Found {
    search.take(Any((walrus, mistake(mistaken_binding), within((), expression, not(Walrus)))))
}

/// As [`named_expression`], where an `=` may rightly follow.
pub(super) fn argument_expression(search: &mut Recognizer<'_>) -> Found {
    search.take(Any((walrus, within((), expression, not(Walrus)))))
}

fn walrus(search: &mut Recognizer<'_>) -> Found {
    search.take(new_in(
        8,
        "Assignment expressions are",
        form(Form::Named, (name, Walrus, expression)),
    ))
}

fn mistaken_binding(search: &mut Recognizer<'_>) -> Found {
    let assigned = within(Equal, bitwise_or, not([Equal, Walrus]));
    let to_name = ending_with(name, assigned);
    let exempt = Any((list, tuple, generator, [True, Kind::None, False]));
    let mistakes = Any((
        blame_before(expression, (Walrus, expression), "cannot use assignment expressions with {}"),
        blame(to_name, MEANT_COMPARISON_OR_WALRUS),
        (not(exempt), blame_before(bitwise_or, assigned, MEANT_COMPARISON)),
    ));
    search.remembered(Memo::MistakenAssignment, mistakes)
}

pub(super) fn expression(search: &mut Recognizer<'_>) -> Found {
    search.remembered(Memo::Expression, Any((mistake(mistaken_expression), valid_expression)))
}

fn valid_expression(search: &mut Recognizer<'_>) -> Found {
    let lambda = (Lambda, maybe(parameters(Owner::Lambda)), Colon, expression);
    search.take(Any((conditional, disjunction, form(Form::Lambda, lambda))))
}

pub(super) fn conditional(search: &mut Recognizer<'_>) -> Found {
    search.take(form(Form::Conditional, (disjunction, If, disjunction, Else, expression)))
}

/// An expression in which no mistakes are sought.
fn unquestioned_expression(search: &mut Recognizer<'_>) -> Found {
    let sought = mem::replace(&mut search.seeks_mistakes, false);
    let found = search.take(valid_expression);
    search.seeks_mistakes = sought;
    found
}

fn mistaken_expression(search: &mut Recognizer<'_>) -> Found {
    let between_strings = some(after(not(Kind::String), unquestioned_expression));
    let condition = ending_with(disjunction, after(If, disjunction));
    let unpacked_branch = Any((
        blame(Star, "cannot unpack only part of a conditional expression"),
        blame(DoubleStar, "cannot use dict unpacking on only part of a conditional expression"),
    ));
    let no_value = fail_at_next("expected expression after 'else', but statement is given");
    search.take(Any((
        since_3_15((condition, Else, unpacked_branch)),
        blame(
            within(Kind::String, between_strings, Kind::String),
            "invalid syntax. Is this intended to be part of the string?",
        ),
        missing_comma,
        blame_before(condition, not([Else, Colon]), "expected 'else' after 'if' expression"),
        (condition, Else, not(expression), no_value),
        blame_before(
            [Pass, Break, Continue],
            (If, disjunction, Else, simple_statement),
            "expected expression before 'if', but statement is given",
        ),
        lambda_in_field,
        python_2_statement,
    )))
}

fn missing_comma(search: &mut Recognizer<'_>) -> Found {
    let soft_keyword = Any(([Match, Case, Type], "_", since_3_15("lazy")));
    let first = search.take(after(not(Any(((name, Kind::String), soft_keyword))), disjunction))?;
    let second = search.take(unquestioned_expression)?;
    if is_python_2_keyword(search, first) || !search.token(search.position - 1).in_brackets {
        return None;
    }
    let is_long = search.line_of(first.first as usize) < search.end_line_of(first.last as usize);
    let blame = if is_long && search.has_3_15_syntax() {
        Blame::LastLineOf(first)
    } else {
        Blame::Phrase(first.to(second))
    };
    search.reject(blame, "invalid syntax. Perhaps you forgot a comma?")
}

/// A lambda whose colon starts a format spec.
fn lambda_in_field(search: &mut Recognizer<'_>) -> Found {
    let header = search.take((Lambda, maybe(parameters(Owner::Lambda)), Colon))?;
    let text = search.take(FormatText)?;
    let letter = search.token(text.first as usize).style.letter();
    let message =
        format!("{letter}-string: lambda expressions are not allowed without parentheses");
    search.reject(Blame::Phrase(header), message)
}

fn is_python_2_keyword(search: &Recognizer<'_>, phrase: Phrase) -> bool {
    phrase.form == Form::Name && matches!(search.text(phrase.first as usize), "print" | "exec")
}

/// CPython reads what follows any name, and so can find other mistakes there first.
fn python_2_statement(search: &mut Recognizer<'_>) -> Found {
    let word = search.take(within((), name, not(LeftParen)))?;
    let is_keyword = is_python_2_keyword(search, word);
    if !is_keyword && search.open_probes >= MAX_OPEN_PROBES {
        return None;
    }
    search.open_probes += 1;
    let operands = search.take(star_expressions);
    search.open_probes -= 1;
    let (whole, word) =
        (word.to(operands.filter(|_| is_keyword)?), search.text(word.first as usize));
    let message = format!("Missing parentheses in call to '{word}'. Did you mean {word}(...)?");
    search.reject(Blame::Phrase(whole), message)
}

/// `first`, or else an operation if `rest` matches after it once or more.
fn chain(first: impl Rule, rest: impl Rule) -> impl Rule {
    rule(move |search| {
        let (start, only) = (search.position, search.take(first)?);
        Some(search.take(some(rest)).map_or(only, |_| search.since(start).of(Form::Operation)))
    })
}

pub(super) fn disjunction(search: &mut Recognizer<'_>) -> Found {
    search.remembered(Memo::Disjunction, chain(inversion, ([And, Or], inversion)))
}

fn inversion(search: &mut Recognizer<'_>) -> Found {
    search.remembered(Memo::Inversion, Any((form(Form::Operation, (Not, inversion)), comparison)))
}

fn comparison(search: &mut Recognizer<'_>) -> Found {
    let (start, left) = (search.position, search.take(bitwise_or)?);
    let form = if search.peek() == In { Form::Membership } else { Form::Comparison };
    let simple = [DoubleEqual, LessEqual, Less, GreaterEqual, Greater, In, Is];
    let link = Any(((Any((inequality, (Not, In), (Is, Not))), bitwise_or), (simple, bitwise_or)));
    Some(
        search
            .take(some(link))
            .map_or(left, |_| search.compose(search.since(start), form, &[left])),
    )
}

fn inequality(search: &mut Recognizer<'_>) -> Found {
    let index = search.position;
    let has_diamond = search.tokens.diamond_from.is_some_and(|from| from < index);
    let touching = given(search.token(index).end() == search.token(index + 1).start());
    search.take(Any((
        (given(has_diamond), "!=", fail("with Barry as BDFL, use '<>' instead of '!='")),
        NotEqual,
        mistake(blame(
            (Less, Greater, touching),
            "invalid syntax.  Maybe you meant '!=' instead of '<>'?",
        )),
    )))
}

/// How tightly the operators bind makes no difference to an error, so they share one loop.
pub(super) fn bitwise_or(search: &mut Recognizer<'_>) -> Found {
    let arithmetic = [Plus, Minus, Star, Slash, Percent, DoubleSlash, At];
    let link = Any((
        (arithmetic, Any((factor, mistake(negation(()))))),
        ([Pipe, Caret, Ampersand, LeftShift, RightShift], factor),
    ));
    let first = Any((factor, mistake(negation([Plus, Minus, Tilde]))));
    search.remembered(Memo::BitwiseOr, chain(first, link))
}

/// Raises the error for a `not` after `operator`.
fn negation(operator: impl Rule) -> impl Rule {
    let negated = ending_with(Not, inversion);
    (operator, blame(negated, MISPLACED_NOT))
}

fn factor(search: &mut Recognizer<'_>) -> Found {
    let signed = form(Form::Operation, ([Plus, Minus, Tilde], factor));
    let base = Any((form(Form::Await, (Await, primary)), primary));
    search.remembered(Memo::Factor, Any((signed, chain(base, (DoubleStar, factor)))))
}

fn primary(search: &mut Recognizer<'_>) -> Found {
    let (start, mut whole) = (search.position, search.take(atom)?);
    while let Some(last) = search.take(trailer) {
        whole = search.since(start).of(last.form);
    }
    Some(whole)
}

/// CPython takes any bracket for the start of a generator, and so finds mistakes in braces too.
pub(super) fn trailer(search: &mut Recognizer<'_>) -> Found {
    if !matches!(search.peek(), Dot | LeftParen | LeftBracket | LeftBrace) {
        return None;
    }
    search.take(Any((
        form(Form::Call, Any((generator, (LeftParen, maybe(arguments), RightParen)))),
        member,
    )))
}

/// What follows an expression to make it an attribute or a subscript.
pub(super) fn member(search: &mut Recognizer<'_>) -> Found {
    search.take(Any((
        form(Form::Attribute, (Dot, name)),
        form(Form::Subscript, (LeftBracket, slices, RightBracket)),
    )))
}

pub(super) fn atom(search: &mut Recognizer<'_>) -> Found {
    match search.peek() {
        True => search.take(form(Form::True, True)),
        False => search.take(form(Form::False, False)),
        Kind::None => search.take(form(Form::None, Kind::None)),
        Ellipsis => search.take(form(Form::Ellipsis, Ellipsis)),
        Kind::String | FormatStart => strings(search),
        LeftParen => search.take(ordered(Any((tuple, group)), generator)),
        LeftBracket => search.take(ordered(list, list_comprehension)),
        LeftBrace => braced(search),
        _ => search.take(Any((name, number))),
    }
}

pub(super) fn number(search: &mut Recognizer<'_>) -> Found {
    let (index, kind) = (search.position, search.peek());
    let number = search.take([SmallInteger, Integer, Float, Imaginary])?;
    if kind == Integer
        && let Err(error) = literal::check_digits(search.text(index))
    {
        return search.raise(Blame::LineOf(number), error.diagnostic());
    }
    Some(number.of(Form::Literal))
}
