"""The JSON form of a tree, built from CPython's."""

import ast
import json
from typing import Any

from limits import unlimited
from support import parse


def encode(value: object) -> object:
    match value:
        case ast.AST():
            names = value._fields + value._attributes
            members = {name: encode(getattr(value, name)) for name in names}
            return {"_type": type(value).__name__, **members}
        case list():
            return [encode(item) for item in value]
        case int() if abs(value) >= 2**53:
            return {"int": hex(value)}
        case float():
            return {"float": repr(value)}
        case complex():
            return {"complex": [repr(value.real), repr(value.imag)]}
        case bytes():
            return {"bytes": value.hex()}
        case str() if any("\ud800" <= character <= "\udfff" for character in value):
            return {"str": [ord(character) for character in value]}
    return {"ellipsis": None} if value is ... else value


POSITION = {"lineno", "col_offset", "end_lineno", "end_col_offset"}
DECODERS: dict[str, Any] = {
    "int": lambda text: int(text, 16),
    "float": float,
    "complex": lambda parts: complex(*map(float, parts)),
    "bytes": bytes.fromhex,
    "str": lambda points: "".join(map(chr, points)),
    "ellipsis": lambda _: ...,
    "tuple": tuple,
    "frozenset": frozenset,
}


def decode_object(members: dict[str, Any]) -> Any:
    """An `object_hook` for `json.loads` that makes nodes and constants."""
    if "_type" in members:
        # A missing position is null in JSON, and no attribute in Python.
        given = {
            key: value for key, value in members.items() if value is not None or key not in POSITION
        }
        # An omitted field that the newest version makes optional is null.
        if given["_type"] == "DictComp":
            given.setdefault("value", None)
        return getattr(ast, given.pop("_type"))(**given)
    [(tag, content)] = members.items()
    return DECODERS[tag](content)


def to_json(source: bytes) -> str:
    tree = parse(source)
    with unlimited():
        return json.dumps(encode(tree), ensure_ascii=False, separators=(",", ":"))
