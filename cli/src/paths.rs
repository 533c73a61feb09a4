//! `PATH…` arguments: finding the files, and working on them in parallel.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use walkdir::{DirEntry, WalkDir};

use crate::failure::{Failure, Result, Status};
use crate::input::STDIN;

/// A run shows its progress once it has taken this long.
const PATIENCE: Duration = Duration::from_millis(500);

/// What to look for in folders. A file that is named outright is always taken.
#[derive(Clone, Copy)]
pub(crate) struct Search {
    pub(crate) extensions: &'static [&'static str],
    /// How many levels of subfolders to enter.
    pub(crate) depth: usize,
    /// Whether each folder that is searched is in the list too, before its files.
    pub(crate) lists_folders: bool,
}

impl Search {
    pub(crate) const SOURCE: Self =
        Self { extensions: &["py", "pyi", "pyw"], depth: usize::MAX, lists_folders: false };
    pub(crate) const JSON: Self = Self { extensions: &["json"], ..Self::SOURCE };

    /// The files of each path in turn, each once, and those of a folder by name.
    ///
    /// Links to folders are followed only where they are named outright, so a loop does no harm. A
    /// folder that cannot be read is a failure in the list.
    pub(crate) fn files(self, paths: &[PathBuf]) -> Vec<Result<PathBuf>> {
        let mut files = Vec::new();
        for path in paths {
            if path == STDIN || !path.is_dir() {
                files.push(Ok(path.clone()));
                continue;
            }
            let walk =
                WalkDir::new(path).max_depth(self.depth.saturating_add(1)).sort_by_file_name();
            let walk = walk
                .into_iter()
                .filter_entry(|entry| entry.depth() == 0 || entry.file_name() != "__pycache__");
            files.extend(walk.filter_map(|entry| match entry {
                Ok(entry) => self.takes(&entry).then(|| Ok(entry.into_path())),
                Err(error) => {
                    let folder = error.path().unwrap_or(path).to_owned();
                    Some(Err(Failure::io("read", &folder, &error.into_io_error()?)))
                }
            }));
        }
        let mut seen = HashSet::new();
        files.retain(|file| file.as_ref().map_or(true, |path| seen.insert(path.clone())));
        files
    }

    /// A pipe or a device could block for ever. A broken link is taken, so that it is reported.
    fn takes(self, entry: &DirEntry) -> bool {
        if entry.file_type().is_dir() {
            return self.lists_folders && entry.depth() <= self.depth;
        }
        let extension = entry.path().extension().unwrap_or_default();
        self.extensions.iter().any(|&wanted| extension == wanted)
            && (entry.file_type().is_file()
                || fs::metadata(entry.path()).map_or(true, |target| target.is_file()))
    }
}

/// Runs `work` on each file on `jobs` threads, or one for each core, and `report` on the results in
/// the files' order. `report` returns the file's status.
///
/// A failure of `work` is reported and the run goes on, while a failure of `report` ends it. The
/// result has the worst status of all.
pub(crate) fn for_each_file<T: Send>(
    files: Vec<Result<PathBuf>>,
    jobs: Option<NonZero<usize>>,
    work: impl Fn(&Path) -> Result<T> + Sync,
    mut report: impl FnMut(&Path, T) -> Result<Status> + Send,
) -> Result {
    let mut worst = Status::Success;
    let mut paths = Vec::new();
    for file in files {
        match file {
            Ok(path) => paths.push(path),
            Err(failure) => worst = worst.max(failure.report()),
        }
    }
    let mut progress = Progress::new(paths.len());
    let jobs = jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZero::get);
    let ended = in_order(&paths, jobs, work, |path, result| {
        let status = progress.step(|| match result {
            Ok(result) => report(path, result),
            Err(failure) => Ok(failure.report()),
        });
        status.map(|status| worst = worst.max(status))
    });
    match ended {
        Ok(()) if worst == Status::Success => Ok(()),
        Ok(()) => Err(Failure::quiet(worst)),
        Err(failure) => Err(Failure { status: failure.status.max(worst), ..failure }),
    }
}

