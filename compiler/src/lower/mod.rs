//! From a checked tree to flow graphs, one construct a file.
//!
//! The instructions, their order and their positions are CPython's, since the passes that follow
//! give CPython's bytecode only from the same start.

/// Emits instructions that share a position: `emit!(self, span; Copy(1), ToBool, Jump -> end)`.
macro_rules! emit {
    ($this:ident, $span:expr; $($opcode:ident $(($arg:expr))? $(-> $label:expr)?),+ $(,)?) => {{
        let span = $span;
        $(emit!(@one $this span $opcode $(($arg))? $(-> $label)?);)+
    }};
    (@one $this:ident $span:ident $opcode:ident) => {
        emit!(@one $this $span $opcode(0))
    };
    (@one $this:ident $span:ident $opcode:ident($arg:expr)) => {{
        let arg = $arg as u32;
        $this.unit.code.emit(pyast_optimizer::flow::Opcode::$opcode, arg, $span)
    }};
    (@one $this:ident $span:ident $opcode:ident -> $label:expr) => {{
        let label = $label;
        $this.unit.code.jump(pyast_optimizer::flow::Opcode::$opcode, label, $span)
    }};
}

mod annotation;
mod call;
mod class;
mod comprehension;
mod condition;
mod display;
mod exception;
mod expression;
mod finish;
mod function;
mod generic;
mod pattern;
mod statement;
mod string;
mod unit;
mod unwind;
mod variable;

use std::array;

use hashbrown::HashTable;
use pyast::{
    Arena, Class, Constant, Diagnostic, Mod, Span, Stmt, compiled_docstring, docstring_of,
};
use pyast_optimizer::flow::{CodeId, Const, Label, NOWHERE};
use pyast_optimizer::symbols::{Scope, ScopeId, SymbolTable};
use pyast_optimizer::{Checked, Future};

use self::unit::{Header, Unit};
use crate::assemble::Assembler;
use crate::graphs::Snapshot;
use crate::{Code, Error, Graphs, Program, Stage, Variable};

/// A `finally` clause is lowered once for each way out of its block, so nesting multiplies code.
/// This is the most instructions that a code object may gain by such copies.
const MAX_COPIED_INSTRUCTIONS: usize = 1 << 22;

pub(crate) fn lower<'a>(
    arena: &'a Arena,
    tree: &Mod<'a>,
    checked: &Checked<'a>,
    level: u8,
    stage: Option<Stage>,
) -> Result<Graphs<'a>, Error> {
    let symbols = &checked.symbols;
    let mut lowerer = Lowerer {
        arena,
        symbols,
        future: checked.future,
        level,
        is_interactive: tree.is_interactive(),
        unit: Box::new(Unit::new(arena, &symbols[ScopeId::MODULE])),
        outer: Vec::new(),
        spare: Vec::new(),
        assembler: Assembler::default(),
        variables: Vec::new(),
        codes: Vec::with_capacity(symbols.scopes().len()),
        distinct: HashTable::with_capacity(symbols.scopes().len()),
        lowered: vec![None; symbols.scopes().len()],
        stage,
        snapshots: Vec::new(),
        failure: None,
    };
    let header = Header { returns_top: tree.is_expression(), ..Header::new("<module>", 1) };
    let module = lowerer.code_object(Some(ScopeId::MODULE), header, |this| this.module(tree));
    let Lowerer { codes, snapshots, failure, .. } = lowerer;
    let program = Program { codes, module, warnings: Vec::new() };
    failure.map_or(Ok(Graphs { program, snapshots }), Err)
}

