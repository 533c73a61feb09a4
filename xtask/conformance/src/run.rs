//! What a check works with: its inputs, its references and the record of its results.

use std::cell::{Cell, OnceCell};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use pyast::Version;
use rayon::prelude::*;
use xtask_harness::python_files;

use crate::cache::Stored;
use crate::tally::Tally;
use crate::{Check, Input, Outcome, PYTHON_3_14, Python, Reference, Rng, cases};

/// `--quick` keeps one file in this many.
const QUICK_FILES: usize = 10;
/// `--quick` keeps one random input in this many.
const QUICK_RANDOM: usize = 25;

/// The settings of a run.
#[derive(Debug, clap::Args)]
pub struct Options {
    /// A folder or file to run on; may be repeated [default: CPython 3.14's standard library and
    /// testdata/cases.jsonl]
    #[arg(long, value_name = "DIR")]
    corpus: Vec<PathBuf>,
    /// Run on a sample of the corpus, and on fewer random inputs
    #[arg(long)]
    quick: bool,
    /// Run only on inputs whose name contains TEXT
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    only: String,
    /// The seed of the random inputs
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many mismatches of each comparison to show
    #[arg(long, value_name = "N", default_value_t = 5)]
    show: usize,
}

/// A conformance run.
#[derive(Debug)]
pub struct Run {
    options: Options,
    corpus: OnceCell<Vec<Input>>,
    /// Whether the current check's comparisons have all passed; `None` before its first.
    passing: Cell<Option<bool>>,
}

impl Run {
    /// Starts a run.
    pub fn new(options: Options) -> Self {
        Self { options, corpus: OnceCell::new(), passing: Cell::new(None) }
    }

    /// Runs a check. It passes if it made a comparison, and each had matches and no mismatch.
    pub fn passes(&self, check: &Check) -> Result<bool> {
        println!("{}: {}", check.name, check.about);
        (check.run)(self).with_context(|| format!("cannot run the check {}", check.name))?;
        Ok(self.passing.take() == Some(true))
    }

    /// The files to run on, valid Python or not.
    pub fn corpus(&self) -> Result<&[Input]> {
        if let Some(corpus) = self.corpus.get() {
            return Ok(corpus);
        }
        let corpus = self.corpus_for(PYTHON_3_14)?;
        Ok(self.corpus.get_or_init(|| corpus))
    }

    /// As [`Run::corpus`], but by default with the standard library of another version.
    pub fn corpus_for(&self, version: Version) -> Result<Vec<Input>> {
        let (roots, mut inputs) = match &self.options.corpus[..] {
            [] => {
                (vec![Python::find(version)?.standard_library], cases(&["parse", "reject", "run"])?)
            }
            roots => (roots.to_vec(), Vec::new()),
        };
        let step = if self.options.quick { QUICK_FILES } else { 1 };
        for root in roots {
            inputs.extend(python_files(&root)?.into_iter().step_by(step));
        }
        Ok(inputs)
    }

    /// How many random inputs to make, where a full run makes `full`.
    pub fn scaled(&self, full: usize) -> usize {
        if self.options.quick { full.div_ceil(QUICK_RANDOM) } else { full }
    }

    /// A random generator, fresh from the run's seed.
    pub fn rng(&self) -> Rng {
        Rng::with_seed(self.options.seed)
    }

    /// Random texts from the run's seed, of which a full run makes `full`.
    pub fn random(&self, full: usize, mut generate: impl FnMut(&mut Rng) -> String) -> Vec<Input> {
        let mut rng = self.rng();
        (0..self.scaled(full)).map(|_| Input::generated(generate(&mut rng))).collect()
    }

    /// The function `function` of `reference/SCRIPT.py`, as CPython `version` runs it.
    pub fn reference(&self, version: Version, script: &str, function: &str) -> Result<Reference> {
        Reference::new(Python::find(version)?, script, function)
    }

    /// Compares our answer for each input with the reference's, and prints the counts.
    ///
    /// An error or a panic in `ours` is a mismatch. It is not called on what the reference skips.
    pub fn compare(
        &self,
        label: &str,
        reference: &Reference,
        inputs: &[Input],
        ours: impl Fn(&Input) -> Result<String> + Sync,
    ) -> Result<()> {
        let started = Instant::now();
        let inputs = self.selected(inputs);
        let answers = reference.summaries(&inputs)?;
        let mut outcomes = judge_all(&inputs, |index| {
            Ok(match &answers[index] {
                Stored::Skipped(reason) => Outcome::Skip(reason.clone()),
                Stored::Text(expected) => Outcome::of(expected, &ours(inputs[index])?),
                Stored::Digest(_) if answers[index].is(&ours(inputs[index])?) => Outcome::Match,
                Stored::Digest(_) => Outcome::Mismatch(String::new()),
            })
        });
        // Long answers are kept as digests, so showing where one differs takes asking again.
        let mismatches =
            inputs.iter().zip(&mut outcomes).filter(|(_, outcome)| outcome.is_mismatch());
        for (input, outcome) in mismatches.take(self.options.show) {
            if *outcome == Outcome::Mismatch(String::new()) {
                let expected = reference.ask(input)?.unwrap_or_else(|reason| reason);
                *outcome = match Outcome::of(&expected, &ours(input)?) {
                    Outcome::Match => Outcome::Mismatch("an answer changes between calls".into()),
                    mismatch => mismatch,
                };
            }
        }
        self.record(label, &inputs, outcomes, started);
        Ok(())
    }

    /// Has `judge` give each input's outcome, and prints the counts.
    ///
    /// This is for properties, and for comparisons that are more than equality: `judge` also gets
    /// the input's index, to look up the result of [`Reference::answers`]. An error or a panic is a
    /// mismatch.
    pub fn verify(
        &self,
        label: &str,
        inputs: &[Input],
        judge: impl Fn(usize, &Input) -> Result<Outcome> + Sync,
    ) {
        let started = Instant::now();
        let (indices, inputs): (Vec<usize>, Vec<&Input>) =
            inputs.iter().enumerate().filter(|(_, input)| self.is_selected(input)).unzip();
        let outcomes = judge_all(&inputs, |index| judge(indices[index], inputs[index]));
        self.record(label, &inputs, outcomes, started);
    }

    fn is_selected(&self, input: &Input) -> bool {
        input.name.contains(&self.options.only)
    }

    fn selected<'i>(&self, inputs: &'i [Input]) -> Vec<&'i Input> {
        inputs.iter().filter(|input| self.is_selected(input)).collect()
    }

    fn record(&self, label: &str, inputs: &[&Input], outcomes: Vec<Outcome>, started: Instant) {
        let tally: Tally = inputs.iter().map(|input| input.name.as_str()).zip(outcomes).collect();
        print!("{}", tally.mismatch_report(self.options.show));
        println!("  {label}: {tally} [{:.1} s]", started.elapsed().as_secs_f64());
        self.passing.set(Some(self.passing.get().unwrap_or(true) && tally.passes()));
    }
}

fn judge_all(inputs: &[&Input], judge: impl Fn(usize) -> Result<Outcome> + Sync) -> Vec<Outcome> {
    let outcome = |index| match panic::catch_unwind(AssertUnwindSafe(|| judge(index))) {
        Ok(Ok(outcome)) => outcome,
        Ok(Err(error)) => Outcome::Mismatch(format!("pyast failed: {error:#}")),
        Err(_) => Outcome::Mismatch("pyast panicked".into()),
    };
    (0..inputs.len()).into_par_iter().map(outcome).collect()
}
