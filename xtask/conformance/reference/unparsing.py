"""`ast.unparse`, and the text of postponed annotations."""

import __future__

import ast
import json
import math
from typing import Any

from json_form import decode_object
from limits import unlimited
from support import Skip, parse


def without_prefixes(tree: ast.AST) -> ast.AST:
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant):
            node.kind = None
    return tree


def faithful_text(source: bytes, type_comments: bool = False) -> str:
    """Skips where `ast.unparse` is at fault. The round trip still covers those inputs."""
    tree = parse(source, type_comments=type_comments)
    with unlimited():
        try:
            text = ast.unparse(tree)
        except AssertionError:
            raise Skip("ast.unparse gives up") from None
    try:
        again = parse(text)
    except Skip:
        raise Skip("ast.unparse's text does not parse") from None
    with unlimited():
        if not ast.compare(without_prefixes(parse(source)), without_prefixes(again)):
            raise Skip("ast.unparse changes the meaning")
    return text


def with_type_comments(source: bytes) -> str:
    return faithful_text(source, type_comments=True)


def each_node(source: bytes) -> str:
    faithful_text(source)
    # A template's text is that of its source, so the fault in an f-string there shows only alone.
    for template in (
        node for node in ast.walk(parse(source)) if isinstance(node, ast.Interpolation)
    ):
        faithful_text(f"({template.str}\n)".encode())
    return "\n\n".join(map(ast.unparse, ast.walk(parse(source))))


def annotation(expression: bytes) -> str:
    """The annotation is a lambda's body, where `yield` and `:=` are allowed."""
    flags, names = __future__.annotations.compiler_flag, dict[str, Any]()
    try:
        exec(compile(b"x: lambda: " + expression, "", "exec", flags), names)  # noqa: S102
    except SyntaxError:
        raise Skip("not valid Python") from None
    return str(names["__annotations__"]["x"])


def spelled(value: object) -> str:
    """`repr`, which tells the zeros apart, with sets in a fixed order."""
    if isinstance(value, frozenset):
        return f"frozenset({sorted(map(spelled, value))})"
    if isinstance(value, tuple | list):
        return f"{type(value).__name__}({', '.join(map(spelled, value))})"
    return repr(value)


def outcome(code: Any) -> str:
    try:
        value = eval(compile(code, "", "eval"), {"Ellipsis": 0})
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        TypeError,
        ValueError,
    ) as error:
        return type(error).__name__
    with unlimited():
        return spelled(value)


def same_value(request: bytes) -> str:
    """Evaluates a built tree, given as JSON, and the text that follows it on the next line."""
    stored, text = request.decode().split("\n", 1)
    # A NaN's sign is not kept. That of the text, `1e309 - 1e309`, depends on the processor.
    signed = (
        stored.replace('"nan"', '"-nan"') if math.copysign(1, math.inf - math.inf) < 0 else stored
    )
    tree = ast.fix_missing_locations(json.loads(signed, object_hook=decode_object))
    try:
        expected, found = outcome(tree), outcome(text)
    except SyntaxError as error:
        return f"{error}"
    return "same" if expected == found else f"{found} in place of {expected}"
