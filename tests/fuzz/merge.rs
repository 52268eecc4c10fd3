#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| chatsift_core::fuzzing::chats::merge(bytes));
