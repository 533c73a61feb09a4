//! Generates a Rust syntax tree from an ASDL grammar: arena-allocated node types, visitors, a
//! transformer, builders, reflection and serde.
//!
//! ```
//! use asdl_codegen::Generator;
//!
//! let output = Generator::new()
//!     .source("calc.asdl", "module Calc { expr = Number(int n) | Sum(expr* terms, site at) }")
//!     .primitive("site", "u32")
//!     .generate()?;
//!
//! # let folder = tempfile::tempdir()?;
//! // In a `build.rs`, the folder is `OUT_DIR`.
//! output.as_module(&folder)?.apply()?;
//! assert!(folder.path().join("mod.rs").exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod emit;
mod error;
mod model;
mod output;
mod problem;
mod syntax;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

pub use error::Error;
pub use output::{Output, Update};

use model::{Grammar, Primitive, Shape};

/// The largest grammar file, in bytes.
pub const MAX_GRAMMAR_SIZE: usize = 256 << 10;

/// The files of a grammar, and the settings for its code.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Generator {
    inputs: Vec<Input>,
    primitives: Vec<(String, String)>,
    defaults: Vec<(String, String)>,
    root: Option<String>,
}

#[derive(Clone, Debug)]
enum Input {
    File(PathBuf),
    Text { name: String, text: String },
}

/// A file of the grammar, with its line ends made uniform.
struct Source {
    name: String,
    text: String,
}

impl Generator {
    /// Starts with no grammar.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file. The modules of all the files may refer to each other.
    pub fn file(mut self, path: impl Into<PathBuf>) -> Self {
        self.inputs.push(Input::File(path.into()));
        self
    }

    /// Adds text, which errors call `name`.
    pub fn source(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.inputs.push(Input::Text { name: name.into(), text: text.into() });
        self
    }

    /// Maps one of the grammar's own primitives, or a builtin, to a Rust type.
    ///
    /// Numbers and `bool` are held as they are, and `String` and `Vec<u8>` as slices of the arena.
    /// Any other type is wrapped in `Foreign`. It needs `Clone`, `Debug` and `PartialEq`, and for
    /// the `serde` feature `Serialize` and `Deserialize`.
    pub fn primitive(mut self, name: impl Into<String>, rust_type: impl Into<String>) -> Self {
        self.primitives.push((name.into(), rust_type.into()));
        self
    }

    /// Lets builders and JSON leave out fields of the type `name`, which then hold `constructor`.
    /// The type's constructors must have no fields.
    pub fn default_constructor(
        mut self,
        name: impl Into<String>,
        constructor: impl Into<String>,
    ) -> Self {
        self.defaults.push((name.into(), constructor.into()));
        self
    }

    /// Chooses the type of a whole tree. Otherwise it is the first type of the last module.
    pub fn root(mut self, name: impl Into<String>) -> Self {
        self.root = Some(name.into());
        self
    }

    /// Reads and checks the grammar, and generates its code in memory.
    ///
    /// # Errors
    ///
    /// If a file cannot be read, a setting is wrong, or the grammar has mistakes. All the mistakes
    /// are reported together.
    pub fn generate(&self) -> Result<Output, Error> {
        let sources = self.inputs.iter().map(Input::load).collect::<Result<Vec<_>, _>>()?;
        let mut problems = Vec::new();
        let files = sources.iter().enumerate();
        let modules: Vec<_> = files
            .flat_map(|(index, source)| syntax::parse(index, &source.text, &mut problems))
            .collect();
        let mut grammar = check::lower(&modules, &self.mapped_primitives()?, &mut problems);
        if !problems.is_empty() {
            return Err(Error::Grammar(problem::render(problems, &sources)));
        }
        self.apply_settings(&mut grammar).map_err(Error::Setting)?;
        let files = emit::module(&grammar)
            .map_err(|error| Error::Setting(format!("the generated code is not Rust: {error}")))?;
        Ok(Output { grammar_name: grammar.name, files })
    }

    fn mapped_primitives(&self) -> Result<BTreeMap<String, Primitive>, Error> {
        let mapped = self.primitives.iter().map(|(name, rust)| match Primitive::from_rust(rust) {
            Ok(primitive) => Ok((name.clone(), primitive)),
            Err(reason) => {
                Err(Error::Setting(format!("cannot map {name:?} to {rust:?}: {reason}")))
            }
        });
        mapped.collect()
    }

    fn apply_settings(&self, grammar: &mut Grammar) -> Result<(), String> {
        let find = |grammar: &Grammar, name: &str| {
            let index =
                grammar.types.iter().position(|ty| ty.name == name && ty.primitive().is_none());
            index.ok_or_else(|| format!("the grammar has no sum or product named {name:?}"))
        };
        if let Some(root) = &self.root {
            grammar.root = Some(find(grammar, root)?);
        }
        for (name, constructor) in &self.defaults {
            let index = find(grammar, name)?;
            let ty = &mut grammar.types[index];
            ty.default = ty.kinds.iter().position(|kind| kind.name == *constructor);
            if ty.default.is_none() || !matches!(ty.shape, Shape::Simple) {
                return Err(format!(
                    "{constructor:?} cannot be the default of {name:?}: it must be one of its constructors, and none of those may have fields"
                ));
            }
        }
        Ok(())
    }
}

impl Input {
    fn load(&self) -> Result<Source, Error> {
        let (name, bytes) = match self {
            Self::Text { name, text } => (name.clone(), text.clone().into_bytes()),
            Self::File(path) => {
                let mut bytes = Vec::new();
                let read =
                    |file: File| file.take(MAX_GRAMMAR_SIZE as u64 + 1).read_to_end(&mut bytes);
                File::open(path).and_then(read).map_err(Error::io(path))?;
                (path.display().to_string(), bytes)
            }
        };
        let name = name.replace(char::is_control, "\u{fffd}");
        let refuse = |reason: String| Err(Error::Grammar(format!("error: {name}: {reason}")));
        if bytes.len() > MAX_GRAMMAR_SIZE {
            return refuse(format!("a grammar file may have at most {MAX_GRAMMAR_SIZE} bytes"));
        }
        if bytes.contains(&0) {
            return refuse(
                "the file holds NUL bytes, as UTF-16 text does: save it as UTF-8".into(),
            );
        }
        match str::from_utf8(&bytes) {
            Ok(text) => Ok(Source {
                name,
                text: text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"),
            }),
            Err(error) => {
                let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
                refuse(format!("line {line} is not UTF-8: save the file as UTF-8"))
            }
        }
    }
}
