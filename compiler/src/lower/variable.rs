//! Loading, storing and deleting names.

use std::borrow::Cow;

use pyast::{ExprContext, Span};
use pyast_optimizer::flow::Opcode;
use pyast_optimizer::symbols::{Binding, ScopeKind, Symbol};

use super::Lowerer;
use super::unit::Unit;

/// What a unit knows of one of its scope's symbols.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    /// The symbol, or for a while that of an inlined comprehension which binds the name otherwise.
    pub(super) symbol: Symbol,
    /// Its index among the locals, once it has one.
    pub(super) local: Option<u32>,
    /// Its index among the names, once it has one.
    name: Option<u32>,
    /// In a module or class, an inlined comprehension keeps it as a local for now.
    pub(super) is_hidden: bool,
    pub(super) was_hidden: bool,
}

impl Slot {
    pub(super) fn new(symbol: Symbol) -> Self {
        Self { symbol, local: None, name: None, is_hidden: false, was_hidden: false }
    }
}

impl<'a> Unit<'_, 'a> {
    pub(super) fn symbol(&self, mangled: &str) -> Option<Symbol> {
        self.scope.symbols.position(mangled).map(|position| self.slots[position].symbol)
    }

    pub(super) fn binding(&self, mangled: &str) -> Option<Binding> {
        self.symbol(mangled).map(|symbol| symbol.binding)
    }

    #[inline]
    pub(super) fn local_index(&mut self, position: usize) -> u32 {
        *self.slots[position].local.get_or_insert_with(|| {
            self.locals.push(position);
            self.locals.len() as u32 - 1
        })
    }

    /// The argument by which instructions name a cell or, if `is_free`, a free variable.
    pub(super) fn cell_index(&mut self, mangled: Cow<'a, str>, is_free: bool) -> usize {
        match self.cells.position(&mangled) {
            Some(index) if !is_free => index,
            _ => self.cells.len() + self.free.get_or_insert(mangled, ()).0,
        }
    }
}

impl<'a> Lowerer<'_, 'a> {
    pub(super) fn load(&mut self, name: &'a str, span: Span) {
        self.variable(name, ExprContext::Load, span);
    }

    pub(super) fn store(&mut self, name: &'a str, span: Span) {
        self.variable(name, ExprContext::Store, span);
    }

    /// The index of a name in `co_names`, as it is mangled here.
    #[inline]
    pub(super) fn name_index(&mut self, name: &'a str) -> usize {
        self.unit.names.get_or_insert(self.scope().mangle(name), ()).0
    }

    pub(super) fn variable(&mut self, name: &'a str, context: ExprContext, span: Span) {
        let choose = |opcodes: [Opcode; 3]| opcodes[context as usize];
        let (scope, mangled) = (self.scope(), self.scope().mangle(name));
        let is_function = scope.kind.is_function_like();
        let Some(position) = scope.symbols.position(&mangled) else {
            let index = self.name_index(name) as u32;
            return self.unit.code.emit(
                choose([Opcode::LoadName, Opcode::StoreName, Opcode::DeleteName]),
                index,
                span,
            );
        };
        let unit = &mut *self.unit;
        let slot = &mut unit.slots[position];
        let (opcode, index) = match slot.symbol.binding {
            Binding::Local if is_function || slot.is_hidden => (
                choose([Opcode::LoadFast, Opcode::StoreFast, Opcode::DeleteFast]),
                unit.local_index(position),
            ),
            Binding::Cell | Binding::Free => {
                let is_free = slot.symbol.binding == Binding::Free;
                let index = unit.cell_index(mangled, is_free) as u32;
                match context {
                    ExprContext::Load if self.push_class_namespace(span) => {
                        (Opcode::LoadFromDictOrDeref, index)
                    }
                    _ => (
                        choose([Opcode::LoadDeref, Opcode::StoreDeref, Opcode::DeleteDeref]),
                        index,
                    ),
                }
            }
            binding => {
                let index = *slot
                    .name
                    .get_or_insert_with(|| unit.names.get_or_insert(mangled, ()).0 as u32);
                let is_global = is_function || binding == Binding::GlobalExplicit;
                // A comprehension cannot see the names of the class that it is inlined in.
                let skips_class = scope.kind == ScopeKind::Class && unit.inlined_depth > 0;
                match context {
                    ExprContext::Load
                        if scope.can_see_class && binding == Binding::GlobalImplicit =>
                    {
                        self.push_class_namespace(span);
                        (Opcode::LoadFromDictOrGlobals, index)
                    }
                    ExprContext::Load if is_global || skips_class => {
                        (Opcode::LoadGlobal, index << 1)
                    }
                    _ if is_global => (
                        choose([Opcode::LoadGlobal, Opcode::StoreGlobal, Opcode::DeleteGlobal]),
                        index,
                    ),
                    _ => (choose([Opcode::LoadName, Opcode::StoreName, Opcode::DeleteName]), index),
                }
            }
        };
        self.unit.code.emit(opcode, index, span);
    }

    /// Pushes the class namespace that a name is first looked up in, and tells whether there is one.
    fn push_class_namespace(&mut self, span: Span) -> bool {
        if self.scope().kind == ScopeKind::Class && self.unit.inlined_depth == 0 {
            emit!(self, span; LoadLocals);
        } else if self.scope().can_see_class {
            emit!(self, span; LoadDeref(self.unit.cell_index("__classdict__".into(), true)));
        } else {
            return false;
        }
        true
    }
}