/// Whichever thread finishes the file that is due reports it, so that none sleeps and is woken.
fn in_order<T: Send>(
    paths: &[PathBuf],
    jobs: usize,
    work: impl Fn(&Path) -> T + Sync,
    consume: impl FnMut(&Path, T) -> Result + Send,
) -> Result {
    let next = AtomicUsize::new(0);
    // The lock also holds the workers back when the reader of the output is slow.
    let queue = Mutex::new(Queue { consume, early: BTreeMap::new(), due: 0, outcome: Ok(()) });
    let run = || {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(path) = paths.get(index) else { return };
            let result = work(path);
            if !queue.lock().is_ok_and(|mut queue| queue.add(paths, index, result)) {
                return;
            }
        }
    };
    thread::scope(|scope| {
        (1..jobs.min(paths.len())).for_each(|_| drop(scope.spawn(run)));
        run();
    });
    queue.into_inner().unwrap_or_else(PoisonError::into_inner).outcome
}

/// The results that wait for those of earlier files.
struct Queue<T, F> {
    consume: F,
    early: BTreeMap<usize, T>,
    due: usize,
    outcome: Result,
}

impl<T, F: FnMut(&Path, T) -> Result> Queue<T, F> {
    /// Takes a result, consumes those that are due, and tells whether the run goes on.
    fn add(&mut self, paths: &[PathBuf], index: usize, result: T) -> bool {
        self.early.insert(index, result);
        while self.outcome.is_ok()
            && let Some(result) = self.early.remove(&self.due)
        {
            self.outcome = (self.consume)(&paths[self.due], result);
            self.due += 1;
        }
        self.outcome.is_ok()
    }
}

/// A bar on standard error, if that is a terminal and the run is long.
struct Progress {
    started: Instant,
    done: u64,
    total: u64,
    bar: Option<ProgressBar>,
}

impl Progress {
    fn new(total: usize) -> Self {
        Self { started: Instant::now(), done: 0, total: total as u64, bar: None }
    }

    /// Counts a file, and keeps the bar out of the way of what `print` prints.
    fn step<R>(&mut self, print: impl FnOnce() -> R) -> R {
        self.done += 1;
        if self.started.elapsed() < PATIENCE {
            return print();
        }
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} files");
            ProgressBar::new(self.total)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        });
        bar.set_position(self.done);
        bar.suspend(print)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(root: &Path, search: Search, paths: &[&str]) -> Vec<String> {
        let paths: Vec<_> = paths.iter().map(|path| root.join(path)).collect();
        let name =
            |file: Result<PathBuf>| file.unwrap().strip_prefix(root).unwrap().display().to_string();
        search.files(&paths).into_iter().map(name).collect()
    }

    #[test]
    #[cfg(unix)]
    fn finds_each_file_once_in_a_stable_order_despite_loops_and_odd_names() {
        use std::os::unix::{ffi::OsStrExt, fs::symlink};

        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        fs::create_dir_all(root.join("b/folder.py")).unwrap();
        for name in [&b"c.py"[..], b"a.py", b"b/z.pyi", b"b/\xff.py", b"script"] {
            fs::write(root.join(std::ffi::OsStr::from_bytes(name)), "").unwrap();
        }
        symlink(root, root.join("b/loop")).unwrap();
        symlink("broken.py", root.join("broken.py")).unwrap();
        let all = ["script", "c.py", "a.py", "b/z.pyi", "b/\u{fffd}.py", "broken.py"];
        assert_eq!(names(root, Search::SOURCE, &["script", "c.py", ""]), all);
        assert_eq!(
            names(root, Search { depth: 0, ..Search::SOURCE }, &[""]),
            ["a.py", "broken.py", "c.py"]
        );
    }

    #[test]
    fn reports_in_order_and_returns_the_worst_status() {
        let files = || (0..200).map(|number| Ok(PathBuf::from(number.to_string()))).collect();
        let work = |path: &Path| match path.to_str().unwrap().parse::<u32>().unwrap() {
            7 => Err(Failure::quiet(Status::Trouble)),
            number => Ok(number),
        };
        let mut seen = Vec::new();
        let ended = for_each_file(files(), NonZero::new(4), work, |_, number| {
            seen.push(number);
            Ok(Status::Invalid)
        });
        assert_eq!(ended.unwrap_err().status, Status::Trouble);
        assert_eq!(seen, (0..200).filter(|&number| number != 7).collect::<Vec<_>>());

        let closed = for_each_file(files(), NonZero::new(4), work, |_, _| {
            Err(Failure::quiet(Status::Success))
        });
        assert_eq!(closed.unwrap_err().status, Status::Success);
    }
}
