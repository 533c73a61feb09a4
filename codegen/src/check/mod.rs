//! Checks declarations, and lowers them to the model.

mod analysis;
mod names;
mod primitives;
mod resolve;

use std::collections::{BTreeMap, HashMap};

use crate::model::{Alias, Comment, Field, Grammar, Kind, Primitive, Quantity, Shape, Type};
use crate::problem::{Place, Problem};
use crate::syntax::{self, Body, Definition, Module, Name};
use names::Namespace;
use resolve::{Scopes, Target};

/// The most fields and attributes of one constructor or product.
const MAX_MEMBERS: usize = 255;

/// Attributes that are the first two of these, or all four, are a position.
const POSITION: [&str; 4] = ["lineno", "col_offset", "end_lineno", "end_col_offset"];

/// Lowers `modules`, in which `mapped` gives the Rust types of primitives. The result is fit for
/// use only if nothing is added to `problems`.
pub(crate) fn lower(
    modules: &[Module<'_>],
    mapped: &BTreeMap<String, Primitive>,
    problems: &mut Vec<Problem>,
) -> Grammar {
    let scopes = Scopes::new(modules, mapped, problems);
    let mut lowering = Lowering {
        scopes: &scopes,
        problems,
        types: Vec::new(),
        nodes: HashMap::new(),
        primitives: HashMap::new(),
        uses: find_shared_names(&scopes),
        declared_kinds: HashMap::new(),
        type_names: Namespace::of_types(),
        type_variants: Namespace::of_variants(),
        tags: Namespace::of_variants(),
        stems: Namespace::reserving("span"),
        builders: Namespace::reserving("new draft"),
    };
    // Types get their names first, so that a clash renames the constructor.
    let nodes: Vec<_> =
        (0..scopes.definitions.len()).filter_map(|index| lowering.declare(index)).collect();
    let aliases = scopes
        .definitions
        .iter()
        .filter_map(|&(module, definition)| lowering.alias(module, definition))
        .collect();
    for (index, &(module, definition)) in nodes.iter().enumerate() {
        lowering.define(index, module, definition);
    }

    let main =
        nodes.last().map(|(module, _)| *module).or(modules.last()).map(|module| module.name.text);
    let mut grammar = Grammar {
        name: main.unwrap_or("grammar").to_owned(),
        types: lowering.types,
        aliases,
        root: nodes.iter().position(|(module, _)| Some(module.name.text) == main),
    };
    for index in analysis::endless_types(&grammar) {
        let Name { text, place } = nodes[index].1.name;
        let help = "each of its values would contain another without end: make a field optional (`?`) or a list (`*`)";
        problems.push(
            Problem::new(place, format!("type `{text}` can have no finite value")).with_help(help),
        );
    }
    analysis::assign_lifetimes(&mut grammar);
    grammar
}

/// For each name of a type or a constructor: its first module, and whether another has it too.
fn find_shared_names<'s>(scopes: &Scopes<'_, 's>) -> HashMap<&'s str, (&'s str, bool)> {
    let mut uses = HashMap::new();
    for (module, definition) in &scopes.definitions {
        let constructors =
            if let Body::Sum(constructors) = &definition.body { &constructors[..] } else { &[] };
        for name in constructors.iter().map(|constructor| constructor.name).chain([definition.name])
        {
            let (first, is_shared) = uses.entry(name.text).or_insert((module.name.text, false));
            *is_shared |= *first != module.name.text;
        }
    }
    uses
}

struct Lowering<'l, 'g, 's> {
    scopes: &'l Scopes<'g, 's>,
    problems: &'l mut Vec<Problem>,
    types: Vec<Type>,
    /// The index in `types` of each definition of a sum or a product.
    nodes: HashMap<usize, usize>,
    /// The index in `types` of each primitive, by its name and its Rust type.
    primitives: HashMap<(&'s str, String), usize>,
    /// For each name, the first module that declares it, and whether another does too.
    uses: HashMap<&'s str, (&'s str, bool)>,
    declared_kinds: HashMap<String, Place>,
    type_names: Namespace,
    type_variants: Namespace,
    tags: Namespace,
    stems: Namespace,
    builders: Namespace,
}

