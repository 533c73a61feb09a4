//! What to parse a source as.

use pyast::Version;

/// What a source holds: the `mode` of Python's `ast.parse`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mode {
    /// A module.
    #[default]
    Exec,
    /// One expression.
    Eval,
    /// One statement, as typed at the interactive prompt.
    Single,
    /// The signature in a type comment, such as `(int, str) -> None`.
    FuncType,
}

/// The keyword arguments of `ast.parse`, with the same defaults.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    /// What the source holds.
    pub mode: Mode,
    /// Put `# type:` comments in the tree, and refuse those that are misplaced.
    pub type_comments: bool,
    /// Refuse the syntax that CPython knows to be newer than this version.
    pub feature_version: Version,
    /// Return the comments.
    pub comments: bool,
}
