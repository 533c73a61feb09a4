//! The JSON Schema of a tree.

use serde_json::{Map, Value, json};

use super::MARKER;
use crate::model::{Field, Grammar, Kind, Quantity, Repr, Shape, Type};

/// The name of the definition of a constant. No name of a grammar has a hyphen.
const CONSTANT: &str = "any-constant";

pub(super) fn generate(grammar: &Grammar) -> String {
    let mut definitions = vec![(CONSTANT.to_owned(), constant())];
    for ty in grammar.node_types() {
        definitions.push((type_key(ty), node_type(grammar, ty)));
        if matches!(ty.shape, Shape::Sum) {
            definitions
                .extend(ty.kinds.iter().map(|kind| (kind.name.clone(), node(grammar, kind))));
        }
    }
    // One definition a line keeps the file short, and its diffs readable.
    let lines: Vec<_> =
        definitions.iter().map(|(name, schema)| format!("    {}: {schema}", json!(name))).collect();
    let root = grammar.root.map(|root| format!("#/$defs/{}", type_key(&grammar.types[root])));
    format!(
        "{{ \"$comment\": {},\n  \"$schema\": \"https://json-schema.org/draft/2020-12/schema\",\n  \
         \"title\": {},\n  \"$ref\": {},\n  \"$defs\": {{\n{}\n  }}\n}}\n",
        json!(MARKER),
        json!(format!("A tree of the grammar {}", grammar.name)),
        json!(root),
        lines.join(",\n"),
    )
}

/// Types start with a small letter by convention only, so those that do not are kept apart from
/// the constructors.
fn type_key(ty: &Type) -> String {
    let is_capital =
        ty.name.rsplit('.').next().is_some_and(|name| name.starts_with(char::is_uppercase));
    if is_capital { format!("type-{}", ty.name) } else { ty.name.clone() }
}

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/$defs/{name}") })
}

fn node_type(grammar: &Grammar, ty: &Type) -> Value {
    let names: Vec<_> = ty.kinds.iter().map(|kind| &kind.name).collect();
    let mut schema = json!({ "type": "object", "required": ["_type"], "properties": { "_type": { "enum": names } } });
    match (&ty.shape, &ty.kinds[..]) {
        (Shape::Struct, [kind]) => return node(grammar, kind),
        // With `oneOf`, a validator would descend once for each constructor that has a field's name.
        (Shape::Sum, _) => {
            let case = |name| json!({ "if": { "properties": { "_type": { "const": name } } }, "then": reference(name) });
            schema["allOf"] = names.iter().map(|name| case(name)).collect();
        }
        _ => schema["additionalProperties"] = false.into(),
    }
    schema
}

fn node(grammar: &Grammar, kind: &Kind) -> Value {
    let mut properties = Map::from_iter([("_type".to_owned(), json!({ "const": kind.name }))]);
    let mut required = vec!["_type"];
    for field in &kind.members {
        let is_position = kind.has_span && field.is_attribute;
        let quantity = if is_position { Quantity::Optional } else { field.quantity };
        properties.insert(field.name.clone(), member(grammar, field, quantity));
        if quantity == Quantity::One && grammar.type_of(field).default.is_none() {
            required.push(&field.name);
        }
    }
    json!({ "type": "object", "required": required, "properties": properties, "additionalProperties": false })
}

fn member(grammar: &Grammar, field: &Field, quantity: Quantity) -> Value {
    let ty = grammar.type_of(field);
    let one = ty
        .primitive()
        .map_or_else(|| reference(&type_key(ty)), |primitive| self::primitive(primitive.repr));
    let optional = || match one["type"].as_str() {
        Some(name @ ("string" | "integer" | "boolean")) => json!({ "type": [name, "null"] }),
        _ => json!({ "anyOf": [{ "type": "null" }, one] }),
    };
    match quantity {
        Quantity::One => one,
        Quantity::Optional => optional(),
        Quantity::List => json!({ "type": "array", "items": one }),
        Quantity::ListOfOptional => json!({ "type": "array", "items": optional() }),
    }
}

fn tagged(tag: &str, content: Value) -> Value {
    json!({ "type": "object", "required": [tag], "properties": { tag: content }, "additionalProperties": false })
}

fn float_text() -> Value {
    json!({ "type": "string", "pattern": "^-?(inf|nan|[0-9]+(\\.[0-9]+)?(e[+-]?[0-9]+)?)$" })
}

fn primitive(repr: Repr) -> Value {
    match repr {
        Repr::Str => json!({ "type": "string" }),
        Repr::Bool => json!({ "type": "boolean" }),
        Repr::Int | Repr::Uint => json!({ "type": "integer" }),
        Repr::Bytes => tagged("bytes", json!({ "type": "string", "pattern": "^([0-9a-f]{2})*$" })),
        Repr::BigInt => {
            json!({ "anyOf": [{ "type": "integer" }, tagged("int", json!({ "type": "string", "pattern": "^-?0x[0-9a-f]+$" }))] })
        }
        Repr::Float => json!({ "anyOf": [{ "type": "number" }, tagged("float", float_text())] }),
        Repr::Constant => reference(CONSTANT),
        Repr::Foreign => json!({}),
    }
}

fn constant() -> Value {
    let constants = json!({ "type": "array", "items": reference(CONSTANT) });
    json!({ "anyOf": [
        { "type": ["null", "boolean", "string"] },
        primitive(Repr::BigInt),
        primitive(Repr::Float),
        primitive(Repr::Bytes),
        tagged("complex", json!({ "type": "array", "items": float_text(), "minItems": 2, "maxItems": 2 })),
        tagged("str", json!({ "type": "array", "items": { "type": "integer", "minimum": 0, "maximum": 0x10_ffff } })),
        tagged("ellipsis", json!({ "type": "null" })),
        tagged("tuple", constants.clone()),
        tagged("frozenset", constants),
    ] })
}
