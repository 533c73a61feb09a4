//! The codecs for Chinese, Japanese and Korean.
//!
//! The characters come from `encoding_rs`, whose tables are those of web browsers. Each codec here
//! says where Python's differs: it refuses most vendors' extensions, and maps a few codes otherwise.

use encoding_rs::{BIG5, EUC_JP, EUC_KR, Encoding, GBK, SHIFT_JIS};

use super::codec::Undecodable;

const ILLEGAL: &str = "illegal multibyte sequence";

/// Runs of consecutive codes: the first code, and the characters. A code is a character's bytes,
/// read as a big-endian number.
type Corrections = &'static [(u32, &'static str)];

pub(super) struct Multibyte {
    name: &'static str,
    base: &'static Encoding,
    /// Whether Python lacks a code that the base has, given the code and the base's character.
    refuses: fn(u32, char) -> bool,
    corrections: &'static [Corrections],
}

static EUC_JAPANESE: Multibyte = Multibyte {
    name: "euc_jp",
    base: EUC_JP,
    refuses: |code, _| matches!(code, 0xada1..=0xadfc | 0xf9a1..=0xfcfe),
    corrections: &[&[
        (0xa1c1, "\u{301c}\u{2016}"),
        (0xa1dd, "\u{2212}"),
        (0xa1f1, "\u{a2}\u{a3}"),
        (0xa2cc, "\u{ac}"),
        (0x8fa2b7, "\u{7e}"),
    ]],
};

static CODECS: [&Multibyte; 11] = [
    &EUC_JAPANESE,
    &Multibyte {
        name: "shift_jis",
        base: SHIFT_JIS,
        refuses: |code, _| matches!(code, 0x80 | 0x8740..=0x879c | 0xed40..=0xfc4b),
        corrections: &[&[
            (0x8160, "\u{301c}\u{2016}"),
            (0x817c, "\u{2212}"),
            (0x8191, "\u{a2}\u{a3}"),
            (0x81ca, "\u{ac}"),
        ]],
    },
    &Multibyte {
        name: "cp932",
        base: SHIFT_JIS,
        refuses: |_, _| false,
        corrections: &[&[(0xa0, "\u{f8f0}"), (0xfd, "\u{f8f1}\u{f8f2}\u{f8f3}")]],
    },
    &Multibyte { name: "cp949", base: EUC_KR, refuses: |_, _| false, corrections: &[] },
    &Multibyte {
        name: "euc_kr",
        base: EUC_KR,
        refuses: |code, _| !is_euc_pair(code) || code == 0xa4d4,
        corrections: &[],
    },
    &Multibyte {
        name: "gb2312",
        base: GBK,
        refuses: |code, character| {
            !is_euc_pair(code)
                || is_private(character)
                || matches!(code, 0xa2a1..=0xa2aa | 0xa2e3 | 0xa6d9..=0xa6f5 | 0xa8bb..=0xa8c0)
        },
        corrections: &[&[(0xa1a4, "\u{30fb}"), (0xa1aa, "\u{2015}")]],
    },
    &Multibyte {
        name: "gbk",
        base: GBK,
        refuses: |code, character| {
            is_private(character)
                || matches!(
                    code,
                    0x80 | 0xa2e3 | 0xa3a0 | 0xa6d9..=0xa6df | 0xa6ec | 0xa6ed | 0xa6f3
                )
                || matches!(code, 0xa8bc | 0xa8bf | 0xa989..=0xa995 | 0xfe50..)
        },
        corrections: &[],
    },
    &Multibyte {
        name: "gb18030",
        base: GBK,
        refuses: |code, _| code == 0x80,
        corrections: &[GB18030_OF_2000],
    },
    &Multibyte {
        name: "big5",
        base: BIG5,
        refuses: |code, _| matches!(code, 0x8740..=0xa0fe | 0xa3c0..=0xa3e1 | 0xc7fd..=0xc8fe | 0xf9d6..=0xfefe),
        corrections: &[BIG5_SYMBOLS, BIG5_ALPHABETS],
    },
    &Multibyte {
        name: "cp950",
        base: BIG5,
        refuses: |code, _| matches!(code, 0x8740..=0xa0fe | 0xa3c0..=0xa3e0 | 0xc7fd..=0xc8fe | 0xfa40..=0xfefe),
        corrections: &[BIG5_ALPHABETS, &[(0xf9fe, "\u{2593}")]],
    },
    &Multibyte {
        name: "big5hkscs",
        base: BIG5,
        refuses: is_beyond_hkscs_2004,
        corrections: &[BIG5_SYMBOLS],
    },
];

