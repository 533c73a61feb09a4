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
        if let Some(typed) = after_type_marker(text).filter(|_| self.options.type_comments) {
            let Some(tag) = ignore_tag(typed) else {
                self.begin_token(end - typed.len());
                self.emit(Kind::TypeComment, end);
                return None;
            };
            self.type_ignores.push(TypeIgnore { lineno: self.token.line, tag });
        }
        Some(end)
    }
}
