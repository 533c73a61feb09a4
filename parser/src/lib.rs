//! A Python parser that gives exactly CPython's tree.
