//! The preset `cpython` beside 3.13's tree and 3.14's values, and `preprocess` beside 3.14's tree.

use std::collections::HashSet;

use anyhow::Result;
use pyast::visit_mut::VisitorMut;
use pyast::{Arena, Constant, DumpOptions, ExprConstant, Mod, NodeRef, Span};
use pyast_optimizer::evaluate::Refusal;
use pyast_optimizer::{Options, optimize, preprocess};
use xtask_conformance::{
    Check, Input, PYTHON_3_13, PYTHON_3_14, Run, parse, random_constant_expression, random_module,
};

inventory::submit!(Check { name: "fold", about: "The tree under the preset cpython", run: fold });
inventory::submit!(Check {
    name: "preprocess",
    about: "The tree that the code generator gets, at each level",
    run: preprocessed
});

fn fold(run: &Run) -> Result<()> {
    compare_folded(run, "files", run.corpus()?)?;
    compare_folded(run, "random constants", &run.random(100_000, random_constant_expression))?;
    compare_folded(run, "random modules", &run.random(10_000, random_module))
}

fn compare_folded(run: &Run, label: &str, inputs: &[Input]) -> Result<()> {
    let readings = run.reference(PYTHON_3_14, "folding", "reading")?.answers(inputs)?;
    let requests = with_first_lines(inputs, readings.into_iter().map(Result::unwrap_or_default));
    let reference = run.reference(PYTHON_3_13, "folding", "folded")?;
    run.compare(&format!("{label}, 3.13's tree"), &reference, &requests, |request| {
        let arena = Arena::new();
        let mut tree = parse(&arena, &without_first_line(request))?;
        optimize(&arena, &mut tree, &Options::cpython());
        Comparable { arena: &arena, masks_complex: true }.visit_mod(&mut tree);
        Ok(dump(&tree))
    })?;

    let places = inputs.iter().map(|input| {
        let values = folded_values(input).unwrap_or_default();
        values.iter().map(|(span, _)| format!("{span:?} ")).collect()
    });
    let requests = with_first_lines(inputs, places);
    let reference = run.reference(PYTHON_3_14, "folding", "values")?;
    run.compare(&format!("{label}, 3.14's values"), &reference, &requests, |request| {
        let values = folded_values(&without_first_line(request))?;
        Ok(values.iter().map(|(span, value)| format!("{span:?} {value}\n")).collect())
    })
}

fn preprocessed(run: &Run) -> Result<()> {
    let reference = run.reference(PYTHON_3_14, "folding", "preprocessed")?;
    let ours = |input: &Input| {
        let arena = Arena::new();
        let mut tree = parse(&arena, input)?;
        preprocess(&arena, &mut tree, (input.bytes.len() % 3) as u8);
        Ok(dump(&tree))
    };
    run.compare("files", &reference, run.corpus()?, ours)?;
    let constants = run.random(20_000, random_constant_expression);
    run.compare("random constants", &reference, &constants, ours)?;
    run.compare("random modules", &reference, &run.random(10_000, random_module), ours)
}

fn with_first_lines(inputs: &[Input], lines: impl Iterator<Item = String>) -> Vec<Input> {
    let request = |(input, line): (&Input, String)| {
        Input::new(&input.name, [line.as_bytes(), b"\n", &input.bytes].concat())
    };
    inputs.iter().zip(lines).map(request).collect()
}

fn without_first_line(request: &Input) -> Input {
    let source = request.bytes.splitn(2, |&byte| byte == b'\n').last();
    Input::new(&request.name, source.unwrap_or_default())
}

/// The place and the outcome of each expression that is folded, or left since it would raise.
fn folded_values(input: &Input) -> Result<Vec<(Span, String)>> {
    fn constants<'a>(tree: &Mod<'a>) -> Vec<(Span, Constant<'a>)> {
        let constant = |node| match node {
            NodeRef::Constant(node) => Some((node.span, node.value)),
            _ => None,
        };
        pyast::walk(tree).filter_map(constant).collect()
    }
    let arena = Arena::new();
    let mut tree = parse(&arena, input)?;
    let literals: HashSet<Span> = constants(&tree).into_iter().map(|(span, _)| span).collect();
    let report = optimize(&arena, &mut tree, &Options { explain: true, ..Options::cpython() });
    let raising = report.left_alone.iter().filter_map(|entry| match entry.reason {
        Refusal::Raises(exception) => Some((entry.span, format!("'raises {exception:?}'"))),
        _ => None,
    });
    Comparable { arena: &arena, masks_complex: false }.visit_mod(&mut tree);
    // The text of a `%` format has no place.
    let folded = constants(&tree)
        .into_iter()
        .filter(|(span, _)| span.lineno > 0 && !literals.contains(span));
    Ok(folded.map(|(span, value)| (span, value.ascii().to_string())).chain(raising).collect())
}

/// As `_dump` in the reference script.
fn dump(tree: &Mod<'_>) -> String {
    let options =
        DumpOptions { include_attributes: true, show_empty: true, ..DumpOptions::default() };
    let mut text = String::new();
    for character in pyast::dump(tree, &options).chars() {
        match u32::from(character) {
            ..0x80 => text.push(character),
            point @ ..0x100 => text += &format!("\\x{point:02x}"),
            point @ ..0x1_0000 => text += &format!("\\u{point:04x}"),
            point => text += &format!("\\U{point:08x}"),
        }
    }
    text
}

/// As `_comparable` in the reference script.
struct Comparable<'a> {
    arena: &'a Arena,
    masks_complex: bool,
}

impl<'a> Comparable<'a> {
    fn value(&self, value: Constant<'a>) -> Constant<'a> {
        match value {
            Constant::Complex(..) if self.masks_complex => Constant::Complex(0.0, 0.0),
            Constant::Tuple(items) => {
                Constant::Tuple(self.arena.list(items.iter().map(|&item| self.value(item))))
            }
            Constant::FrozenSet(items) => {
                let text = |&item| self.arena.str(&self.value(item).ascii().to_string());
                let mut texts: Vec<&str> = items.iter().map(text).collect();
                texts.sort_unstable();
                Constant::Tuple(self.arena.collect(["set"].into_iter().chain(texts)))
            }
            _ => value,
        }
    }
}

impl<'a> VisitorMut<'a> for Comparable<'a> {
    fn visit_expr_constant(&mut self, node: &mut ExprConstant<'a>) {
        node.value = self.value(node.value);
    }
}
