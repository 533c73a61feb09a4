"""Prints, as JSON, what the running interpreter says about its instruction set."""

import dis
import importlib.util
import json
import opcode
import sys
from typing import Any

# The tables that are not public have no type stubs.
PRIVATE: Any = opcode
SAMPLE_ARGUMENTS = [*range(600), 4097, 65536]


def stack_effect(number: int) -> list[int]:
    """Fits the effect to `base + a * arg + b * (arg & 1) + c * (arg >> 8)`, and checks the fit."""
    effect = {arg: dis.stack_effect(number, arg, jump=False) for arg in SAMPLE_ARGUMENTS}
    base = effect[0]
    per_unit = (effect[2] - base) // 2
    if_odd = effect[1] - base - per_unit
    per_256 = effect[256] - base - 256 * per_unit
    extra_on_jump = dis.stack_effect(number, 0, jump=True) - base
    for arg in SAMPLE_ARGUMENTS:
        fitted = base + per_unit * arg + if_odd * (arg & 1) + per_256 * (arg >> 8)
        on_jump = dis.stack_effect(number, arg, jump=True)
        if (effect[arg], on_jump) != (fitted, fitted + extra_on_jump):
            sys.exit(f"the stack effect of {dis.opname[number]} {arg} does not fit the formula")
    return [base, per_unit, if_odd, per_256, extra_on_jump]


def operand(number: int) -> str:
    kinds = {
        "Constant": dis.hasconst,
        "Name": dis.hasname,
        "Jump": dis.hasjrel,
        "Handler": dis.hasexc,
        "Local": dis.haslocal + dis.hasfree,
        "Number": dis.hasarg,
    }
    return next((kind for kind, numbers in kinds.items() if number in numbers), "None")


def main() -> None:
    opcodes = [
        {
            "name": name,
            "number": number,
            "operand": operand(number),
            "caches": list(PRIVATE._cache_format.get(name, {}).items()),
            "effect": stack_effect(number),
        }
        for name, number in sorted(dis.opmap.items(), key=lambda item: item[1])
        # The numbers between these belong to instructions that only the interpreter writes.
        if not PRIVATE.MIN_INSTRUMENTED_OPCODE <= number <= 255
    ]
    arguments = {
        "BinaryOp": [(name.removeprefix("NB_"), symbol) for name, symbol in PRIVATE._nb_ops],
        "Intrinsic1": [
            (name.removeprefix("INTRINSIC_").removeprefix("1_"), name)
            for name in PRIVATE._intrinsic_1_descs
        ],
        "Intrinsic2": [
            (name.removeprefix("INTRINSIC_").removeprefix("2_"), name)
            for name in PRIVATE._intrinsic_2_descs
        ],
        "SpecialMethod": [(name, name) for name in PRIVATE._special_method_names],
        "CommonConstant": [
            (value.__name__, value.__name__ if isinstance(value, type) else repr(value))
            for value in PRIVATE._common_constants
        ],
    }
    report = {
        "version": sys.version_info[:2],
        "magic": list(importlib.util.MAGIC_NUMBER),
        "opcodes": opcodes,
        "arguments": list(arguments.items()),
    }
    json.dump(report, sys.stdout)


if __name__ == "__main__":
    main()
