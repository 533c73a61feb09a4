"""The verdicts of `compile()`, and symbol tables."""

import ast
import contextlib
import io
import json
import re
import symtable
import tempfile
import warnings

from json_form import decode_object
from support import Skip

MODES = {"Expression": "eval", "Interactive": "single"}
PASSED_ON = re.compile(r"(?m)(?:^ *free symbol .*: \n)+")


def describe(error: Exception) -> str:
    if isinstance(error, SyntaxError):
        place = f"{error.lineno}:{error.offset} {error.end_lineno}:{error.end_offset}"
        return f"{place} {type(error).__name__}: {error.msg}"
    return f"None:None None:None {type(error).__name__}: {error}"


def judge(program: bytes | ast.Module, mode: str) -> str:
    """The error, or else the distinct warnings: CPython repeats those of a `finally` block."""
    try:
        with warnings.catch_warnings(record=True, action="always") as caught:
            compile(program, "<program>", mode, dont_inherit=True, optimize=0)
    except (MemoryError, RecursionError):
        raise Skip("too deep for CPython") from None
    except (SyntaxError, ValueError, TypeError, SystemError) as error:
        return describe(error)
    found = {f"{it.lineno}: {it.message}\n" for it in caught or [] if it.category is SyntaxWarning}
    return "valid\n" + "".join(sorted(found))


def verdict(source: bytes) -> str:
    return judge(source, "exec")


def tree_verdict(text: bytes) -> str:
    with warnings.catch_warnings(action="ignore"):
        tree = json.loads(text, object_hook=decode_object)
    return judge(tree, MODES.get(type(tree).__name__, "exec"))


def symbols(source: bytes) -> str:
    """What `python -m symtable` prints, with the names that are in hash order sorted."""
    with tempfile.NamedTemporaryFile() as file, contextlib.redirect_stdout(io.StringIO()) as out:
        file.write(source)
        file.flush()
        try:
            with warnings.catch_warnings(action="ignore"):
                symtable.main([file.name])  # type: ignore[attr-defined]
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise Skip("not valid Python") from None
    text = out.getvalue().replace(file.name, "file", 1)
    return PASSED_ON.sub(lambda run: "".join(sorted(run[0].splitlines(keepends=True))), text)
