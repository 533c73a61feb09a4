//! Operands, and the operators between them.

use pyast::{
    Boolop, Cmpop, Constant, Expr, ExprAttribute, ExprAwait, ExprBinOp, ExprBoolOp, ExprCompare,
    ExprConstant, ExprContext, ExprIfExp, ExprName, ExprUnaryOp, Operator, Span, Unaryop, stack,
};

use super::scratch::single;
use super::{Parse, Parser, Stopped};
use crate::lexer::{Kind, Place};
use crate::literal;

/// How tightly a token binds to the operand before it.
///
/// As a floor, it admits only the operators that bind more tightly.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binding {
    None,
    Conditional,
    Or,
    And,
    Comparison,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Power,
    Trailer,
}

#[rustfmt::skip]
static BINDINGS: [Binding; 256] = {
    use Kind::*;
    let levels: [(Binding, &[Kind]); 12] = [
        (Binding::Conditional, &[If]),
        (Binding::Or, &[Or]),
        (Binding::And, &[And]),
        (Binding::Comparison, &[
            Less, LessEqual, Greater, GreaterEqual, DoubleEqual, NotEqual, In, Not, Is,
        ]),
        (Binding::BitOr, &[Pipe]),
        (Binding::BitXor, &[Caret]),
        (Binding::BitAnd, &[Ampersand]),
        (Binding::Shift, &[LeftShift, RightShift]),
        (Binding::Sum, &[Plus, Minus]),
        (Binding::Product, &[Star, Slash, DoubleSlash, Percent, At]),
        (Binding::Power, &[DoubleStar]),
        (Binding::Trailer, &[Dot, LeftParen, LeftBracket]),
    ];
    let mut table = [Binding::None; 256];
    let mut level = 0;
    while level < levels.len() {
        let (binding, mut kinds) = levels[level];
        while let [kind, rest @ ..] = kinds {
            table[*kind as usize] = binding;
            kinds = rest;
        }
        level += 1;
    }
    table
};

/// The operator of a binary operation or an augmented assignment.
pub(super) fn operator(text: &[u8]) -> Operator {
    match text {
        [b'+', ..] => Operator::Add,
        [b'-', ..] => Operator::Sub,
        [b'*', b'*', ..] => Operator::Pow,
        [b'*', ..] => Operator::Mult,
        [b'/', b'/', ..] => Operator::FloorDiv,
        [b'/', ..] => Operator::Div,
        [b'%', ..] => Operator::Mod,
        [b'<', ..] => Operator::LShift,
        [b'>', ..] => Operator::RShift,
        [b'&', ..] => Operator::BitAnd,
        [b'|', ..] => Operator::BitOr,
        [b'^', ..] => Operator::BitXor,
        _ => Operator::MatMult,
    }
}

