"""Code objects, listings and `.pyc` files."""

import _testinternalcapi  # type: ignore[import-not-found]
import contextlib
import difflib
import dis
import io
import json
import marshal
import re
import warnings
from collections.abc import Iterator
from types import CodeType

from json_form import decode_object
from limits import unlimited
from support import Skip

ATTRIBUTES = (
    *("co_name", "co_qualname", "co_filename", "co_firstlineno", "co_flags", "co_argcount"),
    *("co_posonlyargcount", "co_kwonlyargcount", "co_names", "co_varnames", "co_cellvars"),
    *("co_freevars", "co_code", "co_stacksize", "co_linetable", "co_exceptiontable"),
)


def _compile(program: bytes, mode: str = "exec", level: int = 0) -> CodeType:
    try:
        with warnings.catch_warnings(action="ignore"):
            is_tree = program.startswith(b'{"_type"')
            source = json.loads(program, object_hook=decode_object) if is_tree else program
            code: CodeType = compile(source, "file", mode, dont_inherit=True, optimize=level)
    except (SyntaxError, ValueError, TypeError, SystemError, RecursionError, MemoryError):
        raise Skip("it does not compile") from None
    return code


def _show(constant: object) -> str:
    """A text that tells types and signed zeros apart, and has no addresses or hash order."""
    match constant:
        case CodeType():
            return f"<code {constant.co_name}>"
        case tuple():
            return f"({', '.join(map(_show, constant))},)"
        case frozenset():
            return f"{{{', '.join(sorted(map(_show, constant)))}}}"
    return ascii(constant)


def _facts(code: CodeType) -> dict[str, object]:
    return {name: getattr(code, name) for name in ATTRIBUTES} | {
        "co_consts": _show(code.co_consts),
        "kinds": _testinternalcapi.get_co_localskinds(code),
    }


def _instructions(code: CodeType) -> list[str]:
    return [
        f"{it.opname} {it.arg if it.jump_target is None else ''} {tuple(it.positions or ())}"
        for it in dis.get_instructions(code)
    ]


def _differences(expected: CodeType, ours: CodeType) -> Iterator[str]:
    theirs, mine = _facts(expected), _facts(ours)
    if names := [name for name in theirs if theirs[name] != mine[name]]:
        yield f"{expected.co_qualname} at line {expected.co_firstlineno}: {', '.join(names)}"
        if names[0] not in ("co_code", "co_linetable"):
            yield f"-{theirs[names[0]]!r:.300}\n+{mine[names[0]]!r:.300}"
        yield from list(difflib.unified_diff(_instructions(expected), _instructions(ours)))[3:30]
        return
    for pair in zip(expected.co_consts, ours.co_consts, strict=True):
        if isinstance(pair[0], CodeType):
            yield from _differences(*pair)


def difference(request: bytes) -> str:
    """How our code differs from CPython's, if it does.

    The request is a line of the mode, the level and the program's length, then the program as
    source or as JSON, then our marshalled code or nothing.
    """
    header, _, rest = request.partition(b"\n")
    mode, level, length = header.decode().split()
    expected, ours = _compile(rest[: int(length)], mode, int(level)), rest[int(length) :]
    if not ours:
        return "pyast refuses it"
    with unlimited():
        return "\n".join(list(_differences(expected, marshal.loads(ours)))[:30])


def listing(source: bytes) -> str:
    """What `dis` prints, without the addresses, and the items of sets, which vary between runs."""
    code = _compile(source)
    with contextlib.redirect_stdout(io.StringIO()) as out, unlimited():
        dis.dis(code)
    return re.sub(r"(?m)( at 0x[0-9a-f]+, file|\(frozenset\(\{).*$", "", out.getvalue())
