//! Reflection: the fields of any node, by name and type, without code for each kind.

use super::{Constant, Int, NodeKind, NodeRef, Version};

pub use super::foreign::ForeignValue;
pub use super::kinds::FieldType;

/// Any node: a sum type, a constructor's struct or a product.
pub trait Node<'a> {
    /// A reference that can stand for a node of any kind.
    fn as_node(&self) -> NodeRef<'_, 'a>;
}

impl<'a> Node<'a> for NodeRef<'_, 'a> {
    fn as_node(&self) -> NodeRef<'_, 'a> {
        *self
    }
}

impl<'a, T: Node<'a> + ?Sized> Node<'a> for &T {
    fn as_node(&self) -> NodeRef<'_, 'a> {
        T::as_node(self)
    }
}

impl<'a, T: Node<'a> + ?Sized> Node<'a> for &mut T {
    fn as_node(&self) -> NodeRef<'_, 'a> {
        T::as_node(self)
    }
}

/// The identity of a node, as a key for side tables.
///
/// It is the node's kind and address. A constructor of a sum type keeps it for the arena's life.
/// A product is stored within its parent or list, so it keeps it until that list is rebuilt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId {
    address: usize,
    kind: NodeKind,
}

/// How much [`NodeRef::prefetch`] loads: enough cache lines to leave no gap before its next call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// For a node like one of Python's expressions.
    Expression = 4,
    /// For a node like one of Python's statements.
    Statement = 10,
}

/// What the grammar says of a kind of node.
pub(super) struct KindInfo {
    pub(super) name: &'static str,
    pub(super) ty: FieldType,
    pub(super) fields: &'static [FieldInfo],
    pub(super) attributes: &'static [FieldInfo],
    pub(super) has_span: bool,
    pub(super) is_leaf: bool,
    pub(super) since: Option<Version>,
}

impl NodeKind {
    /// The name of the constructor or product in the grammar.
    #[inline]
    pub fn name(self) -> &'static str {
        self.info().name
    }

    /// The type that nodes of this kind belong to.
    #[inline]
    pub fn ty(self) -> FieldType {
        self.info().ty
    }

    /// The fields in the grammar's order: Python's `_fields` and `_field_types`.
    #[inline]
    pub fn fields(self) -> &'static [FieldInfo] {
        self.info().fields
    }

    /// The attributes in the grammar's order: Python's `_attributes`.
    #[inline]
    pub fn attributes(self) -> &'static [FieldInfo] {
        self.info().attributes
    }

    /// Whether the attributes are a position, held as a [`Span`](super::Span).
    #[inline]
    pub fn has_span(self) -> bool {
        self.info().has_span
    }

    /// Whether it holds no node that has fields of its own.
    #[inline]
    pub fn is_leaf(self) -> bool {
        // Walks ask this of every node, so it has a table of its own.
        static LEAVES: [bool; NodeKind::ALL.len()] = {
            let (mut leaves, mut index) = ([false; NodeKind::ALL.len()], 0);
            while index < leaves.len() {
                leaves[index] = NodeKind::ALL[index].info().is_leaf;
                index += 1;
            }
            leaves
        };
        LEAVES[self as usize]
    }

    /// The version that added this kind, if the grammar marks it with `@since`.
    pub fn since(self) -> Option<Version> {
        self.info().since
    }
}

/// What the grammar says of a field or an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FieldInfo {
    /// Its name in the grammar.
    pub name: &'static str,
    /// The type of the value, or of each item.
    pub ty: FieldType,
    /// How many values it holds.
    pub quantity: Quantity,
    /// The version that added it, if the grammar marks it with `@since`.
    pub since: Option<Version>,
    /// The version before which it is required, if the grammar marks it with `@optional_since`.
    pub optional_since: Option<Version>,
}

impl FieldInfo {
    /// Describes a field that every version has.
    pub const fn new(name: &'static str, ty: FieldType, quantity: Quantity) -> Self {
        Self { name, ty, quantity, since: None, optional_since: None }
    }

    /// Whether trees of `version` have this field.
    #[inline]
    pub fn exists_in(&self, version: Version) -> bool {
        self.since.is_none_or(|since| since <= version)
    }
}

/// How many values a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantity {
    /// `T`
    One,
    /// `T?`
    Optional,
    /// `T*`
    List,
    /// `T?*`
    ListOfOptional,
}

/// Which variant of [`Value`] the values of a type are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each is named after its variant of `Value`")]
pub enum Repr {
    Node,
    Str,
    Bytes,
    Bool,
    Int,
    Uint,
    BigInt,
    Float,
    Constant,
    Foreign,
}

