"""What CPython does with a tree that is already parsed."""

import ast
from collections import deque


def prepare(source: str) -> ast.AST:
    return ast.parse(source)


def walk(tree: ast.AST) -> None:
    deque(ast.walk(tree), maxlen=0)


def dump(tree: ast.AST) -> str:
    return ast.dump(tree)


def dump_attributes(tree: ast.AST) -> str:
    return ast.dump(tree, include_attributes=True, indent=3)


def dump_attributes_on_one_line(tree: ast.AST) -> str:
    return ast.dump(tree, include_attributes=True)
