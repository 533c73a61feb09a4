//! `pyast compile` and `pyast dis`.

mod common;

use std::fs;
use std::path::{Path, PathBuf};

use common::{fails, prints, pyast};
use tempfile::TempDir;

struct Project(TempDir);

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        for (name, source) in files {
            fs::create_dir_all(project.path(name).parent().unwrap()).unwrap();
            fs::write(project.path(name), source).unwrap();
        }
        project
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, arguments: &str) -> assert_cmd::Command {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_pyast"));
        command
            .env_remove("SOURCE_DATE_EPOCH")
            .env_remove("PYTHONPYCACHEPREFIX")
            .env_remove("PYTHONOPTIMIZE");
        command.current_dir(self.0.path()).arg("compile").args(arguments.split(' '));
        command
    }

    fn compile(&self, arguments: &str) -> assert_cmd::assert::Assert {
        self.command(arguments).assert()
    }

    /// Every file that is not a source, so that a stray temporary file shows.
    fn outputs(&self) -> Vec<String> {
        let entries =
            walkdir::WalkDir::new(self.0.path()).sort_by_file_name().into_iter().flatten();
        let files =
            entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path());
        let names = files.map(|path| {
            path.strip_prefix(self.0.path()).unwrap().to_string_lossy().replace('\\', "/")
        });
        names.filter(|name| !name.ends_with(".py")).collect()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }
}

const A_PYC: &str = "p/__pycache__/a.cpython-314.pyc";

#[test]
#[cfg(unix)]
fn compiles_a_folder_and_then_skips_what_is_up_to_date() {
    let project = Project::new(&[("p/a.py", "a = 1"), ("p/q/b.c.py", "")]);
    let listing =
        "Listing 'p'...\nCompiling 'p/a.py'...\nListing 'p/q'...\nCompiling 'p/q/b.c.py'...\n";
    project.compile("p").success().stdout(listing);
    assert_eq!(project.outputs(), [A_PYC, "p/q/__pycache__/b.c.cpython-314.pyc"]);
    let first = project.read(A_PYC);
    project.compile("p").success().stdout("Listing 'p'...\nListing 'p/q'...\n");
    project.compile("-f -j 1 p").success().stdout(listing);
    assert_eq!(project.read(A_PYC), first);
    fs::write(project.path("p/a.py"), "a = 10").unwrap();
    project.compile("p/a.py").success().stdout("Compiling 'p/a.py'...\n");
}

#[test]
fn flags_choose_the_files_and_name_the_outputs() {
    let outputs = |arguments| {
        let project = Project::new(&[("p/a.py", ""), ("p/q/b.py", ""), ("p/q/r/c.py", "")]);
        project
            .command(arguments)
            .write_stdin("\u{feff}p/q/b.py\r\n")
            .assert()
            .success()
            .stdout("");
        project.outputs()
    };
    assert_eq!(outputs("-qbl p"), ["p/a.pyc"]);
    assert_eq!(outputs("-qbl -r 1 p"), ["p/a.pyc", "p/q/b.pyc"]);
    assert_eq!(outputs(r"-qb -x [ab]\.py p"), ["p/q/r/c.pyc"]);
    assert_eq!(outputs("-qb -i -"), ["p/q/b.pyc"]);
    let optimized = "p/__pycache__/a.cpython-314.opt-2.pyc";
    assert_eq!(outputs("-q -o 2 -o -1 --hardlink-dupes p/a.py"), [optimized, A_PYC]);
}

#[test]
#[cfg(unix)]
fn flags_name_the_source_in_tracebacks() {
    for (arguments, name) in [
        ("p", "p/a.py"),
        ("-d /x p", "/x/a.py"),
        ("-d x p/a.py", "x/a.py"),
        ("-s p -p /y p", "/y/a.py"),
        ("-d  p", "a.py"),
    ] {
        let project = Project::new(&[("p/a.py", "")]);
        project.compile(arguments).success();
        let stored = [&[name.len() as u8], name.as_bytes()].concat();
        assert!(
            project.read(A_PYC).windows(stored.len()).any(|window| window == stored),
            "{arguments}"
        );
    }
}

#[test]
fn misuse_is_told_and_the_default_level_is_pythons() {
    let project = Project::new(&[("p/a.py", "")]);
    project.compile("-o 3 p").code(2);
    project.compile("- p").code(2);
    let ran = project.command("-q -s other p").env("PYTHONOPTIMIZE", "1").assert().success();
    assert!(String::from_utf8_lossy(&ran.get_output().stderr).contains("-s is ignored"));
    assert_eq!(project.outputs(), ["p/__pycache__/a.cpython-314.opt-1.pyc"]);
}

#[test]
fn the_invalidation_mode_follows_the_flag_and_then_source_date_epoch() {
    let project = Project::new(&[("p/a.py", "")]);
    for (epoch, arguments, flags) in [
        ("", "p", 0),
        ("0", "p", 3),
        ("0", "--invalidation-mode unchecked-hash p", 1),
        ("0", "--invalidation-mode timestamp p", 0),
    ] {
        project.command(arguments).env("SOURCE_DATE_EPOCH", epoch).assert().success();
        assert_eq!(project.read(A_PYC)[4], flags, "{arguments}");
    }
}

#[test]
fn a_file_that_fails_keeps_its_old_pyc_and_stops_no_other() {
    let project = Project::new(&[("p/a.py", ""), ("p/b.py", "")]);
    project.compile("p/a.py").success();
    let old = project.read(A_PYC);
    fs::write(project.path("p/a.py"), "return").unwrap();
    project.compile("-qq p").code(1).stdout("").stderr("");
    assert_eq!((project.read(A_PYC), project.outputs().len()), (old, 2));
}

#[test]
fn a_failure_to_write_names_its_path_and_leaves_nothing_behind() {
    let project = Project::new(&[("p/a.py", ""), (&format!("{A_PYC}/in the way.py"), "")]);
    let ran = project.compile("p/a.py").code(2);
    assert!(String::from_utf8_lossy(&ran.get_output().stderr).contains("a.cpython-314.pyc"));
    assert_eq!(project.outputs(), [""; 0]);
}

#[test]
#[cfg(target_os = "linux")]
fn odd_names_loops_and_private_sources() {
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = Project::new(&[("p/a.py", "")]);
    fs::set_permissions(project.path("p/a.py"), fs::Permissions::from_mode(0o400)).unwrap();
    fs::write(project.path(std::ffi::OsStr::from_bytes(b"p/\xff\x1b.py")), "").unwrap();
    symlink(project.path("p"), project.path("p/loop")).unwrap();
    symlink("nowhere", project.path("p/.#a.py")).unwrap();
    project
        .compile("p")
        .success()
        .stdout("Listing 'p'...\nCompiling 'p/a.py'...\nCompiling 'p/\\udcff\\x1b.py'...\n");
    assert_eq!(fs::metadata(project.path(A_PYC)).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn dis_lists_before_and_after_the_passes() {
    let expected = "  0           RESUME                   0

  1           LOAD_SMALL_INT           3
              RETURN_VALUE
";
    prints(&["dis", "-m", "eval"], "1 + 2", expected);
    assert!(
        pyast(&["dis", "--unoptimized"], "1 + 2").stdout.contains("BINARY_OP                0 (+)")
    );
    assert!(pyast(&["dis", "--format", "dot"], "1 + 2").stdout.starts_with("digraph {"));
    fails(&["dis", "--feature-version", "3.15"], "lazy import a", 1, "3.15 syntax");
}
