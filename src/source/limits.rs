//! Caps on how much one source may unpack to. They sit far above the largest real SDK.

use std::io::{self, Read};
use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::Problem;

const MIB: u64 = 1 << 20;
const LARGEST_FILE: u64 = 256 * MIB;
const LARGEST_PACKAGE: u64 = 8192 * MIB;
pub(super) const LARGEST_DOWNLOAD: u64 = 2048 * MIB;

/// The bytes that one source has unpacked so far.
#[derive(Default)]
pub(super) struct Budget {
    spent: AtomicU64,
}

impl Budget {
    /// Reads one file. The outer error is a limit; the inner one is the caller's to explain.
    pub fn read(&self, path: &str, file: impl Read, expected: u64) -> Result<io::Result<Vec<u8>>, Problem> {
        // An archive may overstate a size, so it is only a hint.
        let mut bytes = Vec::with_capacity(expected.min(64 * MIB) as usize + 1);
        let outcome = file.take(LARGEST_FILE + 1).read_to_end(&mut bytes);
        let size = bytes.len() as u64;
        if size > LARGEST_FILE {
            return Err(too_large(path, LARGEST_FILE));
        }
        if self.spent.fetch_add(size, Ordering::Relaxed) + size > LARGEST_PACKAGE {
            return Err(too_large("it", LARGEST_PACKAGE));
        }
        Ok(outcome.map(|_| bytes))
    }
}

fn too_large(what: &str, limit: u64) -> Problem {
    Problem::new(
        format!("{what} unpacks to more than the limit of {} MiB", limit / MIB),
        "check that this is the SDK you meant",
    )
}
