//! The tree optimizer: one walk that rewrites each expression after its operands.

mod choice;
mod constants;
mod dead_code;
mod docstring;
mod f_string;
mod membership;
mod names;
mod options;
mod percent;
mod place;
mod range;
mod report;
mod scopes;
mod walk;

use pyast::transform::{self, Slot};
use pyast::{Arena, Builder, Constant, Expr, Mod, Node, NodeId, Span, unparse};
use rustc_hash::FxHashSet;

pub use self::options::{Options, Rule, Rules};
pub(crate) use self::percent::may_become_f_string;
pub(crate) use self::place::{evident_type, is_debug};
pub use self::report::{LeftAlone, Report, Rewrite};
use self::scopes::Scope;
use crate::evaluate::Refusal;
use crate::{Checked, Future};

/// Removing code can free other dead code of the last name that held it. Such chains are short, so
/// this only bounds the time that a contrived one takes.
const MAX_PASSES: usize = 12;

/// Rewrites a tree in place. The tree should be one that compiles: an error in code that is
/// removed goes with it.
///
/// ```
/// use pyast_optimizer::{Options, optimize};
///
/// let arena = pyast::Arena::new();
/// let mut tree = pyast_parser::parse(&arena, "day = 24 * 60\nbad = 1 / 0")?;
/// let report = optimize(&arena, &mut tree, &Options { explain: true, ..Options::cpython() });
/// assert_eq!(pyast::unparse(&tree), "day = 1440\nbad = 1 / 0");
/// assert_eq!(report.rewrites[0].to_string(), "1:7: arithmetic: 24 * 60 => 1440");
/// assert_eq!(report.left_alone[0].reason.to_string(), "it would raise ZeroDivisionError");
/// # Ok::<(), pyast::Diagnostic>(())
/// ```
pub fn optimize<'a>(arena: &'a Arena, tree: &mut Mod<'a>, options: &Options) -> Report {
    optimize_within(arena, tree, options, None)
}

fn optimize_within<'a>(
    arena: &'a Arena,
    tree: &mut Mod<'a>,
    options: &Options,
    only: Option<FxHashSet<NodeId>>,
) -> Report {
    let mut folder = Folder {
        arena,
        only,
        rules: options.active_rules(),
        debug: options.level == Some(0),
        like_cpython: options.like_cpython,
        keeps_annotations: !options.like_cpython || Future::of(tree).annotations,
        report: options.explain.then(Report::default),
        scopes: None,
        needs_scopes: false,
        removals: 0,
        integer_bits: 0,
        empty_ranges: FxHashSet::default(),
    };
    folder.visit(tree);
    folder.find_empty_ranges(tree);
    if folder.needs_scopes || !folder.empty_ranges.is_empty() {
        folder.scopes = Some(Vec::new());
        for _ in 1..MAX_PASSES {
            // Each pass finds these again, unless they have been removed.
            folder.report.iter_mut().for_each(|report| report.left_alone.clear());
            folder.visit(tree);
            if std::mem::take(&mut folder.removals) == 0 {
                break;
            }
            folder.find_empty_ranges(tree);
        }
    }
    folder.report.unwrap_or_default()
}

/// Does what CPython 3.14 does to a tree before it generates code, with `level` flags `-O`.
///
/// `%` formats become f-strings, `__debug__` and numbers in patterns become constants, and from
/// level 2 docstrings go. 3.14 folds everything else later, in the flow graph.
///
/// ```
/// let arena = pyast::Arena::new();
/// let mut tree = pyast_parser::parse(&arena, "'doc'\nprint('%r' % (__debug__,), 1 + 2)")?;
/// pyast_optimizer::preprocess(&arena, &mut tree, 2);
/// assert_eq!(pyast::unparse(&tree), "print(f'{False!r}', 1 + 2)");
/// # Ok::<(), pyast::Diagnostic>(())
/// ```
pub fn preprocess<'a>(arena: &'a Arena, tree: &mut Mod<'a>, level: u8) {
    optimize(arena, tree, &preprocessing(level));
}

