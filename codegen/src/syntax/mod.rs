//! Reads ASDL text into declarations, as written and unchecked.

mod comments;
mod mistakes;

use pest::Parser;
use pest::iterators::Pair;

use crate::model::{Comment, Quantity};
use crate::problem::{Place, Problem};

use grammar::{Asdl, Rule};

#[allow(missing_docs, unreachable_pub, reason = "derived by pest")]
mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "syntax/asdl.pest"]
    pub struct Asdl;
}

/// A name, where it is written.
#[derive(Clone, Copy)]
pub(crate) struct Name<'s> {
    pub text: &'s str,
    pub place: Place,
}

pub(crate) struct Module<'s> {
    pub name: Name<'s>,
    /// Each imported module, after the name by which it goes here.
    pub imports: Vec<(&'s str, &'s str)>,
    pub definitions: Vec<Definition<'s>>,
    /// Whether the file ends within the module, so that definitions may be missing.
    pub is_truncated: bool,
}

pub(crate) struct Definition<'s> {
    pub name: Name<'s>,
    pub comment: Comment,
    pub body: Body<'s>,
    pub attributes: Vec<Field<'s>>,
}

pub(crate) enum Body<'s> {
    Sum(Vec<Constructor<'s>>),
    Product(Vec<Field<'s>>),
    Alias(Name<'s>),
    /// A type of a primitive module, or one whose definition has a syntax error.
    Primitive,
}

pub(crate) struct Constructor<'s> {
    pub name: Name<'s>,
    pub comment: Comment,
    pub fields: Vec<Field<'s>>,
}

pub(crate) struct Field<'s> {
    pub ty: Name<'s>,
    pub quantity: Quantity,
    pub name: Option<Name<'s>>,
    pub comment: Comment,
}

/// Reads the modules of the file numbered `file`, and adds its syntax errors to `problems`.
pub(crate) fn parse<'s>(
    file: usize,
    text: &'s str,
    problems: &mut Vec<Problem>,
) -> Vec<Module<'s>> {
    let mut reader = Reader { file, text, problems: Vec::new() };
    let mut modules = reader.file();
    if !reader.problems.is_empty() {
        let extensions = mistakes::dialect(file, text);
        if !extensions.is_empty() {
            // All else that could be said of another language would be noise.
            (modules, reader.problems) = (Vec::new(), extensions);
        }
    }
    problems.append(&mut reader.problems);
    modules
}

struct Reader<'s> {
    file: usize,
    text: &'s str,
    problems: Vec<Problem>,
}

fn children<'s>(
    pair: &Pair<'s, Rule>,
    rule: Rule,
) -> impl Iterator<Item = Pair<'s, Rule>> + use<'s> {
    pair.clone().into_inner().filter(move |child| child.as_rule() == rule)
}

fn child<'s>(pair: &Pair<'s, Rule>, rule: Rule) -> Option<Pair<'s, Rule>> {
    children(pair, rule).next()
}

