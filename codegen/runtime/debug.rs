//! `Debug` for trees of any depth.
//!
//! The standard builders are not used: with `{:#?}` each level passes its text through all the
//! levels above it, which takes quadratic time and overflows the stack.

use std::fmt::{self, Debug, Formatter};

use super::reflect::Value;
use super::{NodeRef, stack};

/// Deeper levels are not indented further, so that the output stays linear in size.
const MAX_INDENT: usize = 64;

impl Debug for NodeRef<'_, '_> {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        write_value(formatter, Value::Node(*self), 0)
    }
}

impl Debug for Value<'_, '_> {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        write_value(formatter, *self, 0)
    }
}

fn write_value(formatter: &mut Formatter<'_>, value: Value<'_, '_>, depth: usize) -> fmt::Result {
    match value {
        Value::None => formatter.write_str("None"),
        Value::Node(node) => stack::guard(|| write_node(formatter, node, depth)),
        Value::List(list) if list.is_empty() => formatter.write_str("[]"),
        Value::List(list) => {
            formatter.write_str("[")?;
            for (index, item) in list.iter().enumerate() {
                separate(formatter, if index == 0 { ("", "") } else { (",", " ") }, depth + 1)?;
                write_value(formatter, item, depth + 1)?;
            }
            separate(formatter, ("", ""), depth)?;
            formatter.write_str("]")
        }
        Value::Str(text) => text.fmt(formatter),
        Value::Bytes(bytes) => write!(formatter, "b\"{}\"", bytes.escape_ascii()),
        Value::Bool(value) => value.fmt(formatter),
        Value::Int(value) => value.fmt(formatter),
        Value::Uint(value) => value.fmt(formatter),
        Value::BigInt(value) => value.fmt(formatter),
        Value::Float(value) => value.fmt(formatter),
        Value::Constant(value) => value.fmt(formatter),
        Value::Foreign(value) => write!(formatter, "{value:?}"),
    }
}

fn write_node(formatter: &mut Formatter<'_>, node: NodeRef<'_, '_>, depth: usize) -> fmt::Result {
    formatter.write_str(node.kind().name())?;
    let mut mark = " {";
    let attributes = node.attributes().filter(|_| node.span().is_none());
    for (field, value) in node.fields().chain(attributes) {
        separate(formatter, (mark, " "), depth + 1)?;
        write!(formatter, "{}: ", field.name)?;
        write_value(formatter, value, depth + 1)?;
        mark = ",";
    }
    if let Some(span) = node.span() {
        separate(formatter, (mark, " "), depth + 1)?;
        write!(formatter, "span: {span:?}")?;
    } else if mark != "," {
        return Ok(());
    }
    separate(formatter, ("", " "), depth)?;
    formatter.write_str("}")
}

/// Writes `mark`, then a new line with `{:#?}`, or else `gap`.
fn separate(formatter: &mut Formatter<'_>, (mark, gap): (&str, &str), depth: usize) -> fmt::Result {
    if formatter.alternate() {
        write!(formatter, "{mark}\n{:1$}", "", 4 * depth.min(MAX_INDENT))
    } else {
        write!(formatter, "{mark}{gap}")
    }
}