impl<'a> Checked<'a> {
    /// Does what [`preprocess`] does, to the tree that was checked. This is much quicker, since the
    /// checks have seen where there is something to do. The symbols stay good for compiling.
    pub fn preprocess(&self, arena: &'a Arena, tree: &mut Mod<'a>, level: u8) {
        let only = (level < 2).then(|| self.symbols.to_preprocess.clone());
        optimize_within(arena, tree, &preprocessing(level), only);
    }
}

/// The symbol collector notes the statements that hold a node for these rules, but for docstrings.
fn preprocessing(level: u8) -> Options {
    const RULES: Rules =
        Rules::of(&[Rule::PercentFormat, Rule::Debug, Rule::PatternNumber, Rule::Docstring]);
    Options { rules: RULES, level: Some(level), ..Options::cpython() }
}

/// The state of a run. Each file adds the methods of its rules.
struct Folder<'a> {
    arena: &'a Arena,
    /// The statements to look into, unless that is all of them.
    only: Option<FxHashSet<NodeId>>,
    rules: Rules,
    /// The value of `__debug__`.
    debug: bool,
    like_cpython: bool,
    keeps_annotations: bool,
    report: Option<Report>,
    /// The scopes that the walk is in, from the second pass on.
    scopes: Option<Vec<Scope<'a>>>,
    /// Whether there is dead code, which only a pass that knows the scopes can remove.
    needs_scopes: bool,
    /// How many pieces of dead code this pass has removed.
    removals: usize,
    /// The total size of the large integers that have been made.
    integer_bits: u64,
    /// The calls that loops run through, and that give nothing.
    empty_ranges: FxHashSet<NodeId>,
}

impl<'a> Folder<'a> {
    /// Folds a node, an optional node or a list.
    #[inline]
    fn visit(&mut self, slot: &mut impl Slot<'a>) {
        // Only deleting or splicing can fail, and the folder's answers do neither.
        let _ = transform::apply(self, slot);
    }

    #[inline]
    fn is_on(&self, rule: Rule) -> bool {
        self.rules.contains(rule)
    }

    fn build(&self) -> Builder<'a> {
        Builder::new(self.arena)
    }

    fn constant(&self, value: Constant<'a>, span: Span) -> Expr<'a> {
        self.build().constant(value).span(span).finish()
    }

    /// Has `change` rewrite an expression, and reports it.
    fn rewrite(
        &mut self,
        rule: Rule,
        expr: &mut Expr<'a>,
        change: impl FnOnce(&mut Self, &mut Expr<'a>),
    ) {
        let before = self.report.is_some().then(|| (expr.span(), one_line(&*expr)));
        change(self, expr);
        if let Some((span, before)) = before {
            self.record(rule, span, || (before, one_line(&*expr)));
        }
    }

    fn replace(&mut self, rule: Rule, expr: &mut Expr<'a>, new: Expr<'a>) {
        self.rewrite(rule, expr, |_, expr| *expr = new);
    }

    /// Reports a rewrite. `texts` gives the code before and after it.
    fn record(&mut self, rule: Rule, span: Span, texts: impl FnOnce() -> (String, String)) {
        if let Some(report) = &mut self.report {
            let (before, after) = texts();
            report.rewrites.push(Rewrite { span, rule, before, after });
        }
    }

    fn leave_alone(&mut self, expr: &Expr<'a>, reason: Refusal) {
        if let Some(report) = &mut self.report {
            report.left_alone.push(LeftAlone { span: expr.span(), code: one_line(expr), reason });
        }
    }
}

#[inline]
fn constant_of<'a>(expr: &Expr<'a>) -> Option<Constant<'a>> {
    expr.as_constant().map(|constant| constant.value)
}

/// The first line of a node's source, and `...` for any others.
fn one_line<'a>(node: impl Node<'a>) -> String {
    let text = unparse(node);
    match text.trim_start().split_once('\n') {
        Some((first, _)) => format!("{first} ..."),
        None => text,
    }
}
