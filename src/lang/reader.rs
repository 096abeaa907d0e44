//! Takes the files that a source streams, and has each read by its frontend into a [`FileApi`].
//!
//! A file that the other version of a comparison has unchanged is copied from there instead.

use std::sync::OnceLock;

use sha2::{Digest, Sha256};

use super::frontends::{FILE_KINDS, frontend_of_file};
use super::limiter::{Refusal, guarded};
use super::locate::{Found, LanguageChoice, locate};
use super::parsing::Reading;
use super::sharing::{Reuse, Sharing};
use super::unread::words;
use crate::error::Problem;
use crate::limits::Limits;
use crate::link::file_api::{Fault, FileApi};
use crate::model::Gap;
use crate::source::{self, FileKinds, Listing, PackageReader};
use crate::words::hex;

pub(crate) struct FileReader<'a> {
    choice: LanguageChoice,
    reading: Reading,
    limits: Limits,
    sharing: Option<Sharing<'a>>,
    /// Once one file has taken too long, no other is started.
    refusal: OnceLock<Problem>,
}

impl<'a> FileReader<'a> {
    pub fn new(
        choice: LanguageChoice,
        reading: Reading,
        limits: Limits,
        sharing: Option<Sharing<'a>>,
    ) -> Self {
        Self { choice, reading, limits, sharing, refusal: OnceLock::new() }
    }

    fn reuse(&self, path: &str) -> Reuse<'_> {
        self.sharing.map(|sharing| sharing.of_file(path, self.reading.parsing)).unwrap_or_default()
    }
}

impl PackageReader for FileReader<'_> {
    type Layout = Found;
    type File = Box<FileApi>;

    fn kinds(&self) -> &'static dyn FileKinds {
        FILE_KINDS
    }

    fn locate(&self, listing: &Listing) -> Result<Found, Problem> {
        locate(listing, self.choice)
    }

    fn wants_code(&self, found: &Found, path: &str) -> bool {
        found.holds(path)
    }

    fn wants_manifest(&self, found: &Found, path: &str) -> bool {
        found.may_be_described_by(path)
    }

    fn recalls(&self) -> bool {
        self.sharing.is_some()
    }

    fn recall(&self, path: &str, packed: &[u8]) -> Option<Box<FileApi>> {
        let reuse = self.reuse(path);
        reuse.api(reuse.fingerprint(&[path_end(path).as_bytes(), packed, &[]]))
    }

    fn read(&self, path: &str, bytes: &[u8], packed: Option<&[u8]>) -> Result<Box<FileApi>, Problem> {
        if let Some(refusal) = self.refusal.get() {
            return Err(refusal.clone());
        }
        let (reuse, end) = (self.reuse(path), path_end(path));
        let fingerprint = match packed {
            Some(packed) => reuse.fingerprint(&[end.as_bytes(), packed, &[]]),
            None => reuse.fingerprint(&[end.as_bytes(), &[], bytes]),
        };
        if let Some(api) = reuse.api(fingerprint) {
            return Ok(api);
        }
        let mut api = read_file(end, bytes, self.reading, self.limits, reuse)
            .map_err(|problem| self.refusal.get_or_init(|| problem).clone())?;
        if !self.sharing.is_some_and(Sharing::is_first) {
            api.texts = Default::default();
        }
        Ok(Box::new(FileApi { fingerprint, ..api }))
    }

    fn link(&self, path: &str) -> Box<FileApi> {
        let reason = "it is a link that is not followed, or no regular file".to_owned();
        Box::new(unread(Gap { file: path.to_owned(), reason, ..Gap::default() }, &[]))
    }
}

fn unread(gap: Gap, bytes: &[u8]) -> FileApi {
    let text = String::from_utf8_lossy(bytes);
    FileApi {
        fault: Some(Fault { gap, words: words(&text).map(Into::into).collect() }.into()),
        ..FileApi::default()
    }
}

/// A file that cannot be read gives an empty file with a fault. The error is for one that takes too long.
pub(crate) fn read_file(
    path: &str,
    bytes: &[u8],
    reading: Reading,
    limits: Limits,
    reuse: Reuse,
) -> Result<FileApi, Problem> {
    let mut syntax_error = None;
    let read = guarded(path, limits, || {
        let text = source::decode(bytes)?;
        let read = frontend_of_file(path).ok_or("it is not code")?.read(path, &text, reading, reuse);
        let mut api = read.inspect_err(|error| syntax_error = Some((error.line, error.to_string())))?;
        api.tidy();
        Ok(api)
    });
    let api = match read {
        Ok(api) => api,
        Err(Refusal::OutOfTime(problem)) => return Err(problem),
        Err(Refusal::Unreadable(reason)) => {
            // A limit cuts the text short, and then has its own reason in place of the parser's.
            let malformed_line = syntax_error.filter(|(_, own)| *own == reason).map(|(line, _)| line);
            let digest = hex(&Sha256::digest(bytes));
            unread(Gap { file: path.to_owned(), reason, digest, behind: None, malformed_line }, bytes)
        }
    };
    Ok(FileApi { checksum: crc32fast::hash(bytes), ..api })
}

/// Where the parser reads a file whole, the skeleton must give the same.
#[cfg(any(fuzzing, test))]
pub(crate) fn assert_both_ways_agree(path: &str, bytes: &[u8]) {
    use super::parsing::Parsing;
    let read = |parsing| {
        read_file(path, bytes, Reading { parsing, is_early: false }, Limits::default(), Reuse::default())
            .expect("it is parsed in time")
    };
    let (cut, whole) = (read(Parsing::Skeleton), read(Parsing::Whole));
    if whole.fault.is_none() {
        assert!(
            cut.fault.is_none()
                && crate::link::file_api::declared(&cut) == crate::link::file_api::declared(&whole),
            "{cut:#?}\nis not\n{whole:#?}"
        );
    }
}

/// A file's name and its folder's, which is all of its path that bears on how it is read.
fn path_end(path: &str) -> &str {
    path.rmatch_indices('/').nth(1).map_or(path, |(slash, _)| &path[slash + 1..])
}
