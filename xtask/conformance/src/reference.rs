//! Asking CPython, or remembering what it said.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use xtask_harness::Worker;

use crate::cache::{Cache, Entries, Stored, digest};
use crate::{Input, Python};

/// Where equality is all that matters, a longer answer is kept as its digest.
const LONGEST_SUMMARY: usize = 400;
/// How much work an interrupted run can lose.
const SAVE_INTERVAL: Duration = Duration::from_secs(10);

/// What a reference function returned, or why it skipped the input.
pub type Answer = Result<String, String>;

/// A function of a reference script, on one interpreter.
#[derive(Debug)]
pub struct Reference {
    python: Python,
    script: String,
    function: String,
    /// The digest of the script and of the scripts that it imports.
    code: u128,
}

impl Reference {
    pub(crate) fn new(python: Python, script: &str, function: &str) -> Result<Self> {
        let mut scripts = BTreeMap::new();
        read_with_imports(script, &mut scripts)?;
        let code = digest(scripts.into_values().collect::<String>().as_bytes());
        Ok(Self { python, script: script.into(), function: function.into(), code })
    }

    /// The whole answer for each input, in order.
    pub fn answers(&self, inputs: &[Input]) -> Result<Vec<Answer>> {
        let stored = self.cached("whole", usize::MAX, &inputs.iter().collect::<Vec<_>>())?;
        let whole = |stored| match stored {
            Stored::Text(text) => Ok(Ok(text)),
            Stored::Skipped(reason) => Ok(Err(reason)),
            Stored::Digest(_) => anyhow::bail!("the cache of {} is damaged", self.script),
        };
        stored.into_iter().map(whole).collect()
    }

    /// Asks about one input, past the cache.
    pub fn ask(&self, input: &Input) -> Result<Answer> {
        self.call(&mut self.start()?, input)
    }

    pub(crate) fn summaries(&self, inputs: &[&Input]) -> Result<Vec<Stored>> {
        self.cached("summary", LONGEST_SUMMARY, inputs)
    }

    fn cached(&self, form: &str, longest: usize, inputs: &[&Input]) -> Result<Vec<Stored>> {
        let Self { python, script, function, code } = self;
        let cache =
            Cache::named(&format!("{}/{script}.{function}-{form}-{code:032x}", python.release));
        let mut known = cache.load();
        let keys: Vec<u128> = inputs.iter().map(|input| digest(&input.bytes)).collect();
        let mut missing: HashMap<u128, &Input> =
            keys.iter().copied().zip(inputs.iter().copied()).collect();
        missing.retain(|key, _| !known.contains_key(key));

        let queue = Mutex::new(missing.into_iter());
        let next = || queue.lock().ok()?.next();
        for fresh in rayon::broadcast(|_| self.work_through(next, longest, &cache)) {
            known.extend(fresh?);
        }
        Ok(keys.iter().map(|key| known[key].clone()).collect())
    }

    /// Has one process answer inputs until there are none left.
    fn work_through<'i>(
        &self,
        next: impl Fn() -> Option<(u128, &'i Input)>,
        longest: usize,
        cache: &Cache,
    ) -> Result<Entries> {
        let mut saved = Entries::new();
        let mut pending = next();
        if pending.is_none() {
            return Ok(saved);
        }
        let mut worker = self.start()?;
        let (mut batch, mut started) = (Entries::new(), Instant::now());
        while let Some((key, input)) = pending {
            let stored = match self.call(&mut worker, input)? {
                Ok(text) if text.len() > longest => Stored::Digest(digest(text.as_bytes())),
                Ok(text) => Stored::Text(text),
                Err(reason) => Stored::Skipped(reason),
            };
            batch.insert(key, stored);
            pending = next();
            if pending.is_none() || started.elapsed() > SAVE_INTERVAL {
                cache.add(&batch)?;
                saved.extend(batch.drain());
                started = Instant::now();
            }
        }
        Ok(saved)
    }

    fn start(&self) -> Result<Worker> {
        Worker::start(&self.python, &folder(), &self.script, &self.function)
    }

    fn call(&self, worker: &mut Worker, input: &Input) -> Result<Answer> {
        let failure = || format!("{}.{} failed on {}", self.script, self.function, input.name);
        worker.call(&input.bytes).with_context(failure)
    }
}

fn folder() -> PathBuf {
    xtask_harness::workspace_root().join("xtask/conformance/reference")
}

fn path_of(script: &str) -> PathBuf {
    folder().join(format!("{script}.py"))
}

fn read_with_imports(script: &str, scripts: &mut BTreeMap<String, String>) -> Result<()> {
    let path = path_of(script);
    let text =
        fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
    scripts.insert(script.into(), text.clone());
    for line in text.lines() {
        let mut words = line.split_whitespace();
        if let (Some("import" | "from"), Some(module)) = (words.next(), words.next())
            && !scripts.contains_key(module)
            && path_of(module).exists()
        {
            read_with_imports(module, scripts)?;
        }
    }
    Ok(())
}
