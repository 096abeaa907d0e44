//! Takes the flags that raise or lower the limits, and gives [`Limits`].

use clap::Args;
use clap::builder::RangedU64ValueParser;

use crate::limits::Limits;

fn up_to(most: u64) -> RangedU64ValueParser {
    RangedU64ValueParser::new().range(1..=most)
}

/// The doc comments here are the text of `--help`.
#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Limits")]
pub(super) struct LimitFlags {
    /// How much one source may unpack to
    #[arg(long, value_name = "MIB", default_value_t = Limits::USUAL.max_unpacked, value_parser = up_to(1 << 24), hide_short_help = true)]
    max_unpacked: u64,
    /// How large one file of a source may be
    #[arg(long, value_name = "MIB", default_value_t = Limits::USUAL.max_file_size, value_parser = up_to(2048), hide_short_help = true)]
    max_file_size: u64,
    /// How many files and folders one source may have
    #[arg(long, value_name = "COUNT", default_value_t = Limits::USUAL.max_entries, value_parser = up_to(1 << 32), hide_short_help = true)]
    max_entries: u64,
    /// How long a path in a source may be
    #[arg(long, value_name = "BYTES", default_value_t = Limits::USUAL.max_name_length, value_parser = up_to(1 << 24), hide_short_help = true)]
    max_name_length: u64,
    /// How deep code may nest
    #[arg(long, value_name = "LEVELS", default_value_t = Limits::USUAL.max_depth, value_parser = up_to(5000), hide_short_help = true)]
    max_depth: u64,
    /// How long one file may take to parse
    #[arg(long, value_name = "SECONDS", default_value_t = Limits::USUAL.max_parse_time, value_parser = up_to(1 << 24), hide_short_help = true)]
    max_parse_time: u64,
}

impl From<LimitFlags> for Limits {
    fn from(flags: LimitFlags) -> Self {
        let LimitFlags {
            max_unpacked,
            max_file_size,
            max_entries,
            max_name_length,
            max_depth,
            max_parse_time,
        } = flags;
        Self { max_unpacked, max_file_size, max_entries, max_name_length, max_depth, max_parse_time }
    }
}
