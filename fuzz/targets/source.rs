//! Any bytes are a program whose unparsed text parses too, or get an error.

#![no_main]

use pyast::{Arena, NodeKind, Version};
use pyast_parser::{Mode, Options, decode, parse_with};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&settings, bytes)) = input.split_last() else { return };
    let options = Options {
        mode: [Mode::Exec, Mode::Eval, Mode::Single, Mode::FuncType][usize::from(settings & 3)],
        feature_version: Version::new(3, [14, 15, 7, 11][usize::from(settings >> 2 & 3)]),
        type_comments: settings & 16 != 0,
        comments: settings & 32 != 0,
    };
    let (arena, Ok(source)) = (Arena::new(), decode(bytes)) else { return };
    let Ok(parsed) = parse_with(&arena, &source, &options) else { return };
    let version = options.feature_version.max(Version::DEFAULT);
    assert_eq!(pyast_optimizer::validate(&parsed.tree, version), Ok(()));
    // CPython, and so the parser, can take a `#` within quotes for a comment, and cut it from the
    // source text that an interpolation keeps. That text is what `unparse` must write.
    if source.contains('#')
        && pyast::walk(&parsed.tree).any(|node| node.kind() == NodeKind::Interpolation)
    {
        return;
    }
    let text = pyast::unparse_for(&parsed.tree, version) + "\n";
    let options = Options { mode: options.mode, feature_version: version, ..Options::default() };
    if let Err(error) = parse_with(&arena, &text, &options) {
        panic!("{error} in {text:?}");
    }
});
