//! A Python parser that gives exactly CPython's tree.
//!
//! ```
//! use pyast::{Arena, unparse};
//!
//! let arena = Arena::new();
//! let source = pyast_parser::decode(b"# coding: latin-1\nprint( 'caf\xe9' )")?;
//! let tree = pyast_parser::parse(&arena, &source)?;
//! assert_eq!(unparse(&tree), "print('café')");
//! # Ok::<(), pyast::Diagnostic>(())
//! ```

mod decode;
mod diagnose;
mod failure;
mod grammar;
mod lexer;
mod literal;
mod options;
mod unicode;
mod warning;

pub use decode::decode;
pub use options::{Mode, Options};
use pyast::{Arena, Diagnostic, Mod, Span, Tree, future};

use crate::failure::{Failure, Reason};

/// What [`parse_with`] finds in a valid source.
#[derive(Debug)]
pub struct Parsed<'a> {
    /// The tree.
    pub tree: Mod<'a>,
    /// The `SyntaxWarning`s of CPython's tokenizer and parser.
    pub warnings: Vec<Diagnostic>,
    /// Every comment in order, if [`Options::comments`] is set.
    pub comments: Vec<Comment<'a>>,
}

/// A comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Comment<'a> {
    /// From the `#` to the end of the line, without the line ending.
    pub text: &'a str,
    /// Its place.
    pub span: Span,
}

/// Parses a module, as `ast.parse(source)` does.
///
/// The tree borrows names and strings from `source`. For the bytes of a file, which may have a byte
/// order mark or a coding line, call [`decode`] first.
///
/// # Errors
///
/// If the source is not valid Python.
pub fn parse<'a>(arena: &'a Arena, source: &'a str) -> Result<Mod<'a>, Diagnostic> {
    parse_with(arena, source, &Options::default()).map(|parsed| parsed.tree)
}

/// Parses with options, and also returns the warnings and comments.
///
/// ```
/// use pyast_parser::{Mode, Options, parse_with};
///
/// let arena = pyast::Arena::new();
/// let options = Options { mode: Mode::Eval, comments: true, ..Options::default() };
/// let parsed = parse_with(&arena, r"'\d'  # a digit", &options)?;
/// assert!(parsed.tree.is_expression());
/// assert_eq!(parsed.comments[0].text, "# a digit");
/// assert!(parsed.warnings[0].message.contains("invalid escape sequence"));
/// # Ok::<(), pyast::Diagnostic>(())
/// ```
///
/// # Errors
///
/// If the source is not valid Python.
pub fn parse_with<'a>(
    arena: &'a Arena,
    source: &'a str,
    options: &Options,
) -> Result<Parsed<'a>, Diagnostic> {
    let (source, outcome) = match prepare(arena, source, options) {
        Ok(source) => (source, grammar::parse(arena, source, options)),
        Err(reason) => (source, Err(Failure { reason, range: 0..0 })),
    };
    let parsed = outcome.map_err(|failure| diagnose::diagnose(source, options, &failure))?;
    let unknown_feature = future::errors(&parsed.tree).next();
    unknown_feature.map_or(Ok(parsed), Err)
}

/// Parses into a tree that owns its memory and borrows nothing.
///
/// ```
/// let tree = pyast_parser::parse_owned(&String::from("x=1"), &Default::default())?;
/// let text = std::thread::spawn(move || tree.with(|root| pyast::unparse(root)));
/// assert_eq!(text.join().unwrap(), "x = 1");
/// # Ok::<(), pyast::Diagnostic>(())
/// ```
///
/// # Errors
///
/// If the source is not valid Python.
pub fn parse_owned(source: &str, options: &Options) -> Result<Tree, Diagnostic> {
    Tree::try_new(|arena| Ok(parse_with(arena, arena.str(source), options)?.tree))
}

/// The longest source, in bytes. Every line and column of it fits an `i32`.
const MAX_SOURCE_LENGTH: usize = i32::MAX as usize - 1;

/// Makes the text that the lexer reads, which has no NUL and ends its lines with `\n` alone.
fn prepare<'a>(arena: &'a Arena, source: &'a str, options: &Options) -> Result<&'a str, Reason> {
    let source = with_plain_lines(arena, source)?;
    // CPython ends a module's last line, and the tag of a `# type: ignore` can show that.
    if options.type_comments && options.mode == Mode::Exec && !source.ends_with('\n') {
        return Ok(arena.str(&format!("{source}\n")));
    }
    Ok(source)
}

fn with_plain_lines<'a>(arena: &'a Arena, source: &'a str) -> Result<&'a str, Reason> {
    let bytes = source.as_bytes();
    if bytes.len() > MAX_SOURCE_LENGTH {
        return Err(Reason::TooLong);
    }
    if memchr::memchr2(0, b'\r', bytes).is_none() {
        return Ok(source);
    }
    if memchr::memchr(0, bytes).is_some() {
        return Err(Reason::NullByte);
    }
    let (mut text, mut copied) = (String::with_capacity(source.len()), 0);
    for index in memchr::memchr_iter(b'\r', bytes) {
        text.push_str(&source[copied..index]);
        if bytes.get(index + 1) != Some(&b'\n') {
            text.push('\n');
        }
        copied = index + 1;
    }
    text.push_str(&source[copied..]);
    Ok(arena.str(&text))
}
