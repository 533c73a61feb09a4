//! Any text is a grammar that gives Rust, or gets an error that can be shown.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Err(error) = asdl_codegen::Generator::new().source("fuzz.asdl", text).generate() {
        assert!(!error.to_string().is_empty());
    }
});
