//! Small pieces of real source, damaged as a slip of the hand would damage them.

use std::collections::{BTreeMap, BTreeSet};

use pyast::{Arena, LineIndex, NodeKind, NodeRef, Span, Version, walk};
use pyast_parser::Options;
use rayon::prelude::*;

use crate::{Input, Rng, source};

/// The most bytes of a snippet, and of a file that is damaged.
const LONGEST_SNIPPET: usize = 500;
const LONGEST_FILE: usize = 30_000;

/// What a mutation can insert, with spaces between the pieces.
const TOKENS: &str = "False None True and as assert async await break class continue def del elif \
    else except finally for from global if import in is lambda nonlocal not or pass raise return \
    try while with yield match case type lazy _ print x é __debug__ ( ) [ ] { } ( ) , , , : : ; . \
    ... = = == != <> < := -> + - * * ** / // % @ | & ~ ! += **= 0 1 1.5 2j 0x1 'a' b'a' f'{x}' \
    t'{x}' f' ''' \" () [] {} \\ \n";
const CHARACTERS: &str = "()[]{}'\"\\#:,.=*!_ \t\n\x0c019abefjrtuxNé€$?\u{a0}\x01";
const INDENTS: [&str; 7] = ["", " ", "  ", "    ", "        ", "\t", "    \t"];
const OPERATORS: [&str; 12] =
    ["...", "**", "//", "<<", ">>", "->", ":=", "==", "!=", "<=", ">=", "+="];

/// Makes `count` distinct sources, each a statement of `files` with one to three random edits.
///
/// About one in five is still valid. There are fewer only if `files` are too small to give so many.
pub fn mutations(files: &[Input], count: usize, rng: &mut Rng) -> Vec<Input> {
    let groups = groups(files);
    let mut seen = BTreeSet::new();
    let attempt = |_| {
        let mut text = pick(&groups, rng)?.clone();
        if rng.u8(..8) == 0 {
            text.push_str(pick(&groups, rng)?);
        }
        for _ in 0..rng.choice([1, 1, 1, 1, 2, 3])? {
            text = mutate(&text, rng)?;
        }
        seen.insert(text.clone()).then(|| Input::generated(text))
    };
    (0..count * 4).filter_map(attempt).take(count).collect()
}

/// Makes `count` sources, each a whole file of `files` with a random edit or two.
pub fn damaged_files(files: &[Input], count: usize, rng: &mut Rng) -> Vec<Input> {
    let short: Vec<&Input> = files.iter().filter(|file| file.bytes.len() <= LONGEST_FILE).collect();
    let attempt = |index| {
        let file = rng.choice(&short)?;
        let mut text = mutate(str::from_utf8(&file.bytes).ok()?, rng)?;
        if rng.bool() {
            text = mutate(&text, rng)?;
        }
        Some(Input::new(format!("{}, damaged ({index})", file.name), text.into_bytes()))
    };
    (0..count * 4).filter_map(attempt).take(count).collect()
}

/// A few random tokens and characters in a row, which reach corners that no real source is near.
pub fn jumble(rng: &mut Rng) -> String {
    let (tokens, characters): (Vec<_>, Vec<_>) =
        (TOKENS.split(' ').collect(), CHARACTERS.chars().collect());
    let mut text = String::new();
    for _ in 0..rng.usize(1..9) {
        match rng.u8(..8) {
            0..3 => text.extend(rng.choice(&characters)),
            3 => text.extend(rng.choice(["f'{", "f'''{", "t\"{", "}", ":", "\n ", "a", "a("])),
            _ => text.extend([tokens[rng.usize(..tokens.len())], " "]),
        }
    }
    text
}

/// Draws `count` short statements of `files`, as they are but for their indentation.
pub fn snippets(files: &[Input], count: usize, rng: &mut Rng) -> Vec<Input> {
    let groups = groups(files);
    (0..count).filter_map(|_| pick(&groups, rng).map(Input::generated)).collect()
}

fn pick<'g>(groups: &'g [Vec<String>], rng: &mut Rng) -> Option<&'g String> {
    let group = rng.choice(groups)?;
    rng.choice(group)
}

/// For each kind of node, the short statements that hold one. Drawing a group first gives rare
/// syntax its share.
fn groups(files: &[Input]) -> Vec<Vec<String>> {
    let found: Vec<_> = files.par_iter().filter_map(statements).collect();
    let mut groups = BTreeMap::<_, Vec<String>>::new();
    for (kind, text) in found.into_iter().flatten() {
        groups.entry(kind).or_default().push(text);
    }
    groups.into_values().collect()
}

/// Each short statement of a file, under the kind of node in it that is rarest in the file.
fn statements(file: &Input) -> Option<Vec<(&'static str, String)>> {
    let arena = Arena::new();
    let options = Options { feature_version: Version::NEWEST, ..Options::default() };
    let source = source(&arena, file).ok()?;
    let tree = pyast_parser::parse_with(&arena, source, &options).ok()?.tree;
    let mut counts = BTreeMap::<_, usize>::new();
    walk(&tree).for_each(|node| *counts.entry(node.kind().name()).or_default() += 1);
    let lines = LineIndex::new(source);
    let snippet = |node: NodeRef<'_, '_>| {
        let text =
            dedented(&lines, node.span().filter(|_| node.kind().ty() == NodeKind::Pass.ty())?)?;
        pyast_parser::parse_with(&Arena::new(), &text, &options).ok()?;
        Some((walk(node).map(|part| part.kind().name()).min_by_key(|name| counts[name])?, text))
    };
    Some(walk(&tree).filter_map(snippet).collect())
}

