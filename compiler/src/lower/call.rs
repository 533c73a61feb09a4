//! Calls.

use pyast::{Expr, ExprAttribute, ExprCall, Keyword, Span};
use pyast_optimizer::flow::{CommonConstant, Intrinsic1, Label, MAX_STACK_ITEMS, NOWHERE, Opcode};
use pyast_optimizer::symbols::{Binding, Flags, Role, ScopeId};

use super::Lowerer;
use super::display::{Collection, Entries};
use super::expression::at_attribute;

impl<'t, 'a> Lowerer<'t, 'a> {
    pub(super) fn call(&mut self, node: &'t ExprCall<'a>) {
        let ExprCall { func, args, keywords, span } = node;
        if let Expr::Attribute(method) = func
            && args.len() + keywords.len() + usize::from(!keywords.is_empty()) < MAX_STACK_ITEMS
            && !unpacks(args, keywords)
            && !self.is_imported(&method.value)
        {
            self.load_attribute(method, true);
            self.expressions(&**args);
            return self.call_by_position(
                args.len(),
                keywords,
                at_attribute(method.span, method),
                at_attribute(*span, method),
            );
        }
        self.expression(func);
        let end = self.inline_reduction(node);
        emit!(self, func.span(); PushNull);
        match end {
            None => self.call_with(0, args, None, keywords, *span),
            Some(end) => {
                self.copy(*span, |this| this.call_with(0, args, None, keywords, *span));
                self.bind(end);
            }
        }
    }

    /// An attribute of a module is no method, so looking it up as one would be slower.
    fn is_imported(&self, owner: &Expr<'a>) -> bool {
        let module = self.outer.get(1).unwrap_or(&self.unit);
        let symbol = owner.as_name().and_then(|name| module.symbol(name.id));
        symbol.is_some_and(|symbol| symbol.flags.contains(Flags::IMPORTED))
    }

