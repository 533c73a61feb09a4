"""`ast.literal_eval`."""

import ast
import warnings

from limits import unlimited
from support import parse

warnings.simplefilter("ignore")


def _shown(value: object) -> str:
    """A value in ASCII, with the items of each set sorted."""
    if isinstance(value, dict):
        items = [f"{_shown(key)}:{_shown(item)}" for key, item in value.items()]
    elif isinstance(value, set):
        items = sorted(map(_shown, value))
    elif isinstance(value, list | tuple):
        items = list(map(_shown, value))
    else:
        return ascii(value)
    return f"{type(value).__name__}({','.join(items)})"


def _outcome(node: ast.expr) -> str:
    try:
        return _shown(ast.literal_eval(node))
    except (ValueError, TypeError, OverflowError) as error:
        return f"{type(error).__name__}: {error}"


def of_each_value(source: bytes) -> str:
    """The outcome for the value of each assignment, `return` and expression statement."""
    nodes = ast.walk(parse(source))
    values = [node.value for node in nodes if isinstance(node, ast.Assign | ast.Return | ast.Expr)]
    with unlimited():
        return "".join(f"{_outcome(value)}\n" for value in values if value)
