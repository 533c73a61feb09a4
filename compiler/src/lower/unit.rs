//! The state of one code object while it is lowered.

use std::borrow::Cow;
use std::mem;

use pyast::view::ComprehensionKind;
use pyast::{Arena, Arguments, Constant, Span, StmtAnnAssign};
use pyast_optimizer::NameMap;
use pyast_optimizer::flow::{Builder, CodeId, Instruction, Intrinsic1, NOWHERE, Pool};
use pyast_optimizer::symbols::{Binding, Flags, Scope, ScopeId, ScopeKind};

use super::Lowerer;
use super::unwind::Block;
use super::variable::Slot;
use crate::{Stage, flags};

/// What is known of a code object before its body is lowered.
#[derive(Clone, Copy, Default)]
pub(super) struct Header<'a> {
    pub(super) name: &'a str,
    pub(super) first_line: i32,
    pub(super) positional: u32,
    pub(super) positional_only: u32,
    pub(super) keyword_only: u32,
    pub(super) flags: u32,
    pub(super) is_lambda: bool,
    /// The body leaves its result on the stack. Otherwise the code ends by returning `None`.
    pub(super) returns_top: bool,
}

impl<'a> Header<'a> {
    pub(super) fn new(name: &'a str, first_line: i32) -> Self {
        Self { name, first_line, ..Self::default() }
    }

    pub(super) fn with_parameters(self, args: &Arguments<'a>) -> Self {
        let flag = |is_set: bool, flag| if is_set { flag } else { 0 };
        Self {
            positional: (args.posonlyargs.len() + args.args.len()) as u32,
            positional_only: args.posonlyargs.len() as u32,
            keyword_only: args.kwonlyargs.len() as u32,
            flags: flag(args.vararg.is_some(), flags::VARARGS)
                | flag(args.kwarg.is_some(), flags::VARKEYWORDS),
            ..self
        }
    }
}

pub(super) struct Unit<'t, 'a> {
    pub(super) scope: &'t Scope<'a>,
    pub(super) header: Header<'a>,
    pub(super) qualified_name: &'a str,
    pub(super) code: Builder,
    /// What runs first, but is only known last.
    pub(super) prologue: Vec<Instruction>,
    pub(super) constants: Pool<'a>,
    pub(super) names: NameMap<'a, ()>,
    /// One for each symbol of the scope.
    pub(super) slots: Vec<Slot>,
    /// The symbol of each local.
    pub(super) locals: Vec<usize>,
    pub(super) parameters: u32,
    pub(super) cells: NameMap<'a, ()>,
    pub(super) free: NameMap<'a, ()>,
    pub(super) blocks: Vec<Block<'t, 'a>>,
    /// How many instructions are copies of others.
    pub(super) copied: usize,
    pub(super) inlined_depth: usize,
    /// How many statements around the current one may skip it.
    pub(super) conditional_depth: usize,
    /// The annotated variables, each with its number if it may be skipped.
    pub(super) annotations: Vec<(&'t StmtAnnAssign<'a>, Option<i64>)>,
    pub(super) conditional_annotations: i64,
    /// For a class, the attributes that its methods assign to `self`.
    pub(super) static_attributes: Vec<&'a str>,
}

impl<'t, 'a> Unit<'t, 'a> {
    pub(super) fn new(arena: &'a Arena, scope: &'t Scope<'a>) -> Self {
        Self {
            scope,
            header: Header::default(),
            qualified_name: "",
            code: Builder::new(),
            prologue: Vec::new(),
            constants: Pool::new(arena),
            names: NameMap::default(),
            slots: Vec::with_capacity(64),
            locals: Vec::with_capacity(32),
            parameters: 0,
            cells: NameMap::default(),
            free: NameMap::default(),
            blocks: Vec::new(),
            copied: 0,
            inlined_depth: 0,
            conditional_depth: 0,
            annotations: Vec::new(),
            conditional_annotations: 0,
            static_attributes: Vec::new(),
        }
    }

