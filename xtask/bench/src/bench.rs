//! What a benchmark works with: the sources, and the timing of both sides.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use cpu_time::ProcessTime;
use pyast::Version;
use serde_json::json;
use xtask_harness::{PYTHON_3_14, Python, Worker, python_files, workspace_root};

use crate::shapes::Shape;
use crate::{Allocator, Options};

/// A benchmark run on one allocator.
#[derive(Debug)]
pub struct Bench<'o> {
    options: &'o Options,
    allocator: Allocator,
    sources: Vec<String>,
}

impl<'o> Bench<'o> {
    pub(crate) fn new(options: &'o Options, allocator: Allocator) -> Result<Self> {
        let files: Vec<Vec<u8>> = match options.shape {
            Some(shape) => vec![shape.source(Shape::ITEMS).into_bytes()],
            None => corpus(&options.corpus)?,
        };
        let found = files.len();
        let sources: Vec<String> = files.iter().filter_map(|file| valid_source(file)).collect();
        ensure!(!sources.is_empty(), "the corpus holds no valid Python file");
        eprintln!(
            "{} allocator, best of {}, {} files of {:.1} MB ({} more do not parse)",
            allocator.name(),
            options.passes,
            sources.len(),
            sources.iter().map(String::len).sum::<usize>() as f64 / 1e6,
            found - sources.len(),
        );
        Ok(Self { options, allocator, sources })
    }

    /// The text of each file of the corpus that parses.
    pub fn sources(&self) -> &[String] {
        &self.sources
    }

    /// Times a pass of `ours` beside a pass of `theirs`, and prints the result.
    ///
    /// What a pass returns is kept from the optimizer, and dropped within its time.
    pub fn beside<A, B>(
        &self,
        name: &str,
        peer: &str,
        ours: impl FnMut() -> A,
        mut theirs: impl FnMut() -> B,
    ) -> Result<()> {
        self.alternate(name, peer, ours, || Ok(self.time(&mut theirs)))
    }

    /// Times a pass of `ours` beside CPython's pass over [`Bench::sources`], and prints the result.
    ///
    /// `function` is `SCRIPT.FUNCTION` of `peers/SCRIPT.py`, and is called on each source. If the
    /// script has a function `prepare`, each source goes through that first, outside the timing.
    pub fn beside_python<A>(
        &self,
        name: &str,
        peer: &str,
        version: Version,
        function: &str,
        ours: impl FnMut() -> A,
    ) -> Result<()> {
        self.beside_python_on(&self.sources, name, peer, version, function, ours)
    }

    /// As [`Bench::beside_python`], on other sources.
    pub fn beside_python_on<A>(
        &self,
        sources: &[impl AsRef<str>],
        name: &str,
        peer: &str,
        version: Version,
        function: &str,
        ours: impl FnMut() -> A,
    ) -> Result<()> {
        let python = Python::find(version)?;
        let folder = workspace_root().join("xtask/bench/peers");
        let mut worker = Worker::start(&python, &folder, "timer", "handle")?;
        let mut call = |request: &str| worker.call(request.as_bytes())?.map_err(|why| anyhow!(why));
        call(&format!("load {function}"))?;
        let mut refused = 0;
        for source in sources {
            refused += usize::from(call(&format!("add {}", source.as_ref()))? == "refused");
        }
        ensure!(refused < sources.len(), "CPython {version} refuses every file");
        if refused > 0 {
            eprintln!("CPython {version} refuses {refused} files, which count in our time alone");
        }
        let request = if self.options.cpu_time { "time process_time" } else { "time perf_counter" };
        let peer = format!("CPython {} {peer}", python.release);
        self.alternate(name, &peer, ours, || Ok(Duration::from_secs_f64(call(request)?.parse()?)))
    }

