//! Seeded random trees of any grammar, made as JSON from its reflection tables alone.
//! The parent module names the grammar's crate `tree`.

use serde_json::{Value, json};

use super::tree::NodeKind;
use super::tree::reflect::{FieldType, Quantity, Repr};

pub(crate) struct RandomTrees(fastrand::Rng);

impl RandomTrees {
    pub(crate) fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// A node of `kind` in the JSON form, with every field and attribute written out.
    pub(crate) fn node(&mut self, kind: NodeKind, depth: u32) -> Value {
        let mut node = json!({ "_type": kind.name() });
        for field in kind.fields().iter().chain(kind.attributes()) {
            let length = if depth == 0 { 0 } else { self.0.usize(0..3) };
            let value = match field.quantity {
                Quantity::One => self.one(field.ty, depth),
                Quantity::Optional => self.optional(field.ty, depth),
                Quantity::List => (0..length).map(|_| self.one(field.ty, depth)).collect(),
                Quantity::ListOfOptional => {
                    (0..length).map(|_| self.optional(field.ty, depth)).collect()
                }
            };
            if field.since.is_none() || !(value.is_null() || value == json!([])) {
                node[field.name] = value;
            }
        }
        node
    }

    fn optional(&mut self, ty: FieldType, depth: u32) -> Value {
        if depth == 0 || self.0.u8(..4) == 0 { Value::Null } else { self.one(ty, depth) }
    }

    fn one(&mut self, ty: FieldType, depth: u32) -> Value {
        match ty.repr() {
            Repr::Node => {
                let required_children = |kind: &NodeKind| {
                    let fields = kind.fields().iter();
                    fields
                        .filter(|field| {
                            field.quantity == Quantity::One && field.ty.repr() == Repr::Node
                        })
                        .count()
                };
                let fewest = ty.kinds().iter().map(required_children).min();
                let kinds = ty
                    .kinds()
                    .iter()
                    .filter(|kind| depth > 0 || Some(required_children(kind)) == fewest);
                let kinds: Vec<_> = kinds.copied().collect();
                let kind = kinds[self.0.usize(..kinds.len())];
                self.node(kind, depth.saturating_sub(1))
            }
            Repr::Str => format!("é\"\n{}", self.0.u32(..)).into(),
            Repr::Bytes => json!({ "bytes": format!("00{:02x}", self.0.u8(..)) }),
            Repr::Bool => self.0.bool().into(),
            Repr::Int => self.0.i8(..).into(),
            Repr::Uint => self.0.u8(..).into(),
            Repr::BigInt => json!({ "int": format!("-0x1{:032x}", self.0.u128(..)) }),
            Repr::Float => self.pick([
                json!({ "float": "-0.0" }),
                json!({ "float": "nan" }),
                json!({ "float": "1.5" }),
            ]),
            Repr::Constant => self.constant(2),
            // The tests map their primitives to pairs.
            Repr::Foreign => json!([self.0.u8(..), self.0.u8(..)]),
        }
    }

    fn constant(&mut self, depth: u32) -> Value {
        let items: Value = (0..self.0.u32(..=depth)).map(|_| self.constant(depth - 1)).collect();
        let primitives = [
            json!({ "int": format!("0x1{:032x}", self.0.u128(..)) }),
            json!(self.0.i64(-(1 << 52)..1 << 52)),
            json!({ "bytes": format!("{:04x}", self.0.u16(..)) }),
            json!({ "str": [97, self.0.u32(0xd800..0xe000), 0xde00] }),
            json!({ "tuple": items }),
            json!({ "frozenset": items }),
            json!(null),
            json!(true),
            json!("text\u{0}"),
            json!({ "int": "-0x8000000000000000" }),
            json!({ "int": "0x20000000000000" }),
            json!({ "float": "5e-324" }),
            json!({ "float": "1.7976931348623157e+308" }),
            json!({ "float": "-0.0" }),
            json!({ "complex": ["nan", "-inf"] }),
            json!({ "ellipsis": null }),
        ];
        self.pick(primitives)
    }

    fn pick<const N: usize>(&mut self, choices: [Value; N]) -> Value {
        choices[self.0.usize(..N)].clone()
    }
}
