//! What `compile()` says of a tree, in the form of reference/checking.py.

use std::collections::BTreeSet;

use pyast::{Diagnostic, Mod};
use pyast_optimizer::{CheckOptions, check};

use crate::describe;

/// The first error, or else the distinct warnings, which start with the parser's `warnings`.
pub fn verdict(tree: &Mod<'_>, mut warnings: Vec<Diagnostic>, options: &CheckOptions) -> String {
    warnings.extend(
        check(tree, options).map_or_else(|found| found.into_diagnostics(), |it| it.warnings),
    );
    if let Some(error) = warnings.iter().find(|found| !found.is_warning()) {
        return describe(error);
    }
    let line =
        |warning: Diagnostic| format!("{}: {}\n", warning.lineno.unwrap_or(0), warning.message);
    "valid\n".to_owned() + &String::from_iter(BTreeSet::from_iter(warnings.into_iter().map(line)))
}

#[cfg(test)]
mod tests {
    use pyast::Arena;

    use super::*;
    use crate::{cases, parse};

    #[test]
    fn each_sample_gets_the_verdict_that_is_written_under_it() {
        let samples = include_str!("../../../testdata/programs.txt").replace("\n  ", "\t");
        let samples: Vec<_> = samples.lines().filter_map(|line| line.split_once('\t')).collect();
        assert!(samples.len() > 100);
        for (source, expected) in samples {
            let (arena, source) = (Arena::new(), source.replace('⏎', "\n"));
            let found = match pyast_parser::parse(&arena, &source) {
                Ok(tree) => {
                    verdict(&tree, Vec::new(), &CheckOptions::default()).replace('\n', "\t")
                }
                Err(error) => describe(&error),
            };
            let found = found.trim_end();
            assert_eq!(found.strip_prefix("valid\t").unwrap_or(found), expected, "{source}");
        }
    }

    #[test]
    fn only_the_reject_cases_are_rejected() {
        for (kinds, is_valid) in [(&["reject"][..], false), (&["run"], true)] {
            for case in cases(kinds).unwrap() {
                let arena = Arena::new();
                let tree = parse(&arena, &case);
                let passes = tree.is_ok_and(|tree| check(&tree, &CheckOptions::default()).is_ok());
                assert_eq!(passes, is_valid, "{}", case.name);
            }
        }
    }
}
