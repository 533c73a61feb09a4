//! `literal_eval`'s values and errors.

use anyhow::Result;
use pyast::{Arena, Constant, Literal, NodeRef, literal_eval};
use xtask_conformance::{Check, Input, PYTHON_3_14, Run, parse, random_expression, random_literal};

inventory::submit!(Check { name: "literal-eval", about: "ast.literal_eval of each value", run });

fn run(run: &Run) -> Result<()> {
    let reference = run.reference(PYTHON_3_14, "literals", "of_each_value")?;
    run.compare("files", &reference, run.corpus()?, of_each_value)?;
    run.compare("random literals", &reference, &run.random(50_000, random_literal), of_each_value)?;
    let expressions = run.random(10_000, random_expression);
    run.compare("random expressions", &reference, &expressions, of_each_value)
}

fn of_each_value(input: &Input) -> Result<String> {
    let arena = Arena::new();
    let tree = parse(&arena, input)?;
    let values = pyast::walk(&tree).filter_map(|node| match node {
        NodeRef::Assign(statement) => Some(&statement.value),
        NodeRef::Return(statement) => statement.value.as_ref(),
        NodeRef::Expr(statement) => Some(&statement.value),
        _ => None,
    });
    let outcome = |value| literal_eval(&arena, value).map_or_else(|error| error.to_string(), shown);
    Ok(values.map(|value| outcome(value) + "\n").collect())
}

/// As `_shown` in the reference script.
fn shown(value: Literal<'_>) -> String {
    let mut items: Vec<String> = match value {
        Literal::Constant(Constant::Tuple(items)) => {
            items.iter().map(|&item| shown(Literal::Constant(item))).collect()
        }
        Literal::Constant(constant) => return constant.ascii().to_string(),
        Literal::Tuple(items) | Literal::List(items) | Literal::Set(items) => {
            items.iter().copied().map(shown).collect()
        }
        Literal::Dict(entries) => {
            entries.iter().map(|&(key, item)| format!("{}:{}", shown(key), shown(item))).collect()
        }
    };
    if let Literal::Set(_) = value {
        items.sort();
    }
    format!("{}({})", value.type_name(), items.join(","))
}