impl<'s> Reader<'s> {
    fn file(&mut self) -> Vec<Module<'s>> {
        let mut modules = Vec::new();
        let items =
            Asdl::parse(Rule::file, self.text).into_iter().flatten().flat_map(Pair::into_inner);
        for item in items {
            match item.as_rule() {
                Rule::module | Rule::primitive_module => modules.extend(self.module(&item)),
                Rule::view => {
                    let body = child(&item, Rule::view_body);
                    self.note_truncation(body.as_ref().unwrap_or(&item), "view");
                }
                Rule::junk => {
                    self.problems.push(mistakes::junk(self.name(&item), !modules.is_empty()))
                }
                _ => {}
            }
        }
        if modules.is_empty() && self.problems.is_empty() && !self.text.contains('{') {
            self.problems
                .push(Problem::new(Place::new(self.file, 0..0), "the file holds no module"));
        }
        modules
    }

    fn module(&mut self, pair: &Pair<'s, Rule>) -> Option<Module<'s>> {
        let mut names = children(pair, Rule::name).map(|name| self.name(&name));
        let name = names.next()?;
        let mut definitions: Vec<_> = names.map(Definition::primitive).collect();
        let mut imports = Vec::new();
        for item in pair.clone().into_inner() {
            match item.as_rule() {
                Rule::import => {
                    let names: Vec<_> =
                        children(&item, Rule::name).map(|name| name.as_str()).collect();
                    imports.push((*names.last()?, *names.first()?));
                }
                Rule::definition => definitions.extend(self.definition(&item)),
                Rule::broken => {
                    let (defined, problem) = mistakes::broken_definition(self.name(&item));
                    definitions.extend(defined.map(Definition::primitive));
                    self.problems.push(problem);
                }
                _ => {}
            }
        }
        Some(Module {
            name,
            imports,
            definitions,
            is_truncated: self.note_truncation(pair, "module"),
        })
    }

    fn note_truncation(&mut self, pair: &Pair<'s, Rule>, what: &str) -> bool {
        let is_truncated = child(pair, Rule::truncated).is_some();
        if is_truncated {
            let end = self.text.trim_end().len();
            let message =
                format!("the file ends before the {what}'s closing `}}`: is it truncated?");
            self.problems.push(Problem::new(Place::new(self.file, end..end), message));
        }
        is_truncated
    }

    fn definition(&self, pair: &Pair<'s, Rule>) -> Option<Definition<'s>> {
        let body = if let Some(alias) = child(pair, Rule::alias) {
            let field = self.field(&alias)?;
            // A list or an optional needs a node of its own, so that fields of it can nest.
            if field.quantity == Quantity::One {
                Body::Alias(field.ty)
            } else {
                Body::Product(vec![field])
            }
        } else if child(pair, Rule::fields).is_some() {
            Body::Product(self.fields(pair))
        } else {
            Body::Sum(
                children(pair, Rule::constructor)
                    .filter_map(|pair| self.constructor(&pair))
                    .collect(),
            )
        };
        Some(Definition {
            name: self.name(&child(pair, Rule::name)?),
            comment: comments::of(self.text, pair),
            body,
            attributes: child(pair, Rule::attributes)
                .map(|pair| self.fields(&pair))
                .unwrap_or_default(),
        })
    }

    fn constructor(&self, pair: &Pair<'s, Rule>) -> Option<Constructor<'s>> {
        let name = self.name(&child(pair, Rule::constructor_name)?);
        Some(Constructor {
            name,
            comment: comments::of(self.text, pair),
            fields: self.fields(pair),
        })
    }

    fn fields(&self, owner: &Pair<'s, Rule>) -> Vec<Field<'s>> {
        let fields = children(owner, Rule::fields).flat_map(|list| children(&list, Rule::field));
        fields.filter_map(|field| self.field(&field)).collect()
    }

    fn field(&self, pair: &Pair<'s, Rule>) -> Option<Field<'s>> {
        let quantity = match child(pair, Rule::quantity).map(|quantity| quantity.as_str()) {
            None => Quantity::One,
            Some("?") => Quantity::Optional,
            Some("*") => Quantity::List,
            Some(_) => Quantity::ListOfOptional,
        };
        Some(Field {
            ty: self.name(&child(pair, Rule::type_name)?),
            quantity,
            name: child(pair, Rule::name).map(|name| self.name(&name)),
            comment: comments::of(self.text, pair),
        })
    }

    fn name(&self, pair: &Pair<'s, Rule>) -> Name<'s> {
        let span = pair.as_span();
        Name { text: pair.as_str(), place: Place::new(self.file, span.start()..span.end()) }
    }
}

impl<'s> Definition<'s> {
    fn primitive(name: Name<'s>) -> Self {
        Self { name, comment: Comment::default(), body: Body::Primitive, attributes: Vec::new() }
    }
}
