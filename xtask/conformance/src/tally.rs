//! The counts of one comparison.

use std::collections::BTreeMap;
use std::fmt;

use crate::first_difference;

/// How one input fared.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// pyast is right.
    Match,
    /// There is nothing to compare with, for this reason. Skips are counted by their reasons.
    Skip(String),
    /// pyast is wrong, as described.
    Mismatch(String),
}

impl Outcome {
    /// A match if the texts are equal, or else a mismatch that shows where they part.
    pub fn of(expected: &str, ours: &str) -> Self {
        first_difference(expected, ours).map_or(Self::Match, Self::Mismatch)
    }

    pub(crate) fn is_mismatch(&self) -> bool {
        matches!(self, Self::Mismatch(_))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Tally<'i> {
    matches: usize,
    skips: BTreeMap<String, usize>,
    mismatches: Vec<(&'i str, String)>,
}

impl<'i> FromIterator<(&'i str, Outcome)> for Tally<'i> {
    fn from_iter<I: IntoIterator<Item = (&'i str, Outcome)>>(outcomes: I) -> Self {
        let mut tally = Self::default();
        for (name, outcome) in outcomes {
            match outcome {
                Outcome::Match => tally.matches += 1,
                Outcome::Skip(reason) => *tally.skips.entry(reason).or_default() += 1,
                Outcome::Mismatch(description) => tally.mismatches.push((name, description)),
            }
        }
        tally
    }
}

impl Tally<'_> {
    /// A comparison of nothing proves nothing, so it fails.
    pub(crate) fn passes(&self) -> bool {
        self.matches > 0 && self.mismatches.is_empty()
    }

    pub(crate) fn mismatch_report(&self, limit: usize) -> String {
        let describe = |(name, description): &(&str, String)| {
            format!("  mismatch in {name:.400}\n    {}\n", description.replace('\n', "\n    "))
        };
        self.mismatches.iter().take(limit).map(describe).collect()
    }
}

impl fmt::Display for Tally<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.matches, self.mismatches.len()) {
            (0, 0) => write!(formatter, "NOTHING WAS COMPARED")?,
            (matches, 0) => write!(formatter, "{matches} of {matches} match")?,
            (matches, wrong) => {
                write!(formatter, "{matches} of {} match, {wrong} DIFFER", matches + wrong)?
            }
        }
        self.skips
            .iter()
            .try_for_each(|(reason, count)| write!(formatter, "; {count} skipped ({reason})"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn counts(outcomes: &[Outcome], summary: &str, passes: bool) {
        let tally: Tally = outcomes.iter().map(|outcome| ("input", outcome.clone())).collect();
        assert_eq!((tally.to_string().as_str(), tally.passes()), (summary, passes));
    }

    #[test]
    fn passes_only_with_matches_and_no_mismatch() {
        let skip = || Outcome::Skip("invalid".into());
        counts(&[Outcome::of("a", "a"), skip()], "1 of 1 match; 1 skipped (invalid)", true);
        counts(&[Outcome::Match, Outcome::of("a", "b")], "1 of 2 match, 1 DIFFER", false);
        counts(&[skip()], "NOTHING WAS COMPARED; 1 skipped (invalid)", false);
    }
}
