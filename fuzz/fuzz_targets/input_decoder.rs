#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| jmlfuzz::fuzzing::input_decoder(bytes));
