//! Passing the statements that the parser accepted, which is nearly all of them.

use super::*;

/// The next statement, if the parser got past it and no rule for a mistake can take it for one.
pub(super) fn accepted_statement(search: &mut Recognizer<'_>) -> Found {
    let start = search.position;
    let (mut depth, mut line_start, mut last_star) = (0_usize, start, None);
    for (index, token) in search.tokens.list.iter().enumerate().skip(start) {
        if token.start() >= search.valid_until {
            return None;
        }
        if index == line_start
            && index > start
            && depth == 0
            && begins_statement(search, start, index)
        {
            search.position = index;
            return Some(search.since(start));
        }
        match token.kind {
            Indent => (depth, line_start) = (depth + 1, index + 1),
            Dedent => (depth, line_start) = (depth.checked_sub(1)?, index + 1),
            Newline => line_start = index + 1,
            Match | Case | TypeComment if index == line_start && search.seeks_mistakes => {
                return None;
            }
            // Python 3.15 takes even the valid `f(*a if b else c)` for a mistake.
            Star if search.seeks_mistakes && search.has_3_15_syntax() => last_star = Some(index),
            If if last_star.is_some_and(|star| star >= line_start) => return None,
            Name if search.seeks_mistakes && may_be_python_2(search, index) => return None,
            _ => {}
        }
    }
    None
}

/// Whether the line at `index` is no part of the statement at `start`, which is indented as far.
fn begins_statement(search: &Recognizer<'_>, start: usize, index: usize) -> bool {
    let is_decorated = search.token(start).kind == At;
    match search.token(index).kind {
        Indent | Elif | Else | Except | Finally | TypeComment => false,
        // What is decorated ends with its block, or with a line that is not a decorator's.
        _ if is_decorated && search.token(index - 1).kind == Newline => {
            let before = &search.tokens.list[start..index - 1];
            let line = before.iter().rposition(|token| token.kind == Newline);
            line.is_some_and(|line| before[line + 1].kind != At)
        }
        _ => true,
    }
}

/// Whether a name may be taken for the keyword of a statement, as in `print -1`.
fn may_be_python_2(search: &Recognizer<'_>, index: usize) -> bool {
    matches!(search.text(index), "print" | "exec") && search.token(index + 1).kind != LeftParen
}
