//! `from __future__ import …`.

use pyast::{Mod, Span, future};

/// The future imports at the start of a module.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Future {
    /// Annotations are kept as strings.
    pub annotations: bool,
    /// `<>` is the spelling of `!=`.
    pub barry_as_flufl: bool,
    /// The position of the last of the imports.
    pub last: Option<Span>,
}

impl Future {
    /// Reads the future imports of a tree. It passes over a feature that does not exist.
    pub fn of(tree: &Mod<'_>) -> Self {
        let has = |feature| {
            future::imports(tree)
                .any(|import| import.names.iter().any(|alias| alias.name == feature))
        };
        Self {
            annotations: has("annotations"),
            barry_as_flufl: has("barry_as_FLUFL"),
            last: future::imports(tree).last().map(|import| import.span.closed()),
        }
    }
}
