//! Coding lines, byte order marks and line endings, and every character of every codec.

use anyhow::Result;
use pyast_parser::Options;
use xtask_conformance::{Check, Input, PYTHON_3_14, Run, compare_parsing, with_options};

inventory::submit!(Check { name: "codecs", about: "Decoding files as CPython does", run });

/// The pieces of a file, in order. Each row gives its alternatives.
const PIECES: [&[&[u8]]; 7] = [
    &[b"", b"", b"", b"\xef\xbb\xbf"],
    &[b"", b"", b"\n", b"#!python\n", b"pass\n", b"\n\n", b" \x0c# \xc3\xa9\r\n", b"#\xe9\r"],
    &[b"# coding: ", b"# -*- coding:", b"\t# vim: fileencoding=", b"# coding ", b"1 # coding="],
    &[b"NAME"],
    &[b"\n", b" -*-\r\n", b"\r"],
    &[
        b"'a'",
        b"'\xe9'",
        b"\xc3\xa9",
        b"'\x82\xa0'",
        b"# \xa4\xa2",
        b"'\x81'",
        b"'\xc3\xa9' b",
        b"'\0'",
    ],
    &[b"", b"\n", b"\r\n"],
];
const ODD_NAMES: [&str; 10] = [
    "utf-8",
    "UTF_8-unix",
    "utf-8-sig",
    "Latin-1-dos",
    "iso-latin-1",
    "latin--1",
    "-cp1252-",
    "iso.8859.2",
    "utf-9",
    "cp1252.",
];

fn run(run: &Run) -> Result<()> {
    let listing = run.reference(PYTHON_3_14, "codec_table", "names")?.ask(&Input::new("", ""))?;
    let listing = listing.map_err(anyhow::Error::msg)?;
    let codecs: Vec<&str> = listing.lines().filter_map(|line| line.split(' ').next()).collect();
    let tables: Vec<Input> = codecs.iter().map(|codec| every_code(codec)).collect();
    let reference = run.reference(PYTHON_3_14, "characters", "decoded")?;
    run.compare("every code of each codec", &reference, &tables, decoded)?;

    let (mut rng, names) = (run.rng(), listing.split_whitespace().collect::<Vec<_>>());
    let mut file = |_| {
        let name = rng.choice(if rng.clone().bool() { &names[..] } else { &ODD_NAMES })?;
        let name =
            if rng.bool() { name.to_uppercase().replace('_', "-") } else { name.to_string() };
        let mut piece = |row: &[&[u8]]| match *rng.choice(row)? {
            b"NAME" => Some(name.clone().into_bytes()),
            piece => Some(piece.to_vec()),
        };
        let bytes = PIECES.into_iter().map(&mut piece).collect::<Option<Vec<_>>>()?.concat();
        let input = Input::new(bytes.escape_ascii().to_string(), bytes);
        Some(with_options(&input, &Options::default()))
    };
    let files: Vec<Input> = (0..run.scaled(20_000)).filter_map(&mut file).collect();
    compare_parsing(run, "files with coding lines", PYTHON_3_14, &files)
}

/// The codec's name, and then every code that it might have, in hexadecimal.
fn every_code(codec: &str) -> Input {
    let mut codes: Vec<String> = (0x80..=0xff).map(|byte| format!("{byte:x}")).collect();
    let pairs =
        |first: std::ops::Range<u32>| first.flat_map(|a| (0x20..=0xff).map(move |b| a << 8 | b));
    let is_cjk = ["euc", "gb", "big5", "shift", "cp932", "cp949", "cp950"];
    if is_cjk.iter().any(|start| codec.starts_with(start)) {
        codes.extend(pairs(0x80..0x100).map(|pair| format!("{pair:x}")));
    }
    match codec {
        "euc_jp" => codes.extend(pairs(0x80..0x100).map(|pair| format!("8f{pair:x}"))),
        "iso2022_jp" => {
            codes.extend(pairs(0x20..0x80).map(|pair| format!("1b2442{pair:x}1b2842")));
            codes.extend((0x20..0x80).map(|byte| format!("1b284a{byte:x}")));
        }
        "gb18030" => {
            let halves = |first: Vec<u8>| {
                first.into_iter().flat_map(|a| (0x30..=0x39).map(move |b| format!("{a:x}{b:x}")))
            };
            for high in halves(vec![0x81, 0x82, 0x83, 0x84, 0x85, 0x90, 0xe3, 0xe4]) {
                codes.extend(halves((0x81..=0xfe).collect()).map(|low| format!("{high}{low}")));
            }
        }
        _ => {}
    }
    Input::new(codec, format!("{codec} {}", codes.join(" ")))
}

fn decoded(table: &Input) -> Result<String> {
    let mut words = str::from_utf8(&table.bytes)?.split(' ');
    let header = format!("# coding: {}\n", words.next().unwrap_or_default());
    let line = |code: &str| {
        let byte = |at| u8::from_str_radix(&code[at..at + 2], 16);
        let bytes: Vec<u8> = (0..code.len()).step_by(2).map(byte).collect::<Result<_, _>>()?;
        let file = [header.as_bytes(), &bytes].concat();
        let text = pyast_parser::decode(&file);
        Ok(format!("{code} {}\n", text.as_ref().map_or("!", |text| &text[header.len()..])))
    };
    words.map(line).collect()
}