struct Lowerer<'t, 'a> {
    arena: &'a Arena,
    symbols: &'t SymbolTable<'a>,
    future: Future,
    level: u8,
    is_interactive: bool,
    /// The code object that is being lowered.
    unit: Box<Unit<'t, 'a>>,
    /// Those around it, after the blank one that stands around the module.
    #[allow(clippy::vec_box, reason = "units are large, and trade places with `unit`")]
    outer: Vec<Box<Unit<'t, 'a>>>,
    /// Finished units, whose memory serves again.
    #[allow(clippy::vec_box, reason = "as for `outer`")]
    spare: Vec<Box<Unit<'t, 'a>>>,
    assembler: Assembler,
    /// The memory for one code object's variables after another's.
    variables: Vec<Variable<'a>>,
    codes: Vec<Code<'a>>,
    /// The indices of `codes`, by their content.
    distinct: HashTable<u32>,
    /// The code of each scope that has been lowered.
    lowered: Vec<Option<CodeId>>,
    stage: Option<Stage>,
    snapshots: Vec<Snapshot<'a>>,
    /// The first error. Lowering goes on past it, so that no step needs to test for one.
    failure: Option<Error>,
}

impl<'t, 'a> Lowerer<'t, 'a> {
    fn module(&mut self, tree: &'t Mod<'a>) {
        match tree {
            Mod::Module(_) | Mod::Interactive(_) => {
                let body = tree.statements();
                let span = body.first().map_or(Span::new(1, 0, 1, 0), Stmt::span);
                if self.scope().has_conditional_annotations {
                    emit!(self, span; BuildSet(0), StoreName(self.name_index("__conditional_annotations__")));
                }
                self.namespace_body(body, span);
            }
            Mod::Expression(module) => self.expression(&module.body),
            Mod::FunctionType(_) => {
                self.unsupported(Class::ValueError, NOWHERE, "a FunctionType has no code")
            }
        }
    }

    /// The body of a module or a class.
    fn namespace_body(&mut self, mut body: &'t [Stmt<'a>], span: Span) {
        if self.future.annotations && self.scope().has_annotations {
            emit!(self, span; SetupAnnotations);
        }
        if let (Some(text), [Stmt::Expr(first), rest @ ..]) = (docstring_of(body), body)
            && !self.prints_expressions()
        {
            self.load_constant(compiled_docstring(self.arena, text), first.value.span());
            self.store("__doc__", NOWHERE);
            body = rest;
        }
        self.statements(body);
        self.deferred_annotations(span);
    }

    fn prints_expressions(&self) -> bool {
        self.is_interactive && self.outer.len() == 1
    }

    #[inline]
    fn scope(&self) -> &'t Scope<'a> {
        self.unit.scope
    }

    #[inline]
    fn labels<const N: usize>(&mut self) -> [Label; N] {
        array::from_fn(|_| self.unit.code.label())
    }

    #[inline]
    fn bind(&mut self, label: Label) {
        self.unit.code.bind(label);
    }

    #[inline]
    fn load_constant(&mut self, value: impl Into<Constant<'a>>, span: Span) {
        self.load_const(value.into().into(), span);
    }

    fn load_const(&mut self, constant: Const<'a>, span: Span) {
        self.unit.code.load(&mut self.unit.constants, constant, span);
    }

    fn load_none(&mut self, span: Span) {
        self.load_constant(Constant::None, span);
    }

    fn load_names(&mut self, names: impl ExactSizeIterator<Item = &'a str>, span: Span) {
        self.load_constant(Constant::Tuple(self.arena.list(names.map(Constant::from))), span);
    }

    /// Lowers a part of the tree that is also lowered somewhere else.
    fn copy(&mut self, span: Span, lower: impl FnOnce(&mut Self)) {
        if self.unit.copied > MAX_COPIED_INSTRUCTIONS {
            return self.unsupported(
                Class::RecursionError,
                span,
                "nested blocks need too many copies of their code",
            );
        }
        let (size, copied) = (self.unit.code.instructions().len(), self.unit.copied);
        lower(self);
        self.unit.copied =
            self.unit.copied.max(copied + (self.unit.code.instructions().len() - size));
    }

    fn needs_3_15(&mut self, what: &str, span: Span) {
        let message =
            format!("{what} is Python 3.15 syntax, and the compiler writes 3.14's bytecode");
        self.unsupported(Class::SyntaxError, span, &message);
    }

    #[cold]
    fn unsupported(&mut self, class: Class, span: Span, message: &str) {
        self.failure
            .get_or_insert_with(|| Error::Unsupported(Diagnostic::new(class, message).at(span)));
    }
}
