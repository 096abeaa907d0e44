//! The values at the top of a snapshot that say what the file is.

pub(super) const FORMAT: &str = "sdkdrift-snapshot";
pub(super) const FORMAT_VERSION: u64 = 1;

/// Raised whenever the readers record more, so that what an older snapshot lacks is known to be "not stated". The first
/// release wrote none.
pub(super) const READER_VERSION: u64 = 2;
