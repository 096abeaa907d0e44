//! Takes a file's text, and says whether it may be Pulumi code.

/// Whether a file may hold what a Pulumi generator wrote.
pub(super) fn mentions_pulumi(source: &str) -> bool {
    memchr::memmem::find(source.as_bytes(), b"pulumi").is_some()
}