#[rustfmt::skip]
const GB18030_OF_2000: Corrections = &[
    (0xa3a0, "\u{e5e5}"), (0xa6d9, "\u{e78d}\u{e78e}\u{e78f}\u{e790}\u{e791}\u{e792}\u{e793}"),
    (0xa6ec, "\u{e794}\u{e795}"), (0xa6f3, "\u{e796}"), (0xa8bc, "\u{e7c7}"),
    (0xfe59, "\u{e81e}"), (0xfe61, "\u{e826}"), (0xfe66, "\u{e82b}\u{e82c}"),
    (0xfe6d, "\u{e832}"), (0xfe7e, "\u{e843}"), (0xfe90, "\u{e854}"), (0xfea0, "\u{e864}"),
    (0x8135f437, "ḿ"),
];

#[rustfmt::skip]
const BIG5_SYMBOLS: Corrections = &[
    (0xa145, "\u{2022}"), (0xa14e, "\u{ff64}"), (0xa1c2, "\u{203e}"), (0xa1e3, "\u{223c}"),
    (0xa1f2, "\u{2641}\u{2609}"), (0xa241, "\u{ff0f}\u{ff3c}"), (0xa244, "\u{a5}"),
    (0xa246, "\u{a2}\u{a3}"),
];

const BIG5_ALPHABETS: Corrections = &[
    (0xc6a1, "ヾゝゞ々ぁあぃいぅうぇえぉおかがきぎくぐけげこごさざしじすずせぜ"),
    (0xc6c1, "そぞただちぢっつづてでとどなにぬねのはばぱひびぴふぶぷへべぺほぼ"),
    (0xc6e1, "ぽまみむめもゃやゅゆょよらりるれろゎわゐゑをんァアィイゥウェ"),
    (0xc740, "エォオカガキギクグケゲコゴサザシジスズセゼソゾタダチヂッツヅテデ"),
    (0xc760, "トドナニヌネノハバパヒビピフブプヘベペホボポマミムメモャヤュユ"),
    (0xc7a1, "ョヨラリルレロヮワヰヱヲンヴヵヶДЕЁЖЗИЙКЛМУФХЦЧШ"),
    (0xc7c1, "ЩЪЫЬЭЮЯабвгдеёжзийклмнопрстуфхцч"),
    (0xc7e1, "шщъыьэюя①②③④⑤⑥⑦⑧⑨⑩⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽"),
];

#[rustfmt::skip]
fn is_beyond_hkscs_2004(code: u32, _: char) -> bool {
    matches!(
        code,
        0x877a..=0x87df | 0x8e69 | 0x8e6f | 0x8e7e | 0x8eab | 0x8eb4 | 0x8ecd | 0x8ed0 | 0x8f57
        | 0x8f69 | 0x8f6e | 0x8fcb..=0x8fcc | 0x8ffe | 0x906d | 0x907a | 0x90dc | 0x90f1
        | 0x91bf | 0x9244 | 0x92af..=0x92b2 | 0x92c8 | 0x92d1 | 0x9447 | 0x94ca | 0x95d9
        | 0x9644 | 0x96ed | 0x96fc | 0x9b76 | 0x9b78 | 0x9b7b | 0x9bc6 | 0x9bde | 0x9bec
        | 0x9bf6 | 0x9c42 | 0x9c53 | 0x9c62 | 0x9c68 | 0x9c6b | 0x9c77 | 0x9cbc..=0x9cbd
        | 0x9cd0 | 0x9d57 | 0x9d5a | 0x9dc4 | 0x9ea9 | 0x9eef | 0x9efd | 0x9f60 | 0x9f66
        | 0x9fcb | 0x9fd8 | 0xa063 | 0xa077 | 0xa0d5 | 0xa0df | 0xa0e4 | 0xa3c0..=0xa3e1
        | 0xc6cf | 0xc6d3 | 0xc6d5 | 0xc6d7 | 0xc6de..=0xc6df | 0xfa5f | 0xfa66 | 0xfabd
        | 0xfac5 | 0xfad5 | 0xfb48 | 0xfbb8 | 0xfbf3 | 0xfbf9 | 0xfc4f | 0xfc6c | 0xfcb9
        | 0xfce2 | 0xfcf1 | 0xfdb7..=0xfdb8 | 0xfdbb | 0xfdf1 | 0xfe52 | 0xfe6f | 0xfeaa
        | 0xfedd
    )
}

