//! `class`.

use std::mem;

use pyast::{Expr, ExprAttribute, Node, Span, StmtClassDef};
use pyast_optimizer::flow::{Intrinsic1, NOWHERE};
use pyast_optimizer::symbols::{Role, ScopeKind};

use super::Lowerer;
use super::unit::Header;

impl<'t, 'a> Lowerer<'t, 'a> {
    pub(super) fn class(&mut self, class: &'t StmtClassDef<'a>) {
        let StmtClassDef { name, span, .. } = *class;
        self.decorated(class.decorator_list, name, span, |this, first_line| {
            if class.type_params.is_empty() {
                this.start_building(class, first_line);
                return this.call_with(2, class.bases, None, class.keywords, span);
            }
            this.generic(class.as_node(), Header::new(name, first_line), span, |this| {
                this.type_parameters(class.type_params);
                this.store(".type_params", span);
                this.start_building(class, first_line);
                this.load(".type_params", span);
                emit!(this, span; CallIntrinsic1(Intrinsic1::SubscriptGeneric));
                this.store(".generic_base", span);
                this.call_with(2, class.bases, Some(".generic_base"), class.keywords, span);
            });
        });
    }

    /// Pushes `__build_class__` and its first two arguments: the body as a function, and the name.
    fn start_building(&mut self, class: &'t StmtClassDef<'a>, first_line: i32) {
        let scope = self.symbols.opened_by(class, Role::Body);
        let code = self.code_object(scope, Header::new(class.name, first_line), |this| {
            let span = Span::new(first_line, 0, first_line, 0);
            this.start_namespace(class, span);
            this.namespace_body(class.body, span);
            this.finish_namespace();
        });
        emit!(self, class.span; LoadBuildClass, PushNull);
        self.make_function(code, 0, class.span);
        self.load_constant(class.name, class.span);
    }

    fn start_namespace(&mut self, class: &StmtClassDef<'a>, span: Span) {
        self.load("__name__", span);
        self.store("__module__", span);
        self.load_constant(self.unit.qualified_name, span);
        self.store("__qualname__", span);
        self.load_constant(i64::from(span.lineno), span);
        self.store("__firstlineno__", span);
        if !class.type_params.is_empty() {
            self.load(".type_params", span);
            self.store("__type_params__", span);
        }
        if self.scope().needs_class_dict {
            emit!(self, span; LoadLocals, StoreDeref(self.own_cell("__classdict__")));
        }
        if self.scope().has_conditional_annotations {
            emit!(self, span; BuildSet(0), StoreDeref(self.own_cell("__conditional_annotations__")));
        }
    }

    /// Hands `type.__new__` the cells that it fills.
    fn finish_namespace(&mut self) {
        let mut attributes = mem::take(&mut self.unit.static_attributes);
        attributes.sort_unstable();
        attributes.dedup();
        self.load_names(attributes.into_iter(), NOWHERE);
        self.store("__static_attributes__", NOWHERE);
        if self.scope().needs_class_dict {
            emit!(self, NOWHERE; LoadClosure(self.own_cell("__classdict__")));
            self.store("__classdictcell__", NOWHERE);
        }
        if self.scope().needs_class_cell {
            emit!(self, NOWHERE; LoadClosure(self.own_cell("__class__")), Copy(1));
            self.store("__classcell__", NOWHERE);
            emit!(self, NOWHERE; ReturnValue);
        }
    }

    pub(super) fn own_cell(&mut self, name: &'a str) -> usize {
        self.unit.cell_index(name.into(), false)
    }

    /// Records an assignment to an attribute of `self` with the class around this code.
    pub(super) fn note_static_attribute(&mut self, node: &ExprAttribute<'a>) {
        if matches!(&node.value, Expr::Name(owner) if owner.id == "self")
            && let Some(class) =
                self.outer.iter_mut().rfind(|unit| unit.scope.kind == ScopeKind::Class)
        {
            class.static_attributes.push(node.attr);
        }
    }
}
