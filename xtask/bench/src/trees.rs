//! The corpus as each side's trees, for the benchmarks that start from one.

use anyhow::Result;
use pyast::{Arena, Mod};
use ruff_python_ast::ModModule;

use crate::Bench;

impl Bench<'_> {
    /// Our tree of each source.
    pub fn trees<'a>(&'a self, arena: &'a Arena) -> Result<Vec<Mod<'a>>> {
        self.sources().iter().map(|source| Ok(pyast_parser::parse(arena, source)?)).collect()
    }

    /// ruff's tree of each source.
    pub fn ruff_trees(&self) -> Result<Vec<ModModule>> {
        let parse = |source: &String| Ok(ruff_python_parser::parse_module(source)?.into_syntax());
        self.sources().iter().map(parse).collect()
    }
}
