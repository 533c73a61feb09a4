//! The functions of Python's `ast` module that read a node of any kind.

use std::collections::VecDeque;
use std::iter;

use crate::reflect::Value;
use crate::{Node, NodeRef, Version, WithoutPositions};

impl<'t, 'a, T: Node<'a>> From<&'t T> for NodeRef<'t, 'a> {
    fn from(node: &'t T) -> Self {
        node.as_node()
    }
}

/// The name and value of each field of a node, in the grammar's order. A field that is newer than
/// Python 3.14 is left out while it is empty.
pub fn iter_fields<'t, 'a: 't>(
    node: impl Into<NodeRef<'t, 'a>>,
) -> impl Iterator<Item = (&'static str, Value<'t, 'a>)> {
    let fields = node.into().fields();
    let shown =
        fields.filter(|(field, value)| field.exists_in(Version::DEFAULT) || !value.is_empty());
    shown.map(|(field, value)| (field.name, value))
}

/// The nodes that a node's fields hold, in order. As in Python, operators and contexts are nodes.
pub fn iter_child_nodes<'t, 'a: 't>(
    node: impl Into<NodeRef<'t, 'a>>,
) -> impl Iterator<Item = NodeRef<'t, 'a>> {
    let items = node.into().fields().flat_map(|(_, value)| {
        (0..).map_while(move |index| match value {
            Value::List(list) => list.get(index),
            single => (index == 0).then_some(single),
        })
    });
    items.filter_map(|item| match item {
        Value::Node(node) => Some(node),
        _ => None,
    })
}

/// A node and all its descendants, level by level, as Python's `ast.walk` gives them.
///
/// A [`Visitor`](crate::visit::Visitor) is several times faster.
///
/// ```
/// use pyast::{Arena, Builder, Operator, walk};
///
/// let arena = Arena::new();
/// let b = Builder::new(&arena);
/// let sum = b.bin_op(b.name("a"), Operator::Add, b.name("b")).finish();
/// let kinds: Vec<_> = walk(&sum).map(|node| node.kind().name()).collect();
/// assert_eq!(kinds, ["BinOp", "Name", "Add", "Name", "Load", "Load"]);
/// ```
pub fn walk<'t, 'a: 't>(node: impl Into<NodeRef<'t, 'a>>) -> impl Iterator<Item = NodeRef<'t, 'a>> {
    let mut waiting = VecDeque::from([node.into()]);
    iter::from_fn(move || {
        let node = waiting.pop_front()?;
        iter_child_nodes(node).for_each(|child| waiting.push_back(child));
        Some(node)
    })
}

/// Whether two trees are the same, with their positions if `compare_attributes` is set.
///
/// Constants are compared as [`Constant`](crate::Constant)'s `==` does. Unlike Python's
/// `ast.compare`, that tells `0.0` from `-0.0` and `(1,)` from `(1.0,)`, and a NaN equals a NaN.
pub fn compare<'a, 'b>(a: impl Node<'a>, b: impl Node<'b>, compare_attributes: bool) -> bool {
    if compare_attributes {
        a.as_node() == b.as_node()
    } else {
        WithoutPositions(a.as_node()) == WithoutPositions(b.as_node())
    }
}
