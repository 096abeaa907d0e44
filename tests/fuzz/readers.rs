//! One binary for all targets, as each link takes minutes. `FUZZ_TARGET` picks one.
#![no_main]

use std::sync::LazyLock;

static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("FUZZ_TARGET").expect("FUZZ_TARGET is set"));

/// swc has debug assertions that bad input can reach. sdkdrift makes a gap of a parser's panic, so that is no find.
fn let_swc_unwind() {
    let abort = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|at| at.file().contains("swc_ecma_parser")) {
            abort(panic);
        }
    }));
}

libfuzzer_sys::fuzz_target!(init: let_swc_unwind(), |bytes: &[u8]| sdkdrift::fuzzing::run(&TARGET, bytes));
