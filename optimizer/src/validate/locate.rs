//! Finds the way to each fault, which costs a valid tree nothing.

use pyast::reflect::{Quantity, Value};
use pyast::{Class, NodeId, NodeRef, Path, Step, stack};
use rustc_hash::FxHashMap;

use super::{Fault, Malformed};

#[cold]
pub(super) fn locate(root: NodeRef<'_, '_>, faults: Vec<Fault>) -> Vec<Malformed> {
    let paths = faults.iter().map(|fault| (fault.node, String::new())).collect();
    let mut search = Search { path: Path::default(), paths, missing: None };
    search.node(root);
    let located = faults.into_iter().map(|Fault { node, class, message }| Malformed {
        class,
        message,
        path: search.paths[&node].clone(),
    });
    search.missing.into_iter().chain(located).collect()
}

struct Search {
    path: Path,
    paths: FxHashMap<NodeId, String>,
    missing: Option<Malformed>,
}

impl Search {
    fn node(&mut self, node: NodeRef<'_, '_>) {
        if let Some(path) = self.paths.get_mut(&node.id()) {
            *path = self.path.to_string();
        }
        // CPython reads a product's position after its fields, and a constructor's before.
        let is_product = node.kind().name() == node.kind().ty().name();
        if !is_product {
            self.position(node);
        }
        for (field, value) in node.fields() {
            self.value(Step::Field(field.name.into()), value);
        }
        self.position(node);
    }

    fn value(&mut self, step: Step, value: Value<'_, '_>) {
        self.path.0.push(step);
        match value {
            Value::Node(node) => stack::guard(|| self.node(node)),
            Value::List(list) => {
                list.iter()
                    .enumerate()
                    .for_each(|(index, item)| self.value(Step::Index(index), item));
            }
            _ => {}
        }
        self.path.0.pop();
    }

    fn position(&mut self, node: NodeRef<'_, '_>) {
        let mut required = node.attributes().filter(|(field, _)| field.quantity == Quantity::One);
        if self.missing.is_none()
            && let Some((field, _)) = required.find(|(_, value)| value.is_empty())
        {
            let (name, ty) = (field.name, node.kind().ty().name());
            let message = format!("required field \"{name}\" missing from {ty}");
            self.missing =
                Some(Malformed { class: Class::TypeError, message, path: self.path.to_string() });
        }
    }
}
