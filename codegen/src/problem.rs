//! Mistakes in a grammar, and how they are shown.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::Source;

/// More problems than this are counted, not shown.
pub(crate) const MAX_SHOWN: usize = 200;

/// A range of bytes in one of the grammar's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    file: usize,
    start: usize,
    end: usize,
}

impl Place {
    pub(crate) fn new(file: usize, range: Range<usize>) -> Self {
        Self { file, start: range.start, end: range.end }
    }

    /// The part of this place that `range` counts from its start.
    pub(crate) fn part(self, range: Range<usize>) -> Self {
        Self::new(self.file, self.start + range.start..self.start + range.end)
    }
}

pub(crate) struct Problem {
    place: Place,
    message: String,
    help: Option<String>,
    /// Where the name that is declared twice was declared first.
    first: Option<Place>,
}

impl Problem {
    pub(crate) fn new(place: Place, message: impl Into<String>) -> Self {
        Self { place, message: message.into(), help: None, first: None }
    }

    pub(crate) fn duplicate(what: &str, name: &str, place: Place, first: Place) -> Self {
        Self { first: Some(first), ..Self::new(place, format!("duplicate {what} `{name}`")) }
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    fn render(&self, sources: &[Source]) -> String {
        let mut group =
            Level::ERROR.primary_title(&self.message).element(snippet(sources, self.place, None));
        if let Some(first) = self.first {
            group = group.element(snippet(sources, first, Some("first declared here")));
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help));
        }
        Renderer::plain().render(&[group])
    }
}

/// The line of `place` alone, so that the time does not depend on the size of the file.
fn snippet<'s>(
    sources: &'s [Source],
    place: Place,
    label: Option<&'s str>,
) -> Snippet<'s, annotate_snippets::Annotation<'s>> {
    let Source { name, text } = &sources[place.file];
    let line_start = text[..place.start].rfind('\n').map_or(0, |newline| newline + 1);
    let line_end = text[place.start..].find('\n').map_or(text.len(), |length| place.start + length);
    let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
    Snippet::source(&text[line_start..line_end])
        .path(name)
        .line_start(1 + text[..line_start].matches('\n').count())
        .annotation(
            kind.span(place.start - line_start..place.end.min(line_end) - line_start).label(label),
        )
}

/// All the problems in the order of the files, each with its snippet.
pub(crate) fn render(mut problems: Vec<Problem>, sources: &[Source]) -> String {
    problems.sort_by_key(|problem| problem.place);
    let mut shown: Vec<_> =
        problems.iter().take(MAX_SHOWN).map(|problem| problem.render(sources)).collect();
    if problems.len() > MAX_SHOWN {
        shown.push(format!("error: and {} more", problems.len() - MAX_SHOWN));
    }
    shown.join("\n\n")
}
