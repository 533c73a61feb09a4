//! Rustdoc from the grammar and its comments.

use proc_macro2::TokenStream;
use quote::quote;

use crate::model::{Comment, Field, Grammar, Kind};

/// Our own Markdown, as doc attributes.
pub(super) fn doc(markdown: impl AsRef<str>) -> TokenStream {
    let lines = markdown.as_ref().lines().map(|line| format!(" {line}").trim_end().to_owned());
    quote!(#(#[doc = #lines])*)
}

/// The comments of a declaration as plain text, or else `fallback`.
pub(super) fn comment_or(comment: &Comment, fallback: &str) -> String {
    let lines: Vec<_> = comment.lines.iter().map(|line| plain(line)).collect();
    let mut text = lines.join("\n").trim().to_owned();
    if text.is_empty() {
        text = fallback.to_owned();
    }
    for (label, version) in [("New in", comment.since), ("Required before", comment.optional_since)]
    {
        if let Some((major, minor)) = version {
            text += &format!("\n\n{label} version {major}.{minor}.");
        }
    }
    text
}

/// `expr* values`
pub(super) fn field_declaration(grammar: &Grammar, field: &Field) -> String {
    format!("{}{} {}", grammar.type_of(field).name, field.quantity.suffix(), field.name)
}

/// `` `BinOp(expr left, operator op, expr right)` ``
pub(super) fn declaration(grammar: &Grammar, kind: &Kind) -> String {
    let fields: Vec<_> = kind.fields().map(|field| field_declaration(grammar, field)).collect();
    if fields.is_empty() {
        format!("`{}`", kind.name)
    } else {
        format!("`{}({})`", kind.name, fields.join(", "))
    }
}

/// Escapes a line so that rustdoc shows it as it is, and makes no link, HTML, list or test of it.
/// Only `` `code` `` keeps its meaning, which is harmless.
fn plain(line: &str) -> String {
    let keeps_code = !line.contains("``") && line.matches('`').count().is_multiple_of(2);
    let mut text = String::new();
    let mut in_code = false;
    for (offset, character) in line.char_indices() {
        let starts_block = || line[..offset].bytes().all(|byte| byte.is_ascii_digit());
        match character {
            '`' if keeps_code => in_code = !in_code,
            _ if character.is_whitespace() => {
                text.push(' ');
                continue;
            }
            // The compiler refuses characters that change the direction of text.
            _ if character.is_control()
                || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') =>
            {
                text.extend(character.escape_unicode());
                continue;
            }
            _ if in_code => {}
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '#' | '|' | '~' | '&' => {
                text.push('\\')
            }
            '-' | '+' | '=' | '.' | ')' if starts_block() => text.push('\\'),
            '/' if text.ends_with(':') => text.push('\\'),
            _ => {}
        }
        text.push(character);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::plain;

    #[test]
    fn markup_stays_text() {
        assert_eq!(plain("see [x] <b> a*b"), r"see \[x\] \<b\> a\*b");
        assert_eq!(plain("```rust"), r"\`\`\`rust");
        assert_eq!(plain("1. a-b"), r"1\. a-b");
        assert_eq!(plain("`a[0]` and `*b`"), "`a[0]` and `*b`");
        assert_eq!(plain("a\u{202e}b\x1b\tc"), r"a\u{202e}b\u{1b} c");
    }
}
