//! The second pass: decides where each name's value is kept.

use std::borrow::Cow;
use std::mem;

use pyast::view::ComprehensionKind;
use pyast::{Diagnostic, Span, stack};
use rustc_hash::FxHashMap;

use super::{Binding, Flags, Scope, ScopeId, ScopeKind, Symbol, syntax_error};

/// Where each name was first declared `global` or `nonlocal` in each scope.
pub(super) type Declarations<'a> = FxHashMap<(ScopeId, Cow<'a, str>), Span>;

/// Whether `name` is one of the cells that a class makes for the scopes within it, when they ask.
pub fn is_class_cell(name: &str) -> bool {
    matches!(name, "__class__" | "__classdict__" | "__conditional_annotations__")
}

pub(super) fn resolve<'a>(
    scopes: &mut [Scope<'a>],
    declarations: &Declarations<'a>,
    errors: &mut Vec<Diagnostic>,
) {
    Resolver { scopes, declarations, errors, outer: Vec::new(), free: Vec::new() }
        .scope(ScopeId::MODULE, None);
}

struct Resolver<'r, 'a> {
    scopes: &'r mut [Scope<'a>],
    declarations: &'r Declarations<'a>,
    errors: &'r mut Vec<Diagnostic>,
    /// The scopes around the current one, each with the number of symbols that are its own: those
    /// of inlined comprehensions come after.
    outer: Vec<(ScopeId, usize)>,
    /// The names that finished scopes need from outside. Each open scope owns a tail of this.
    free: Vec<Cow<'a, str>>,
}

