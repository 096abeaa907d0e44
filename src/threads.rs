//! The threads on which packages are read, compared and written out.

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Problem, panic_message};
use crate::limits::Limits;

/// One thread for each core.
pub(crate) fn pool(limits: Limits) -> Result<ThreadPool, Error> {
    ThreadPoolBuilder::new().stack_size(limits.stack_bytes()).build().map_err(cannot_start)
}

pub(crate) fn on_all_cores<T: Send>(
    limits: Limits,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> Result<T, Error> {
    pool(limits)?.install(work)
}

/// A report holds types as deep as the code that they came from, and the first thread has little stack.
pub(crate) fn with_large_stack<T: Send>(work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(Limits::default().stack_bytes() / 2);
        thread.spawn_scoped(scope, work).map_err(cannot_start)?.join().unwrap_or_else(|panic| {
            let cause = format!("it stopped on a fault of its own: {}", panic_message(&*panic));
            Err(Problem::new(cause, "please report this, with the command and its sources").about("sdkdrift"))
        })
    })
}

fn cannot_start(error: impl std::fmt::Display) -> Error {
    Problem::new(error, "allow more memory, or set RAYON_NUM_THREADS=1").about("cannot start threads")
}
