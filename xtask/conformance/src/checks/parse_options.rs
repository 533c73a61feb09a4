//! `type_comments`, `feature_version`, `func_type` and the comments.

use anyhow::Result;
use pyast::{Arena, Version};
use pyast_parser::{Comment, Mode, Options};
use xtask_conformance::{
    Check, Input, PYTHON_3_14, Rng, Run, compare_parsing, mutations, snippets, source,
    syntax_samples, with_options,
};

inventory::submit!(Check { name: "parse-options", about: "The options of ast.parse", run });

const COMMENTS: [&str; 8] = [
    "# type: int",
    "# type: int",
    "#type:(a) -> é ",
    "# type:",
    "# type: ignore",
    "#\ttype: ignore[a] # b",
    "# type: ignored",
    "# typing",
];
const SIGNATURE_PIECES: [&str; 14] =
    ["a", "b[c]", "*a", "**a", "...", "", "*", "a b", "a=b", "a: b", "lambda: a", "(", ")", "\n"];

fn run(run: &Run) -> Result<()> {
    let (corpus, samples, mut rng) = (run.corpus()?, syntax_samples()?, run.rng());
    let mut sources = Vec::new();
    for files in [corpus, &samples] {
        sources.extend(snippets(files, run.scaled(10_000), &mut rng));
        sources.extend(mutations(files, run.scaled(5_000), &mut rng));
    }

    let older = sources.iter().map(|input| {
        let feature_version = Version::new(3, rng.u8(Version::OLDEST.minor..PYTHON_3_14.minor));
        with_options(input, &Options { feature_version, ..Options::default() })
    });
    compare_parsing(run, "feature_version", PYTHON_3_14, &older.collect::<Vec<_>>())?;

    let typed = sources.iter().map(|input| {
        let mode = [Mode::Exec, Mode::Exec, Mode::Single, Mode::Eval][rng.usize(..4)];
        let options = Options { mode, type_comments: true, ..Options::default() };
        with_options(&commented(input, &mut rng), &options)
    });
    compare_parsing(run, "type_comments", PYTHON_3_14, &typed.collect::<Vec<_>>())?;

    let options = Options { mode: Mode::FuncType, ..Options::default() };
    let signatures =
        run.random(10_000, signature).into_iter().map(|it| with_options(&it, &options));
    compare_parsing(run, "func_type", PYTHON_3_14, &signatures.collect::<Vec<_>>())?;

    run.compare("comments", &run.reference(PYTHON_3_14, "parsing", "comments")?, corpus, comments)
}

/// Puts comments at the ends of some lines, and on lines of their own.
fn commented(input: &Input, rng: &mut Rng) -> Input {
    let mut text = String::new();
    for line in String::from_utf8_lossy(&input.bytes).lines() {
        let comment = COMMENTS[rng.usize(..COMMENTS.len())];
        text += &match rng.u8(..8) {
            0 | 1 => format!("{line}  {comment}\n"),
            2 => format!("{line}\n{}{comment}\n", " ".repeat(rng.usize(..6))),
            _ => format!("{line}\n"),
        };
    }
    text.truncate(text.len().saturating_sub(usize::from(rng.u8(..4) == 0)));
    Input::generated(text)
}

fn signature(rng: &mut Rng) -> String {
    let count = rng.usize(..4);
    let mut piece = || {
        let choices = if rng.u8(..4) == 0 { SIGNATURE_PIECES.len() } else { 5 };
        SIGNATURE_PIECES[rng.usize(..choices)]
    };
    let arguments: Vec<&str> = (0..count).map(|_| piece()).collect();
    format!("({}) -> {}", arguments.join(", "), piece())
}

fn comments(input: &Input) -> Result<String> {
    let (arena, options) = (Arena::new(), Options { comments: true, ..Options::default() });
    let parsed = pyast_parser::parse_with(&arena, source(&arena, input)?, &options)?;
    let line = |Comment { text, span }: &Comment<'_>| {
        format!("{}:{}-{} {text}\n", span.lineno, span.col_offset, span.end_col_offset)
    };
    Ok(parsed.comments.iter().map(line).collect())
}
