//! What the optimizer did, and what it left.

use std::fmt;

use pyast::Span;

use super::Rule;
use crate::evaluate::Refusal;

/// The findings of a run with [`Options::explain`](super::Options::explain).
///
/// It displays as a line for each, in the order of their places.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// The rewrites, in the order in which they were made: operands first.
    pub rewrites: Vec<Rewrite>,
    /// The constant expressions that have no constant value.
    pub left_alone: Vec<LeftAlone>,
}

/// One use of a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rewrite {
    /// The place of the code in the source.
    pub span: Span,
    /// The rule.
    pub rule: Rule,
    /// The code as the rule found it, on one line. `...` stands for a block.
    pub before: String,
    /// What took its place, which is empty if nothing did.
    pub after: String,
}

/// A constant expression that is left for run time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeftAlone {
    /// The place of the expression in the source.
    pub span: Span,
    /// The expression.
    pub code: String,
    /// Why it has no constant value.
    pub reason: Refusal,
}

/// Writes the line and the column, both counted from 1, unless they are missing.
fn write_place(formatter: &mut fmt::Formatter<'_>, span: Span) -> fmt::Result {
    match span.attributes() {
        [Some(line), Some(column), ..] => write!(formatter, "{line}:{}: ", i64::from(column) + 1),
        _ => Ok(()),
    }
}

impl fmt::Display for Rewrite {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_place(formatter, self.span)?;
        let after = if self.after.is_empty() { "(removed)" } else { &self.after };
        write!(formatter, "{}: {} => {after}", self.rule, self.before)
    }
}

impl fmt::Display for LeftAlone {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_place(formatter, self.span)?;
        write!(formatter, "left alone: {}: {}", self.code, self.reason)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rewrites = self.rewrites.iter().map(|entry| (entry.span, entry as &dyn fmt::Display));
        let left_alone = self.left_alone.iter().map(|entry| (entry.span, entry as _));
        let mut entries: Vec<_> = rewrites.chain(left_alone).collect();
        // By their ends, so that an operand comes before the expression that uses its value.
        entries.sort_by_key(|(span, _)| (span.lineno, span.end_lineno, span.end_col_offset));
        entries.iter().try_for_each(|(_, entry)| writeln!(formatter, "{entry}"))
    }
}
