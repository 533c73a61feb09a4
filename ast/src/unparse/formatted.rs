//! F-strings and t-strings.

use std::mem;

use super::operator::Precedence;
use super::quotes::{Quotes, TRIPLE_SINGLE, push_quoted_by};
use super::{Dialect, Unparser};
use crate::escape::push_escape;
use crate::{Arena, Constant, Expr, Node, NodeRef, Str, stack};

/// A piece of a string, or of a format spec.
#[derive(Clone, Copy)]
enum Piece<'t, 'a> {
    Text(Str<'a>),
    Field(Field<'t, 'a>),
}

/// A replacement field: `{value!conversion:spec}`.
#[derive(Clone, Copy)]
struct Field<'t, 'a> {
    value: NodeRef<'t, 'a>,
    /// A t-string keeps the value's source text, where programs can read it.
    source: Option<&'a str>,
    conversion: Option<char>,
    spec: Option<&'t Expr<'a>>,
}

/// The pieces of a string. A built tree may nest strings, or hold a bare value in place of a field.
fn pieces<'t, 'a>(node: NodeRef<'t, 'a>) -> Vec<Piece<'t, 'a>> {
    fn collect<'t, 'a>(node: NodeRef<'t, 'a>, pieces: &mut Vec<Piece<'t, 'a>>) {
        match node {
            NodeRef::JoinedStr(string) => stack::guard(|| {
                string.values.iter().for_each(|value| collect(value.as_node(), pieces));
            }),
            NodeRef::Constant(constant) if let Constant::Str(text) = constant.value => {
                pieces.push(Piece::Text(text));
            }
            _ => pieces.push(Piece::Field(Field::new(node))),
        }
    }
    let count = if let NodeRef::JoinedStr(string) = node { string.values.len() } else { 1 };
    let mut pieces = Vec::with_capacity(count);
    collect(node, &mut pieces);
    pieces
}

impl<'t, 'a> Field<'t, 'a> {
    fn new(node: NodeRef<'t, 'a>) -> Self {
        let (value, source, conversion, spec) = match node {
            NodeRef::FormattedValue(field) => {
                (&field.value, Constant::None, field.conversion, &field.format_spec)
            }
            NodeRef::Interpolation(field) => {
                (&field.value, field.str, field.conversion, &field.format_spec)
            }
            value => return Self { value, source: None, conversion: None, spec: None },
        };
        let source = match source {
            Constant::Str(text) => text.as_str().filter(|text| !text.is_empty()),
            _ => None,
        };
        let conversion =
            u8::try_from(conversion).ok().filter(u8::is_ascii_alphabetic).map(char::from);
        Self { value: value.as_node(), source, conversion, spec: spec.as_ref() }
    }
}

impl<'a> Unparser<'a> {
    /// Writes a string, or a field that stands outside any string as a string of its own.
    pub(super) fn formatted(&mut self, prefix: char, node: NodeRef<'_, 'a>) {
        let pieces = match node {
            NodeRef::TemplateStr(template) => {
                template.values.iter().flat_map(|value| pieces(value.as_node())).collect()
            }
            _ => pieces(node),
        };
        self.out.push(prefix);
        match self.dialect {
            Dialect::Source => self.quoted_pieces(&pieces),
            Dialect::Annotation => self.pieces_as_repr(&pieces),
        }
    }

    pub(super) fn bare_field(&mut self, node: NodeRef<'_, 'a>) {
        self.field(Field::new(node));
    }

