"""All that `ast.parse` gives, and inputs for it."""

import ast
import doctest
import io
import json
import tokenize
import warnings

from limits import unlimited
from support import Skip, parse


def outcome(request: bytes) -> str:
    """The warnings and the tree, or the error. The request's first line holds the options."""
    header, _, source = request.partition(b"\n")
    mode, minor, type_comments = header.decode().split()
    try:
        with warnings.catch_warnings(record=True, action="always") as caught:
            tree = ast.parse(
                source,
                mode=mode,
                feature_version=(3, int(minor)),
                type_comments=type_comments == "true",
            )
    except SyntaxError as error:
        place = f"{error.lineno}:{error.offset} {error.end_lineno}:{error.end_offset}"
        return f"{place} {type(error).__name__}: {error.msg}"
    except ValueError as error:
        return f"None:None None:None ValueError: {error}"
    except (MemoryError, RecursionError):
        raise Skip("too deep for CPython") from None
    lines = [f"{warning.lineno}: {warning.message}\n" for warning in caught or []]
    with unlimited():
        return "".join(lines) + ast.dump(tree, include_attributes=True)


def examples(source: bytes) -> str:
    """The sources of a test file's doctests, as a JSON list."""
    tree = parse(source)
    docstring = isinstance(tree, ast.Module) and ast.get_docstring(tree, clean=False)
    return json.dumps([it.source for it in doctest.DocTestParser().get_examples(docstring or "")])


def strings(source: bytes) -> str:
    """The short strings of a file, as a JSON list. In a test of the parser, many are programs."""
    values = (node.value for node in ast.walk(parse(source)) if isinstance(node, ast.Constant))
    texts = {it for it in values if isinstance(it, str) and len(it) < 2000}
    return json.dumps(sorted({it.encode(errors="ignore").decode() for it in texts}))


def comments(source: bytes) -> str:
    """Each comment, after its line and its columns in bytes."""
    parse(source)
    encoding, _ = tokenize.detect_encoding(io.BytesIO(source).readline)
    text = io.TextIOWrapper(io.BytesIO(source), encoding).read()
    lines, found = text.split("\n"), []
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        if token.type == tokenize.COMMENT:
            line = token.start[0]
            end = len(lines[line - 1].encode())
            found.append(f"{line}:{end - len(token.string.encode())}-{end} {token.string}\n")
    return "".join(found)
