//! Errors and warnings as text for people. It has colour codes, which `output` strips as needed.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use pyast::{ColumnUnit, Diagnostic, LineIndex, Position};

/// The most source that a diagnostic shows, so that rendering many of them takes linear time.
const LONGEST_EXCERPT: usize = 4000;

/// Renders an error that has no place in a file.
pub(crate) fn error(message: &str) -> String {
    finish(Group::with_title(Level::ERROR.primary_title(escape_controls(message))))
}

/// Renders a warning that has no place in a file.
pub(crate) fn warning(message: &str) -> String {
    finish(Group::with_title(Level::WARNING.primary_title(escape_controls(message))))
}

/// Renders the diagnostics of one file, whose columns count `unit`.
pub(crate) fn diagnostics<'d>(
    name: &str,
    source: Option<&str>,
    diagnostics: impl IntoIterator<Item = &'d Diagnostic>,
    unit: ColumnUnit,
) -> String {
    let (name, lines) = (escape_controls(name), source.map(LineIndex::new));
    let render = |diagnostic: &Diagnostic| {
        let level = if diagnostic.is_warning() { Level::WARNING } else { Level::ERROR };
        let title = level
            .with_name(diagnostic.class.name())
            .primary_title(escape_controls(&diagnostic.message));
        let group = match lines.as_ref().and_then(|lines| Excerpt::new(lines, diagnostic, unit)) {
            Some(Excerpt { first_line, text, marked }) => {
                let snippet = Snippet::source(text).path(&name).line_start(first_line);
                title.element(snippet.annotation(AnnotationKind::Primary.span(marked)))
            }
            None => title.element(origin(&name, diagnostic)),
        };
        let hint = diagnostic.hint.iter().map(|hint| Level::HELP.message(escape_controls(hint)));
        finish(group.elements(hint))
    };
    diagnostics.into_iter().map(render).collect()
}

/// Makes users' text safe for a terminal, and keeps it on one line.
pub(crate) fn escape_controls(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

fn finish(group: Group<'_>) -> String {
    Renderer::styled().render(&[group]) + "\n"
}

fn origin<'n>(name: &'n str, diagnostic: &Diagnostic) -> Origin<'n> {
    match (from_one(diagnostic.lineno), from_one(diagnostic.offset)) {
        (Some(line), Some(column)) => Origin::path(name).line(line).char_column(column),
        (Some(line), None) => Origin::path(name).line(line),
        (None, _) => Origin::path(name),
    }
}

/// A line or a column, unless it is one of the numbers by which CPython means "unknown".
fn from_one(number: Option<i32>) -> Option<usize> {
    usize::try_from(number?).ok().filter(|&number| number > 0)
}

/// The lines that a diagnostic is about.
struct Excerpt {
    first_line: usize,
    text: String,
    marked: Range<usize>,
}

impl Excerpt {
    fn new(lines: &LineIndex<'_>, diagnostic: &Diagnostic, unit: ColumnUnit) -> Option<Self> {
        let first_line = from_one(diagnostic.lineno)?;
        let last_line = from_one(diagnostic.end_lineno).unwrap_or(0).max(first_line);
        let (mut text, mut start, mut end) = (String::new(), None, 0);
        for line in first_line..=last_line {
            let content = lines.line(line).map(|content| content.trim_end_matches(['\r', '\n']));
            let Some(content) =
                content.filter(|content| text.len() + content.len() <= LONGEST_EXCERPT)
            else {
                break;
            };
            // A column beyond the line, or within a character, stands for the end of the line.
            let byte_of = |column: Option<i32>| {
                let position = Position { line, column: from_one(column)? - 1 };
                let position = lines
                    .convert(position, unit, ColumnUnit::Byte)
                    .filter(|found| found.line == line);
                Some(position.map_or(content.len(), |position| position.column.min(content.len())))
            };
            start = start.or_else(|| byte_of(diagnostic.offset).or(Some(0)));
            end = text.len()
                + if line == last_line {
                    byte_of(diagnostic.end_offset).unwrap_or(0)
                } else {
                    content.len()
                };
            // The renderer shows ASCII's control characters as pictures, but passes Latin-1's on.
            // Their stand-in has the same length in bytes.
            text.extend(
                content.chars().map(|c| if c.is_control() && !c.is_ascii() { '¿' } else { c }),
            );
            text.push('\n');
        }
        start.map(|start| Self { first_line, text, marked: start..end.max(start) })
    }
}
