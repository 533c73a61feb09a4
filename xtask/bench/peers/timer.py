"""Times a peer's function over the sources that the benchmark sends."""

import gc
import importlib
import time
from collections.abc import Callable
from typing import Any


class Timer:
    """Each method answers one kind of request."""

    function: Callable[[Any], object]
    prepare: Callable[[str], object]

    def __init__(self) -> None:
        self.arguments: list[object] = []

    def load(self, name: str) -> str:
        script, function = name.split(".")
        module = importlib.import_module(script)
        self.function = getattr(module, function)
        self.prepare = getattr(module, "prepare", str)
        return ""

    def add(self, source: str) -> str:
        try:
            argument = self.prepare(source)
            self.function(argument)
        except (SyntaxError, ValueError, RecursionError):
            return "refused"
        self.arguments.append(argument)
        # The collector must not bill the peer for scanning what is only held for it.
        gc.freeze()
        return ""

    def time(self, clock_name: str) -> str:
        clock, function = getattr(time, clock_name), self.function
        started = clock()
        for argument in self.arguments:
            function(argument)
        return str(clock() - started)


TIMER = Timer()


def handle(request: bytes) -> str:
    method, argument = request.decode().split(" ", 1)
    reply: str = getattr(TIMER, method)(argument)
    return reply
