//! Any tree can be shown and checked. One that passes can be optimized, and compiled or refused.

#![no_main]

use std::hint::black_box;

use pyast::{Arena, CloneIn, Mod, Version, binary, dump, unparse};
use pyast_compiler::{Preset, Stage, graphs, marshal};
use pyast_optimizer::{CheckOptions, Options, check, optimize};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let arena = Arena::new();
    let Ok(tree) = binary::from_slice::<Mod<'_>>(&arena, bytes) else { return };
    black_box((dump(&tree, &Default::default()), unparse(&tree)));
    let (version, level) = (Version::NEWEST, (bytes.len() % 3) as u8);
    let settings = CheckOptions { version, level };
    let is_valid = check(&tree, &settings).is_ok();
    for preset in [Options::cpython(), Options::full()] {
        let mut copy = tree.clone_in(&arena);
        optimize(
            &arena,
            &mut copy,
            &Options { level: Some(level), explain: true, assume_builtins: true, ..preset },
        );
        black_box(unparse(&copy));
        if is_valid && let Err(error) = check(&copy, &settings) {
            panic!("{error} after optimizing {:?}", unparse(&tree));
        }
    }
    for (preset, stage) in [(Preset::CPython, Stage::Lowered), (Preset::Full, Stage::Optimized)] {
        let options = pyast_compiler::Options { level, preset, version };
        if let Ok(graphs) = graphs(&arena, &mut tree.clone_in(&arena), &options, stage) {
            black_box((graphs.dot("file").to_string(), graphs.program.listing("file").to_string()));
            black_box(marshal(&graphs.program, "file".into()).is_ok());
        }
    }
});
