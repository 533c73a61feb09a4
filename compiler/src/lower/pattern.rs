//! `match` statements.
//!
//! A pattern takes its subject off the stack. What it captures waits under the other values, and is
//! stored only once the whole case has matched.

use std::mem;

use pyast::{
    Cmpop, Pattern, PatternMatchClass, PatternMatchMapping, PatternMatchOr, PatternMatchSequence,
    Span, StmtMatch, stack,
};
use pyast_optimizer::flow::{BinaryOp, Label, NOWHERE, WITH_NEXT};

use super::Lowerer;

/// The state of one case, or of one alternative.
#[derive(Default)]
struct Attempt<'a> {
    /// The names of the waiting values, from the top down.
    captures: Vec<&'a str>,
    /// How many values are above those, apart from the current subject.
    held: usize,
    /// Where to go on failure, by the number of values that must be dropped.
    exits: Vec<Label>,
}

fn is_wildcard(pattern: &Pattern<'_>) -> bool {
    pattern.as_match_as().is_some_and(|pattern| pattern.name.is_none())
}

impl<'t, 'a> Lowerer<'t, 'a> {
    pub(super) fn match_statement(&mut self, node: &'t StmtMatch<'a>) {
        self.expression(&node.subject);
        let [end] = self.labels();
        let (cases, default) = match &*node.cases {
            [cases @ .., last] if !cases.is_empty() && is_wildcard(&last.pattern) => {
                (cases, Some(last))
            }
            cases => (cases, None),
        };
        for (index, case) in cases.iter().enumerate() {
            let (mut attempt, span, keeps_subject) =
                (Attempt::default(), case.pattern.span(), index + 1 < cases.len());
            if keeps_subject {
                emit!(self, span; Copy(1));
            }
            self.pattern(&case.pattern, &mut attempt);
            mem::take(&mut attempt.captures).into_iter().for_each(|name| self.store(name, span));
            if let Some(guard) = &case.guard {
                let failed = self.exit(&mut attempt);
                self.jump_if(false, guard, failed);
            }
            if keeps_subject {
                emit!(self, WITH_NEXT; PopTop);
            }
            self.statements(case.body);
            emit!(self, NOWHERE; Jump -> end);
            self.exits(&attempt, span);
        }
        if let Some(case) = default {
            emit!(self, case.pattern.span(); Nop);
            case.guard.iter().for_each(|guard| self.jump_if(false, guard, end));
            self.statements(case.body);
        }
        self.bind(end);
    }

    /// Where to go if the attempt fails now.
    fn exit(&mut self, attempt: &mut Attempt<'a>) -> Label {
        let dropped = attempt.held + attempt.captures.len();
        attempt.exits.extend((attempt.exits.len()..=dropped).map(|_| self.unit.code.label()));
        attempt.exits[dropped]
    }

    fn exits(&mut self, attempt: &Attempt<'a>, span: Span) {
        for (dropped, &label) in attempt.exits.iter().enumerate().rev() {
            self.bind(label);
            if dropped > 0 {
                emit!(self, span; PopTop);
            }
        }
    }

    fn fail_if_false(&mut self, attempt: &mut Attempt<'a>, span: Span) {
        emit!(self, span; PopJumpIfFalse -> self.exit(attempt));
    }

    /// Moves the top of the stack down, under the next `count - 1` values.
    fn sink(&mut self, count: usize, span: Span) {
        self.copy(span, |this| (2..=count).rev().for_each(|depth| emit!(this, span; Swap(depth))));
    }

    fn capture(&mut self, name: Option<&'a str>, attempt: &mut Attempt<'a>, span: Span) {
        let Some(name) = name else { return emit!(self, span; PopTop) };
        attempt.captures.push(name);
        self.sink(attempt.held + attempt.captures.len(), span);
    }

    fn pattern(&mut self, pattern: &'t Pattern<'a>, attempt: &mut Attempt<'a>) {
        let span = pattern.span();
        stack::guard(|| match pattern {
            Pattern::MatchValue(node) => {
                self.expression(&node.value);
                self.compare(Cmpop::Eq, span);
                emit!(self, span; ToBool);
                self.fail_if_false(attempt, span);
            }
            Pattern::MatchSingleton(node) => {
                self.load_constant(node.value, span);
                self.compare(Cmpop::Is, span);
                self.fail_if_false(attempt, span);
            }
            Pattern::MatchSequence(node) => self.sequence_pattern(node, attempt),
            Pattern::MatchMapping(node) => self.mapping_pattern(node, attempt),
            Pattern::MatchClass(node) => self.class_pattern(node, attempt),
            Pattern::MatchStar(node) => self.capture(node.name, attempt, span),
            Pattern::MatchAs(node) => {
                if let Some(inner) = &node.pattern {
                    emit!(self, span; Copy(1));
                    attempt.held += 1;
                    self.pattern(inner, attempt);
                    attempt.held -= 1;
                }
                self.capture(node.name, attempt, span);
            }
            Pattern::MatchOr(node) => self.alternatives(node, attempt),
        });
    }

