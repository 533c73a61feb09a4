"""What a program prints, raises and warns."""

import builtins
import contextlib
import io
import json
import marshal
import math
import re
import resource
import warnings
from collections.abc import Generator
from types import CodeType
from typing import Any

from json_form import decode_object
from support import Skip

# A random program may multiply a string beyond any memory.
resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


class Flag:
    """Prints whenever it is asked for its truth or its text."""

    def __init__(self, *, value: bool) -> None:
        self.value = value

    def __bool__(self) -> bool:
        print("truth of", self.value)
        return self.value

    def __repr__(self) -> str:
        print("text of", self.value)
        return "yes" if self.value else "no"


class Box:
    """Takes attributes, and can be entered and awaited."""

    def __enter__(self) -> str:
        return "entered"

    def __exit__(self, kind: object, *_: object) -> None:
        print("left with", kind)

    def __await__(self) -> Generator[str]:
        yield "waiting"


def seen(value: object) -> object:
    print("saw", type(value).__name__)
    return value


def run(defined: Any) -> None:
    """Describes a class, or describes a function and runs it to its end."""
    try:
        if isinstance(defined, type):
            attributes = vars(defined)["__static_attributes__"]
            print(defined.__doc__, attributes, defined.__annotations__)
            return
        # No name in a program can refer to this cell, which is the compiler's own.
        closure = set(defined.__code__.co_freevars) - {"__conditional_annotations__"}
        print(defined.__doc__, sorted(closure))
        result = defined()
        if hasattr(result, "send"):
            while True:
                print(type(result).__name__, result.send(None))
        while hasattr(result, "asend"):
            with contextlib.suppress(StopIteration):
                print("async", result.asend(None).send(None))
        print("returned", result)
    except Exception as error:
        print(type(error).__name__, error)


def _namespace() -> dict[str, Any]:
    rounds = iter(range(20))
    given = {"x": "x", "a": "global a", "b": "global b", "c": "global c"}
    tools = {
        "yes": Flag(value=True),
        "no": Flag(value=False),
        "Box": Box,
        "seen": seen,
        "run": run,
        "copysign": math.copysign,
        "tired": lambda: next(rounds, None) is None,
    }
    return {"__name__": "__main__", "__doc__": None, "__builtins__": builtins, **given, **tools}


def _execute(code: CodeType) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as printed, warnings.catch_warnings():
        warnings.simplefilter("always")
        warnings.showwarning = lambda message, *_, **__: print("warns", repr(message))
        try:
            exec(code, _namespace())
        except MemoryError:
            raise Skip("it runs out of memory") from None
        except Exception as error:
            print("raises", type(error).__name__, error)
    text = re.sub(r" at 0x[0-9a-f]+", "", printed.getvalue())
    return text if len(text) < 20_000 else f"{text[:1000]} and {len(text)} more: {hash(text)}"


def behaviour(request: bytes) -> str:
    """The request is a count of `-O`, then `s` and source, `t` and JSON, or `m` and marshal data.

    The answer's first line lists the compiler's warnings.
    """
    level, form, program = int(request[:1]), request[1:2], request[2:]
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            source = json.loads(program, object_hook=decode_object) if form == b"t" else program
            if form == b"m":
                code = marshal.loads(program)
            else:
                code = compile(source, "program", "exec", dont_inherit=True, optimize=level)
        except (SyntaxError, ValueError, TypeError):
            raise Skip("it does not compile") from None
    return json.dumps([str(warning.message) for warning in caught]) + "\n" + _execute(code)
