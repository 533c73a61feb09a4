//! A CPython process that calls one function of a script on each request.

use std::io::{self, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};

use anyhow::{Context, Result};

use crate::Python;

const SERVE: &str = include_str!("../serve.py");

/// Calls a Python function from `bytes` to `str`, in a process that ends when this is dropped.
#[derive(Debug)]
pub struct Worker {
    process: Child,
    replies: BufReader<ChildStdout>,
}

impl Worker {
    /// Starts `python` on `function` of the module `module`, which is in `folder`.
    pub fn start(python: &Python, folder: &Path, module: &str, function: &str) -> Result<Self> {
        let mut process = (python.command().args(["-B", "-P", "-W", "ignore", "-c", SERVE]))
            .arg(folder)
            .args([module, function])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot start CPython {}", python.release))?;
        let replies = BufReader::new(process.stdout.take().context("no pipe from CPython")?);
        Ok(Self { process, replies })
    }

    /// Returns what the function returns, or `Err` with the message of a `Skip` that it raises.
    ///
    /// Any other exception ends the process, with its traceback on standard error.
    pub fn call(&mut self, argument: &[u8]) -> Result<Result<String, String>> {
        self.exchange(argument).context("CPython stopped")
    }

    fn exchange(&mut self, argument: &[u8]) -> io::Result<Result<String, String>> {
        let requests = self.process.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        requests.write_all(&[&(argument.len() as u64).to_le_bytes(), argument].concat())?;
        let mut header = [0; 9];
        self.replies.read_exact(&mut header)?;
        let [skipped, length @ ..] = header;
        let mut reply = vec![0; u64::from_le_bytes(length) as usize];
        self.replies.read_exact(&mut reply)?;
        let text = String::from_utf8(reply).map_err(io::Error::other)?;
        Ok(if skipped == 0 { Ok(text) } else { Err(text) })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // `wait` first closes the process's input, which ends its loop.
        let _ = self.process.wait();
    }
}
