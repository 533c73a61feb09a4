//! `cargo xtask regen-ast`.

use std::io::{self, Write};
use std::process::ExitCode;

use asdl_codegen::{Error, Generator, Update};

use crate::workspace_root;

const GRAMMAR: &str = "asdl/Python.asdl";
const OUTPUT: &str = "ast/src/generated";

fn plan() -> Result<Update, Error> {
    Generator::new()
        .file(workspace_root().join(GRAMMAR))
        // A setting, since CPython's own grammar file must work here too and does not say so.
        .default_constructor("expr_context", "Load")
        .generate()?
        .as_module(workspace_root().join(OUTPUT))
}

pub(crate) fn run(check_only: bool) -> ExitCode {
    let update = match plan()
        .and_then(|update| if check_only { Ok(update) } else { update.apply().map(|()| update) })
    {
        Ok(update) => update,
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::from(error.exit_status());
        }
    };
    // The work is done, whether or not anything reads of it.
    let say = |line: String| drop(writeln!(io::stdout(), "{line}"));
    for change in update.grammar_changes() {
        say(change.to_string());
    }
    for path in update.stale_files() {
        let path = path.strip_prefix(workspace_root()).unwrap_or(path);
        say(format!("{} {}", if check_only { "stale" } else { "updated" }, path.display()));
    }
    if update.stale_files().next().is_none() {
        say(format!("{OUTPUT} is up to date"));
    } else if check_only {
        eprintln!("error: {OUTPUT} is stale: run `cargo xtask regen-ast`");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

#[cfg(test)]
mod tests {
    #[test]
    fn generated_code_is_fresh() {
        let update = super::plan().unwrap();
        let stale: Vec<_> = update.stale_files().collect();
        assert!(stale.is_empty(), "run `cargo xtask regen-ast` to update {stale:#?}");
    }
}
