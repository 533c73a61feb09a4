//! The checks. Each file registers its own.

mod check;
mod codecs;
mod compile;
mod dis;
mod dump;
mod fold;
mod helpers;
mod json;
mod literal_eval;
mod optimize;
mod parse_options;
mod pyc;
mod python_3_15;
mod repr;
mod schema;
mod symtable;
mod syntax_errors;
mod unicode;
mod unparse;
mod unparse_built;
mod validate;
