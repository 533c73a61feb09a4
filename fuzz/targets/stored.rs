//! Any bytes are a tree, in JSON or the binary format, that survives both, or get an error.

#![no_main]

use pyast::{Arena, Mod, binary, json};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let arena = Arena::new();
    let read = match str::from_utf8(bytes) {
        Ok(text) if text.starts_with('{') => json::from_str::<Mod<'_>>(&arena, text),
        _ => binary::from_slice(&arena, bytes),
    };
    let Ok(tree) = read.map_err(|error| error.to_string()) else { return };
    let mut text = Vec::new();
    json::to_writer(&mut text, &tree, None).unwrap();
    assert_eq!(json::from_str::<Mod<'_>>(&arena, str::from_utf8(&text).unwrap()).unwrap(), tree);
    assert_eq!(
        binary::from_slice::<Mod<'_>>(&arena, &binary::to_vec(&tree).unwrap()).unwrap(),
        tree
    );
});
