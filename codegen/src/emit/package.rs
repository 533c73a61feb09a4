//! What makes a crate of the generated module.

use heck::ToKebabCase;

use super::MARKER;

/// The manifest and the library root, by their paths within the crate.
pub(crate) fn files(grammar_name: &str) -> [(&'static str, String); 2] {
    let notice = format!("{MARKER} Remove this line to keep your changes to this file.");
    let words = grammar_name.to_kebab_case();
    let start = if words.starts_with(char::is_alphabetic) { "" } else { "x" };
    let manifest = format!(
        r#"# {notice}

[package]
name = "{start}{words}-ast"
version = "0.1.0"
edition = "2024"

[dependencies]
bumpalo = "3.19"
prefetch-index = "0.2"
ryu = "1"
self_cell = "1.2"
stacker = "0.1.21"
postcard = {{ version = "1.1", default-features = false, features = ["use-std"], optional = true }}
serde = {{ version = "1", optional = true }}
serde_json = {{ version = "1", features = ["float_roundtrip", "unbounded_depth"], optional = true }}

[features]
serde = ["dep:postcard", "dep:serde", "dep:serde_json"]

# This lets the crate build in any folder. Remove it to make the crate a member of your workspace.
[workspace]
"#
    );
    let library = format!(
        "// {notice}\n\n//! The syntax tree of the grammar `{grammar_name}`.\n\n\
         #[rustfmt::skip]\nmod generated;\n\npub use generated::*;\n"
    );
    [("Cargo.toml", manifest), ("src/lib.rs", library)]
}
