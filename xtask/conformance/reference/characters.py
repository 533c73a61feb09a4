"""What depends on the version of Unicode, and on the codecs."""

import ast
import unicodedata

BLOCK = 0x1000


def block(request: bytes) -> list[str]:
    """The characters of the block whose number is the request, without surrogates."""
    points = range(int(request) * BLOCK, (int(request) + 1) * BLOCK)
    return [chr(point) for point in points if point > 0x7F and not 0xD800 <= point <= 0xDFFF]


def parsed(source: str | bytes) -> str:
    """The dump of an expression, or the message of its error."""
    try:
        return ast.dump(ast.parse(source, mode="eval").body)
    except SyntaxError as error:
        return error.msg


def identifiers(request: bytes) -> str:
    """How each character of a block fares at the start of a name, within one, and in a string."""
    return "".join(f"{parsed(c)} {parsed('a' + c)} {parsed(f"'{c}'")}\n" for c in block(request))


def names(request: bytes) -> str:
    """The names of the characters of a block, a line each."""
    return "\n".join(filter(None, (unicodedata.name(c, "") for c in block(request))))


def each_line(request: bytes) -> str:
    """How each line fares as an expression."""
    return "".join(parsed(line) + "\n" for line in request.split(b"\n"))


def decoded(request: bytes) -> str:
    """The request is a codec's name and byte strings in hexadecimal. Each gives text, or `!`."""
    name, *codes = request.decode().split()

    def decode(code: str) -> str:
        try:
            return f"{code} {bytes.fromhex(code).decode(name)}\n"
        except UnicodeDecodeError:
            return f"{code} !\n"

    return "".join(map(decode, codes))
