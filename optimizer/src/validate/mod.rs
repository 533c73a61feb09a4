//! Structural validation: whether a tree is one that some program could have.

mod expression;
mod locate;
mod pattern;
mod statement;

use std::error::Error;
use std::fmt;

use pyast::reflect::{FieldType, Value};
use pyast::{Class, Diagnostic, MAX_DEPTH, Mod, Node, NodeId, NodeRef, Span, Version};

/// A fault in the structure of a tree: a bug in whatever built it, and not in a user's program.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Malformed {
    /// The class of the exception that `compile(tree)` raises.
    pub class: Class,
    /// Its message.
    pub message: String,
    /// The way from the root to the node, such as `body[0].value`.
    pub path: String,
}

impl fmt::Display for Malformed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {} (at {})", self.class.name(), self.message, self.path)
    }
}

impl Error for Malformed {}

impl From<Malformed> for Diagnostic {
    fn from(fault: Malformed) -> Self {
        Self::new(fault.class, fault.message).with_hint(format!("at {}", fault.path))
    }
}

/// Finds the faults in the structure of a built or deserialized tree. A parsed tree has none.
///
/// ```
/// use pyast::{Arena, Builder, Version};
///
/// let arena = Arena::new();
/// let b = Builder::new(&arena);
/// let mut tree = b.module().body([b.assign(b.constant(1)).targets([b.name("x")])]).finish();
/// pyast::fix_missing_locations(&mut tree);
/// let faults = pyast_optimizer::validate(&tree, Version::DEFAULT).unwrap_err();
/// assert_eq!(faults[0].message, "expression must have Store context but has Load instead");
/// assert_eq!(faults[0].path, "body[0].targets[0]");
/// ```
///
/// # Errors
///
/// Every fault, starting with the one that `compile(tree)` raises. Of the missing positions, only
/// the first is reported.
pub fn validate(tree: &Mod<'_>, version: Version) -> Result<(), Vec<Malformed>> {
    let mut validator = Validator { version, depth: 0, lacks_field: false, faults: Vec::new() };
    match tree {
        Mod::Module(_) | Mod::Interactive(_) => validator.statements(tree.statements()),
        Mod::Expression(module) => validator.load(&module.body),
        Mod::FunctionType(module) => {
            validator.loads(&*module.argtypes);
            validator.load(&module.returns);
        }
    }
    if validator.faults.is_empty() && !validator.lacks_field {
        return Ok(());
    }
    Err(locate::locate(tree.as_node(), validator.faults))
}

struct Fault {
    node: NodeId,
    class: Class,
    message: String,
}

struct Validator {
    version: Version,
    depth: usize,
    /// CPython reports these before all else, so [`locate`] finds the first.
    lacks_field: bool,
    faults: Vec<Fault>,
}

impl Validator {
    #[cold]
    fn report(&mut self, node: NodeRef<'_, '_>, class: Class, message: String) {
        self.faults.push(Fault { node: node.id(), class, message });
    }

    #[inline]
    fn require<'a>(&mut self, holds: bool, node: impl Node<'a>, message: impl fmt::Display) {
        if !holds {
            self.report(node.as_node(), Class::ValueError, message.to_string());
        }
    }

    /// Validates a child of a recursive type, unless it is too deep. The caller guards the stack.
    #[inline(always)]
    fn descend<'a>(&mut self, node: impl Node<'a>, validate: impl FnOnce(&mut Self)) {
        if self.depth >= MAX_DEPTH {
            let message = "maximum recursion depth exceeded during compilation";
            return self.report(node.as_node(), Class::RecursionError, message.into());
        }
        self.depth += 1;
        validate(self);
        self.depth -= 1;
    }

    #[inline(always)]
    fn position<'a>(&mut self, node: impl Node<'a>, span: Span) {
        let place = |line: i32, column: i32| i64::from(line) << 32 | i64::from(column as u32);
        let is_plain = ((span.lineno | span.col_offset | span.end_col_offset) >= 0)
            & (place(span.lineno, span.col_offset) <= place(span.end_lineno, span.end_col_offset));
        if !is_plain {
            self.unusual_position(node.as_node(), span);
        }
    }

    #[cold]
    fn unusual_position(&mut self, node: NodeRef<'_, '_>, span: Span) {
        let has_required_end =
            matches!(node.kind().ty(), FieldType::Pattern | FieldType::TypeParam);
        let required = if has_required_end { span } else { span.closed() };
        let [Some(line), Some(column), Some(end_line), Some(end_column)] = required.attributes()
        else {
            self.lacks_field = true;
            return;
        };
        let message = if line > end_line {
            format!("AST node line range ({line}, {end_line}) is not valid")
        } else if (line < 0 && end_line != line) || (column < 0 && column != end_column) {
            format!(
                "AST node column range ({column}, {end_column}) for line range ({line}, \
                 {end_line}) is not valid"
            )
        } else if line == end_line && column > end_column {
            format!("line {line}, column {column}-{end_column} is not a valid range")
        } else {
            return;
        };
        self.report(node, Class::ValueError, message);
    }

    /// For the nodes whose position CPython needs, but does not examine.
    #[inline]
    fn any_position(&mut self, span: Span) {
        self.lacks_field |= span.lineno == Span::UNSET || span.col_offset == Span::UNSET;
    }

    #[inline]
    fn name<'a>(&mut self, node: impl Node<'a>, name: &str) {
        // Few names start with these letters, while a test of the length would be mispredicted.
        let is_constant = matches!(name.as_bytes().first(), Some(b'N' | b'T' | b'F'))
            && matches!(name, "None" | "True" | "False");
        self.require(
            !is_constant,
            node,
            format_args!("identifier field can't represent '{name}' constant"),
        );
    }

    /// Refuses what the grammar marks as newer than the version.
    fn version_of<'a>(&mut self, node: impl Node<'a>) {
        let kind = node.as_node().kind().name();
        if let Some(since) = node.as_node().kind().since().filter(|&since| since > self.version) {
            self.require(
                false,
                &node,
                format_args!("{kind} needs Python {since}: use --feature-version {since}"),
            );
        }
        for (field, value) in node.as_node().fields() {
            let name = field.name;
            if let Some(since) = field.since.filter(|&since| since > self.version) {
                let is_unused = matches!(value, Value::Int(0)) || value.is_empty();
                self.require(is_unused, &node, format_args!("field '{name}' of {kind} needs Python {since}: use --feature-version {since}"));
            }
            if field.optional_since.is_some_and(|since| since > self.version) {
                self.require(
                    !value.is_empty(),
                    &node,
                    format_args!("field '{name}' is required for {kind}"),
                );
            }
        }
    }
}