    /// Readies a new or a finished unit for a scope.
    fn start(&mut self, scope: &'t Scope<'a>) {
        (self.scope, self.copied, self.conditional_annotations) = (scope, 0, 0);
        self.prologue.clear();
        self.constants.clear();
        self.slots.clear();
        self.slots.extend(scope.symbols.iter().map(|(_, symbol)| Slot::new(*symbol)));
        self.locals.clear();
        [&mut self.names, &mut self.cells, &mut self.free].into_iter().for_each(NameMap::clear);
        let mut shared = Vec::new();
        for (position, (name, symbol)) in scope.symbols.iter().enumerate() {
            if symbol.flags.contains(Flags::PARAMETER) {
                self.local_index(position);
            }
            let is_cell =
                symbol.binding == Binding::Cell || symbol.flags.contains(Flags::COMPREHENSION_CELL);
            let is_free =
                symbol.binding == Binding::Free || symbol.flags.contains(Flags::FREE_IN_CLASS);
            if is_cell || is_free {
                shared.push((name, is_cell, is_free));
            }
        }
        self.parameters = self.locals.len() as u32;
        shared.sort_unstable();
        for (name, is_cell, is_free) in shared {
            for (_, map) in [(is_cell, &mut self.cells), (is_free, &mut self.free)]
                .into_iter()
                .filter(|(is, _)| *is)
            {
                map.get_or_insert(name.clone(), ());
            }
        }
        let implicit = [
            (scope.needs_class_cell, "__class__"),
            (scope.needs_class_dict, "__classdict__"),
            (scope.has_conditional_annotations, "__conditional_annotations__"),
        ];
        for (_, name) in implicit.into_iter().filter(|(is_needed, _)| *is_needed) {
            self.cells.get_or_insert(name.into(), ());
        }
    }

    pub(super) fn runs_as_generator(&self) -> bool {
        self.scope.kind.is_function_like() && (self.scope.is_generator || self.scope.is_coroutine)
    }

    fn is_about_types(&self) -> bool {
        matches!(
            self.scope.kind,
            ScopeKind::Annotation
                | ScopeKind::TypeAlias
                | ScopeKind::TypeParameters
                | ScopeKind::TypeVariable
        )
    }
}

impl<'t, 'a> Lowerer<'t, 'a> {
    /// Makes the code object of a scope, whose instructions `body` emits.
    pub(super) fn code_object(
        &mut self,
        id: Option<ScopeId>,
        header: Header<'a>,
        body: impl FnOnce(&mut Self),
    ) -> CodeId {
        // The checks leave a scope out only where they report an error.
        let id = id.unwrap_or(ScopeId::MODULE);
        if let Some(code) = self.lowered[id.index()] {
            return code;
        }
        self.enter(&self.symbols[id], header);
        let is_display = matches!(self.scope().kind, ScopeKind::Comprehension(kind) if kind != ComprehensionKind::Generator);
        let guards_iteration = self.unit.runs_as_generator() && !header.is_lambda && !is_display;
        let [on_error] = self.labels();
        if guards_iteration {
            emit!(self, NOWHERE; SetupCleanup -> on_error);
        }
        let line = header.first_line;
        emit!(self, Span::new(if id == ScopeId::MODULE { 0 } else { line }, 0, line, 0); Resume(0));
        body(self);
        if self.unit.code.is_open() {
            if !header.returns_top {
                self.load_none(NOWHERE);
            }
            emit!(self, NOWHERE; ReturnValue);
        } else if self.unit.constants.constants().is_empty() || self.stage == Some(Stage::Lowered) {
            // CPython adds a return that never runs, and a first constant is never removed.
            self.unit.constants.add(Constant::None);
        }
        if guards_iteration {
            self.bind(on_error);
            emit!(self, NOWHERE; CallIntrinsic1(Intrinsic1::StopiterationError), Reraise(1));
        }
        let code = self.finish();
        if let Some(outer) = self.outer.pop() {
            self.spare.push(mem::replace(&mut self.unit, outer));
        }
        *self.lowered[id.index()].insert(code)
    }

    fn enter(&mut self, scope: &'t Scope<'a>, header: Header<'a>) {
        let mut unit = self.spare.pop().unwrap_or_else(|| Box::new(Unit::new(self.arena, scope)));
        unit.start(scope);
        unit.code.set_eager(self.stage != Some(Stage::Lowered));
        (unit.header, unit.qualified_name) = (header, self.qualify(scope, header));
        self.outer.push(mem::replace(&mut self.unit, unit));
    }

    /// The `__qualname__` of a scope within the current one.
    fn qualify(&self, scope: &Scope<'a>, Header { name, is_lambda, .. }: Header<'a>) -> &'a str {
        let parent = match self.outer.last() {
            Some(grandparent) if self.unit.is_about_types() => grandparent,
            _ => &self.unit,
        };
        let is_named = matches!(scope.kind, ScopeKind::Function | ScopeKind::Class) && !is_lambda;
        let is_global =
            || parent.binding(&parent.scope.mangle(name)) == Some(Binding::GlobalExplicit);
        let separator = match parent.scope.kind {
            ScopeKind::Module => return name,
            _ if is_named && is_global() => return name,
            ScopeKind::Function => ".<locals>.",
            _ => ".",
        };
        self.arena.str(&[parent.qualified_name, separator, name].concat())
    }

    /// A name that lives as long as the code.
    #[inline]
    pub(super) fn keep(&self, name: &Cow<'a, str>) -> &'a str {
        match name {
            Cow::Borrowed(name) => name,
            Cow::Owned(name) => self.arena.str(name),
        }
    }
}
