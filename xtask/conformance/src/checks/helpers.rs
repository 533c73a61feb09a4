//! The small functions of the `ast` module. Each mirrors its namesake in `reference/helpers.py`.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use pyast::reflect::Value;
use pyast::visit_mut::VisitorMut;
use pyast::{Arena, ColumnUnit, Constant, LineIndex, Mod, NodeRef, Position, Span, StmtPass};
use xtask_conformance::{Check, PYTHON_3_14, Run, source};

inventory::submit!(Check {
    name: "helpers",
    about: "walk, compare and the other functions of ast",
    run
});

const SEGMENTS_PER_FILE: usize = 100;

/// A parsed file.
struct File<'a> {
    arena: &'a Arena,
    size: usize,
    text: &'a str,
    tree: Mod<'a>,
}

type Helper = fn(File<'_>) -> Result<Vec<String>>;

const HELPERS: [(&str, Helper); 10] = [
    ("walk", walk),
    ("iter_child_nodes", iter_child_nodes),
    ("iter_fields", iter_fields),
    ("fix_missing_locations", fix_missing_locations),
    ("increment_lineno", increment_lineno),
    ("copy_location", copy_location),
    ("get_docstring", get_docstring),
    ("get_source_segment", get_source_segment),
    ("columns", columns),
    ("compare", compare),
];

fn run(run: &Run) -> Result<()> {
    for (name, helper) in HELPERS {
        run.compare(name, &run.reference(PYTHON_3_14, "helpers", name)?, run.corpus()?, |input| {
            let arena = &Arena::new();
            let text = source(arena, input)?;
            let tree = pyast_parser::parse(arena, text)?;
            Ok(helper(File { arena, size: input.bytes.len(), text, tree })?.join("\n"))
        })?;
    }
    Ok(())
}

fn position(node: NodeRef<'_, '_>) -> String {
    let numbers = node.span().into_iter().flat_map(Span::attributes).flatten();
    numbers.fold(node.kind().name().into(), |line, number| format!("{line} {number}"))
}

fn repr<'a>(value: impl Into<Constant<'a>>) -> String {
    value.into().repr().to_string()
}

fn walk(file: File<'_>) -> Result<Vec<String>> {
    Ok(pyast::walk(&file.tree).map(position).collect())
}

fn iter_child_nodes(file: File<'_>) -> Result<Vec<String>> {
    let kinds =
        |node| pyast::iter_child_nodes(node).map(|child| child.kind().name()).collect::<Vec<_>>();
    Ok(pyast::walk(&file.tree).map(|node| kinds(node).join(" ")).collect())
}

fn iter_fields(file: File<'_>) -> Result<Vec<String>> {
    let show = |(name, value): (&str, Value)| match value {
        Value::List(list) => format!("{name}=[{}]", list.len()),
        Value::Node(node) => format!("{name}={}", node.kind().name()),
        Value::Str(text) => format!("{name}={}", repr(text)),
        Value::Int(number) => format!("{name}={number}"),
        Value::Constant(constant) => format!("{name}={}", constant.repr()),
        _ => format!("{name}=None"),
    };
    let fields = |node| pyast::iter_fields(node).map(show).collect::<Vec<_>>();
    Ok(pyast::walk(&file.tree).map(|node| fields(node).join(" ")).collect())
}

struct MakeGaps;

impl VisitorMut<'_> for MakeGaps {
    fn visit_span(&mut self, span: &mut Span) {
        let numbers = span.attributes();
        let bits: i32 = numbers.iter().flatten().sum();
        *span = Span::from_attributes(std::array::from_fn(|index| {
            numbers[index].filter(|_| bits >> index & 1 == 0)
        }));
    }
}

fn fix_missing_locations(mut file: File<'_>) -> Result<Vec<String>> {
    MakeGaps.visit_mod(&mut file.tree);
    pyast::fix_missing_locations(&mut file.tree);
    walk(file)
}

fn increment_lineno(mut file: File<'_>) -> Result<Vec<String>> {
    MakeGaps.visit_mod(&mut file.tree);
    pyast::increment_lineno(&mut file.tree, (file.size % 7) as i32 - 2);
    walk(file)
}

fn copy_location(mut file: File<'_>) -> Result<Vec<String>> {
    MakeGaps.visit_mod(&mut file.tree);
    let mut target = StmtPass { span: Span::MISSING };
    let copy = |node| {
        pyast::copy_location(&mut target, node);
        position((&target).into())
    };
    Ok(pyast::walk(&file.tree).map(copy).collect())
}

fn get_docstring(file: File<'_>) -> Result<Vec<String>> {
    let both = |node| [false, true].map(|clean| pyast::get_docstring(file.arena, node, clean));
    Ok(pyast::walk(&file.tree).flat_map(both).flatten().map(repr).collect())
}

fn get_source_segment(file: File<'_>) -> Result<Vec<String>> {
    let nodes: Vec<_> = pyast::walk(&file.tree).filter(|node| node.span().is_some()).collect();
    let sample = nodes.iter().step_by(nodes.len() / SEGMENTS_PER_FILE + 1);
    let both =
        |node| [false, true].map(|padded| pyast::get_source_segment(file.text, node, padded));
    sample.flat_map(both).map(|segment| Ok(repr(&*segment.context("no segment")?))).collect()
}

fn columns(file: File<'_>) -> Result<Vec<String>> {
    let lines = LineIndex::new(file.text);
    let row = |span: Span| {
        let start = Position { line: span.lineno as usize, column: span.col_offset as usize };
        let offset = lines.offset(start, ColumnUnit::Byte).context("no offset")?;
        let column = |unit| {
            let converted = lines.convert(start, ColumnUnit::Byte, unit).context("no column")?;
            ensure!(
                lines.offset(converted, unit) == Some(offset),
                "{unit:?} does not convert back"
            );
            Ok(converted.column)
        };
        Ok(format!("{offset} {} {}", column(ColumnUnit::Char)?, column(ColumnUnit::Utf16)?))
    };
    pyast::walk(&file.tree).filter_map(NodeRef::span).map(row).collect()
}

fn compare(file: File<'_>) -> Result<Vec<String>> {
    let (twins, mut last) = (pyast_parser::parse(file.arena, file.text)?, HashMap::new());
    let lines = pyast::walk(&file.tree).zip(pyast::walk(&twins)).map(|(node, twin)| {
        let other = last.insert(node.kind(), node).unwrap_or(twin);
        let [plain, exact] =
            [false, true].map(|exact| u8::from(pyast::compare(node, other, exact)));
        format!("{} {plain} {exact}", position(node))
    });
    Ok(lines.collect())
}
