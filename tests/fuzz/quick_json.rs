#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| chatsift_core::fuzzing::quick_json(text));