/// The lines of a statement and of its decorators, if they are short.
fn dedented(lines: &LineIndex<'_>, span: Span) -> Option<String> {
    lines.range(span).filter(|range| range.len() <= LONGEST_SNIPPET)?;
    let mut first = span.lineno as usize;
    while lines.line(first - 1).is_some_and(|line| line.trim_start().starts_with('@')) {
        first -= 1;
    }
    let indent = indentation(lines.line(first)?);
    let lines = (first..=span.end_lineno as usize).filter_map(|number| lines.line(number));
    let text: String = lines.map(|line| line.strip_prefix(indent).unwrap_or(line)).collect();
    (text.len() <= 2 * LONGEST_SNIPPET).then_some(text)
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn mutate(text: &str, rng: &mut Rng) -> Option<String> {
    match rng.u8(..20) {
        0..13 => edit_tokens(text, rng),
        13..17 => edit_characters(text, rng),
        17..19 => edit_lines(text, rng),
        _ => Some(text[..text.floor_char_boundary(rng.usize(..=text.len()))].into()),
    }
}

fn edit_tokens(text: &str, rng: &mut Rng) -> Option<String> {
    let mut pieces = pieces(text);
    let is_token = |&index: &usize| !pieces[index].starts_with([' ', '#']);
    let tokens: Vec<usize> = (0..pieces.len()).filter(is_token).collect();
    let nth = rng.choice(0..tokens.len())?;
    let (at, next) = (tokens[nth], *tokens.get(nth + 1).unwrap_or(&tokens[0]));
    let new = match rng.u8(..4) {
        0 => pieces[*rng.choice(&tokens)?].to_owned(),
        _ => format!(" {} ", rng.choice(TOKENS.split(' ').collect::<Vec<_>>())?),
    };
    // A space at the start of a line would turn most of those edits into indentation errors.
    let new = if at == 0 || pieces[at - 1].trim().is_empty() {
        &new[usize::from(new.starts_with(' '))..]
    } else {
        &new
    };
    match rng.u8(..7) {
        0 | 1 => pieces[at] = "",
        2 | 3 => pieces.insert(at, new),
        4 | 5 => pieces[at] = new,
        _ => pieces.swap(at, next),
    }
    Some(pieces.concat())
}

fn edit_characters(text: &str, rng: &mut Rng) -> Option<String> {
    let mut characters: Vec<char> = text.chars().collect();
    let at = rng.choice(0..characters.len())?;
    let new = rng.choice(CHARACTERS.chars().collect::<Vec<_>>())?;
    match rng.u8(..3) {
        0 => drop(characters.remove(at)),
        1 => characters.insert(at, new),
        _ => characters[at] = new,
    }
    Some(characters.into_iter().collect())
}

fn edit_lines(text: &str, rng: &mut Rng) -> Option<String> {
    let mut lines: Vec<String> = text.split_inclusive('\n').map(Into::into).collect();
    let (at, other) = (rng.choice(0..lines.len())?, rng.choice(0..lines.len())?);
    let indent = indentation(&lines[at]).len();
    match rng.u8(..5) {
        0 => lines[at].clear(),
        1 => lines.insert(at, lines[other].clone()),
        _ => lines[at].replace_range(..indent, rng.choice(INDENTS)?),
    }
    Some(lines.concat())
}

/// Splits text roughly into tokens, runs of spaces and comments. It goes into f-strings.
fn pieces(mut text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut pieces, mut format_quote) = (Vec::<&str>::new(), None);
    while let Some(first) = text.chars().next() {
        let run =
            |continues: &dyn Fn(char) -> bool| text.find(|c| !continues(c)).unwrap_or(text.len());
        let length = match first {
            ' ' => run(&|c| c == ' '),
            '#' if format_quote.is_none() => run(&|c| c != '\n'),
            '"' | '\'' => {
                let quote = ["'''", "\"\"\""].into_iter().find(|triple| text.starts_with(triple));
                let quote = quote.unwrap_or(&text[..1]);
                let is_prefixed = matches!(pieces.last(), Some(&("f" | "t" | "rf" | "fr")));
                if format_quote.is_some() || is_prefixed {
                    format_quote =
                        (format_quote != Some(quote)).then(|| format_quote.unwrap_or(quote));
                    quote.len()
                } else {
                    text[quote.len()..].find(quote).map_or(1, |end| end + 2 * quote.len())
                }
            }
            _ if is_word(first) => run(&is_word),
            _ => OPERATORS
                .iter()
                .find(|&it| text.starts_with(it))
                .map_or(first.len_utf8(), |it| it.len()),
        };
        let (piece, rest) = text.split_at(length);
        pieces.push(piece);
        text = rest;
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_into_tokens_and_goes_into_f_strings() {
        assert_eq!(
            pieces("x  += f'{a}' 'b c' # d\n").join("|"),
            "x|  |+=| |f|'|{|a|}|'| |'b c'| |# d|\n"
        );
    }

    #[test]
    fn a_seed_gives_the_same_distinct_mutations() {
        let files = [Input::generated("class A:\n    @b\n    def c(d): return [d, 1]\n")];
        let names = || mutations(&files, 200, &mut Rng::with_seed(1)).into_iter().map(|it| it.name);
        assert!(names().eq(names()));
        assert_eq!(names().collect::<BTreeSet<_>>().len(), 200);
    }
}
