//! A notation for graphs, in which the passes' tests are written.
//!
//! `a: LOAD_CONST 'x' @2 !b; JUMP a` has a label, an instruction on line 2 with the handler `b`, and
//! a jump. The line is 1 by default, and `@-` is none. Expected code names its labels `a`, `b`, …
//! in order.

use std::collections::HashMap;

use pyast::{Arena, Constant, Span};

use crate::flow::{self, BlockId, Builder, Error, Frame, Graph, NOWHERE, Opcode, Operand, Pool};

#[track_caller]
pub(crate) fn folds(pass: impl FnOnce(&mut Graph, &mut Pool<'_>), before: &str, after: &str) {
    let arena = Arena::new();
    let mut pool = Pool::new(&arena);
    let mut graph = read(before, &mut pool).unwrap();
    pass(&mut graph, &mut pool);
    let expected: Vec<_> = after.split_whitespace().collect();
    assert_eq!(
        write(&graph, &pool),
        expected.join(" ").replace(" @1;", ";").trim_end_matches(" @1")
    );
}

#[track_caller]
pub(crate) fn rewrites<R>(pass: impl FnOnce(&mut Graph) -> R, before: &str, after: &str) {
    folds(|graph, _| drop(pass(graph)), before, after);
}

#[track_caller]
pub(crate) fn keeps<R>(pass: impl FnOnce(&mut Graph) -> R, code: &str) {
    rewrites(pass, code, code);
}

pub(crate) fn graph_of(code: &str) -> Graph {
    read(code, &mut Pool::new(&Arena::new())).unwrap()
}

/// The error from building and optimizing.
pub(crate) fn error_of(code: &str) -> Option<Error> {
    let arena = Arena::new();
    let pool = &mut Pool::new(&arena);
    read(code, pool).and_then(|mut graph| flow::optimize(&mut graph, pool, &Frame::default())).err()
}

pub(super) fn read(code: &str, pool: &mut Pool<'_>) -> Result<Graph, Error> {
    let mut builder = Builder::new();
    let mut labels = HashMap::new();
    for statement in code.split(';') {
        let mut label = |builder: &mut Builder, name: &str| {
            *labels.entry(name.to_owned()).or_insert_with(|| builder.label())
        };
        let mut words: Vec<_> = statement.split_whitespace().collect();
        while let Some(name) = words.first().and_then(|word| word.strip_suffix(':')) {
            let label = label(&mut builder, name);
            builder.bind(label);
            words.remove(0);
        }
        let line = words.pop_if(|word| word.starts_with('@')).unwrap_or("@1")[1..].parse();
        let span = line.map_or(NOWHERE, |line| Span::new(line, 0, line, 0));
        let Some(name) = words.first() else { continue };
        let opcode = Opcode::ALL.into_iter().find(|opcode| opcode.name() == *name).unwrap();
        match opcode.operand() {
            Operand::None => builder.emit(opcode, 0, span),
            Operand::Constant => {
                builder.emit(opcode, pool.add(literal(pool.arena(), words[1])), span)
            }
            Operand::Jump | Operand::Handler => {
                let target = label(&mut builder, words[1]);
                builder.jump(opcode, target, span);
            }
            _ => builder.emit(opcode, words[1].parse().unwrap(), span),
        }
    }
    builder.finish()
}

fn literal<'a>(arena: &'a Arena, text: &str) -> Constant<'a> {
    match text {
        "None" => Constant::None,
        "True" | "False" => Constant::Bool(text == "True"),
        _ if text.starts_with('\'') => arena.str(text.trim_matches('\'')).into(),
        _ if text.contains('.') => Constant::Float(text.parse().unwrap()),
        _ => text.parse::<i64>().unwrap().into(),
    }
}

pub(super) fn write(graph: &Graph, pool: &Pool<'_>) -> String {
    let is_used =
        |block| graph.all_instructions().any(|it| [it.target(), it.handler].contains(&Some(block)));
    let labelled: Vec<_> = graph.blocks().filter(|&block| is_used(block)).collect();
    let name = |block: BlockId| {
        labelled.iter().position(|&it| it == block).map(|index| char::from(b'a' + index as u8))
    };
    let mut text = String::new();
    for block in graph.blocks() {
        text.extend(name(block).map(|name| format!("{name}: ")));
        for it in graph.instructions(block) {
            text += it.opcode.name();
            text += &match it.opcode.operand() {
                Operand::None => String::new(),
                Operand::Constant => format!(" {}", pool.constants()[it.arg as usize]),
                Operand::Jump | Operand::Handler => format!(" {}", name(it.destination()).unwrap()),
                _ => format!(" {}", it.arg),
            };
            text += &match it.line() {
                1 => String::new(),
                ..=0 => " @-".to_owned(),
                line => format!(" @{line}"),
            };
            text.extend(it.handler.and_then(name).map(|name| format!(" !{name}")));
            text += "; ";
        }
    }
    text.trim_end_matches("; ").to_owned()
}
