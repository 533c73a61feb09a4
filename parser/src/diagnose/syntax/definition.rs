//! Functions and classes, their type parameters, and the parameters of functions and lambdas.

use super::call::arguments;
use super::compound::{colon, missing_block, unfinished};
use super::expression::{named_expression, star_expression};
use super::statement::block;
use super::*;

pub(super) fn definition(search: &mut Recognizer<'_>) -> Found {
    search.take((many((At, named_expression, Newline)), Any((function, class))))
}

fn class(search: &mut Recognizer<'_>) -> Found {
    let bases = maybe((LeftParen, maybe(arguments), RightParen));
    let header = (Class, name, maybe(type_parameters), bases);
    search.take(Any((unfinished(header, "class definition"), (header, Colon, block))))
}

fn function(search: &mut Recognizer<'_>) -> Found {
    let head = (maybe(Async), Def, name, maybe(type_parameters));
    let signature = (maybe(parameters(Owner::Function)), RightParen, maybe((Arrow, expression)));
    let body = (maybe(function_type_comment), block);
    search.take(Any((
        missing_block((head, LeftParen, signature), "function definition"),
        mistake((head, required(LeftParen, "expected '('"), signature, colon, body)),
        (head, LeftParen, signature, Colon, body),
    )))
}

fn function_type_comment(search: &mut Recognizer<'_>) -> Found {
    let twice = (TypeComment, Newline, TypeComment, Newline, Indent);
    search.take(Any((
        (Newline, TypeComment, ahead((Newline, Indent))),
        mistake((twice, fail("Cannot have two type comments on def"))),
        TypeComment,
    )))
}

pub(super) fn type_parameters(search: &mut Recognizer<'_>) -> Found {
    let list = (LeftBracket, list_of(type_parameter), RightBracket);
    search.take(Any((
        mistake((LeftBracket, blame_from(RightBracket, "Type parameter list cannot be empty"))),
        new_in(12, "Type parameter lists are", list),
    )))
}

fn type_parameter(search: &mut Recognizer<'_>) -> Found {
    fn default(value: impl Rule) -> impl Rule {
        maybe(new_in(13, "Type parameter defaults are", (Equal, value)))
    }
    let bounded_variadic = rule(|search| {
        let kind = if search.peek() == Star { "TypeVarTuple" } else { "ParamSpec" };
        let colon = search.take(after(([Star, DoubleStar], name), Colon))?;
        let limit =
            if search.take(expression)?.form == Form::Tuple { "constraints" } else { "bound" };
        search.reject(Blame::From(colon), format!("cannot use {limit} with {kind}"))
    });
    search.take(Any((
        (name, maybe((Colon, expression)), default(expression)),
        mistake(bounded_variadic),
        (Star, name, default(star_expression)),
        (DoubleStar, name, default(expression)),
    )))
}

/// What parameters belong to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    Function,
    Lambda,
}