fn is_euc_pair(code: u32) -> bool {
    matches!(code.to_be_bytes(), [0, 0, 0xa1..=0xff, 0xa1..=0xff])
}

fn is_private(character: char) -> bool {
    matches!(character, '\u{e000}'..='\u{f8ff}')
}

impl Multibyte {
    pub(super) fn named(name: &str) -> Option<&'static Self> {
        CODECS.into_iter().find(|codec| codec.name == name)
    }

    pub(super) fn decode(&self, bytes: &[u8]) -> Result<String, Undecodable> {
        let (mut text, mut offset) = (String::with_capacity(bytes.len()), 0);
        while let Some(&first) = bytes.get(offset) {
            let rest = &bytes[offset..];
            // The first whole code decides: with the bytes after it, a refused one would pass.
            let outcome = |length| Some((length, self.push(&mut text, rest.get(..length)?)?));
            match first {
                ..0x80 => {
                    text.push(first.into());
                    offset += 1;
                }
                _ => {
                    let Some((length, true)) = (1..=4).find_map(outcome) else {
                        return Err(Undecodable {
                            codec: self.name,
                            offset,
                            length: 1,
                            reason: ILLEGAL,
                        });
                    };
                    offset += length;
                }
            }
        }
        Ok(text)
    }

    /// Appends what `bytes` stand for if they are a whole code, and says whether Python has it.
    fn push(&self, text: &mut String, bytes: &[u8]) -> Option<bool> {
        let code = bytes.iter().fold(0, |code, &byte| code << 8 | u32::from(byte));
        let corrected = self.corrections.iter().copied().flatten().find_map(|(first, run)| {
            run.chars().nth(code.checked_sub(*first).filter(|&index| index < 0x100)? as usize)
        });
        if let Some(character) = corrected {
            text.push(character);
            return Some(true);
        }
        let decoded = self.base.decode_without_bom_handling_and_without_replacement(bytes)?;
        text.push_str(&decoded);
        Some(!(self.refuses)(code, decoded.chars().next()?))
    }
}

/// Decodes ISO-2022-JP, whose escape sequences switch between ASCII, its Japanese variant and the
/// pairs of EUC-JP without their high bits.
pub(super) fn iso2022_jp(bytes: &[u8]) -> Result<String, Undecodable> {
    let (mut text, mut offset, mut set) = (String::with_capacity(bytes.len()), 0, *b"(B");
    while offset < bytes.len() {
        let illegal = |length| Undecodable { codec: "iso2022_jp", offset, length, reason: ILLEGAL };
        offset += match (&bytes[offset..], &set) {
            (
                &[0x1b, kind @ b'(', name @ (b'B' | b'J'), ..]
                | &[0x1b, kind @ b'$', name @ (b'B' | b'@'), ..],
                _,
            ) => {
                set = [kind, name];
                3
            }
            ([0x1b, b'(' | b')' | b'$' | b'.' | b'&', ..], _) => return Err(illegal(3)),
            (&[row @ 0x20..0x80, cell, ..], [b'$', _]) => {
                let pair = [row | 0x80, cell ^ 0x80];
                if EUC_JAPANESE.push(&mut text, &pair) != Some(true) {
                    return Err(illegal(2));
                }
                2
            }
            (&[byte @ ..0x80, ..], _) => {
                text.push(match (byte, &set) {
                    (b'\\', b"(J") => '¥',
                    (b'~', b"(J") => '‾',
                    _ => byte.into(),
                });
                1
            }
            _ => return Err(illegal(1)),
        };
    }
    Ok(text)
}
