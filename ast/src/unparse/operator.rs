//! How each operator is spelled, and how tightly it binds.

use crate::{Boolop, Cmpop, Operator, Unaryop};

/// The kinds of expression, loosest first. One that is looser than its place needs parentheses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    Assignment,
    Tuple,
    Yield,
    Conditional,
    Or,
    And,
    Not,
    Comparison,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Sign,
    Power,
    Await,
    Atom,
}

impl Precedence {
    pub(super) fn tighter(self) -> Self {
        match self {
            Self::Assignment => Self::Tuple,
            Self::Tuple => Self::Yield,
            Self::Yield => Self::Conditional,
            Self::Conditional => Self::Or,
            Self::Or => Self::And,
            Self::And => Self::Not,
            Self::Not => Self::Comparison,
            Self::Comparison => Self::BitOr,
            Self::BitOr => Self::BitXor,
            Self::BitXor => Self::BitAnd,
            Self::BitAnd => Self::Shift,
            Self::Shift => Self::Sum,
            Self::Sum => Self::Product,
            Self::Product => Self::Sign,
            Self::Sign => Self::Power,
            Self::Power => Self::Await,
            Self::Await | Self::Atom => Self::Atom,
        }
    }
}

impl Operator {
    /// The operator as it is written, such as `**`.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Sub => "-",
            Self::Mult => "*",
            Self::MatMult => "@",
            Self::Div => "/",
            Self::Mod => "%",
            Self::Pow => "**",
            Self::LShift => "<<",
            Self::RShift => ">>",
            Self::BitOr => "|",
            Self::BitXor => "^",
            Self::BitAnd => "&",
            Self::FloorDiv => "//",
        }
    }

    pub(super) fn precedence(self) -> Precedence {
        match self {
            Self::BitOr => Precedence::BitOr,
            Self::BitXor => Precedence::BitXor,
            Self::BitAnd => Precedence::BitAnd,
            Self::LShift | Self::RShift => Precedence::Shift,
            Self::Add | Self::Sub => Precedence::Sum,
            Self::Mult | Self::MatMult | Self::Div | Self::Mod | Self::FloorDiv => {
                Precedence::Product
            }
            Self::Pow => Precedence::Power,
        }
    }
}

impl Unaryop {
    /// The operator as it is written, such as `not`.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Invert => "~",
            Self::Not => "not",
            Self::UAdd => "+",
            Self::USub => "-",
        }
    }

    pub(super) fn precedence(self) -> Precedence {
        if self == Self::Not { Precedence::Not } else { Precedence::Sign }
    }
}

impl Boolop {
    /// The operator as it is written: `and` or `or`.
    pub fn symbol(self) -> &'static str {
        if self == Self::And { "and" } else { "or" }
    }

    pub(super) fn precedence(self) -> Precedence {
        if self == Self::And { Precedence::And } else { Precedence::Or }
    }
}

impl Cmpop {
    /// The operator as it is written, such as `is not`.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Eq => "==",
            Self::NotEq => "!=",
            Self::Lt => "<",
            Self::LtE => "<=",
            Self::Gt => ">",
            Self::GtE => ">=",
            Self::Is => "is",
            Self::IsNot => "is not",
            Self::In => "in",
            Self::NotIn => "not in",
        }
    }
}
