"""`repr()` and `ascii()` of values that are given as words of hexadecimal numbers."""

import struct
import sys

sys.set_int_max_str_digits(0)


def value_of(description: bytes) -> object:
    kind, *words = description.decode().split()
    numbers = [int(word, 16) for word in words]
    if kind == "int":
        return sum(limb << 64 * place for place, limb in enumerate(numbers))
    if kind == "str":
        return "".join(map(chr, numbers))
    if kind == "bytes":
        return bytes(numbers)
    floats = [struct.unpack("d", struct.pack("Q", bits))[0] for bits in numbers]
    return floats[0] if kind == "float" else complex(*floats)


def repr_and_ascii(description: bytes) -> str:
    value = value_of(description)
    return f"{value!r}\n{value!a}"
