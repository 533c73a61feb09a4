//! The functions of Python's `ast` module that change positions.

use std::ops::ControlFlow;

use crate::reflect::Quantity;
use crate::visit_mut::{self, NodeMut, VisitorMut};
use crate::{Node, NodeKind, Pattern, Span, TypeIgnore, TypeParam};

/// Gives `new_node` the position of `old_node`, if both are of kinds that have one.
///
/// As in Python, a missing start is not copied, but a missing optional end is.
pub fn copy_location<'a, 'b>(new_node: &mut impl NodeMut<'a>, old_node: impl Node<'b>) {
    struct SetRoot(Span);

    impl VisitorMut<'_, ControlFlow<()>> for SetRoot {
        fn visit_span(&mut self, span: &mut Span) -> ControlFlow<()> {
            *span = self.0;
            ControlFlow::Break(())
        }
    }

    let old_node = old_node.as_node();
    let (Some(kept), Some(copied)) = (new_node.as_node().span(), old_node.span()) else { return };
    let fallback = if has_optional_end(old_node.kind()) { kept.to(Span::MISSING) } else { kept };
    let _ = new_node.accept(&mut SetRoot(filled_from(copied, fallback)));
}

/// Fills in each missing part of a position from the nearest ancestor, or with line 1, column 0.
///
/// ```
/// use pyast::{Arena, Builder, Span, fix_missing_locations};
///
/// let arena = Arena::new();
/// let b = Builder::new(&arena);
/// let mut call = b.call(b.name("f")).span(Span::new(3, 4, 3, 7)).finish();
/// fix_missing_locations(&mut call);
/// assert_eq!(call.as_call().unwrap().func.span(), Span::new(3, 4, 3, 7));
/// ```
pub fn fix_missing_locations<'a>(node: &mut impl NodeMut<'a>) {
    struct Inherit {
        ancestors: Vec<Span>,
    }

    impl VisitorMut<'_> for Inherit {
        fn visit_span(&mut self, span: &mut Span) {
            *span = filled_from(*span, *self.ancestors.last().unwrap_or(&Span::new(1, 0, 1, 0)));
            self.ancestors.push(*span);
        }

        fn leave_span(&mut self, _: &mut Span) {
            self.ancestors.pop();
        }
    }

    node.accept(&mut Inherit { ancestors: Vec::new() });
}

/// Moves a tree down by `n` lines, or up if `n` is negative.
///
/// As in Python, a missing line number counts as 0, but a missing optional end stays missing.
pub fn increment_lineno<'a>(node: &mut impl NodeMut<'a>, n: i32) {
    node.accept(&mut Shift(n));
}

struct Shift(i32);

impl Shift {
    fn line(&self, lineno: &mut i32) {
        let old = if *lineno == Span::UNSET { 0 } else { *lineno };
        *lineno = old.saturating_add(self.0).max(Span::UNSET + 1);
    }

    fn require_end(span: &mut Span) {
        if span.end_lineno == Span::UNSET {
            span.end_lineno = 0;
        }
    }
}

impl<'a> VisitorMut<'a> for Shift {
    fn visit_span(&mut self, span: &mut Span) {
        self.line(&mut span.lineno);
        if span.end_lineno != Span::UNSET {
            self.line(&mut span.end_lineno);
        }
    }

    fn visit_pattern(&mut self, node: &mut Pattern<'a>) {
        Self::require_end(node.span_mut());
        visit_mut::walk_pattern(self, node);
    }

    fn visit_type_param(&mut self, node: &mut TypeParam<'a>) {
        Self::require_end(node.span_mut());
        visit_mut::walk_type_param(self, node);
    }

    fn visit_type_ignore(&mut self, node: &mut TypeIgnore<'a>) {
        self.line(&mut node.lineno);
    }
}

fn has_optional_end(kind: NodeKind) -> bool {
    kind.attributes().last().is_some_and(|attribute| attribute.quantity == Quantity::Optional)
}

fn filled_from(span: Span, fallback: Span) -> Span {
    let (own, fallback) = (span.attributes(), fallback.attributes());
    Span::from_attributes(std::array::from_fn(|index| own[index].or(fallback[index])))
}