    /// Times other processes, by elapsed time and at most `passes` times, and prints the result.
    ///
    /// `prepare` runs before each, outside its time.
    pub fn beside_commands<A, B>(
        &self,
        name: &str,
        peer: &str,
        passes: u32,
        mut prepare: impl FnMut() -> Result<()>,
        mut ours: impl FnMut() -> Result<A>,
        mut theirs: impl FnMut() -> Result<B>,
    ) -> Result<()> {
        fn elapsed<T>(command: impl FnOnce() -> Result<T>) -> Result<Duration> {
            let started = Instant::now();
            command().map(|_| started.elapsed())
        }
        if !self.runs_commands() {
            return Ok(());
        }
        let (mut our_best, mut their_best) = (Duration::MAX, Duration::MAX);
        for _ in 0..passes.min(self.options.passes) {
            prepare()?;
            our_best = our_best.min(elapsed(&mut ours)?);
            prepare()?;
            their_best = their_best.min(elapsed(&mut theirs)?);
        }
        self.report(name, peer, our_best, their_best);
        Ok(())
    }

    /// Other processes do not depend on this program's allocator, so they run only with the first.
    pub fn runs_commands(&self) -> bool {
        self.allocator == Allocator::Mimalloc
    }

    /// Prints a figure that is not a time beside a peer, on standard error under `--json`.
    pub fn note(&self, name: &str, text: &str) {
        match self.options.json {
            true => eprintln!("{name:<16}{text}"),
            false => println!("{name:<16}{text}"),
        }
    }

    /// The best time of a pass that has no peer.
    pub fn best_time<A>(&self, mut pass: impl FnMut() -> A) -> Duration {
        (0..self.options.passes).map(|_| self.time(&mut pass)).min().unwrap_or_default()
    }

    fn alternate<A>(
        &self,
        name: &str,
        peer: &str,
        mut ours: impl FnMut() -> A,
        mut time_theirs: impl FnMut() -> Result<Duration>,
    ) -> Result<()> {
        let (mut our_best, mut their_best) = (Duration::MAX, Duration::MAX);
        for _ in 0..self.options.passes {
            our_best = our_best.min(self.time(&mut ours));
            their_best = their_best.min(time_theirs()?);
        }
        self.report(name, &format!("{peer} ({})", self.allocator.name()), our_best, their_best);
        Ok(())
    }

    fn report(&self, name: &str, peer: &str, our_best: Duration, their_best: Duration) {
        let [ours_ms, peer_ms] = [our_best, their_best].map(|time| time.as_secs_f64() * 1e3);
        let ratio = their_best.div_duration_f64(our_best);
        if self.options.json {
            let (name, peer) = (json!(name), json!(peer));
            println!(
                r#"{{"name": {name}, "peer": {peer}, "ours_ms": {ours_ms:.4}, "peer_ms": {peer_ms:.4}, "ratio": {ratio:.3}}}"#
            );
        } else {
            println!("{name:<16}{ours_ms:>10.2} ms {ratio:>7.2}x {peer_ms:>10.2} ms  {peer}");
        }
    }

    fn time<A>(&self, pass: &mut impl FnMut() -> A) -> Duration {
        let (cpu, wall) = (ProcessTime::now(), Instant::now());
        drop(black_box(pass()));
        if self.options.cpu_time { cpu.elapsed() } else { wall.elapsed() }
    }
}

/// The content of each file under `roots`, or else of the standard library.
fn corpus(roots: &[PathBuf]) -> Result<Vec<Vec<u8>>> {
    if roots.is_empty() {
        return corpus(&[Python::find(PYTHON_3_14)?.standard_library]);
    }
    let mut files = Vec::new();
    for root in roots {
        files.extend(python_files(root)?.into_iter().map(|file| file.bytes));
    }
    Ok(files)
}

fn valid_source(bytes: &[u8]) -> Option<String> {
    let text = pyast_parser::decode(bytes).ok()?;
    pyast_parser::parse(&pyast::Arena::new(), &text).ok()?;
    ruff_python_parser::parse_module(&text).is_ok().then(|| text.into())
}
