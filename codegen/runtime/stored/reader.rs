//! What both forms share in reading: nodes made from their members, the depth limit and the path.

use std::borrow::Cow;
use std::fmt::Display;
use std::{mem, ptr};

use serde::de;

use super::super::reflect::{FieldInfo, Quantity};
use super::super::{Arena, MAX_DEPTH, NodeKind, Span, stack};
use super::super::{Path, Step};
use super::construct::construct;
use super::error::{ReadError, ReadErrorKind};
use super::item::{FromItem, Item, Mismatch, Nested, Problem, Readable};

/// Operators, contexts and the parts of constants nest below the deepest node.
const MAX_LEVELS: usize = MAX_DEPTH + 1024;

/// The two kinds of nesting, each of which has the limit to itself.
#[derive(Clone, Copy)]
pub(super) enum Level {
    Object,
    List,
}

pub(super) struct Reader<'r, 'a> {
    pub(super) arena: &'a Arena,
    /// The members read so far of all the objects that are open.
    pub(super) members: Vec<(Cow<'r, str>, Item<'a>)>,
    /// Tells whether the number just read was written as an integer, where the text is at hand.
    pub(super) was_integer: Option<&'r dyn Fn() -> bool>,
    levels: [usize; 2],
    failure: Option<ReadErrorKind>,
    /// The path to the failure, filled from its far end as the error returns.
    steps: Vec<Step>,
}

impl<'r, 'a> Reader<'r, 'a> {
    pub(super) fn new(arena: &'a Arena) -> Self {
        Self {
            arena,
            members: Vec::new(),
            was_integer: None,
            levels: [0; 2],
            failure: None,
            steps: Vec::new(),
        }
    }

    /// Keeps the cause of a failure, which serde's error types cannot carry.
    #[cold]
    pub(super) fn fail<E: de::Error>(&mut self, kind: ReadErrorKind) -> E {
        self.failure = Some(kind);
        E::custom("not a tree")
    }

    /// Records that `error` happened within `step`.
    #[cold]
    pub(super) fn within<E>(&mut self, step: Step, error: E) -> E {
        self.steps.push(step);
        error
    }

    /// Reads something one level further in.
    pub(super) fn nested<T, E: de::Error>(
        &mut self,
        level: Level,
        read: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        if self.levels[level as usize] == MAX_LEVELS {
            return Err(self.fail(ReadErrorKind::TooDeep));
        }
        self.levels[level as usize] += 1;
        let result = stack::guard(|| read(self));
        self.levels[level as usize] -= 1;
        result
    }

    /// Reads the items of a list. Its claimed length is not trusted.
    pub(super) fn list<E: de::Error>(
        &mut self,
        mut next: impl FnMut(&mut Self) -> Result<Option<Item<'a>>, E>,
    ) -> Result<Item<'a>, E> {
        self.nested(Level::List, |reader| {
            let mut items = Nested(Vec::new());
            while let Some(item) =
                next(reader).map_err(|error| reader.within(Step::Index(items.len()), error))?
            {
                items.0.push(item);
            }
            Ok(Item::List(items))
        })
    }

    /// Makes a node from the members from `start` on, and removes them. Its position is among
    /// them unless it is given.
    pub(super) fn node<E: de::Error>(
        &mut self,
        kind: NodeKind,
        start: usize,
        span: Option<Span>,
    ) -> Result<Item<'a>, E> {
        let mut members = Members { reader: self, kind, span, next_member: start, next_field: 0 };
        let node = construct(kind, &mut members);
        let used = members.next_member;
        let node = node.map_err(|failure| self.fail::<E>(failure))?;
        if let Some((key, _)) = self.members.get(used) {
            let known =
                kind.fields().iter().chain(kind.attributes()).any(|field| field.name == key);
            let problem = if known { "repeats the" } else { "has no" };
            return Err(self.fail(ReadErrorKind::Malformed(format!(
                "{} {problem} field {key:?}",
                kind.name()
            ))));
        }
        self.members.truncate(start);
        Ok(Item::Node(node))
    }

    /// Turns what was read into the root, or into an error with its path.
    pub(super) fn finish<T: Readable<'a>>(
        mut self,
        item: Result<Item<'a>, impl Display>,
    ) -> Result<T, ReadError> {
        let kind = match item.map(|item| T::from_item(item, self.arena)) {
            Ok(Ok(root)) => return Ok(root),
            Ok(Err(Mismatch { problem: Problem::Found(found), .. })) => {
                ReadErrorKind::WrongRoot { expected: T::TYPE, found }
            }
            Ok(Err(Mismatch { problem: Problem::Malformed(message), .. })) => {
                ReadErrorKind::Malformed(message)
            }
            Err(error) => {
                self.failure.unwrap_or_else(|| ReadErrorKind::Malformed(error.to_string()))
            }
        };
        self.steps.reverse();
        Err(ReadError { kind, path: Path(self.steps) })
    }
}

