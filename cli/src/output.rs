//! Writing to standard output and standard error.

use std::io::{self, BufWriter, Write};

use pyast::{DumpOptions, Mod, Version};

use crate::failure::{Failure, Result, Status};

const BUFFER: usize = 64 << 10;

/// Writes to standard output. If its reader has gone, the command ends quietly.
pub(crate) fn write(content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result {
    buffered(|out| content(out))
}

fn buffered(content: impl FnOnce(&mut BufWriter<io::StdoutLock<'_>>) -> io::Result<()>) -> Result {
    let mut out = BufWriter::with_capacity(BUFFER, io::stdout().lock());
    content(&mut out).and_then(|()| out.flush()).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::quiet(Status::Success),
        _ => Failure::trouble(&format!("cannot write to standard output: {error}")),
    })
}

/// Writes rendered text to standard output, in colour only on a terminal.
pub(crate) fn rendered(text: &str) -> Result {
    match anstream::AutoStream::choice(&io::stdout()) {
        anstream::ColorChoice::Never => {
            write(|out| write!(out, "{}", anstream::adapter::strip_str(text)))
        }
        _ => write(|out| out.write_all(text.as_bytes())),
    }
}

/// Writes rendered text to standard error, in colour only on a terminal.
pub(crate) fn to_stderr(text: &str) {
    // Opening the stream asks the system whether it is a terminal.
    if !text.is_empty() {
        // There is nowhere left to report a failure of this.
        let _ = anstream::stderr().write_all(text.as_bytes());
    }
}

/// `2 files`, or `1 file`.
pub(crate) fn counted((count, noun): (usize, &str)) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(crate) fn source(tree: &Mod<'_>, version: Version) -> Result {
    write(|out| writeln!(out, "{}", pyast::unparse_for(tree, version)))
}

/// The defaults of `python -m ast`.
pub(crate) fn dump_options(version: Version) -> DumpOptions<'static> {
    DumpOptions { indent: Some("   "), version: tree_version(version), ..DumpOptions::default() }
}

pub(crate) fn dump(tree: &Mod<'_>, options: &DumpOptions<'_>) -> Result {
    write(|out| pyast::dump_to(&mut *out, tree, options).and_then(|()| writeln!(out)))
}

pub(crate) fn json(tree: &Mod<'_>, version: Version) -> Result {
    let version = Some(tree_version(version));
    buffered(|out| pyast::json::to_writer(&mut *out, tree, version).and_then(|()| writeln!(out)))
}

/// As in CPython, an older feature version limits the syntax but leaves the nodes' fields alone.
fn tree_version(feature_version: Version) -> Version {
    feature_version.max(Version::DEFAULT)
}