impl<'a> Resolver<'_, 'a> {
    /// Resolves a scope and those within it. `class` is the class whose names it can see.
    fn scope(&mut self, id: ScopeId, class: Option<ScopeId>) {
        let mut symbols = mem::take(&mut self.scopes[id.index()].symbols);
        for (name, symbol) in symbols.iter_mut() {
            symbol.binding = self.binding(id, name, symbol.flags, class);
            if symbol.binding == Binding::Free {
                self.free.push(name.clone());
            }
        }
        self.outer.push((id, symbols.len()));
        self.scopes[id.index()].symbols = symbols;
        let start = self.free.len();
        let has_inlined = self.children(id, class);
        self.outer.pop();
        if self.free.len() > start {
            self.supply_cells(id, start);
        }
        if has_inlined {
            self.absorb_inlined(id);
        }
    }

    /// Resolves the scopes within one, and tells whether any of them is inlined.
    fn children(&mut self, id: ScopeId, class: Option<ScopeId>) -> bool {
        let scope = &mut self.scopes[id.index()];
        let class = if scope.kind == ScopeKind::Class { Some(id) } else { class };
        let can_inline = !scope.can_see_class;
        let children = mem::take(&mut scope.children);
        let mut has_inlined = false;
        for &child in &children {
            let start = self.free.len();
            let Scope { kind, can_see_class, .. } = self.scopes[child.index()];
            stack::guard(|| self.scope(child, class.filter(|_| can_see_class)));
            if can_inline
                && matches!(kind, ScopeKind::Comprehension(kind) if kind != ComprehensionKind::Generator)
            {
                self.inline(id, child, start);
                has_inlined = true;
            }
        }
        self.scopes[id.index()].children = children;
        has_inlined
    }

    /// Adopts the children and the cells of inlined comprehensions.
    fn absorb_inlined(&mut self, id: ScopeId) {
        let in_place_of = |child: &ScopeId| match &self.scopes[child.index()] {
            scope if scope.is_inlined => scope.children.clone(),
            _ => vec![*child],
        };
        let children = self.scopes[id.index()].children.iter().flat_map(in_place_of).collect();
        let scope = &mut self.scopes[id.index()];
        scope.children = children;
        if scope.kind.is_function_like() {
            for (_, symbol) in scope.symbols.iter_mut() {
                if symbol.binding == Binding::Local
                    && symbol.flags.contains(Flags::COMPREHENSION_CELL)
                {
                    symbol.binding = Binding::Cell;
                }
            }
        }
    }

    fn binding(
        &mut self,
        id: ScopeId,
        name: &str,
        flags: Flags,
        class: Option<ScopeId>,
    ) -> Binding {
        if flags.intersects(Flags::GLOBAL | Flags::NONLOCAL) {
            return self.declared_binding(id, name, flags);
        }
        if flags.intersects(Flags::BOUND) {
            return Binding::Local;
        }
        if let Some(in_class) = class.and_then(|class| self.scopes[class.index()].symbols.get(name))
        {
            if in_class.flags.contains(Flags::GLOBAL) {
                return Binding::GlobalExplicit;
            }
            // The class's namespace is tried first, and then the module's, as in the class body.
            if in_class.flags.intersects(Flags::BOUND) && !in_class.flags.contains(Flags::NONLOCAL)
            {
                return Binding::GlobalImplicit;
            }
        }
        if self.is_bound_outside(name) { Binding::Free } else { Binding::GlobalImplicit }
    }

    #[cold]
    fn declared_binding(&mut self, id: ScopeId, name: &str, flags: Flags) -> Binding {
        let message = if !flags.contains(Flags::NONLOCAL) {
            return Binding::GlobalExplicit;
        } else if flags.contains(Flags::GLOBAL) {
            format!("name '{name}' is nonlocal and global")
        } else if id == ScopeId::MODULE {
            "nonlocal declaration not allowed at module level".into()
        } else if !self.is_bound_outside(name) {
            format!("no binding for nonlocal '{name}' found")
        } else if self.is_type_parameter_outside(name) {
            format!("nonlocal binding not allowed for type parameter '{name}'")
        } else {
            return Binding::Free;
        };
        let span =
            self.declarations.get(&(id, name.to_owned().into())).copied().unwrap_or_default();
        self.errors.push(syntax_error(span, message));
        Binding::GlobalImplicit
    }

    /// What one of [`Self::outer`] says of `name` by itself.
    fn outer_flags(&self, (id, own): (ScopeId, usize), name: &str) -> Flags {
        let symbols = &self.scopes[id.index()].symbols;
        let found = symbols.position(name).filter(|&position| position < own);
        found
            .and_then(|position| symbols.at(position))
            .map_or(Flags::empty(), |(_, symbol)| symbol.flags)
    }

    fn is_bound_outside(&self, name: &str) -> bool {
        let verdict = |&outer: &(ScopeId, usize)| match self.scopes[outer.0.index()].kind {
            ScopeKind::Module => Some(false),
            ScopeKind::Class => is_class_cell(name).then_some(true),
            _ => match self.outer_flags(outer, name) {
                flags if flags.contains(Flags::GLOBAL) => Some(false),
                flags => (flags.intersects(Flags::BOUND) && !flags.contains(Flags::NONLOCAL))
                    .then_some(true),
            },
        };
        self.outer.iter().rev().find_map(verdict).unwrap_or(false)
    }

    fn is_type_parameter_outside(&self, name: &str) -> bool {
        let binds = |flags: &Flags| {
            flags.intersects(Flags::BOUND) && !flags.intersects(Flags::GLOBAL | Flags::NONLOCAL)
        };
        let nearest =
            self.outer.iter().rev().map(|&outer| self.outer_flags(outer, name)).find(binds);
        nearest.is_some_and(|flags| flags.contains(Flags::TYPE_PARAMETER))
    }

    /// Gives the symbols of a comprehension to the scope around it. Its free names are from `start`.
    fn inline(&mut self, id: ScopeId, comprehension: ScopeId, start: usize) {
        let mut symbols = mem::take(&mut self.scopes[id.index()].symbols);
        let is_class = self.scopes[id.index()].kind == ScopeKind::Class;
        let inner = &self.scopes[comprehension.index()];
        let is_free_in_child = |name: &str| {
            let mut symbols = inner
                .children
                .iter()
                .filter_map(|child| self.scopes[child.index()].symbols.get(name));
            symbols.any(|symbol| symbol.binding == Binding::Free)
        };
        let (mut supplied, mut reads_class_cell) = (Vec::new(), false);
        for (name, &(mut symbol)) in inner.symbols.iter() {
            if symbol.flags.contains(Flags::PARAMETER) {
                continue;
            }
            let is_cell =
                symbol.binding == Binding::Cell || symbol.flags.contains(Flags::COMPREHENSION_CELL);
            if is_class && symbol.binding == Binding::Free && is_class_cell(name) {
                // A class body cannot read the cells that it makes.
                symbol.binding = Binding::GlobalImplicit;
                reads_class_cell = true;
                supplied.extend((!is_free_in_child(name)).then_some(name));
            }
            let known = symbols.len();
            let (position, merged) = symbols.get_or_insert(name.clone(), symbol);
            if position < known
                && merged.flags.intersects(Flags::BOUND)
                && !is_class
                && !is_free_in_child(name)
            {
                supplied.push(name);
            }
            if is_cell {
                merged.flags |= Flags::COMPREHENSION_CELL;
            }
        }
        supplied.sort_unstable();
        self.free
            .extract_if(start.., |name| supplied.binary_search(&&*name).is_ok())
            .for_each(drop);
        let inner = &mut self.scopes[comprehension.index()];
        inner.is_inlined = true;
        if reads_class_cell {
            for (name, symbol) in inner.symbols.iter_mut() {
                if symbol.binding == Binding::Free && is_class_cell(name) {
                    symbol.binding =
                        symbols.get(name).map_or(symbol.binding, |outer| outer.binding);
                }
            }
        }
        self.scopes[id.index()].symbols = symbols;
    }

    /// Makes cells for the free names from `start` that this scope binds, and passes on the others.
    fn supply_cells(&mut self, id: ScopeId, start: usize) {
        let mut wanted = self.free.split_off(start);
        wanted.sort_unstable();
        wanted.dedup();
        let scope = &mut self.scopes[id.index()];
        let is_class = scope.kind == ScopeKind::Class;
        for name in wanted {
            match (is_class, &*name, scope.symbols.get_mut(&name)) {
                (true, "__class__", _) => scope.needs_class_cell = true,
                (true, "__classdict__", _) => scope.needs_class_dict = true,
                (true, "__conditional_annotations__", _) => {
                    scope.has_conditional_annotations = true
                }
                (false, _, Some(symbol))
                    if scope.kind.is_function_like() && symbol.binding == Binding::Local =>
                {
                    symbol.binding = Binding::Cell;
                }
                (_, _, Some(symbol)) => {
                    if is_class || scope.can_see_class {
                        symbol.flags |= Flags::FREE_IN_CLASS;
                    }
                    self.free.push(name);
                }
                (_, _, None) => {
                    scope.symbols.get_or_insert(
                        name.clone(),
                        Symbol { binding: Binding::Free, ..Symbol::UNUSED },
                    );
                    self.free.push(name);
                }
            }
        }
    }
}
