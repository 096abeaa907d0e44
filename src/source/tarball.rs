//! Takes a tar file, plain or gzipped, and passes its files to a reader.
//!
//! A tar file has no index, so it is read once, front to back. The package can only be located at the end, when all
//! paths are known, so every code file is read and those outside the package are dropped afterwards.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use flate2::bufread::GzDecoder;
use highway::HighwayHash;
use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::digest::secret_hasher;
use super::paths::{Scope, tidy_path};
use super::problems::{damaged, duplicated};
use super::reader::{Contents, Listing, Manifests, PackageReader};
use crate::error::Problem;

/// How many unpacked files may wait for a reader.
const QUEUE: usize = 16;
const BUFFER: usize = 1 << 17;
/// For what stands before an entry, apart from its name.
const HEADER_BYTES: u64 = 1 << 20;
const TAR_BLOCK: u64 = 512;

pub(super) fn is_gzip(head: &[u8]) -> bool {
    head.starts_with(&[0x1f, 0x8b])
}

pub(super) fn is_tarball(head: &[u8]) -> bool {
    is_gzip(head) || head.get(257..262) == Some(b"ustar")
}

/// A file of a tarball.
pub(super) struct Unpacked {
    pub bytes: Vec<u8>,
    /// Stands for the bytes while this process runs.
    digest: [u8; 16],
}

impl Unpacked {
    fn new(bytes: Vec<u8>) -> Self {
        let [low, high] = secret_hasher().hash128(&bytes).map(u128::from);
        Self { bytes, digest: (high << 64 | low).to_le_bytes() }
    }
}

pub(super) fn read<R: PackageReader>(
    reader: &R,
    file: impl Read + Send,
    head: &[u8],
    budget: &Budget,
) -> Result<Contents<R>, Problem> {
    let (scope, mut manifests) = (Scope::api(reader.kinds()), Manifests::new());
    let (code, waiting) = (Mutex::new(Vec::new()), AtomicUsize::new(0));
    let keep = |path, read| code.lock().unwrap_or_else(PoisonError::into_inner).push((path, read));
    let read = |path: String, file: Option<Unpacked>| {
        let read = match file {
            Some(Unpacked { bytes, digest }) => reader.read(&path, &bytes, Some(&digest)),
            None => Ok(reader.link(&path)),
        };
        keep(path, read);
    };
    let paths = rayon::scope(|tasks| {
        let (read, waiting) = (&read, &waiting);
        unpack(file, head, scope, budget, |path, file| {
            if let Some(file) = file.as_ref().filter(|_| scope.kinds.is_manifest(&path)) {
                manifests.insert(path.clone(), file.bytes.clone());
            }
            match scope.kinds.is_code(&path) {
                false => {}
                // A copy costs less than waking another thread does.
                true if let Some(copy) =
                    file.as_ref().and_then(|file| reader.recall(&path, &file.digest)) =>
                {
                    keep(path, Ok(copy))
                }
                // Every other thread is busy, so this one reads what it unpacks.
                true if waiting.load(Ordering::Relaxed) >= QUEUE => read(path, file),
                true => {
                    waiting.fetch_add(1, Ordering::Relaxed);
                    tasks.spawn(move |_| {
                        waiting.fetch_sub(1, Ordering::Relaxed);
                        read(path, file);
                    });
                }
            }
        })
    })?;
    let mut code = code.into_inner().unwrap_or_else(PoisonError::into_inner);
    code.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    let code: Vec<_> =
        code.into_iter().map(|(path, read)| Ok((path, read?))).collect::<Result<_, Problem>>()?;

    let wrapper = scope.top_folder(paths.iter().map(String::as_str)).to_owned();
    let below = |path: String| path[wrapper.len()..].to_owned();
    let paths: Vec<_> = paths.into_iter().map(below).collect();
    let mut manifests: Manifests = manifests.into_iter().map(|(path, bytes)| (below(path), bytes)).collect();
    let read = |path: &str| Ok(manifests.get(path).cloned());
    let layout = reader.locate(&Listing {
        paths: &paths.iter().map(String::as_str).collect::<Vec<_>>(),
        read: &read,
        limits: budget.limits,
    })?;
    manifests.retain(|path, _| reader.wants_manifest(&layout, path));
    let code = code.into_iter().map(|(path, read)| (below(path), read));
    let code = code.filter(|(path, _)| reader.wants_code(&layout, path)).collect();
    Ok(Contents { layout, code, manifests, paths, wrapper: Some(wrapper) })
}