impl<'a> Parser<'a> {
    /// Any single expression, without a bare `*`, `:=` or `yield`.
    #[inline(always)]
    pub(super) fn expression(&mut self) -> Parse<Expr<'a>> {
        self.above(Binding::None)
    }

    /// An expression whose operators all bind more tightly than `floor`.
    #[inline(never)]
    pub(super) fn above(&mut self, floor: Binding) -> Parse<Expr<'a>> {
        if !stack::has_room() {
            return self.above_on_new_stack(floor);
        }
        let start = self.start();
        let operand = if self.at(Kind::Name) { self.name()? } else { self.operand(floor)? };
        self.continue_from(operand, start, floor)
    }

    #[cold]
    #[inline(never)]
    fn above_on_new_stack(&mut self, floor: Binding) -> Parse<Expr<'a>> {
        stack::make_room(|| self.above(floor))
    }

    #[inline(always)]
    fn binding(&self) -> Binding {
        BINDINGS[self.kind() as usize]
    }

    /// Applies the operators above `floor` to `left`, whose first token is at `start`.
    #[inline(always)]
    pub(super) fn continue_from(
        &mut self,
        mut left: Expr<'a>,
        start: Place,
        floor: Binding,
    ) -> Parse<Expr<'a>> {
        while self.binding() > floor {
            self.depth.add_link();
            left = match self.kind() {
                Kind::Dot => self.attribute(left, start)?,
                Kind::LeftParen => self.call(left, start)?,
                _ => self.operation(left, start)?,
            };
        }
        Ok(left)
    }

    #[inline(always)]
    pub(super) fn attribute(&mut self, value: Expr<'a>, start: Place) -> Parse<Expr<'a>> {
        self.advance();
        let attr = self.identifier()?;
        let span = self.span_from(start);
        Ok(self.arena.node(ExprAttribute { value, attr, ctx: ExprContext::Load, span }))
    }

    #[inline(never)]
    fn operation(&mut self, left: Expr<'a>, start: Place) -> Parse<Expr<'a>> {
        match self.binding() {
            Binding::Trailer => self.subscript(left, start),
            Binding::Comparison => self.comparison(left, start),
            Binding::And => self.boolean(left, start, Boolop::And),
            Binding::Or => self.boolean(left, start, Boolop::Or),
            Binding::Conditional => self.conditional(left, start),
            binding => {
                let op = operator(self.lexer.text().as_bytes());
                self.advance();
                let right = match binding {
                    Binding::Power => self.chained(|parser| parser.above(Binding::Product))?,
                    _ => self.above(binding)?,
                };
                Ok(self.arena.node(ExprBinOp { left, op, right, span: self.span_from(start) }))
            }
        }
    }

    fn boolean(&mut self, first: Expr<'a>, start: Place, op: Boolop) -> Parse<Expr<'a>> {
        let (keyword, floor, mark) = (self.kind(), self.binding(), self.scratch.expressions.mark());
        self.scratch.expressions.push(first);
        while self.eat(keyword) {
            let value = self.above(floor)?;
            self.scratch.expressions.push(value);
        }
        let values = self.finish_expressions(mark);
        Ok(self.arena.node(ExprBoolOp { op, values, span: self.span_from(start) }))
    }

    fn comparison(&mut self, left: Expr<'a>, start: Place) -> Parse<Expr<'a>> {
        let op = self.comparison_operator()?;
        let right = self.above(Binding::Comparison)?;
        let (ops, comparators) = if self.binding() == Binding::Comparison {
            let (mut ops, mut comparators) = (vec![op], vec![right]);
            while self.binding() == Binding::Comparison {
                ops.push(self.comparison_operator()?);
                comparators.push(self.above(Binding::Comparison)?);
            }
            (self.arena.slice(&ops), self.arena.list(comparators))
        } else {
            (single(self.arena, op), single(self.arena, right))
        };
        Ok(self.arena.node(ExprCompare { left, ops, comparators, span: self.span_from(start) }))
    }

    #[inline(always)]
    fn comparison_operator(&mut self) -> Parse<Cmpop> {
        let kind = self.kind();
        if kind == Kind::NotEqual {
            self.require((self.lexer.text() == "<>") == self.lexer.diamond_operator)?;
        }
        self.advance();
        Ok(match kind {
            Kind::DoubleEqual => Cmpop::Eq,
            Kind::NotEqual => Cmpop::NotEq,
            Kind::Less => Cmpop::Lt,
            Kind::LessEqual => Cmpop::LtE,
            Kind::Greater => Cmpop::Gt,
            Kind::GreaterEqual => Cmpop::GtE,
            Kind::In => Cmpop::In,
            Kind::Is if self.eat(Kind::Not) => Cmpop::IsNot,
            Kind::Is => Cmpop::Is,
            _ => self.expect(Kind::In).map(|()| Cmpop::NotIn)?,
        })
    }

    fn conditional(&mut self, body: Expr<'a>, start: Place) -> Parse<Expr<'a>> {
        self.advance();
        let test = self.above(Binding::Conditional)?;
        self.expect(Kind::Else)?;
        let orelse = self.chained(Self::expression)?;
        Ok(self.arena.node(ExprIfExp { test, body, orelse, span: self.span_from(start) }))
    }

    /// An atom, or a prefix operator that `floor` admits with what it applies to.
    #[inline(always)]
    fn operand(&mut self, floor: Binding) -> Parse<Expr<'a>> {
        match self.kind() {
            Kind::String | Kind::FormatStart => self.strings(),
            Kind::SmallInteger => Ok(self.constant(self.lexer.token.integer.into())),
            Kind::None => Ok(self.constant(Constant::None)),
            Kind::True | Kind::False => Ok(self.constant(self.at(Kind::True).into())),
            Kind::Ellipsis => Ok(self.constant(Constant::Ellipsis)),
            Kind::Integer | Kind::Float | Kind::Imaginary => self.number(),
            Kind::LeftParen => self.parenthesized(),
            Kind::LeftBracket => self.list(),
            Kind::LeftBrace => self.dict_or_set(),
            Kind::Not if floor <= Binding::And => self.unary(Unaryop::Not, Binding::And),
            Kind::Minus if floor < Binding::Power => self.unary(Unaryop::USub, Binding::Product),
            Kind::Plus if floor < Binding::Power => self.unary(Unaryop::UAdd, Binding::Product),
            Kind::Tilde if floor < Binding::Power => self.unary(Unaryop::Invert, Binding::Product),
            Kind::Await if floor < Binding::Power => self.await_expression(),
            Kind::Lambda if floor == Binding::None => self.chained(Self::lambda),
            _ => self.other_name(),
        }
    }

    #[inline(always)]
    pub(super) fn name(&mut self) -> Parse<Expr<'a>> {
        let start = self.start();
        let id = self.identifier()?;
        Ok(self.name_node(id, start))
    }

    #[inline(never)]
    fn other_name(&mut self) -> Parse<Expr<'a>> {
        self.name()
    }

    /// The node for the name that was just passed.
    #[inline(always)]
    pub(super) fn name_node(&self, id: &'a str, start: Place) -> Expr<'a> {
        self.arena.node(ExprName { id, ctx: ExprContext::Load, span: self.span_from(start) })
    }

    /// Passes a token that has this value.
    #[inline(always)]
    pub(super) fn constant(&mut self, value: Constant<'a>) -> Expr<'a> {
        let node = self.constant_node(value, self.start().to(self.lexer.end_place()));
        self.advance();
        node
    }

    #[inline(always)]
    pub(super) fn constant_node(&self, value: Constant<'a>, span: Span) -> Expr<'a> {
        self.arena.node(ExprConstant { value, kind: None, span })
    }

    #[inline(never)]
    pub(super) fn number(&mut self) -> Parse<Expr<'a>> {
        let value = match self.kind() {
            Kind::SmallInteger => self.lexer.token.integer.into(),
            Kind::Integer => self.value(literal::integer(self.arena, self.lexer.text()))?.into(),
            Kind::Float => literal::float(self.lexer.text()).into(),
            Kind::Imaginary => Constant::Complex(
                0.0,
                literal::float(self.lexer.text().trim_end_matches(['j', 'J'])),
            ),
            _ => return Err(Stopped),
        };
        Ok(self.constant(value))
    }

    #[inline(never)]
    fn unary(&mut self, op: Unaryop, floor: Binding) -> Parse<Expr<'a>> {
        let start = self.start();
        self.advance();
        let operand = self.chained(|parser| parser.above(floor))?;
        Ok(self.arena.node(ExprUnaryOp { op, operand, span: self.span_from(start) }))
    }

    #[inline(never)]
    fn await_expression(&mut self) -> Parse<Expr<'a>> {
        let start = self.start();
        self.advance();
        let value = self.above(Binding::Power)?;
        Ok(self.arena.node(ExprAwait { value, span: self.span_from(start) }))
    }
}

/// Whether an expression whose first token is at `start` is wholly in grouping parentheses.
pub(super) fn is_parenthesized(expression: &Expr<'_>, start: Place) -> bool {
    Place::start_of(expression.span()) != start
}

/// Whether an expression whose first token is at `start` is a `name := value` without parentheses.
pub(super) fn is_bare_assignment(expression: &Expr<'_>, start: Place) -> bool {
    expression.is_named_expr() && !is_parenthesized(expression, start)
}
