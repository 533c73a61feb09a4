//! CPython imports and runs our `.pyc` files, under each preset.

use std::fs;
use std::path::Path;
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result, anyhow};
use pyast::Arena;
use pyast_compiler::pyc::{self, CACHE_TAG, Header};
use pyast_compiler::{Options, Preset, compile, marshal};
use xtask_conformance::{
    Check, Input, Outcome, PYTHON_3_14, Python, Run, cases, compare_suites, parse,
};
use xtask_harness::python_files;

inventory::submit!(Check { name: "pyc", about: "CPython imports and runs our .pyc files", run });

fn run(run: &Run) -> Result<()> {
    let cases = cases(&["run"])?;
    run.compare(
        "headers",
        &run.reference(PYTHON_3_14, "importing", "headers")?,
        &cases,
        |input| {
            let source = format!("#{}", hex(&input.bytes)).into_bytes();
            let timestamp = Header::Timestamp { modified: 1000, size: source.len() as u32 };
            let headers =
                [timestamp, Header::checked_hash(&source), Header::unchecked_hash(&source)];
            Ok(format!("{:?}", headers.map(|header| hex(&header.to_bytes()))))
        },
    )?;
    for preset in [Preset::CPython, Preset::Full] {
        let options = Options { preset, ..Options::default() };
        println!("  With the preset {preset:?}:");
        run_cases(run, &cases, &options)?;
        let cache = tempfile::tempdir()?;
        for file in python_files(&Python::find(PYTHON_3_14)?.standard_library)? {
            let path = Path::new(&file.name);
            let mirrored = cache.path().join(path.strip_prefix("/")?);
            write(&file, &mirrored.with_extension(format!("{CACHE_TAG}.pyc")), &options)?;
        }
        import_library(run, cache.path())?;
        compare_suites(run, Some(cache.path()), |path, file| {
            let mirrored = cache.path().join(path.strip_prefix("/")?);
            write(file, &mirrored.with_extension(format!("{CACHE_TAG}.pyc")), &options)
        })?;
    }
    Ok(())
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn write(file: &Input, output: &Path, options: &Options) -> Result<()> {
    let (arena, modified) =
        (Arena::new(), fs::metadata(&file.name)?.modified()?.duration_since(UNIX_EPOCH)?);
    let program = compile(&arena, &mut parse(&arena, file)?, options)?;
    let header =
        Header::Timestamp { modified: modified.as_secs() as u32, size: file.bytes.len() as u32 };
    fs::create_dir_all(output.parent().context("a .pyc has a folder")?)?;
    Ok(fs::write(output, pyc::write(header, &program, arena.str(&file.name).into())?)?)
}

fn import_library(run: &Run, cache: &Path) -> Result<()> {
    let request = Input::new("the standard library", cache.as_os_str().as_encoded_bytes());
    let answer = run
        .reference(PYTHON_3_14, "importing", "import_all")?
        .ask(&request)?
        .map_err(|reason| anyhow!(reason))?;
    let (count, compiled) = answer.split_once(' ').context("the answer has no count")?;
    run.verify(&format!("importing {count} modules compiles none afresh"), &[request], |_, _| {
        Ok(Outcome::of("[]", compiled))
    });
    Ok(())
}

fn run_cases(run: &Run, cases: &[Input], options: &Options) -> Result<()> {
    let reference = run.reference(PYTHON_3_14, "running", "behaviour")?;
    run.verify("run cases", cases, |_, case| {
        let arena = Arena::new();
        let code =
            marshal(&compile(&arena, &mut parse(&arena, case)?, options)?, "program".into())?;
        // The first line has the compiler's warnings.
        let output = |form: &[u8], program: &[u8]| -> Result<String> {
            let answer = reference.ask(&Input::new(&case.name, [form, program].concat()))?;
            Ok(answer
                .map_err(|reason| anyhow!(reason))?
                .split_once('\n')
                .unwrap_or_default()
                .1
                .into())
        };
        Ok(Outcome::of(&output(b"0s", &case.bytes)?, &output(b"0m", &code)?))
    });
    Ok(())
}
