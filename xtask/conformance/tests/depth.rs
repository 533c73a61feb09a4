//! The deepest programs that CPython accepts go through every crate, on a small stack.

use std::hash::{BuildHasher, RandomState};
use std::thread;

use pyast::{Arena, CloneIn, DumpOptions, Mod, Version};
use pyast_compiler::{Preset, Stage};
use pyast_optimizer::symbols::SymbolTable;

fn through_everything(source: String) {
    let run = move || {
        let arena = Arena::new();
        let tree = pyast_parser::parse(&arena, &source).unwrap();
        let copy = tree.clone_in(&arena);
        let state = RandomState::new();
        assert!(copy == tree && state.hash_one(&copy) == state.hash_one(&tree));
        assert!(format!("{tree:?}").len() > pyast::walk(&tree).count());
        assert!(pyast::dump(&tree, &DumpOptions::default()).starts_with("Module("));
        let again = pyast_parser::parse(&arena, arena.str(&pyast::unparse(&tree))).unwrap();
        assert!(pyast::compare(&tree, &again, false));

        let mut json = Vec::new();
        pyast::json::to_writer(&mut json, &tree, None).unwrap();
        assert!(
            pyast::json::from_str::<Mod<'_>>(&arena, str::from_utf8(&json).unwrap()).unwrap()
                == tree
        );

        let (table, _) = SymbolTable::with_nodes(&tree, Version::DEFAULT).unwrap();
        assert!(table.listing("file").to_string().starts_with("symbol table"));
        for preset in [Preset::CPython, Preset::Full] {
            let options = pyast_compiler::Options { preset, ..Default::default() };
            let graphs = pyast_compiler::graphs(
                &arena,
                &mut tree.clone_in(&arena),
                &options,
                Stage::Lowered,
            )
            .unwrap();
            assert!(
                pyast_compiler::marshal(&graphs.program, "file".into()).unwrap().starts_with(b"c")
            );
            assert!(graphs.program.listing("file").to_string().contains("RETURN_VALUE"));
        }
    };
    thread::Builder::new().stack_size(2 << 20).spawn(run).unwrap().join().unwrap();
}

#[test]
fn nested_brackets() {
    for (open, close) in [("[", "]"), ("(", ",)"), ("f(", ")"), ("{1:", "}"), ("(a for a in ", ")")]
    {
        through_everything(format!("x = {}1{}", open.repeat(200), close.repeat(200)));
    }
    through_everything(format!("match a:\n case {}b{}: pass", "[".repeat(199), "]".repeat(199)));
}

#[test]
fn a_chain_of_elifs() {
    through_everything(format!("if a: b\n{}", "elif a: b\n".repeat(6000)));
}

#[test]
fn long_sums() {
    for term in ["1", "a"] {
        through_everything(format!("x = {term}{}", format!("+{term}").repeat(45_000)));
    }
}

#[test]
fn other_chains() {
    through_everything(format!("x = {}a", "lambda: ".repeat(900)));
    through_everything(format!("if {}a: x = {}a", "not ".repeat(5000), "-".repeat(5000)));
    through_everything(format!("x = {}a{}", "a if a else ".repeat(2000), ".b()[0]".repeat(5000)));
}
