//! F-strings and t-strings.

use pyast::{ExprFormattedValue, ExprInterpolation, ExprJoinedStr, ExprTemplateStr};
use pyast_optimizer::flow::MAX_STACK_ITEMS;

use super::Lowerer;

/// The number by which instructions know a conversion. It is zero for none.
fn conversion_number(conversion: i32) -> usize {
    b"sra".iter().position(|&letter| i32::from(letter) == conversion).map_or(0, |index| index + 1)
}

impl<'t, 'a> Lowerer<'t, 'a> {
    pub(super) fn f_string(&mut self, node: &'t ExprJoinedStr<'a>) {
        match node.values.len() {
            0 => self.load_constant("", node.span),
            1 => self.expressions(&*node.values),
            count @ ..=MAX_STACK_ITEMS => {
                self.expressions(&*node.values);
                emit!(self, node.span; BuildString(count));
            }
            _ => {
                self.load_constant("", node.span);
                emit!(self, node.span; LoadAttr(self.name_index("join") << 1 | 1), BuildList(0));
                for value in &*node.values {
                    self.expression(value);
                    emit!(self, node.span; ListAppend(1));
                }
                emit!(self, node.span; Call(1));
            }
        }
    }

    pub(super) fn formatted_value(&mut self, node: &'t ExprFormattedValue<'a>) {
        self.expression(&node.value);
        if let conversion @ 1.. = conversion_number(node.conversion) {
            emit!(self, node.span; ConvertValue(conversion));
        }
        self.expressions(&node.format_spec);
        match node.format_spec {
            Some(_) => emit!(self, node.span; FormatWithSpec),
            None => emit!(self, node.span; FormatSimple),
        }
    }

    /// A template has a string, if only an empty one, on each side of each interpolation.
    pub(super) fn template(&mut self, node: &'t ExprTemplateStr<'a>) {
        let mut strings = 0;
        for run in node.values.split(|value| value.is_interpolation()) {
            match run {
                [] => self.load_constant("", node.span),
                _ => self.expressions(run),
            }
            strings += run.len().max(1);
        }
        emit!(self, node.span; BuildTuple(strings));
        let interpolations = node.values.iter().filter(|value| value.is_interpolation());
        self.expressions(interpolations.clone());
        emit!(self, node.span; BuildTuple(interpolations.count()), BuildTemplate);
    }

    pub(super) fn interpolation(&mut self, node: &'t ExprInterpolation<'a>) {
        self.expression(&node.value);
        self.load_constant(node.str, node.span);
        self.expressions(&node.format_spec);
        let operands = if node.format_spec.is_some() { 3 } else { 2 };
        emit!(self, node.span; BuildInterpolation(conversion_number(node.conversion) << 2 | operands));
    }
}
