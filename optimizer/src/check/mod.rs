//! Every error and warning of `compile()`, found without generating code.

mod blocks;
mod expression;
mod lint;
mod pattern;
mod statement;

use std::error::Error;
use std::fmt::{self, Display};
use std::mem;

use pyast::{Class, Diagnostic, Mod, Span, Version};

use self::blocks::Block;
use crate::symbols::{Detail, Scope, ScopeId, SymbolTable};
use crate::{Future, Malformed, validate};

/// Which Python to check for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CheckOptions {
    /// The version whose rules and messages apply.
    pub version: Version,
    /// The count of `-O` flags. From 1, CPython does not look into `assert` statements.
    pub level: u8,
}

/// What is known of a tree that compiles.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checked<'a> {
    /// Its future imports.
    pub future: Future,
    /// Its scopes, but for the empty one that Python gives to the annotations of a function that
    /// has none.
    pub symbols: SymbolTable<'a>,
    /// Its `SyntaxWarning`s, apart from the parser's.
    pub warnings: Vec<Diagnostic>,
}

/// Why a tree does not compile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rejected {
    /// No program has this tree: whatever built it has a bug.
    Malformed(Vec<Malformed>),
    /// The program is invalid. This holds its errors and its warnings.
    Invalid(Vec<Diagnostic>),
}

impl Rejected {
    /// Every error and warning. The first error is the one that CPython raises.
    pub fn into_diagnostics(self) -> Vec<Diagnostic> {
        match self {
            Self::Malformed(faults) => faults.into_iter().map(Into::into).collect(),
            Self::Invalid(diagnostics) => diagnostics,
        }
    }
}

/// Shows the error that CPython raises.
impl Display for Rejected {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed(faults) => {
                faults.iter().take(1).try_for_each(|fault| fault.fmt(formatter))
            }
            Self::Invalid(found) => {
                let mut first = found.iter().filter(|found| !found.is_warning()).take(1);
                first.try_for_each(|error| error.fmt(formatter))
            }
        }
    }
}

impl Error for Rejected {}

/// Accepts exactly the trees that `compile(tree)` accepts. After this, a compiler can trust the tree.
///
/// ```
/// use pyast_optimizer::{CheckOptions, check};
///
/// let arena = pyast::Arena::new();
/// let tree = pyast_parser::parse(&arena, "if x is 1:\n    break")?;
/// let found = check(&tree, &CheckOptions::default()).unwrap_err().into_diagnostics();
/// assert_eq!(found[0].message, "\"is\" with 'int' literal. Did you mean \"==\"?");
/// assert_eq!(found[1].to_string(), "SyntaxError: 'break' outside loop (line 2, column 5)");
/// # Ok::<(), pyast::Diagnostic>(())
/// ```
///
/// # Errors
///
/// All the faults of the tree's structure if it has any, or else all the errors of the program.
pub fn check<'a>(tree: &Mod<'a>, options: &CheckOptions) -> Result<Checked<'a>, Rejected> {
    validate(tree, options.version).map_err(Rejected::Malformed)?;
    check_program(tree, options)
}

/// The second half of [`check`], for a tree that was parsed or has passed [`validate`].
///
/// # Errors
///
/// All the errors of the program.
pub fn check_program<'a>(tree: &Mod<'a>, options: &CheckOptions) -> Result<Checked<'a>, Rejected> {
    let (future, mut found) = (Future::of(tree), Vec::from_iter(pyast::future::errors(tree)));
    let symbols = SymbolTable::build(tree, future, options.version, Detail::Code, &mut found);
    let mut checker = Checker {
        symbols: &symbols,
        future,
        options: *options,
        unit: Unit::default(),
        spare_blocks: Vec::new(),
        found: &mut found,
    };
    checker.module(tree);
    if found.iter().all(Diagnostic::is_warning) {
        Ok(Checked { future, symbols, warnings: found })
    } else {
        Err(Rejected::Invalid(found))
    }
}

/// Walks a tree in the order in which its code is generated, which decides the first error.
struct Checker<'c, 't, 'a> {
    symbols: &'c SymbolTable<'a>,
    future: Future,
    options: CheckOptions,
    unit: Unit<'t, 'a>,
    /// The memory of the last unit's blocks.
    spare_blocks: Vec<Block<'t, 'a>>,
    found: &'c mut Vec<Diagnostic>,
}

/// The state of one code object.
struct Unit<'t, 'a> {
    scope: ScopeId,
    blocks: Vec<Block<'t, 'a>>,
    /// The annotations of its variables, which are compiled after its body.
    annotations: Vec<&'t pyast::Expr<'a>>,
}

impl Default for Unit<'_, '_> {
    fn default() -> Self {
        Self { scope: ScopeId::MODULE, blocks: Vec::new(), annotations: Vec::new() }
    }
}

impl<'c, 'a> Checker<'c, '_, 'a> {
    fn scope(&self) -> &'c Scope<'a> {
        &self.symbols[self.unit.scope]
    }

    #[cold]
    fn report(&mut self, class: Class, span: Span, message: impl Display) {
        self.found.push(Diagnostic::new(class, message.to_string()).at(span));
    }

    fn error(&mut self, span: Span, message: impl Display) {
        self.report(Class::SyntaxError, span, message);
    }

    fn warn(&mut self, span: Span, message: impl Display) {
        self.report(Class::SyntaxWarning, span, message);
    }

    /// Checks the code of a scope that has a code object of its own.
    fn in_unit(&mut self, scope: Option<ScopeId>, check: impl FnOnce(&mut Self)) {
        let Some(scope) = scope else { return };
        let blocks = mem::take(&mut self.spare_blocks);
        let outer = mem::replace(&mut self.unit, Unit { scope, blocks, ..Unit::default() });
        check(self);
        self.spare_blocks = mem::replace(&mut self.unit, outer).blocks;
        self.spare_blocks.clear();
    }
}
