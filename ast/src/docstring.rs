//! Docstrings: `ast.get_docstring`, and the text that a compiler stores.

use std::iter;

use crate::{Arena, Class, Constant, Diagnostic, Node, NodeRef, Stmt, Str};

const TAB_STOP: usize = 8;
const TAB: u32 = '\t' as u32;
const LINE_FEED: u32 = '\n' as u32;
const CARRIAGE_RETURN: u32 = '\r' as u32;
const SPACE: u32 = ' ' as u32;

/// The docstring of a module, class or function. Nodes of other kinds have none.
///
/// With `clean`, tabs are expanded, and the common indentation and the empty lines at each end are
/// removed. That text is put in `arena`.
///
/// ```
/// use pyast::{Arena, Builder, get_docstring};
///
/// let arena = Arena::new();
/// let b = Builder::new(&arena);
/// let module = b.module().body([b.expr(b.constant("\n    Title\n      more\n"))]).finish();
/// assert_eq!(get_docstring(&arena, &module, true), Some("Title\n  more".into()));
/// ```
pub fn get_docstring<'s, 'a: 's>(
    arena: &'s Arena,
    node: impl Node<'a>,
    clean: bool,
) -> Option<Str<'s>> {
    let body = match node.as_node() {
        NodeRef::Module(node) => &node.body,
        NodeRef::ClassDef(node) => &node.body,
        NodeRef::FunctionDef(node) => &node.body,
        NodeRef::AsyncFunctionDef(node) => &node.body,
        _ => return None,
    };
    let text = docstring_of(body)?;
    if clean { Str::from_code_points(arena, &dedent(&expand_tabs(text))) } else { Some(text) }
}

/// The string that a body starts with.
pub fn docstring_of<'a>(body: &[Stmt<'a>]) -> Option<Str<'a>> {
    match body.first()?.as_expr()?.value.as_constant()?.value {
        Constant::Str(text) => Some(text),
        _ => None,
    }
}

/// The `__doc__` that CPython makes of a docstring: its tabs are expanded and its margin removed.
///
/// Unlike [`get_docstring`], it keeps empty lines.
pub fn compiled_docstring<'a>(arena: &'a Arena, text: Str<'a>) -> Str<'a> {
    match text.as_str().filter(|text| memchr::memchr(b'\t', text.as_bytes()).is_none()) {
        Some(plain) => without_margin(arena, plain).into(),
        None => {
            let expanded = expand_tabs(text);
            let lines = || expanded.split_inclusive(|&point| point == LINE_FEED);
            let margin = margin(lines().skip(1));
            let cuts = iter::once(usize::MAX).chain(iter::repeat(margin));
            let kept = lines().zip(cuts).flat_map(|(line, most)| &line[spaces(line).min(most)..]);
            Str::from_code_points(arena, &Vec::from_iter(kept.copied())).unwrap_or(text)
        }
    }
}

/// [`compiled_docstring`] of text that has no tab.
fn without_margin<'a>(arena: &'a Arena, text: &'a str) -> &'a str {
    let text = text.trim_start_matches(' ');
    let Some(first_end) = memchr::memchr(b'\n', text.as_bytes()) else { return text };
    let mut starts = Vec::with_capacity((text.len() - first_end) / 16);
    starts.extend(memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1));
    let margin = margin(starts.iter().map(|&start| &text.as_bytes()[start..]));
    if margin == 0 {
        return text;
    }
    let (mut dedented, mut copied) = (String::with_capacity(text.len()), 0);
    for start in starts {
        dedented.push_str(&text[copied..start]);
        copied = start + spaces(&text.as_bytes()[start..]).min(margin);
    }
    arena.str(&(dedented + &text[copied..]))
}

/// The error that CPython raises for a docstring that is not valid UTF-8. It has no place.
pub fn docstring_error(text: Str<'_>) -> Option<Diagnostic> {
    let points = if text.as_str().is_some() { return None } else { expand_tabs(text) };
    let is_surrogate = |point: &u32| char::from_u32(*point).is_none();
    let start = points.iter().position(is_surrogate)?;
    let what = match points[start..].iter().take_while(|point| is_surrogate(point)).count() {
        1 => format!("character '\\u{:04x}' in position {start}", points[start]),
        count => format!("characters in position {start}-{}", start + count - 1),
    };
    let message = format!("'utf-8' codec can't encode {what}: surrogates not allowed");
    Some(Diagnostic::new(Class::UnicodeEncodeError, message))
}

#[inline]
fn spaces<T: Copy + Into<u32>>(line: &[T]) -> usize {
    line.iter().take_while(|&&unit| unit.into() == SPACE).count()
}

/// The least indentation among the lines that are not blank. Each goes at least to its ending.
fn margin<'l, T: Copy + Into<u32> + 'l>(lines: impl Iterator<Item = &'l [T]>) -> usize {
    let indentation = |line: &[T]| {
        let count = spaces(line);
        line.get(count).is_some_and(|&next| next.into() != LINE_FEED).then_some(count)
    };
    lines.filter_map(indentation).min().unwrap_or(0)
}

fn expand_tabs(text: Str<'_>) -> Vec<u32> {
    let (mut expanded, mut line_start) = (Vec::new(), 0);
    for point in text.code_points() {
        if point == TAB {
            let column = expanded.len() - line_start;
            expanded.resize(line_start + (column + 1).next_multiple_of(TAB_STOP), SPACE);
        } else {
            expanded.push(point);
        }
        if point == LINE_FEED || point == CARRIAGE_RETURN {
            line_start = expanded.len();
        }
    }
    expanded
}

fn dedent(text: &[u32]) -> Vec<u32> {
    let indentation = |line: &[u32]| line.iter().position(|&point| point != SPACE);
    let lines = text.split(|&point| point == LINE_FEED);
    // The first line starts after the quotes, so its indentation says nothing about the others'.
    let margin = lines.clone().skip(1).filter_map(indentation).min().unwrap_or(0);
    let mut dedented = Vec::with_capacity(text.len());
    for (index, line) in lines.enumerate() {
        let cut = if index == 0 { indentation(line).unwrap_or(line.len()) } else { margin };
        if !dedented.is_empty() {
            dedented.push(LINE_FEED);
        }
        dedented.extend(line.iter().skip(cut));
    }
    while dedented.pop_if(|&mut point| point == LINE_FEED).is_some() {}
    dedented
}
