//! The threads on which packages are read, compared and written out.

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Problem};

/// Both parsers recurse as deep as their input nests. The memory is only reserved, not used.
const STACK_BYTES: usize = 256 << 20;

/// One thread for each core.
pub(crate) fn pool() -> Result<ThreadPool, Error> {
    ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().map_err(|error| {
        Problem::new(error, "allow more memory, or set RAYON_NUM_THREADS=1").about("cannot start threads")
    })
}

pub(crate) fn on_all_cores<T: Send>(work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
    pool()?.install(work)
}
