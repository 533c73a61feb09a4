//! The checks. Each file registers its own.

mod codecs;
mod dump;
mod fold;
mod helpers;
mod json;
<<<<<<< HEAD
mod parse_options;
mod python_3_15;
=======
mod literal_eval;
>>>>>>> fb10889 (Add literal_eval, with Python's values and messages)
mod repr;
mod syntax_errors;
mod unicode;
mod unparse;
mod unparse_built;
