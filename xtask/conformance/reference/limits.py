"""Lifts the limits at which the functions of `ast` give up, as far as they can be lifted."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from support import Skip


@contextmanager
def unlimited() -> Iterator[None]:
    digits, depth = sys.get_int_max_str_digits(), sys.getrecursionlimit()
    sys.set_int_max_str_digits(0)
    sys.setrecursionlimit(100_000)
    try:
        yield
    except RecursionError:
        raise Skip("too deep for CPython") from None
    finally:
        sys.set_int_max_str_digits(digits)
        sys.setrecursionlimit(depth)
