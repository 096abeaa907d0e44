//! The checksums that indexes publish, and what stands in where they publish none.

use std::io::{self, Cursor, Read};

use flate2::read::GzDecoder;
use serde::{Deserialize, Serialize};
use sha2::Digest;

use crate::limits::{Limits, MIB};
use crate::source::tarball::{is_gzip, is_tarball};
use crate::words::hex;

/// Strongest first.
pub(super) const ALGORITHMS: [&str; 4] = ["sha512", "sha384", "sha256", "sha1"];

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Checksum {
    algorithm: String,
    hex: String,
}

impl Checksum {
    pub fn new(algorithm: &str, hex: &str) -> Option<Self> {
        ALGORITHMS
            .contains(&algorithm)
            .then(|| Self { algorithm: algorithm.to_owned(), hex: hex.to_lowercase() })
    }

    pub fn matches(&self, bytes: &[u8]) -> bool {
        let actual = match self.algorithm.as_str() {
            "sha512" => hex(&sha2::Sha512::digest(bytes)),
            "sha384" => hex(&sha2::Sha384::digest(bytes)),
            "sha256" => hex(&sha2::Sha256::digest(bytes)),
            _ => hex(&sha1::Sha1::digest(bytes)),
        };
        actual == self.hex
    }
}

pub(super) fn is_whole_archive(bytes: &[u8]) -> bool {
    if is_gzip(bytes) {
        // Whoever reads one that unpacks to more than this has a limit of its own.
        return io::copy(&mut GzDecoder::new(bytes).take(Limits::USUAL.max_unpacked * MIB), &mut io::sink())
            .is_ok();
    }
    is_tarball(bytes) || zip::ZipArchive::new(Cursor::new(bytes)).is_ok()
}
