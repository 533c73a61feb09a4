"""CPython's tree optimizer."""

import ast


def parse_and_fold(source: str) -> ast.AST:
    return ast.parse(source, optimize=1)
