//! The `from __future__ import …` statements, which even `ast.parse` checks.

use crate::{Alias, Class, Diagnostic, Mod, Stmt, StmtImportFrom, docstring_of};

const FEATURES: [&str; 10] = [
    "nested_scopes",
    "generators",
    "division",
    "absolute_import",
    "with_statement",
    "print_function",
    "unicode_literals",
    "barry_as_FLUFL",
    "generator_stop",
    "annotations",
];

/// The future imports at the start of a tree, which only a docstring may come before.
pub fn imports<'t, 'a>(tree: &'t Mod<'a>) -> impl Iterator<Item = &'t StmtImportFrom<'a>> {
    let body = tree.statements();
    let statements = body.iter().skip(docstring_of(body).is_some().into());
    statements.map_while(Stmt::as_import_from).take_while(|import| is_import(import))
}

/// Whether a statement imports from `__future__`.
pub fn is_import(import: &StmtImportFrom<'_>) -> bool {
    import.module == Some("__future__") && import.level.unwrap_or(0) == 0
}

/// The errors for the features in [`imports`] that do not exist.
pub fn errors(tree: &Mod<'_>) -> impl Iterator<Item = Diagnostic> {
    imports(tree).flat_map(|import| import.names.iter()).filter_map(unknown_feature)
}

fn unknown_feature(alias: &Alias<'_>) -> Option<Diagnostic> {
    let message = match alias.name {
        name if FEATURES.contains(&name) => return None,
        "braces" => "not a chance".into(),
        name => format!("future feature {} is not defined", &name[..name.floor_char_boundary(100)]),
    };
    Some(Diagnostic::new(Class::SyntaxError, message).at(alias.span))
}