/// Makes a rule of a method of [`Owner`], which keeps the types of the rules that use it small.
fn part(owner: Owner, method: fn(Owner, &mut Recognizer<'_>) -> Found) -> impl Rule {
    rule(move |search| method(owner, search))
}

pub(super) fn parameters(owner: Owner) -> impl Rule {
    Any((mistake(part(owner, Owner::mistaken_order)), part(owner, Owner::all)))
}

impl Owner {
    fn closing(self) -> Kind {
        if self == Self::Function { RightParen } else { Colon }
    }

    fn only_function(self, item: impl Rule) -> impl Rule {
        (given(self == Self::Function), item)
    }

    fn parameter(self, search: &mut Recognizer<'_>) -> Found {
        let name = search.take(name)?;
        let annotation = search.take(after(self.only_function(Colon), expression));
        Some(name.to(annotation.unwrap_or(name)))
    }

    fn separator(self, search: &mut Recognizer<'_>) -> Found {
        let comment = maybe(self.only_function(TypeComment));
        search.take(Any(((Comma, comment), (comment, ahead(self.closing())))))
    }

    fn without_default(self, search: &mut Recognizer<'_>) -> Found {
        search.take(within((), part(self, Self::parameter), part(self, Self::separator)))
    }

    fn with_default(self, search: &mut Recognizer<'_>) -> Found {
        let missing = "expected default value expression";
        let default = Any((
            (Equal, expression),
            mistake(blame_before(Equal, ahead([RightParen, Comma]), missing)),
        ));
        search.take((part(self, Self::parameter), default, part(self, Self::separator)))
    }

    fn either(self, search: &mut Recognizer<'_>) -> Found {
        search.take(Any((part(self, Self::with_default), part(self, Self::without_default))))
    }

    fn slash(self, search: &mut Recognizer<'_>) -> Found {
        search.take((Slash, Any((Comma, ahead(self.closing())))))
    }

    /// Positional-only parameters, of which none has a default.
    fn plain_positional(self, search: &mut Recognizer<'_>) -> Found {
        search.take((some(part(self, Self::without_default)), part(self, Self::slash)))
    }

    /// Positional-only parameters, of which the last has a default.
    fn defaulted_positional(self, search: &mut Recognizer<'_>) -> Found {
        let (plain, defaulted) =
            (part(self, Self::without_default), part(self, Self::with_default));
        search.take((many(plain), some(defaulted), part(self, Self::slash)))
    }

    fn all(self, search: &mut Recognizer<'_>) -> Found {
        let (plain, defaulted) =
            (part(self, Self::without_default), part(self, Self::with_default));
        let starred = part(self, Self::starred);
        let positional = Any((
            (part(self, Self::plain_positional), many(plain)),
            part(self, Self::defaulted_positional),
        ));
        let rest = (many(defaulted), maybe(starred));
        search.take(Any((
            new_in(8, "Positional-only parameters are", (positional, rest)),
            (Any((some(plain), defaulted)), rest),
            starred,
        )))
    }

    /// The parameters from the first `*` or `**` on.
    fn starred(self, search: &mut Recognizer<'_>) -> Found {
        let (plain, either) = (part(self, Self::without_default), part(self, Self::either));
        let unpacking =
            (name, self.only_function(Colon), star_expression, part(self, Self::separator));
        let keywords = Any((mistake(part(self, Self::mistaken_keywords)), (DoubleStar, plain)));
        search.take(Any((
            mistake(part(self, Self::mistaken_star)),
            (Star, Any((plain, unpacking, (Comma, either))), many(either), maybe(keywords)),
            keywords,
        )))
    }

    fn mistaken_order(self, search: &mut Recognizer<'_>) -> Found {
        let (plain, either) = (part(self, Self::without_default), part(self, Self::either));
        let (first, second) =
            (part(self, Self::plain_positional), part(self, Self::defaulted_positional));
        let (positional, defaults) =
            (Any((first, second)), Any((second, some(part(self, Self::with_default)))));
        let (inner, parenthesized) = match self {
            Self::Function => (true, "Function parameters cannot be parenthesized"),
            Self::Lambda => (false, "Lambda expression parameters cannot be parenthesized"),
        };
        let inner = Any(((given(inner), some(plain)), (given(!inner), commas(name))));
        let none_before = match search.has_3_15_syntax() {
            true => "at least one parameter must precede /",
            false => "at least one argument must precede /",
        };
        let after_default = "parameter without a default follows parameter with a default";
        let star = (Star, Any((Comma, plain)), many(either));
        search.take(Any((
            blame_before(Slash, Comma, none_before),
            (positional, many(either), blame(Slash, "/ may appear only once")),
            (maybe(first), many(plain), defaults, blame(plain, after_default)),
            (many(plain), blame((LeftParen, inner, maybe(Comma), RightParen), parenthesized)),
            (maybe(positional), many(either), star, blame(Slash, "/ must be ahead of *")),
            (some(either), Slash, blame(Star, "expected comma between / and *")),
        )))
    }

    fn mistaken_star(self, search: &mut Recognizer<'_>) -> Found {
        let [bare, default, twice] = match search.has_3_15_syntax() {
            true => [
                "named parameters must follow bare *",
                "var-positional parameter cannot have default value",
                "* may appear only once",
            ],
            false => [
                "named arguments must follow bare *",
                "var-positional argument cannot have default value",
                "* argument may appear only once",
            ],
        };
        let nothing = Any((self.closing(), (Comma, [self.closing(), DoubleStar])));
        let variadic = Any((part(self, Self::without_default), Comma));
        search.take(Any((
            self.only_function(blame_before(Star, nothing, bare)),
            (Star, nothing, fail(bare)),
            self.only_function((
                Star,
                Comma,
                TypeComment,
                fail("bare * has associated type comment"),
            )),
            (Star, part(self, Self::parameter), blame(Equal, default)),
            (Star, variadic, many(part(self, Self::either)), blame_before(Star, variadic, twice)),
        )))
    }

    fn mistaken_keywords(self, search: &mut Recognizer<'_>) -> Found {
        let [default, followed] = match search.has_3_15_syntax() {
            true => [
                "var-keyword parameter cannot have default value",
                "parameters cannot follow var-keyword parameter",
            ],
            false => [
                "var-keyword argument cannot have default value",
                "arguments cannot follow var-keyword argument",
            ],
        };
        let parameter = part(self, Self::parameter);
        let next = blame(Any((parameter, [Star, DoubleStar, Slash])), followed);
        search.take((DoubleStar, parameter, Any((blame(Equal, default), (Comma, next)))))
    }
}
