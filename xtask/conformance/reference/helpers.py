"""The small functions of the `ast` module. Each gives a line for each node that it is tried on."""

import ast
import io
import re
import tokenize
from typing import Any

from limits import unlimited
from support import parse

POSITION = ("lineno", "col_offset", "end_lineno", "end_col_offset")
SEGMENTS_PER_FILE = 100


def kind(node: ast.AST) -> str:
    return type(node).__name__


def position(node: ast.AST) -> str:
    """Also shows the `lineno` field of a `TypeIgnore`."""
    numbers = (getattr(node, name, None) for name in POSITION)
    return kind(node) + "".join(f" {number}" for number in numbers if number is not None)


def positions(tree: ast.AST) -> str:
    return "\n".join(map(position, ast.walk(tree)))


def decoded(source: bytes) -> str:
    lines = io.BytesIO(source.replace(b"\r", b"\n") if b"\n" not in source else source)
    return source.decode(tokenize.detect_encoding(lines.readline)[0])


def located(source: bytes) -> list[Any]:
    return [node for node in ast.walk(parse(source)) if node._attributes]


def walk(source: bytes) -> str:
    return positions(parse(source))


def iter_child_nodes(source: bytes) -> str:
    nodes = ast.walk(parse(source))
    return "\n".join(" ".join(map(kind, ast.iter_child_nodes(node))) for node in nodes)


def iter_fields(source: bytes) -> str:
    def show(value: object) -> str:
        if isinstance(value, list):
            return f"[{len(value)}]"
        return kind(value) if isinstance(value, ast.AST) else repr(value)

    nodes = ast.walk(parse(source))
    with unlimited():
        return "\n".join(
            " ".join(f"{name}={show(value)}" for name, value in ast.iter_fields(node))
            for node in nodes
        )


def with_gaps(source: bytes) -> ast.AST:
    """Removes the parts of each position that the bits of a sum of it choose."""
    tree = parse(source)
    for node in ast.walk(tree):
        if node._attributes:
            bits = sum(getattr(node, name) for name in POSITION)
            for index, name in enumerate(POSITION):
                if bits >> index & 1:
                    delattr(node, name)
    return tree


def fix_missing_locations(source: bytes) -> str:
    tree = with_gaps(source)
    with unlimited():
        return positions(ast.fix_missing_locations(tree))


def increment_lineno(source: bytes) -> str:
    return positions(ast.increment_lineno(with_gaps(source), len(source) % 7 - 2))


def copy_location(source: bytes) -> str:
    """Copies each position onto one and the same node."""
    target, lines = ast.Pass(), []
    for node in ast.walk(with_gaps(source)):
        lines.append(position(ast.copy_location(target, node)))
    return "\n".join(lines)


def get_docstring(source: bytes) -> str:
    owners = ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef
    texts = (
        ast.get_docstring(node, clean)
        for node in ast.walk(parse(source))
        if isinstance(node, owners)
        for clean in (False, True)
    )
    return "\n".join(repr(text) for text in texts if text is not None)


def get_source_segment(source: bytes) -> str:
    """Each call splits the whole source, so only a sample of a large file's nodes is tried."""
    nodes, text = located(source), decoded(source)
    return "\n".join(
        repr(ast.get_source_segment(text, node, padded=padded))
        for node in nodes[:: len(nodes) // SEGMENTS_PER_FILE + 1]
        for padded in (False, True)
    )


def columns(source: bytes) -> str:
    """The start of each node as a byte offset, a character column and a UTF-16 column."""
    nodes = located(source)
    lines = re.findall(rb"[^\r\n]*(?:\r\n?|\n|\Z)", decoded(source).encode())
    starts = [0]
    for line in lines:
        starts.append(starts[-1] + len(line))
    rows = []
    for node in nodes:
        before = lines[node.lineno - 1][: node.col_offset].decode()
        offset = starts[node.lineno - 1] + node.col_offset
        rows.append(f"{offset} {len(before)} {len(before.encode('utf-16-le')) // 2}")
    return "\n".join(rows)


def compare(source: bytes) -> str:
    """Compares each node with the last of its kind, or else its twin in a second parse."""
    last, lines = dict[str, ast.AST](), []
    nodes, twins = ast.walk(parse(source)), ast.walk(parse(source))
    with unlimited():
        for node, twin in zip(nodes, twins, strict=False):
            other = last.get(kind(node), twin)
            last[kind(node)] = node
            plain = ast.compare(node, other)
            exact = ast.compare(node, other, compare_attributes=True)
            lines.append(f"{position(node)} {plain:d} {exact:d}")
    return "\n".join(lines)
