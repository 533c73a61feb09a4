//! Generates Rust syntax trees from ASDL grammars.