/// The content of a field.
#[derive(Clone, Copy)]
pub enum Value<'t, 'a> {
    /// An absent optional, or a missing position.
    None,
    /// A node.
    Node(NodeRef<'t, 'a>),
    /// A list.
    List(List<'t, 'a>),
    /// An identifier or a string.
    Str(&'a str),
    /// A byte string.
    Bytes(&'a [u8]),
    /// A boolean.
    Bool(bool),
    /// A signed integer.
    Int(i64),
    /// An unsigned integer.
    Uint(u64),
    /// An integer of any size.
    BigInt(Int<'a>),
    /// A float.
    Float(f64),
    /// A constant.
    Constant(&'t Constant<'a>),
    /// A value of a type that was mapped when the code was generated.
    Foreign(&'t dyn ForeignValue),
}

impl Value<'_, '_> {
    /// Whether this is an absent optional or an empty list.
    #[inline]
    pub fn is_empty(self) -> bool {
        match self {
            Self::None => true,
            Self::List(list) => list.is_empty(),
            _ => false,
        }
    }
}

/// A list of any item type.
#[derive(Clone, Copy)]
pub struct List<'t, 'a> {
    items: &'t dyn Items<'a>,
    len: usize,
}

impl<'t, 'a> List<'t, 'a> {
    /// The number of items.
    #[inline]
    pub fn len(self) -> usize {
        self.len
    }

    /// Whether there are no items.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// The item at `index`.
    #[inline]
    pub fn get(self, index: usize) -> Option<Value<'t, 'a>> {
        (index < self.len).then(|| self.items.item(index))
    }

    /// The items, in order.
    #[inline]
    pub fn iter(
        self,
    ) -> impl DoubleEndedIterator<Item = Value<'t, 'a>> + ExactSizeIterator + Clone {
        (0..self.len).map(move |index| self.items.item(index))
    }
}

trait Items<'a> {
    fn item(&self, index: usize) -> Value<'_, 'a>;
}

impl<'a, T: Reflect<'a>> Items<'a> for &mut [T] {
    fn item(&self, index: usize) -> Value<'_, 'a> {
        self.get(index).map_or(Value::None, T::value)
    }
}

impl<'t, 'a> NodeRef<'t, 'a> {
    /// The node's identity, for side tables.
    #[inline]
    pub fn id(self) -> NodeId {
        NodeId { address: self.address(), kind: self.kind() }
    }

    /// Has the processor start loading what a walk needs after this node. Call it for each node
    /// that is no leaf.
    ///
    /// An arena fills downwards, so a parser leaves later nodes below this one. A walk reads them in
    /// a zigzag, which the processor cannot follow by itself.
    #[inline(always)]
    pub fn prefetch(self, reach: Reach) {
        const LINE: usize = 64;
        const AHEAD: usize = 16 << 10;
        let origin: &[u8] = &[];
        let index = self.address().wrapping_sub(origin.as_ptr().addr());
        for line in 0..reach as usize {
            prefetch_index::prefetch_index(origin, index.wrapping_sub(AHEAD + line * LINE));
        }
    }

    /// Calls `each` with each field's index, description and value, until it fails.
    ///
    /// This is quicker than [`NodeRef::fields`]: an inlined `each` is compiled for each field of each
    /// kind, with its name and type known.
    ///
    /// # Errors
    ///
    /// The first error of `each`.
    #[inline(always)]
    pub fn try_each_field<E>(
        self,
        mut each: impl FnMut(usize, &'static FieldInfo, Value<'t, 'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.try_each_member(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |kind, index, value| match kind.fields().get(index) {
                Some(field) => each(index, field, value),
                None => Ok(()),
            },
        )
    }

    /// The field at `index` of [`NodeKind::fields`].
    #[inline]
    pub fn field(self, index: usize) -> Option<Value<'t, 'a>> {
        (index < self.kind().fields().len()).then(|| self.member(index))
    }

    /// Each field with its value, in the grammar's order.
    #[inline]
    pub fn fields(
        self,
    ) -> impl DoubleEndedIterator<Item = (&'static FieldInfo, Value<'t, 'a>)> + ExactSizeIterator + Clone
    {
        let fields = self.kind().fields().iter().enumerate();
        fields.map(move |(index, field)| (field, self.member(index)))
    }

    /// Each attribute with its value, in the grammar's order.
    #[inline]
    pub fn attributes(
        self,
    ) -> impl ExactSizeIterator<Item = (&'static FieldInfo, Value<'t, 'a>)> + Clone {
        let info = self.kind().info();
        let position = self.span().map(super::Span::attributes);
        info.attributes.iter().enumerate().map(move |(index, attribute)| {
            let value = match position {
                Some(position) => {
                    position[index].map_or(Value::None, |value| Value::Int(value.into()))
                }
                None => self.member(info.fields.len() + index),
            };
            (attribute, value)
        })
    }
}

/// The type of a field.
pub trait Reflect<'a> {
    /// The field's content.
    fn value(&self) -> Value<'_, 'a>;
}

impl<'a, T: Reflect<'a>> Reflect<'a> for Option<T> {
    #[inline]
    fn value(&self) -> Value<'_, 'a> {
        self.as_ref().map_or(Value::None, T::value)
    }
}

impl<'a, T: Reflect<'a>> Reflect<'a> for &mut T {
    #[inline]
    fn value(&self) -> Value<'_, 'a> {
        T::value(self)
    }
}

impl<'a, T: Reflect<'a>> Reflect<'a> for &mut [T] {
    #[inline]
    fn value(&self) -> Value<'_, 'a> {
        Value::List(List { items: self, len: self.len() })
    }
}

impl<'a> Reflect<'a> for Constant<'a> {
    #[inline]
    fn value(&self) -> Value<'_, 'a> {
        Value::Constant(self)
    }
}

macro_rules! reflect_primitives {
    ($($variant:ident($wide:ty): $($name:ty),*;)*) => {$($(
        impl<'a> Reflect<'a> for $name {
            #[inline]
            fn value(&self) -> Value<'_, 'a> {
                Value::$variant(*self as $wide)
            }
        }
    )*)*};
}

reflect_primitives! {
    Str(&'a str): &'a str;
    Bytes(&'a [u8]): &'a [u8];
    Bool(bool): bool;
    Int(i64): i8, i16, i32, i64, isize;
    Uint(u64): u8, u16, u32, u64, usize;
    BigInt(Int<'a>): Int<'a>;
    Float(f64): f32, f64;
}
