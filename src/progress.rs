//! What readers have to tell while they work, for the command line to display.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

/// Work is counted in bytes as they are stored, so compressed for an archive.
#[derive(Debug, Default)]
pub(crate) struct Progress {
    total: AtomicU64,
    done: AtomicU64,
    /// A series is counted in releases instead, as the size of the later ones is not known yet.
    releases: AtomicU64,
    releases_done: AtomicU64,
    warnings: Mutex<Vec<String>>,
}

impl Progress {
    pub fn expect(&self, bytes: u64) {
        self.total.fetch_add(bytes, Ordering::Relaxed);
    }

    pub fn advance(&self, bytes: u64) {
        self.done.fetch_add(bytes, Ordering::Relaxed);
    }

    pub fn expect_releases(&self, count: usize) {
        self.releases.store(count as u64, Ordering::Relaxed);
    }

    pub fn finish_release(&self) {
        self.releases_done.fetch_add(1, Ordering::Relaxed);
    }

    pub fn done_and_total(&self) -> (u64, u64) {
        match self.releases.load(Ordering::Relaxed) {
            0 => (self.done.load(Ordering::Relaxed), self.total.load(Ordering::Relaxed)),
            releases => (self.releases_done.load(Ordering::Relaxed), releases),
        }
    }

    /// A reader that counts what is read from it as done.
    pub fn track<R>(&self, inner: R) -> Tracked<'_, R> {
        Tracked { inner, progress: self }
    }

    pub fn warn(&self, warning: String) {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).push(warning);
    }

    /// Sorted, as threads give them in any order.
    pub fn into_warnings(self) -> Vec<String> {
        let mut warnings = self.warnings.into_inner().unwrap_or_else(PoisonError::into_inner);
        warnings.sort();
        warnings.dedup();
        warnings
    }
}

pub(crate) struct Tracked<'a, R> {
    inner: R,
    progress: &'a Progress,
}

impl<R: std::io::Read> std::io::Read for Tracked<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.inner.read(buffer).inspect(|&count| self.progress.advance(count as u64))
    }
}
