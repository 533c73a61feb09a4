//! Running the `pyast` binary.

/// How a run ended.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

/// Runs `pyast` with `stdin` as its standard input.
pub(crate) fn pyast(arguments: &[&str], stdin: impl AsRef<[u8]>) -> Ran {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_pyast"));
    let output = command
        .args(arguments)
        .env_remove("CLICOLOR_FORCE")
        .write_stdin(stdin.as_ref())
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        status: output.status.code().unwrap(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

/// Asserts that a run succeeds, and prints `expected` and nothing else.
#[track_caller]
pub(crate) fn prints(arguments: &[&str], stdin: impl AsRef<[u8]>, expected: &str) {
    let ran = pyast(arguments, stdin);
    assert_eq!((ran.status, &*ran.stdout, &*ran.stderr), (0, expected, ""));
}

/// Asserts that a run ends with `status`, and says `expected` on standard error.
#[track_caller]
pub(crate) fn fails(arguments: &[&str], stdin: impl AsRef<[u8]>, status: i32, expected: &str) {
    let ran = pyast(arguments, stdin);
    assert!(
        ran.status == status && ran.stdout.is_empty() && ran.stderr.contains(expected),
        "{ran:#?}"
    );
}
