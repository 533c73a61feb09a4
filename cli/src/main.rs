//! The `pyast` command.

fn main() {}
