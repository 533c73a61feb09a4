//! Finds the definition that each type name refers to.

use std::collections::{BTreeMap, HashMap};

use super::primitives::{self, BUILTINS, STANDARD_MODULE};
use crate::model::Primitive;
use crate::problem::{MAX_SHOWN, Problem};
use crate::syntax::{Body, Definition, Module, Name};

/// What a name stands for, once aliases are followed.
#[derive(Clone)]
pub(super) enum Target<'s> {
    /// A sum or a product, by its place among [`Scopes::definitions`].
    Node(usize),
    /// A primitive, with its name.
    Primitive(&'s str, Primitive),
}

pub(super) struct Scopes<'g, 's> {
    /// Every definition with its module, in order, and without the duplicates.
    pub definitions: Vec<(&'g Module<'s>, &'g Definition<'s>)>,
    by_name: HashMap<(&'s str, &'s str), usize>,
    modules: HashMap<&'s str, &'g Module<'s>>,
    mapped: &'g BTreeMap<String, Primitive>,
}

impl<'g, 's> Scopes<'g, 's> {
    pub(super) fn new(
        modules: &'g [Module<'s>],
        mapped: &'g BTreeMap<String, Primitive>,
        problems: &mut Vec<Problem>,
    ) -> Self {
        let mut scopes = Self {
            definitions: Vec::new(),
            by_name: HashMap::new(),
            modules: HashMap::new(),
            mapped,
        };
        for module in modules {
            if let Some(first) = scopes.modules.get(module.name.text) {
                problems.push(Problem::duplicate(
                    "module",
                    module.name.text,
                    module.name.place,
                    first.name.place,
                ));
                continue;
            }
            scopes.modules.insert(module.name.text, module);
            for definition in &module.definitions {
                let Name { text, place } = definition.name;
                let next = scopes.definitions.len();
                let index = *scopes.by_name.entry((module.name.text, text)).or_insert(next);
                match scopes.definitions.get(index) {
                    Some((_, first)) => {
                        problems.push(Problem::duplicate("type", text, place, first.name.place))
                    }
                    None => scopes.definitions.push((module, definition)),
                }
            }
        }
        scopes
    }

    /// What `name` means within `module`. An unknown name is reported where it is written, so not
    /// again for each use of an alias of it.
    pub(super) fn resolve(
        &self,
        module: &Module<'s>,
        name: Name<'s>,
        problems: &mut Vec<Problem>,
    ) -> Option<Target<'s>> {
        const MAX_ALIAS_CHAIN: usize = 100;
        let (mut scope, mut current) = (module, name);
        for hops in 0..MAX_ALIAS_CHAIN {
            let Some(index) = self.find(scope, current.text) else {
                let known = match current.text.split_once('.') {
                    Some((qualifier, name)) if home(scope, qualifier) == STANDARD_MODULE => {
                        primitives::standard(name)
                    }
                    _ => primitives::builtin(current.text),
                };
                let primitive = self.primitive(scope, current.text, known);
                if primitive.is_none() && hops == 0 && !module.is_truncated {
                    problems.push(self.unknown(module, name, problems.len() < MAX_SHOWN));
                }
                return primitive;
            };
            let definition;
            (scope, definition) = self.definitions[index];
            match definition.body {
                Body::Sum(_) | Body::Product(_) => return Some(Target::Node(index)),
                Body::Primitive => {
                    // What nothing is known of is held as text.
                    let name = definition.name.text;
                    return self.primitive(
                        scope,
                        name,
                        primitives::standard(name).or(Some("&str")),
                    );
                }
                Body::Alias(target) => current = target,
            }
        }
        let message = format!("`{}` leads through aliases that never reach a type", name.text);
        problems.push(Problem::new(name.place, message));
        None
    }

    fn find(&self, module: &Module<'s>, name: &'s str) -> Option<usize> {
        let lookup = |module, name| self.by_name.get(&(module, name)).copied();
        match name.split_once('.') {
            Some((qualifier, name)) => lookup(home(module, qualifier), name),
            None if primitives::builtin(name).is_some() => lookup(module.name.text, name),
            None => lookup(module.name.text, name).or_else(|| {
                module.imports.iter().find_map(|&(_, imported)| lookup(imported, name))
            }),
        }
    }

    fn primitive(
        &self,
        module: &Module<'s>,
        name: &'s str,
        fallback: Option<&str>,
    ) -> Option<Target<'s>> {
        let (qualifier, bare) = name.split_once('.').unwrap_or((module.name.text, name));
        let mapped = self
            .mapped
            .get(&format!("{}.{bare}", home(module, qualifier)))
            .or_else(|| self.mapped.get(bare));
        let primitive = mapped.cloned().or_else(|| Primitive::from_rust(fallback?).ok())?;
        Some(Target::Primitive(bare, primitive))
    }

    fn unknown(&self, module: &Module<'s>, name: Name<'s>, suggest: bool) -> Problem {
        let problem = Problem::new(name.place, format!("unknown type `{}`", name.text));
        let (qualifier, bare) = name.text.split_once('.').unwrap_or((module.name.text, name.text));
        let Some(home) = self.modules.get(home(module, qualifier)) else {
            return problem.with_help(format!(
                "give the generator the file that holds the module `{qualifier}` too"
            ));
        };
        let defined = home.definitions.iter().map(|definition| definition.name.text);
        let candidates = defined.chain(BUILTINS.iter().map(|(builtin, _)| *builtin));
        let nearest = candidates
            .filter(|candidate| suggest && candidate.len().max(bare.len()) < 64)
            .map(|candidate| {
                (
                    strsim::osa_distance(
                        &bare.to_ascii_lowercase(),
                        &candidate.to_ascii_lowercase(),
                    ),
                    candidate,
                )
            })
            .min_by_key(|&(distance, _)| distance);
        let mapping = format!("if it is a primitive, map it with `--type {}=RUST_TYPE`", name.text);
        problem.with_help(match nearest {
            Some((distance, nearest)) if distance <= bare.len().div_ceil(2) => {
                format!("did you mean `{nearest}`? Or, {mapping}")
            }
            _ => mapping,
        })
    }
}

/// The module that goes by `qualifier` within `module`.
fn home<'s>(module: &Module<'s>, qualifier: &'s str) -> &'s str {
    module
        .imports
        .iter()
        .find(|(alias, _)| *alias == qualifier)
        .map_or(qualifier, |&(_, imported)| imported)
}