    /// Calls with `pushed` arguments on the stack, then `args`, the variable `last` and `keywords`.
    pub(super) fn call_with(
        &mut self,
        pushed: usize,
        args: &'t [Expr<'a>],
        last: Option<&'a str>,
        keywords: &'t [Keyword<'a>],
        span: Span,
    ) {
        if args.len() + 2 * keywords.len() <= MAX_STACK_ITEMS && !unpacks(args, keywords) {
            self.expressions(args);
            last.into_iter().for_each(|name| self.load(name, span));
            return self.call_by_position(
                pushed + args.len() + usize::from(last.is_some()),
                keywords,
                span,
                span,
            );
        }
        match args {
            [Expr::Starred(only)] if pushed == 0 => self.expression(&only.value),
            _ => self.collect(Collection::Tuple, pushed, args, last, span),
        }
        if keywords.is_empty() {
            emit!(self, span; PushNull);
        } else {
            let entries = Entries {
                count: keywords.len(),
                longest_part: usize::MAX,
                merge: Opcode::DictMerge,
                span,
                adding_span: NOWHERE,
            };
            self.mapping(
                entries,
                |index| keywords[index].arg.is_some(),
                |this, index| {
                    keywords[index].arg.into_iter().for_each(|name| this.load_constant(name, span));
                    this.expression(&keywords[index].value);
                },
            );
        }
        emit!(self, span; CallFunctionEx);
    }

    /// Calls with `pushed` arguments on the stack, and the values of `keywords` after them.
    fn call_by_position(
        &mut self,
        pushed: usize,
        keywords: &'t [Keyword<'a>],
        names_span: Span,
        span: Span,
    ) {
        if keywords.is_empty() {
            return emit!(self, span; Call(pushed));
        }
        self.expressions(keywords.iter().map(|keyword| &keyword.value));
        self.load_names(keywords.iter().map(|keyword| keyword.arg.unwrap_or_default()), names_span);
        emit!(self, span; CallKw(pushed + keywords.len()));
    }

    /// Pushes an attribute or, for a method, the function and its `self`.
    pub(super) fn load_attribute(&mut self, node: &'t ExprAttribute<'a>, is_method: bool) {
        let (at_name, is_method) = (at_attribute(node.span, node), usize::from(is_method));
        let Some(call) = self.call_of_super(node) else {
            self.expression(&node.value);
            return emit!(self, at_name; LoadAttr(self.name_index(node.attr) << 1 | is_method));
        };
        self.expression(&call.func);
        self.expressions(&*call.args);
        if call.args.is_empty() {
            self.load("__class__", call.span);
            let first =
                self.unit.locals.first().and_then(|&position| self.scope().symbols.at(position));
            self.load(first.map_or("", |(name, _)| self.keep(name)), call.span);
        }
        emit!(self, node.span; LoadSuperAttr(self.name_index(node.attr) << 2 | call.args.len() | is_method));
        emit!(self, at_name; Nop);
    }

    /// The call in `super().name`, if one instruction can do both steps.
    #[inline]
    fn call_of_super(&self, node: &'t ExprAttribute<'a>) -> Option<&'t ExprCall<'a>> {
        let call = node
            .value
            .as_call()
            .filter(|call| call.func.as_name().is_some_and(|name| name.id == "super"))?;
        let is_builtin = self.unit.binding("super") == Some(Binding::GlobalImplicit)
            && self.symbols[ScopeId::MODULE].symbols.get("super").is_none();
        let has_arguments = match call.args.len() {
            0 => {
                self.unit.header.positional > 0
                    && self.unit.binding("__class__") == Some(Binding::Free)
            }
            count => count == 2 && !unpacks(call.args, &[]),
        };
        (is_builtin && has_arguments && call.keywords.is_empty() && node.attr != "__class__")
            .then_some(call)
    }

    /// Lowers `all`, `any` or `tuple` of a generator expression as a loop, for when the callee on the
    /// stack proves to be the builtin. Returns the label for after the usual call.
    #[inline]
    fn inline_reduction(&mut self, node: &'t ExprCall<'a>) -> Option<Label> {
        let (Expr::Name(callee), [argument @ Expr::GeneratorExp(_)], []) =
            (&node.func, &*node.args, &*node.keywords)
        else {
            return None;
        };
        let (builtin, if_exhausted) = match callee.id {
            "all" => (CommonConstant::All, Some(true)),
            "any" => (CommonConstant::Any, Some(false)),
            "tuple" => (CommonConstant::Tuple, None),
            _ => return None,
        };
        self.symbols
            .opened_by(argument, Role::Body)
            .filter(|&scope| !self.symbols[scope].is_coroutine)?;
        let ([is_rebound, next, exhausted, end], span) = (self.labels(), callee.span);
        emit!(self, span; Copy(1), LoadCommonConstant(builtin), IsOp(0), PopJumpIfFalse -> is_rebound, PopTop);
        if if_exhausted.is_none() {
            emit!(self, span; BuildList(0));
        }
        self.expression(argument);
        self.bind(next);
        emit!(self, span; ForIter -> exhausted);
        match if_exhausted {
            Some(result) => self.pop_jump_if(result, next, span),
            None => emit!(self, span; ListAppend(2), Jump -> next),
        }
        // For a tuple this never runs, but the empty block that it leaves affects a later pass.
        emit!(self, NOWHERE; PopIter);
        if_exhausted.into_iter().for_each(|result| self.load_constant(!result, span));
        emit!(self, span; Jump -> end);
        self.bind(exhausted);
        emit!(self, NOWHERE; EndFor, PopIter);
        match if_exhausted {
            Some(result) => self.load_constant(result, span),
            None => emit!(self, span; CallIntrinsic1(Intrinsic1::ListToTuple)),
        }
        emit!(self, span; Jump -> end);
        self.bind(is_rebound);
        Some(end)
    }
}

#[inline]
fn unpacks(args: &[Expr<'_>], keywords: &[Keyword<'_>]) -> bool {
    args.iter().any(Expr::is_starred) || keywords.iter().any(|keyword| keyword.arg.is_none())
}
