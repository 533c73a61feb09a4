//! Comments, and the type comments among them.

use pyast::TypeIgnore;

use super::block::find;
use super::{Kind, Lexer};
use crate::Comment;

/// What follows `# type:` in a comment that starts so.
fn after_type_marker(comment: &str) -> Option<&str> {
    const BLANKS: [char; 2] = [' ', '\t'];
    let text = comment.strip_prefix('#')?.trim_start_matches(BLANKS).strip_prefix("type:")?;
    Some(text.trim_start_matches(BLANKS))
}

/// What follows `ignore`, if that is the first word.
fn ignore_tag(text: &str) -> Option<&str> {
    let continues_word = |next: char| next.is_ascii_alphanumeric() || !next.is_ascii();
    text.strip_prefix("ignore").filter(|tag| !tag.starts_with(continues_word))
}

impl Lexer<'_> {
    /// Passes a comment and returns its end, unless it has become a `TypeComment` token.
    #[inline(always)]
    pub(super) fn comment(&mut self, start: usize) -> Option<usize> {
        let end = find(self.bytes(), start, [b'\n']);
        if self.options.comments | self.options.type_comments {
            return self.keep_comment(start, end);
        }
        Some(end)
    }

    #[cold]
    fn keep_comment(&mut self, start: usize, end: usize) -> Option<usize> {
        let text = &self.source[start..end];
        if self.options.comments {
            self.comments.push(Comment { text, span: self.place_of(start).to(self.place_of(end)) });
        }
        // CPython overlooks a marker that the source ends with.
        let ends_source = end == self.source.len() && text.ends_with(':');
        let is_seen =
            |typed: &&str| self.options.type_comments && !(ends_source && typed.is_empty());
        if let Some(typed) = after_type_marker(text).filter(is_seen) {
            let Some(tag) = ignore_tag(typed) else {
                self.begin_token(end - typed.len());
                self.emit(Kind::TypeComment, end);
                return None;
            };
            // On a line by itself, the tag includes the line's ending.
            let is_alone = self.source[self.token.line_start..start].trim_ascii().is_empty();
            let ending = usize::from(is_alone && end < self.source.len());
            let tag = &self.source[end - tag.len()..end + ending];
            self.type_ignores.push(TypeIgnore { lineno: self.token.line, tag });
        }
        Some(end)
    }

    pub(super) fn ignores_types_on_line(&self) -> bool {
        self.type_ignores.last().is_some_and(|ignore| ignore.lineno == self.token.line)
    }
}