    /// Matches the values that were just unpacked, the first on top.
    fn each_item(&mut self, patterns: &'t [Pattern<'a>], attempt: &mut Attempt<'a>) {
        attempt.held += patterns.len();
        for pattern in patterns {
            attempt.held -= 1;
            self.pattern(pattern, attempt);
        }
    }

    fn require_length(&mut self, op: Cmpop, length: usize, attempt: &mut Attempt<'a>, span: Span) {
        emit!(self, span; GetLen);
        self.load_constant(length as i64, span);
        self.compare(op, span);
        self.fail_if_false(attempt, span);
    }

    /// Fails if the top of the stack is `None`, and otherwise unpacks it.
    fn unpack_found(&mut self, count: usize, attempt: &mut Attempt<'a>, span: Span) {
        emit!(self, span; Copy(1));
        self.load_none(span);
        self.compare(Cmpop::IsNot, span);
        attempt.held += 1;
        self.fail_if_false(attempt, span);
        attempt.held -= 1;
        emit!(self, span; UnpackSequence(count));
    }

    fn sequence_pattern(&mut self, node: &'t PatternMatchSequence<'a>, attempt: &mut Attempt<'a>) {
        let (patterns, span) = (&*node.patterns, node.span);
        let star = patterns.iter().position(Pattern::is_match_star);
        attempt.held += 1;
        emit!(self, span; MatchSequence);
        self.fail_if_false(attempt, span);
        match (star, patterns.len()) {
            (None, length) => self.require_length(Cmpop::Eq, length, attempt, span),
            (Some(_), 1) => {}
            (Some(_), length) => self.require_length(Cmpop::GtE, length - 1, attempt, span),
        }
        let is_ignored = |pattern: &Pattern<'a>| {
            is_wildcard(pattern) || pattern.as_match_star().is_some_and(|star| star.name.is_none())
        };
        if !patterns.iter().all(is_ignored) && star.is_none_or(|star| !is_ignored(&patterns[star]))
        {
            attempt.held -= 1;
            self.unpack(patterns.len(), star, span);
            return self.each_item(patterns, attempt);
        }
        // Around `*_`, fetching by index spares the list of all the other items.
        for (index, pattern) in
            patterns.iter().enumerate().filter(|(_, pattern)| !is_ignored(pattern))
        {
            emit!(self, span; Copy(1));
            if Some(index) < star {
                self.load_constant(index as i64, span);
            } else {
                emit!(self, span; GetLen);
                self.load_constant((patterns.len() - index) as i64, span);
                emit!(self, span; BinaryOp(BinaryOp::Subtract));
            }
            emit!(self, span; BinaryOp(BinaryOp::Subscr));
            self.pattern(pattern, attempt);
        }
        attempt.held -= 1;
        emit!(self, span; PopTop);
    }

    fn mapping_pattern(&mut self, node: &'t PatternMatchMapping<'a>, attempt: &mut Attempt<'a>) {
        let (count, span) = (node.keys.len(), node.span);
        attempt.held += 1;
        emit!(self, span; MatchMapping);
        self.fail_if_false(attempt, span);
        if count > 0 {
            self.require_length(Cmpop::GtE, count, attempt, span);
        } else if node.rest.is_none() {
            attempt.held -= 1;
            return emit!(self, span; PopTop);
        }
        self.expressions(&*node.keys);
        emit!(self, span; BuildTuple(count), MatchKeys);
        attempt.held += 1;
        self.unpack_found(count, attempt, span);
        self.each_item(node.patterns, attempt);
        attempt.held -= 2;
        if node.rest.is_none() {
            return emit!(self, span; PopTop, PopTop);
        }
        // The rest is a copy of the subject, less each key.
        emit!(self, span; BuildMap(0), Swap(3), DictUpdate(2), UnpackSequence(count));
        (1..=count).rev().for_each(|keys| emit!(self, span; Copy(1 + keys), Swap(2), DeleteSubscr));
        self.capture(node.rest, attempt, span);
    }

    fn class_pattern(&mut self, node: &'t PatternMatchClass<'a>, attempt: &mut Attempt<'a>) {
        let (count, span) = (node.patterns.len() + node.kwd_patterns.len(), node.span);
        self.expression(&node.cls);
        self.load_names(node.kwd_attrs.iter().copied(), span);
        emit!(self, span; MatchClass(node.patterns.len()));
        self.unpack_found(count, attempt, span);
        attempt.held += count;
        for pattern in node.patterns.iter().chain(&*node.kwd_patterns) {
            attempt.held -= 1;
            if is_wildcard(pattern) {
                emit!(self, span; PopTop);
            } else {
                self.pattern(pattern, attempt);
            }
        }
    }

    fn alternatives(&mut self, node: &'t PatternMatchOr<'a>, attempt: &mut Attempt<'a>) {
        let ([matched], mut order) = (self.labels(), None);
        for alternative in &*node.patterns {
            let (mut own, span) = (Attempt::default(), alternative.span());
            emit!(self, span; Copy(1));
            self.pattern(alternative, &mut own);
            let order = order.get_or_insert_with(|| own.captures.clone());
            self.reorder(&mut own.captures, order, span);
            emit!(self, span; Jump -> matched);
            self.exits(&own, span);
        }
        emit!(self, node.span; PopTop, Jump -> self.exit(attempt));
        self.bind(matched);
        let order = order.unwrap_or_default();
        // The captures go under the subject, the held values and the earlier captures.
        let depth = order.len() + 1 + attempt.held + attempt.captures.len();
        order.iter().for_each(|_| self.sink(depth, node.span));
        attempt.captures.extend(order);
        emit!(self, node.span; PopTop);
    }

    /// Brings an alternative's captures into the order of the first one's, from the bottom up.
    fn reorder(&mut self, captures: &mut [&'a str], order: &[&'a str], span: Span) {
        for (place, name) in order.iter().enumerate().take(captures.len()).rev() {
            let found = captures[..=place].iter().rposition(|capture| capture == name);
            if let Some(found) = found.filter(|&found| found != place && self.failure.is_none()) {
                captures[..=place].rotate_left(found + 1);
                (0..=found).for_each(|_| self.sink(place + 1, span));
            }
        }
    }
}
