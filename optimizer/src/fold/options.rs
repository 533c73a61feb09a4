//! The rules, and the settings that choose among them.

use std::fmt;

macro_rules! rules {
    ($($(#[$doc:meta])* $rule:ident = $name:literal,)*) => {
        /// A kind of rewrite. `docs/optimizer.md` gives the conditions and limits of each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Rule {
            $($(#[$doc])* $rule,)*
        }

        impl Rule {
            /// Every rule.
            pub const ALL: &[Self] = &[$(Self::$rule),*];

            /// The name by which a report shows the rule.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$rule => $name,)*
                }
            }
        }
    };
}

rules! {
    /// `2 * -3` becomes `-6`.
    Arithmetic = "arithmetic",
    /// `not a is b` becomes `a is not b`, and likewise for `in`.
    NegatedComparison = "negated-comparison",
    /// A tuple of constants becomes one constant.
    Tuple = "tuple",
    /// `"abc"[1]` becomes `"b"`.
    Subscript = "subscript",
    /// After `in`, a list becomes a tuple, and a set of constants a frozenset.
    Iterable = "iterable",
    /// `"%s!" % (a,)` becomes `f"{a!s}!"`.
    PercentFormat = "percent-format",
    /// `__debug__` becomes `True` or `False`, if there is a level.
    Debug = "debug",
    /// The `-1` of `case -1` becomes one constant, and so does `1 + 2j`.
    PatternNumber = "pattern-number",
    /// From level 2, docstrings are dropped.
    Docstring = "docstring",
    /// From level 1, `assert` statements are dropped.
    Assert = "assert",
    /// `1 < 2 <= 2` becomes `True`.
    Comparison = "comparison",
    /// `True and a` becomes `a`.
    Boolean = "boolean",
    /// `a if True else b` becomes `a`.
    Conditional = "conditional",
    /// `"abc"[1:]` becomes `"bc"`.
    Slice = "slice",
    /// `f"{1}-{a}"` becomes `f"1-{a}"`.
    FString = "f-string",
    /// An `if` or `while` on a constant loses the block that cannot run.
    ConstantTest = "constant-test",
    /// Statements after `return`, `raise`, `break` or `continue` are dropped.
    Unreachable = "unreachable",
    /// A loop over an empty constant becomes its `else` block.
    EmptyLoop = "empty-loop",
    /// So does a loop over an empty `range`, with [`Options::assume_builtins`].
    EmptyRange = "empty-range",
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// A set of rules.
///
/// ```
/// use pyast_optimizer::{Rule, Rules};
///
/// let rules = Rules::CPYTHON.without(Rule::PercentFormat).with(Rule::Slice);
/// assert!(rules.contains(Rule::Slice) && !rules.contains(Rule::PercentFormat));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rules(u32);

impl Rules {
    /// No rule.
    pub const NONE: Self = Self(0);
    /// Every rule.
    pub const ALL: Self = Self::of(Rule::ALL);
    /// The rules of CPython 3.13's tree optimizer.
    pub const CPYTHON: Self = Self::of(&[
        Rule::Arithmetic,
        Rule::NegatedComparison,
        Rule::Tuple,
        Rule::Subscript,
        Rule::Iterable,
        Rule::PercentFormat,
        Rule::Debug,
        Rule::PatternNumber,
    ]);

    /// The set of these rules.
    pub const fn of(rules: &[Rule]) -> Self {
        match rules {
            [] => Self::NONE,
            [first, rest @ ..] => Self::of(rest).with(*first),
        }
    }

    /// This set, with `rule` switched on.
    #[must_use]
    pub const fn with(self, rule: Rule) -> Self {
        Self(self.0 | 1 << rule as u32)
    }

    /// This set, with `rule` switched off.
    #[must_use]
    pub const fn without(self, rule: Rule) -> Self {
        Self(self.0 & !(1 << rule as u32))
    }

    /// The rules that are in both sets.
    #[must_use]
    pub const fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub(super) fn removes_statements(self) -> bool {
        use Rule::{Assert, ConstantTest, EmptyLoop, EmptyRange, Unreachable};
        const REMOVERS: Rules =
            Rules::of(&[Assert, ConstantTest, EmptyLoop, EmptyRange, Unreachable]);
        self.intersection(REMOVERS) != Self::NONE
    }

    /// Whether `rule` is on.
    #[inline]
    pub const fn contains(self, rule: Rule) -> bool {
        self.0 & 1 << rule as u32 != 0
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_set()
            .entries(Rule::ALL.iter().filter(|&&rule| self.contains(rule)))
            .finish()
    }
}

/// The settings of [`optimize`](super::optimize). The default is [`Options::full`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    /// The rules that are on.
    pub rules: Rules,
    /// The count of `-O` flags to optimize for. With `None`, the result is right for any count.
    pub level: Option<u8>,
    /// Trust that no other module rebinds a builtin such as `range`.
    pub assume_builtins: bool,
    /// Rewrite wherever CPython does, even where a program could tell: in annotations, or `~True`,
    /// which warns.
    pub like_cpython: bool,
    /// Fill in the [`Report`](super::Report). Without this it stays empty, and costs nothing.
    pub explain: bool,
}

impl Options {
    /// What CPython 3.13's tree optimizer does, at level 0, with 3.14's values.
    pub const fn cpython() -> Self {
        Self { rules: Rules::CPYTHON, level: Some(0), like_cpython: true, ..Self::full() }
    }

    /// Every rule, wherever the program's behaviour stays the same.
    pub const fn full() -> Self {
        Self {
            rules: Rules::ALL,
            level: None,
            assume_builtins: false,
            like_cpython: false,
            explain: false,
        }
    }

    /// The rules that are on, and have the level or the assumption that they need.
    pub(super) fn active_rules(&self) -> Rules {
        let needs = [
            (Rule::Debug, self.level.is_some()),
            (Rule::Assert, self.level >= Some(1)),
            (Rule::Docstring, self.level >= Some(2)),
            (Rule::EmptyRange, self.assume_builtins),
        ];
        let unmet = needs.into_iter().filter(|&(_, is_met)| !is_met);
        unmet.fold(self.rules, |rules, (rule, _)| rules.without(rule))
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::full()
    }
}
