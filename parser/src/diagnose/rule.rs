//! The pieces from which the recognizer's rules are put together.
//!
//! A kind of token matches that token, a tuple matches its rules in a row, and a function is a rule.

use pyast::Version;

use super::phrase::{Form, Phrase};
use super::recognizer::{Blame, Found, Recognizer};
use crate::failure::too_new;
use crate::lexer::Kind;

pub(super) trait Rule: Copy {
    /// Passes what the rule matches. If it fails, the position is left for the caller to restore.
    fn apply(self, search: &mut Recognizer<'_>) -> Found;
}

impl Rule for Kind {
    fn apply(self, search: &mut Recognizer<'_>) -> Found {
        search.take_if(|kind| kind == self)
    }
}

/// One token of any of these kinds.
impl<const N: usize> Rule for [Kind; N] {
    fn apply(self, search: &mut Recognizer<'_>) -> Found {
        search.take_if(|kind| self.contains(&kind))
    }
}

/// A token with this text.
impl Rule for &'static str {
    fn apply(self, search: &mut Recognizer<'_>) -> Found {
        let is_wanted = search.text(search.position) == self;
        search.take_if(|kind| {
            is_wanted && !matches!(kind, Kind::FormatText | Kind::TypeComment | Kind::Error)
        })
    }
}

impl<F: Copy + Fn(&mut Recognizer<'_>) -> Found> Rule for F {
    fn apply(self, search: &mut Recognizer<'_>) -> Found {
        self(search)
    }
}

/// Nothing at all.
impl Rule for () {
    fn apply(self, search: &mut Recognizer<'_>) -> Found {
        Some(search.since(search.position))
    }
}

/// The first of a tuple of rules that matches.
#[derive(Clone, Copy)]
pub(super) struct Any<T>(pub(super) T);

macro_rules! tuple_rules {
    ($first:ident) => {};
    ($first:ident $($rest:ident)+) => {
        #[expect(non_snake_case)]
        impl<$first: Rule, $($rest: Rule),+> Rule for ($first, $($rest),+) {
            fn apply(self, search: &mut Recognizer<'_>) -> Found {
                let (($first, $($rest),+), start) = (self, search.position);
                $first.apply(search)?;
                $($rest.apply(search)?;)+
                Some(search.since(start))
            }
        }

        #[expect(non_snake_case)]
        impl<$first: Rule, $($rest: Rule),+> Rule for Any<($first, $($rest),+)> {
            fn apply(self, search: &mut Recognizer<'_>) -> Found {
                let ($first, $($rest),+) = self.0;
                search.take($first)$(.or_else(|| search.take($rest)))+
            }
        }

        tuple_rules!($($rest)+);
    };
}
tuple_rules!(A B C D E F G H I);

/// Makes a closure a rule.
pub(super) fn rule<F: Copy + Fn(&mut Recognizer<'_>) -> Found>(closure: F) -> F {
    closure
}

pub(super) fn maybe(item: impl Rule) -> impl Rule {
    Any((item, ()))
}

/// Any number of `item`, even none.
pub(super) fn many(item: impl Rule) -> impl Rule {
    maybe(some(item))
}

/// One `item` or more.
pub(super) fn some(item: impl Rule) -> impl Rule {
    rule(move |search| {
        let mut whole = search.take(item)?;
        while let Some(next) = search.take(item) {
            whole = whole.to(next);
        }
        Some(whole)
    })
}

/// One `item` or more with commas between them, which become the parts of the result.
pub(super) fn commas(item: impl Rule) -> impl Rule {
    rule(move |search| {
        let first = search.take(item)?;
        let mut items = vec![first];
        while let Some(next) = search.take(after(Kind::Comma, item)) {
            items.push(next);
        }
        Some(search.compose(first.to(items[items.len() - 1]), Form::Other, &items))
    })
}

/// As [`commas`], and a comma may follow.
pub(super) fn list_of(item: impl Rule) -> impl Rule {
    within((), commas(item), maybe(Kind::Comma))
}

/// One `item`, or else a tuple of them without parentheses.
pub(super) fn one_or_tuple(item: impl Rule) -> impl Rule {
    rule(move |search| {
        let start = search.position;
        let items = search.take(commas(item))?;
        match (search.take(Kind::Comma), search.parts(items)) {
            (None, &[only]) => Some(only),
            _ => Some(Phrase { form: Form::Tuple, parts: items.parts, ..search.since(start) }),
        }
    })
}

