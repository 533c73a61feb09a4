//! `ast.literal_eval`.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::error::Error;
use std::fmt;

use crate::reflect::Value;
use crate::value::{self, Exception};
use crate::{Arena, Constant, Expr, Node, NodeRef, Operator, Unaryop, Version, stack};

/// How many levels of a node its `repr()` shows.
const REPR_DEPTH: usize = 3;

/// The value of a literal. It displays as Python's `repr()` does.
///
/// `==` compares as [`Constant`]'s does, and heeds the order of a set or a dict.
#[derive(Clone, Copy)]
pub enum Literal<'a> {
    /// An immutable value, which may be a tuple of such values.
    Constant(Constant<'a>),
    /// A tuple that holds a list, a set or a dict.
    Tuple(&'a [Literal<'a>]),
    /// A list.
    List(&'a [Literal<'a>]),
    /// A set. Of equal items the first stays, in its place.
    Set(&'a [Literal<'a>]),
    /// A dict. Of equal keys the first stays, with the last one's value.
    Dict(&'a [(Literal<'a>, Literal<'a>)]),
}

/// The exception that Python's `literal_eval` raises.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LiteralError {
    /// `ValueError` for what is no literal, `TypeError` for a key that cannot be hashed, or
    /// `OverflowError` for a real part that no float holds.
    pub class: Exception,
    /// Python's message.
    pub message: String,
}

impl fmt::Display for LiteralError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}: {}", self.class, self.message)
    }
}

impl Error for LiteralError {}

type Outcome<T> = Result<T, LiteralError>;

/// Evaluates an expression, or an `Expression`, that holds only constants, displays of them,
/// `set()`, signed numbers and sums such as `1 + 2j`.
///
/// ```
/// let arena = pyast::Arena::new();
/// let b = pyast::Builder::new(&arena);
/// let list = b.list().elts([b.unary_op(pyast::Unaryop::USub, b.constant(1))]).finish();
/// assert_eq!(pyast::literal_eval(&arena, &list)?.to_string(), "[-1]");
/// # Ok::<(), pyast::LiteralError>(())
/// ```
///
/// # Errors
///
/// Where Python's function raises.
pub fn literal_eval<'a>(arena: &'a Arena, node: impl Node<'a>) -> Outcome<Literal<'a>> {
    match node.as_node() {
        NodeRef::Expression(expression) => convert(arena, expression.body.as_node()),
        node => convert(arena, node),
    }
}

fn convert<'a>(arena: &'a Arena, node: NodeRef<'_, 'a>) -> Outcome<Literal<'a>> {
    let item = |expr: &Expr<'a>| stack::guard(|| convert(arena, expr.as_node()));
    Ok(match node {
        NodeRef::Constant(constant) => Literal::Constant(constant.value),
        NodeRef::Tuple(tuple) => {
            let items = tuple.elts.iter().map(item).collect::<Outcome<Vec<_>>>()?;
            match items.iter().map(|item| item.as_constant()).collect::<Option<Vec<_>>>() {
                Some(constants) => Literal::Constant(Constant::Tuple(arena.slice(&constants))),
                None => Literal::Tuple(arena.slice(&items)),
            }
        }
        NodeRef::List(list) => Literal::List(arena.try_list(list.elts.iter().map(item))?),
        NodeRef::Set(set) => {
            let entries = set.elts.iter().map(|element| Ok((item(element)?, ())));
            let entries = distinct(arena, entries, "set element")?;
            Literal::Set(arena.list(entries.into_iter().map(|(element, ())| element)))
        }
        NodeRef::Call(call)
            if call.func.as_name().is_some_and(|name| name.id == "set")
                && call.args.is_empty()
                && call.keywords.is_empty() =>
        {
            Literal::Set(&[])
        }
        NodeRef::Dict(dict) if dict.keys.len() == dict.values.len() => {
            let entries = dict.keys.iter().zip(&*dict.values).map(|(key, value)| {
                Ok((item(key.as_ref().ok_or_else(|| malformed(None))?)?, item(value)?))
            });
            Literal::Dict(arena.list(distinct(arena, entries, "dict key")?))
        }
        NodeRef::BinOp(sum) if matches!(sum.op, Operator::Add | Operator::Sub) => {
            let left = signed_number(arena, sum.left.as_node())?;
            let right = number(sum.right.as_node())?;
            let (Constant::Int(_) | Constant::Float(_), Constant::Complex(..)) = (left, right)
            else {
                return Err(malformed(Some(node)));
            };
            Literal::Constant(value::binary(arena, left, sum.op, right).map_err(|_| {
                let message = "int too large to convert to float".into();
                LiteralError { class: Exception::OverflowError, message }
            })?)
        }
        _ => Literal::Constant(signed_number(arena, node)?),
    })
}

fn signed_number<'a>(arena: &'a Arena, node: NodeRef<'_, 'a>) -> Outcome<Constant<'a>> {
    match node {
        NodeRef::UnaryOp(signed) if matches!(signed.op, Unaryop::UAdd | Unaryop::USub) => {
            let magnitude = number(signed.operand.as_node())?;
            value::unary(arena, signed.op, magnitude).map_err(|_| malformed(Some(node)))
        }
        _ => number(node),
    }
}

