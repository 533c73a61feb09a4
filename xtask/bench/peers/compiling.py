"""CPython's symbol table and compiler."""

import symtable
from types import CodeType


def symbol_table(source: str) -> symtable.SymbolTable:
    return symtable.symtable(source, "file.py", "exec")


def code(source: str) -> CodeType:
    return compile(source, "file.py", "exec", dont_inherit=True)
