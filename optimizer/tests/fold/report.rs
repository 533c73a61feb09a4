//! What the optimizer says of its work, and the positions that it leaves.

use pyast::{Arena, Span};
use pyast_optimizer::{Options, optimize};

#[test]
fn lists_rewrites_and_reasons_by_place() {
    let source =
        "a = 2 * 3 + 1 // 0\nif 1 > 2:\n    b\nelse:\n    c = '-' * 5000, ~True\nraise\nd = 1\n";
    let arena = Arena::new();
    let mut tree = pyast_parser::parse(&arena, source).unwrap();
    let report = optimize(&arena, &mut tree, &Options { explain: true, ..Options::full() });
    let expected = "\
1:5: arithmetic: 2 * 3 => 6
1:13: left alone: 1 // 0: it would raise ZeroDivisionError
2:4: comparison: 1 > 2 => False
2:1: constant-test: if False: ... => c = ('-' * 5000, ~True)
5:9: left alone: '-' * 5000: it passes a size limit
5:21: left alone: ~True: it would warn with DeprecationWarning
7:1: unreachable: d = 1 => (removed)
";
    assert_eq!(report.to_string(), expected);
}

#[test]
fn keeps_the_original_positions() {
    let arena = Arena::new();
    let mut tree = pyast_parser::parse(&arena, "if 1:\n    f(1 and a, 2 + 3)").unwrap();
    assert_eq!(optimize(&arena, &mut tree, &Options::full()), Default::default());
    let spans: Vec<_> = pyast::walk(&tree).filter_map(|node| node.span()).collect();
    let columns = [(4, 21), (4, 21), (4, 5), (12, 13), (15, 20)];
    assert_eq!(spans, columns.map(|(start, end)| Span::new(2, start, 2, end)));
}
