//! Fills `fuzz/corpus` with a first set of inputs for each target.

use std::error::Error;
use std::fs;
use std::path::Path;

use pyast::{Arena, Version, binary, json};
use pyast_parser::Options;

const PROGRAMS: [&str; 2] =
    [include_str!("../testdata/syntax.txt"), include_str!("../testdata/programs.txt")];
const GRAMMARS: [&str; 3] = [
    include_str!("../codegen/tests/awkward/classic.asdl"),
    include_str!("../codegen/tests/awkward/hard_names.asdl"),
    include_str!("../codegen/tests/awkward/tiny.asdl"),
];

fn main() -> Result<(), Box<dyn Error>> {
    let mut count = 0;
    let mut add = |target: &str, content: &[u8]| {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
        count += 1;
        fs::create_dir_all(&folder)
            .and_then(|()| fs::write(folder.join(count.to_string()), content))
    };
    GRAMMARS.iter().try_for_each(|grammar| add("asdl", grammar.as_bytes()))?;
    let options = Options { feature_version: Version::NEWEST, ..Options::default() };
    for line in
        PROGRAMS.iter().flat_map(|text| text.lines()).filter(|line| !line.starts_with([' ', '#']))
    {
        let (arena, source, mut text) = (Arena::new(), line.replace('⏎', "\n"), Vec::new());
        add("source", &[source.as_bytes(), b"\n\0"].concat())?;
        if let Ok(parsed) = pyast_parser::parse_with(&arena, &source, &options) {
            json::to_writer(&mut text, &parsed.tree, None)?;
            let bytes = binary::to_vec(&parsed.tree)?;
            add("stored", &text).and(add("stored", &bytes)).and(add("tree", &bytes))?;
        }
    }
    Ok(())
}
