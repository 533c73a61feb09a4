//! Properties of types that depend on the types within them.

use crate::model::{Grammar, Kind, Quantity, Shape};

/// The indices of the types of which every value would have to contain another without end.
pub(super) fn endless_types(grammar: &Grammar) -> Vec<usize> {
    let finite = least_solution(grammar, |index, finite| {
        let ty = &grammar.types[index];
        let is_finite = |kind: &Kind| {
            kind.members.iter().all(|field| field.quantity != Quantity::One || finite[field.ty])
        };
        ty.primitive().is_some() || ty.kinds.iter().any(is_finite)
    });
    (0..finite.len()).filter(|&index| !finite[index]).collect()
}

/// Marks the types and structs that refer to the arena.
pub(super) fn assign_lifetimes(grammar: &mut Grammar) {
    let borrows = |grammar: &Grammar, kind: &Kind, known: &[bool]| {
        kind.stored()
            .any(|field| field.quantity.is_list() || grammar.is_boxed(field) || known[field.ty])
    };
    let known = least_solution(grammar, |index, known| match &grammar.types[index].shape {
        Shape::Simple => false,
        Shape::Sum => true,
        Shape::Struct => {
            grammar.types[index].kinds.iter().any(|kind| borrows(grammar, kind, known))
        }
        Shape::Primitive(primitive) => primitive.has_lifetime(),
    });
    for index in 0..grammar.types.len() {
        grammar.types[index].has_lifetime = known[index];
        for kind in 0..grammar.types[index].kinds.len() {
            grammar.types[index].kinds[kind].has_lifetime =
                borrows(grammar, &grammar.types[index].kinds[kind], &known);
        }
    }
}

/// The smallest set of types that holds each type for which `holds` is true, given the set.
fn least_solution(grammar: &Grammar, holds: impl Fn(usize, &[bool]) -> bool) -> Vec<bool> {
    let mut users = vec![Vec::new(); grammar.types.len()];
    for (index, ty) in grammar.types.iter().enumerate() {
        for field in ty.kinds.iter().flat_map(|kind| &kind.members) {
            if users[field.ty].last() != Some(&index) {
                users[field.ty].push(index);
            }
        }
    }
    let mut set = vec![false; grammar.types.len()];
    let mut pending: Vec<usize> = (0..set.len()).collect();
    while let Some(index) = pending.pop() {
        if !set[index] && holds(index, &set) {
            set[index] = true;
            pending.extend(&users[index]);
        }
    }
    set
}
