//! The text that `python -m symtable` prints.

use std::fmt::{self, Display};

use pyast::{Constant, stack};

use super::{Binding, Flags, ScopeId, ScopeKind, SymbolTable};

const FLAG_NAMES: [(Flags, &str); 12] = [
    (Flags::USED, "use"),
    (Flags::GLOBAL, "def_global"),
    (Flags::NONLOCAL, "def_nonlocal"),
    (Flags::LOCAL, "def_local"),
    (Flags::PARAMETER, "def_param"),
    (Flags::TYPE_PARAMETER, "def_type_param"),
    (Flags::FREE_IN_CLASS, "def_free_class"),
    (Flags::IMPORTED, "def_import"),
    (Flags::BOUND, "def_bound"),
    (Flags::ANNOTATED, "def_annot"),
    (Flags::ITERATION, "def_comp_iter"),
    (Flags::COMPREHENSION_CELL, "def_comp_cell"),
];

impl SymbolTable<'_> {
    /// What `python -m symtable` prints for a file of this name.
    ///
    /// The free names that a scope only passes on have a fixed order. CPython has them in the
    /// order of their hashes, which changes from run to run.
    pub fn listing(&self, file_name: &str) -> impl Display {
        fmt::from_fn(move |out| self.list(out, ScopeId::MODULE, file_name, 0))
    }

    fn list(
        &self,
        out: &mut fmt::Formatter<'_>,
        id: ScopeId,
        file_name: &str,
        indent: usize,
    ) -> fmt::Result {
        let quoted = |text| Constant::from(text).repr();
        let (scope, nested) = (&self[id], if self[id].is_nested { "nested " } else { "" });
        let (kind, name) = match scope.kind {
            ScopeKind::Module => ("module from file", file_name),
            ScopeKind::Function | ScopeKind::Comprehension(_) => ("function", scope.name),
            ScopeKind::Class => ("class", scope.name),
            ScopeKind::Annotation => ("annotation", scope.name),
            ScopeKind::TypeAlias => ("type alias", scope.name),
            ScopeKind::TypeParameters => ("type parameters", scope.name),
            ScopeKind::TypeVariable => ("type variable", scope.name),
        };
        writeln!(out, "{:indent$}symbol table for {nested}{kind} {}:", "", quoted(name))?;
        for (name, symbol) in scope.symbols.iter() {
            let binding = match symbol.binding {
                Binding::Local => "local",
                Binding::Cell => "cell",
                Binding::Free => "free",
                Binding::GlobalExplicit => "global_explicit",
                Binding::GlobalImplicit => "global_implicit",
            };
            write!(out, "{:indent$}    {binding} symbol {}: ", "", quoted(name))?;
            let flags = FLAG_NAMES.iter().filter(|&&(flag, _)| symbol.flags.contains(flag));
            for (index, (_, flag)) in flags.enumerate() {
                write!(out, "{}{flag}", if index == 0 { "" } else { ", " })?;
            }
            writeln!(out)?;
        }
        writeln!(out)?;
        scope
            .children
            .iter()
            .try_for_each(|&child| stack::guard(|| self.list(out, child, file_name, indent + 4)))
    }
}
