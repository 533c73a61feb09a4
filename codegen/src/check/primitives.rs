//! The types that a grammar may use without defining them.

use quote::{ToTokens, quote};

use crate::model::{Primitive, Repr};

/// Each builtin with its Rust type: CPython's of every era, then the classic dialects'.
pub(super) const BUILTINS: &[(&str, &str)] = &[
    ("identifier", "&str"),
    ("string", "&str"),
    ("int", "i32"),
    ("constant", "Constant"),
    ("object", "Constant"),
    ("singleton", "Constant"),
    ("bytes", "&[u8]"),
    ("bool", "bool"),
    ("float", "f64"),
    ("uint", "u32"),
    ("integer", "Int"),
];

/// The module that classic grammars import without supplying.
pub(super) const STANDARD_MODULE: &str = "StdTypes";

/// The Rust type of a builtin, or of a type of the standard module.
pub(super) fn standard(name: &str) -> Option<&'static str> {
    Some(match name {
        "int8" => "i8",
        "int16" => "i16",
        "int32" => "i32",
        "int64" => "i64",
        "uint8" => "u8",
        "uint16" => "u16",
        "uint32" => "u32",
        "uint64" | "nat" => "u64",
        "ieee_real" => "f64",
        _ => return builtin(name),
    })
}

pub(super) fn builtin(name: &str) -> Option<&'static str> {
    BUILTINS.iter().find(|(builtin, _)| *builtin == name).map(|(_, rust)| *rust)
}

impl Primitive {
    /// Decides how values of a Rust type are held. Text and bytes go into the arena, which would
    /// never free a `String` or a `Vec`.
    pub(crate) fn from_rust(text: &str) -> Result<Self, String> {
        if text.len() > 200 {
            return Err("it is longer than 200 bytes".into());
        }
        let ty: syn::Type = syn::parse_str(text).map_err(|_| "it is not a Rust type")?;
        let tokens = ty.to_token_stream();
        let spelling = tokens.to_string().replace("'a ", "").replace(' ', "").replace("<>", "");
        let (rust, repr) = match spelling.as_str() {
            "String" | "std::string::String" | "&str" | "&'staticstr" | "Box<str>" => {
                (quote!(&'a str), Repr::Str)
            }
            "Vec<u8>" | "&[u8]" | "Box<[u8]>" => (quote!(&'a [u8]), Repr::Bytes),
            "Constant" => (quote!(Constant<'a>), Repr::Constant),
            "Int" => (quote!(Int<'a>), Repr::BigInt),
            "bool" => (tokens, Repr::Bool),
            "i8" | "i16" | "i32" | "i64" | "isize" => (tokens, Repr::Int),
            "u8" | "u16" | "u32" | "u64" | "usize" => (tokens, Repr::Uint),
            "f32" | "f64" => (tokens, Repr::Float),
            _ if text.contains(['\'', '&']) => {
                return Err("a type of your own must not borrow".into());
            }
            _ => (quote!(Foreign<#tokens>), Repr::Foreign),
        };
        Ok(Self { rust, repr })
    }

    pub(super) fn has_lifetime(&self) -> bool {
        matches!(self.repr, Repr::Str | Repr::Bytes | Repr::Constant | Repr::BigInt)
    }
}
