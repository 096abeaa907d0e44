//! The two values at the top of a snapshot that say what the file is.

pub(super) const FORMAT: &str = "sdkdrift-snapshot";
pub(super) const FORMAT_VERSION: u64 = 1;
