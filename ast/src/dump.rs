//! `ast.dump`: a tree as the Python expression that builds it.

use std::sync::LazyLock;
use std::{io, mem};

use crate::escape::Printable;
use crate::reflect::{FieldInfo, List, Reach, Value};
use crate::repr::{push_i64, push_str};
use crate::{Constant, Node, NodeKind, NodeRef, Version, stack};

/// The most members that a node can show on one line of an indented dump.
const INLINE_MEMBERS: usize = 3;
/// How much text [`dump_to`] gathers for each write.
const CHUNK: usize = 64 << 10;

/// The length of the text that opens a node. A copy of a fixed length takes no call.
const PADDED: usize = 16;

/// The name of each kind and a bracket, with padding.
static OPENINGS: LazyLock<Vec<String>> = LazyLock::new(|| {
    NodeKind::ALL.iter().map(|kind| format!("{:PADDED$}", [kind.name(), "("].concat())).collect()
});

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

struct Dumper<'o> {
    options: &'o DumpOptions<'o>,
    writer: Option<&'o mut dyn io::Write>,
    openings: &'static [String],
    out: String,
    /// A line break, and the indentation of the current depth.
    line_start: String,
}

/// How the items between two brackets are laid out.
struct Row {
    has_lines: bool,
    is_empty: bool,
}

#[inline(always)]
fn is_bare(kind: NodeKind) -> bool {
    kind.fields().is_empty() && kind.attributes().is_empty()
}

impl<'o> Dumper<'o> {
    fn new(options: &'o DumpOptions<'o>, writer: Option<&'o mut dyn io::Write>) -> Self {
        Self { options, writer, openings: &OPENINGS, out: String::new(), line_start: "\n".into() }
    }

    #[inline(always)]
    fn value(&mut self, value: Value<'_, '_>) -> io::Result<()> {
        match value {
            // Operators and contexts are a third of all nodes.
            Value::Node(node) if is_bare(node.kind()) => {
                self.opening(node.kind());
                self.out.push(')');
            }
            Value::Node(node) => return self.node(node),
            Value::List(list) => return self.list(list),
            Value::Str(text) => {
                push_str(&mut self.out, text.into(), Printable::of(self.options.version))
            }
            Value::Int(number) => push_i64(&mut self.out, number),
            Value::Constant(constant) => self.constant(constant),
            // Python's grammar has no other type of field.
            _ => self.out.push_str("None"),
        }
        Ok(())
    }

    #[inline(never)]
    fn constant(&mut self, value: &Constant<'_>) {
        let printable = Printable::of(self.options.version);
        match *value {
            Constant::Str(text) => push_str(&mut self.out, text, printable),
            _ => value.repr_keeping(printable).push_to(&mut self.out),
        }
    }

    #[inline(never)]
    fn list(&mut self, list: List<'_, '_>) -> io::Result<()> {
        self.out.push('[');
        let mut row = self.open(self.options.indent.is_some());
        for item in list.iter() {
            self.separate(&mut row);
            self.write_out(CHUNK)?;
            match item {
                Value::Node(node) => self.node(node)?,
                _ => self.value(item)?,
            }
        }
        self.close(&row, "]");
        Ok(())
    }

    #[inline(never)]
    fn node(&mut self, node: NodeRef<'_, '_>) -> io::Result<()> {
        if !stack::has_room() {
            return stack::make_room(|| self.node(node));
        }
        self.write_out(CHUNK)?;
        node.prefetch(Reach::Expression);
        self.opening(node.kind());
        let unnamed = if self.options.annotate_fields { 0 } else { self.count_unnamed(node) };
        let has_lines = self.options.indent.is_some() && !self.fits_one_line(node, unnamed);
        let mut row = self.open(has_lines);
        node.try_each_field(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |index, field, value| match self.writes(field, value, index < unnamed) {
                true => self.member(&mut row, (index >= unnamed).then_some(field.name), value),
                false => Ok(()),
            },
        )?;
        if self.options.include_attributes {
            for (attribute, value) in node.attributes().filter(|(_, value)| !value.is_empty()) {
                self.member(&mut row, Some(attribute.name), value)?;
                self.write_out(CHUNK)?;
            }
        }
        self.close(&row, ")");
        Ok(())
    }

    #[inline(always)]
    fn member(
        &mut self,
        row: &mut Row,
        name: Option<&str>,
        value: Value<'_, '_>,
    ) -> io::Result<()> {
        self.separate(row);
        if let Some(name) = name {
            self.out.push_str(name);
            self.out.push('=');
        }
        self.value(value)
    }

    #[inline(always)]
    fn opening(&mut self, kind: NodeKind) {
        let end = self.out.len() + kind.name().len() + 1;
        match self.openings[kind as usize].get(..PADDED) {
            Some(padded) if kind.name().len() < PADDED => self.out.push_str(padded),
            _ => self.out.push_str(&self.openings[kind as usize]),
        }
        self.out.truncate(end);
    }

    #[inline(always)]
    fn open(&mut self, has_lines: bool) -> Row {
        if has_lines {
            self.line_start.push_str(self.options.indent.unwrap_or_default());
        }
        Row { has_lines, is_empty: true }
    }

    #[inline(always)]
    fn separate(&mut self, row: &mut Row) {
        match (mem::take(&mut row.is_empty), row.has_lines) {
            (true, false) => {}
            (false, false) => self.out.push_str(", "),
            (is_first, true) => self.start_line(is_first),
        }
    }

    #[inline(never)]
    fn start_line(&mut self, is_first: bool) {
        if !is_first {
            self.out.push(',');
        }
        self.out.push_str(&self.line_start);
    }

    #[inline(always)]
    fn close(&mut self, row: &Row, bracket: &str) {
        if row.has_lines {
            let level = self.options.indent.map_or(0, str::len);
            self.line_start.truncate(self.line_start.len() - level);
        }
        self.out.push_str(bracket);
    }

    /// How many fields need no name: those up to the last one that shows before an absent one.
    fn count_unnamed(&self, node: NodeRef<'_, '_>) -> usize {
        let leading = node.fields().enumerate().take_while(|(_, (field, value))| {
            !matches!(value, Value::None) || !field.exists_in(self.options.version)
        });
        let shown = leading.filter(|&(_, (field, value))| self.shows(field, value));
        shown.last().map_or(0, |(index, _)| index + 1)
    }

    /// An empty value is written too if it has to hold the place of a later unnamed field.
    #[inline(always)]
    fn writes(&self, field: &FieldInfo, value: Value<'_, '_>, is_unnamed: bool) -> bool {
        self.shows(field, value) || is_unnamed && field.exists_in(self.options.version)
    }

    #[inline(always)]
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

    fn fits_one_line(&self, node: NodeRef<'_, '_>, unnamed: usize) -> bool {
        let mut members = 0;
        if self.options.include_attributes {
            members = node.attributes().filter(|(_, value)| !value.is_empty()).count();
        }
        members <= INLINE_MEMBERS
            && node.fields().enumerate().all(|(index, (field, value))| {
                let is_written = self.writes(field, value, index < unnamed);
                members += usize::from(is_written);
                !is_written || members <= INLINE_MEMBERS && self.is_leaf(value)
            })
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
