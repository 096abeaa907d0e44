//! The binary. It hands its arguments to the library, and exits with what that gives.

/// Reading an SDK is mostly small allocations, on which the system's allocator takes a third of the time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    sdkdrift::run(std::env::args_os())
}
