#![no_main]

#[path = "../../tests/library/robustness/targets.rs"]
#[allow(dead_code)]
mod targets;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| targets::contests(bytes));