fn number<'a>(node: NodeRef<'_, 'a>) -> Outcome<Constant<'a>> {
    match node {
        NodeRef::Constant(constant)
            if let Constant::Int(_) | Constant::Float(_) | Constant::Complex(..) =
                constant.value =>
        {
            Ok(constant.value)
        }
        _ => Err(malformed(Some(node))),
    }
}

/// Fills a table an entry at a time, so that errors come in Python's order.
fn distinct<'a, V>(
    arena: &'a Arena,
    entries: impl Iterator<Item = Outcome<(Literal<'a>, V)>>,
    role: &str,
) -> Outcome<Vec<(Literal<'a>, V)>> {
    let (mut kept, mut places) = (Vec::<(Literal<'a>, V)>::new(), HashMap::<_, usize>::new());
    for entry in entries {
        let (key, value) = entry?;
        let constant = key.as_constant().ok_or_else(|| unhashable(key, role))?;
        match value::key(arena, constant).map(|canonical| places.entry(canonical)) {
            Some(Entry::Occupied(place)) => kept[*place.get()].1 = value,
            new => {
                new.map(|place| place.or_insert(kept.len()));
                kept.push((key, value));
            }
        }
    }
    Ok(kept)
}

fn unhashable(key: Literal<'_>, role: &str) -> LiteralError {
    let mut culprit = key;
    while let Literal::Tuple(items) = culprit
        && let Some(&mutable) = items.iter().find(|item| item.as_constant().is_none())
    {
        culprit = mutable;
    }
    let (outer, inner) = (key.type_name(), culprit.type_name());
    let message = format!("cannot use '{outer}' as a {role} (unhashable type: '{inner}')");
    LiteralError { class: Exception::TypeError, message }
}

fn malformed(node: Option<NodeRef<'_, '_>>) -> LiteralError {
    let line = node.and_then(|node| node.span()?.attributes()[0]).filter(|&line| line != 0);
    let place = line.map(|line| format!(" on line {line}")).unwrap_or_default();
    let shown = shallow_repr(node.map_or(Value::None, Value::Node), REPR_DEPTH);
    let message = format!("malformed node or string{place}: {shown}");
    LiteralError { class: Exception::ValueError, message }
}

/// `repr()` of a node, which leaves out the deeper levels and the middle of each list.
fn shallow_repr(value: Value<'_, '_>, depth: usize) -> String {
    match value {
        Value::Node(node) if depth == 0 => format!("{}(...)", node.kind().name()),
        Value::Node(node) => {
            let fields = node.fields().filter(|(field, _)| field.exists_in(Version::DEFAULT));
            let fields =
                fields.map(|(field, it)| format!("{}={}", field.name, shallow_repr(it, depth - 1)));
            format!("{}({})", node.kind().name(), fields.collect::<Vec<_>>().join(", "))
        }
        Value::List(list) => {
            let item = |index| shallow_repr(list.get(index).unwrap_or(Value::None), depth);
            match list.len() {
                0 => "[]".into(),
                1 => format!("[{}]", item(0)),
                2 => format!("[{}, {}]", item(0), item(1)),
                length => format!("[{}, ..., {}]", item(0), item(length - 1)),
            }
        }
        Value::Str(text) => Constant::from(text).repr().to_string(),
        Value::Int(number) => number.to_string(),
        Value::Constant(constant) => constant.repr().to_string(),
        _ => "None".into(),
    }
}

impl<'a> Literal<'a> {
    /// The value, if it is immutable.
    pub fn as_constant(self) -> Option<Constant<'a>> {
        if let Self::Constant(value) = self { Some(value) } else { None }
    }

    /// The name of the value's Python type.
    pub fn type_name(self) -> &'static str {
        match self {
            Self::Constant(value) => value.type_name(),
            Self::Tuple(_) => "tuple",
            Self::List(_) => "list",
            Self::Set(_) => "set",
            Self::Dict(_) => "dict",
        }
    }
}

impl PartialEq for Literal<'_> {
    fn eq(&self, other: &Self) -> bool {
        stack::guard(|| match (self, other) {
            (Self::Constant(a), Self::Constant(b)) => a == b,
            (Self::Tuple(a), Self::Tuple(b))
            | (Self::List(a), Self::List(b))
            | (Self::Set(a), Self::Set(b)) => a == b,
            (Self::Dict(a), Self::Dict(b)) => a == b,
            _ => false,
        })
    }
}

impl Eq for Literal<'_> {}

impl fmt::Display for Literal<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { ", " };
        let (open, items, close) = match *self {
            Self::Constant(value) => return write!(formatter, "{}", value.repr()),
            Self::Tuple(items @ [_]) => ("(", items, ",)"),
            Self::Tuple(items) => ("(", items, ")"),
            Self::List(items) => ("[", items, "]"),
            Self::Set([]) => return formatter.write_str("set()"),
            Self::Set(items) => ("{", items, "}"),
            Self::Dict(entries) => {
                formatter.write_str("{")?;
                for (index, (key, value)) in entries.iter().enumerate() {
                    stack::guard(|| write!(formatter, "{}{key}: {value}", comma(index)))?;
                }
                return formatter.write_str("}");
            }
        };
        formatter.write_str(open)?;
        for (index, item) in items.iter().enumerate() {
            stack::guard(|| write!(formatter, "{}{item}", comma(index)))?;
        }
        formatter.write_str(close)
    }
}

impl fmt::Debug for Literal<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
