//! A line for each kind and each field. It is kept with the code, to tell what a change did.

use std::collections::HashMap;
use std::fmt::Write;

use crate::model::Grammar;

pub(crate) const FILE: &str = "outline.txt";

pub(super) fn generate(grammar: &Grammar) -> String {
    let mut text = String::new();
    for (ty, kind) in grammar.kinds() {
        _ = writeln!(text, "kind {}: {}", kind.name, ty.name);
        for field in &kind.members {
            let what = if field.is_attribute { "attribute" } else { "field" };
            let (ty, suffix) = (&grammar.type_of(field).name, field.quantity.suffix());
            _ = writeln!(text, "{what} {}.{}: {ty}{suffix}", kind.name, field.name);
        }
    }
    text
}

/// What was added, removed or retyped between two outlines. The members of a kind that came or
/// went are not listed.
pub(crate) fn changes(old: &str, new: &str) -> Vec<String> {
    fn entries(outline: &str) -> impl Iterator<Item = (&str, &str)> {
        outline.lines().filter_map(|line| line.split_once(": "))
    }
    fn stands_alone(name: &str, other: &HashMap<&str, &str>) -> bool {
        let owner = name.split_once(' ').and_then(|(_, path)| path.rsplit_once('.'));
        name.starts_with("kind ")
            || owner.is_some_and(|(kind, _)| other.contains_key(format!("kind {kind}").as_str()))
    }
    let (before, after): (HashMap<_, _>, HashMap<_, _>) =
        (entries(old).collect(), entries(new).collect());
    let removed =
        entries(old).filter(|(name, _)| !after.contains_key(name) && stands_alone(name, &after));
    let removed = removed.map(|(name, ty)| format!("removed {name}: {ty}"));
    let others = entries(new).filter_map(|(name, ty)| match before.get(name) {
        None => stands_alone(name, &before).then(|| format!("added {name}: {ty}")),
        Some(&was) => (was != ty).then(|| format!("retyped {name}: {was} -> {ty}")),
    });
    removed.chain(others).collect()
}
