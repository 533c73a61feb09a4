//! Compiles Python syntax trees to the bytecode of CPython 3.14, and writes `.pyc` files.
//!
//! ```
//! use pyast_compiler::{Options, compile, pyc};
//!
//! let (arena, source) = (pyast::Arena::new(), "def double(n):\n    return 2 * n\n");
//! let mut tree = pyast_parser::parse(&arena, source)?;
//! let program = compile(&arena, &mut tree, &Options::default())?;
//! assert_eq!(program.module().names, ["double"]);
//! assert!(program.listing("double.py").to_string().contains("BINARY_OP                5 (*)"));
//!
//! let header = pyc::Header::checked_hash(source.as_bytes());
//! let file = pyc::write(header, &program, "double.py".into())?;
//! assert!(file.starts_with(&header.to_bytes()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assemble;
mod code;
mod error;
mod graphs;
mod listing;
mod lower;
mod marshal;
mod operand;
pub mod pyc;
mod tables;

use pyast::visit_mut::VisitorMut;
use pyast::{Arena, Mod, Span, Version};
use pyast_optimizer::symbols::SymbolTable;
use pyast_optimizer::{CheckOptions, Rejected, check_program, optimize, preprocess, validate};

pub use self::code::{Code, Program, Variable, flags, kinds};
pub use self::error::Error;
pub use self::graphs::{Graphs, Stage};
pub use self::marshal::marshal;

/// How to compile. The default is that of Python's `compile()`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    /// The count of `-O` flags: 1 drops assertions, and 2 docstrings too.
    pub level: u8,
    /// Which rewrites the tree gets first.
    pub preset: Preset,
    /// The version whose rules the tree is checked by. The bytecode is always 3.14's.
    pub version: Version,
}

/// Which rewrites a tree gets before it is compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Preset {
    /// Only CPython's, so that the bytecode is exactly CPython's.
    #[default]
    CPython,
    /// All those of [`pyast_optimizer::Options::full`].
    Full,
}

/// Compiles any tree, as `compile(tree)` does. The kind of its root gives the mode.
///
/// The tree is rewritten in place, and the code is put in `arena`.
///
/// # Errors
///
/// If the tree is malformed, the program is invalid, or it uses syntax that 3.14 lacks.
pub fn compile<'a>(
    arena: &'a Arena,
    tree: &mut Mod<'a>,
    options: &Options,
) -> Result<Program<'a>, Error> {
    admit(tree)?;
    compile_parsed(arena, tree, options)
}

/// As [`compile`], but quicker, for a tree that comes straight from the parser.
///
/// # Errors
///
/// If the program is invalid, or it uses syntax that 3.14 lacks.
pub fn compile_parsed<'a>(
    arena: &'a Arena,
    tree: &mut Mod<'a>,
    options: &Options,
) -> Result<Program<'a>, Error> {
    run(arena, tree, options, None).map(|graphs| graphs.program)
}

/// Compiles any tree, and keeps the flow graph of each code object as it is at `stage`.
///
/// # Errors
///
/// As for [`compile`].
pub fn graphs<'a>(
    arena: &'a Arena,
    tree: &mut Mod<'a>,
    options: &Options,
    stage: Stage,
) -> Result<Graphs<'a>, Error> {
    admit(tree)?;
    run(arena, tree, options, Some(stage))
}

/// Makes a built tree as good as a parsed one.
fn admit(tree: &mut Mod<'_>) -> Result<(), Rejected> {
    struct CloseSpans;

    impl VisitorMut<'_> for CloseSpans {
        fn visit_span(&mut self, span: &mut Span) {
            *span = span.closed();
        }
    }

    validate(tree, Version::NEWEST).map_err(Rejected::Malformed)?;
    CloseSpans.visit_mod(tree);
    Ok(())
}

fn run<'a>(
    arena: &'a Arena,
    tree: &mut Mod<'a>,
    options: &Options,
    stage: Option<Stage>,
) -> Result<Graphs<'a>, Error> {
    let Options { level, preset, version } = *options;
    let mut checked = check_program(tree, &CheckOptions { version, level })?;
    if preset == Preset::CPython {
        checked.preprocess(arena, tree, level);
    } else {
        optimize(
            arena,
            tree,
            &pyast_optimizer::Options { level: Some(level), ..Default::default() },
        );
        preprocess(arena, tree, level);
        checked.symbols =
            SymbolTable::new(tree, version).map_err(|error| Rejected::Invalid(vec![error]))?;
    }
    let mut graphs = lower::lower(arena, tree, &checked, level, stage)?;
    graphs.program.warnings = checked.warnings;
    Ok(graphs)
}
