//! `repr()` and `ascii()` of every code point, and of random constants.

use anyhow::{Context, Result};
use pyast::{Arena, Constant, Int, Str};
use xtask_conformance::{Check, Input, PYTHON_3_14, Rng, Run};

inventory::submit!(Check { name: "repr", about: "repr() and ascii() of constants", run });

fn run(run: &Run) -> Result<()> {
    let reference = run.reference(PYTHON_3_14, "reprs", "repr_and_ascii")?;
    let blocks = (0..0x11_0000).step_by(256).map(|first| describe("str", first..first + 256));
    run.compare("blocks of 256 code points", &reference, &blocks.collect::<Vec<_>>(), ours)?;
    let mut rng = run.rng();
    let random: Vec<Input> = (0..run.scaled(100_000)).map(|_| random_value(&mut rng)).collect();
    run.compare("random constants", &reference, &random, ours)
}

fn describe(kind: &str, numbers: impl Iterator<Item = u64>) -> Input {
    Input::generated(numbers.fold(kind.to_owned(), |text, number| text + &format!(" {number:x}")))
}

fn random_value(rng: &mut Rng) -> Input {
    let length = rng.usize(..24);
    let mut character = || match rng.u8(..4) {
        0 => b"'\"\\\n{a"[rng.usize(..6)].into(),
        1 => rng.u64(..256),
        _ => rng.u64(0x20..0x7f),
    };
    let text: Vec<u64> = (0..length).map(|_| character()).collect();
    match rng.u8(..5) {
        0 => describe("int", (0..length * length / 4).map(|_| rng.u64(..))),
        1 => describe("str", text.into_iter()),
        2 => describe("bytes", text.into_iter()),
        3 => describe("float", (0..1).map(|_| random_float(rng).to_bits())),
        _ => describe("complex", (0..2).map(|_| random_float(rng).to_bits())),
    }
}

fn random_float(rng: &mut Rng) -> f64 {
    let magnitude = match rng.u8(..3) {
        0 => [0.0, 1.0, f64::INFINITY, f64::NAN][rng.usize(..4)],
        1 => f64::from(rng.u16(..)) * 10f64.powi(rng.i32(-12..20)),
        _ => f64::from_bits(rng.u64(..)),
    };
    if rng.bool() { magnitude } else { -magnitude }
}

fn ours(input: &Input) -> Result<String> {
    let arena = Arena::new();
    let mut words = str::from_utf8(&input.bytes)?.split(' ');
    let kind = words.next();
    let numbers = words.map(|word| u64::from_str_radix(word, 16)).collect::<Result<Vec<_>, _>>()?;
    let value: Constant = match kind {
        Some("int") => Int::from_limbs(&arena, false, &numbers).into(),
        Some("str") => {
            let points: Vec<u32> = numbers.iter().map(|&point| point as u32).collect();
            Str::from_code_points(&arena, &points).context("not code points")?.into()
        }
        Some("bytes") => Constant::Bytes(arena.list(numbers.iter().map(|&byte| byte as u8))),
        Some("float") => f64::from_bits(numbers[0]).into(),
        _ => Constant::Complex(f64::from_bits(numbers[0]), f64::from_bits(numbers[1])),
    };
    Ok(format!("{}\n{}", value.repr(), value.ascii()))
}
