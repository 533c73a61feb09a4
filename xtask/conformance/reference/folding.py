"""The optimized tree, and the values in it."""

import ast
import hashlib
import warnings

from limits import unlimited
from support import Skip, parse

warnings.simplefilter("ignore")


def _comparable(value: object, *, masks_complex: bool) -> object:
    """A frozenset becomes a marked tuple, since its order differs from run to run."""
    if isinstance(value, tuple | frozenset):
        items = [_comparable(item, masks_complex=masks_complex) for item in value]
        return tuple(items) if isinstance(value, tuple) else ("set", *sorted(map(ascii, items)))
    if isinstance(value, Exception):
        return f"raises {type(value).__name__}"
    return 0j if masks_complex and isinstance(value, complex) else value


def _dump(tree: ast.AST) -> str:
    """The text is ASCII, so that it does not depend on the version of Unicode."""
    with unlimited():
        text = ast.dump(tree, include_attributes=True, show_empty=True)
    return text.encode("ascii", "backslashreplace").decode()


def _optimized(source: bytes, level: int) -> ast.AST:
    try:
        tree: ast.AST = compile(source, "", "exec", ast.PyCF_OPTIMIZED_AST, True, level)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise Skip("not valid Python") from None
    return tree


def _oddity(operation: ast.BinOp) -> str:
    """What arithmetic on complex literals gives, if that decides more than its own value."""
    nodes = list(ast.walk(operation))
    if any(isinstance(node, ast.Name | ast.Attribute) for node in nodes):
        return ""
    if not any(isinstance(getattr(node, "value", None), complex) for node in nodes):
        return ""
    match _value(operation):
        case OverflowError() | ZeroDivisionError():
            return "raises"
        case complex() as value if value == 0 or value != value:
            return "zero" if value == 0 else "nan"
    return ""


def reading(source: bytes) -> str:
    """What two versions must agree on for their trees to be compared: two words."""
    tree = parse(source)
    operations = [node for node in ast.walk(tree) if isinstance(node, ast.BinOp)]
    oddities = [f"{_place(node)}={odd}" for node in operations if (odd := _oddity(node))]
    return f"{hashlib.sha256(_dump(tree).encode()).hexdigest()} {','.join(oddities)}"


def folded(request: bytes) -> str:
    """For 3.13. The first line is 3.14's `reading`.

    Complex numbers are masked, since 3.14 changed their arithmetic: `values` gives them.
    """
    newer, source = request.split(b"\n", 1)
    if not newer:
        raise Skip("not valid Python")
    try:
        older = reading(source).encode()
    except Skip:
        raise Skip("3.13 cannot parse it") from None
    if older.split()[0] != newer.split()[0]:
        raise Skip("3.13 parses it otherwise")
    if older != newer:
        raise Skip("complex arithmetic raises, or gives zero or NaN, in one version alone")
    tree = _optimized(source, 0)
    with unlimited():
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant):
                vars(node)["value"] = _comparable(node.value, masks_complex=True)
    return _dump(tree)


def _place(node: ast.expr) -> str:
    return f"{node.lineno}:{node.col_offset}-{node.end_lineno}:{node.end_col_offset}"


def _value(node: ast.expr) -> object:
    try:
        value = eval(compile(ast.Expression(node), "", "eval"), {})
    except Exception as error:
        return error
    if isinstance(value, set):
        return frozenset(value)
    return tuple(value) if isinstance(value, list) else value


def values(request: bytes) -> str:
    """The first line gives the places of expressions, and the answer has the value of each."""
    places, source = request.split(b"\n", 1)
    # The walk meets the outermost node of a place first.
    nodes = [node for node in ast.walk(parse(source)) if isinstance(node, ast.expr)]
    at_place = {_place(node): node for node in reversed(nodes)}
    if not places:
        raise Skip("nothing is evaluated")
    with unlimited():
        found = [(place, _value(at_place[place])) for place in places.decode().split()]
        return "".join(f"{at} {_comparable(it, masks_complex=False)!a}\n" for at, it in found)


def preprocessed(source: bytes) -> str:
    """For 3.14. The source's length chooses the level."""
    return _dump(_optimized(source, len(source) % 3))
