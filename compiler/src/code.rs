//! Code objects.

use std::ops::Index;

use pyast::Diagnostic;
use pyast_optimizer::flow::{CodeId, Const};

/// The code objects of one module. Index it with the [`CodeId`] of a constant.
#[derive(Clone, Debug)]
pub struct Program<'a> {
    /// Each comes after those that it refers to.
    pub(crate) codes: Vec<Code<'a>>,
    pub(crate) module: CodeId,
    /// The `SyntaxWarning`s of the tree, apart from the parser's.
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Program<'a> {
    /// The outermost code object.
    pub fn module(&self) -> &Code<'a> {
        &self[self.module]
    }
}

/// Panics on the id of another, larger program.
impl<'a> Index<CodeId> for Program<'a> {
    type Output = Code<'a>;

    fn index(&self, id: CodeId) -> &Code<'a> {
        &self.codes[id.0 as usize]
    }
}

/// What a Python code object holds, but for the name of its file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Code<'a> {
    /// `co_name`.
    pub name: &'a str,
    /// `co_qualname`.
    pub qualified_name: &'a str,
    /// `co_firstlineno`.
    pub first_line: i32,
    /// `co_argcount`: the parameters that can be passed by position.
    pub positional: u32,
    /// `co_posonlyargcount`.
    pub positional_only: u32,
    /// `co_kwonlyargcount`.
    pub keyword_only: u32,
    /// `co_flags`: some of [`flags`].
    pub flags: u32,
    /// `co_stacksize`.
    pub stack_size: u32,
    /// `co_code`.
    pub bytecode: &'a [u8],
    /// `co_consts`.
    pub constants: &'a [Const<'a>],
    /// `co_names`.
    pub names: &'a [&'a str],
    /// The slots of a frame: locals, cells and free variables.
    pub variables: &'a [Variable<'a>],
    /// `co_linetable`.
    pub line_table: &'a [u8],
    /// `co_exceptiontable`.
    pub exception_table: &'a [u8],
}

/// A slot of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable<'a> {
    /// Its mangled name.
    pub name: &'a str,
    /// Some of [`kinds`].
    pub kind: u8,
}

/// The bits of [`Code::flags`].
pub mod flags {
    /// Its locals are slots.
    pub const OPTIMIZED: u32 = 0x1;
    /// Each call has locals of its own.
    pub const NEW_LOCALS: u32 = 0x2;
    /// It takes `*args`.
    pub const VARARGS: u32 = 0x4;
    /// It takes `**kwargs`.
    pub const VARKEYWORDS: u32 = 0x8;
    /// It is within a function.
    pub const NESTED: u32 = 0x10;
    /// It is a generator.
    pub const GENERATOR: u32 = 0x20;
    /// It is a coroutine.
    pub const COROUTINE: u32 = 0x80;
    /// It is an asynchronous generator.
    pub const ASYNC_GENERATOR: u32 = 0x200;
    /// Its module imports the future `barry_as_FLUFL`.
    pub const FUTURE_BARRY_AS_BDFL: u32 = 0x40_0000;
    /// Its module imports the future `annotations`.
    pub const FUTURE_ANNOTATIONS: u32 = 0x100_0000;
    /// Its first constant is its docstring.
    pub const HAS_DOCSTRING: u32 = 0x400_0000;
    /// It is a function directly within a class.
    pub const METHOD: u32 = 0x800_0000;
}

/// The bits of [`Variable::kind`].
pub mod kinds {
    /// A parameter that takes arguments by position.
    pub const POSITIONAL: u8 = 0x02;
    /// A parameter that takes arguments by name.
    pub const KEYWORD: u8 = 0x04;
    /// `*args` or `**kwargs`.
    pub const VARIADIC: u8 = 0x08;
    /// A variable of a comprehension in a module or class, which `locals()` leaves out.
    pub const HIDDEN: u8 = 0x10;
    /// One of `co_varnames`.
    pub const LOCAL: u8 = 0x20;
    /// One of `co_cellvars`.
    pub const CELL: u8 = 0x40;
    /// One of `co_freevars`.
    pub const FREE: u8 = 0x80;
}
