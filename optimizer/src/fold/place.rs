//! Places where CPython treats a literal otherwise than an expression with the same value.

use pyast::value::{Warning, is_singleton};
use pyast::{Constant, Expr};

use super::percent::becomes_f_string;
use crate::evaluate::Refusal;

/// Where an expression stands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Plain,
    /// Beside `is`, where a literal warns.
    Identity,
    /// Before the arguments of a call, where a literal warns.
    Callee,
    /// The test of `assert`, where a tuple warns.
    Assertion,
    /// Before a subscript, where a literal warns unless it is a sequence and the index could suit.
    Subscripted {
        index_suits: bool,
    },
    /// The index of a literal sequence, where a literal warns unless it is an integer.
    Index,
    /// Before `%` and a tuple. A string there makes an f-string, which formats each value before
    /// it evaluates the next.
    Format,
    /// After a string and `%`, where a tuple does the same.
    FormatValues,
    /// What a loop runs through. A set of constants there is frozen, which can change its order.
    Iterable,
}

/// The name of the type that CPython can tell from an expression's form alone.
#[inline]
pub(crate) fn evident_type(expr: &Expr<'_>) -> Option<&'static str> {
    Some(match expr {
        Expr::Name(_) if is_debug(expr) => "bool",
        Expr::Constant(node) => node.value.type_name(),
        Expr::Tuple(_) => "tuple",
        Expr::List(_) | Expr::ListComp(_) => "list",
        Expr::Dict(_) | Expr::DictComp(_) => "dict",
        Expr::Set(_) | Expr::SetComp(_) => "set",
        Expr::GeneratorExp(_) => "generator",
        Expr::Lambda(_) => "function",
        Expr::JoinedStr(_) | Expr::FormattedValue(_) => "str",
        Expr::BinOp(node) if becomes_f_string(node) => "str",
        Expr::TemplateStr(_) | Expr::Interpolation(_) => "string.templatelib.Template",
        _ => return None,
    })
}

#[inline(always)]
pub(crate) fn is_debug(expr: &Expr<'_>) -> bool {
    expr.as_name().is_some_and(|name| name.id.starts_with("__") && name.id == "__debug__")
}

fn is_sequence(ty: &str) -> bool {
    matches!(ty, "str" | "bytes" | "tuple" | "list")
}

fn is_integer(ty: &str) -> bool {
    matches!(ty, "int" | "bool")
}

impl Place {
    /// The place before the subscript `index`.
    pub(super) fn before(index: &Expr<'_>) -> Self {
        Self::Subscripted { index_suits: evident_type(index).is_none_or(is_integer) }
    }

    /// The place of the subscript after `value`.
    pub(super) fn after(value: &Expr<'_>) -> Self {
        if evident_type(value).is_some_and(is_sequence) { Self::Index } else { Self::Plain }
    }

    /// Whether an f-string here is no more likely to warn than a `%` format.
    pub(super) fn takes_f_string(self) -> bool {
        !matches!(self, Self::Callee | Self::Index | Self::Subscripted { index_suits: false })
    }

    /// Why `new` must not stand here in place of an expression that is no literal.
    #[inline]
    pub(super) fn objection(self, new: &Expr<'_>) -> Option<Refusal> {
        if self == Self::Plain {
            return None;
        }
        let (ty, value) = (evident_type(new)?, new.as_constant().map(|constant| constant.value));
        let warns = match self {
            Self::Plain => false,
            Self::Identity => new.is_tuple() || value.is_some_and(|value| !is_singleton(value)),
            Self::Callee => !new.is_lambda(),
            Self::Assertion => {
                new.as_tuple().is_some_and(|tuple| !tuple.elts.is_empty())
                    || matches!(value, Some(Constant::Tuple([_, ..])))
            }
            Self::Subscripted { index_suits } => ty != "dict" && !(is_sequence(ty) && index_suits),
            Self::Index => !is_integer(ty),
            Self::Format => {
                return matches!(value, Some(Constant::Str(_))).then_some(Refusal::Unsupported);
            }
            Self::FormatValues => return new.is_tuple().then_some(Refusal::Unsupported),
            Self::Iterable => return new.is_set().then_some(Refusal::Indeterminate),
        };
        warns.then_some(Refusal::Warns(Warning::SyntaxWarning))
    }
}
