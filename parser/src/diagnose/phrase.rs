//! What the recognizer knows of the tokens that a rule matched.

use std::ops::Range;

/// The kinds of expression that errors tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum Form {
    Name, Attribute, Subscript, Starred, List, Tuple,
    /// A comparison whose first operator is `in`.
    Membership,
    Comparison, Call, Operation, Lambda, Conditional, Named, Await, Yield,
    Generator, ListComprehension, SetComprehension, DictComprehension, Dict, Set,
    Literal, Bytes, None, True, False, Ellipsis, FormatString, TemplateString,
    /// Arguments among which is a `**`.
    UnpackedKeywords,
    /// Not an expression.
    Other,
}

impl Form {
    /// What CPython's messages call it.
    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Name => "name",
            Self::Attribute => "attribute",
            Self::Subscript => "subscript",
            Self::Starred => "starred",
            Self::List => "list",
            Self::Tuple => "tuple",
            Self::Membership | Self::Comparison => "comparison",
            Self::Call => "function call",
            Self::Operation | Self::UnpackedKeywords | Self::Other => "expression",
            Self::Lambda => "lambda",
            Self::Conditional => "conditional expression",
            Self::Named => "named expression",
            Self::Await => "await expression",
            Self::Yield => "yield expression",
            Self::Generator => "generator expression",
            Self::ListComprehension => "list comprehension",
            Self::SetComprehension => "set comprehension",
            Self::DictComprehension => "dict comprehension",
            Self::Dict => "dict literal",
            Self::Set => "set display",
            Self::Literal | Self::Bytes => "literal",
            Self::None => "None",
            Self::True => "True",
            Self::False => "False",
            Self::Ellipsis => "ellipsis",
            Self::FormatString => "f-string expression",
            Self::TemplateString => "t-string expression",
        }
    }
}

/// A run of tokens. As a node of the tree does, an expression leaves out the parentheses around it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Phrase {
    pub(super) form: Form,
    /// The indices of the first and the last token.
    pub(super) first: u32,
    pub(super) last: u32,
    /// Where in the recognizer's store its parts are: the items of a list, or an operand.
    pub(super) parts: (u32, u32),
}

impl Phrase {
    pub(super) fn new(first: usize, last: usize) -> Self {
        Self { form: Form::Other, first: first as u32, last: last as u32, parts: (0, 0) }
    }

    pub(super) fn of(self, form: Form) -> Self {
        Self { form, ..self }
    }

    /// From the start of this to the end of `other`.
    pub(super) fn to(self, other: Self) -> Self {
        Self { last: other.last, ..self }
    }

    pub(super) fn part_range(self) -> Range<usize> {
        self.parts.0 as usize..self.parts.1 as usize
    }
}
