//! Writing JSON directly. The text is what `serde_json` would write, but the punctuation and the
//! keys, which are most of it, are not searched for characters to escape.

use std::io;

use super::super::reflect::{List, Reach, Value};
use super::super::{NodeRef, Version, stack};
use super::write::Stored;

/// How much text is gathered for each write.
const CHUNK: usize = 32 << 10;

pub(super) fn write(
    writer: &mut dyn io::Write,
    node: NodeRef<'_, '_>,
    version: Option<Version>,
) -> io::Result<()> {
    let mut text = Text { writer, out: Vec::new(), version };
    text.node(node)?;
    text.writer.write_all(&text.out)
}

struct Text<'w> {
    writer: &'w mut dyn io::Write,
    out: Vec<u8>,
    version: Option<Version>,
}

impl Text<'_> {
    #[inline(always)]
    fn push(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    #[inline(never)]
    fn node(&mut self, node: NodeRef<'_, '_>) -> io::Result<()> {
        if !stack::has_room() {
            return stack::make_room(|| self.node(node));
        }
        if self.out.len() >= CHUNK {
            self.writer.write_all(&self.out)?;
            self.out.clear();
        }
        node.prefetch(Reach::Expression);
        let kind = node.kind();
        self.push(r#"{"_type":""#);
        self.push(kind.name());
        self.push("\"");
        node.try_each_field(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |_, field, value| {
                if field.since > self.version && value.is_empty() {
                    return Ok(());
                }
                self.member(field.name, value)
            },
        )?;
        match node.span().filter(|_| kind.attributes().len() == 4) {
            Some(span) => {
                let [line, column, end_line, end_column] = span.attributes();
                self.position(r#","lineno":"#, line)?;
                self.position(r#","col_offset":"#, column)?;
                self.position(r#","end_lineno":"#, end_line)?;
                self.position(r#","end_col_offset":"#, end_column)?;
            }
            None => node.attributes().try_for_each(|(it, value)| self.member(it.name, value))?,
        }
        self.push("}");
        Ok(())
    }

    #[inline(always)]
    fn position(&mut self, key: &str, number: Option<i32>) -> io::Result<()> {
        self.push(key);
        Ok(serde_json::to_writer(&mut self.out, &number)?)
    }

    #[inline(always)]
    fn member(&mut self, name: &str, value: Value<'_, '_>) -> io::Result<()> {
        self.push(",\"");
        self.push(name);
        self.push("\":");
        self.value(value)
    }

    #[inline(always)]
    fn value(&mut self, value: Value<'_, '_>) -> io::Result<()> {
        match value {
            Value::None => self.push("null"),
            Value::Node(node) => self.node(node)?,
            Value::List(list) => self.list(list)?,
            _ => self.primitive(value)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn primitive(&mut self, value: Value<'_, '_>) -> io::Result<()> {
        Ok(serde_json::to_writer(&mut self.out, &Stored::primitive(value))?)
    }

    #[inline(never)]
    fn list(&mut self, list: List<'_, '_>) -> io::Result<()> {
        self.push("[");
        for (index, item) in list.iter().enumerate() {
            if index > 0 {
                self.push(",");
            }
            self.value(item)?;
        }
        self.push("]");
        Ok(())
    }
}
