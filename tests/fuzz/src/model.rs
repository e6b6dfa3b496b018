//! Any bytes, compiled as a model.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| xcc_fuzz::check(xcc_fuzz::compiler().compile(bytes)));
