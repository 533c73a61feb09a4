//! Which comments belong to which declaration.

use pest::iterators::Pair;

use super::Rule;
use crate::model::{Comment, Version};

/// The comment lines directly above a declaration that starts its line, and the comment after one
/// that has the line to itself.
pub(super) fn of(text: &str, declaration: &Pair<'_, Rule>) -> Comment {
    let start = declaration.as_span().start();
    let before = text[..start].trim_end_matches([' ', '\t']);
    let before =
        before.strip_suffix(['|', '=', ',']).unwrap_or(before).trim_end_matches([' ', '\t']);
    let mut lines = Vec::new();
    if let Some(above) = before.strip_suffix('\n') {
        lines.extend(above.rsplit('\n').map_while(|line| line.trim_start().strip_prefix("--")));
        lines.reverse();
    }
    // A declaration's own span takes in the space after it, but those of its tokens do not.
    let tokens = declaration.clone().into_inner().flatten();
    let end = tokens
        .filter(|pair| pair.clone().into_inner().next().is_none())
        .map(|token| token.as_span().end())
        .max();
    let end = end.unwrap_or(start);
    if before.ends_with('\n') && !text[start..end].contains('\n') {
        let after = text[end..].trim_start_matches([' ', '\t', ',', ')', '|']);
        lines.extend(after.strip_prefix("--").and_then(|comment| comment.lines().next()));
    }
    let mut comment = Comment::default();
    for line in lines {
        let line = line.trim_start_matches('-').trim();
        if let Some(version) = mark(line, "@since ") {
            comment.since = Some(version);
        } else if let Some(version) = mark(line, "@optional_since ") {
            comment.optional_since = Some(version);
        } else {
            comment.lines.push(line.to_owned());
        }
    }
    comment
}

fn mark(line: &str, name: &str) -> Option<Version> {
    let (major, minor) = line.strip_prefix(name)?.trim().split_once('.')?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}
