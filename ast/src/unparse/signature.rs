//! Parameters and type parameters.

use super::Unparser;
use crate::{Arg, Arguments, Node, NodeRef, TypeParam};

impl<'a> Unparser<'a> {
    pub(super) fn parameters(&mut self, node: &Arguments<'a>) {
        let start = self.out.len();
        let required =
            (node.posonlyargs.len() + node.args.len()).saturating_sub(node.defaults.len());
        for (index, parameter) in node.posonlyargs.iter().chain(&*node.args).enumerate() {
            self.comma_since(start);
            self.parameter(parameter);
            if let Some(default) = index.checked_sub(required) {
                self.write("=");
                self.expr(&node.defaults[default]);
            }
            if index + 1 == node.posonlyargs.len() {
                self.write(", /");
            }
        }
        if node.vararg.is_some() || !node.kwonlyargs.is_empty() {
            self.comma_since(start);
            self.write("*");
        }
        if let Some(parameter) = &node.vararg {
            self.parameter(parameter);
        }
        for (index, parameter) in node.kwonlyargs.iter().enumerate() {
            self.write(", ");
            self.parameter(parameter);
            self.prefixed_expr("=", node.kw_defaults.get(index).unwrap_or(&None));
        }
        if let Some(parameter) = &node.kwarg {
            self.comma_since(start);
            self.write("**");
            self.parameter(parameter);
        }
    }

    #[inline]
    pub(super) fn parameter(&mut self, parameter: &Arg<'a>) {
        self.name(parameter.arg);
        self.prefixed_expr(": ", &parameter.annotation);
    }

    pub(super) fn type_parameters(&mut self, parameters: &[TypeParam<'a>]) {
        if !parameters.is_empty() {
            self.bracketed("[", parameters, |this, node| this.type_parameter(node.as_node()), "]");
        }
    }

    pub(super) fn type_parameter(&mut self, node: NodeRef<'_, 'a>) {
        let (stars, name, bound, default) = match node {
            NodeRef::TypeVar(node) => ("", node.name, &node.bound, &node.default_value),
            NodeRef::TypeVarTuple(node) => ("*", node.name, &None, &node.default_value),
            NodeRef::ParamSpec(node) => ("**", node.name, &None, &node.default_value),
            _ => return,
        };
        self.prefixed_name(stars, Some(name));
        self.prefixed_expr(": ", bound);
        self.prefixed_expr(" = ", default);
    }
}
