"""`ast.dump`."""

import ast

from limits import unlimited
from support import Skip, parse


def with_attributes(source: bytes) -> str:
    """What `python -m ast -a` prints, with `--no-type-comments` if it fails without."""
    try:
        note, tree = "", parse(source, type_comments=True)
    except Skip:
        note, tree = "a type comment is misplaced\n", parse(source)
    with unlimited():
        return note + ast.dump(tree, include_attributes=True, indent=3)


def with_options(source: bytes) -> str:
    """The bits of the source's length choose the options."""
    tree, bits = parse(source), len(source)
    with unlimited():
        return ast.dump(
            tree,
            annotate_fields=bool(bits & 1),
            include_attributes=bool(bits & 2),
            show_empty=bool(bits & 4),
            indent="\t" if bits & 8 else None,
        )
