//! What holds for the trees of every grammar. The parent module names the grammar's crate `tree`.

use std::hash::{BuildHasher, RandomState};

use super::random_tree::RandomTrees;
use super::tree::{Arena, CloneIn, Node, NodeKind, Readable, Root, Tree, binary, json};

#[test]
fn random_trees_survive_json_binary_and_clone() {
    let hasher = RandomState::new();
    let roots = <Root<'_> as Readable<'_>>::TYPE.kinds();
    let mut unseen = NodeKind::ALL.to_vec();
    for seed in 0..400 {
        let written = RandomTrees::new(seed).node(roots[seed as usize % roots.len()], 5);
        let text = written.to_string();
        unseen.retain(|kind| !text.contains(&format!(r#""_type":"{}""#, kind.name())));

        let (arena, other) = (Arena::new(), Arena::new());
        let root: Root<'_> = json::from_str(&arena, &text).unwrap();
        assert_eq!(serde_json::to_value(root.as_node()).unwrap(), written);

        let decoded: Root<'_> =
            binary::from_slice(&other, &binary::to_vec(root.as_node()).unwrap()).unwrap();
        for copy in [decoded, root.clone_in(&other)] {
            assert_eq!(serde_json::to_value(copy.as_node()).unwrap(), written);
            assert_eq!(copy, root);
            assert_eq!(hasher.hash_one(copy.as_node()), hasher.hash_one(root.as_node()));
        }

        let owned: Tree = serde_json::from_str(&text).unwrap();
        let sent = std::thread::spawn(move || serde_json::to_value(owned).unwrap());
        assert_eq!(sent.join().unwrap(), written);
    }
    assert_eq!(unseen, [], "these kinds were never tried");
}
