//! `ast.dump`: a tree as the Python expression that builds it.

use std::io;

use crate::escape::Printable;
use crate::reflect::{FieldInfo, Value};
use crate::repr::push_i64;
use crate::{Constant, Node, NodeKind, NodeRef, Version, stack};

/// The most members that a node can show on one line of an indented dump.
const INLINE_MEMBERS: usize = 3;
/// How much text [`dump_to`] gathers for each write.
const CHUNK: usize = 64 << 10;

/// The keyword arguments of `ast.dump`, with the same defaults.
#[derive(Clone, Copy, Debug)]
pub struct DumpOptions<'i> {
    /// Name every field. Otherwise fields are named only from the first absent one on.
    pub annotate_fields: bool,
    /// Show positions.
    pub include_attributes: bool,
    /// Write several lines, with this text for each level of nesting.
    pub indent: Option<&'i str>,
    /// Show empty lists.
    pub show_empty: bool,
    /// The version whose fields and Unicode apply. A later field is shown only if it holds something.
    pub version: Version,
}

impl Default for DumpOptions<'_> {
    fn default() -> Self {
        Self {
            annotate_fields: true,
            include_attributes: false,
            indent: None,
            show_empty: false,
            version: Version::DEFAULT,
        }
    }
}

/// Returns the text that Python's `ast.dump` does, for a tree of any depth.
///
/// ```
/// use pyast::{Arena, Builder, DumpOptions, Unaryop, dump};
///
/// let arena = Arena::new();
/// let b = Builder::new(&arena);
/// let tree = b.unary_op(Unaryop::USub, b.name("x")).finish();
/// assert_eq!(
///     dump(&tree, &DumpOptions::default()),
///     "UnaryOp(op=USub(), operand=Name(id='x', ctx=Load()))"
/// );
/// ```
pub fn dump<'a>(node: impl Node<'a>, options: &DumpOptions<'_>) -> String {
    let mut dumper = Dumper::new(options, None);
    // Only a writer can fail.
    let _ = dumper.node(node.as_node());
    dumper.out
}

/// Writes what [`dump`] returns, in large pieces, without holding all of it.
///
/// The indented text of a deep tree is far larger than the tree.
///
/// # Errors
///
/// If the writer fails.
pub fn dump_to<'a>(
    mut writer: impl io::Write,
    node: impl Node<'a>,
    options: &DumpOptions<'_>,
) -> io::Result<()> {
    let mut dumper = Dumper::new(options, Some(&mut writer));
    dumper.node(node.as_node())?;
    dumper.write_out(0)
}

/// A field or an attribute that is shown, with its name if that is shown too.
type Member<'t, 'a> = (Option<&'static str>, Value<'t, 'a>);

struct Dumper<'o, 't, 'a> {
    options: &'o DumpOptions<'o>,
    writer: Option<&'o mut dyn io::Write>,
    out: String,
    /// What comes between two items at the current depth.
    separator: String,
    /// The members of each node that is being written, outermost first.
    members: Vec<Member<'t, 'a>>,
}

impl<'o, 't, 'a> Dumper<'o, 't, 'a> {
    fn new(options: &'o DumpOptions<'o>, writer: Option<&'o mut dyn io::Write>) -> Self {
        let separator = if options.indent.is_some() { ",\n" } else { ", " }.into();
        Self { options, writer, out: String::new(), separator, members: Vec::new() }
    }

    fn constant(&mut self, value: Constant<'a>) {
        value.repr_keeping(Printable::of(self.options.version)).push_to(&mut self.out);
    }

    fn value(&mut self, value: Value<'t, 'a>) -> io::Result<()> {
        match value {
            Value::Node(node) => return stack::guard(|| self.node(node)),
            Value::List(list) if list.is_empty() => self.out.push_str("[]"),
            Value::List(list) => {
                self.out.push('[');
                self.nested(list.iter(), Self::value)?;
                self.out.push(']');
            }
            Value::Str(text) => self.constant(text.into()),
            Value::Int(number) => push_i64(&mut self.out, number),
            Value::Constant(constant) => self.constant(*constant),
            // Python's grammar has no other type of field.
            _ => self.out.push_str("None"),
        }
        Ok(())
    }