/// All three in a row, with the result of the middle one.
pub(super) fn within(before: impl Rule, item: impl Rule, behind: impl Rule) -> impl Rule {
    rule(move |search| {
        before.apply(search)?;
        let found = item.apply(search)?;
        behind.apply(search).map(|_| found)
    })
}

/// Both in a row, with the result of the second.
pub(super) fn after(before: impl Rule, item: impl Rule) -> impl Rule {
    within(before, item, ())
}

/// `item`, as an expression of this form.
pub(super) fn form(form: Form, item: impl Rule) -> impl Rule {
    rule(move |search| Some(item.apply(search)?.of(form)))
}

/// Matches nothing, where `item` would match.
pub(super) fn ahead(item: impl Rule) -> impl Rule {
    not(not(item))
}

/// Matches nothing, where `item` would not match.
pub(super) fn not(item: impl Rule) -> impl Rule {
    rule(move |search| {
        let start = search.position;
        let is_absent = item.apply(search).is_none();
        search.position = start;
        is_absent.then(|| search.since(start))
    })
}

/// Matches nothing, if `condition` holds.
pub(super) fn given(condition: bool) -> impl Rule {
    rule(move |search| condition.then(|| search.since(search.position)))
}

pub(super) fn since_3_15(item: impl Rule) -> impl Rule {
    rule(move |search| if search.has_3_15_syntax() { item.apply(search) } else { None })
}

pub(super) fn before_3_15(item: impl Rule) -> impl Rule {
    rule(move |search| if search.has_3_15_syntax() { None } else { item.apply(search) })
}

/// `item`, which is an error before version 3.`minor`.
pub(super) fn new_in(minor: u8, subject: &'static str, item: impl Rule) -> impl Rule {
    rule(move |search| {
        let (found, since) = (item.apply(search)?, Version::new(3, minor));
        if search.options.feature_version < since {
            return search.reject(Blame::Furthest, too_new(subject, since));
        }
        Some(found)
    })
}

/// The rules for a common mistake, which are tried only on the second pass.
pub(super) fn mistake(item: impl Rule) -> impl Rule {
    rule(move |search| if search.seeks_mistakes { item.apply(search) } else { None })
}

/// If `item` matches, raises `message` at what `blame` makes of its result.
///
/// A `{}` in the message stands for the kind of expression that `item` is.
fn refuse(item: impl Rule, blame: fn(Phrase) -> Blame, message: &'static str) -> impl Rule {
    rule(move |search| {
        let culprit = item.apply(search)?;
        search.reject(blame(culprit), message.replace("{}", culprit.form.description()))
    })
}

/// Raises `message` at `item`, if that matches.
pub(super) fn blame(item: impl Rule, message: &'static str) -> impl Rule {
    refuse(item, Blame::Phrase, message)
}

/// Raises `message` at `item`, if that matches and `behind` follows.
pub(super) fn blame_before(item: impl Rule, behind: impl Rule, message: &'static str) -> impl Rule {
    blame(within((), item, behind), message)
}

/// Raises `message` from the start of `item` to as far as any rule has looked, if `item` matches.
pub(super) fn blame_from(item: impl Rule, message: &'static str) -> impl Rule {
    refuse(item, Blame::From, message)
}

/// Raises `message` at the furthest token that any rule has looked at.
pub(super) fn fail(message: &'static str) -> impl Rule {
    refuse((), |_| Blame::Furthest, message)
}

/// Raises `message` at the next token.
pub(super) fn fail_at_next(message: &'static str) -> impl Rule {
    refuse((), |_| Blame::Next, message)
}

/// A token that nothing else can stand for.
pub(super) fn required(kind: Kind, message: &'static str) -> impl Rule {
    Any((kind, blame(rule(|search| search.take_if(|_| true)), message)))
}

/// Both in a row, as a phrase that ends where the result of `item` does.
pub(super) fn ending_with(before: impl Rule, item: impl Rule) -> impl Rule {
    rule(move |search| Some(before.apply(search)?.to(item.apply(search)?)))
}
