//! Trees in JSON that a faulty program could have built.

use pyast::reflect::{FieldInfo, Quantity, Repr};
use pyast::{Arena, NodeKind, Version};
use serde_json::{Value, json};

use crate::{Input, Rng, parse};

/// Makes `count` trees in JSON, each that of one of `sources` with a random edit.
///
/// The edits keep to the grammar's types, but for a missing or null field now and then.
pub fn tree_mutations(sources: &[Input], count: usize, rng: &mut Rng) -> Vec<Input> {
    let trees: Vec<Value> = sources.iter().filter_map(tree_of).collect();
    let mutated = |_| {
        let (mut tree, donor) = (rng.choice(&trees)?.clone(), rng.choice(&trees)?);
        while edit(&mut tree, donor, rng).is_none() {}
        let text = tree.to_string();
        let arena = Arena::new();
        let shown = pyast::json::from_str::<pyast::Mod<'_>>(&arena, &text).map(pyast::unparse);
        Some(Input::new(format!("{:?} {text}", shown.unwrap_or_default()), text))
    };
    (0..count).filter_map(mutated).collect()
}

fn tree_of(source: &Input) -> Option<Value> {
    let (arena, mut text) = (Arena::new(), Vec::new());
    let tree = parse(&arena, source).ok().filter(|tree| !tree.statements().is_empty())?;
    pyast::json::to_writer(&mut text, &tree, Some(Version::DEFAULT)).ok()?;
    serde_json::from_slice(&text).ok()
}

/// The JSON pointer and the kind of each node.
fn nodes(value: &Value, pointer: &str, found: &mut Vec<(String, NodeKind)>) {
    match value {
        Value::Object(members) => {
            let kind = value["_type"].as_str().and_then(NodeKind::from_name);
            found.extend(kind.map(|kind| (pointer.into(), kind)));
            members.iter().for_each(|(key, item)| nodes(item, &format!("{pointer}/{key}"), found));
        }
        Value::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(index, item)| nodes(item, &format!("{pointer}/{index}"), found)),
        _ => {}
    }
}

fn random_node(
    tree: &Value,
    is_wanted: impl Fn(NodeKind) -> bool,
    rng: &mut Rng,
) -> Option<(String, NodeKind)> {
    let mut found = Vec::new();
    nodes(tree, "", &mut found);
    found.retain(|&(_, kind)| is_wanted(kind));
    // Drawing a kind first gives rare nodes their share.
    let mut kinds: Vec<_> = found.iter().map(|&(_, kind)| kind).collect();
    kinds.sort();
    kinds.dedup();
    let kind = rng.choice(kinds)?;
    found.retain(|node| node.1 == kind);
    rng.choice(found)
}

fn edit(tree: &mut Value, donor: &Value, rng: &mut Rng) -> Option<()> {
    let (pointer, kind) = random_node(tree, |_| true, rng)?;
    let members = if rng.u8(..8) == 0 { kind.attributes() } else { kind.fields() };
    let field = rng.choice(members).filter(|field| field.exists_in(Version::DEFAULT))?;
    let new = fresh_value(field, if rng.bool() { tree } else { donor }, rng)?;
    let node = tree.pointer_mut(&pointer)?.as_object_mut()?;
    match (node.get_mut(field.name)?, rng.u8(..20)) {
        (Value::Array(items), 0..7) => items.clear(),
        (Value::Array(items), 7..11) => drop(items.pop()?),
        (Value::Array(items), 11..16) => items.insert(rng.usize(..=items.len()), new),
        (Value::Array(items), 16) if field.quantity == Quantity::ListOfOptional => {
            *rng.choice(items)? = Value::Null
        }
        (Value::Array(items), _) => *rng.choice(items)? = new,
        (_, 0) => drop(node.remove(field.name)),
        (value, 1) if field.ty.kinds().len() != 1 => *value = Value::Null,
        (value, 2..7) if field.quantity == Quantity::Optional => *value = Value::Null,
        (value, _) => *value = new,
    }
    Some(())
}

fn fresh_value(field: &FieldInfo, donor: &Value, rng: &mut Rng) -> Option<Value> {
    match field.ty.repr() {
        Repr::Node if field.ty.kinds().iter().all(|kind| kind.fields().is_empty()) => {
            Some(json!({"_type": rng.choice(field.ty.kinds())?.name()}))
        }
        Repr::Node => {
            donor.pointer(&random_node(donor, |kind| kind.ty() == field.ty, rng)?.0).cloned()
        }
        Repr::Str => Some(
            rng.choice([
                "None",
                "True",
                "False",
                "_",
                "__debug__",
                "*",
                "a",
                "a.b",
                "__future__",
                "",
            ])?
            .into(),
        ),
        Repr::Int => Some(rng.choice([-2, -1, 0, 1, 2, 5, 114, 1000])?.into()),
        _ => rng.choice([
            json!(null),
            json!(true),
            json!(-1),
            json!("s"),
            json!({"ellipsis": null}),
            json!({"bytes": "00"}),
            json!({"float": "nan"}),
            json!({"complex": ["1.0", "2.0"]}),
            json!({"tuple": [1, {"tuple": []}]}),
            json!({"frozenset": [1]}),
        ]),
    }
}