impl<'g, 's> Lowering<'_, 'g, 's> {
    /// A name, after its module's if several modules declare it.
    fn qualified(&self, module: &Module<'_>, name: Name<'_>) -> String {
        match self.uses.get(name.text) {
            Some((_, true)) => format!("{}.{}", module.name.text, name.text),
            _ => name.text.to_owned(),
        }
    }

    fn add_type(&mut self, name: String, rust_name: &str, comment: Comment, shape: Shape) -> usize {
        let variant = self.type_variants.camel(&name);
        let is_primitive = matches!(shape, Shape::Primitive(_));
        let ident = if is_primitive { variant.clone() } else { self.type_names.camel(rust_name) };
        let tag =
            if matches!(shape, Shape::Simple) { self.tags.camel(&name) } else { variant.clone() };
        let stem = self.stems.stem(rust_name);
        let (kinds, default, has_lifetime) = (Vec::new(), None, false);
        self.types.push(Type {
            name,
            comment,
            shape,
            kinds,
            default,
            has_lifetime,
            ident,
            variant,
            tag,
            stem,
        });
        self.types.len() - 1
    }

    /// Adds the type of a definition, without its kinds, if it is a sum or a product.
    fn declare(&mut self, index: usize) -> Option<(&'g Module<'s>, &'g Definition<'s>)> {
        let (module, definition) = self.scopes.definitions[index];
        let (shape, rust_name) = match &definition.body {
            Body::Alias(_) | Body::Primitive => return None,
            Body::Product(_) => (Shape::Struct, definition.name),
            Body::Sum(constructors) => match &constructors[..] {
                all if definition.attributes.is_empty()
                    && all.iter().all(|one| one.fields.is_empty()) =>
                {
                    (Shape::Simple, definition.name)
                }
                [only] => (Shape::Struct, only.name),
                _ => (Shape::Sum, definition.name),
            },
        };
        let (name, rust_name) =
            (self.qualified(module, definition.name), self.qualified(module, rust_name));
        let ty = self.add_type(name, &rust_name, definition.comment.clone(), shape);
        self.nodes.insert(index, ty);
        Some((module, definition))
    }

    fn alias(&mut self, module: &Module<'s>, definition: &Definition<'s>) -> Option<Alias> {
        let target = match definition.body {
            Body::Alias(target) => target,
            Body::Primitive => definition.name,
            Body::Sum(_) | Body::Product(_) => return None,
        };
        let ty = self.type_index(module, target)?;
        let name = self.qualified(module, definition.name);
        Some(Alias {
            ident: self.type_names.camel(&name),
            name,
            comment: definition.comment.clone(),
            ty,
        })
    }

    fn type_index(&mut self, module: &Module<'s>, name: Name<'s>) -> Option<usize> {
        match self.scopes.resolve(module, name, self.problems)? {
            Target::Node(definition) => self.nodes.get(&definition).copied(),
            Target::Primitive(name, primitive) => {
                let key = (name, primitive.rust.to_string());
                let known = self.primitives.get(&key).copied();
                let index = known.unwrap_or_else(|| {
                    self.add_type(
                        name.to_owned(),
                        name,
                        Comment::default(),
                        Shape::Primitive(primitive),
                    )
                });
                self.primitives.insert(key, index);
                Some(index)
            }
        }
    }

    /// Gives the type at `index` its kinds.
    fn define(&mut self, index: usize, module: &Module<'s>, definition: &Definition<'s>) {
        let declared: Vec<(Name<'s>, &Comment, &[syntax::Field<'s>])> = match &definition.body {
            Body::Sum(all) => {
                all.iter().map(|one| (one.name, &one.comment, &one.fields[..])).collect()
            }
            Body::Product(fields) => vec![(definition.name, &definition.comment, fields)],
            Body::Alias(_) | Body::Primitive => return,
        };
        let attributes = self.typed(module, &definition.attributes);
        let attribute_names: Vec<_> =
            attributes.iter().map(|(field, _)| field.name.map_or("", |name| name.text)).collect();
        let has_span = (attribute_names == POSITION || attribute_names == POSITION[..2])
            && attributes
                .iter()
                .all(|(field, _)| field.ty.text == "int" && !field.quantity.is_list());

        let (mut variants, mut accessors) =
            (Namespace::of_variants(), Namespace::reserving("node"));
        for (written, comment, fields) in declared {
            let name = self.qualified(module, written);
            if let Some(&first) = self.declared_kinds.get(&name) {
                self.problems.push(Problem::duplicate(
                    "constructor",
                    written.text,
                    written.place,
                    first,
                ));
            }
            self.declared_kinds.entry(name.clone()).or_insert(written.place);

            let fields = self.typed(module, fields);
            let members = self.members(written, &fields, &attributes, has_span);
            let ty = &self.types[index];
            let long_name = format!("{}_{}", ty.name, written.text);
            let (ident, stem) = match ty.shape {
                Shape::Sum => (self.type_names.camel(&long_name), self.stems.stem(&long_name)),
                Shape::Simple => (ty.ident.clone(), self.stems.stem(&long_name)),
                _ => (ty.ident.clone(), ty.stem.clone()),
            };
            // A simple type has no builders, so it leaves their names to others.
            let builders = if matches!(ty.shape, Shape::Simple) {
                &mut Namespace::default()
            } else {
                &mut self.builders
            };
            let kind = Kind {
                comment: comment.clone(),
                members,
                has_span,
                has_lifetime: false,
                ident,
                variant: variants.camel(written.text),
                tag: self.tags.camel(&name),
                stem,
                accessor: accessors.accessor(written.text),
                builder: builders.method(&name),
                name,
            };
            self.types[index].kinds.push(kind);
        }
    }

    /// The fields whose types are known, each with its type's index.
    fn typed<'f>(
        &mut self,
        module: &Module<'s>,
        fields: &'f [syntax::Field<'s>],
    ) -> Vec<Typed<'f, 's>> {
        let mut first_places = HashMap::new();
        for name in fields.iter().filter_map(|field| field.name) {
            let first = *first_places.entry(name.text).or_insert(name.place);
            if first != name.place {
                self.problems.push(Problem::duplicate("field", name.text, name.place, first));
            } else if name.text == "_type" {
                self.problems
                    .push(Problem::new(name.place, "`_type` is the key of a node's kind in JSON"));
            }
        }
        fields
            .iter()
            .filter_map(|field| Some((field, self.type_index(module, field.ty)?)))
            .collect()
    }

    fn members(
        &mut self,
        owner: Name<'s>,
        fields: &[Typed<'_, 's>],
        attributes: &[Typed<'_, 's>],
        has_span: bool,
    ) -> Vec<Field> {
        if fields.len() + attributes.len() > MAX_MEMBERS {
            let message =
                format!("`{}` has more than {MAX_MEMBERS} fields and attributes", owner.text);
            self.problems.push(Problem::new(owner.place, message));
            return Vec::new();
        }
        let written = |fields: &[Typed<'_, 's>]| {
            fields.iter().filter_map(|(field, _)| field.name).collect::<Vec<_>>()
        };
        let attribute_names = written(attributes);
        let mut names = Namespace::default();
        for name in written(fields) {
            if let Some(attribute) =
                attribute_names.iter().find(|attribute| attribute.text == name.text)
            {
                self.problems.push(Problem::duplicate(
                    "field",
                    name.text,
                    attribute.place,
                    name.place,
                ));
            }
            names.claim(name.text, "");
        }
        for name in &attribute_names {
            names.claim(name.text, "");
        }

        let mut idents = Namespace::reserving(if has_span { "span" } else { "" });
        let mut setters = Namespace::reserving("span finish");
        let members = fields.iter().chain(attributes).enumerate().map(|(index, &(field, ty))| {
            let name = field
                .name
                .map_or_else(|| names.claim(&implied_name(field), ""), |name| name.text.to_owned());
            Field {
                comment: field.comment.clone(),
                ty,
                quantity: field.quantity,
                is_attribute: index >= fields.len(),
                ident: idents.field(&name),
                setter: setters.method(&name),
                name,
            }
        });
        members.collect()
    }
}

type Typed<'f, 's> = (&'f syntax::Field<'s>, usize);

/// The name of an unnamed field: its type's, with `_list` after it for a list.
fn implied_name(field: &syntax::Field<'_>) -> String {
    let ty = field.ty.text.rsplit('.').next().unwrap_or_default().trim_start_matches('_');
    match field.quantity {
        Quantity::One | Quantity::Optional => ty.to_owned(),
        Quantity::List | Quantity::ListOfOptional => format!("{ty}_list"),
    }
}
