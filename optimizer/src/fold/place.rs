//! Places where CPython treats a literal otherwise than an expression with the same value.

use pyast::value::{Warning, is_singleton};
use pyast::{Constant, Expr};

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

/// What CPython can tell about a value from the form of its expression.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Integer,
    Sequence,
    Mapping,
    Function,
    Other,
}

impl Form {
    pub(super) fn of(expr: &Expr<'_>) -> Option<Self> {
        Some(match expr {
            Expr::Constant(node) => match node.value {
                Constant::Int(_) | Constant::Bool(_) => Self::Integer,
                Constant::Str(_) | Constant::Bytes(_) | Constant::Tuple(_) => Self::Sequence,
                _ => Self::Other,
            },
            Expr::Tuple(_) | Expr::List(_) | Expr::ListComp(_) | Expr::JoinedStr(_) => {
                Self::Sequence
            }
            Expr::Dict(_) | Expr::DictComp(_) => Self::Mapping,
            Expr::Lambda(_) => Self::Function,
            Expr::Set(_) | Expr::SetComp(_) | Expr::GeneratorExp(_) | Expr::TemplateStr(_) => {
                Self::Other
            }
            _ => return None,
        })
    }
}

impl Place {
    /// The place before the subscript `index`.
    pub(super) fn before(index: &Expr<'_>) -> Self {
        Self::Subscripted { index_suits: matches!(Form::of(index), None | Some(Form::Integer)) }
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
        let (form, value) = (Form::of(new)?, new.as_constant().map(|constant| constant.value));
        let warns = match self {
            Self::Plain => false,
            Self::Identity => value.is_some_and(|value| !is_singleton(value)),
            Self::Callee => form != Form::Function,
            Self::Assertion => {
                new.as_tuple().is_some_and(|tuple| !tuple.elts.is_empty())
                    || matches!(value, Some(Constant::Tuple([_, ..])))
            }
            Self::Subscripted { index_suits } => {
                form != Form::Mapping && !(form == Form::Sequence && index_suits)
            }
            Self::Index => form != Form::Integer,
            Self::Format => {
                return matches!(value, Some(Constant::Str(_))).then_some(Refusal::Unsupported);
            }
            Self::FormatValues => return new.is_tuple().then_some(Refusal::Unsupported),
            Self::Iterable => return new.is_set().then_some(Refusal::Indeterminate),
        };
        warns.then_some(Refusal::Warns(Warning::SyntaxWarning))
    }
}
