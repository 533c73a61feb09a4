//! From an input to its tree, and back.

use anyhow::Result;
use pyast::visit_mut::{self, VisitorMut};
use pyast::{Arena, DumpOptions, Expr, ExprJoinedStr, Mod};
use pyast_parser::Options;

use crate::{Input, Outcome};

/// The input's text, decoded as Python decodes it.
pub fn source<'a>(arena: &'a Arena, input: &Input) -> Result<&'a str> {
    Ok(arena.str(&pyast_parser::decode(&input.bytes)?))
}

/// The input's tree.
pub fn parse<'a>(arena: &'a Arena, input: &Input) -> Result<Mod<'a>> {
    parse_with(arena, input, &Options::default())
}

/// The input's tree, under other options.
pub fn parse_with<'a>(arena: &'a Arena, input: &Input, options: &Options) -> Result<Mod<'a>> {
    Ok(pyast_parser::parse_with(arena, source(arena, input)?, options)?.tree)
}

/// Whether parsing what `unparse` writes for an input gives the same tree.
///
/// The `u` of `u'a' f'{b}'` is left out of the comparison: it means nothing, and `ast.unparse`'s
/// text, which ours must equal, drops it.
pub fn round_trip(input: &Input) -> Result<Outcome> {
    let arena = Arena::new();
    let Ok(mut tree) = parse(&arena, input) else {
        return Ok(Outcome::Skip("not valid Python".into()));
    };
    let mut again = pyast_parser::parse(&arena, arena.str(&pyast::unparse(&tree)))?;
    ForgetPrefixes.visit_mod(&mut tree);
    ForgetPrefixes.visit_mod(&mut again);
    if pyast::compare(&tree, &again, false) {
        return Ok(Outcome::Match);
    }
    let dump =
        |tree| pyast::dump(tree, &DumpOptions { indent: Some(" "), ..DumpOptions::default() });
    Ok(Outcome::Mismatch(crate::first_difference(&dump(&tree), &dump(&again)).unwrap_or_default()))
}

struct ForgetPrefixes;

impl<'a> VisitorMut<'a> for ForgetPrefixes {
    fn visit_expr_joined_str(&mut self, node: &mut ExprJoinedStr<'a>) {
        node.values.iter_mut().filter_map(Expr::as_constant_mut).for_each(|text| text.kind = None);
        visit_mut::walk_expr_joined_str(self, node);
    }
}

#[cfg(test)]
mod tests {
    use pyast::Version;
    use pyast::reflect::FieldType;

    use super::*;
    use crate::{Rng, cases, random_module};

    /// This fails for a new kind of node until it has a sample, which then has to parse and unparse.
    #[test]
    fn each_kind_of_node_is_in_a_sample_that_survives_unparsing() {
        let options = Options { feature_version: Version::NEWEST, ..Options::default() };
        let types = [FieldType::Stmt, FieldType::Expr, FieldType::Pattern, FieldType::TypeParam];
        let mut missing: Vec<_> = types.iter().flat_map(|ty| ty.kinds()).collect();
        for sample in crate::syntax_samples().unwrap() {
            let arena = Arena::new();
            let Ok(mut tree) = parse_with(&arena, &sample, &options) else { continue };
            let text = Input::generated(pyast::unparse_for(&tree, Version::NEWEST));
            ForgetPrefixes.visit_mod(&mut tree);
            assert!(
                pyast::compare(&tree, parse_with(&arena, &text, &options).unwrap(), false),
                "{}",
                sample.name
            );
            pyast::walk(&tree).for_each(|node| missing.retain(|&&kind| kind != node.kind()));
        }
        assert!(missing.is_empty(), "testdata/syntax.txt has no {missing:?}");
    }

    #[test]
    fn the_cases_and_random_modules_survive_unparsing() {
        let mut rng = Rng::with_seed(0);
        let mut inputs = cases(&["parse", "run"]).unwrap();
        inputs.extend((0..2000).map(|_| Input::generated(random_module(&mut rng))));
        let mut matches = 0;
        for input in &inputs {
            let outcome =
                round_trip(input).unwrap_or_else(|error| Outcome::Mismatch(error.to_string()));
            assert!(!outcome.is_mismatch(), "{}: {outcome:?}", input.name);
            matches += usize::from(outcome == Outcome::Match);
        }
        assert!(matches > 1900, "only {matches} inputs are valid");
    }
}
