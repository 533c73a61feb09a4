//! Rust names for the grammar's: legal, conventional and distinct.

use std::collections::{HashMap, HashSet};

use heck::{ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Ident, Span};

/// The types, traits and type parameters that generated code names without a path.
const TAKEN_TYPES: &str = "Self Option Some None Result Ok Err Box Vec String From Into IntoIterator \
    Default Sized Copy Clone Debug PartialEq Eq Hash PartialOrd Ord Send Sync Drop Iterator \
    Arena Constructor Span Constant Int Str FloatRepr Foreign Version Tree Root Builder Draft \
    CloneIn Relocate Node NodeId NodeKind NodeMut NodeRef WithoutPositions Reflect Value \
    Visitor VisitorMut Flow Transformer Edit Edited EditError Editable Slot \
    AnyNode Item FromItem Members Mismatch Readable ReadError ReadErrorKind Path Step FieldType Out State R T V X";

/// The names in use in one scope.
#[derive(Default)]
pub(super) struct Namespace {
    reserved: HashSet<&'static str>,
    taken: HashSet<String>,
    /// The last number that was added to each name.
    numbers: HashMap<String, usize>,
}

impl Namespace {
    /// A scope in which the words of `reserved` get a trailing underscore.
    pub(super) fn reserving(reserved: &'static str) -> Self {
        Self { reserved: reserved.split_whitespace().collect(), ..Self::default() }
    }

    pub(super) fn of_types() -> Self {
        Self::reserving(TAKEN_TYPES)
    }

    pub(super) fn of_variants() -> Self {
        Self::reserving("Self ALL Never")
    }

    /// Takes `wanted`, or the first free name that is `wanted`, `joint` and a number.
    pub(super) fn claim(&mut self, wanted: &str, joint: &str) -> String {
        let mut name =
            if self.reserved.contains(wanted) { format!("{wanted}_") } else { wanted.to_owned() };
        while !self.taken.insert(name.clone()) {
            let number = self.numbers.entry(wanted.to_owned()).or_insert(1);
            *number += 1;
            name = format!("{wanted}{joint}{number}");
        }
        name
    }

    pub(super) fn camel(&mut self, name: &str) -> Ident {
        Ident::new(
            &self.claim(&start_with_letter(name.to_upper_camel_case(), 'N'), ""),
            Span::call_site(),
        )
    }

    /// A name to put after a prefix, where a keyword does no harm.
    pub(super) fn stem(&mut self, name: &str) -> String {
        let stem = snake(name);
        if self.reserved.remove(stem.as_str()) {
            // An underscore would not do, since a suffix may follow it.
            self.taken.insert(stem.clone());
        }
        self.claim(&stem, "_")
    }

    /// A name for `is_NAME`, `as_NAME` and `as_NAME_mut`.
    pub(super) fn accessor(&mut self, name: &str) -> String {
        loop {
            let stem = self.stem(name);
            if self.taken.insert(format!("{stem}_mut")) {
                return stem;
            }
        }
    }

    /// A keyword gets a trailing underscore, as in `builder.if_(…)`.
    pub(super) fn method(&mut self, name: &str) -> Ident {
        let name = self.claim(&snake(name), "_");
        Ident::new(&if is_keyword(&name) { name + "_" } else { name }, Span::call_site())
    }

    /// A keyword keeps its name where Rust allows that, as in `handler.r#type`.
    pub(super) fn field(&mut self, name: &str) -> Ident {
        match self.claim(&snake(name), "_").as_str() {
            name @ ("self" | "super" | "crate") => {
                Ident::new(&format!("{name}_"), Span::call_site())
            }
            name if is_keyword(name) => Ident::new_raw(name, Span::call_site()),
            name => Ident::new(name, Span::call_site()),
        }
    }
}

fn snake(name: &str) -> String {
    start_with_letter(name.to_snake_case(), 'n')
}

fn start_with_letter(mut name: String, letter: char) -> String {
    if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        name.insert(0, letter);
    }
    name
}

fn is_keyword(name: &str) -> bool {
    // syn does not know the word that the 2024 edition reserves.
    name == "gen" || syn::parse_str::<Ident>(name).is_err()
}
