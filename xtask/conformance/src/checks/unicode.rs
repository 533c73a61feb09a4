//! Every character, in names, in strings and in `\N{…}`, under each version of Unicode.

use anyhow::Result;
use pyast::{Arena, DumpOptions, Version, dump};
use pyast_parser::{Mode, Options};
use xtask_conformance::{Check, Input, PYTHON_3_14, PYTHON_3_15, Run};

inventory::submit!(Check { name: "unicode", about: "Identifiers, character names and repr", run });

const BLOCK: u32 = 0x1000;
/// The planes after the fourth hold only tags, variation selectors and private characters.
const BLOCKS: [std::ops::Range<u32>; 2] = [0..0x40, 0xe0..0xe1];
/// Aliases, and near misses that a loose search would find.
const ODD_NAMES: &str = "LF|line feed|LINEFEED|BYTE ORDER MARK|VS17|LATIN CAPITAL LETTER GHA|\
    BAMUM LETTER PHASE-B NGGOM|DIGIT  ONE|DIGIT_ONE| DIGIT ONE|DIGIT ONE |-|HYPHEN MINUS|é|\
    KEYCAP DIGIT ONE|HANGUL SYLLABLE |HANGUL SYLLABLE GAX|CJK UNIFIED IDEOGRAPH-04E00|\
    CJK UNIFIED IDEOGRAPH-|CJK UNIFIED IDEOGRAPH-0041|TANGUT IDEOGRAPH-18800|TANGUT IDEOGRAPH-+1700";

fn run(run: &Run) -> Result<()> {
    let blocks = BLOCKS.into_iter().flatten().take(run.scaled(75));
    let blocks: Vec<_> = blocks.map(|number| Input::generated(number.to_string())).collect();
    let names = run.reference(PYTHON_3_15, "characters", "names")?.answers(&blocks)?;
    let mut escapes = vec![escaped("odd names", ODD_NAMES.split('|').map(Into::into))];
    for (block, names) in blocks.iter().zip(names.iter().flatten()) {
        let variants = |name: &str| [name.into(), name.to_lowercase(), format!("{name}X")];
        escapes.push(escaped(&block.name, names.lines().flat_map(variants)));
    }
    for version in [PYTHON_3_14, PYTHON_3_15] {
        let reference = run.reference(version, "characters", "identifiers")?;
        run.compare(&format!("blocks of characters in {version}"), &reference, &blocks, |block| {
            let first = str::from_utf8(&block.bytes)?.parse::<u32>()? * BLOCK;
            let characters = (first.max(0x80)..first + BLOCK).filter_map(char::from_u32);
            let forms = |c| [format!("{c}"), format!("a{c}"), format!("'{c}'")];
            Ok(characters
                .map(|c| forms(c).map(|it| parsed(&it, version)).join(" ") + "\n")
                .collect())
        })?;
        let reference = run.reference(version, "characters", "each_line")?;
        run.compare(&format!("blocks of names in {version}"), &reference, &escapes, |lines| {
            Ok(str::from_utf8(&lines.bytes)?
                .split('\n')
                .map(|it| parsed(it, version) + "\n")
                .collect())
        })?;
    }
    Ok(())
}

fn escaped(label: &str, names: impl Iterator<Item = String>) -> Input {
    Input::new(label, names.map(|name| format!("'\\N{{{name}}}'")).collect::<Vec<_>>().join("\n"))
}

fn parsed(source: &str, version: Version) -> String {
    let options = Options { mode: Mode::Eval, feature_version: version, ..Options::default() };
    let shown = DumpOptions { version, ..DumpOptions::default() };
    match pyast_parser::parse_with(&Arena::new(), source, &options) {
        Ok(parsed) => {
            parsed.tree.as_expression().map(|root| dump(&root.body, &shown)).unwrap_or_default()
        }
        Err(error) => error.message,
    }
}
