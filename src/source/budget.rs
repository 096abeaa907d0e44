//! Holds one source to the limits on its entries and their sizes.

use std::io::{self, Read};
use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::Problem;
use crate::limits::{Limits, MIB, exceeded};

/// How much of a path that is too long is shown.
const SHOWN: usize = 60;

pub(super) struct Budget {
    pub limits: Limits,
    bytes: AtomicU64,
    entries: AtomicU64,
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        Self { limits, bytes: 0.into(), entries: 0.into() }
    }

    /// Counts one entry, whether or not it is read.
    pub fn admit(&self, path: &str) -> Result<(), Problem> {
        let Limits { max_entries, max_name_length, .. } = self.limits;
        if path.len() as u64 > max_name_length {
            return Err(
                self.name_too_long(&format!("the path {}…", &path[..path.floor_char_boundary(SHOWN)]))
            );
        }
        if self.entries.fetch_add(1, Ordering::Relaxed) >= max_entries {
            return Err(exceeded(
                format!("it has more than the limit of {max_entries} entries"),
                "--max-entries",
            ));
        }
        Ok(())
    }

    pub fn name_too_long(&self, what: &str) -> Problem {
        exceeded(
            format!("{what} is longer than the limit of {} bytes", self.limits.max_name_length),
            "--max-name-length",
        )
    }

    /// Counts bytes that are unpacked, whether or not they are kept.
    pub fn spend(&self, size: u64) -> Result<(), Problem> {
        let limit = self.limits.max_unpacked;
        // One size past the limit is as good as any, and cannot wrap the sum.
        let size = size.min(limit * MIB + 1);
        if self.bytes.fetch_add(size, Ordering::Relaxed) + size > limit * MIB {
            return Err(exceeded(
                format!("it unpacks to more than the limit of {limit} MiB"),
                "--max-unpacked",
            ));
        }
        Ok(())
    }

    /// Reads one file. The outer error is a limit; the inner one is the caller's to explain.
    pub fn read(
        &self,
        path: &str,
        file: impl Read,
        stated_size: u64,
    ) -> Result<io::Result<Vec<u8>>, Problem> {
        let limit = self.limits.max_file_size;
        let check = |size: u64| match size > limit * MIB {
            true => Err(exceeded(
                format!("{path} is larger than the limit of {limit} MiB for one file"),
                "--max-file-size",
            )),
            false => Ok(()),
        };
        check(stated_size)?;
        self.spend(stated_size)?;
        // The stated size may be false either way. The allocator keeps pages for each size that it has served, so few are used.
        let mut bytes = Vec::with_capacity((stated_size.min(64 * MIB - 1) as usize + 1).next_power_of_two());
        let outcome = file.take(limit * MIB + 1).read_to_end(&mut bytes);
        check(bytes.len() as u64)?;
        self.spend((bytes.len() as u64).saturating_sub(stated_size))?;
        Ok(outcome.map(|_| bytes))
    }

    /// Reads a source that is one file, which may be as large as all of any other.
    pub fn read_whole(&self, file: impl Read, stated_size: u64) -> Result<io::Result<Vec<u8>>, Problem> {
        let own = Self::new(self.limits);
        own.spend(stated_size)?;
        let mut bytes = Vec::with_capacity(stated_size as usize);
        let outcome = file.take(self.limits.max_unpacked * MIB + 1).read_to_end(&mut bytes);
        own.spend((bytes.len() as u64).saturating_sub(stated_size))?;
        Ok(outcome.map(|_| bytes))
    }
}
