//! Compiles Python syntax trees to CPython 3.14 bytecode.
