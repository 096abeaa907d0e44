//! How much one source may ask of sdkdrift. The defaults sit far above the largest real SDK.

use std::fmt::Display;

use crate::error::Problem;

pub(crate) const MIB: u64 = 1 << 20;
/// Only reserved, not used. Frames are much larger without optimisation.
const STACK_FOR_A_LEVEL: usize = (if cfg!(debug_assertions) { 2048 } else { 512 }) << 10;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// In MiB.
    pub max_unpacked: u64,
    /// In MiB.
    pub max_file_size: u64,
    pub max_entries: u64,
    pub max_name_length: u64,
    pub max_depth: u64,
    /// In seconds.
    pub max_parse_time: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self::USUAL
    }
}

impl Limits {
    pub const USUAL: Self = Self {
        max_unpacked: 4096,
        max_file_size: 256,
        max_entries: 500_000,
        max_name_length: 1024,
        max_depth: 500,
        max_parse_time: 30,
    };

    /// What a thread needs to follow code that nests as deep as is allowed.
    pub fn stack_bytes(&self) -> usize {
        STACK_FOR_A_LEVEL.saturating_mul(self.max_depth.max(Self::USUAL.max_depth) as usize)
    }
}

pub(crate) fn exceeded(cause: impl Display, flag: &str) -> Problem {
    Problem::new(cause, format!("check that this is the SDK you meant, and if it is, raise {flag}"))
}
