//! Functions, classes and type aliases, with their annotations and type parameters.

use std::sync::Arc;

use pyast::view::Function;
use pyast::visit::Visitor;
use pyast::{Arguments, Expr, Node, Span, StmtClassDef, StmtTypeAlias, TypeParam, Version};

use super::{Collector, Detail, Flags, Place, Role, ScopeKind};
use crate::symbols::scope::Privacy;

impl<'a> Collector<'_, 'a> {
    pub(super) fn function(&mut self, function: Function<'_, 'a>) {
        let Function { node, span, name: &name, args, .. } = function;
        self.bind(name, Flags::LOCAL, span);
        self.defaults(args);
        self.expressions(function.decorator_list);
        let prepare = |this: &mut Self| {
            this.note(".defaults", Flags::PARAMETER);
            if args.kw_defaults.iter().any(Option::is_some) {
                this.note(".kwdefaults", Flags::PARAMETER);
            }
        };
        self.generic(node, name, span, function.type_params, prepare, |this| {
            this.signature_annotations(function);
            this.open((node, Role::Body), ScopeKind::Function, name, span, |this| {
                this.scope().is_coroutine = function.is_async;
                this.parameters(args);
                this.statements(function.body);
            });
        });
    }

    pub(super) fn defaults(&mut self, args: &Arguments<'a>) {
        self.expressions(&*args.defaults);
        self.expressions(args.kw_defaults.iter().flatten());
    }

    pub(super) fn parameters(&mut self, args: &Arguments<'a>) {
        for parameter in args.parameters() {
            if self.bind(parameter.arg, Flags::PARAMETER, parameter.span).contains(Flags::PARAMETER)
            {
                let noun =
                    if self.version >= Version::PYTHON_3_15 { "parameter" } else { "argument" };
                let name = parameter.arg;
                self.error(
                    parameter.span,
                    format_args!("duplicate {noun} '{name}' in function definition"),
                );
            }
        }
    }

    pub(super) fn class(&mut self, class: &StmtClassDef<'a>) {
        let StmtClassDef { name, span, .. } = *class;
        self.bind(name, Flags::LOCAL, span);
        self.expressions(&*class.decorator_list);
        let prepare = |this: &mut Self| {
            this.note(".type_params", Flags::LOCAL | Flags::USED);
            this.note(".generic_base", Flags::LOCAL | Flags::USED);
            let only = Arc::new(class.type_params.iter().map(TypeParam::name).collect());
            this.scope().privacy = Privacy { class_name: Some(name), only: Some(only) };
        };
        self.generic(class, name, span, class.type_params, prepare, |this| {
            this.expressions(&*class.bases);
            this.keywords(class.keywords);
            this.open((class, Role::Body), ScopeKind::Class, name, span, |this| {
                this.scope().privacy = Privacy { class_name: Some(name), only: None };
                if !class.type_params.is_empty() {
                    this.note("__type_params__", Flags::LOCAL);
                    this.note(".type_params", Flags::USED);
                }
                this.statements(class.body);
            });
        });
    }

    pub(super) fn type_alias(&mut self, alias: &StmtTypeAlias<'a>) {
        self.visit_expr(&alias.name);
        let name = alias.name.as_name().map_or("", |name| name.id);
        self.generic(
            alias,
            name,
            alias.span,
            alias.type_params,
            |_| {},
            |this| {
                let sees_class = this.shows_class();
                this.open((alias, Role::Body), ScopeKind::TypeAlias, name, alias.span, |this| {
                    this.start_deferred(sees_class);
                    this.visit_expr(&alias.value);
                });
            },
        );
    }

    /// Collects a definition, within the scope of its type parameters if it has any.
    fn generic(
        &mut self,
        node: impl Node<'a>,
        name: &'a str,
        span: Span,
        parameters: &[TypeParam<'a>],
        prepare: impl FnOnce(&mut Self),
        definition: impl FnOnce(&mut Self),
    ) {
        if parameters.is_empty() {
            return definition(self);
        }
        let sees_class = self.shows_class();
        self.open((node, Role::TypeParameters), ScopeKind::TypeParameters, name, span, |this| {
            this.see_class(sees_class);
            prepare(this);
            parameters.iter().for_each(|parameter| this.type_parameter(parameter));
            definition(this);
        });
    }

    fn type_parameter(&mut self, parameter: &TypeParam<'a>) {
        let (name, span) = (parameter.name(), parameter.span());
        if self
            .bind(name, Flags::TYPE_PARAMETER | Flags::LOCAL, span)
            .contains(Flags::TYPE_PARAMETER)
        {
            self.error(span, format_args!("duplicate type parameter '{name}'"));
        }
        if name == "__classdict__" {
            self.error(
                span,
                format_args!("reserved name '{name}' cannot be used for type parameter"),
            );
        }
        let bound = match parameter.bound() {
            Some(Expr::Tuple(_)) => "a TypeVar constraint",
            _ => "a TypeVar bound",
        };
        let default = match parameter {
            TypeParam::TypeVar(_) => "a TypeVar default",
            TypeParam::ParamSpec(_) => "a ParamSpec default",
            TypeParam::TypeVarTuple(_) => "a TypeVarTuple default",
        };
        let sees_class = self.shows_class();
        let parts = [
            (parameter.bound(), Role::Bound, bound),
            (parameter.default_value(), Role::Default, default),
        ];
        for (value, role, description) in parts {
            let Some(value) = value else { continue };
            self.open((parameter, role), ScopeKind::TypeVariable, name, value.span(), |this| {
                this.start_deferred(sees_class);
                this.place.type_variable = description;
                this.visit_expr(value);
            });
        }
    }

    fn signature_annotations(&mut self, function: Function<'_, 'a>) {
        let Function { node, span, args, .. } = function;
        let sees_class = self.shows_class();
        if matches!(self.detail, Detail::Code)
            && function.returns.is_none()
            && args.parameters().all(|it| it.annotation.is_none())
        {
            let is_in_class = self.scope().kind == ScopeKind::Class;
            self.scope().needs_class_dict |= is_in_class && !self.future.annotations;
            return;
        }
        self.open((node, Role::Annotations), ScopeKind::Annotation, "__annotate__", span, |this| {
            this.start_deferred(sees_class);
            let positional = args.posonlyargs.iter().chain(&*args.args);
            let starred = args.vararg.as_deref().into_iter().chain(args.kwarg.as_deref());
            let parameters = positional.chain(starred).chain(&*args.kwonlyargs);
            for annotation in parameters.flat_map(|arg| &arg.annotation).chain(function.returns) {
                this.scope().has_annotations = true;
                this.visit_expr(annotation);
            }
        });
    }

    pub(super) fn variable_annotation(&mut self, annotation: &Expr<'a>) {
        let kind = self.scope().kind;
        if kind == ScopeKind::Module || (kind == ScopeKind::Class && self.place.is_conditional) {
            self.scope().has_conditional_annotations = true;
            self.note("__conditional_annotations__", Flags::USED);
        }
        let id = self.scope().annotations.unwrap_or_else(|| {
            let sees_class = kind == ScopeKind::Class && !self.future.annotations;
            let id = self.add_scope(ScopeKind::Annotation, "__annotate__", annotation.span());
            self.scope().annotations = Some(id);
            self.within(id, |this| this.start_deferred(sees_class));
            id
        });
        self.within(id, |this| {
            let place = Place { is_unevaluated: kind == ScopeKind::Function, ..this.place };
            this.at(place, |this| this.visit_expr(annotation));
        });
    }

    /// Whether annotations and type parameters in this scope can see the names of a class.
    fn shows_class(&mut self) -> bool {
        self.scope().kind == ScopeKind::Class || self.scope().can_see_class
    }

    /// Starts a scope that runs when its value is asked for, in the format of its parameter.
    fn start_deferred(&mut self, sees_class: bool) {
        self.note(".format", Flags::PARAMETER | Flags::USED);
        self.see_class(sees_class);
    }

    fn see_class(&mut self, sees_class: bool) {
        if sees_class {
            self.scope().can_see_class = true;
            self.note("__classdict__", Flags::USED);
        }
    }
}
