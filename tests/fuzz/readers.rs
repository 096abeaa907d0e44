//! One binary for all targets, as each link takes minutes. `FUZZ_TARGET` picks one.
#![no_main]

use std::sync::LazyLock;

static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("FUZZ_TARGET").expect("FUZZ_TARGET is set"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| sdkdrift::fuzzing::run(&TARGET, bytes));
