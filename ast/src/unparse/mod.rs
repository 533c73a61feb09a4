//! `ast.unparse`: a tree as Python source.

mod constant;
mod expression;
mod formatted;
mod operator;
mod pattern;
mod quotes;
mod signature;
mod statement;

use std::collections::HashMap;

use self::operator::Precedence;
use crate::escape::Printable;
use crate::reflect::FieldType;
use crate::{Expr, Node, NodeRef, Version, stack};

/// The bytes to reserve for each line of the original source, whose count a built tree may overstate.
const USUAL_LINE: usize = 40;
const MAX_RESERVED_LINES: i32 = 20_000;

/// Returns source code for a node of any kind: the text of Python 3.14's `ast.unparse`.
///
/// Where that text would mean something else, as `-3 ** n` does for a folded `(-3) ** n`, or where
/// CPython gives up, this writes text that is right. A malformed tree gives text that may not parse.
///
/// ```
/// use pyast::{Arena, Builder, Operator, unparse};
///
/// let arena = Arena::new();
/// let b = Builder::new(&arena);
/// let power = b.bin_op(b.constant(-3), Operator::Pow, b.name("n")).finish();
/// assert_eq!(unparse(&power), "(-3) ** n");
/// ```
pub fn unparse<'a>(node: impl Node<'a>) -> String {
    unparse_for(node, Version::DEFAULT)
}

/// As [`unparse`], but strings keep the characters that `version` of Python can print.
pub fn unparse_for<'a>(node: impl Node<'a>, version: Version) -> String {
    let mut unparser = Unparser { printable: Printable::of(version), ..Unparser::default() };
    // Within a guard, each further one costs only a comparison.
    stack::guard(|| unparser.root(node.as_node()));
    unparser.out
}

/// Returns the string that CPython stores for an annotation under
/// `from __future__ import annotations`.
///
/// It is spelled a little differently from [`unparse`]: `f(x for x in y)`, `lambda*p: p`.
pub fn unparse_annotation(annotation: &Expr<'_>) -> String {
    let mut unparser = Unparser { dialect: Dialect::Annotation, ..Unparser::default() };
    unparser.expr(annotation);
    unparser.out
}

/// CPython has two unparsers, and programs can see the text of each.
#[derive(Clone, Copy, Default, PartialEq)]
enum Dialect {
    #[default]
    Source,
    Annotation,
}

#[derive(Default)]
struct Unparser<'a> {
    out: String,
    dialect: Dialect,
    printable: Printable,
    /// How many blocks are open.
    depth: usize,
    /// The tag of the `# type: ignore` comment on each line that has one.
    ignore_tags: HashMap<i32, &'a str>,
    /// Whether the next statement goes on the current line.
    joins_line: bool,
    /// Whether `barry_as_FLUFL` has been imported, after which `!=` does not parse.
    spells_diamond: bool,
}

impl<'a> Unparser<'a> {
    fn root(&mut self, node: NodeRef<'_, 'a>) {
        match node {
            NodeRef::Module(module) => {
                let lines = module.body.last().map_or(0, |last| last.span().end_lineno);
                self.out.reserve(lines.clamp(0, MAX_RESERVED_LINES) as usize * USUAL_LINE);
                let ignores = module.type_ignores.iter();
                self.ignore_tags.extend(ignores.map(|ignore| (ignore.lineno, ignore.tag)));
                self.documented_statements(module.body);
            }
            NodeRef::Interactive(interactive) => self.interactive(interactive.body),
            NodeRef::Expression(expression) => self.expr(&expression.body),
            NodeRef::FunctionType(signature) => {
                self.bracketed("(", signature.argtypes, Self::expr, ") -> ");
                self.expr(&signature.returns);
            }
            NodeRef::FormattedValue(_) | NodeRef::Interpolation(_) => self.bare_field(node),
            NodeRef::Comprehension(clause) => self.comprehension(clause),
            NodeRef::ExceptHandler(handler) => self.handler("except", handler),
            NodeRef::Arguments(parameters) => self.parameters(parameters),
            NodeRef::Arg(parameter) => self.parameter(parameter),
            NodeRef::Keyword(keyword) => self.keyword(keyword),
            NodeRef::Alias(alias) => self.alias(alias),
            NodeRef::Withitem(item) => self.with_item(item),
            NodeRef::MatchCase(case) => self.case(case),
            _ => match node.kind().ty() {
                FieldType::Stmt => self.statement(node),
                FieldType::Expr => self.expression(node, Precedence::Conditional),
                FieldType::Pattern => self.pattern_at(node, Precedence::Conditional),
                FieldType::TypeParam => self.type_parameter(node),
                // As in Python, an operator, a context or a `TypeIgnore` alone has no text.
                _ => {}
            },
        }
    }

