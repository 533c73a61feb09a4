//! Docstrings: `ast.get_docstring`, and the text that a compiler stores.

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
    let plain = text.as_str().filter(|text| memchr::memchr(b'\t', text.as_bytes()).is_none());
    let Some(plain) = plain else {
        let expanded = expand_tabs(text);
        let lines = || expanded.split_inclusive(|&point| point == LINE_FEED);
        let mut points = Vec::with_capacity(expanded.len());
        for (line, cut) in lines().zip(margins(lines())) {
            points.extend_from_slice(&line[cut..]);
        }
        return Str::from_code_points(arena, &points).unwrap_or(text);
    };
    if !plain.starts_with(' ') && !plain.contains('\n') {
        return text;
    }
    let (mut lines, mut rest) = (Vec::with_capacity(16), plain);
    while !rest.is_empty() {
        let line;
        (line, rest) =
            rest.split_at(memchr::memchr(b'\n', rest.as_bytes()).map_or(rest.len(), |end| end + 1));
        lines.push(line);
    }
    let mut dedented = String::with_capacity(plain.len());
    for (line, cut) in lines.iter().zip(margins(lines.iter().map(|line| line.as_bytes()))) {
        dedented.push_str(&line[cut..]);
    }
    arena.str(&dedented).into()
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

/// How many spaces [`compiled_docstring`] cuts from each line. The lines have their endings.
fn margins<'l, T: Copy + Into<u32> + 'l>(
    lines: impl Iterator<Item = &'l [T]> + Clone,
) -> impl Iterator<Item = usize> {
    let spaces =
        |line: &[T], most| line.iter().take(most).take_while(|&&unit| unit.into() == SPACE).count();
    let indentation = |line: &[T]| {
        let count = spaces(line, usize::MAX);
        line.get(count).is_some_and(|&next| next.into() != LINE_FEED).then_some(count)
    };
    let margin = lines.clone().skip(1).filter_map(indentation).min().unwrap_or(0);
    lines
        .enumerate()
        .map(move |(index, line)| spaces(line, if index == 0 { usize::MAX } else { margin }))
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
