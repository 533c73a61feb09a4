//! Where a value is in a tree.

use std::fmt;

/// The way from the root of a tree to a value, shown as `body[0].value`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Path(pub Vec<Step>);

/// One step of a [`Path`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// Into a field.
    Field(String),
    /// Into an item of a list.
    Index(usize),
}

impl fmt::Display for Path {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN_AT_EACH_END: usize = 20;
        let hidden = SHOWN_AT_EACH_END..self.0.len().saturating_sub(SHOWN_AT_EACH_END);
        if self.0.is_empty() {
            return formatter.write_str("the root");
        }
        self.0.iter().enumerate().try_for_each(|(place, step)| match step {
            _ if hidden.contains(&place) && place > hidden.start => Ok(()),
            _ if hidden.contains(&place) => write!(formatter, ".({} more)", hidden.len()),
            Step::Field(name) if place == 0 => write!(formatter, "{}", name.escape_debug()),
            Step::Field(name) => write!(formatter, ".{}", name.escape_debug()),
            Step::Index(index) => write!(formatter, "[{index}]"),
        })
    }
}