    #[inline(always)]
    fn write(&mut self, text: &str) {
        self.out.push_str(text);
    }

    #[inline(always)]
    fn name(&mut self, name: &str) {
        if may_be_keyword(name) { self.doubtful_name(name) } else { self.write(name) }
    }

    /// An identifier that equals a keyword can only be spelled with a character that Python
    /// normalizes, so it starts with a full-width letter.
    #[cold]
    fn doubtful_name(&mut self, name: &str) {
        const FULL_WIDTH_OFFSET: u32 = 'ａ' as u32 - 'a' as u32;
        if KEYWORDS.contains(&name) {
            self.out.extend(char::from_u32(u32::from(name.as_bytes()[0]) + FULL_WIDTH_OFFSET));
            self.write(&name[1..]);
        } else {
            self.write(name);
        }
    }

    #[inline(always)]
    fn prefixed_name(&mut self, prefix: &str, name: Option<&str>) {
        if let Some(name) = name {
            self.write(prefix);
            self.name(name);
        }
    }

    #[inline(always)]
    fn parenthesized_if(&mut self, needed: bool, write: impl FnOnce(&mut Self)) {
        if needed {
            self.write("(");
        }
        write(self);
        if needed {
            self.write(")");
        }
    }

    #[inline(always)]
    fn separated<T>(
        &mut self,
        separator: &str,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.write(separator);
            }
            write(self, item);
        }
    }

    #[inline(always)]
    fn bracketed<T>(
        &mut self,
        open: &str,
        items: &[T],
        write: impl FnMut(&mut Self, &T),
        close: &str,
    ) {
        self.write(open);
        self.separated(", ", items, write);
        self.write(close);
    }

    /// Writes a comma, unless the list that began at `start` is still empty.
    #[inline]
    fn comma_since(&mut self, start: usize) {
        if self.out.len() > start {
            self.write(", ");
        }
    }
}

/// `None`, `True` and `False` are left out: no spelling makes them names.
#[rustfmt::skip]
const KEYWORDS: [&str; 32] = [
    "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del", "elif",
    "else", "except", "finally", "for", "from", "global", "if", "import", "in", "is", "lambda",
    "nonlocal", "not", "or", "pass", "raise", "return", "try", "while", "with", "yield",
];

/// For each length and first letter, a bit for each letter that such a keyword ends with.
static KEYWORD_ENDINGS: [[u32; 32]; 16] = {
    let (mut table, mut index) = ([[0; 32]; 16], 0);
    while index < KEYWORDS.len() {
        let word = KEYWORDS[index].as_bytes();
        table[word.len()][word[0] as usize % 32] |= 1 << (word[word.len() - 1] % 32);
        index += 1;
    }
    table
};

/// A test that few other names pass, and that has no branch to mispredict.
#[inline(always)]
fn may_be_keyword(name: &str) -> bool {
    let (Some(first), Some(last)) = (name.bytes().next(), name.bytes().next_back()) else {
        return false;
    };
    KEYWORD_ENDINGS[name.len() % 16][usize::from(first % 32)] >> (last % 32) & 1 != 0
}
