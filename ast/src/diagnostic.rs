//! The errors and warnings that CPython raises for a program or a tree.

use std::error::Error;
use std::fmt;

use crate::Span;

/// The Python exception or warning class of a [`Diagnostic`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Class {
    /// The program is invalid.
    SyntaxError,
    /// The program is invalid for its indentation.
    IndentationError,
    /// The program's indentation depends on the width of a tab.
    TabError,
    /// A tree holds a value that no program gives.
    ValueError,
    /// A tree lacks a field, or holds a value of the wrong type.
    TypeError,
    /// The program or tree is nested past a limit.
    RecursionError,
    /// A tree holds a node where the compiler has no rule for it.
    SystemError,
    /// A docstring holds a lone surrogate. This is a kind of `ValueError`.
    UnicodeEncodeError,
    /// The program is valid, but probably wrong.
    SyntaxWarning,
}

impl Class {
    /// The name of the Python class.
    pub fn name(self) -> &'static str {
        match self {
            Self::SyntaxError => "SyntaxError",
            Self::IndentationError => "IndentationError",
            Self::TabError => "TabError",
            Self::ValueError => "ValueError",
            Self::TypeError => "TypeError",
            Self::RecursionError => "RecursionError",
            Self::SystemError => "SystemError",
            Self::UnicodeEncodeError => "UnicodeEncodeError",
            Self::SyntaxWarning => "SyntaxWarning",
        }
    }
}

/// An error or a warning, with the class, message and attributes that CPython gives it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    /// The exception or warning class.
    pub class: Class,
    /// The message, without the place.
    pub message: String,
    /// The first line, counted from 1.
    pub lineno: Option<i32>,
    /// The first column, counted from 1. As in CPython, the parser counts characters and the
    /// later stages count UTF-8 bytes.
    pub offset: Option<i32>,
    /// The last line.
    pub end_lineno: Option<i32>,
    /// The column after the last one.
    pub end_offset: Option<i32>,
    /// Advice that CPython does not give, such as the flag that would allow the syntax.
    pub hint: Option<String>,
}

impl Diagnostic {
    /// Makes a diagnostic that has no place.
    pub fn new(class: Class, message: impl Into<String>) -> Self {
        Self {
            class,
            message: message.into(),
            lineno: None,
            offset: None,
            end_lineno: None,
            end_offset: None,
            hint: None,
        }
    }

    /// Places the diagnostic at a node.
    #[must_use]
    pub fn at(self, span: Span) -> Self {
        let [lineno, col_offset, end_lineno, end_col_offset] = span.closed().attributes();
        let from_one = |column: Option<i32>| column.map(|column| column.saturating_add(1));
        Self {
            lineno,
            offset: from_one(col_offset),
            end_lineno,
            end_offset: from_one(end_col_offset),
            ..self
        }
    }

    /// Places the diagnostic from one line and offset to another.
    #[must_use]
    pub fn between(self, start: (i32, i32), end: (i32, i32)) -> Self {
        let ((lineno, offset), (end_lineno, end_offset)) = (Some(start).unzip(), Some(end).unzip());
        Self { lineno, offset, end_lineno, end_offset, ..self }
    }

    /// Adds a hint.
    #[must_use]
    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Whether the program is valid despite this.
    pub fn is_warning(&self) -> bool {
        self.class == Class::SyntaxWarning
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.class.name(), self.message)?;
        // CPython means "unknown" by a number below 1.
        match (self.lineno, self.offset) {
            (Some(line @ 1..), Some(column @ 1..)) => {
                write!(formatter, " (line {line}, column {column})")?
            }
            (Some(line @ 1..), _) => write!(formatter, " (line {line})")?,
            _ => {}
        }
        self.hint.iter().try_for_each(|hint| write!(formatter, "; {hint}"))
    }
}

impl Error for Diagnostic {}
