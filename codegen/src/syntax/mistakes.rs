//! Messages for text that is not ASDL.

use std::collections::HashSet;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};
use pest::iterators::Pair;

use super::{Asdl, Name, Rule};
use crate::problem::{Place, Problem};

/// Text outside any module.
pub(super) fn junk(junk: Name<'_>, follows_module: bool) -> Problem {
    let first_line = junk.text.lines().next().unwrap_or_default();
    let place = junk.place.part(0..first_line.len());
    if junk.text.starts_with("module") {
        Problem::new(place, "a module starts with `module NAME {`: is the file truncated?")
    } else if follows_module {
        Problem::new(place, "unexpected text after the module's closing `}`")
    } else {
        Problem::new(place, "expected `module NAME {`")
    }
}

/// The type that a definition with a syntax error meant to define, and the error.
pub(super) fn broken_definition(broken: Name<'_>) -> (Option<Name<'_>>, Problem) {
    let name = Asdl::parse(Rule::name, broken.text).ok().map(|name| name.as_str());
    let defined = name.filter(|name| broken.text[name.len()..].trim_start().starts_with('='));
    let defined = defined.map(|text| Name { text, place: broken.place.part(0..text.len()) });

    let (mut offset, mut expected) = (0, Vec::new());
    if let Err(error) = Asdl::parse(Rule::lone_definition, broken.text) {
        let (InputLocation::Pos(start) | InputLocation::Span((start, _))) = error.location;
        offset = start;
        if let ErrorVariant::ParsingError { positives, .. } = error.variant {
            expected = positives.into_iter().filter_map(describe).collect();
            expected.dedup();
        }
    }
    let expected = match expected.split_last() {
        None => "a definition".to_owned(),
        Some((only, [])) => (*only).to_owned(),
        Some((last, rest)) => format!("{} or {last}", rest.join(", ")),
    };
    let width = broken.text[offset..].chars().next().map_or(0, char::len_utf8);
    (
        defined,
        Problem::new(broken.place.part(offset..offset + width), format!("expected {expected}")),
    )
}

fn describe(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::EOI => "the next definition",
        Rule::name | Rule::definition | Rule::lone_definition => "a name",
        Rule::constructor_name | Rule::constructor => "a constructor, which starts with a capital",
        Rule::type_name | Rule::field | Rule::alias => "a type",
        Rule::quantity => "`?`, `*`",
        Rule::attributes_word | Rule::attributes => "`attributes`",
        Rule::equals => "`=`",
        Rule::bar => "`|`",
        Rule::comma => "`,`",
        Rule::open | Rule::fields => "`(`",
        Rule::close => "`)`",
        _ => return None,
    })
}

/// The first use of each construct that belongs to a private dialect of ASDL.
pub(super) fn dialect(file: usize, text: &str) -> Vec<Problem> {
    let mut seen = HashSet::new();
    let found = Asdl::parse(Rule::dialect, text).into_iter().flatten().flat_map(Pair::into_inner);
    let problems = found.filter(|pair| seen.insert(pair.as_rule())).filter_map(|pair| {
        let (construct, advice) = match pair.as_rule() {
            Rule::hash_comment => ("a `#` comment", "ASDL's comments start with `--`"),
            Rule::slash_comment => {
                ("a C-style or ML-style comment", "ASDL's comments start with `--`")
            }
            Rule::use_clause => {
                ("a `use` clause", "import a module with `module NAME (import OTHER)`")
            }
            Rule::shared_variant => ("a shared variant (`%Type`)", "write `Name(type field)`"),
            Rule::generic_type => (
                "a generic type, such as `List[T]`,",
                "write `T*` for a list and `T?` for an optional",
            ),
            Rule::generate_clause => ("a `generate` clause", "remove it"),
            Rule::extern_clause => {
                ("an `extern` clause", "map the type with `--type NAME=RUST_TYPE`")
            }
            Rule::include_line => ("an `include` line", "give the generator both files"),
            _ => return None,
        };
        let place = Place::new(file, pair.as_span().start()..pair.as_span().end());
        Some(
            Problem::new(place, format!("{construct} belongs to a private dialect of ASDL"))
                .with_help(advice),
        )
    });
    problems.collect()
}
