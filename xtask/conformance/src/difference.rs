//! Showing where two texts part.

const CONTEXT_LINES: usize = 3;
const CONTEXT_BYTES: usize = 100;

/// Describes the first place where two texts differ, with a little of what surrounds it.
pub fn first_difference(expected: &str, ours: &str) -> Option<String> {
    if expected == ours {
        return None;
    }
    let common =
        expected.bytes().zip(ours.bytes()).take_while(|(left, right)| left == right).count();
    let common = expected.floor_char_boundary(common);
    let lines: Vec<&str> = expected[..common].split('\n').collect();
    let (line, earlier) = lines.split_last()?;

    let mut report = format!("at line {}, byte {}:", lines.len(), line.len());
    for line in &earlier[earlier.len().saturating_sub(CONTEXT_LINES)..] {
        report += &format!("\n         | {}", excerpt(line, 0));
    }
    for (side, text) in [("expected", expected), ("pyast", ours)] {
        let rest = &text[common - line.len()..];
        let whole_line = rest.split_inclusive('\n').next().unwrap_or("(the end)");
        report += &format!("\n{side:<9}| {}", excerpt(whole_line, line.len()));
    }
    Some(report)
}

/// The part of a line around the byte `focus`, with its control characters escaped.
fn excerpt(line: &str, focus: usize) -> String {
    let start = line.floor_char_boundary(focus.saturating_sub(CONTEXT_BYTES));
    let end = line.ceil_char_boundary(focus + CONTEXT_BYTES);
    let mut text = String::from(if start > 0 { "…" } else { "" });
    for character in line[start..end].chars() {
        match character.is_control() {
            true => text.extend(character.escape_default()),
            false => text.push(character),
        }
    }
    text + if end < line.len() { "…" } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_the_line_that_differs_after_its_context() {
        assert_eq!(first_difference("a\nb", "a\nb"), None);
        assert_eq!(
            first_difference("a\nbé\nc", "a\nbè").unwrap(),
            "at line 2, byte 1:\n         | a\nexpected | bé\\n\npyast    | bè"
        );
    }
}