/// Hands out a node's members in the grammar's order, whatever order they were read in.
pub(super) struct Members<'m, 'r, 'a> {
    reader: &'m mut Reader<'r, 'a>,
    kind: NodeKind,
    span: Option<Span>,
    /// The members before this one have been handed out.
    next_member: usize,
    next_field: usize,
}

#[allow(dead_code, reason = "not every grammar has fields and positions")]
impl<'a> Members<'_, '_, 'a> {
    pub(super) fn arena(&self) -> &'a Arena {
        self.reader.arena
    }

    /// The next field or attribute, or its default if it was left out.
    pub(super) fn take<T: FromItem<'a>>(&mut self) -> Result<T, ReadErrorKind> {
        let (field, item) = self.next_item();
        let item = match (item, field.quantity, field.ty.default_kind()) {
            (Some(item), ..) => item,
            (None, Quantity::Optional, _) => Item::Null,
            (None, Quantity::List | Quantity::ListOfOptional, _) => Item::List(Nested(Vec::new())),
            (None, Quantity::One, Some(default)) => Item::Node(construct(default, self)?),
            (None, Quantity::One, None) => {
                return Err(ReadErrorKind::MissingField { node: self.kind, field });
            }
        };
        self.convert(field, item)
    }

    /// The position, of which any part may be left out.
    pub(super) fn span(&mut self) -> Result<Span, ReadErrorKind> {
        if let Some(span) = self.span {
            return Ok(span);
        }
        let mut attributes = [None; 4];
        for attribute in attributes.iter_mut().take(self.kind.attributes().len()) {
            let (field, item) = self.next_item();
            *attribute = self.convert(field, item.unwrap_or_default())?;
        }
        Ok(Span::from_attributes(attributes))
    }

    #[inline]
    fn next_item(&mut self) -> (&'static FieldInfo, Option<Item<'a>>) {
        let fields = self.kind.fields();
        let field = fields
            .get(self.next_field)
            .unwrap_or_else(|| &self.kind.attributes()[self.next_field - fields.len()]);
        self.next_field += 1;
        let rest = &mut self.reader.members[self.next_member..];
        // The compact form gives the grammar's own names, in their order.
        if !rest.first().is_some_and(|(key, _)| ptr::eq(&**key, field.name) || key == field.name) {
            let Some(place) = rest.iter().position(|(key, _)| key == field.name) else {
                return (field, None);
            };
            rest.swap(0, place);
        }
        self.next_member += 1;
        (field, Some(mem::take(&mut rest[0].1)))
    }

    fn convert<T: FromItem<'a>>(
        &mut self,
        field: &'static FieldInfo,
        item: Item<'a>,
    ) -> Result<T, ReadErrorKind> {
        T::from_item(item, self.reader.arena).map_err(|mismatch| self.explain(field, mismatch))
    }

    #[cold]
    fn explain(&mut self, field: &'static FieldInfo, mismatch: Mismatch) -> ReadErrorKind {
        self.reader.steps.extend(mismatch.index.map(Step::Index));
        self.reader.steps.push(Step::Field(field.name.into()));
        match mismatch.problem {
            Problem::Found(found) => ReadErrorKind::WrongValue { node: self.kind, field, found },
            Problem::Malformed(message) => ReadErrorKind::Malformed(message),
        }
    }
}
