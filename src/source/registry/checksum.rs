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

/// Whether it unpacks, and matches the checksums within it.
pub(super) fn is_whole_archive(bytes: &[u8]) -> bool {
    // Whoever reads one that unpacks to more than this has a limit of its own.
    let mut room = Limits::USUAL.max_unpacked * MIB;
    let mut unpacks = |file: &mut dyn Read| {
        io::copy(&mut file.take(room), &mut io::sink()).map(|size| room -= size).is_ok()
    };
    if is_tarball(bytes) {
        return !is_gzip(bytes) || unpacks(&mut GzDecoder::new(bytes));
    }
    zip::ZipArchive::new(Cursor::new(bytes)).is_ok_and(|mut zip| {
        (0..zip.len()).all(|at| zip.by_index(at).is_ok_and(|mut file| unpacks(&mut file)))
    })
}