    fn quoted_pieces(&mut self, pieces: &[Piece<'_, 'a>]) {
        let scratch = Arena::new();
        let opening = self.out.len();
        let mut quotes = Some(Quotes::all());
        let mut texts = Vec::new();
        // Neighbouring texts are joined, since their quotes could add up to a closing one.
        for run in pieces.chunk_by(|a, b| matches!((a, b), (Piece::Text(_), Piece::Text(_)))) {
            let start = self.out.len();
            if let [Piece::Field(field)] = run {
                self.field(*field);
                quotes.iter_mut().for_each(|quotes| quotes.avoid(&self.out[start..]));
            } else {
                let text = joined(&scratch, run);
                quotes.take_if(|quotes| !quotes.push_text(&mut self.out, text, self.printable));
                texts.push((start - opening..self.out.len() - opening, text));
            }
        }
        let Some(quotes) = quotes else {
            // No quote suits every text as it stands, so they are written again with escapes.
            let written = self.out.split_off(opening);
            let mut copied = 0;
            self.write(TRIPLE_SINGLE);
            for (range, text) in texts {
                self.write(&written[mem::replace(&mut copied, range.end)..range.start]);
                push_quoted_by(&mut self.out, text, self.printable, '\'', true);
            }
            self.write(&written[copied..]);
            return self.write(TRIPLE_SINGLE);
        };
        self.out.insert_str(opening, quotes.best());
        self.write(quotes.best());
    }

    fn field(&mut self, field: Field<'_, 'a>) {
        self.open_field(field);
        if let Some(spec) = field.spec {
            self.write(":");
            let mut follows_field = false;
            for piece in pieces(spec.as_node()) {
                match piece {
                    Piece::Text(text) => self.spec_text(text, follows_field),
                    Piece::Field(field) => stack::guard(|| self.field(field)),
                }
                follows_field |= matches!(piece, Piece::Field(_));
            }
        }
        self.write("}");
    }

    /// Writes a field up to its format spec.
    fn open_field(&mut self, field: Field<'_, 'a>) {
        self.write("{");
        let start = self.out.len();
        match field.source {
            Some(source) => self.write(source),
            None if let NodeRef::Name(name) = field.value => self.name(name.id),
            None => stack::guard(|| self.expression(field.value, Precedence::Or)),
        }
        if self.out[start..].starts_with('{') {
            self.out.insert(start, ' ');
        }
        if let Some(conversion) = field.conversion {
            self.write("!");
            self.out.push(conversion);
        }
    }

    /// In a format spec a doubled brace opens a field, until the spec has had one. Elsewhere only
    /// an escape can stand for a brace.
    fn spec_text(&mut self, text: Str<'_>, follows_field: bool) {
        for point in text.code_points() {
            match char::from_u32(point) {
                Some('{') if follows_field => self.write("{{"),
                None | Some('\\' | '\'' | '"' | '\n' | '\r' | '\0' | '{' | '}') => {
                    push_escape(&mut self.out, point)
                }
                Some(character) => self.out.push(character),
            }
        }
    }

    /// An annotation holds the `repr()` of the string's whole inside, fields and all.
    fn pieces_as_repr(&mut self, pieces: &[Piece<'_, 'a>]) {
        let mut inside = Vec::new();
        self.collect_inside(pieces, &mut inside);
        let scratch = Arena::new();
        if let Some(inside) = Str::from_code_points(&scratch, &inside) {
            self.constant(inside.into());
        }
    }

    fn collect_inside(&mut self, all: &[Piece<'_, 'a>], inside: &mut Vec<u32>) {
        for &piece in all {
            match piece {
                Piece::Text(text) => text.code_points().for_each(|point| {
                    let is_brace = matches!(char::from_u32(point), Some('{' | '}'));
                    inside.extend(std::iter::repeat_n(point, 1 + usize::from(is_brace)));
                }),
                Piece::Field(field) => {
                    let start = self.out.len();
                    self.open_field(field);
                    inside.extend(self.out.drain(start..).map(u32::from));
                    if let Some(spec) = field.spec {
                        inside.push(':'.into());
                        stack::guard(|| self.collect_inside(&pieces(spec.as_node()), inside));
                    }
                    inside.push('}'.into());
                }
            }
        }
    }
}

fn joined<'s, 'a: 's>(scratch: &'s Arena, run: &[Piece<'_, 'a>]) -> Str<'s> {
    if let [Piece::Text(only)] = run {
        return *only;
    }
    let mut points = Vec::new();
    for piece in run {
        if let Piece::Text(text) = piece {
            points.extend(text.code_points());
        }
    }
    Str::from_code_points(scratch, &points).unwrap_or("".into())
}
