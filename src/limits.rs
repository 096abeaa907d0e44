//! How much one source may ask of sdkdrift. The defaults sit far above the largest real SDK.

use std::fmt::Display;

use clap::Args;
use clap::builder::RangedU64ValueParser;

use crate::error::Problem;

pub(crate) const MIB: u64 = 1 << 20;
/// Only reserved, not used. Frames are much larger without optimisation.
const STACK_FOR_A_LEVEL: usize = (if cfg!(debug_assertions) { 2048 } else { 512 }) << 10;

fn up_to(most: u64) -> RangedU64ValueParser {
    RangedU64ValueParser::new().range(1..=most)
}

/// The doc comments here are the text of `--help`.
#[derive(Args, Clone, Copy, Debug)]
#[command(next_help_heading = "Limits")]
pub(crate) struct Limits {
    /// How much one source may unpack to
    #[arg(long, value_name = "MIB", default_value_t = Self::USUAL.max_unpacked, value_parser = up_to(1 << 24), hide_short_help = true)]
    pub max_unpacked: u64,
    /// How large one file of a source may be
    #[arg(long, value_name = "MIB", default_value_t = Self::USUAL.max_file_size, value_parser = up_to(2048), hide_short_help = true)]
    pub max_file_size: u64,
    /// How many files and folders one source may have
    #[arg(long, value_name = "COUNT", default_value_t = Self::USUAL.max_entries, value_parser = up_to(1 << 32), hide_short_help = true)]
    pub max_entries: u64,
    /// How long a path in a source may be
    #[arg(long, value_name = "BYTES", default_value_t = Self::USUAL.max_name_length, value_parser = up_to(1 << 24), hide_short_help = true)]
    pub max_name_length: u64,
    /// How deep code may nest
    #[arg(long, value_name = "LEVELS", default_value_t = Self::USUAL.max_depth, value_parser = up_to(5000), hide_short_help = true)]
    pub max_depth: u64,
    /// How long one file may take to parse
    #[arg(long, value_name = "SECONDS", default_value_t = Self::USUAL.max_parse_time, value_parser = up_to(1 << 24), hide_short_help = true)]
    pub max_parse_time: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self::USUAL
    }
}

impl Limits {
    const USUAL: Self = Self {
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