/// Hands each file in scope to `take`, a link as `None`, and returns the paths of all files, sorted. `head` is
/// how `file` starts. Some package managers packed a file twice, which is taken once if its bytes are the same.
pub(super) fn unpack(
    file: impl Read,
    head: &[u8],
    scope: Scope,
    budget: &Budget,
    mut take: impl FnMut(String, Option<Unpacked>),
) -> Result<Vec<String>, Problem> {
    let stored = BufReader::with_capacity(BUFFER, file);
    let stream: Box<dyn Read> =
        if is_gzip(head) { Box::new(Members(Some(GzDecoder::new(stored)))) } else { Box::new(stored) };
    let mut paths: Vec<String> = Vec::new();
    let mut taken = FxHashMap::default();
    let allowance = &Cell::new(0);
    let mut archive = tar::Archive::new(Forward {
        stream: BufReader::with_capacity(BUFFER, stream),
        position: 0,
        allowance,
    });
    let mut entries = archive.entries_with_seek().map_err(damaged)?;
    loop {
        // The tar crate would hold a long name of any size in memory.
        let for_headers = budget.limits.max_name_length + HEADER_BYTES;
        allowance.set(for_headers);
        let entry = match entries.next() {
            None if allowance.get() > 0 => break,
            Some(Ok(entry)) => entry,
            Some(Err(error)) if allowance.get() > 0 => {
                return Err(paths.last().map_or_else(
                    || damaged("it does not start as a tar file"),
                    |last| damaged(format!("after {last}: {error}")),
                ));
            }
            _ => return Err(budget.name_too_long("an entry's header")),
        };
        budget.spend(for_headers - allowance.replace(u64::MAX))?;
        let (path, size, kind) = (
            tidy_path(&String::from_utf8_lossy(&entry.path_bytes())),
            entry.size(),
            entry.header().entry_type(),
        );
        budget.admit(&path)?;
        let is_file = kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse();
        let is_listed = (is_file || scope.kinds.is_code(&path)) && !kind.is_dir() && !scope.is_clutter(&path);
        paths.extend(is_listed.then(|| path.clone()));
        if is_listed && is_file && scope.reads(&path) {
            let bytes =
                budget.read(&path, entry, size)?.map_err(|error| damaged(format!("{path}: {error}")))?;
            if bytes.len() as u64 != size {
                return Err(damaged(format!("it ends inside {path}")));
            }
            let file = Unpacked::new(bytes);
            match taken.insert(path.clone(), file.digest) {
                None => take(path, Some(file)),
                Some(earlier) if earlier == file.digest => {}
                Some(_) => return Err(duplicated(&path)),
            }
        } else {
            budget.spend(size)?;
            if is_listed && !is_file {
                take(path, None);
            }
        }
    }
    // The tar crate stops at the first of two closing blocks, or at a cut between entries. Reading on
    // tells those apart, and makes gzip verify its checksum.
    let mut rest = archive.into_inner().stream;
    let mut skip = || io::copy(&mut (&mut rest).take(BUFFER as u64), &mut io::sink()).map_err(damaged);
    if skip()? < TAR_BLOCK {
        return Err(damaged("its end marker is missing"));
    }
    while let skipped @ 1.. = skip()? {
        budget.spend(skipped)?;
    }
    paths.sort();
    paths.dedup();
    Ok(paths)
}

/// Lets the tar crate skip ahead in a stream. Without `Seek` it clears a large buffer for every entry.
struct Forward<'a, R> {
    stream: R,
    position: u64,
    /// How much more may be read.
    allowance: &'a Cell<u64>,
}

impl<R: Read> Read for Forward<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (&mut self.stream).take(self.allowance.get()).read(buffer)?;
        self.position += count as u64;
        self.allowance.set(self.allowance.get() - count as u64);
        Ok(count)
    }
}

impl<R: BufRead> Seek for Forward<'_, R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let SeekFrom::Current(distance @ 0..) = to else { return Err(io::ErrorKind::Unsupported.into()) };
        let distance = distance.unsigned_abs();
        let mut skipped = (&mut self.stream).take(distance);
        while let length @ 1.. = skipped.fill_buf()?.len() {
            skipped.consume(length);
        }
        if skipped.limit() > 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.position += distance;
        Ok(self.position)
    }
}

/// Reads every member of a gzip file and allows zeros after the last, as `gzip` itself does.
/// flate2 offers one or the other.
struct Members<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for Members<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let another = member.get_mut().fill_buf()?.first().is_some_and(|&byte| byte != 0);
            self.0 = self.0.take().filter(|_| another).map(|done| GzDecoder::new(done.into_inner()));
        }
        Ok(0)
    }
}
