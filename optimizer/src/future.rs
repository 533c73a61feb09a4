//! `from __future__ import …`.

use pyast::{Diagnostic, Mod, Span, Stmt, StmtImportFrom, docstring_of};

use crate::check::syntax_error;

/// The features that every supported version has anyway.
const MANDATORY: [&str; 8] = [
    "nested_scopes",
    "generators",
    "division",
    "absolute_import",
    "with_statement",
    "print_function",
    "unicode_literals",
    "generator_stop",
];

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
        Self::read(tree, &mut Vec::new())
    }

    pub(crate) fn read(tree: &Mod<'_>, errors: &mut Vec<Diagnostic>) -> Self {
        let body = tree.statements();
        let imports =
            body.iter().skip(docstring_of(body).is_some().into()).map_while(Stmt::as_import_from);
        let mut future = Self::default();
        for import in imports.take_while(|import| Self::is_import(import)) {
            future.last = Some(import.span.closed());
            for alias in &*import.names {
                match alias.name {
                    "annotations" => future.annotations = true,
                    "barry_as_FLUFL" => future.barry_as_flufl = true,
                    "braces" => errors.push(syntax_error(alias.span, "not a chance")),
                    name if MANDATORY.contains(&name) => {}
                    name => {
                        let name = &name[..name.floor_char_boundary(100)];
                        errors.push(syntax_error(
                            alias.span,
                            format_args!("future feature {name} is not defined"),
                        ));
                    }
                }
            }
        }
        future
    }

    pub(crate) fn is_import(import: &StmtImportFrom<'_>) -> bool {
        import.module == Some("__future__") && import.level.unwrap_or(0) == 0
    }
}