    fn node(&mut self, node: NodeRef<'t, 'a>) -> io::Result<()> {
        self.out.push_str(node.kind().name());
        self.out.push('(');
        let start = self.members.len();
        self.push_members(node);
        let indices = start..self.members.len();
        if indices.is_empty() || self.fits_one_line(&self.members[start..]) {
            for index in indices {
                if index > start {
                    self.out.push_str(", ");
                }
                self.member(index)?;
            }
        } else {
            self.nested(indices, Self::member)?;
        }
        self.members.truncate(start);
        self.out.push(')');
        Ok(())
    }

    fn member(&mut self, index: usize) -> io::Result<()> {
        let (name, value) = self.members[index];
        if let Some(name) = name {
            self.out.push_str(name);
            self.out.push('=');
        }
        self.value(value)
    }

    /// Writes items one level deeper.
    fn nested<T>(
        &mut self,
        items: impl Iterator<Item = T>,
        write: impl Fn(&mut Self, T) -> io::Result<()>,
    ) -> io::Result<()> {
        let outer = self.separator.len();
        self.separator.extend(self.options.indent);
        for (index, item) in items.enumerate() {
            if index > 0 {
                self.out.push_str(&self.separator);
            } else if self.options.indent.is_some() {
                self.out.push_str(&self.separator[1..]);
            }
            self.write_out(CHUNK)?;
            write(self, item)?;
        }
        self.separator.truncate(outer);
        Ok(())
    }

    fn push_members(&mut self, node: NodeRef<'t, 'a>) {
        let mut named = self.options.annotate_fields;
        let mut shown = self.members.len();
        for (field, value) in node.fields() {
            if self.shows(field, value) {
                if named {
                    self.members.truncate(shown);
                }
                self.members.push((named.then_some(field.name), value));
                shown = self.members.len();
            } else if named || !field.exists_in(self.options.version) {
                continue;
            } else if let Value::None = value {
                named = true;
            } else {
                // An empty value stays only if it has to hold the place of a later unnamed field.
                self.members.push((None, value));
            }
        }
        self.members.truncate(shown);
        if self.options.include_attributes {
            let present = node.attributes().filter(|(_, value)| !value.is_empty());
            self.members.extend(present.map(|(attribute, value)| (Some(attribute.name), value)));
        }
    }

    fn shows(&self, field: &FieldInfo, value: Value<'_, '_>) -> bool {
        match value {
            Value::None => false,
            Value::List(list) if list.is_empty() => {
                self.options.show_empty && field.exists_in(self.options.version)
            }
            // Since 3.15, the context that a constructor fills in counts as empty.
            Value::Node(node) if node.kind() == NodeKind::Load => {
                self.options.show_empty || self.options.version < Version::PYTHON_3_15
            }
            _ => true,
        }
    }

    fn fits_one_line(&self, members: &[Member<'_, '_>]) -> bool {
        self.options.indent.is_some()
            && members.len() <= INLINE_MEMBERS
            && members.iter().all(|&(_, value)| self.is_leaf(value))
    }

    fn is_leaf(&self, value: Value<'_, '_>) -> bool {
        match value {
            Value::List(list) => list.is_empty(),
            Value::Node(node) => {
                !node.fields().any(|(field, value)| self.shows(field, value))
                    && (!self.options.include_attributes
                        || node.attributes().all(|(_, value)| value.is_empty()))
            }
            _ => true,
        }
    }

    /// Hands the text to the writer, if there is one and the text has reached `threshold` bytes.
    #[inline]
    fn write_out(&mut self, threshold: usize) -> io::Result<()> {
        if self.out.len() >= threshold
            && let Some(writer) = &mut self.writer
        {
            writer.write_all(self.out.as_bytes())?;
            self.out.clear();
        }
        Ok(())
    }
}
