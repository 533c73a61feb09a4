"""What the reference scripts share."""

import ast
from typing import Any


class Skip(Exception):
    """Says that CPython has no answer for an input. The run counts skips by their message."""


def parse(source: bytes | str, **options: Any) -> ast.AST:
    """Parses as `ast.parse` does, and skips an input that is not valid."""
    try:
        tree: ast.AST = ast.parse(source, **options)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise Skip("not valid Python") from None
    return tree
