//! A checked grammar, with its Rust names chosen: all that the emitters see.

use proc_macro2::{Ident, TokenStream};

/// The major and minor number in a `@since` mark.
pub(crate) type Version = (u8, u8);

pub(crate) struct Grammar {
    /// The name of the main module: the last one that defines nodes.
    pub name: String,
    pub types: Vec<Type>,
    pub aliases: Vec<Alias>,
    /// The index of the type of a whole tree, unless the grammar has only primitives.
    pub root: Option<usize>,
}

pub(crate) struct Type {
    /// The name in the grammar, with its module if another module has the same.
    pub name: String,
    pub comment: Comment,
    pub shape: Shape,
    /// The constructors, or the product itself. A primitive has none.
    pub kinds: Vec<Kind>,
    /// The constructor that a required field of this type holds unless it is given.
    pub default: Option<usize>,
    pub has_lifetime: bool,
    /// The Rust type, unless it is a primitive.
    pub ident: Ident,
    /// The variant of `FieldType`.
    pub variant: Ident,
    /// The variant of `NodeRef`, if the type is simple.
    pub tag: Ident,
    /// What follows `visit_` in its method's name.
    pub stem: String,
}

#[derive(Clone)]
pub(crate) enum Shape {
    /// A sum whose constructors have no fields: a `Copy` enum.
    Simple,
    /// A sum of several constructors: an enum of references to structs.
    Sum,
    /// A product, or a sum of one constructor: a struct.
    Struct,
    Primitive(Primitive),
}

#[derive(Clone)]
pub(crate) struct Primitive {
    pub rust: TokenStream,
    pub repr: Repr,
}

/// How a primitive is reflected and stored. The runtime has the same enum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Repr {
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

/// A constructor or a product.
pub(crate) struct Kind {
    /// The name in the grammar, with its module if another module has the same.
    pub name: String,
    pub comment: Comment,
    /// The fields, then the attributes.
    pub members: Vec<Field>,
    /// Whether the attributes are a position, held as one `Span`.
    pub has_span: bool,
    pub has_lifetime: bool,
    /// The struct, unless the type is simple.
    pub ident: Ident,
    /// The variant of its sum's enum.
    pub variant: Ident,
    /// The variant of `NodeKind` and `NodeRef`.
    pub tag: Ident,
    /// What follows `visit_` in its method's name.
    pub stem: String,
    /// What follows `is_` and `as_` in its sum's methods.
    pub accessor: String,
    /// The method of `Builder`.
    pub builder: Ident,
}

#[derive(Clone)]
pub(crate) struct Field {
    pub name: String,
    pub comment: Comment,
    /// An index of `Grammar::types`.
    pub ty: usize,
    pub quantity: Quantity,
    pub is_attribute: bool,
    pub ident: Ident,
    /// The method of `Draft`, and the parameter of the builder.
    pub setter: Ident,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantity {
    One,
    Optional,
    List,
    ListOfOptional,
}

/// Another name for a type: an alias, or a type of a primitive module.
pub(crate) struct Alias {
    pub name: String,
    pub comment: Comment,
    pub ident: Ident,
    pub ty: usize,
}

/// The comments on a declaration.
#[derive(Clone, Default)]
pub(crate) struct Comment {
    pub lines: Vec<String>,
    pub since: Option<Version>,
    pub optional_since: Option<Version>,
}

impl Grammar {
    /// The types that are not primitives.
    pub(crate) fn node_types(&self) -> impl Iterator<Item = &Type> {
        self.types.iter().filter(|ty| ty.primitive().is_none())
    }

    /// Every constructor and product, with its type.
    pub(crate) fn kinds(&self) -> impl Iterator<Item = (&Type, &Kind)> {
        self.types.iter().flat_map(|ty| ty.kinds.iter().map(move |kind| (ty, kind)))
    }

    /// The kinds that have a struct.
    pub(crate) fn structs(&self) -> impl Iterator<Item = (&Type, &Kind)> {
        self.kinds().filter(|(ty, _)| !matches!(ty.shape, Shape::Simple))
    }

    pub(crate) fn sums(&self) -> impl Iterator<Item = &Type> {
        self.types.iter().filter(|ty| matches!(ty.shape, Shape::Sum))
    }

    pub(crate) fn type_of(&self, field: &Field) -> &Type {
        &self.types[field.ty]
    }

    /// Whether a field is an optional struct, which is held by reference.
    pub(crate) fn is_boxed(&self, field: &Field) -> bool {
        field.quantity == Quantity::Optional && matches!(self.type_of(field).shape, Shape::Struct)
    }
}

impl Type {
    pub(crate) fn primitive(&self) -> Option<&Primitive> {
        if let Shape::Primitive(primitive) = &self.shape { Some(primitive) } else { None }
    }
}

impl Kind {
    pub(crate) fn fields(&self) -> impl Iterator<Item = &Field> {
        self.members.iter().filter(|member| !member.is_attribute)
    }

    pub(crate) fn attributes(&self) -> impl Iterator<Item = &Field> {
        self.members.iter().filter(|member| member.is_attribute)
    }

    /// The members that are fields of the Rust struct. The span, if any, follows them.
    pub(crate) fn stored(&self) -> impl Iterator<Item = &Field> {
        self.members.iter().filter(|member| !(self.has_span && member.is_attribute))
    }
}

impl Quantity {
    /// What follows the type in the grammar.
    pub(crate) fn suffix(self) -> &'static str {
        match self {
            Self::One => "",
            Self::Optional => "?",
            Self::List => "*",
            Self::ListOfOptional => "?*",
        }
    }

    pub(crate) fn is_list(self) -> bool {
        matches!(self, Self::List | Self::ListOfOptional)
    }
}
