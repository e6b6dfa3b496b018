//! Any bytes, read in whichever form they seem to be.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| xcc_fuzz::check(xcc_fuzz::compiler().read(bytes)));
